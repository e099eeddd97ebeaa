"""The Cypher statements under cypher/, one a file, named by path: `write/posts` is cypher/write/posts.cypher."""

from functools import cache
from pathlib import Path

from fkg.domain.errors import FkgError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folder inside the package; a checkout has it beside the package.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


def statement_names(folder: str = "") -> list[str]:
    paths = (FOLDER / folder).rglob("*.cypher")
    return sorted(path.relative_to(FOLDER).with_suffix("").as_posix() for path in paths)


@cache
def statement(name: str) -> str:
    if name not in statement_names():
        raise FkgError(f"There is no Cypher statement named {name!r}.")
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
