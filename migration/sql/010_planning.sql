ALTER TABLE projects ADD COLUMN worker_agent_ids text;
ALTER TABLE projects ADD COLUMN pull_wanted_at bigint;
CREATE INDEX projects_to_pull ON projects (company_id) WHERE pull_wanted_at IS NOT NULL;

CREATE TABLE project_notes (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    project_id uuid NOT NULL,
    kind text NOT NULL,
    issue_id uuid,
    author_agent_id uuid,
    author_user_id uuid,
    created_by_run_id uuid,
    fingerprint bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    body text NOT NULL
);
CREATE INDEX project_notes_by_project ON project_notes (company_id, project_id, id);
CREATE INDEX project_notes_by_fingerprint ON project_notes (company_id, project_id, fingerprint);
