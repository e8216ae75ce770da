-- The weight and the maximum that a file states for a project, as plain decimal text.
CREATE TABLE _rules (
    dataset  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    weight   TEXT,
    out_of   TEXT,
    PRIMARY KEY (dataset, position)
) WITHOUT ROWID;
