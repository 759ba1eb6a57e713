-- A row for each spelling of a token that a node has fetched. `at` rises with each token of a vendor.
CREATE TABLE token_digests (
    vendor TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    length BIGINT NOT NULL,
    hint BIGINT NOT NULL,
    sha256 TEXT NOT NULL
);
CREATE INDEX token_digests_by_vendor ON token_digests (vendor, at);
