"""The rows of scripts/bench that read or compare releases, and need no database."""

import itertools
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bench_peers as peers
from bench_cost import Command, Failed, output_of, sigtrail
from bench_table import Row, Target, Unmeasured
from python_environments import install_pins, python_in, top_level_modules
from unpacked import ROOT, WORK, call, conda, debian, unpacked, wheel

REPOSITORY_VARIABLE = "TRANSFORMER_ENGINE_REPOSITORY"

PARSE_TORCH_H = """
import ctypes, glob, sys
clang = ctypes.CDLL(max(glob.glob("/usr/lib/llvm-*/lib/libclang*.so.1")))
clang.clang_createIndex.restype = clang.clang_parseTranslationUnit.restype = ctypes.c_void_p
index, skip_bodies = ctypes.c_void_p(clang.clang_createIndex(0, 0)), 0x40
for side in sys.argv[1:]:
    api = f"{side}/include/torch/csrc/api/include"
    words = [word.encode() for word in ("-xc++", "-std=c++17", f"-I{side}/include", f"-I{api}")]
    header, arguments = f"{api}/torch/torch.h".encode(), (ctypes.c_char_p * 4)(*words)
    unit = clang.clang_parseTranslationUnit(index, header, arguments, 4, None, 0, skip_bodies)
    clang.clang_disposeTranslationUnit(ctypes.c_void_p(unit))
"""


def diff(*arguments: str | Path) -> Command:
    return sigtrail("diff", "--no-cache", *arguments)


def against(peer: str, title: str, old: Path, new: Path, target: Target, *options: str) -> Row:
    sides = old.resolve(), new.resolve()
    return Row(title, diff(*sides, *options), target, peer, peers.CHECKERS[peer](*sides))


def cuda() -> Row:
    """The peer cannot read the whole wheels, so both get the headers that it can."""
    ours: list[str | Path] = []
    theirs = ["-l", "cuda"]
    for side, version in (("old", "12.9.79"), ("new", "13.0.96")):
        header = next(conda("cuda-cudart-dev_linux-64", version).glob("targets/*/include/cuda.h"))
        library = next(conda("cuda-driver-dev_linux-64", version).glob("targets/**/libcuda.so"))
        descriptor = WORK / f"cuda-{side}.xml"
        descriptor.write_text(
            f"<version>{version}</version><headers>{header}</headers><libs>{library}</libs>"
        )
        ours += [f"--{side}", header, f"--{side}", library]
        theirs += [f"-{side}", str(descriptor)]
    title, peer = "CUDA driver API 12.9 → 13.0, headers", peers.abi_compliance_checker(*theirs)
    return Row(title, diff(*ours), Target(10), "abi-compliance-checker", peer)


def nccl(peer: str) -> Row:
    old, new = (conda("nccl", version) / "lib/libnccl.so" for version in ("2.27.3.1", "2.29.2.1"))
    return against(peer, "NCCL 2.27 → 2.29, DWARF", old, new, Target(10, half_the_memory=True))


def libstdcxx(peer: str) -> Row:
    folders = (debian(f"libstdc++6-{version}-dbg") for version in (11, 12))
    old, new = (next(folder.glob("usr/lib/*/debug/libstdc++.so.6")) for folder in folders)
    return against(peer, "libstdc++ 11 → 12, C++ DWARF", old, new, Target(20, half_the_memory=True))


def libpython(peer: str) -> Row:
    """Debian keeps only the revisions of its last point release and its last security update."""
    name = "libpython3.11-dbg"
    offers = subprocess.check_output(["apt-cache", "madison", name], text=True).splitlines()
    versions = [offer.split("|")[1].strip() for offer in offers]
    if not versions:
        raise Failed(f"apt does not offer {name}")
    folders = (debian(name, version) for version in (versions[-1], versions[0]))
    old, new = (next(folder.glob("usr/lib/*/libpython3.11d.so.1.0")) for folder in folders)
    title = f"libpython {versions[-1]} → {versions[0]}, DWARF"
    return against(peer, title, old, new, Target(5, half_the_memory=True))


def libtorch_symbols(peer: str) -> Row:
    """By default sigtrail also finds the library's operators, which the peer does not."""
    old, new = (conda("libtorch", each) / "lib/libtorch_cpu.so" for each in ("2.5.1", "2.6.0"))
    return against(
        peer,
        "libtorch_cpu.so 2.5.1 → 2.6.0, `--evidence symbols`",
        old,
        new,
        Target(40),
        "--evidence",
        "symbols",
    )


def libtorch() -> Row:
    """No other checker finishes, so the yardstick is what the compiler takes to read the API."""
    sides = [str(conda("libtorch", version)) for version in ("2.5.1", "2.6.0")]
    peer = Command([sys.executable, "-c", PARSE_TORCH_H, *sides])
    title, target = "libtorch 2.5.1 → 2.6.0, whole packages", Target(1 / 3, most_megabytes=2000)
    ours = diff("--old", sides[0], "--new", sides[1])  # as arguments, they would be two stacks
    return Row(title, ours, target, "libclang on both torch.h", peer)


