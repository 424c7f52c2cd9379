-- For a Cargo problem, a JSON object with the text of each editable file. `source` has the main one.
ALTER TABLE attempts ADD COLUMN files TEXT NOT NULL DEFAULT '{}';
