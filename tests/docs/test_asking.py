"""The manual's queries, the commands that ask the graph, and the examples."""

import json
import re
from itertools import pairwise

import httpx2

from fkg.graph.statements import statement_names
from tests.commands import fkg, serving
from tests.docs.pages import BLOCKS, blocks
from tests.docs.shell import ASKING, SERVING, commands, run

DEFAULT_ADDRESS = "http://127.0.0.1:8000/graphql"
ANSWERS = {query.text: answer.text for query, answer in pairwise(BLOCKS) if answer.language == "answer"}


def ask(address, query):
    return httpx2.post(address, json={"query": query}, trust_env=False, timeout=60).json()


def test_the_starter_records_answer_as_the_manual_shows(graph, subtests):
    """One graph and one server for all, since making them takes far longer than asking."""
    assert fkg("ingest", "examples/starter.jsonl").code == 0
    (serve,) = {tuple(command.words) for command in commands(SERVING)}
    with serving(*serve[2:]) as server:
        address, explorer = (server.stdout.readline().split()[-1] for _ in range(2))
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", explorer)
        assert address == f"{explorer}graphql"
        assert graph.browser_url in server.stdout.readline()
        for query in blocks("graphql"):
            with subtests.test(query):
                answer = ask(address, query)
                assert answer == json.loads(ANSWERS[query]) if query in ANSWERS else "errors" not in answer

        printed = {}
        for command in commands(ASKING):
            with subtests.test(command.line):
                printed[command.line] = run(command._replace(line=command.line.replace(DEFAULT_ADDRESS, address)))
                assert printed[command.line]
                assert '"errors"' not in printed[command.line]
        ranking = printed[f"python examples/rank_catalogue.py {DEFAULT_ADDRESS}"]
        assert re.search("Olive chinos.*Red running shorts.*Voucher: No garment", ranking, re.DOTALL)

    assert [query for query in blocks("cypher") if not graph.query(query)] == []
    assert [name for name in statement_names("examples") if not graph.read(name)] == []
