-- Undo puts rows back under their old ids, so no id may be used twice.
CREATE TABLE earlier AS SELECT * FROM statements;
DROP TABLE statements;
CREATE TABLE statements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mention_id INTEGER NOT NULL REFERENCES mentions (id) ON DELETE CASCADE,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    object_mention_id INTEGER REFERENCES mentions (id) ON DELETE SET NULL
);
INSERT INTO statements SELECT * FROM earlier;
DROP TABLE earlier;
CREATE INDEX statements_by_mention ON statements (mention_id);
CREATE INDEX statements_by_object ON statements (object_mention_id);

CREATE TABLE earlier AS SELECT * FROM catalogue_rows;
DROP TABLE catalogue_rows;
CREATE TABLE catalogue_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    catalogue_id INTEGER NOT NULL REFERENCES catalogues (id) ON DELETE CASCADE,
    since INTEGER NOT NULL, -- the import that first said this; the latest word on a photo counts
    key TEXT NOT NULL,      -- what the row is known by in the next version of the file
    names TEXT,             -- JSON: what its files may be called
    shows TEXT,             -- JSON: the entities that it links its photos to
    entity TEXT,            -- JSON: the entity that it describes
    fields TEXT NOT NULL,   -- JSON, as in `descriptions`
    private INTEGER,        -- 1 closed, 0 a clear yes, null if it does not say
    decided INTEGER NOT NULL,   -- the change that said so; a yes opens only what was closed before it
    withdrawn INTEGER NOT NULL  -- nothing is left of it but that it closes its photos
);
INSERT INTO catalogue_rows SELECT *, json_extract(fields, '$.private'), 0, 0 FROM earlier;
DROP TABLE earlier;
CREATE INDEX catalogue_rows_by_catalogue ON catalogue_rows (catalogue_id);
CREATE INDEX closed_rows ON catalogue_rows (id) WHERE private;

-- The row closes this photo without describing it: it is withdrawn, or fits other files as well.
ALTER TABLE row_photos ADD COLUMN only_closes INTEGER NOT NULL DEFAULT 0;

-- Each edited field is a row of its own, whose source is the field's name, so it is undone on its own.
INSERT INTO descriptions
SELECT photo_id, kind, key, json_object(key, CASE WHEN type IN ('true', 'false') THEN json(type) ELSE value END)
FROM descriptions, json_each(fields) WHERE (kind, source) = ('edit', 'edit') AND key != 'extra';
INSERT INTO descriptions
SELECT photo_id, kind, 'extra:' || key, json_object('extra', json_object(key, value))
FROM descriptions, json_each(fields, '$.extra') WHERE (kind, source) = ('edit', 'edit');
DELETE FROM descriptions WHERE (kind, source) = ('edit', 'edit');

-- What a change did to the tables: see journal.py. Deleted when the change is undone.
CREATE TABLE journals (
    change INTEGER PRIMARY KEY REFERENCES changes (number) ON DELETE CASCADE,
    newest_photo INTEGER NOT NULL,  -- later photos have no earlier state to go back to
    entries BLOB NOT NULL
);

-- upgrading.py finishes what SQL cannot do, and drops this table.
CREATE TABLE released_reversals AS SELECT number, summary, reversal FROM changes WHERE NOT undone;
ALTER TABLE changes DROP COLUMN reversal;

ALTER TABLE photos ADD COLUMN private_reason TEXT;

-- Pictures that stay private though what closed them is gone. By checksum, so it outlasts the photo.
CREATE TABLE closures (checksum TEXT PRIMARY KEY, reason TEXT NOT NULL, decided INTEGER NOT NULL);
INSERT INTO closures
SELECT checksum, 'It replaced the file of a private photo', 0
FROM descriptions JOIN photos ON id = photo_id WHERE (kind, source) = ('file', 'replaced');
DELETE FROM descriptions WHERE (kind, source) = ('file', 'replaced');

-- One picture is made from another, or is the same picture in another file. Neither need be in the library.
CREATE TABLE origins (checksum TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (checksum, origin));
CREATE INDEX origins_by_origin ON origins (origin);
ALTER TABLE derivatives ADD COLUMN checksum TEXT;
CREATE INDEX derivatives_by_checksum ON derivatives (checksum);

-- What it takes to know a removed picture again.
CREATE TABLE removed_photos (checksum TEXT PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL, descriptor BLOB);

-- Photos with a new file, which `add` has yet to compare with the catalogues and the private photos.
CREATE TABLE unchecked_photos (
    photo_id TEXT PRIMARY KEY REFERENCES photos (id) ON DELETE CASCADE,
    held INTEGER NOT NULL  -- it is private until then
);

ALTER TABLE mentions ADD COLUMN private INTEGER;
ALTER TABLE mentions ADD COLUMN private_reason TEXT;
-- The user's word, which beats any source's.
ALTER TABLE entities ADD COLUMN chosen_private INTEGER;
-- Why a source closed it. It outlasts that source, until one says yes.
ALTER TABLE entities ADD COLUMN closure TEXT;

-- What sources said of entities that the user removed, so that importing them again does not bring those back.
CREATE TABLE removed_mentions (
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    private_reason TEXT,
    PRIMARY KEY (source, key, name)
);
