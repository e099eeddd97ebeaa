from datetime import datetime

import pytest

from fkg.domain.errors import UnknownNameError
from fkg.domain.places import country_code, locate
from fkg.domain.records import Post

JANUARY = datetime(2024, 1, 15)


@pytest.mark.parametrize(
    ("stated", "country", "city", "season"),
    [
        ({"latitude": 35.6595, "longitude": 139.7005}, "JP", "Tokyo", "winter"),
        ({"latitude": -33.89, "longitude": 151.27}, "AU", "Sydney", "summer"),
        # Geneva is nearer and larger, but over the border.
        ({"latitude": 46.19, "longitude": 6.24}, "FR", "Thonon-les-Bains", "winter"),
        ({"latitude": -40.0, "longitude": -130.0}, None, None, "summer"),
        ({"latitude": 51.5, "longitude": -0.1, "city": "Southwark"}, "GB", "Southwark", "winter"),
        ({"latitude": 51.5}, None, None, None),
        ({"place": "Shibuya"}, "JP", "Tokyo", "winter"),
        ({"place": "東京"}, "JP", "Tokyo", "winter"),
        ({"place": "Sensō-ji, Tokyo, Japan"}, "JP", "Tokyo", "winter"),
        ({"place": "sao paulo"}, "BR", "São Paulo", "summer"),
        ({"place": "Paris"}, "FR", "Paris", "winter"),
        ({"place": "Paris, Texas"}, "US", "Paris", "winter"),
        ({"place": "Los Angeles, CA"}, "US", "Los Angeles", "winter"),
        ({"place": "Portland, Oregon"}, "US", "Portland", "winter"),
        ({"place": "Melbourne, Victoria"}, "AU", "Melbourne", "summer"),
        ({"place": "Atlanta, Georgia"}, "US", "Atlanta", "winter"),
        ({"place": "London, Ontario"}, "CA", "London", "winter"),
        ({"place": "London", "country": "Canada"}, "CA", "London", "winter"),
        ({"place": "Springfield"}, None, None, None),
        ({"place": "Cambridge"}, None, None, None),
        ({"place": "Cambridge, UK"}, "GB", "Cambridge", "winter"),
        ({"place": "Buffalo, New York, USA"}, "US", "Buffalo", "winter"),
        ({"place": "New York"}, "US", "New York City", "winter"),
        ({"place": "Washington, DC"}, "US", "Washington", "winter"),
        ({"place": "Singapore"}, "SG", "Singapore", "winter"),
        ({"place": "Mexico"}, "MX", None, "winter"),
        ({"place": "Georgia"}, None, None, None),
        ({"place": "Wedding"}, None, None, None),
        ({"place": "Home"}, None, None, None),
        ({"place": "Paradise"}, None, None, None),
        ({"place": "Central Park"}, None, None, None),
        ({"place": "Brazil"}, "BR", None, "summer"),
        ({"city": "Lyon"}, "FR", "Lyon", "winter"),
        ({"country": "New Zealand"}, "NZ", None, "summer"),
        ({"country": "ID"}, "ID", None, "summer"),
        ({}, None, None, None),
    ],
)
def test_a_post_is_located(stated, country, city, season):
    place = locate(Post(**stated))
    assert (place.country, place.city, place.season(JANUARY)) == (country, city, season)


def test_the_default_country_only_fills_gaps():
    assert locate(Post(), "AU").country == "AU"
    assert locate(Post(place="Cambridge"), "GB").city == "Cambridge"
    assert locate(Post(place="Tokyo"), "AU").country == "JP"
    assert locate(Post(latitude=48.85, longitude=2.35), "AU").country == "FR"


def test_seasons_are_meteorological():
    north = locate(Post(country="FR"))
    seasons = [north.season(datetime(2024, month, 1)) for month in range(1, 13)]
    assert seasons == ["winter"] * 2 + ["spring"] * 3 + ["summer"] * 3 + ["autumn"] * 3 + ["winter"]
    assert north.season(None) is None


@pytest.mark.parametrize(
    ("name", "code"),
    [("jp", "JP"), ("JPN", "JP"), ("U.S.A.", "US"), ("UK", "GB"), ("Türkiye", "TR"), ("Turkey", "TR"), ("NA", "NA")],
)
def test_a_country_goes_by_many_names(name, code):
    assert country_code(name) == code


def test_an_unknown_country_is_named():
    with pytest.raises(UnknownNameError, match="Narnia"):
        country_code("Narnia")
