-- Times are milliseconds since 1970 and money is micro-dollars. Deleting a company cascades to all that it owns.

CREATE TABLE users (
    id uuid NOT NULL PRIMARY KEY,
    name text NOT NULL,
    email text UNIQUE,
    is_instance_owner boolean NOT NULL,
    password_hash text,
    created_at bigint NOT NULL
);

CREATE TABLE companies (
    id uuid NOT NULL PRIMARY KEY,
    name text NOT NULL,
    description text,
    status text NOT NULL,
    pause_reason text,
    issue_prefix text NOT NULL UNIQUE,
    issue_counter bigint NOT NULL,
    require_board_approval_for_new_agents boolean NOT NULL,
    logo_asset_id uuid,
    working_hours text,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);

CREATE TABLE credentials (
    id uuid NOT NULL PRIMARY KEY,
    kind text NOT NULL,
    name text NOT NULL,
    token_hash bytea NOT NULL UNIQUE,
    user_id uuid REFERENCES users ON DELETE CASCADE,
    company_id uuid REFERENCES companies ON DELETE CASCADE,
    agent_id uuid,
    expires_at bigint,
    revoked_at bigint,
    created_at bigint NOT NULL
);
CREATE INDEX credentials_by_agent ON credentials (company_id, agent_id, id);
CREATE INDEX credentials_by_user ON credentials (user_id, kind, id);

CREATE TABLE goals (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    title text NOT NULL,
    description text,
    level text NOT NULL,
    status text NOT NULL,
    parent_id uuid,
    owner_agent_id uuid,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX goals_by_company ON goals (company_id, id);

CREATE TABLE projects (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    url_key text NOT NULL,
    description text,
    status text NOT NULL,
    goal_ids text NOT NULL,
    lead_agent_id uuid,
    target_date text,
    color text,
    env text,
    sealed_env bytea,
    reviewers text,
    pause_reason text,
    archived_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, url_key)
);

