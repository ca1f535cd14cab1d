-- A conversation of unknown age counts as old.
ALTER TABLE conversations ADD COLUMN started_at bigint NOT NULL DEFAULT 0;
