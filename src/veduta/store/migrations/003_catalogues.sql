-- One import of a spreadsheet. It is deleted when later imports have replaced all its rows.
CREATE TABLE catalogues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    header TEXT NOT NULL,   -- JSON list, folded
    choices TEXT NOT NULL   -- JSON: the roles that the user gave, which the next import keeps
);

-- Kept whether or not they match a file, so that a photo added later finds its row.
CREATE TABLE catalogue_rows (
    id INTEGER PRIMARY KEY,
    catalogue_id INTEGER NOT NULL REFERENCES catalogues (id) ON DELETE CASCADE,
    since INTEGER NOT NULL, -- the import that first said this; the latest word on a photo counts
    key TEXT NOT NULL,      -- what the row is known by in the next version of the file
    names TEXT,             -- JSON: what its files may be called
    shows TEXT,             -- JSON: the entities that it links its photos to
    entity TEXT,            -- JSON: the entity that it describes
    fields TEXT NOT NULL    -- JSON, as in `descriptions`
);
CREATE INDEX catalogue_rows_by_catalogue ON catalogue_rows (catalogue_id);

CREATE TABLE row_photos (
    row_id INTEGER NOT NULL REFERENCES catalogue_rows (id) ON DELETE CASCADE,
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    settled INTEGER NOT NULL, -- the row has every file that it names, and waits for no more
    PRIMARY KEY (row_id, photo_id)
);
CREATE INDEX row_photos_by_photo ON row_photos (photo_id);

-- The user's changes, each with what it takes to undo it.
CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    summary TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    reversal TEXT NOT NULL
);
