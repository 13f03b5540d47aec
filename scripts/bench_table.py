"""The rows of scripts/bench: how one is run, judged against its target and printed."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from bench_cost import Command, Cost, measure

QUERY_RUNS = 200  # a query takes milliseconds, so a few runs would measure noise
SLOW_SECONDS = 10  # what takes longer is not disturbed by being watched, and runs only once
HEADING = """\
| Work | Against | CPU s, sigtrail / peer | Wall s | Peak MB | Result | Target | Met |
|---|---|---|---|---|---|---|---|"""


@dataclass
class Target:
    """How many times less than the peer sigtrail is to take. A third means within 3×."""

    speedup: float = 0
    on_wall_clock: bool = False
    half_the_memory: bool = False
    most_megabytes: int | None = None
    most_seconds: float | None = None  # in place of a speedup

    def seconds(self, cost: Cost) -> float:
        return cost.wall if self.on_wall_clock else cost.cpu

    def __str__(self) -> str:
        clock = "wall time" if self.on_wall_clock else "CPU"
        if self.most_seconds:
            return f"under {self.most_seconds:g} s of {clock}"
        words = "" if self.speedup >= 1 else "at most "
        words += f"{spell_ratio(self.speedup)} {clock}"
        if self.half_the_memory:
            words += ", half the memory"
        if self.most_megabytes:
            words += f", under {self.most_megabytes} MB"
        return words


@dataclass
class Row:
    title: str
    ours: Command
    target: Target
    peer_name: str = ""
    peer: Command | None = None
    reset: Callable[[], None] = lambda: None  # before each run of the two sides
    follows_peer: bool = False  # our side works on what the peer's left
    is_query: bool = False


def spell_ratio(speedup: float) -> str:
    return f"{speedup:.3g}× less" if speedup >= 1 else f"{1 / speedup:.3g}× as much"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def verdict(misses: list[str]) -> str:
    return f"**no**: {', '.join(misses)}" if misses else "yes"


@dataclass
class Result:
    row: Row
    ours: Cost
    peer: Cost | None = None

    def speedup(self) -> float:
        assert self.peer
        return self.row.target.seconds(self.peer) / self.row.target.seconds(self.ours)

    def misses(self) -> list[str]:
        target = self.row.target
        if target.most_seconds:
            too_slow = target.seconds(self.ours) > target.most_seconds
        else:
            too_slow = self.speedup() < target.speedup
        halved = self.peer.megabytes / 2 if self.peer and target.half_the_memory else None
        allowed = halved or target.most_megabytes
        too_large = allowed is not None and self.ours.megabytes > allowed
        return ["time"] * too_slow + ["memory"] * too_large

    def __str__(self) -> str:
        row, costs = self.row, [self.ours, self.peer] if self.peer else [self.ours]
        return line(
            row.title,
            row.peer_name,
            " / ".join(f"{cost.cpu:.3g}" for cost in costs),
            " / ".join(f"{cost.wall:.3g}" for cost in costs),
            # A query ends before its memory can be sampled.
            "" if row.is_query else " / ".join(f"{cost.megabytes:.0f}" for cost in costs),
            spell_ratio(self.speedup()) if self.peer else f"{row.target.seconds(self.ours):.3g} s",
            str(row.target),
            verdict(self.misses()),
        )


@dataclass
class Size:
    title: str
    megabytes: float
    most_megabytes: float

    def __str__(self) -> str:
        figures = f"{self.megabytes:.1f} MB", f"under {self.most_megabytes:g} MB"
        misses = ["size"] * (self.megabytes >= self.most_megabytes)
        return line(self.title, "", "", "", "", *figures, verdict(misses))


@dataclass
class Unmeasured:
    title: str
    reason: str

    def __str__(self) -> str:
        return line(self.title, "", "", "", "", f"not measured: {self.reason}", "", "")


def median_cost(timed: list[Cost], watched: Cost) -> Cost:
    costs = timed or [watched]
    cpu = statistics.median(cost.cpu for cost in costs)
    return Cost(cpu, statistics.median(cost.wall for cost in costs), watched.megabytes)


def compare(row: Row, runs: int) -> Result:
    """Watching memory disturbs timing, so it has a run of its own, which also warms the disk."""
    sides = [row.peer, row.ours] if row.peer else [row.ours]
    row.reset()
    watched = [measure(side, watch_memory=True) for side in sides]
    repeated = [number for number, cost in enumerate(watched) if cost.wall < SLOW_SECONDS]
    if row.follows_peer and len(repeated) < len(sides):
        repeated = []
    timed: list[list[Cost]] = [[] for _ in sides]
    for _ in range(QUERY_RUNS if row.is_query else runs):
        row.reset()
        for number in repeated:
            timed[number].append(measure(sides[number]))
    *peer, ours = map(median_cost, timed, watched)
    return Result(row, ours, *peer)
