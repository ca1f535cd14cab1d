CREATE TABLE provider_accounts (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    provider text NOT NULL,
    base_url text,
    sealed_key bytea NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, provider)
);

CREATE TABLE reservations (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    run_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    issue_id uuid,
    project_id uuid,
    provider text NOT NULL,
    model text NOT NULL,
    input_tokens bigint NOT NULL,
    input_micros bigint NOT NULL,
    output_tokens bigint NOT NULL,
    output_micros bigint NOT NULL,
    choices bigint NOT NULL,
    is_streamed boolean NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE INDEX reservations_by_company ON reservations (company_id);

ALTER TABLE runs ADD COLUMN metered_providers text;
ALTER TABLE budget_policies ADD COLUMN short_of_micros bigint;
