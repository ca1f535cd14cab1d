-- One entry for each issue and each comment. The server splits the text into terms, the same for both databases.
CREATE TABLE search_entries (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    source_id uuid NOT NULL,
    terms tsvector NOT NULL,
    PRIMARY KEY (company_id, issue_id, source_id)
);

CREATE INDEX search_entries_by_term ON search_entries USING gin (terms);
