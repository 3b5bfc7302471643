"""The cache of machine code: reused when whole and current, and never needed."""

import os
import subprocess
import sys

import pytest

from meaning.methods import compiling
from meaning.methods.word2vec import one_update

REUSE = """
import sys
from meaning.methods import compiling
from meaning.methods.word2vec import one_update

compiling._compile = None
sys.addaudithook(lambda event, details: event == "pickle.find_class" and print("unpickled"))
print(one_update([1, 0], [[0, 1]], 1).v)
"""


@pytest.fixture
def cache_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(compiling, "_LOOPS", {})
    return tmp_path / "cache"


def trains():
    compiling._LOOPS.clear()
    return one_update([1, 0], [[0, 1]], 1).v.tolist() == [1, 0.5]


def reuse(**environment):
    command, environment = [sys.executable, "-c", REUSE], {**os.environ, **environment}
    return subprocess.run(command, env=environment, text=True, capture_output=True)


def test_another_process_reuses_the_code_and_unpickles_nothing(cache_dir):
    assert trains()
    assert reuse().stdout == "[1.  0.5]\n"


def test_code_for_another_processor_is_not_reused(cache_dir):
    assert trains()
    other = "" if os.environ.get("NUMBA_CPU_NAME") else "generic"
    assert "'NoneType' object is not callable" in reuse(NUMBA_CPU_NAME=other).stderr


def test_trains_where_no_cache_can_be_made(cache_dir):
    cache_dir.write_text("a file in the folder's place")
    assert trains()


def test_trains_when_the_disk_is_full(cache_dir, monkeypatch):
    def refuse(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    assert trains() and not list((cache_dir / "compiled").iterdir())


@pytest.mark.parametrize("kept", [0, 32, 500])
def test_damaged_code_is_made_again(cache_dir, kept):
    assert trains()
    (file,) = (cache_dir / "compiled").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    assert trains() and file.stat().st_size > 1000
