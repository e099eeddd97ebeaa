"""Fetches, starts and stops the Neo4j that fkg runs for each home."""

from fkg.localdb.ports import bolt_address
from fkg.localdb.server import Server, ensure_running, find_running, stop

__all__ = ["Server", "bolt_address", "ensure_running", "find_running", "stop"]
