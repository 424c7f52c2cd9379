PRAGMA application_id = 0x476e746c;

-- Times are milliseconds since the Unix epoch.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    problem TEXT NOT NULL,
    path TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    max_score INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    total INTEGER NOT NULL,
    examples_only INTEGER NOT NULL,
    time_ms REAL,
    source TEXT NOT NULL
) STRICT;

CREATE TABLE hints (
    author TEXT NOT NULL,
    problem TEXT NOT NULL,
    revealed INTEGER NOT NULL,
    PRIMARY KEY (author, problem)
) STRICT;

CREATE TABLE timers (
    id INTEGER PRIMARY KEY,
    author TEXT NOT NULL,
    problems TEXT NOT NULL, -- A JSON array of [slug, points].
    started INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    ended INTEGER
) STRICT;
