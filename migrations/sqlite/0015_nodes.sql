-- The one with the highest number is in force, and only that keeps its text.
CREATE TABLE configs (
    number BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    digest TEXT NOT NULL,
    text TEXT NOT NULL,
    -- JSON, like `changes`.
    origin TEXT NOT NULL,
    changes TEXT NOT NULL
);
CREATE INDEX configs_by_digest ON configs (digest);

-- Each running node keeps its own row up to date.
CREATE TABLE nodes (
    name TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL,
    data TEXT NOT NULL
);

-- Format 1 had one webhook, which was Slack's.
ALTER TABLE alert_outbox ADD COLUMN channel TEXT NOT NULL DEFAULT 'slack';
CREATE INDEX alert_outbox_by_channel ON alert_outbox (channel, id);
-- A JSON list of those that were told of its beginning.
ALTER TABLE alerts ADD COLUMN channels TEXT NOT NULL DEFAULT '["slack"]';

-- For someone who comes through single sign-on: the provider, a space, and its id for them.
ALTER TABLE users ADD COLUMN subject TEXT;
CREATE UNIQUE INDEX users_by_subject ON users (subject) WHERE subject IS NOT NULL;
-- Until then their password works even while passwords are turned off.
ALTER TABLE users ADD COLUMN rescued_until BIGINT;
