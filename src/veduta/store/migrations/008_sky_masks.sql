-- Masks of the sky that people corrected. By checksum, so that a mask never passes to another picture.
CREATE TABLE sky_masks (
    checksum TEXT PRIMARY KEY,
    png BLOB NOT NULL
);
