-- Derived from `mentions`, except for `chosen_name`, which is the user's and outlasts any import.
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    category TEXT,
    latitude REAL,
    longitude REAL,
    chosen_name TEXT
);
CREATE INDEX entities_by_position ON entities (latitude, longitude);

-- Every name that an entity goes by. `key` is the folded form used for look-up.
CREATE TABLE entity_names (
    entity_id INTEGER NOT NULL REFERENCES entities (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    rank INTEGER NOT NULL DEFAULT 0,  -- 0 its own name, 1 a form of that without brackets, 2 another name
    PRIMARY KEY (entity_id, name)
);
CREATE INDEX entity_names_by_key ON entity_names (key);

-- What one source says about one thing. Merging entities moves mentions, so an import cannot undo it.
CREATE TABLE mentions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entity_id INTEGER NOT NULL REFERENCES entities (id) ON DELETE CASCADE,
    source TEXT NOT NULL,
    key TEXT NOT NULL,                -- the source's own id for the thing, else its name
    name TEXT NOT NULL,
    other_names TEXT NOT NULL,        -- JSON list
    same_as TEXT NOT NULL,            -- JSON list of ids that hold in every source, such as IRIs
    category TEXT,
    latitude REAL,
    longitude REAL,
    UNIQUE (source, key)
);
CREATE INDEX mentions_by_entity ON mentions (entity_id);
CREATE INDEX mentions_by_key ON mentions (key COLLATE NOCASE);

CREATE TABLE statements (
    id INTEGER PRIMARY KEY,
    mention_id INTEGER NOT NULL REFERENCES mentions (id) ON DELETE CASCADE,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    object_mention_id INTEGER REFERENCES mentions (id) ON DELETE SET NULL
);
CREATE INDEX statements_by_mention ON statements (mention_id);
CREATE INDEX statements_by_object ON statements (object_mention_id);

-- `object` is always the text to show; `object_id` is set too when the object is an entity.
CREATE VIEW facts AS
SELECT s.id, subject.entity_id AS subject_id, s.relation, coalesce(entities.name, s.object) AS object,
    target.entity_id AS object_id, subject.source
FROM statements AS s
JOIN mentions AS subject ON subject.id = s.mention_id
LEFT JOIN mentions AS target ON target.id = s.object_mention_id
LEFT JOIN entities ON entities.id = target.entity_id;

-- What people said a photo shows. Source 'edit' with shows = 0 is a refusal, and overrules any catalogue.
CREATE TABLE links (
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    entity_id INTEGER NOT NULL REFERENCES entities (id) ON DELETE CASCADE,
    source TEXT NOT NULL,
    shows INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (photo_id, entity_id, source)
);
CREATE INDEX links_by_entity ON links (entity_id, photo_id);

CREATE VIEW photo_entities AS
SELECT photo_id, entity_id FROM links GROUP BY photo_id, entity_id HAVING MIN(shows) = 1;

-- What the learned model thinks a photo shows. Never mixed with `links`.
CREATE TABLE suggestions (
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    entity_id INTEGER NOT NULL REFERENCES entities (id) ON DELETE CASCADE,
    confidence REAL NOT NULL,
    PRIMARY KEY (photo_id, entity_id)
);
CREATE INDEX suggestions_by_entity ON suggestions (entity_id);

CREATE VIEW open_suggestions AS
SELECT * FROM suggestions AS s
WHERE NOT EXISTS (SELECT 1 FROM links WHERE photo_id = s.photo_id AND entity_id = s.entity_id);
