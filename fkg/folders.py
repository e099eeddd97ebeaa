"""Where fkg keeps its files, and how it writes them."""

import os
from pathlib import Path
from uuid import uuid4

import platformdirs


def home_folder() -> Path:
    """One graph's files."""
    return Path(os.environ.get("FKG_HOME") or platformdirs.user_data_path("fkg")).expanduser().resolve()


def cache_folder() -> Path:
    """Downloads and what is derived from them, shared by all homes."""
    return platformdirs.user_cache_path("fkg")


def write_whole(path: Path, content: bytes | memoryview) -> None:
    """An interruption leaves the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid4().hex}")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
