"""Writes the files of models, caches and training runs."""

from pathlib import Path


def write_whole(path: Path, content: bytes | memoryview) -> None:
    """An interruption leaves the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(content)
    unfinished.replace(path)
