"""How long work reports its progress, without knowing who watches."""

from collections.abc import Callable
from contextlib import AbstractContextManager

# `with progress(title, total) as advance: advance(steps)`
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
