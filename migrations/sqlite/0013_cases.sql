-- The files of one submission. `files` describes them, as JSON, from when it is accepted.
-- `expires_at` is set while no process uses it: it is still arriving, or its pieces are to be deleted.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    expires_at BIGINT,
    files TEXT
);
CREATE INDEX uploads_by_expiry ON uploads (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE file_pieces (
    upload BIGINT NOT NULL,
    number BIGINT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (upload, number)
);

CREATE TABLE upload_users (
    process INTEGER PRIMARY KEY,
    upload BIGINT NOT NULL
);
CREATE INDEX upload_users_by_upload ON upload_users (upload);

-- A row for each step and each send-again copy. `origin` is the submission that it goes back to, and only a step has
-- a `previous`.
CREATE TABLE lineage (
    process INTEGER PRIMARY KEY,
    origin BIGINT NOT NULL,
    previous BIGINT
);
CREATE INDEX lineage_by_origin ON lineage (origin);
CREATE INDEX lineage_by_previous ON lineage (previous);

-- 1 while its spot check is open.
ALTER TABLE processes ADD COLUMN spot_check BIGINT;
CREATE INDEX processes_to_spot_check ON processes (flow, id) WHERE spot_check IS NOT NULL;
