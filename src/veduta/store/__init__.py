"""The library's database, and the only SQL: photos, entities, imports and history."""