def libtorch_of_wheel(version: str) -> Path:
    """The headers and CPU libraries of torch's wheel, since conda-forge skipped 2.5.0."""
    wanted = ("torch/include/", "torch/lib/libtorch_cpu.so", "torch/lib/libc10.so")

    def fill(folder: Path) -> None:
        options = ["--no-deps", "--no-cache-dir", "--only-binary=:all:", "--dest"]
        call("pip", "download", "-q", *options, folder, f"torch=={version}")
        (file,) = folder.iterdir()
        with zipfile.ZipFile(file) as archive:
            archive.extractall(folder, [n for n in archive.namelist() if n.startswith(wanted)])
        file.unlink()

    return unpacked(f"libtorch-of-wheel-{version}", fill) / "torch"


def libtorch_patch() -> Row:
    cache = WORK / "patch-cache"
    first, patch = (sigtrail("dump", libtorch_of_wheel(v), cache=cache) for v in ("2.5.0", "2.5.1"))
    return Row(
        "Reading libtorch 2.5.1 after 2.5.0, with the cache",
        patch,
        Target(5, on_wall_clock=True),
        "reading 2.5.0",
        first,
        reset=lambda: shutil.rmtree(cache, ignore_errors=True),
        follows_peer=True,
    )


def against_griffe(name: str, old: str, new: str, target: Target) -> Row:
    sides = wheel(name, old), wheel(name, new)
    return Row(f"{name} {old} → {new}", diff(*sides), target, "griffe", peers.griffe(name, *sides))


def transformers() -> Row:
    return against_griffe("transformers", "4.57.6", "5.0.0", Target(200, half_the_memory=True))


def transformers_alone() -> Row:
    row = transformers()
    return Row(row.title, row.ours, Target(most_seconds=1))


def extension() -> Row:
    """Other tools learn a module's names by importing it, so that is shown for scale."""
    module = wheel("triton", "3.3.1") / "triton/_C/libtriton.so"
    script = f"import sys; sys.path.insert(0, {str(module.parent)!r}); import libtriton"
    peer = Command([sys.executable, "-c", script])
    ours = sigtrail("dump", "--no-cache", "--evidence", "python", module)
    title = f"triton 3.3.1, the names of a {module.stat().st_size / 1e6:.0f} MB extension module"
    return Row(title, ours, Target(most_seconds=1), "importing it", peer)


def doctor() -> Row:
    """The other way to learn whether an environment works."""
    corpus = tomllib.loads((ROOT / "tests/packages/environments.toml").read_text())["environment"]
    large = next(each for each in corpus if each["title"] == "healthy-large-ml")
    site = install_pins(large["title"], large["pins"])
    peer = Command(python_in(site, f"import {', '.join(top_level_modules(site))}"))
    output_of(peer)  # writes the bytecode
    title, target = f"`doctor`, {len(large['pins'])} packages", Target(4, most_megabytes=500)
    return Row(title, sigtrail("doctor", site), target, "importing them", peer)


def check() -> Row | Unmeasured:
    """Each run sees an edit that the cache has not. The clone is only read, never built."""
    tag, name = "v2.18", "transformer-engine-v2.18"
    title = f"`check` of Transformer Engine {tag[1:]} after one header is edited, with the cache"
    repository = os.environ.get(REPOSITORY_VARIABLE, "")
    if not repository and not (WORK / name).exists():
        return Unmeasured(title, f"set `{REPOSITORY_VARIABLE}` to its path or URL")
    source = os.path.abspath(repository) if os.path.exists(repository) else repository
    try:
        clone = unpacked(name, lambda folder: call("git", "clone", "-qn", "--", source, folder))
    except subprocess.CalledProcessError:
        return Unmeasured(title, "its repository could not be cloned")
    call("git", "-C", clone, "checkout", "-qf", tag)
    call("git", "-C", clone, "clean", "-qfdx")
    cache = WORK / "check-cache"
    shutil.rmtree(cache, ignore_errors=True)
    init, ours = (replace(sigtrail(each, cache=cache), folder=clone) for each in ("init", "check"))
    header = clone / "transformer_engine/common/include/transformer_engine/softmax.h"
    original, numbers = header.read_text(), itertools.count()

    def edit() -> None:
        header.write_text(f"{original}void nvte_added_{next(numbers)}(int count);\n")

    output_of(init)
    edit()
    if "nvte_added_0" not in output_of(ours):
        raise Failed("check did not report the edit")
    return Row(title, ours, Target(on_wall_clock=True, most_seconds=0.5), reset=edit)


def two_jobs(make: Callable[[], Row]) -> Row:
    row = make()
    ours, peer = (replace(row.ours, words=[*row.ours.words, "-j", jobs]) for jobs in "21")
    return Row(f"{row.title}, `-j 2`", ours, Target(1.7, on_wall_clock=True), "`-j 1`", peer)
