CREATE TABLE skills (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    description text NOT NULL,
    source text NOT NULL,
    content_hash text NOT NULL,
    source_hash text,
    files text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    UNIQUE (company_id, name)
);

CREATE TABLE skill_files (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    skill_id uuid NOT NULL,
    path text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (company_id, skill_id, path)
);

ALTER TABLE agents ADD COLUMN skills text NOT NULL DEFAULT '[]';
ALTER TABLE agents ADD COLUMN context_mode text NOT NULL DEFAULT 'thin';
ALTER TABLE agents ADD COLUMN prompt_template text;
