"""The manual's queries, the commands that ask the graph, and the examples."""

import json
import re
from itertools import pairwise

import httpx2

from benchmarks.loading import write_records
from fkg.graph.statements import statement_names
from tests.commands import fkg, serving
from tests.docs.dated_posts import dated_posts, posts_with_pictures
from tests.docs.pages import BLOCKS, blocks
from tests.docs.sensible_answers import check_answer
from tests.docs.shell import ASKING, SERVING, STORING_PRODUCTS, commands, run

DEFAULT_ADDRESS = "http://127.0.0.1:8000/graphql"
SHOWN_ANSWERS = {query.text: answer.text for query, answer in pairwise(BLOCKS) if answer.language == "answer"}
# A pattern for what each command prints, by the start of the command.
PRINTS = {
    "curl ": r'"name": ?"wedding", ?"looks": ?\d{3}',
    "fkg wear conference ": r"(?s)pants.*blazer.*shirt",
    "fkg wear party ": r"black dress",
    'fkg match "blue jeans"': r"sneakers",
    'fkg match "ankle boots"': r"bag",
    "fkg concept add ": r"barrel jeans +jeans",
    "fkg concept list": r"barrel jeans +jeans",
    "fkg concept remove ": r"Removed",
    "fkg cypher what_to_wear": r"(?s)pants.*blazer.*shirt",
    "fkg export ": r"edges",
    "python examples/rank_catalogue.py ": r"(?s)Olive chinos.*Red running shorts.*Voucher: No garment",
    "python examples/share_by_year.py ": r"2023,6,180.*\n2024,36,180",
    "python examples/embeddings.py ": r"\+0\.\d\d suit",
}
# Some values of a row that each file of cypher/examples gives.
EXAMPLE_ROWS = {
    "colour_pairs": {"navy", "green"},
    "colours_at_occasion": {"navy blazer"},
    "detailed_styles": {"pink knee-length dress", "wedding"},
    "goes_with": {"sneakers"},
    "matches_picture": {"blazer", "pants"},
    "occasion_sources": {
        "conference",
        "picture",
    },  # From the starter records, so the other examples work on those alone.
    "occasions_picture": {"dress", "wedding"},
    "one_post": {"AT", "SHOWS", "WEARS", "HAS_ATTRIBUTE"},
    "outfits_picture": {"blazer + pants", "blazer", "conference"},
    "share_by_month": {"2023-06-01", 20},
    "share_by_year": {2024, 36},
    "what_to_wear": {"blazer"},
    "where_to_wear": {"wedding"},
}


def ask(address, query):
    return httpx2.post(address, json={"query": query}, trust_env=False, timeout=60).json()


def has_row(rows, values):
    return any(values <= set(plain_values(row)) for row in rows)


def plain_values(value):
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from plain_values(part)
    else:
        yield value


def test_every_question_in_the_manual_gets_a_sensible_answer(graph, taxonomy, subtests):
    """One graph and one server for all, since making them takes far longer than asking."""
    write_records(graph, [*dated_posts(), *posts_with_pictures()], taxonomy)
    assert fkg("ingest", "examples/starter.jsonl").code == 0
    added, listed, understood, again, removed = map(run, commands(STORING_PRODUCTS))
    assert "22 new" in added and "22 unchanged" in again and "Removed 1 product" in removed
    assert re.search(r"shop +22 +21 +21", listed) and re.search(r"Slim chinos +green .*pants +male", understood)
    (serve,) = {tuple(command.words) for command in commands(SERVING)}
    with serving(*serve[2:]) as server:
        address, explorer = (server.stdout.readline().split()[-1] for _ in range(2))
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", explorer)
        assert address == f"{explorer}graphql"
        assert graph.browser_url in server.stdout.readline()
        for query in blocks("graphql"):
            with subtests.test(query):
                if query in SHOWN_ANSWERS:
                    assert ask(address, query) == json.loads(SHOWN_ANSWERS[query])
                else:
                    check_answer(ask(address, query))
        for command in commands(ASKING):
            with subtests.test(command.line):
                (pattern,) = (pattern for start, pattern in PRINTS.items() if command.line.startswith(start))
                printed = run(command._replace(line=command.line.replace(DEFAULT_ADDRESS, address)))
                assert re.search(pattern, printed), printed

    (first_query,) = blocks("cypher")
    assert has_row(graph.query(first_query), {"blazer", "conference"})
    for name in statement_names("examples"):
        with subtests.test(name):
            assert has_row(graph.read(name), EXAMPLE_ROWS[name.removeprefix("examples/")])
