import subprocess
from zipfile import ZipFile

from fkg.localdb import class_archive
from fkg.localdb.class_archive import archive_flags, build_archive
from fkg.localdb.java import class_path, find_java


def test_a_recorded_run_becomes_an_archive_that_java_uses(tmp_path, monkeypatch):
    java = find_java()
    with ZipFile(tmp_path / "only.jar", "w") as jar:
        jar.writestr("empty", "")

    def run_java(*flags):
        command = [java.program, *archive_flags(java, tmp_path), *class_path(tmp_path), *flags, "--version"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert "sharing" not in run_java()
    (record,) = (tmp_path / "classes").iterdir()
    with record.open("a") as file:
        file.write(f"@lambda-proxy {'x' * 5000}\njava/lang/Cut")
    archive = record.with_suffix("").with_suffix(".jsa")
    build_archive(java.program, tmp_path, archive)
    assert not archive.exists(), "so short a run is no model for a server's"

    monkeypatch.setattr(class_archive, "SMALLEST_RECORD_BYTES", 1)
    build_archive(java.program, tmp_path, archive)
    assert "sharing" in run_java("-Xshare:on")
    assert not record.exists()
