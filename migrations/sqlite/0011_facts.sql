-- What happened, as JSON, from which the words are made when it is read. Older rows have only their words.
ALTER TABLE audit ADD COLUMN facts TEXT;
ALTER TABLE marks ADD COLUMN facts TEXT;
