-- Tables start with an underscore so that datasets, which are views, can have any plain name.
-- Every number is a whole count of units: divide by ten to the column's `scale`.

CREATE TABLE _datasets (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    source      TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    row_count   INTEGER NOT NULL
);

CREATE TABLE _columns (
    dataset    INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    header     TEXT NOT NULL,
    role       TEXT NOT NULL,
    -- Counts a dataset's projects, and apart from them its attributes, from 0.
    slot       INTEGER NOT NULL,
    -- Whether an attribute, which is stored as text, holds nothing but numbers.
    is_numeric INTEGER NOT NULL,
    scale      INTEGER NOT NULL,
    missing    INTEGER NOT NULL,
    minimum    INTEGER,
    maximum    INTEGER,
    at_minimum INTEGER NOT NULL,
    PRIMARY KEY (dataset, position)
) WITHOUT ROWID;

-- Medal, population and GDP datasets.
CREATE TABLE _countries (
    dataset    INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    country    TEXT NOT NULL,
    code       TEXT NOT NULL,
    identity   TEXT NOT NULL,
    gold       INTEGER,
    silver     INTEGER,
    bronze     INTEGER,
    total      INTEGER,
    population INTEGER,
    gdp        INTEGER,
    -- A JSON array of text, by slot.
    attributes TEXT NOT NULL,
    PRIMARY KEY (dataset, position)
) WITHOUT ROWID;

-- A score dataset is a wide table of its own, _scores_<id>, which only the SQL engine ranks.
-- This is the Rust engine's copy of the same scores, in blocks of one project each. A cell is
-- `width` little-endian bytes to add to `base`; all ones is a missing score.
CREATE TABLE _score_blocks (
    dataset INTEGER NOT NULL,
    slot    INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    scale   INTEGER NOT NULL,
    base    INTEGER NOT NULL,
    width   INTEGER NOT NULL,
    cells   BLOB NOT NULL,
    PRIMARY KEY (dataset, slot, block)
);

-- The SQL engine's index: who holds a project's minimum, where few do, as a JSON array.
CREATE TABLE _lowest (
    dataset   INTEGER NOT NULL,
    slot      INTEGER NOT NULL,
    positions TEXT NOT NULL,
    PRIMARY KEY (dataset, slot)
);
