"""A class data sharing archive, with which each of the tests' many Neo4j servers takes seconds less to start.

It is made once and cached. Java ignores an archive that is missing or does not fit.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fkg import localdb
from fkg.folders import cache_folder, use_cache_folder
from fkg.localdb.jars import jar_folder
from fkg.localdb.java import class_path, find_java

ARCHIVE = cache_folder() / "tests" / f"{jar_folder().name}-java-{find_java().version}" / "classes.jsa"
STARTER = Path(__file__).parents[1] / "examples" / "starter.jsonl"
# Java lists some lambdas in longer lines than it can read back.
MAX_LINE_LENGTH = 4000


def ensure_archive(scratch):
    """Does not wait for another process that is making it."""
    use_cache_folder(ARCHIVE.parent)
    with suppress(Timeout), FileLock(ARCHIVE.with_name("lock"), timeout=0):
        if not ARCHIVE.exists():
            classes, unfinished = _list_classes(scratch), ARCHIVE.with_suffix(".part")
            options = ["-Xshare:dump", f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={unfinished}"]
            subprocess.run([find_java().program, *options, *class_path(jar_folder())], check=True)
            unfinished.replace(ARCHIVE)


def _list_classes(home):
    """Writes a list of the classes that Neo4j loads during an ingest."""
    file = home / "classes.txt"
    options = f'{os.environ["JDK_JAVA_OPTIONS"]} "-XX:DumpLoadedClassList={file}"'
    variables = os.environ | {"FKG_HOME": str(home), "JDK_JAVA_OPTIONS": options}
    try:
        subprocess.run([sys.executable, "-m", "fkg", "ingest", STARTER], env=variables, check=True)
    finally:
        localdb.stop(home)
    file.write_text("".join(f"{line}\n" for line in file.read_text().splitlines() if len(line) < MAX_LINE_LENGTH))
    return file
