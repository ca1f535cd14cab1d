-- One row for each start of a server on PostgreSQL. Its times are by the database's clock.
CREATE TABLE servers (
    id uuid NOT NULL PRIMARY KEY,
    machine_id uuid NOT NULL,
    name text NOT NULL,
    version text NOT NULL,
    storage_url text,
    max_runs bigint NOT NULL,
    transfers text NOT NULL,
    started_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    expires_at bigint NOT NULL
);

-- A job that one server does at a time. The lease lasts while that server is alive.
CREATE TABLE leases (
    name text NOT NULL PRIMARY KEY,
    server_id uuid NOT NULL,
    token uuid NOT NULL
);

-- At most one row.
CREATE TABLE master_keys (
    fingerprint text NOT NULL PRIMARY KEY
);

CREATE TABLE guesses (
    address text NOT NULL PRIMARY KEY,
    count bigint NOT NULL,
    expires_at bigint NOT NULL
);

-- The output of live runs, on its way to the bucket. A piece holds the messages after `after_seq`, up to `seq`.
CREATE TABLE run_output (
    run_id uuid NOT NULL,
    after_seq bigint NOT NULL,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    day text NOT NULL,
    seq bigint NOT NULL,
    log_start bigint NOT NULL,
    log_end bigint NOT NULL,
    events_end bigint NOT NULL,
    log text NOT NULL,
    events text NOT NULL,
    PRIMARY KEY (run_id, after_seq)
);
CREATE INDEX run_output_beginnings ON run_output (company_id, run_id) WHERE after_seq = 0;

ALTER TABLE runs ADD COLUMN server_id uuid;
-- No server has this id, so the runs that an older version left live are recovered.
UPDATE runs SET server_id = id WHERE phase = 'executing';
