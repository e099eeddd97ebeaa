"""The manual's blocks that are files or drawings, and the proof that it has no block of an unchecked kind."""

import re
import stat
from pathlib import Path

from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from tests.docs.pages import BLOCKS, ROOT, blocks
from tests.docs.shell import MAKING_SECRETS, commands, run

CHECKED_ON_ANY_PAGE = {"sh", "graphql", "answer", "cypher", "toml", "drawing"}


def test_every_other_block_is_one_that_a_test_reads():
    assert sorted((block.page, block.language) for block in BLOCKS if block.language not in CHECKED_ON_ANY_PAGE) == [
        ("ingest", "console"),
        ("inputs", "csv"),
        ("inputs", "json"),
        ("inputs", "text"),
    ]


def test_each_table_adds_an_occasion_to_the_taxonomy(taxonomy):
    tables = blocks("toml")
    Path("mine.toml").write_text("\n".join([SHIPPED_FILE.read_text(encoding="utf-8"), *tables]), encoding="utf-8")
    assert len(read_taxonomy(Path("mine.toml").resolve()).occasions) == len(taxonomy.occasions) + len(tables)


def test_the_drawings_name_only_what_the_statements_do():
    statements = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "cypher").rglob("*.cypher"))
    patterns = " ".join(re.findall(r"[(\[]:.*?[)\]]", "".join(blocks("drawing"))))
    assert set(re.findall(r"\b[A-Z]\w+", patterns)) <= set(re.findall(r"(?<=[:|])\w+", statements))


def test_the_secrets_for_compose_are_private_and_all_that_it_needs():
    (command,) = commands(MAKING_SECRETS)
    run(command)
    required = re.findall(r"\$\{(\w+):\?", (ROOT / "docker-compose.yml").read_text())
    assert set(re.findall(r"^(\w+)=[0-9a-f]{32}$", Path(".env").read_text(), re.MULTILINE)) == set(required)
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
