-- Files that veduta made from a photo. The files are the user's: removing the photo leaves them.
CREATE TABLE derivatives (
    photo_id TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    path TEXT NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('restored', 'generated')),
    details TEXT NOT NULL DEFAULT '{}'  -- JSON: the settings and the scores
);
CREATE INDEX derivatives_by_photo ON derivatives (photo_id);
