"""Settings come from the environment, then .env, then defaults."""

import os
import subprocess
import sys

import pytest

from settings import COURSE_DIR, config, private_cache_dir
from tests.test_installation import ASCII_LOCALE


@pytest.fixture
def base(tmp_path, monkeypatch):
    for name in ["DATA_DIR", "CACHE_DIR", "DATA_MIRROR", "GLOVE_FILE"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("BASE_DIR", str(tmp_path))
    return tmp_path.resolve()


def test_order_of_precedence(base, monkeypatch):
    assert config("DATA_DIR") == COURSE_DIR / "data" and config("DATA_MIRROR") is None
    (base / ".env").write_text("DATA_MIRROR=saved\n")
    assert config("DATA_MIRROR") == base / "saved"
    monkeypatch.setenv("DATA_MIRROR", "exported")
    assert config("DATA_MIRROR") == base / "exported"
    monkeypatch.setenv("DATA_MIRROR", "")
    assert config("DATA_MIRROR") is None


def test_the_working_directory_does_not_matter(base, monkeypatch, tmp_path_factory):
    (base / ".env").write_text("CACHE_DIR=cache\n")
    monkeypatch.chdir(elsewhere := tmp_path_factory.mktemp("elsewhere"))
    (elsewhere / ".env").write_text("CACHE_DIR=other\n")
    assert config("CACHE_DIR") == base / "cache"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line",
    ["CACHE_DIR=my café", 'cache_dir = "my café" ', "# note\r\n\r\nexport CACHE_DIR='my café'\r\n"],
)
def test_env_files_as_people_save_them(base, line, encoding):
    (base / ".env").write_bytes(line.encode(encoding))
    assert config("CACHE_DIR") == base / "my café"


def test_an_accented_path_is_found_under_an_ascii_locale(base):
    (base / ".env").write_text("CACHE_DIR=café\n", encoding="utf-8")
    code = "from settings import config; config('CACHE_DIR').mkdir()"
    subprocess.run([sys.executable, "-c", code], env=os.environ | ASCII_LOCALE, check=True)
    assert (base / "café").is_dir()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("CACHE_DIR: cache", "line 2"),
        ("CACHE_DIR", "line 2"),
        ('CACHE_DIR="C:\\temp\\new"', "line 2.*single quotes"),
    ],
)
def test_a_line_that_would_be_misread_is_refused(base, line, message):
    (base / ".env").write_text(f"# mine\n{line}\n")
    with pytest.raises(ValueError, match=message):
        config("CACHE_DIR")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_cache_that_others_can_write_holds_nothing_private(base, monkeypatch):
    monkeypatch.setenv("CACHE_DIR", str(base))
    assert private_cache_dir() == base
    base.chmod(0o777)
    assert private_cache_dir() != base


def test_an_unknown_name_lists_the_settings():
    with pytest.raises(KeyError, match="GLOVE_FILE"):
        config("GLOVE")


@pytest.mark.parametrize("variable", ["$SCRATCH", "${SCRATCH}"])
def test_a_variable_in_a_path_is_expanded(base, monkeypatch, variable):
    monkeypatch.setenv("SCRATCH", str(base / "big"))
    (base / ".env").write_text(f"CACHE_DIR={variable}/course\n")
    assert config("CACHE_DIR") == base / "big" / "course"
