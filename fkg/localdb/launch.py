"""Prepares what a home's Neo4j needs, and launches it."""

from fkg.localdb.class_archive import archive_flags
from fkg.localdb.files import ServerFiles
from fkg.localdb.jars import fetch_jars, jar_folder, pinned_jars
from fkg.localdb.java import class_path, find_java, run_detached
from fkg.localdb.login import ensure_password
from fkg.localdb.ports import choose_ports
from fkg.localdb.settings import jvm_flags, server_settings


def launch(files: ServerFiles) -> int:
    """Returns the new process's id, without waiting for it to answer."""
    java, flags, jars = find_java(), jvm_flags(), jar_folder()
    fetch_jars(pinned_jars(), jars)
    ensure_password(files)
    files.settings.write_text(server_settings(choose_ports(files)))
    command = [str(java.program), *flags, *archive_flags(java, jars), *class_path(jars), *files.arguments]
    with files.log.open("wb") as log:
        return run_detached(command, files.folder, output=log)
