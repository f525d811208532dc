"""What is asked of the whole library at once, and of no one song."""

from pathlib import Path

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.hearings import as_path


def all_tags(file: CatalogueFile) -> dict[str, tuple[str, str]]:
    """The title and artist inside each heard song's file, where it has any."""
    rows = file.rows("SELECT song, title, artist FROM hearings WHERE title != '' OR artist != ''")
    return {song: (title or "", artist or "") for song, title, artist in rows}


def scanned_folders(file: CatalogueFile) -> list[Path]:
    """Every song folder that a box or `banwu precompute` has scanned."""
    return [as_path(path) for (path,) in file.rows("SELECT path FROM folders")]
