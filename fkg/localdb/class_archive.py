"""An archive of the classes that Neo4j loads, ready parsed (Java's class-data sharing), which shortens every start.

A start that finds no archive records which classes it loads. The next one has the archive built from that record, in
the background and at the lowest priority, so nobody waits for it.
"""

import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from fkg.localdb.java import Java, class_path, run_detached

# Java records lines longer than it is able to read back.
LONGEST_LINE = 4000
# A smaller record is of a server that failed, is still starting or has answered no query.
SMALLEST_RECORD_BYTES = 1_400_000
LOWEST_UNIX_PRIORITY = 19


def archive_flags(java: Java, jars: Path) -> list[str]:
    """An archive fits one Java and one download of the jars; Java ignores one that is damaged or does not fit."""
    downloaded = max(jar.stat().st_mtime_ns for jar in jars.glob("*.jar"))
    archive = jars / "classes" / f"{java.version}-{downloaded}.jsa"
    if archive.exists():
        return [f"-XX:SharedArchiveFile={archive}", "-XX:+VerifySharedSpaces"]
    archive.parent.mkdir(exist_ok=True)
    if _records(archive):
        run_detached([sys.executable, "-m", __name__, java.program, jars, archive], jars)
        return []
    return [f"-XX:DumpLoadedClassList={archive.with_suffix(f'.{secrets.token_hex(4)}.txt')}"]


def build_archive(java_program: Path, jars: Path, archive: Path) -> None:
    with suppress(Timeout), FileLock(archive.with_name("lock"), blocking=False):
        records = _records(archive)
        if not records:
            return
        # The last line may be cut short, since its server may still be writing.
        lines = max((record.read_bytes() for record in records), key=len).splitlines(keepends=True)[:-1]
        classes, partial = archive.with_name("classes.lst"), archive.with_name("archive.part")
        classes.write_bytes(b"".join(line for line in lines if len(line) < LONGEST_LINE))
        flags = [
            "-Xshare:dump",
            "-XX:+UseG1GC",
            f"-XX:SharedClassListFile={classes}",
            f"-XX:SharedArchiveFile={partial}",
        ]
        if subprocess.run([java_program, *flags, *class_path(jars)], capture_output=True).returncode == 0:
            partial.replace(archive)
        for used in [classes, *records]:
            used.unlink()


def _records(archive: Path) -> list[Path]:
    records = archive.parent.glob(f"{archive.stem}.*.txt")
    return [record for record in records if record.stat().st_size >= SMALLEST_RECORD_BYTES]


if __name__ == "__main__":
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", LOWEST_UNIX_PRIORITY))
    build_archive(*map(Path, sys.argv[1:]))
