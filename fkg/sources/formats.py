"""Turns other programs' rows into rows of fkg's own table, one a photo, by the names in formats.toml."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import jmespath
import msgspec
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature

from fkg.domain.errors import FkgError
from fkg.domain.hashtags import hashtags, normal_hashtag
from fkg.domain.headings import column_name
from fkg.sources.files.folders import VIDEO
from fkg.sources.values.cells import Cells, IgnoredError, by_column, known_text, text

# The fields that hold captions, where "" and "None" are text.
CAPTION_FIELDS = ("caption", "body", "description", "text")
# Under this name, a converted row has the program's own fields, any of which a user may ask to keep.
SOURCE_FIELDS = "source fields"


class RowFormat(msgspec.Struct, forbid_unknown_fields=True):
    when: str | None = None
    file: str | None = None  # The only name, less its extension, that such a file has.
    beside_photo: bool = False
    motion_photos: bool = False  # A video of a photo's name belongs to it, so the photo is no video's cover.
    skip: str | None = None  # Gives the reason to ignore a row.
    posts: str | None = None  # Gives the posts that a row only wraps,
    posts_are: str | None = None  # and their format, if it is known.
    media: str | None = None  # Gives a `photo` and whether it is a `video` for each item of a post.
    hashtags: str | None = None  # Gives tags that the caption may lack.
    keeps_columns: bool = False  # A user's columns under fkg's names count too.
    columns: dict[str, str] = {}

    def rows(self, cells: Cells) -> Iterator[Cells | FkgError]:
        try:
            yield from self._rows(SearchableRow(cells))
        except FkgError as error:
            yield error
        except (JMESPathError, RecursionError):
            yield FkgError("a field does not hold what its name says")

    def _rows(self, fields: "SearchableRow") -> Iterator[Cells | FkgError]:
        if reason := fields.search(self.skip):
            raise IgnoredError(reason)
        if self.posts:
            for post in map(by_column, fields.search(self.posts)):
                yield from formats()[self.posts_are].rows(post) if self.posts_are else converted_rows(post)
            return
        post = dict(fields.cells) if self.keeps_columns else {SOURCE_FIELDS: fields.cells}
        for column, expression in self.columns.items():
            cell = fields.search(expression)
            # A post may have no caption. Any other empty field is one that the program did not get.
            post[column] = None if cell == "" and column != "caption" else cell
        if isinstance(post.get("caption"), list):
            post["caption"] = _as_lines(post["caption"])
        if isinstance(tags := fields.search(self.hashtags), list) and tags:
            post["caption"] = with_hashtags(text("caption", post["caption"]), tags)
        for item in fields.search(self.media) or [{}]:
            yield IgnoredError(VIDEO) if item.get("video") else post | {"photo": item.get("photo")}


@cache
def formats() -> dict[str, RowFormat]:
    return msgspec.toml.decode((files(__package__) / "formats.toml").read_bytes(), type=dict[str, RowFormat])


def format_of(cells: Cells, file: str = "") -> RowFormat | None:
    fields = SearchableRow(cells)
    candidates = (known for known in formats().values() if known.file in (None, file.lower()))
    return next((known for known in candidates if fields.search(known.when)), None)


def is_post_row(cells: Cells, file: str) -> bool:
    """Whether this is a row of a table of posts."""
    return "photo" in cells or ((known := format_of(cells, file)) is not None and not known.beside_photo)


def converted_rows(cells: Cells, file: str = "") -> Iterable[Cells | FkgError]:
    known = None if "photo" in cells else format_of(cells, file)
    return known.rows(cells) if known else [cells]


class SearchableRow(dict[str, Any]):
    """A row whose names match in any letter case, and whose columns such as `images/0` are lists again."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        nested: dict[str, Cells] = {}
        for name, cell in cells.items():
            prefix, slash, suffix = name.partition("/")
            if isinstance(cell, str) and known_text(name, cell) is None and prefix not in CAPTION_FIELDS:
                continue
            if slash and name.count("/") < 10:
                nested.setdefault(prefix, {})[suffix] = cell
            else:
                self[_field_key(name)] = cell
        for prefix, children in nested.items():
            inner = SearchableRow(children)
            numbered = all(map(str.isdecimal, inner))
            self[_field_key(prefix)] = (
                [inner[key] for key in sorted(inner, key=lambda key: key.zfill(9))] if numbered else inner
            )

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(_field_key(name), default)

    def search(self, expression: str | None) -> Any:
        return _compiled(expression).search(self, OPTIONS) if expression else None


def _field_key(name: str) -> str:
    return column_name(name).replace("_", "")


def _as_lines(captions: list[object]) -> str | None:
    """Several captions of one photo, or a title and a text, as one. None if none of them is stated."""
    stated = [text("caption", caption) for caption in captions if caption is not None]
    return "\n".join(dict.fromkeys(filter(None, stated))) if stated else None


def with_hashtags(caption: str | None, tags: Iterable[object]) -> str | None:
    present = hashtags(caption)
    missing = (f"#{tag}" for tag in (normal_hashtag(tag) for tag in tags if isinstance(tag, str)) if tag not in present)
    return " ".join(filter(None, [caption, *missing])) or caption


class _JmespathFunctions(Functions):
    @signature({"types": []}, {"types": []})
    def _func_find(self, cell: object, pattern: str) -> list[str]:
        """The matches of a regular expression."""
        return re.findall(pattern, text("a field", cell) or "")

    @signature({"types": []}, {"types": []})
    def _func_columns(self, fields: SearchableRow, pattern: str) -> list[object]:
        """The filled cells of the columns whose names match."""
        return [cell for name, cell in fields.cells.items() if re.search(pattern, name) and cell]

    @signature({"types": ["array"]}, {"types": []})
    def _func_photos_among(self, pictures: list[str], photos: object) -> list[Cells]:
        """A post's `media`. The pictures that the text `photos` lacks are videos' covers."""
        listed = text("a field", photos)
        return [{"photo": url, "video": listed and not re.search(f"{re.escape(url)}(,|$)", listed)} for url in pictures]

    @signature({"types": ["string"]}, {"types": []})
    def _func_link(self, template: str, code: object) -> str | None:
        """The template with the code in place of its `{}`."""
        return template.format(code) if code else None

    @signature({"types": []})
    def _func_instagram_link(self, code: object) -> str | None:
        return self._func_link("https://www.instagram.com/p/{}/", code)


OPTIONS = jmespath.Options(custom_functions=_JmespathFunctions())
_compiled = cache(jmespath.compile)
