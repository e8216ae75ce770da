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

-- A country's population or GDP in each year but the one in _countries, as plain decimal text:
-- `1960:54922 1961:55578.5`. One row a country, because a report reads them all.
CREATE TABLE _other_years (
    dataset  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    figures  TEXT NOT NULL,
    PRIMARY KEY (dataset, position)
);
