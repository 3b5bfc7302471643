"""Where the course finds its files: the environment first, then `.env`, then defaults."""

import os
import sys
from io import StringIO
from pathlib import Path
from typing import Literal, overload

import platformdirs
from dotenv import dotenv_values
from dotenv.parser import parse_stream

_APPLICATION = "geometry-of-meaning"
_HERE = Path(__file__).resolve().parent
_BUNDLED = _HERE / "meaning" / "bundled"

IS_INSTALLED = _BUNDLED.is_dir()
#: Holds `notebooks`, `data` and `assets`: the checkout, or their copy inside an installed wheel.
COURSE_DIR = _BUNDLED if IS_INSTALLED else _HERE

Folder = Literal["BASE_DIR", "DATA_DIR", "CACHE_DIR", "CATALOG_DIR"]
OptionalPath = Literal["DATA_MIRROR", "GLOVE_FILE"]


@overload
def config(name: Folder) -> Path: ...
@overload
def config(name: OptionalPath) -> Path | None: ...
def config(name: str) -> Path | None:
    """Return the absolute path that a setting names, or None for an unset optional one.

    Relative paths start at BASE_DIR, so a notebook and a terminal agree wherever they were
    started. A variable that is set but empty asks for the default.
    """
    base = _base_dir()
    if name == "BASE_DIR":
        return base
    defaults = {
        "DATA_DIR": lambda: COURSE_DIR / "data",
        "CATALOG_DIR": lambda: config("DATA_DIR") / "catalog",
        "CACHE_DIR": lambda: platformdirs.user_cache_path(_APPLICATION, appauthor=False),
        "DATA_MIRROR": lambda: None,
        "GLOVE_FILE": lambda: None,
    }
    if name not in defaults:
        raise KeyError(f"No setting {name!r}. The settings are BASE_DIR, {', '.join(defaults)}.")
    value = os.path.expandvars(_lookup(name))  # dotenv expands ${HOME}, but not $HOME
    if sys.getfilesystemencoding() == "ascii":  # such a locale cannot spell an accent from .env
        value = os.fsdecode(value.encode(errors="surrogateescape"))
    return (base / Path(value).expanduser()).resolve() if value else defaults[name]()


def private_cache_dir() -> Path:
    """Where compiled code and the vectors of a user's own texts go.

    That is CACHE_DIR, unless other people own it or may write to it, as in a class's shared cache.
    """
    folder = config("CACHE_DIR")
    if sys.platform != "win32":
        status = folder.stat() if folder.exists() else None
        if status is None or (status.st_uid == os.getuid() and not status.st_mode & 0o022):
            return folder
    return platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def is_offline() -> bool:
    """Whether OFFLINE forbids the course to fetch its data sets."""
    return _lookup("OFFLINE").lower() not in {"", "0", "false", "no", "off"}


def _base_dir() -> Path:
    home = platformdirs.user_config_path(_APPLICATION, appauthor=False) if IS_INSTALLED else _HERE
    return (home / Path(os.environ.get("BASE_DIR", "")).expanduser()).resolve()


def _lookup(name: str) -> str:
    if name in os.environ:
        return os.environ[name]
    env_file = _base_dir() / ".env"
    return _read_env_file(env_file).get(name, "") if env_file.is_file() else ""


def _read_env_file(path: Path) -> dict[str, str]:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    # On its own, dotenv passes over a line that it cannot parse, and reads "C:\temp" with a tab.
    for entry in parse_stream(StringIO(text)):
        if entry.error or (
            entry.key and (entry.value is None or set(entry.value) & set("\a\b\f\n\r\t\v"))
        ):
            raise ValueError(
                f"{path}, line {entry.original.line}: write NAME=value, "
                "and put a Windows path in single quotes or none."
            )
    return {key.upper(): value or "" for key, value in dotenv_values(stream=StringIO(text)).items()}
