-- How an alert ended, in the words that the evidence allowed.
ALTER TABLE alerts ADD COLUMN ending TEXT;
