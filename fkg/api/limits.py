"""What one request may ask for. Each limit lies well above real use."""

from collections.abc import Iterator, Sized
from typing import TypeVar

from strawberry.extensions import (
    AddValidationRules,
    MaxAliasesLimiter,
    MaxTokensLimiter,
    ParserCache,
    QueryDepthLimiter,
    ValidationCache,
)

from fkg.domain.errors import FkgError

Listed = TypeVar("Listed", bound=Sized)

BODY_BYTES = 8 * 2**20
TOKENS = 200_000
DEPTH = 12
ALIASES = 100
LIST_SIZE = 10_000
GARMENTS = 20
ROWS = 100_000
SECONDS = 60

# A longer query has its data written into it, so it is large and unlikely to come again.
LONGEST_CACHED_QUERY = 10_000
# Made once, since the rules are part of the validation cache's key.
RULES = [*QueryDepthLimiter(DEPTH).validation_rules, *MaxAliasesLimiter(ALIASES).validation_rules]


class ShortParserCache(ParserCache):
    def on_parse(self) -> Iterator[None]:
        yield from super().on_parse() if len(self.execution_context.query or "") <= LONGEST_CACHED_QUERY else [None]


class ShortValidationCache(ValidationCache):
    def on_validate(self) -> Iterator[None]:
        yield from super().on_validate() if len(self.execution_context.query or "") <= LONGEST_CACHED_QUERY else [None]


EXTENSIONS = (
    lambda: MaxTokensLimiter(TOKENS),
    lambda: AddValidationRules(RULES),
    lambda: ShortParserCache(),
    lambda: ShortValidationCache(),
)


def within(name: str, number: int, least: int = 0, most: int = LIST_SIZE) -> int:
    if not least <= number <= most:
        raise FkgError(f"`{name}` must be from {least} to {most:,}, not {number:,}.")
    return number


def at_most(name: str, entries: Listed, most: int = LIST_SIZE) -> Listed:
    if len(entries) > most:
        raise FkgError(f"`{name}` takes at most {most:,} entries, not {len(entries):,}.")
    return entries
