"""What one request may ask for. Each limit lies well above real use."""

from collections.abc import Sized
from typing import TypeVar

from fkg.domain.errors import FkgError

Listed = TypeVar("Listed", bound=Sized)
Number = TypeVar("Number", int, float)

BODY_BYTES = 8 * 2**20
TOKENS = 200_000
DEPTH = 12
ALIASES = 100
LIST_SIZE = 10_000
GARMENTS = 20
OUTFITS = 50
NAMES = 250
COLUMNS = 20
PHRASES = 100
ANSWERS = 100
ROWS = 100_000
SECONDS = 60
# The first estimate may have to download the text encoder.
ESTIMATE_SECONDS = 900
# In the unit of cost.py. An estimate is an upper bound, so this is far above ROWS.
COST = 3_000_000

# A request within all of these is light: it takes a fraction of a second.
LIGHT_BYTES = 32 * 2**10
LIGHT_TOKENS = 500
LIGHT_COST = 20_000


def within(name: str, number: Number, least: int = 0, most: int = LIST_SIZE) -> Number:
    if not least <= number <= most:
        raise FkgError(f"`{name}` must be from {least} to {most:,}, not {number:,}.")
    return number


def at_most(name: str, entries: Listed, most: int = LIST_SIZE) -> Listed:
    if len(entries) > most:
        raise FkgError(f"`{name}` takes at most {most:,} entries, not {len(entries):,}.")
    return entries
