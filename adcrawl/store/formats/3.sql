-- A pass is one crawl of the site, however many runs it takes. They count from 1.

ALTER TABLE pages ADD reported_as TEXT;  -- its label, or 'gone', in the last feed delivered
ALTER TABLE pages ADD is_changed INTEGER NOT NULL DEFAULT 0;  -- since that feed
UPDATE pages SET
    reported_as = iif(gone_at IS NULL, label, 'gone'),
    is_changed = reported_digest IS NOT state
WHERE reported_digest IS NOT NULL;
-- Now NULL until it has a record, and empty if that is due again.
UPDATE pages SET extracted_by = ''
WHERE extracted_by IS NULL AND label = 'detail' AND (reported_as IS NOT NULL OR gone_at IS NOT NULL);
ALTER TABLE pages DROP state;
ALTER TABLE pages DROP reported_digest;
ALTER TABLE pages DROP content_digest;

UPDATE pages SET missed = -missed;  -- now the pass that last missed it; -1 is an earlier one
ALTER TABLE pages ADD fetched_in INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD listed_in INTEGER;  -- the last pass in which more than another item led to it
ALTER TABLE pages ADD absences INTEGER NOT NULL DEFAULT 0;  -- the complete passes since
ALTER TABLE pages ADD is_way INTEGER NOT NULL DEFAULT 0;  -- it has led to items, or looks as if it may
ALTER TABLE pages ADD headers TEXT NOT NULL DEFAULT '[]';  -- JSON: how it was served
ALTER TABLE pages ADD print TEXT;  -- items that share either of these two are one
ALTER TABLE pages ADD loose_print TEXT;
ALTER TABLE pages ADD prices TEXT NOT NULL DEFAULT '[]';  -- JSON, oldest first
UPDATE pages SET prices = json_array(json_object(
    'at', changed_at,
    'price', json_extract(record, '$.price'),
    'currency', json_extract(record, '$.currency')
)) WHERE json_extract(record, '$.price') IS NOT NULL;
CREATE INDEX pages_by_id ON pages (id);

-- The page that an item's record was made from, until the newer one has been held against it.
CREATE TABLE earlier (
    number INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    html BLOB NOT NULL
);

-- What the requests of the pass under way have brought, so that it can be resumed.
CREATE TABLE journal (
    key TEXT NOT NULL UNIQUE,       -- of the link
    answer TEXT NOT NULL,           -- JSON
    page TEXT,                      -- the key of the stored page that has the body
    body BLOB                       -- else that, in Zstandard
);

-- Links that have been queued. A pass that is cut short leaves them to the next.
CREATE TABLE waiting (key TEXT PRIMARY KEY, link TEXT NOT NULL) WITHOUT ROWID;  -- JSON

-- What each item's card says, in each link cluster that has one.
CREATE TABLE marks (
    key TEXT,
    cluster TEXT,
    mark INTEGER NOT NULL,          -- a checksum
    since INTEGER NOT NULL,         -- the pass that first saw it so
    is_change INTEGER NOT NULL,     -- it said something else before
    PRIMARY KEY (key, cluster)
) WITHOUT ROWID;

-- Addresses that redirect to another, or show the same.
CREATE TABLE detours (
    key TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    since INTEGER NOT NULL
) WITHOUT ROWID;

ALTER TABLE cards DROP seen_at;
ALTER TABLE cards ADD seen_in INTEGER NOT NULL DEFAULT 0;

ALTER TABLE pages ADD corrected TEXT;  -- the label that a user has given it
ALTER TABLE pages ADD delivered_as TEXT;  -- what reported_as is to become, if it was labelled since

CREATE TABLE links (
    number INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    targets BLOB NOT NULL           -- the CRC-32 of their keys, as little-endian uint32
);

-- The pages of a topic crawl, whose files have only this and the facts.
CREATE TABLE texts (
    key TEXT PRIMARY KEY,
    depth INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    fetched_at TEXT NOT NULL,
    relevance REAL,                 -- NULL until it has been judged
    passages TEXT,                  -- JSON
    prose BLOB NOT NULL             -- JSON in Zstandard
);

ALTER TABLE contents ADD terms BLOB;  -- of its text, if a learner of the toolbox was chosen
