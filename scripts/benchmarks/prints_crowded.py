"""Finding songs by ear among 300,000. It needs ../shared, and 6 GB of disk."""

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.prints import read_prints
from scripts.benchmarks.print_filler import store, synthetic_prints
from scripts.benchmarks.prints import LIBRARY_SONGS, MICROPHONES, PLAYED, evening, fill, follow, memory
from scripts.benchmarks.timing import apart, row, scratch, table

CROWDED_SONGS = 300_000


def main() -> None:
    with scratch() as folder:
        fill(folder)
        models = read_prints(CatalogueFile(folder), [f"made up {number}" for number in range(5000)])
        store(folder, synthetic_prints(list(models.values()), CROWDED_SONGS - LIBRARY_SONGS))
        microphones = evening(folder / "microphones.wav", PLAYED, *MICROPHONES)
        table(f"Among {CROWDED_SONGS:,} songs", {"microphones": apart(follow, folder, microphones)})
        row("peak memory that the finder adds", f"{apart(memory, folder):.0f} MB")
