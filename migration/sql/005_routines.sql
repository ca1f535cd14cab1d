CREATE TABLE routines (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    title text NOT NULL,
    mode text NOT NULL,
    status text NOT NULL,
    assignee_agent_id uuid,
    project_id uuid,
    goal_id uuid,
    parent_issue_id uuid,
    priority bigint NOT NULL,
    concurrency_policy text NOT NULL,
    catch_up_policy text NOT NULL,
    variables text NOT NULL,
    pause_reason text,
    consecutive_failures bigint NOT NULL,
    last_run_id uuid,
    last_triggered_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    description text
);
CREATE INDEX routines_by_company ON routines (company_id, id);

CREATE TABLE routine_triggers (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    routine_id uuid NOT NULL,
    kind text NOT NULL,
    label text,
    enabled boolean NOT NULL,
    cron_expression text,
    timezone text,
    next_run_at bigint,
    last_fired_at bigint,
    public_id uuid,
    signing_mode text,
    replay_window_sec bigint,
    sealed_secret bytea,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX routine_triggers_by_routine ON routine_triggers (company_id, routine_id, id);
CREATE INDEX routine_triggers_by_slot ON routine_triggers (next_run_at) WHERE next_run_at IS NOT NULL;

CREATE TABLE routine_runs (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    routine_id uuid NOT NULL,
    trigger_id uuid,
    source text NOT NULL,
    status text NOT NULL,
    scheduled_for bigint,
    linked_issue_id uuid,
    heartbeat_run_id uuid,
    coalesced_into_run_id uuid,
    failure_reason text,
    triggered_at bigint NOT NULL,
    completed_at bigint
);
CREATE INDEX routine_runs_by_routine ON routine_runs (company_id, routine_id, id);
CREATE INDEX routine_runs_by_status ON routine_runs (company_id, routine_id, status, id);
CREATE INDEX routine_runs_by_issue ON routine_runs (company_id, linked_issue_id, id) WHERE linked_issue_id IS NOT NULL;
CREATE INDEX routine_runs_by_trigger ON routine_runs (trigger_id, triggered_at) WHERE trigger_id IS NOT NULL;
CREATE UNIQUE INDEX routine_runs_by_slot ON routine_runs (trigger_id, scheduled_for) WHERE scheduled_for IS NOT NULL;

CREATE TABLE routine_payloads (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    routine_id uuid NOT NULL,
    run_id uuid NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (company_id, routine_id, run_id)
);

CREATE TABLE routine_delivery_keys (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    trigger_id uuid NOT NULL,
    key_hash bytea NOT NULL,
    run_id uuid NOT NULL,
    PRIMARY KEY (company_id, trigger_id, key_hash)
);
