"""The catalogue's tables, as the migrations that make them. A released migration is never edited."""

import msgspec
from sqlite_utils import Database, Migrations

FORMAT = 3
migrations = Migrations("catalogue")


@migrations()
def format_1(database: Database) -> None:
    """A catalogue of format 1 has these tables already, and no record of migrations."""
    database.executescript("""
        CREATE TABLE IF NOT EXISTS folders (path BLOB PRIMARY KEY, present INTEGER NOT NULL, scanning INTEGER NOT NULL);
        CREATE TABLE IF NOT EXISTS files (
            folder BLOB NOT NULL, path BLOB NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
            song TEXT NOT NULL, name TEXT NOT NULL, title TEXT NOT NULL, artist TEXT NOT NULL, key TEXT NOT NULL,
            error TEXT, present INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (path, folder));
        CREATE INDEX IF NOT EXISTS files_by_song ON files (song, present, folder, error);
        CREATE INDEX IF NOT EXISTS files_by_name ON files (name);
        CREATE TABLE IF NOT EXISTS hearings (
            serial INTEGER PRIMARY KEY AUTOINCREMENT, song TEXT NOT NULL UNIQUE, version TEXT NOT NULL, error TEXT,
            title TEXT, artist TEXT, key TEXT, data BLOB);
        CREATE INDEX IF NOT EXISTS outcomes ON hearings (song, version, error);
        CREATE TABLE IF NOT EXISTS numbers (
            number TEXT PRIMARY KEY, name TEXT NOT NULL, title TEXT, artist TEXT, key TEXT NOT NULL);
        CREATE INDEX IF NOT EXISTS numbers_by_name ON numbers (name);
        CREATE TABLE IF NOT EXISTS sightings (
            name TEXT, size INTEGER, modified INTEGER, song TEXT NOT NULL,
            PRIMARY KEY (name, size, modified)) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        INSERT OR IGNORE INTO notes VALUES ('birth', hex(randomblob(8)));
    """)


@migrations()
def format_2(database: Database) -> None:
    """What is new about a hearing has tables of its own: `hearings` holds gigabytes, and is not written again."""
    recordings = database.table("recordings").create({"song": str, "recording": str}, pk="song")
    recordings.create_index(["recording"])
    database.table("damage").create({"song": str, "warnings": str}, pk="song")
    database.table("lyric_warnings").create({"path": bytes, "song": str, "warnings": str}, pk="path")
    stamp = {"path": bytes, "size": int, "modified": int, "changed": int}
    verdict = {"song": str, "version": str, "error": str, "warnings": str, "digest": str}
    database.table("verdicts").create(stamp | verdict, pk="path")
    database.executescript("""
        CREATE TABLE prints (
            serial INTEGER PRIMARY KEY AUTOINCREMENT, song TEXT NOT NULL UNIQUE, format INTEGER NOT NULL,
            landmarks BLOB NOT NULL, traces BLOB NOT NULL);
        CREATE INDEX print_formats ON prints (song, format);
        CREATE TABLE twins (first TEXT, second TEXT, offset REAL NOT NULL, PRIMARY KEY (first, second));
        CREATE INDEX twins_by_second ON twins (second);
        ALTER TABLE files ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE files ADD COLUMN altered INTEGER NOT NULL DEFAULT 0;
        DROP INDEX files_by_song;
        CREATE INDEX files_by_song ON files (song, present, folder, error, altered);
        CREATE INDEX flawed_verdicts ON verdicts (song) WHERE coalesce(error, warnings) NOTNULL;
        ALTER TABLE numbers ADD COLUMN folder BLOB NOT NULL DEFAULT x'';
        ALTER TABLE numbers ADD COLUMN path BLOB NOT NULL DEFAULT x'';
        ALTER TABLE numbers ADD COLUMN genre TEXT NOT NULL DEFAULT '';
        CREATE INDEX numbers_by_path ON numbers (path);
        UPDATE numbers SET path = CAST(name AS BLOB);
        DELETE FROM notes WHERE name = 'numbers';
    """)
    _list_damage(database)
    # Format 1 does not say which file was heard. These verdicts hold until a scan, and the files are then heard again.
    database.execute("""
        REPLACE INTO verdicts (path, size, modified, changed, song, version, error, warnings, digest)
        SELECT f.path, f.size, f.modified, 0, f.song, h.version, h.error, d.warnings, ''
        FROM files f JOIN hearings h INDEXED BY outcomes ON h.song = f.song LEFT JOIN damage d ON d.song = f.song
        WHERE h.error NOTNULL OR d.warnings NOTNULL
    """)


@migrations()
def format_3(database: Database) -> None:
    """Each file has all that a search needs in one index. The next scan names the files that are not yet `named`.

    A hub fills `published`. Its rooms fill `hub_songs` and `spare_hearings`.
    """
    database.executescript("""
        ALTER TABLE files ADD COLUMN named INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE files ADD COLUMN shown_title TEXT NOT NULL DEFAULT '';
        ALTER TABLE files ADD COLUMN shown_artist TEXT NOT NULL DEFAULT '';
        ALTER TABLE files ADD COLUMN found_by TEXT NOT NULL DEFAULT '';
        UPDATE files SET shown_title = title, shown_artist = artist, found_by = key;
        UPDATE files SET shown_title = coalesce(n.title, shown_title), shown_artist = coalesce(n.artist, shown_artist),
            found_by = found_by || char(10) || n.key
            FROM numbers n WHERE n.name = files.name AND n.folder IN (x'', files.folder);
        CREATE INDEX files_by_title ON files (shown_title COLLATE NOCASE, shown_artist, present, folder, found_by);
        DELETE FROM notes WHERE name = 'numbers';
        CREATE TABLE published (
            serial INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key BLOB NOT NULL, folder BLOB NOT NULL,
            stamp TEXT NOT NULL, content BLOB, UNIQUE (kind, key));
        CREATE INDEX changes ON published (kind, serial);
        CREATE INDEX stamps ON published (kind, folder, stamp, key);
        CREATE TABLE hub_songs (path BLOB PRIMARY KEY, birth TEXT NOT NULL, lyrics BLOB NOT NULL);
        CREATE TABLE spare_hearings (song TEXT PRIMARY KEY, version TEXT NOT NULL, data BLOB NOT NULL);
    """)


class _HearingHead(msgspec.Struct, array_like=True):
    """The fields with which a stored hearing of format 1 begins."""

    format: int
    duration: float
    warnings: list[str]


def _list_damage(database: Database) -> None:
    """Format 1 has a hearing's warnings inside its data. Only those whose first bytes show one are read whole."""
    for serial, song in database.execute("SELECT serial, song FROM hearings WHERE typeof(data) = 'blob'").fetchall():
        with database.conn.blobopen("hearings", "data", serial, readonly=True) as data:
            if b"damaged" not in data.read(100):
                continue
            data.seek(0)
            try:
                head = msgspec.msgpack.decode(data.read(), type=_HearingHead)
            except (msgspec.DecodeError, UnicodeDecodeError):  # it is heard again when it is next wanted
                continue
        database.table("damage").insert({"song": song, "warnings": head.warnings})
