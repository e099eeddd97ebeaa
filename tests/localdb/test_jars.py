import base64
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fkg.domain.errors import FkgError
from fkg.localdb.jars import Jar, fetch_jars, pinned_jars
from fkg.localdb.pin_jars import COORDINATES

CONTENTS = {f"org/example/{name}/1/{name}-1.jar": name.encode() * 1000 for name in ("kernel", "bolt", "browser")}
JARS = [Jar(hashlib.sha256(content).hexdigest(), path) for path, content in CONTENTS.items()]
BOLT = JARS[1]


class MirrorHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.removeprefix("/maven/")
        self.server.asked.append(path)
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"me:s3cret").decode():
            return self.send_error(401)
        if path not in self.server.contents:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENTS[path])))
        self.end_headers()
        return self.wfile.write(self.server.contents[path])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), MirrorHandler) as server:
        server.contents, server.asked = dict(CONTENTS), []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HOME", str(tmp_path))
        (tmp_path / ".m2").mkdir()
        url = f"http://me:s3cret@127.0.0.1:{server.server_port}/maven/"
        (tmp_path / ".m2" / "settings.xml").write_text(
            f"<settings><mirrors><mirror><mirrorOf>*</mirrorOf><url>{url}</url></mirror></mirrors></settings>"
        )
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "jars"


def assert_complete(folder):
    assert {path.name: path.read_bytes() for path in folder.glob("*.jar")} == {
        jar.name: CONTENTS[jar.repository_path] for jar in JARS
    }


def test_each_jar_is_downloaded_once_from_the_users_mirror(mirror, folder):
    fetch_jars(JARS, folder)
    fetch_jars(JARS, folder)
    assert_complete(folder)
    assert sorted(mirror.asked) == sorted(CONTENTS)


def test_only_a_damaged_jar_is_downloaded_again(mirror, folder):
    fetch_jars(JARS, folder)
    (folder / BOLT.name).write_bytes(b"bolt")
    fetch_jars(JARS, folder)
    assert_complete(folder)
    assert mirror.asked[len(JARS) :] == [BOLT.repository_path]


@pytest.mark.parametrize(
    ("sent", "cause"), [(None, "404 Not Found"), (b"bolt", "IncompleteRead"), (b"evil" * 1000, "pinned SHA-256")]
)
def test_a_failed_download_is_one_line_and_heals(mirror, folder, sent, cause):
    if sent:
        mirror.contents[BOLT.repository_path] = sent
    else:
        del mirror.contents[BOLT.repository_path]
    with pytest.raises(FkgError, match=rf"\ACannot download bolt-1.jar from http://127.0.0.1:\d+/maven: .*{cause}.*\Z"):
        fetch_jars(JARS, folder)
    assert not (folder / BOLT.name).exists()

    mirror.contents = CONTENTS
    fetch_jars(JARS, folder)
    assert_complete(folder)


def test_an_unreachable_mirror_is_one_line(mirror, folder):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(FkgError, match=r"\ACannot download .*Connection refused.*\Z"):
        fetch_jars(JARS, folder)


def test_the_pinned_list_has_the_wanted_versions_and_no_name_twice():
    names = [jar.name for jar in pinned_jars()]
    assert len(names) == len(set(names))
    assert {"{1}-{2}.jar".format(*coordinate.split(":")) for coordinate in COORDINATES} <= set(names)
