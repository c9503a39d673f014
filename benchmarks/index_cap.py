"""Memory while ever more documents are checked: `python -m benchmarks.index_cap --data FOLDER [--share 0.02]`.

FOLDER holds `law/`. Copies of one act are indexed in turn, for checks and for search, until they would fill the cap
four times. It exits with 1 when memory goes on growing past the cap, or a full cap would take more than 2 GB.
"""

import argparse
import gc
import os
import sys
from pathlib import Path

from cachetools import RRCache

from workbench.claims import reading_cache
from workbench.documents import Reading
from workbench.evidence import Finder, Search
from workbench.models.local import LocalModels
from workbench.reading.files import read_file
from workbench.settings.models import ModelSettings
from workbench.settings.reading import ReadingSettings

ACT = "dora-rts-reporting.32025R0301.oj.en.xhtml"
FILLINGS = 4
# Without a cap, the last three fillings would add three times what the first did.
MOST_GROWTH_PAST_THE_CAP = 0.5
# The models take the rest of a process's 4 GB.
MOST_MEGABYTES = 2000


class SharedStore:
    """All copies share one stored index, so that the act is embedded once."""

    def __init__(self) -> None:
        self._kept: dict[str, bytes] = {}

    def get(self, reading_id: str, key: str) -> bytes | None:
        return self._kept.get(key)

    def put(self, reading_id: str, key: str, data: bytes) -> None:
        self._kept[key] = data


def resident_megabytes() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024**2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--share", type=float, default=0.1, help="of the real cap, so that a run is short")
    options = parser.parse_args()
    reading_cache._cache = cache = RRCache(
        int(options.share * reading_cache.KEPT_CHARACTERS), getsizeof=reading_cache._cache.getsizeof
    )
    content = read_file((options.data / "law" / ACT).read_bytes(), ACT, ReadingSettings(), language="en")
    models, store = LocalModels(ModelSettings()), SharedStore()

    def index(number: int) -> None:
        own = content.model_copy(update={"text": content.text.encode().decode()})
        reading = Reading.of(own, id=str(number), document_id=str(number), name="act", reader_version=1)
        Finder(models, store).scope([reading])
        Search(models, store).embed(reading)

    index(0)
    copies, before, grown = int(cache.maxsize // cache.currsize), resident_megabytes(), []
    for filling in range(FILLINGS):
        for number in range(filling * copies, (filling + 1) * copies):
            index(number + 1)
        grown.append(resident_megabytes() - before)
        print(f"{(filling + 1) * copies * len(content.text):,} characters: {grown[-1]:.0f} MB more", flush=True)
    full = grown[-1] / options.share
    print(f"The real cap holds about {copies * len(content.text) / options.share:,.0f} characters in {full:,.0f} MB.")
    return int(grown[-1] > (1 + MOST_GROWTH_PAST_THE_CAP) * grown[0] or full > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
