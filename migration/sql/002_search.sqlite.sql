-- One entry for each issue and each comment. The server splits the text into terms, the same for both databases.
CREATE TABLE search_entries (
    id integer PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    source_id uuid NOT NULL,
    UNIQUE (company_id, issue_id, source_id)
);

CREATE VIRTUAL TABLE search_terms USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize='ascii');

CREATE TRIGGER search_entry_deleted AFTER DELETE ON search_entries BEGIN
    DELETE FROM search_terms WHERE rowid = old.id;
END;
