"""Launches a home's Neo4j as a process that outlives the command."""

import os
import subprocess
import threading

from fkg.localdb.files import ServerFiles
from fkg.localdb.jars import fetch_jars, jar_folder, pinned_jars
from fkg.localdb.java import find_java
from fkg.localdb.login import ensure_password
from fkg.localdb.ports import choose_ports
from fkg.localdb.settings import jvm_flags, server_settings


def launch(files: ServerFiles) -> int:
    """Returns the new process's id, without waiting for it to answer."""
    java = [str(find_java().program), *jvm_flags(), "-cp", str(jar_folder() / "*")]
    fetch_jars(pinned_jars(), jar_folder())
    ensure_password(files)
    files.settings.write_text(server_settings(choose_ports(files)))
    with files.log.open("wb") as log:
        process = subprocess.Popen(
            [*java, *files.arguments],
            cwd=files.folder,
            # In the C locale Java cannot open a path that is not ASCII.
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, name="reap Neo4j", daemon=True).start()
    return process.pid
