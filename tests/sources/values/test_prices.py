import pytest

from fkg.domain.errors import FkgError
from fkg.sources.values.prices import PriceColumn


def read(cell, *others):
    return PriceColumn(lambda: [cell, *others]).read("price", cell)


@pytest.mark.parametrize(
    ("cell", "price"),
    [
        ("12.99 USD", (12.99, "USD")),
        ("1.299,00 €", (1299, "€")),
        ("$1,299.00", (1299, "$")),
        ("1\u202f299,5\xa0zł", (1299.5, "zł")),
        ("CHF 1’299.50", (1299.5, "CHF")),
        ("Rs. 1,49,999", (149999, "Rs")),
        ("49,- €", (49, "€")),
        ("1.299 €", (1299, "€")),
        ("12.990 KWD", (12.99, "KWD")),
        ("1299.000", (1299, None)),
        ("0.999", (0.999, None)),
        (1.299, (1.299, None)),
        ("N/A", None),
    ],
)
def test_prices_as_shops_write_them(cell, price):
    assert read(cell) == price


@pytest.mark.parametrize("others", [["12,50"], ["499"]])
def test_the_other_prices_show_a_separator_of_thousands(others):
    assert read("1.299", *others).amount == 1299


@pytest.mark.parametrize("cells", [["1.299"], ["1.299 €", "12.50"], ["-5"], [-5], ["10-20"], ["1E+3"], ["on request"]])
def test_an_unclear_price_is_refused(cells):
    with pytest.raises(FkgError, match=r"^price "):
        read(*cells)
