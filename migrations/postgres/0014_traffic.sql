-- Set while it is scheduled. Unlike `wake_at` it is a wall-clock time.
ALTER TABLE processes ADD COLUMN scheduled_for BIGINT;
CREATE INDEX processes_by_schedule ON processes (scheduled_for) WHERE scheduled_for IS NOT NULL;

-- A key's line is in the order of `place`: a process's id, or the first id of the time for which it is scheduled.
-- The default is for a server of format 1 that is still running. The upgrade fills it in.
CREATE TABLE key_holders_by_place (
    order_key TEXT COLLATE "C" NOT NULL,
    process BIGINT NOT NULL,
    place BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (order_key, place, process)
);
INSERT INTO key_holders_by_place (order_key, process, place) SELECT order_key, process, process FROM key_holders;
DROP TABLE key_holders;
ALTER TABLE key_holders_by_place RENAME TO key_holders;
ALTER TABLE key_holders SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
