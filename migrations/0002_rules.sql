-- The weight and the maximum that a file states for a project, as plain decimal text.
CREATE TABLE _rules (
    dataset  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    weight   TEXT,
    out_of   TEXT,
    PRIMARY KEY (dataset, position)
) WITHOUT ROWID;

-- What else is known of a dataset: `repeats`, the rule for one person's several rows, and
-- `source`, each file after its first.
CREATE TABLE _facts (
    dataset INTEGER NOT NULL,
    name    TEXT NOT NULL,
    value   TEXT NOT NULL
);
