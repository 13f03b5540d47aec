"""Builds the sources in tests/extensions/ as stripped modules, in many ways."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from extension_cache import ROOT, cached, digest, wheel
from extension_score import Score, compare, imported, read

SOURCES = ROOT / "tests/extensions"
MODULE = "kit._ext"
PYTHON_HEADERS = Path("/usr/include/python3.11")
PYTHON_CONFIG = "/usr/include/x86_64-linux-gnu/python3.11/pyconfig.h"
SOURCE_FILES = {
    "c": "with_c_api.c",
    "pybind11": "with_pybind11.cpp",
    "nanobind": "with_nanobind.cpp",
    "cython": "with_cython.pyx",
}
# The other versions, pybind11 2.10 and Cython 0.29, are Debian's.
WHEELS = {
    ("pybind11", "2.13"): "pybind11==2.13.6",
    ("pybind11", "3.1"): "pybind11==3.1.0",
    ("nanobind", "2.9"): "nanobind==2.9.2",
    ("nanobind", "3.1"): "nanobind==3.1.0",
    ("cython", "3.0"): "cython==3.0.12",
    ("cython", "3.3"): "cython==3.3.2",
}
C_FLAVOURS: dict[str, list[str]] = {
    "static": [],
    "phases": ["-DMULTI_PHASE"],
    "limited": ["-DPy_LIMITED_API=0x030b0000"],
}

# TOOL-FLAVOUR-COMPILER-LEVEL-MACHINE. Each tool meets each value of each, though not each
# combination. A flavour's first build is imported for those that cannot be.
MATRIX = """
c-static-gcc-O2-x86_64
c-static-clang-O0-x86_64
c-static-clang-O3-aarch64
c-phases-gcc-O1-x86_64
c-phases-clang-lto-x86_64
c-phases-gcc-O0-aarch64
c-limited-clang-O2-x86_64
c-limited-gcc-Os-x86_64
c-limited-gcc-O2-aarch64
pybind11-2.10-gcc-O1-x86_64
pybind11-2.10-clang-O2-x86_64
pybind11-2.10-gcc-O0-x86_64
pybind11-2.10-clang-Os-aarch64
pybind11-2.13-gcc-O2-x86_64
pybind11-2.13-gcc-lto-x86_64
pybind11-2.13-clang-O0-x86_64
pybind11-2.13-gcc-O2-aarch64
pybind11-3.1-gcc-O3-x86_64
pybind11-3.1-gcc-Os-x86_64
pybind11-3.1-clang-lto-x86_64
pybind11-3.1-gcc-lto-aarch64
nanobind-2.9-gcc-Os-x86_64
nanobind-2.9-clang-O2-x86_64
nanobind-2.9-gcc-O0-x86_64
nanobind-2.9-gcc-lto-x86_64
nanobind-2.9-gcc-Os-aarch64
nanobind-3.1-gcc-O3-x86_64
nanobind-3.1-clang-O1-x86_64
nanobind-3.1-clang-lto-x86_64
nanobind-3.1-clang-O2-aarch64
cython-0.29.unbound-gcc-O2-x86_64
cython-0.29.unbound-clang-O2-aarch64
cython-0.29.bound-clang-O0-x86_64
cython-3.0.bound-gcc-O3-x86_64
cython-3.0.bound-gcc-O2-aarch64
cython-3.0.unbound-clang-Os-x86_64
cython-3.3.bound-gcc-O1-x86_64
cython-3.3.bound-clang-lto-x86_64
cython-3.3.bound-gcc-O1-aarch64
cython-3.3.bound-gcc-O0-x86_64
cython-3.3.unbound-gcc-O2-x86_64
""".split()


class Build(NamedTuple):
    """`flavour` is a key of C_FLAVOURS or the tool's version; Cython's ends in its binding."""

    tool: str
    flavour: str
    compiler: str
    level: str
    machine: str

    @property
    def version(self) -> str:
        return ".".join(self.flavour.split(".")[:2])

    def tool_folder(self) -> Path | None:
        requirement = WHEELS.get((self.tool, self.version))
        return wheel(requirement) if requirement else None


def compiler_command(build: Build) -> list[str]:
    is_cxx = SOURCE_FILES[build.tool].endswith(".cpp")
    if build.compiler == "gcc":
        command = [f"{build.machine}-linux-gnu-{'g++' if is_cxx else 'gcc'}"]
    else:
        command = ["clang++" if is_cxx else "clang", f"--target={build.machine}-linux-gnu"]
        command.append("-fuse-ld=lld")
    command += ["-std=c++17", "-fvisibility=hidden"] if is_cxx else []
    command += ["-O2", "-flto"] if build.level == "lto" else [f"-{build.level}"]
    command += [] if build.level == "O0" else ["-DNDEBUG"]
    return [*command, "-shared", "-fPIC", "-s", f"-I{PYTHON_HEADERS}"]


def commands(build: Build) -> list[list[str]]:
    """To run in a copy of the sources. They leave the module in `module.so`."""
    source, folder = SOURCE_FILES[build.tool], build.tool_folder()
    command = [*compiler_command(build), "-I.", "-o", "module.so"]
    if build.tool == "c":
        return [[*command, source, *C_FLAVOURS[build.flavour]]]
    if build.tool == "cython":
        cython = ["/usr/bin/python3", "-B", str(folder / "cython.py")] if folder else ["cython3"]
        return [
            ["install", "-D", "/dev/null", "kit/__init__.py"],
            ["cp", source, "kit/_ext.pyx"],
            [*cython, f"-Xbinding={build.flavour.endswith('.bound')}", "kit/_ext.pyx"],
            [*command, "kit/_ext.c"],
        ]
    command += [source, f"-I{folder}/{build.tool}/include"] if folder else [source]
    if build.tool == "nanobind":
        # As its CMake does. A release build has few of the messages.
        command += [f"{folder}/nanobind/src/nb_combined.cpp", "-fno-strict-aliasing"]
        command += [f"-I{folder}/nanobind/ext/robin_map/include"]
        if build.level != "O0":
            command += ["-DNB_COMPACT_ASSERTIONS", "-ffunction-sections", "-Wl,--gc-sections"]
    return [command]


def built(name: str) -> Path:
    """A folder with the package `kit`, which has nothing but the module."""
    build = Build(*name.split("-"))

    def fill(folder: Path) -> None:
        tag = "abi3" if build.flavour == "limited" else f"cpython-311-{build.machine}-linux-gnu"
        (folder / "kit").mkdir()
        (folder / "kit/__init__.py").touch()
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(SOURCES, scratch, dirs_exist_ok=True)
            # The two machines agree in all that an extension takes from this header.
            config = Path(scratch, "aarch64-linux-gnu/python3.11/pyconfig.h")
            config.parent.mkdir(parents=True)
            config.symlink_to(PYTHON_CONFIG)
            for command in commands(build):
                subprocess.run(["nice", *command], cwd=scratch, check=True)
            shutil.move(Path(scratch, "module.so"), folder / f"kit/_ext.{tag}.so")

    sources = SOURCES / SOURCE_FILES[build.tool], SOURCES / "shapes.hpp"
    return cached(f"builds/{name}-{digest(*sources, commands(build))}", fill)


def importable(name: str) -> str:
    """The build itself, or an x86-64 one of the same source and tool."""
    if name.endswith("x86_64"):
        return name
    return next(each for each in MATRIX if each.split("-")[:2] == name.split("-")[:2])


def judge_build(program: Path | str, name: str) -> Score:
    truth = imported(MODULE, [built(importable(name))])
    names, seconds = read(program, built(name))
    return compare(truth, names) + Score(seconds=seconds)
