-- So that every filter of a list has an index.
CREATE INDEX issues_without_agent ON issues (company_id, status) WHERE assignee_agent_id IS NULL;
CREATE INDEX issues_by_creating_agent ON issues (company_id, created_by_agent_id) WHERE created_by_agent_id IS NOT NULL;
CREATE INDEX issues_by_creating_user ON issues (company_id, created_by_user_id) WHERE created_by_user_id IS NOT NULL;
CREATE INDEX issues_by_origin_kind ON issues (company_id, origin_kind);
CREATE INDEX issues_by_origin ON issues (company_id, origin_id) WHERE origin_id IS NOT NULL;
CREATE INDEX comments_by_agent ON comments (company_id, author_agent_id, issue_id) WHERE author_agent_id IS NOT NULL;
CREATE INDEX comments_by_user ON comments (company_id, author_user_id, issue_id) WHERE author_user_id IS NOT NULL;
CREATE INDEX runs_by_status ON runs (company_id, status, id);
CREATE INDEX activity_by_action ON activity (company_id, action, seq);
CREATE INDEX activity_by_actor_type ON activity (company_id, actor_type, seq);
CREATE INDEX agents_by_age ON agents (company_id, id);

DROP INDEX run_results_by_company;
CREATE INDEX run_results_by_age ON run_results (company_id, run_id);
CREATE INDEX routine_payloads_by_age ON routine_payloads (company_id, run_id);

CREATE TABLE progress_counts (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    group_id uuid NOT NULL,
    total bigint NOT NULL,
    done bigint NOT NULL,
    PRIMARY KEY (company_id, group_id)
);
INSERT INTO progress_counts
SELECT company_id, group_id, COUNT(*), COUNT(*) FILTER (WHERE status = 'done')
FROM (
    SELECT company_id, project_id AS group_id, status FROM issues
    UNION ALL SELECT company_id, milestone_id, status FROM issues
    UNION ALL SELECT company_id, goal_id, status FROM issues
) AS members
WHERE group_id IS NOT NULL AND status <> 'cancelled'
GROUP BY company_id, group_id;
