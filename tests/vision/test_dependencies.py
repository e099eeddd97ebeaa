import ast
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import fkg
from fkg.domain.photos import Photo
from fkg.domain.records import Occasion, Post
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision import dependencies
from fkg.vision.dependencies import Dependencies
from fkg.vision.models import hub
from fkg.vision.models.weights import CONTEXT_FILE, OCCASIONS_FILE, read_weights, write_weights

# CODE_VERSION, and the code that was last found to give that version's records.
CHECKED_CODE = 5, "ea4fd0b07594"
# These have no say in a record, or have it only through values that `Dependencies` hashes.
OTHER_CODE = {
    "dependencies",
    "diagnostics",
    "drawing",
    "hub",
    "lexicon",
    "prompts",
    "questions",
    "tokenisation",
    "weights",
}

PHOTOS = {
    "bare": Photo("a", bytes),
    "named": Photo("a", bytes, Post(caption="#prom")),
    "tied": Photo("a", bytes, Post(caption="#prom #wedding")),
    "vague": Photo("a", bytes, Post(caption="what a shindig")),
    "given": Photo("a", bytes, Post(caption="what a shindig"), Occasion(name="work")),
}


def hashes(taxonomy, model=None):
    return {name: Dependencies(taxonomy, model, catalogue=False).hash_of(photo) for name, photo in PHOTOS.items()}


def changed(before, after):
    return {name for name in PHOTOS if before[name] != after[name]}


@pytest.fixture(scope="module")
def before(taxonomy):
    return hashes(taxonomy)


@pytest.fixture
def edited(tmp_path):
    """A taxonomy that no other test shares."""
    (tmp_path / "mine.toml").write_bytes(SHIPPED_FILE.read_bytes())
    return read_taxonomy(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("label", "field", "added", "affected"),
    [
        (lambda t: t.categories["jeans"], "synonyms", "dungs", set()),
        (lambda t: t.dimensions["color"].values["red"], "synonyms", "cherry", set()),
        (lambda t: t.occasions["party"], "synonyms", "hootenanny", set()),
        (lambda t: t.occasions["party"], "synonyms", "shindig", {"vague"}),
        (lambda t: t.occasions["party"], "captions", "we danced", {"vague"}),
        (lambda t: t.occasions["party"], "prompts", "a conga line", {"bare", "tied", "vague"}),
        (lambda t: t.categories["jeans"], "prompts", "blue denims", set(PHOTOS)),
        (lambda t: t.dimensions["pattern"], "applies_to", "hat", set(PHOTOS)),
    ],
)
def test_an_edit_of_the_taxonomy_affects_the_photos_whose_record_it_can_change(
    before, edited, label, field, added, affected
):
    setattr(label(edited), field, (*getattr(label(edited), field), added))
    assert changed(before, hashes(edited)) == affected


def test_a_post_counts_only_through_what_it_says_of_the_occasion(before, taxonomy):
    def hash_of(**post):
        return Dependencies(taxonomy, None, catalogue=False).hash_of(Photo("b", bytes, Post(**post)))

    assert hash_of(sponsored=True, author="ann") == hash_of(caption="#ootd") == before["bare"]
    assert hash_of(caption="So happy! #promnight") == before["named"]
    assert hash_of(caption="what a hootenanny") != before["vague"]
    assert len(set(before.values())) == len(PHOTOS)


@pytest.mark.parametrize(
    ("module", "name", "value"), [(dependencies, "CODE_VERSION", 0), (hub, "DETR", hub.DETR._replace(commit="0"))]
)
def test_other_code_or_another_pin_affects_every_photo(before, taxonomy, monkeypatch, module, name, value):
    monkeypatch.setattr(module, name, value)
    assert changed(before, hashes(taxonomy)) == set(PHOTOS)


def test_weights_count_by_their_content(before, taxonomy, tmp_path):
    write_weights(read_weights(None), tmp_path)
    assert hashes(taxonomy, tmp_path) == before
    (tmp_path / CONTEXT_FILE).write_text("retrained")
    assert changed(before, hashes(taxonomy, tmp_path)) == set(PHOTOS)


def test_a_model_that_was_taught_occasions_reads_every_word(taxonomy, tmp_path):
    write_weights(read_weights(None) | {OCCASIONS_FILE: b"taught"}, tmp_path)
    taught = Dependencies(taxonomy, tmp_path, catalogue=False)
    assert taught.hash_of(Photo("a", bytes, Post(caption="#ootd"))) != taught.hash_of(PHOTOS["bare"])


def test_a_cache_key_needs_no_pytorch():
    program = """
import sys
from fkg.domain.photos import Photo, Post
from fkg.domain.taxonomy import load_taxonomy
from fkg.ingest.extraction import Extraction
Extraction(load_taxonomy()).cache_key(Photo("a", bytes, Post(caption="what a day")))
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def meaning(node):
    """Syntax without layout, comments, docstrings or empty fields, which differ between versions of Python."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Constant(value=""):
            return None
        case ast.AST():
            return [type(node).__name__, {name: it for name, value in ast.iter_fields(node) if (it := meaning(value))}]
        case list():
            return [it for item in node if (it := meaning(item))]
    return None if node is None else repr(node)


def test_no_change_to_the_vision_code_is_left_unversioned():
    package = Path(fkg.__file__).parent
    files = [*sorted(package.glob("vision/**/*.py")), package / "domain/cutouts.py"]
    code = [meaning(ast.parse(file.read_bytes())) for file in files if file.stem not in OTHER_CODE]
    found = dependencies.CODE_VERSION, sha256(ascii(code).encode()).hexdigest()[:12]
    assert found == CHECKED_CODE, (
        "The vision code has changed. If that can change any record or picture, raise CODE_VERSION in "
        f"fkg/vision/dependencies.py. In either case, then set CHECKED_CODE to that version and {found[1]!r}."
    )
