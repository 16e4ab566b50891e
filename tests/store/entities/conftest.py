from bare_store import add_photo, store  # noqa: F401
