-- Why a thing is private, in words for the user; null if it is not. Derived, like the rest of the record.
ALTER TABLE entities ADD COLUMN private_reason TEXT;
