CREATE TABLE runners (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    labels text NOT NULL,
    offer text,
    token_hash bytea,
    join_expires_at bigint,
    session_id uuid,
    last_seen_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, name)
);
CREATE UNIQUE INDEX runners_by_token ON runners (token_hash) WHERE token_hash IS NOT NULL;

CREATE TABLE runner_leases (
    run_id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    runner_id uuid NOT NULL,
    adapter_type text NOT NULL,
    account text,
    sealed_token bytea NOT NULL,
    is_confirmed boolean NOT NULL,
    booked_messages bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE INDEX runner_leases_by_runner ON runner_leases (company_id, runner_id);

CREATE TABLE runner_topics (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    topic_id uuid NOT NULL,
    runner_id uuid NOT NULL,
    PRIMARY KEY (company_id, topic_id)
);

ALTER TABLE agents ADD COLUMN runner_id uuid;
ALTER TABLE agents ADD COLUMN runner_pool text;
ALTER TABLE runs ADD COLUMN runner_id uuid;
ALTER TABLE conversations ADD COLUMN runner_id uuid;
