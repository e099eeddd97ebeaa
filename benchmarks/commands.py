"""Times each command that works on a graph, as a user runs it, on the kept graph of generated posts.

python -m benchmarks.commands --posts 80000

It adds 100 posts twice, first to a Neo4j that has just started, and forgets them again.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from secrets import randbelow
from tempfile import TemporaryDirectory

import msgspec
import typer

from benchmarks.api import running
from benchmarks.slices import generated_graph
from benchmarks.synthetic import Generator
from fkg.cli.terminal import print_table
from fkg.domain.taxonomy import load_taxonomy

ADDED_POSTS = 100
FKG = (sys.executable, "-m", "fkg")


def run(*arguments: str, **variables: str) -> None:
    subprocess.run([*FKG, *arguments], env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)


def serve() -> None:
    with running(*FKG, "serve", "--port", "0"):
        pass


def main(posts: int = 80_000) -> None:
    taxonomy, rows = load_taxonomy(), []
    # What was forgotten stays out, so each run needs posts of its own.
    added = [*Generator(taxonomy, seed=1 + randbelow(2**32), embedded=True).records(2 * ADDED_POSTS)]
    with generated_graph(taxonomy, posts), TemporaryDirectory() as folder:
        first, source = Path(folder, "first.jsonl"), Path(folder, "second.jsonl")
        first.write_bytes(msgspec.json.Encoder().encode_lines(added[:ADDED_POSTS]))
        source.write_bytes(msgspec.json.Encoder().encode_lines(added[ADDED_POSTS:]))
        commands = {
            "--help": lambda: run("--help"),
            "aggregate": lambda: run("aggregate"),
            "db stop": lambda: run("db", "stop"),
            "db start": lambda: run("db", "start"),
            f"ingest, {ADDED_POSTS} new posts, after the start": lambda: run("ingest", str(first)),
            f"ingest, {ADDED_POSTS} more": lambda: run("ingest", str(source)),
            "ingest, the same again": lambda: run("ingest", str(source)),
            "wear": lambda: run("wear", "conference", "--gender", "male"),
            "match": lambda: run("match", "blue jeans"),
            "cypher": lambda: run("cypher", "what_to_wear"),
            "serve, until it listens": serve,
            "export": lambda: run("export", str(Path(folder, "export"))),
            f"forget, {len(added)} posts": lambda: run("forget", *(f"--post={one.post.id}" for one in added)),
            "db backup": lambda: run("db", "backup", f"{folder}/backup.zip"),
            "db restore": lambda: run("db", "restore", f"{folder}/backup.zip", FKG_HOME=f"{folder}/restored"),
            "doctor": lambda: run("doctor"),
        }
        for name, command in commands.items():
            start = time.perf_counter()
            command()
            rows.append((name, f"{time.perf_counter() - start:.1f}"))
    print_table([f"fkg, with {posts:,} posts", "Seconds"], rows)


if __name__ == "__main__":
    typer.run(main)
