"""The databases of scripts/bench. Each is kept until the program that built it changes."""

import shutil
from collections.abc import Callable
from pathlib import Path

from bench_cost import SIGTRAIL, Command, output_of, sigtrail
from extension_cache import digest
from generated import shared_names, write_release
from unpacked import WORK, unpacked, wheel

# Arguments of `sigtrail track --latest-patch`.
WHOLE_TORCH = "torch --since 2.4 --until 2.8"
TORCH = f"{WHOLE_TORCH} --evidence symbols,python"
BESIDE_TORCH = [
    "transformers --since 4.29 --until 5.0.0",
    "cuda --since 11.8 --until 13.0",
    "conda:nccl --since 2.14 --until 2.29.2.1",
]
LONG_HISTORY = "transformers --since 4.0 --until 5.13"

GENERATED_PACKAGES = 200
GENERATED_RELEASES = 4


def built(name: str, fill: Callable[[Path], object], anew: bool = False) -> Path:
    program, stamp = digest(Path(SIGTRAIL)), WORK / name / "built-by"
    if anew or not stamp.exists() or stamp.read_text() != program:
        shutil.rmtree(stamp.parent, ignore_errors=True)

    def fill_folder(folder: Path) -> None:
        folder.mkdir()
        fill(folder / "history.db")
        (folder / stamp.name).write_text(program)

    return unpacked(name, fill_folder) / "history.db"


def track(history: str, database: Path, cache: Path, *options: str) -> Command:
    """The cache is the script's own, so that no other run of `track` trims its downloads."""
    options += ("--latest-patch", "--cache-size", "50000", "--db", str(database))
    return sigtrail("track", *history.split(), *options, cache=cache)


def store(history: str, database: Path) -> None:
    output_of(track(history, database, WORK / "history-downloads", "--no-cache"))


def torch() -> Path:
    return built("torch-database", lambda database: store(TORCH, database))


def whole_torch() -> Path:
    return built("whole-torch-database", lambda database: store(WHOLE_TORCH, database))


def mixed() -> Path:
    first = torch()

    def fill(database: Path) -> None:
        shutil.copy(first, database)
        for history in BESIDE_TORCH:
            store(history, database)

    return built("mixed-database", fill)


def one_release() -> Path:
    add = ["add", "--no-cache", str(wheel("transformers", "5.0.0"))]
    add += ["--package", "transformers", "--version", "5.0.0", "--db"]
    return built("one-release-database", lambda database: output_of(sigtrail(*add, database)))


def track_long_history(database: Path) -> Command:
    """With every wheel downloaded, and nothing else in the cache."""

    def download(cache: Path) -> None:
        cache.mkdir()
        output_of(track(LONG_HISTORY, cache / "unused/history.db", cache, "--no-cache"))

    cache = unpacked("long-history-downloads", download)
    for part in cache.iterdir():
        if part.name != "downloads":
            shutil.rmtree(part)
    return track(LONG_HISTORY, database, cache)


def long_history(run: Callable[[Command], object] = output_of, anew: bool = False) -> Path:
    return built("long-history-database", lambda file: run(track_long_history(file)), anew)


def generated() -> Path:
    def fill(database: Path) -> None:
        folder = database.parent / "release"
        for package in range(GENERATED_PACKAGES):
            for version in range(GENERATED_RELEASES):
                write_release(folder, shared_names(package, version))
                release = ["--package", f"pkg{package}", "--version", f"1.{version}"]
                output_of(sigtrail("add", "--no-cache", folder, *release, "--db", database))
                shutil.rmtree(folder)

    return built("generated-database", fill)
