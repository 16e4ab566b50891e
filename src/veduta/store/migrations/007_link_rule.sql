-- The one rule for which links count: some source says that the photo shows the entity, and none refuses it.
-- Each pair comes once, from its first source. With no GROUP BY, any query on it can use the indexes of `links`.
DROP VIEW photo_entities;
CREATE VIEW photo_entities AS
SELECT photo_id, entity_id FROM links AS said
WHERE shows AND NOT EXISTS (
    SELECT 1 FROM links WHERE photo_id = said.photo_id AND entity_id = said.entity_id
    AND (NOT shows OR source < said.source)
);

-- Once someone has said what a photo shows, or has refused this guess, the guess is moot.
DROP VIEW open_suggestions;
CREATE VIEW open_suggestions AS
SELECT * FROM suggestions AS s
WHERE NOT EXISTS (SELECT 1 FROM photo_entities WHERE photo_id = s.photo_id)
AND NOT EXISTS (SELECT 1 FROM links WHERE photo_id = s.photo_id AND entity_id = s.entity_id);
