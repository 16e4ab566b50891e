CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- One row per distinct picture. The columns from `identifier` on are derived from `descriptions`.
CREATE TABLE photos (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- internal; never reused, so indexes cannot go astray
    id TEXT NOT NULL UNIQUE,                   -- public; from the checksum when first added
    checksum TEXT NOT NULL UNIQUE,             -- SHA-256 of the file
    path TEXT NOT NULL,                        -- the copy that is shown
    offline INTEGER NOT NULL DEFAULT 0,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    pages INTEGER NOT NULL DEFAULT 1,
    monochrome INTEGER NOT NULL DEFAULT 0,
    generated INTEGER NOT NULL DEFAULT 0,      -- the file says that a model made or altered it
    identifier TEXT,
    title TEXT,
    description TEXT,
    keywords TEXT NOT NULL DEFAULT '[]',
    creator TEXT,
    rights TEXT,
    date_text TEXT,
    earliest TEXT,                             -- ISO day; null at an open end
    latest TEXT,
    approximate INTEGER NOT NULL DEFAULT 0,
    latitude REAL,
    longitude REAL,
    position_source TEXT,                      -- 'file', 'catalogue' or 'edit': a camera's position is not public
    private INTEGER NOT NULL DEFAULT 0,
    extra TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX photos_by_date ON photos (earliest, latest);
CREATE INDEX photos_by_position ON photos (latitude, longitude);
CREATE INDEX photos_by_identifier ON photos (identifier);

-- Every place where a photo's bytes were seen. Size and time let `add` skip a file without opening it.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL
);
CREATE INDEX files_by_photo ON files (photo_id);

-- What each source says about a photo, as JSON. An edit beats a catalogue, which beats the file.
CREATE TABLE descriptions (
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'catalogue', 'edit')),
    source TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (photo_id, kind, source)
);

-- Float16 vectors. `serial` only grows, so an index knows what it has not seen yet.
CREATE TABLE embeddings (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_number INTEGER NOT NULL REFERENCES photos (number) ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (photo_number, model)
);
CREATE INDEX embeddings_by_model ON embeddings (model, serial, photo_number);

-- The rowid is the photo's number.
CREATE VIRTUAL TABLE photo_text USING fts5 (
    title, description, keywords, entities, other,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER forget_photo_text AFTER DELETE ON photos BEGIN
    DELETE FROM photo_text WHERE rowid = old.number;
END;
