"""What a graph and its home hold, in shapes that are easy to compare."""

import msgspec


def save(path, records):
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def column(graph, query):
    return sorted(value for row in graph.query(query) for value in row.values())


def post_ids(graph):
    return column(graph, "MATCH (post:Post) RETURN post.id")


def pictures(graph, home):
    """The pictures on disk, which must be those that the looks name."""
    files = sorted(str(path.relative_to(home / "pictures")) for path in home.glob("pictures/**/*.jpg"))
    assert files == column(graph, "MATCH (look:Person) WHERE look.picture IS NOT NULL RETURN look.picture")
    return files
