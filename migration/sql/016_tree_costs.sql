-- What each issue has cost with its sub-issues at every depth.
CREATE TABLE tree_costs (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    cost_micros bigint NOT NULL,
    PRIMARY KEY (company_id, issue_id)
);
WITH RECURSIVE shares (company_id, issue_id, cost_micros) AS (
    SELECT company_id, issue_id, CAST(SUM(cost_micros) AS bigint) FROM cost_events
    WHERE issue_id IS NOT NULL GROUP BY company_id, issue_id
    UNION ALL
    SELECT shares.company_id, issues.parent_id, shares.cost_micros
    FROM shares JOIN issues ON issues.id = shares.issue_id WHERE issues.parent_id IS NOT NULL
)
INSERT INTO tree_costs SELECT company_id, issue_id, SUM(cost_micros) FROM shares GROUP BY company_id, issue_id;
CREATE INDEX tree_costs_by_amount ON tree_costs (company_id, cost_micros DESC, issue_id);
