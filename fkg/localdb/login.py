"""The local server's generated password."""

import hashlib
import secrets
import shutil

from fkg.localdb.files import ServerFiles

USERNAME = "neo4j"
HASH_ROUNDS = 1024


def ensure_password(files: ServerFiles) -> None:
    """Gives a stopped server a new password if it has none. Deleting the file therefore resets it."""
    if files.password.exists() and files.password.stat().st_size:
        return
    # Neo4j reads its initial user only when it creates the system database, which holds nothing else of ours.
    for folder in files.database("system"):
        shutil.rmtree(folder, ignore_errors=True)
    password = secrets.token_hex(16)
    files.initial_user.parent.mkdir(parents=True, exist_ok=True)
    files.initial_user.write_text(_initial_user(password))
    files.password.touch(mode=0o600)
    files.password.write_text(password + "\n")


def _initial_user(password: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, with no JVM to wait for and no password in its arguments."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
