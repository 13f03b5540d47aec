"""Runs a command and measures its time and memory, for scripts/bench and scripts/bench-index."""

import os
import subprocess
import tempfile
import time
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from unpacked import ROOT, WORK, call

SIGTRAIL = os.path.abspath(os.environ.get("SIGTRAIL", ROOT / "build/sigtrail"))


class Failed(Exception):
    """A command did not do its work, so its cost would mean nothing."""


@dataclass
class Command:
    words: list[str]
    statuses: Container[int] = (0,)  # those with which it has done its work
    environment: dict[str, str] = field(default_factory=dict)
    folder: Path = WORK


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def prepare() -> None:
    WORK.mkdir(exist_ok=True)
    if "SIGTRAIL" not in os.environ:
        call(ROOT / "scripts/run", "--version")


def sigtrail(*words: str | Path, cache: Path | None = None) -> Command:
    """A diff may find breaks, but a query that finds nothing has not done the work."""
    environment = {"SIGTRAIL_CACHE": str(cache)} if cache else {}
    return Command(
        [SIGTRAIL, *map(str, words)], (0, 1) if words[0] == "diff" else (0,), environment
    )


def require_success(command: Command, status: int, errors: bytes) -> None:
    if status not in command.statuses:
        said = errors.decode(errors="replace")[-1000:]
        raise Failed(f"{' '.join(command.words)} failed with status {status}\n{said}")


def output_of(command: Command) -> str:
    environment = os.environ | command.environment
    done = subprocess.run(command.words, cwd=command.folder, env=environment, capture_output=True)
    require_success(command, done.returncode, done.stderr)
    return done.stdout.decode()


def resident_kilobytes(process: int) -> int:
    """Summed over the process and its descendants; one that has just ended counts as none."""
    try:
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text().split()
        of_threads = Path(f"/proc/{process}/task").glob("*/children")
        children = [child for file in of_threads for child in file.read_text().split()]
        own = int(rollup[rollup.index("Pss:") + 1])
    except (OSError, ValueError):
        return 0
    return own + sum(resident_kilobytes(int(child)) for child in children)


def measure(command: Command, watch_memory: bool = False) -> Cost:
    environment, null = os.environ | command.environment, subprocess.DEVNULL
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command.words, cwd=command.folder, env=environment, stdout=null, stderr=errors
        )
        while True:
            ended, status, usage = os.wait4(process.pid, os.WNOHANG if watch_memory else 0)
            if ended:
                break
            peak = max(peak, resident_kilobytes(process.pid))
            time.sleep(min(0.002 + (time.perf_counter() - start) / 200, 0.2))
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        require_success(command, process.returncode, errors.read())
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak / 1024)


def database_megabytes(database: Path) -> float:
    """With its write-ahead log, if one is left."""
    return sum(file.stat().st_size for file in database.parent.glob(f"{database.name}*")) / 1e6


def folder_megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


@dataclass
class Site:
    cost: Cost
    index_megabytes: float
    page_megabytes: float


def publish(database: Path) -> Site:
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        cost = measure(sigtrail("site", "-o", name, "--db", database))
        index = folder_megabytes(Path(name, "histories"))
        if not index:
            raise Failed(f"site wrote no history of {database}")
        return Site(cost, index, folder_megabytes(Path(name)) - index)
