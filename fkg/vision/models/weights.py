"""Where a model's weights are. A model is a folder of safetensors files."""

from hashlib import sha256
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.folders import home_folder, write_atomically

SHIPPED = Path(__file__).parents[1] / "shipped"
PARSER_FILE, CONTEXT_FILE, OCCASIONS_FILE = "parser.safetensors", "context.safetensors", "occasions.safetensors"
# No part of a model: every model shares it, so that all embeddings can be compared.
PROJECTION = SHIPPED / "projection.safetensors"
# Every model shares this too, since it reads only the scene's embedding.
PRODUCT_HEAD = SHIPPED / "product-head.safetensors"
HOME_MODEL = "model"


def model_folder(model: Path | None) -> Path:
    folder = model or SHIPPED
    for name in (PARSER_FILE, CONTEXT_FILE):
        if not (folder / name).is_file():
            raise FkgError(f"{folder} is not a model: it has no {name}. `fkg train` writes such a folder.")
    return folder


def read_weights(model: Path | None) -> dict[str, bytes]:
    """The content of each of a model's files, by its name."""
    files = [model_folder(model) / name for name in (PARSER_FILE, CONTEXT_FILE, OCCASIONS_FILE)]
    return {file.name: file.read_bytes() for file in files if file.exists()}


def write_weights(weights: dict[str, bytes], folder: Path) -> None:
    """A folder is a model while it has the context file, which therefore goes first and comes last."""
    for name in (CONTEXT_FILE, PARSER_FILE, OCCASIONS_FILE):
        (folder / name).unlink(missing_ok=True)
    for name in sorted(weights, key=lambda name: name == CONTEXT_FILE):
        write_atomically(folder / name, weights[name])


def model_version(model: Path | None = None) -> str:
    """Changes when the weights do."""
    return sha256(b"".join(read_weights(model).values())).hexdigest()[:12]


def home_model() -> Path | None:
    """The home's copy of the model that last extracted photos for its graph. None stands for the shipped one."""
    folder = home_folder() / HOME_MODEL
    return folder if (folder / CONTEXT_FILE).exists() else None


def set_home_model(model: Path | None) -> None:
    """A copy, since the user's folder may move, and a server in a container does not see it."""
    if read_weights(model) != read_weights(home_model()):
        write_weights(read_weights(model) if model else {}, home_folder() / HOME_MODEL)


def ranges_file(network: str) -> Path:
    """The ranges of a pretrained network's activations, by which it is quantised."""
    return SHIPPED / f"{network}-ranges.safetensors"
