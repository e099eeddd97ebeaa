"""Where fkg keeps its files."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """One graph's files."""
    return Path(os.environ.get("FKG_HOME") or platformdirs.user_data_path("fkg")).expanduser().resolve()


def cache_folder() -> Path:
    """Downloads and what is derived from them, shared by all homes."""
    return platformdirs.user_cache_path("fkg")
