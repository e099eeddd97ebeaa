"""The code in the README and under docs/, read from the pages as they are."""

import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROMPT = "$ "


class Block(NamedTuple):
    page: str
    language: str
    text: str


class Command(NamedTuple):
    page: str
    line: str
    shown_output: str = ""

    @property
    def words(self):
        return shlex.split(self.line, comments=True)


def _language(fence):
    """JSON with `data` answers the query before it. A block that names no language is a drawing, or else commands."""
    if fence.info == "json" and '"data":' in fence.content:
        return "answer"
    return fence.info or ("drawing" if "]->" in fence.content or "─▶" in fence.content else "sh")


def _commands(block):
    if block.language == "console":
        line, _, output = block.text.removeprefix(PROMPT).partition("\n")
        return [Command(block.page, line, output)]
    lines = block.text.replace("\\\n", "").splitlines() if block.language == "sh" else []
    return [Command(block.page, line) for line in lines if shlex.split(line, comments=True)]


def blocks(language, page=None):
    found = [block.text for block in BLOCKS if block.language == language and page in (None, block.page)]
    assert found, f"There is no {language} block"
    return found


_TOKENS = [(page.stem, token) for page in PAGES for token in MarkdownIt().parse(page.read_text(encoding="utf-8"))]
BLOCKS = [Block(page, _language(token), token.content) for page, token in _TOKENS if token.type == "fence"]
COMMANDS = [command for block in BLOCKS for command in _commands(block)]
INLINE_CODE = {span.content for _, token in _TOKENS for span in token.children or () if span.type == "code_inline"}
