-- Without a rowid, a total lies in its key's own tree, so reading or adding to it takes one search and not two.
CREATE TABLE clustered_totals (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    dimension text NOT NULL,
    period bigint NOT NULL,
    key text NOT NULL,
    cost_micros bigint NOT NULL,
    estimated_micros bigint NOT NULL,
    unpriced_micros bigint NOT NULL,
    input_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (company_id, dimension, period, key)
) WITHOUT ROWID;
INSERT INTO clustered_totals SELECT * FROM cost_totals ORDER BY company_id, dimension, period, key;
DROP TABLE cost_totals;
ALTER TABLE clustered_totals RENAME TO cost_totals;
