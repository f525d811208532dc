"""The steps from an empty file, or from an earlier release's, to today's tables."""

from pathlib import Path

from sqlite_utils import Database, Migrations

from banwu.box.decisions import format1
from banwu.box.decisions.table import RecordTable


def migrate(table: RecordTable, state: Path) -> None:
    """`state` is the folder that the file belongs in, where format 1 noted what a hub had said."""
    steps = Migrations("decisions")

    @steps()
    def create_records(database: Database) -> None:
        text_columns = dict.fromkeys(("kind", "subject", "field", "value", "box"), str)
        whole_columns = dict.fromkeys(("serial", "clock", "salt", "digest", "own", "nonce"), int)
        columns = whole_columns | text_columns
        records = database.table("records").create(columns, pk="serial", not_null=set(columns) - {"serial"})
        records.create_index(["kind", "subject", "field", "digest"], "by_key", unique=True)
        database.execute("CREATE INDEX by_recording ON records (value) WHERE field = 'recording'")
        database.table("notes").create({"name": str, "value": str}, pk="name")

    @steps()
    def turn_labels_into_records(database: Database) -> None:
        if table.format == 1:
            table.add(format1.label_records(table, state))
            database.table("labels").drop()
        table.add(format1.adopted_settings(state))
        database.execute("PRAGMA user_version = 2")

    steps.apply(table.database)
