-- The kind of mistake that an attempt made, and the message of the known mistake that it behaved like.
ALTER TABLE attempts ADD COLUMN slip TEXT;
ALTER TABLE attempts ADD COLUMN diagnosis TEXT;

-- Of earlier attempts, only these verdicts say what went wrong.
UPDATE attempts SET slip = 'too_slow' WHERE verdict = 'time_limit';
UPDATE attempts SET slip = 'too_much_memory' WHERE verdict = 'memory_limit';
