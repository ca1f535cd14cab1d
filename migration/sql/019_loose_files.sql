-- The stored files that no row owns. Their company may not exist yet, or no longer.
CREATE TABLE loose_files (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL,
    server_id uuid,
    created_at bigint NOT NULL
);
