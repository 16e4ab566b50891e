from archive import archive, archive_files  # noqa: F401
from bare_store import add_photo, store  # noqa: F401
