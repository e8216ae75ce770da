-- The column that holds a sheet's own result, by its position in _columns, and whether the
-- `highest` or the `lowest` wins. A column with the role `result` is stored as a project is,
-- in the slot after the last project, and is no part of a row's `total`.
CREATE TABLE _results (
    dataset  INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    wins     TEXT NOT NULL
);

-- The rows whose cell in a column of scores was excused, as a JSON list of rising positions.
-- Those cells are NULL, as missing ones are. A rule that is stored with a dataset is the fact `rule`.
CREATE TABLE _excused (
    dataset   INTEGER NOT NULL,
    slot      INTEGER NOT NULL,
    positions TEXT NOT NULL,
    PRIMARY KEY (dataset, slot)
);
