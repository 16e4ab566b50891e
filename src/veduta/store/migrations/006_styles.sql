-- `key` is the folded name. `arrays` is a safetensors file: the colour map, the texture and the descriptors.
CREATE TABLE styles (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    photos INTEGER NOT NULL,
    text TEXT,
    palette TEXT NOT NULL,
    arrays BLOB NOT NULL
);

-- A picture that was liked or disliked, by checksum, with what the preference model read in it.
CREATE TABLE style_votes (
    style_key TEXT NOT NULL REFERENCES styles (key) ON DELETE CASCADE,
    checksum TEXT NOT NULL,
    liked INTEGER NOT NULL,
    grade BLOB NOT NULL,
    PRIMARY KEY (style_key, checksum)
);
