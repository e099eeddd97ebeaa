"""The name of a table's column, however its heading is written."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def column_name(heading: object) -> str:
    """`Taken At` and `takenAt` are both `taken_at`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", " ", unicodedata.normalize("NFKC", str(heading)))
    return "_".join(words.casefold().split())