CREATE TABLE milestones (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    project_id uuid NOT NULL,
    name text NOT NULL,
    description text,
    target_date text,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX milestones_by_project ON milestones (company_id, project_id, id);

CREATE TABLE agents (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    url_key text NOT NULL,
    role text NOT NULL,
    title text,
    icon text,
    status text NOT NULL,
    reports_to uuid,
    capabilities text,
    adapter_type text NOT NULL,
    adapter_config text NOT NULL,
    sealed_config bytea NOT NULL,
    fallback text,
    sealed_fallback bytea,
    holds text NOT NULL DEFAULT '[]',
    held_until bigint,
    next_check_at bigint,
    runtime_config text NOT NULL,
    permissions text NOT NULL,
    private_to_user_ids text NOT NULL,
    working_hours text,
    metadata text,
    pause_reason text,
    paused_at bigint,
    last_heartbeat_at bigint,
    next_timer_at bigint,
    skipped_timer_ticks bigint NOT NULL,
    self_wakes bigint NOT NULL,
    deleted_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    instructions text
);
CREATE INDEX agents_by_key ON agents (company_id, url_key);
CREATE INDEX agents_by_status ON agents (company_id, status);
CREATE INDEX agents_by_timer ON agents (next_timer_at) WHERE next_timer_at IS NOT NULL;

CREATE INDEX agents_by_hold_end ON agents (held_until) WHERE held_until IS NOT NULL;
CREATE INDEX agents_by_next_check ON agents (next_check_at) WHERE next_check_at IS NOT NULL;

CREATE TABLE conversations (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    agent_id uuid NOT NULL,
    topic_id uuid NOT NULL,
    adapter_type text NOT NULL,
    external_id text NOT NULL,
    PRIMARY KEY (company_id, agent_id, topic_id)
);

CREATE TABLE issues (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    identifier text NOT NULL UNIQUE,
    issue_number bigint NOT NULL,
    title text NOT NULL,
    status text NOT NULL,
    priority bigint NOT NULL,
    assignee_agent_id uuid,
    assignee_user_id uuid,
    assignee_squad_id uuid,
    project_id uuid,
    milestone_id uuid,
    goal_id uuid,
    parent_id uuid,
    checkout_run_id uuid,
    lease_expires_at bigint,
    created_by_agent_id uuid,
    created_by_user_id uuid,
    requested_by_agent_id uuid,
    origin_kind text NOT NULL,
    origin_id text,
    request_depth bigint NOT NULL,
    billing_code text,
    hold_reason text,
    wake_at bigint,
    unattended_runs bigint NOT NULL,
    open_questions bigint NOT NULL,
    reviewers text,
    authors text NOT NULL,
    started_at bigint,
    completed_at bigint,
    cancelled_at bigint,
    hidden_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    -- Last, so that SQLite reads the other columns without walking through a long text.
    description text
);
CREATE INDEX issues_by_priority ON issues (company_id, priority, updated_at DESC, id DESC);
CREATE INDEX issues_by_status ON issues (company_id, status, priority, updated_at DESC, id DESC);
CREATE INDEX issues_by_update ON issues (company_id, updated_at, id);
CREATE INDEX issues_by_age ON issues (company_id, id);
CREATE INDEX issues_by_agent ON issues (company_id, assignee_agent_id, status) WHERE assignee_agent_id IS NOT NULL;
CREATE INDEX issues_by_user ON issues (company_id, assignee_user_id, status) WHERE assignee_user_id IS NOT NULL;
CREATE INDEX issues_by_parent ON issues (company_id, parent_id, status) WHERE parent_id IS NOT NULL;
CREATE INDEX issues_by_project ON issues (company_id, project_id, status) WHERE project_id IS NOT NULL;
CREATE INDEX issues_by_milestone ON issues (company_id, milestone_id, status) WHERE milestone_id IS NOT NULL;
CREATE INDEX issues_by_goal ON issues (company_id, goal_id, status) WHERE goal_id IS NOT NULL;
CREATE INDEX issues_by_completion ON issues (company_id, completed_at) WHERE completed_at IS NOT NULL;
CREATE INDEX issues_by_hold ON issues (company_id, id) WHERE hold_reason IS NOT NULL;
CREATE INDEX issues_by_lock ON issues (checkout_run_id) WHERE checkout_run_id IS NOT NULL;
CREATE INDEX issues_by_lease ON issues (lease_expires_at) WHERE lease_expires_at IS NOT NULL;
CREATE INDEX issues_by_wake ON issues (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE issue_blockers (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    blocker_id uuid NOT NULL,
    PRIMARY KEY (company_id, issue_id, blocker_id)
);
CREATE INDEX issue_blockers_by_blocker ON issue_blockers (company_id, blocker_id, issue_id);

CREATE TABLE labels (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    color text NOT NULL,
    created_at bigint NOT NULL,
    UNIQUE (company_id, name)
);

CREATE TABLE issue_labels (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    label_id uuid NOT NULL,
    PRIMARY KEY (company_id, issue_id, label_id)
);
CREATE INDEX issue_labels_by_label ON issue_labels (company_id, label_id, issue_id);

CREATE TABLE comments (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    author_type text NOT NULL,
    author_agent_id uuid,
    author_user_id uuid,
    created_by_run_id uuid,
    created_at bigint NOT NULL,
    body text NOT NULL
);
CREATE INDEX comments_by_issue ON comments (company_id, issue_id, id);

CREATE TABLE documents (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    key text NOT NULL,
    title text,
    format text NOT NULL,
    latest_revision_id uuid NOT NULL,
    latest_revision_number bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    body text NOT NULL,
    UNIQUE (company_id, issue_id, key)
);

CREATE TABLE revisions (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    document_id uuid NOT NULL,
    key text NOT NULL,
    revision_number bigint NOT NULL,
    title text,
    change_summary text,
    created_by_agent_id uuid,
    created_by_user_id uuid,
    created_at bigint NOT NULL,
    body text NOT NULL
);
CREATE INDEX revisions_by_document ON revisions (company_id, document_id, id);

CREATE TABLE attachments (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    issue_comment_id uuid,
    original_filename text NOT NULL,
    content_type text NOT NULL,
    byte_size bigint NOT NULL,
    sha256 text NOT NULL,
    created_by_agent_id uuid,
    created_by_user_id uuid,
    created_at bigint NOT NULL
);
CREATE INDEX attachments_by_issue ON attachments (company_id, issue_id, id);

CREATE TABLE runs (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    agent_id uuid NOT NULL,
    issue_id uuid,
    chat_id uuid,
    status text NOT NULL,
    phase text,
    invocation_source text NOT NULL,
    trigger_detail text,
    causes text NOT NULL,
    failed_attempts bigint NOT NULL,
    quick_failures bigint NOT NULL DEFAULT 0,
    on_fallback boolean NOT NULL DEFAULT FALSE,
    retry_of_run_id uuid,
    not_before bigint,
    fresh_conversation boolean NOT NULL,
    made_progress boolean NOT NULL,
    token_hash bytea,
    started_at bigint,
    finished_at bigint,
    exit_code bigint,
    signal text,
    error text,
    error_code text,
    usage_json text,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX runs_by_company ON runs (company_id, id);
CREATE INDEX runs_by_agent ON runs (company_id, agent_id, id);
CREATE INDEX runs_by_issue ON runs (company_id, issue_id, id) WHERE issue_id IS NOT NULL;
CREATE INDEX runs_by_start ON runs (company_id, started_at, agent_id, issue_id) WHERE started_at IS NOT NULL;
CREATE INDEX runs_unfinished ON runs (phase, company_id, agent_id, issue_id) WHERE phase IS NOT NULL;
CREATE INDEX runs_unfinished_by_issue ON runs (issue_id) WHERE phase IS NOT NULL;
CREATE UNIQUE INDEX runs_by_token ON runs (token_hash) WHERE token_hash IS NOT NULL;

CREATE TABLE run_results (
    run_id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    result text,
    stdout_excerpt text NOT NULL,
    stderr_excerpt text NOT NULL
);
CREATE INDEX run_results_by_company ON run_results (company_id);

CREATE TABLE cost_events (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    agent_id uuid NOT NULL,
    issue_id uuid,
    project_id uuid,
    goal_id uuid,
    heartbeat_run_id uuid,
    billing_code text,
    provider text NOT NULL,
    biller text NOT NULL,
    billing_type text NOT NULL,
    model text NOT NULL,
    input_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost_micros bigint NOT NULL,
    cost_basis text NOT NULL,
    occurred_at bigint NOT NULL,
    counted_at bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE INDEX cost_events_by_time ON cost_events (company_id, counted_at, id);

CREATE TABLE cost_totals (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    dimension text NOT NULL,
    period bigint NOT NULL,
    key text NOT NULL,
    cost_micros bigint NOT NULL,
    estimated_micros bigint NOT NULL,
    unpriced_micros bigint NOT NULL,
    input_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (company_id, dimension, period, key)
);

CREATE TABLE budget_policies (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    scope_type text NOT NULL,
    scope_id uuid NOT NULL,
    metric text NOT NULL,
    window_kind text NOT NULL,
    window_hours bigint,
    amount_micros bigint NOT NULL,
    warn_percent bigint NOT NULL,
    hard_stop_enabled boolean NOT NULL,
    status text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, scope_id, window_kind, metric)
);
CREATE INDEX budget_policies_by_status ON budget_policies (status, company_id);

CREATE TABLE budget_incidents (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    policy_id uuid NOT NULL,
    scope_type text NOT NULL,
    scope_id uuid NOT NULL,
    threshold_type text NOT NULL,
    amount_limit bigint NOT NULL,
    amount_observed bigint NOT NULL,
    status text NOT NULL,
    approval_id uuid,
    resolved_at bigint,
    created_at bigint NOT NULL
);
CREATE INDEX budget_incidents_by_end ON budget_incidents (company_id, resolved_at, policy_id);

CREATE TABLE approvals (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    kind text NOT NULL,
    status text NOT NULL,
    payload text NOT NULL,
    sealed_payload bytea NOT NULL,
    subject_id uuid,
    requested_by_agent_id uuid,
    requested_by_user_id uuid,
    decision_note text,
    decided_by_user_id uuid,
    decided_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX approvals_by_company ON approvals (company_id, id);
CREATE INDEX approvals_by_status ON approvals (company_id, status, id);

CREATE TABLE approval_issues (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    approval_id uuid NOT NULL,
    PRIMARY KEY (company_id, issue_id, approval_id)
);
CREATE INDEX approval_issues_by_approval ON approval_issues (company_id, approval_id, issue_id);

CREATE TABLE approval_comments (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    approval_id uuid NOT NULL,
    body text NOT NULL,
    author_agent_id uuid,
    author_user_id uuid,
    created_at bigint NOT NULL
);
CREATE INDEX approval_comments_by_approval ON approval_comments (company_id, approval_id, id);

CREATE TABLE secrets (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    key text NOT NULL,
    provider text NOT NULL,
    status text NOT NULL,
    latest_version bigint NOT NULL,
    description text,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, key)
);

CREATE TABLE secret_versions (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    secret_id uuid NOT NULL,
    version bigint NOT NULL,
    value bytea NOT NULL,
    PRIMARY KEY (company_id, secret_id, version)
);

CREATE TABLE tallies (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (company_id, name)
);

-- The tables below also hold the instance's own rows, under the nil company id, so they have no foreign key.

CREATE TABLE activity_heads (
    company_id uuid NOT NULL PRIMARY KEY,
    seq bigint NOT NULL,
    hash text NOT NULL,
    origin_hash text NOT NULL
);

CREATE TABLE activity (
    id uuid NOT NULL,
    company_id uuid NOT NULL,
    seq bigint NOT NULL,
    actor_type text NOT NULL,
    actor_id text NOT NULL,
    action text NOT NULL,
    entity_type text NOT NULL,
    entity_id uuid NOT NULL,
    agent_id uuid,
    run_id uuid,
    issue_id uuid,
    hash text NOT NULL,
    created_at bigint NOT NULL,
    erased_digest text,
    details text,
    PRIMARY KEY (company_id, seq)
);
CREATE INDEX activity_by_entity ON activity (company_id, entity_id, seq);
CREATE INDEX activity_by_type ON activity (company_id, entity_type, seq);
CREATE INDEX activity_by_agent ON activity (company_id, agent_id, seq) WHERE agent_id IS NOT NULL;
CREATE INDEX activity_by_issue ON activity (company_id, issue_id, seq) WHERE issue_id IS NOT NULL;

CREATE TABLE idempotency_keys (
    company_id uuid NOT NULL,
    key_hash bytea NOT NULL,
    request_hash bytea NOT NULL,
    reply bytea NOT NULL,
    created_at bigint NOT NULL,
    PRIMARY KEY (company_id, key_hash)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
