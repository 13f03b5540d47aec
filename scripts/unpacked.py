"""Gets packages and peers by name, for the scripts that measure. They are kept in build-bench/."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-bench"


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=WORK, stdout=sys.stderr)


def debian_tool(program: str, package: str) -> str:
    if not shutil.which(program):
        call(*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "install", "-qqy", package)
    return program


def unpacked(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that `fill` makes once. An interrupted run leaves no half of it."""
    folder, unfinished = WORK / name, WORK / f"{name}.unfinished"
    if not folder.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        fill(unfinished)
        unfinished.rename(folder)
    return folder


def wheel(name: str, version: str) -> Path:
    def fill(folder: Path) -> None:
        options = ["--no-deps", "--no-compile", "--only-binary=:all:", "--target"]
        call("pip", "install", "-q", *options, folder, f"{name}=={version}")

    return unpacked(f"{name}-{version}", fill)


def smallest_build(name: str, version: str) -> str:
    search = ["micromamba", "search", "-c", "conda-forge", "--json", f"{name}=={version}"]
    builds = json.loads(subprocess.check_output(search))["result"]["pkgs"]
    return str(min(builds, key=lambda build: int(build["size"]))["build"])


def conda(name: str, version: str, build: str = "") -> Path:
    def fill(folder: Path) -> None:
        spec = f"{name}={version}={build or smallest_build(name, version)}"
        create = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge", "-p"]
        call("env", "CONDA_OVERRIDE_CUDA=13", *create, folder, spec)  # there may be no GPU

    return unpacked(f"{name}-{version}-{build}".rstrip("-"), fill)


def debian(name: str, version: str = "") -> Path:
    def fill(folder: Path) -> None:
        call("apt-get", "download", "-qq", f"{name}={version}" if version else name)
        for package in WORK.glob(f"{name}_*.deb"):
            call("dpkg-deb", "-x", package, folder)
            package.unlink()

    return unpacked(f"{name}-{version}".rstrip("-"), fill)


def debian_unstable(name: str) -> Path:
    """The newest build and all that it depends on, from this system's Debian mirror.

    apt keeps its state in the folder, so nothing changes on the system.
    """

    def fill(folder: Path) -> None:
        ask = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
        mirrors = subprocess.check_output(ask, text=True).split()
        if not mirrors:
            raise FileNotFoundError("apt has no Debian mirror")
        apt = folder / "apt"
        for part in ("lists/partial", "cache/archives/partial", "none"):
            (apt / part).mkdir(parents=True)
        keys = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
        (apt / "sources.list").write_text(f"deb {keys} {mirrors[0]} unstable main\n")
        (apt / "status").touch()
        places = {
            "Etc::SourceList": "sources.list",
            "Etc::SourceParts": "none",
            "State::Lists": "lists",
            "State::status": "status",
            "Cache": "cache",
        }
        options = [f"-oDir::{key}={apt / place}" for key, place in places.items()]
        call("apt-get", "-qq", *options, "update")
        call("apt-get", "-qq", *options, "install", "-d", "--no-install-recommends", name)
        for package in apt.glob("cache/archives/*.deb"):
            call("dpkg-deb", "-x", package, folder)
        shutil.rmtree(apt)

    return unpacked(f"{name}-unstable", fill)


def python_tool(name: str, version: str) -> Path:
    """A folder for PYTHONPATH, with the package and its dependencies."""

    def fill(folder: Path) -> None:
        call(sys.executable, "-m", "pip", "install", "-q", "--target", folder, f"{name}=={version}")

    return unpacked(f"{name}-{version}-tool", fill)
