"""Saves and loads the trained networks."""

from pathlib import Path

import msgspec
from msgspec.structs import replace
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Taxonomy
from fkg.folders import write_atomically
from fkg.vision.models.context import ContextConfig, ContextModel, module_name
from fkg.vision.models.parser import Parser
from fkg.vision.models.weights import CONTEXT_FILE, PARSER_FILE

FORMAT = 1


class ContextMetadata(msgspec.Struct):
    design: ContextConfig
    answers: dict[str, list[str]]


def save_network(network: nn.Module, path: Path, metadata: object = None) -> None:
    """Half precision, with whatever is needed to build the network again as JSON beside the tensors."""
    state = {
        name: (t.half() if t.is_floating_point() else t).cpu().contiguous() for name, t in network.state_dict().items()
    }
    write_atomically(path, save(state, {"format": str(FORMAT), "notes": msgspec.json.encode(metadata).decode()}))


def read_network(path: Path) -> tuple[dict[str, Tensor], str]:
    """The tensors and the JSON metadata that `save_network` wrote."""
    try:
        with safe_open(path, "pt") as file:
            header = file.metadata() or {}
            if header.get("format") != str(FORMAT):
                raise FkgError(f"{path} is not in format {FORMAT}, the one that this version of fkg reads.")
            return {name: file.get_tensor(name) for name in file.keys()}, header["notes"]  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise FkgError(f"Cannot read the weights {path}: {error}") from error


def load_parser(folder: Path) -> Parser:
    """A parser of the first release has no sharpener. With zeros for weights, one only enlarges the masks."""
    parser = Parser()
    zeros = {name: tensor.zero_() for name, tensor in parser.sharpen.state_dict(prefix="sharpen.").items()}
    parser.load_state_dict(zeros | read_network(folder / PARSER_FILE)[0])
    return parser.eval()


def save_context(model: ContextModel, folder: Path) -> None:
    answers = {question: head.answers for question, head in model.heads.items()}
    save_network(model, folder / CONTEXT_FILE, ContextMetadata(model.design, answers))


def load_context(folder: Path, taxonomy: Taxonomy) -> ContextModel:
    """The taxonomy may have gained or lost labels since the model was trained."""
    state, json = read_network(folder / CONTEXT_FILE)
    metadata = msgspec.json.decode(json, type=ContextMetadata)
    # The second Bi-LSTM reads what it was trained on, so that a change to one dimension leaves the others alone.
    model = ContextModel(
        taxonomy, replace(metadata.design, sequence=metadata.design.sequence or tuple(metadata.answers))
    )
    model.load_state_dict({name: t for name, t in state.items() if not name.startswith("classifiers.")}, strict=False)
    for question in metadata.answers.keys() & model.heads.keys():
        head, prefix = model.heads[question], f"classifiers.{module_name(question)}"
        head.load_shared_answers(
            {name: state[f"{prefix}.{name}"] for name in head.state_dict()}, metadata.answers[question]
        )
    return model.eval()
