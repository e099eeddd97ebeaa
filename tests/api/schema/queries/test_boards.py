from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from fkg.boards.collage import UNIT
from fkg.graph.facts.pictures import save_pictures
from fkg.ingest.forgetting import forget_posts
from tests.figures import pictured

QUERY = "query($wearing: [StyleInput!]!, $occasion: String) { boardUrl(wearing: $wearing, occasion: $occasion) }"


def address(client, *categories, occasion=None):
    return client.ask(QUERY, wearing=[{"category": category} for category in categories], occasion=occasion)


def channels(client, *categories):
    return np.moveaxis(np.asarray(Image.open(BytesIO(client.get(address(client, *categories)).content))), 2, 0)


@pytest.fixture
def client(serve):
    return serve(
        [
            pictured("one", "shirt|color=red", "shorts", "boots|color=black", "bag", occasion="beach"),
            pictured("two", "blazer", "jeans|color=blue", occasion="work"),
            pictured("three", "shirt|color=red", "pants", occasion="work"),
            pictured("child", "hoodie", "skirt", age_group="child"),
        ]
    )


def test_garments_of_two_looks_are_scaled_and_joined_with_nothing_else_of_their_pictures(client):
    red, green, blue, alpha = channels(client, "shirt", "jeans", "sneakers")
    (top_rows, top_columns), (bottom_rows, bottom_columns) = (
        ((color > 200) & (alpha == 255)).nonzero() for color in (red, blue)
    )
    assert np.ptp(top_columns) == pytest.approx(UNIT * 160 / 120, rel=0.15)
    assert top_rows.min() < bottom_rows.min() <= top_rows.max() + 2
    assert bottom_columns.mean() == pytest.approx(top_columns.mean(), abs=3)
    assert (green > 200).mean() < 0.005
    assert not red[alpha == 0].any()


def test_an_outer_layer_lies_beside_the_top_so_that_both_show(client):
    alone, layered = (channels(client, *outfit)[0].shape[1] for outfit in (["blazer"], ["blazer", "shirt"]))
    assert layered > alone + UNIT


def test_the_slices_looks_come_first_and_any_others_fill_in(client):
    assert address(client, "shirt", occasion="beach") != address(client, "shirt", occasion="work")
    assert address(client, "jeans", occasion="beach") == address(client, "jeans", occasion="work") is not None
    assert address(client, "outer") == address(client, "blazer")


def test_a_garments_only_cutout_is_on_two_boards_at_most(client):
    boards = client.ask(
        "query($outfits: [[StyleInput!]!]!) { boards(outfits: $outfits) { url } }", outfits=3 * [[{"key": "jeans"}]]
    )
    assert [bool(board["url"]) for board in boards] == [True, True, False]


def test_boards_vary_have_the_usual_shoes_and_bag_and_tell_what_is_from_elsewhere(client):
    outfits = '[[{key: "shirt"}, {key: "shorts"}], [{key: "shirt"}, {key: "pants"}]]'
    garments = "garments { style { key } cutouts { id inSlice } }"
    beach, work = client.ask(f'{{ boards(outfits: {outfits}, occasion: "beach") {{ url {garments} }} }}')

    def sources(board):
        return {one["style"]["key"]: [cutout["inSlice"] for cutout in one["cutouts"]] for one in board["garments"]}

    assert sources(beach) == {"shirt": [True, False], "shorts": [True], "boots|color=black": [True], "bag": [True]}
    assert sources(work) == {"shirt": [False, True], "pants": [False]}
    assert beach["url"].endswith(f"/{'-'.join(one['cutouts'][0]['id'] for one in beach['garments'])}.png")
    board = np.asarray(Image.open(BytesIO(client.get(beach["url"]).content)))
    black, red = (board[..., :3].max(axis=2) < 30) & (board[..., 3] == 255), board[..., 0] > 200
    assert black.nonzero()[1].min() > red.nonzero()[1].max()
    assert client.get(f"/boards/{beach['garments'][-1]['cutouts'][0]['id']}.png").status_code == 200


def test_there_is_no_board_without_a_showable_picture_of_every_garment(client):
    outfits = [["shirt", "leggings"], ["hoodie"], ["shirt", "skirt"], ["sneakers"], []]
    assert [address(client, *outfit) for outfit in outfits] == [None] * 5
    (child,) = client.ask('{ looks(wearing: [{category: "hoodie"}]) { nodes { id } } }')["nodes"]
    past_the_last = address(client, "shirt").removesuffix("0.png") + "7.png"
    for path in (f"/boards/{child['id']}0.png", "/boards/shirt.png", past_the_last):
        assert client.get(path).status_code == 404


def test_a_damaged_picture_is_passed_over(client):
    save_pictures({"one.jpg": b"no picture"})
    assert address(client, "shorts") is None
    assert client.get(address(client, "shirt", occasion="beach")).status_code == 200


def test_a_board_is_forgotten_with_any_of_its_posts(client, graph, taxonomy):
    board = address(client, "shirt", "jeans")
    forget_posts(graph, taxonomy, ["two"], [])
    assert (client.get(board).status_code, address(client, "shirt", "jeans")) == (404, None)


def test_boards_need_the_token(client, serve):
    assert serve(token="secret").get(address(client, "shirt")).status_code == 401
