CREATE TABLE destinations (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    attention boolean NOT NULL,
    events text NOT NULL,
    mail_from text,
    mail_to text NOT NULL,
    sealed_connection bytea NOT NULL,
    done_seq bigint NOT NULL,
    failures bigint NOT NULL,
    failing_since bigint,
    last_error text,
    next_attempt_at bigint,
    last_delivered_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, name)
);

CREATE TABLE deliveries (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    destination_id uuid NOT NULL,
    message_id uuid NOT NULL,
    seq bigint,
    event text NOT NULL,
    title text NOT NULL,
    status text NOT NULL,
    attempts bigint NOT NULL,
    error text,
    created_at bigint NOT NULL,
    last_attempt_at bigint NOT NULL
);
CREATE INDEX deliveries_by_destination ON deliveries (company_id, destination_id, id);

CREATE TABLE attention_marks (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    item_id text NOT NULL,
    title text NOT NULL,
    UNIQUE (company_id, item_id)
);
