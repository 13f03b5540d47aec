"""Keeps wheels, builds and imports of extension modules, for the accuracy script and the tests."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sigtrail-extensions"
GLIBC_MINORS = range(17, 37)


def digest(*parts: object) -> str:
    """A short hash of the values. A path stands for its file's content."""
    values = [each.read_bytes() if isinstance(each, Path) else each for each in parts]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """A folder that is filled once, even by runs side by side, and is never left half full."""
    folder = CACHE / name
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            unfinished = folder.with_name(f".{folder.name}.unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            fill(unfinished)
            unfinished.rename(folder)
    return folder


def wheel(requirement: str, machine: str = "x86_64", shelf: str = "wheels") -> Path:
    """The unpacked wheel for CPython 3.11, without its dependencies."""
    platforms = ["1", "2010", "2014", *(f"_2_{minor}" for minor in GLIBC_MINORS)]
    command = [sys.executable, "-m", "pip", "install", "-q", "--root-user-action=ignore"]
    command += ["--no-deps", "--no-compile", "--only-binary=:all:", "--python-version=3.11"]
    command += [f"--platform=manylinux{each}_{machine}" for each in reversed(platforms)]
    return cached(
        f"{shelf}/{requirement.replace('==', '-')}-{machine}",
        lambda folder: subprocess.run([*command, f"--target={folder}", requirement], check=True),
    )
