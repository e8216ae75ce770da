-- The column that holds a sheet's own result, by its position in _columns, and whether the
-- `highest` or the `lowest` wins. A column with the role `result` is stored as a project is,
-- in the slot after the last project, and is no part of a row's `total`.
CREATE TABLE _results (
    dataset  INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    wins     TEXT NOT NULL
);
