import io

from benchmarks.loading import write_records
from fkg.domain.styles import Style
from fkg.graph.concepts import read_concepts, save_concept
from fkg.graph.facts.pictures import save_pictures
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.looks import find_looks
from tests.commands import fkg
from tests.planted_concepts import BARREL, posts

EDGES = "MATCH (style:Style {estimated: true})-[edge {gender: 'any'}]->() RETURN style.name, type(edge), edge.count"


def edges(graph):
    return {tuple(row) for row in graph.driver.execute_query(EDGES).records}


def test_a_concept_is_taught_counted_forgotten_and_removed(graph, taxonomy):
    write_records(graph, posts(), taxonomy)
    save_concept(graph, BARREL)
    snapshot = aggregate(graph, taxonomy)
    assert edges(graph) == {("barrel jeans", "WEARS_AT", 60), ("barrel jeans", "MATCHES", 60)}
    assert fkg("match", "barrel jeans").out.splitlines()[2].split()[0] == "boots"

    weakest = find_looks(snapshot, [Style("jeans", (), "barrel jeans")], Slice(), 60, None).nodes[-10:]
    taught = fkg("concept", "teach", "barrel jeans", *(f"--no={look.id}" for look in weakest))
    *_, looks, answers, precision = taught.out.split()
    assert (answers, precision[-1]) == ("10", "%")
    assert looks == "50"
    assert edges(graph) == {("barrel jeans", "WEARS_AT", 50), ("barrel jeans", "MATCHES", 50)}
    assert fkg("concept", "list").out == taught.out

    fkg("forget", *(f"--post=post-{number}" for number in range(10)))
    assert graph.read_transaction(read_concepts) == [BARREL]
    assert edges(graph) == {("barrel jeans", "WEARS_AT", 50), ("barrel jeans", "MATCHES", 50)}

    assert fkg("concept", "remove", "Barrel Jeans").code == 0
    assert edges(graph) == set()
    assert "No concept 'barrel jeans' is saved" in fkg("concept", "remove", "barrel jeans").err
    for category in ("heels", "shoes"):
        assert fkg("concept", "add", "mules", "--category", category).out.splitlines()[2].split()[1] == category
    assert "exactly, as jeans|color=blue" in fkg("concept", "add", "blue jeans").err
    assert fkg("concept", "add", "carpenter jeans").out.splitlines()[2].split()[:3] == ["carpenter", "jeans", "jeans"]


def test_teaching_asks_about_doubtful_pictures_and_keeps_the_answers_when_it_is_stopped(graph, taxonomy, monkeypatch):
    records = posts()[5:15]
    for number, one in enumerate(records):
        one.people[0].age_group, one.people[0].picture = "adult", f"00/{number:030}-0.jpg"
        save_pictures({one.people[0].picture: b"picture"})
    write_records(graph, records, taxonomy)
    save_concept(graph, BARREL)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nwhat\ns\nN\n"))

    asked = [line.split()[-2] for line in fkg("concept", "teach", "barrel jeans").out.splitlines() if "file://" in line]

    assert (len(asked), len(set(asked))) == (5, 4)
    assert sorted(answer.fits for answer in graph.read_transaction(read_concepts)[0].answers) == [False, True]
