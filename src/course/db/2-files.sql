-- A Cargo problem has a draft for each editable file. For any other problem, `file` is empty.

ALTER TABLE drafts RENAME TO single_drafts;
CREATE TABLE drafts (
    login TEXT NOT NULL,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    file TEXT NOT NULL,
    at INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (login, problem, language, file)
) STRICT;
INSERT INTO drafts SELECT login, problem, language, '', at, text FROM single_drafts;
DROP TABLE single_drafts;

ALTER TABLE set_aside ADD COLUMN file TEXT NOT NULL DEFAULT '';
