CREATE TABLE workspaces (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    project_id uuid NOT NULL,
    name text NOT NULL,
    cwd text,
    repo_url text,
    sealed_credential bytea,
    repo_ref text,
    setup_command text,
    check_command text,
    timeout_sec bigint NOT NULL,
    merge_policy text NOT NULL,
    refinery_agent_id uuid,
    max_attempts bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, project_id)
);

CREATE TABLE working_trees (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    project_id uuid NOT NULL,
    run_id uuid NOT NULL,
    is_open boolean NOT NULL,
    snapshot text,
    pack_id uuid,
    has_work boolean NOT NULL,
    pushed_commit text,
    fault text,
    agent_id uuid,
    model text,
    lent_by text,
    failures bigint NOT NULL,
    counted_micros bigint NOT NULL,
    used_at bigint NOT NULL,
    PRIMARY KEY (company_id, issue_id, project_id)
);

CREATE TABLE merges (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    project_id uuid NOT NULL,
    issue_id uuid NOT NULL,
    run_id uuid,
    agent_id uuid,
    attempt bigint NOT NULL,
    status text NOT NULL,
    head_commit text,
    base_commit text,
    result_commit text,
    conflicts text NOT NULL,
    problem text,
    setbacks bigint NOT NULL,
    not_before bigint,
    passed_under bigint,
    check_millis bigint,
    approval_id uuid,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    finished_at bigint
);
CREATE INDEX merges_by_company ON merges (company_id, id);
CREATE INDEX merges_by_project ON merges (company_id, project_id, id);
CREATE INDEX merges_by_issue ON merges (company_id, issue_id, id);
CREATE INDEX merges_unfinished ON merges (company_id, project_id, id) WHERE finished_at IS NULL;

CREATE TABLE check_outputs (
    merge_id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    output text NOT NULL
);
CREATE INDEX check_outputs_by_age ON check_outputs (company_id, merge_id);

CREATE TABLE merge_totals (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    project_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    model text NOT NULL,
    attempts bigint NOT NULL,
    landed bigint NOT NULL,
    conflicts bigint NOT NULL,
    failed_checks bigint NOT NULL,
    escalations bigint NOT NULL,
    cost_micros bigint NOT NULL,
    PRIMARY KEY (company_id, project_id, agent_id, model)
);

ALTER TABLE issues ADD COLUMN merge_status text;
