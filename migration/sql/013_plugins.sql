ALTER TABLE comments ADD COLUMN author_plugin text;

CREATE TABLE plugins (
    id uuid NOT NULL PRIMARY KEY,
    key text NOT NULL UNIQUE,
    current_release text NOT NULL,
    is_accepted boolean NOT NULL,
    pending_release text,
    is_disabled boolean NOT NULL,
    generation bigint NOT NULL,
    installed_at bigint NOT NULL,
    updated_at bigint NOT NULL
);

CREATE TABLE plugin_settings (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    plugin_id uuid NOT NULL REFERENCES plugins ON DELETE CASCADE,
    enabled_at bigint,
    sealed_config bytea NOT NULL,
    revision bigint NOT NULL,
    done_seq bigint NOT NULL,
    PRIMARY KEY (company_id, plugin_id)
);

CREATE TABLE plugin_state (
    plugin_id uuid NOT NULL REFERENCES plugins ON DELETE CASCADE,
    scope_kind text NOT NULL,
    scope_id text NOT NULL,
    namespace text NOT NULL,
    state_key text NOT NULL,
    company_id uuid REFERENCES companies ON DELETE CASCADE,
    value text NOT NULL,
    PRIMARY KEY (plugin_id, scope_kind, scope_id, namespace, state_key)
);
CREATE INDEX plugin_state_by_company ON plugin_state (company_id);

CREATE TABLE plugin_entities (
    id uuid NOT NULL PRIMARY KEY,
    plugin_id uuid NOT NULL REFERENCES plugins ON DELETE CASCADE,
    company_id uuid REFERENCES companies ON DELETE CASCADE,
    entity_type text NOT NULL,
    scope_kind text NOT NULL,
    scope_id text,
    external_id text,
    title text,
    status text,
    data text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX plugin_entities_by_external_id ON plugin_entities (plugin_id, entity_type, external_id);
CREATE INDEX plugin_entities_by_scope ON plugin_entities (plugin_id, scope_kind, scope_id);
CREATE INDEX plugin_entities_by_company ON plugin_entities (company_id);

CREATE TABLE plugin_job_runs (
    id uuid NOT NULL PRIMARY KEY,
    plugin_id uuid NOT NULL REFERENCES plugins ON DELETE CASCADE,
    job_key text NOT NULL,
    triggered_by text NOT NULL,
    status text NOT NULL,
    error text,
    duration_ms bigint,
    created_at bigint NOT NULL
);
CREATE INDEX plugin_job_runs_by_job ON plugin_job_runs (plugin_id, job_key, id);

CREATE TABLE plugin_logs (
    id uuid NOT NULL PRIMARY KEY,
    plugin_id uuid NOT NULL REFERENCES plugins ON DELETE CASCADE,
    level text NOT NULL,
    message text NOT NULL,
    meta text,
    created_at bigint NOT NULL
);
CREATE INDEX plugin_logs_by_plugin ON plugin_logs (plugin_id, id);
