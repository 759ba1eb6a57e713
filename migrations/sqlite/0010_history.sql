-- `reference` is that of the process that an entry is about. The folded columns are what filters compare: the actor,
-- and the name that people know the target by, which for a process is its reference.
ALTER TABLE audit ADD COLUMN reference TEXT;
ALTER TABLE audit ADD COLUMN folded_actor TEXT;
ALTER TABLE audit ADD COLUMN folded_name TEXT;
DROP INDEX audit_by_actor;
CREATE INDEX audit_by_actor ON audit (folded_actor, id);
CREATE INDEX audit_by_name ON audit (folded_name, id);

-- When each flow listed each vendor, with the settings that reports on that time need. `sla_percent` is a decimal.
CREATE TABLE listings (
    flow TEXT NOT NULL,
    vendor TEXT NOT NULL,
    began_at BIGINT NOT NULL,
    ended_at BIGINT,
    breaker_window BIGINT NOT NULL,
    sla_within BIGINT NOT NULL,
    sla_percent TEXT NOT NULL,
    PRIMARY KEY (flow, vendor, began_at)
);
