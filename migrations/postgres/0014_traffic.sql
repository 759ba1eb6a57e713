-- When it begins, while it is scheduled, and then when it expires. Unlike `wake_at` it is a wall-clock time.
ALTER TABLE processes ADD COLUMN wall_wake_at BIGINT;
CREATE INDEX processes_by_wall_timer ON processes (wall_wake_at) WHERE wall_wake_at IS NOT NULL;

-- Work waits in the order of its place: its id, or else the first id of the time for which it was scheduled.
ALTER TABLE processes ADD COLUMN place BIGINT;
CREATE INDEX processes_by_place ON processes (flow, state, vendor, coalesce(place, id), id)
    WHERE state = 'queued' OR state = 'review';
CREATE INDEX processes_missed_by_place ON processes (flow, missed, place, id)
    WHERE missed IS NOT NULL AND place IS NOT NULL;

-- Each default is for a server of format 1 that is still running. The upgrade fills it in.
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

CREATE TABLE lanes_by_place (
    lane TEXT COLLATE "C" NOT NULL,
    process BIGINT NOT NULL,
    place BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (lane, place, process)
);
INSERT INTO lanes_by_place (lane, process, place) SELECT lane, process, process FROM lanes;
DROP TABLE lanes;
ALTER TABLE lanes_by_place RENAME TO lanes;
ALTER TABLE lanes SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
