"""Finds, starts and stops a home's Neo4j."""

import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from fkg.domain.errors import FkgError
from fkg.localdb.files import ServerFiles
from fkg.localdb.login import USERNAME
from fkg.localdb.ports import LOOPBACK, saved_ports

# Recovery after a crash, and the last checkpoint before a stop, can take minutes on a large graph.
PATIENCE_SECONDS = 600
POLL_SECONDS = 0.05
LAUNCH_ATTEMPTS = 3


@dataclass(frozen=True)
class Server:
    pid: int
    bolt_uri: str
    browser_url: str
    username: str
    password: str = field(repr=False)
    password_file: Path


def ensure_running(home: Path) -> Server:
    files = ServerFiles(home)
    with files.lock():
        return find_running(home) or _start(files)


def find_running(home: Path) -> Server | None:
    """Waits for a server that is starting or stopping."""
    files = ServerFiles(home)
    process = _find_process(files)
    return _describe(process, files) if process and _wait_until_ready(process, files) else None


def stop(home: Path) -> bool:
    """Returns whether there was a server to stop."""
    files = ServerFiles(home)
    if not files.folder.is_dir():
        return False
    with files.lock():
        process = _find_process(files)
        if process is None:
            return False
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while _is_alive(process):
            _pause(deadline, f"Neo4j (process {process.pid}) did not stop. See {files.log}")
        return True


def _start(files: ServerFiles) -> Server:
    # Joining a running server should not pay for importing the downloader.
    from fkg.localdb.launch import launch

    print("Starting Neo4j…", file=sys.stderr)
    for _ in range(LAUNCH_ATTEMPTS):
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(launch(files))
            if _wait_until_ready(process, files):
                return _describe(process, files)
        # Another program can take a port between our choosing it and Neo4j's binding it.
        if "already in use" not in _read_log(files):
            break
    raise FkgError(f"Neo4j did not start: {_failure(_read_log(files))} (see {files.log})")


def _find_process(files: ServerFiles) -> psutil.Process | None:
    """By its command line, which unlike a pid file cannot be stale."""
    for process in psutil.process_iter(["cmdline"]):
        if (process.info["cmdline"] or [])[-len(files.arguments) :] == files.arguments:
            return process
    return None


def _wait_until_ready(process: psutil.Process, files: ServerFiles) -> bool:
    """False if the process ends instead."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while _is_alive(process):
        if not files.log.exists():
            raise FkgError(f"The files in {files.folder} were removed while Neo4j ran. Run `fkg db stop` first.")
        log = _read_log(files)
        if re.search(r" Started\.$", log, re.MULTILINE) and "shutdown initiated" not in log:
            return True
        _pause(deadline, f"Neo4j (process {process.pid}) does not answer. See {files.log}")
    return False


def _describe(process: psutil.Process, files: ServerFiles) -> Server:
    if not files.password.exists():
        raise FkgError(f"{files.password} is missing. Run `fkg db stop`, and the next start makes a new password.")
    ports = saved_ports(files)
    return Server(
        pid=process.pid,
        bolt_uri=f"bolt://{LOOPBACK}:{ports.bolt}",
        browser_url=f"http://{LOOPBACK}:{ports.http}/browser/",
        username=USERNAME,
        password=files.password.read_text().strip(),
        password_file=files.password,
    )


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _pause(deadline: float, complaint: str) -> None:
    if time.monotonic() > deadline:
        raise FkgError(complaint)
    time.sleep(POLL_SECONDS)


def _read_log(files: ServerFiles) -> str:
    return files.log.read_text(encoding="utf-8", errors="replace")


def _failure(log: str) -> str:
    """The innermost cause in Java's stack trace, else the last error, else the last line."""
    for pattern in (r"^Caused by: \S+ (.+)", r" ERROR (.+)", r"^(\S.*)"):
        if lines := re.findall(pattern, log, re.MULTILINE):
            return str(lines[-1]).strip()
    return "it ended without a word"
