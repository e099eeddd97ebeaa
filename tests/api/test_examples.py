"""Runs the examples: in the docs, under examples/ and under cypher/examples/."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.synthetic import Generator
from fkg.cli import main
from fkg.graph.facts import write_records
from fkg.graph.statements import statement_names
from fkg.knowledge.aggregation import aggregate
from tests.wardrobe import person, record

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
ASKING = re.compile(r"^fkg (?:wear|match|export|cypher) .*", re.MULTILINE)


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    found = [block for page in PAGES for block in pattern.findall(page.read_text(encoding="utf-8"))]
    assert found
    return found


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def filled(graph, taxonomy):
    suited = person("blazer|color=navy", "shirt|color=white", "pants|color=green", gender="male")
    records = [record(f"suit-{number}.jpg", suited, occasion="conference") for number in range(20)]
    write_records(graph, [*records, *Generator(taxonomy).records(300)], taxonomy)
    aggregate(graph, taxonomy)


def test_every_query_and_question_in_the_docs_runs(filled, serve, graph, tmp_path, monkeypatch):
    client = serve()
    for query in blocks("graphql"):
        assert "errors" not in client.graphql(query).json(), query
    for query in blocks("cypher"):
        assert graph.query(query), query
    monkeypatch.chdir(tmp_path)
    for command in dict.fromkeys(ASKING.findall("".join(blocks("sh")))):
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(command, comments=True)[1:])


def test_every_example_for_the_browser_finds_something(filled, graph):
    assert [name for name in statement_names("examples") if not graph.read(name)] == []


def test_the_recommender_examples_run(filled, tmp_path, monkeypatch):
    monkeypatch.setenv("FKG_TOKEN", "a secret")
    command = [sys.executable, "-m", "fkg", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            ranking = python(ROOT / "examples" / "rank_catalogue.py", server.stdout.readline().split()[-1])
        finally:
            server.terminate()
    assert ranking.index("Olive chinos") < ranking.index("Red running shorts") < ranking.index("Voucher: No garment")

    python("-m", "fkg", "export", tmp_path)
    assert len(python(ROOT / "examples" / "embeddings.py", tmp_path, "blazer").splitlines()) == 5
