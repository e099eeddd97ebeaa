"""`python -m fkg.localdb.pin_jars` resolves Neo4j's dependencies and rewrites jars.sha256."""

import tempfile
from pathlib import Path

from jgo.maven import MavenContext, PythonResolver

from fkg.localdb.jars import JAR_LIST, sha256_of
from fkg.localdb.maven import find_repository

# The Browser is released apart from the server, and this is the last 5.x one in Maven Central.
COORDINATES = ("org.neo4j:neo4j:5.26.30", "org.neo4j.client:neo4j-browser:5.24.0")


def main() -> None:
    with tempfile.TemporaryDirectory() as downloads:
        maven = MavenContext(repo_cache=Path(downloads), remote_repos={"central": find_repository().url})
        direct, transitive = PythonResolver().resolve([maven.create_dependency(name) for name in COORDINATES])
        jars = sorted(dependency.artifact.resolve() for dependency in direct + transitive)
        JAR_LIST.write_text("".join(f"{sha256_of(jar)}  {jar.relative_to(downloads).as_posix()}\n" for jar in jars))


if __name__ == "__main__":
    main()
