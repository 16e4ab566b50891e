-- What `learn` made. It lives here, so that it changes in one transaction with all that follows from it.
CREATE TABLE learned (
    part TEXT PRIMARY KEY,  -- 'recognition', 'search' or 'graph'
    model TEXT NOT NULL,    -- the library's model at the time; under another, the part is ignored
    digest TEXT NOT NULL,
    tensors BLOB NOT NULL   -- safetensors
);

-- Each photo's fused features (H7) as float16, from which search makes its residual.
CREATE TABLE photo_codes (
    photo_id TEXT PRIMARY KEY REFERENCES photos (id) ON DELETE CASCADE,
    code BLOB NOT NULL
);

-- Embeddings of names, captions and derived pictures, by a hash of the model and the input.
CREATE TABLE remembered_vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);

-- Once someone has said what a photo shows, the model's guess about it is moot.
DROP VIEW open_suggestions;
CREATE VIEW open_suggestions AS
SELECT * FROM suggestions AS s
WHERE NOT EXISTS (
    SELECT 1 FROM links WHERE photo_id = s.photo_id
    GROUP BY entity_id HAVING MIN(shows) = 1 OR entity_id = s.entity_id
);
