"""Prices as feeds and spreadsheets write them: 12.99 USD, $1,299.00 or 1.299,00 €."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property
from math import inf
from typing import NamedTuple

from price_parser import parse_price

from fkg.sources.values.cells import BadValueError, known_text

# One number, with a currency at most on either side. Of "10-20" or "-5", price-parser would take the first digits.
ONE_AMOUNT = re.compile(r"[^\d\-−(]*(\d(?:[\d.,' ]*\d)?)(?:[.,]-)?\D*")
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
DECIMAL_MARK = re.compile(r"([.,])(?!\d{3}$)\d+$|^(?:0|\d{4,})([.,])\d{3}$")
# As a spreadsheet writes a cell in scientific format.
SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E[+-]\d\d", re.IGNORECASE)
THREE_DECIMALS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"}


class Price(NamedTuple):
    amount: float
    currency: str | None


class PriceColumn:
    """Whether 1.299 has thousands or decimals is told from the column's other `cells`, which are read only then."""

    def __init__(self, cells: Callable[[], Iterable[object]]) -> None:
        self._cells = cells

    def read(self, column: str, cell: object, currency: str | None = None) -> Price | None:
        if (text := _text(column, cell)) is None:
            return None
        if isinstance(cell, int | float | Decimal) and 0 <= cell < inf:
            return Price(float(cell), currency)
        if SCIENTIFIC.fullmatch(text):
            return Price(float(text.replace(",", ".")), currency)
        if not (found := ONE_AMOUNT.fullmatch(text)):
            raise BadValueError(column, cell, "is not one amount, such as 12.99 USD")
        price = parse_price(text, decimal_separator=_decimal_mark(found[1]))
        currency = currency or price.currency
        if unclear := THOUSANDS_OR_DECIMALS.fullmatch(found[1]):
            if currency in THREE_DECIMALS:
                price = parse_price(text, decimal_separator=unclear[1])
            elif unclear[1] in self._decimal_marks or not (currency or self._decimal_marks):
                raise BadValueError(column, cell, "may have thousands or three decimals; write it with two decimals")
        if price.amount_float is None:
            raise BadValueError(column, cell, "is not a number")
        return Price(price.amount_float, currency)

    @cached_property
    def _decimal_marks(self) -> set[str | None]:
        """Those of the prices that leave no doubt. A whole number has None."""
        amounts = (ONE_AMOUNT.fullmatch(_text("price", cell) or "") for cell in self._cells() if isinstance(cell, str))
        return {_decimal_mark(found[1]) for found in amounts if found and not THOUSANDS_OR_DECIMALS.fullmatch(found[1])}


def _text(column: str, cell: object) -> str | None:
    text = known_text(column, cell)
    return text if text is None or text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")


def _decimal_mark(amount: str) -> str | None:
    return found[1] or found[2] if (found := DECIMAL_MARK.search(amount)) else None
