-- Changes that were made under an `Idempotency-Key`. `request` is a digest of the method, the path and the body.
CREATE TABLE receipts (
    actor TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    request TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (actor, idempotency_key, request)
);
CREATE INDEX receipts_by_age ON receipts (at);

-- As the preview found the process: its version, and the colleague who was reviewing it.
ALTER TABLE bulk_items ADD COLUMN version BIGINT;
ALTER TABLE bulk_items ADD COLUMN claimed_by TEXT;
