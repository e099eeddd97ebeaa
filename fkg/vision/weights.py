"""Where a model's weights are. A model is a folder of safetensors files."""

from hashlib import sha256
from pathlib import Path

from fkg.domain.errors import FkgError

SHIPPED = Path(__file__).with_name("shipped")
PARSER_FILE, CONTEXT_FILE, OCCASIONS_FILE = "parser.safetensors", "context.safetensors", "occasions.safetensors"


def model_folder(model: Path | None) -> Path:
    folder = model or SHIPPED
    for name in (PARSER_FILE, CONTEXT_FILE):
        if not (folder / name).is_file():
            raise FkgError(f"{folder} is not a model: it has no {name}. `fkg train` writes such a folder.")
    return folder


def model_version(model: Path | None = None) -> str:
    """Changes when the weights do."""
    files = [model_folder(model) / name for name in (PARSER_FILE, CONTEXT_FILE, OCCASIONS_FILE)]
    return sha256(b"".join(file.read_bytes() for file in files if file.exists())).hexdigest()[:12]
