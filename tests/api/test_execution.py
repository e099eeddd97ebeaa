import asyncio
from types import SimpleNamespace as Row

import pytest
import strawberry

from fkg.api.execution import Executor


@strawberry.type
class Part:
    size: int
    label: str | None

    @strawberry.field
    def owner(self, info: strawberry.Info) -> str:
        return info.context

    @strawberry.field
    def times(self, factor: int = 2) -> int:
        return self.size * factor

    @strawberry.field
    async def later(self) -> int:
        return self.size


@strawberry.type
class Query:
    @strawberry.field
    def parts(self) -> list[Part]:
        return [Row(size=1, label="a"), Row(size=2, label=None)]

    @strawberry.field
    def faulty(self) -> list[Part | None] | None:
        return [Row(size=1, label="a"), None, Row(size=None, label="b"), Row(size=2**40, label="c"), Row()]


@pytest.mark.parametrize(
    "query",
    [
        "{ parts { size label owner __typename } }",
        "{ parts { other: size size @skip(if: true) ...Rest } } fragment Rest on Part { label ... { owner } }",
        "{ parts { size times thrice: times(factor: 3) later } }",
        "{ faulty { size label } parts { size } }",
        '{ __type(name: "Part") { name fields { name } } }',
    ],
)
def test_the_short_cut_gives_the_answers_and_errors_of_the_long_way(query):
    short, long = (
        asyncio.run(strawberry.Schema(Query, execution_context_class=executor).execute(query, context_value="me"))
        for executor in (Executor, None)
    )
    assert short.data == long.data is not None
    assert [error.formatted for error in short.errors or []] == [error.formatted for error in long.errors or []]
