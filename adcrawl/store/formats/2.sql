-- Each file here turns the format before it into its own, and a new store takes them all in turn.

ALTER TABLE pages ADD heading TEXT NOT NULL DEFAULT '';
UPDATE pages SET heading = coalesce(json_extract(record, '$.title'), '');
ALTER TABLE pages ADD extracted_by TEXT;  -- the edition that made the record; NULL if that is due

-- What records are made from. Both can be gathered again from the pages.
CREATE TABLE clues (
    number INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    vertical TEXT NOT NULL,         -- whose fields they were gathered for
    sheet BLOB NOT NULL             -- JSON in Zstandard
);
CREATE TABLE cards (
    key TEXT PRIMARY KEY,           -- of the item
    seen_at TEXT NOT NULL,
    clues TEXT NOT NULL             -- JSON
);

-- What each page says its versions in other languages are.
CREATE TABLE translations (
    number INTEGER REFERENCES pages ON DELETE CASCADE,
    key TEXT,
    PRIMARY KEY (number, key)
) WITHOUT ROWID;
DROP INDEX pages_by_body;
