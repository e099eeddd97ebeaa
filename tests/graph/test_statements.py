import pytest

from fkg.domain.errors import FkgError
from fkg.graph.statements import statement, statement_names


def test_statements_are_named_by_their_path():
    assert statement_names("server") == ["server/any_node", "server/version"]
    assert "dbms.components" in statement("server/version")


@pytest.mark.parametrize("name", ["server/missing", "../cypher/server/version", "MATCH (n) RETURN n\0" * 100])
def test_any_other_name_is_refused(name):
    with pytest.raises(FkgError, match="no Cypher statement named"):
        statement(name)
