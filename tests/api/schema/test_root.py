from pathlib import Path

from graphql import build_schema, find_breaking_changes, is_input_object_type, is_object_type

from fkg.api.schema.root import schema

EXPORTED = Path(__file__).parents[3] / "schema.graphql"


def members(sdl):
    """Every field and argument, by its path."""
    found = {}
    for name, kind in build_schema(sdl).type_map.items():
        if (is_object_type(kind) or is_input_object_type(kind)) and not name.startswith("__"):
            for field_name, field in kind.fields.items():
                found[name, field_name] = field
                found |= {(name, field_name, each): value for each, value in getattr(field, "args", {}).items()}
    return found


def signature(member):
    default = getattr(member.ast_node, "default_value", None)
    return str(member.type), default and default.to_dict()


# Every released query still gives them, and is valid.
NOW_OPTIONAL = {("StyleInput", "category"), ("Query", "whatToWear", "occasion")}


def test_the_exported_schema_is_current():
    assert EXPORTED.read_text(encoding="utf-8") == f"{schema}\n", "run: python -m fkg.api.schema.root > schema.graphql"


def test_every_field_and_argument_has_a_description():
    assert [path for path, member in members(str(schema)).items() if not member.description] == []


def test_nothing_of_the_released_schema_is_broken(shared):
    """Additions are allowed. A change of a type or of a default is not, but for one that became optional."""
    released = (shared / "schema.graphql").read_text(encoding="utf-8")
    served = members(str(schema))

    assert find_breaking_changes(build_schema(released), build_schema(str(schema))) == []
    for path, member in members(released).items():
        assert signature(served[path]) == signature(member) or path in NOW_OPTIONAL, path
