-- Times are ISO 8601 in UTC. Nothing here is a pickle, so opening a store runs no code.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON

CREATE TABLE pages (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,       -- the normalised address
    id TEXT NOT NULL,               -- stays when the address changes
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    depth INTEGER NOT NULL,
    noindex INTEGER NOT NULL,
    fetched_at TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    changed_at TEXT NOT NULL,
    gone_at TEXT,
    missed INTEGER NOT NULL DEFAULT 0,  -- a run has not found it since it was last fetched
    body_digest TEXT NOT NULL,
    content_digest TEXT NOT NULL,
    reported_digest TEXT,           -- its state when a run last finished
    record TEXT NOT NULL,           -- JSON
    label TEXT,                     -- NULL while the page is held
    confidence REAL,
    labelled_by TEXT,
    vertical TEXT,
    has_items INTEGER,
    search_relevant INTEGER NOT NULL,  -- it has a form that looks as if it searches the vertical
    search_key TEXT,                -- the results of its search form, if that was sent
    cluster TEXT NOT NULL DEFAULT '',  -- the likeliest link cluster that leads here
    cluster_score REAL NOT NULL DEFAULT 0,
    state TEXT AS (coalesce(gone_at, content_digest || label))
);
CREATE INDEX pages_by_body ON pages (body_digest);

-- Kept apart from pages, whose rows are rewritten when labels change.
CREATE TABLE contents (
    number INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    edition TEXT NOT NULL,          -- of the models and ontologies that gave the next three
    opinion TEXT NOT NULL,          -- JSON
    lists TEXT NOT NULL,            -- the link cluster that holds its results
    tokens BLOB NOT NULL,           -- little-endian uint32
    html BLOB NOT NULL              -- the latest body, as UTF-8 in Zstandard
);

CREATE TABLE model (
    tokens BLOB NOT NULL,           -- little-endian uint32
    weights BLOB NOT NULL,          -- little-endian float64
    bias REAL NOT NULL
);
