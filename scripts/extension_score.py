"""Compares the names that sigtrail reads from an extension module with those of its import."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import extension_import
from extension_cache import CACHE, cached, digest
from extension_import import KINDS, PLUMBING, Parameter

HEADLINE = ("function", "class", "method")
OTHER_KINDS = ("module", "property", "enum value", "constant")
SCOPES = ("module", "class")
ASPECTS = ("overloads", "names", "kinds", "defaults")
# The kinds in a snapshot that can stand for each kind of an import.
SPELLINGS = {
    "method": ("function",),
    "property": ("property", "field"),
    "enum value": ("variable", "field"),
    "constant": ("variable", "field"),
}
WORD = re.compile(r'(?:[^\s"]|"(?:[^"\\]|\\.)*")+')


@dataclass
class Reported:
    kind: str
    target: str = ""
    is_open: bool = False
    signatures: list[list[Parameter]] = field(default_factory=list)


@dataclass
class Score:
    """`expected` and `right` count by kind of name, and by aspect of a signature."""

    expected: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    reported: int = 0
    false: int = 0
    silent: int = 0
    seconds: float = 0
    faults: list[str] = field(default_factory=list)

    def count(self, key: str, is_right: bool) -> None:
        self.expected[key] += 1
        self.right[key] += is_right

    def share(self, *keys: str) -> tuple[int, int]:
        return sum(self.right[key] for key in keys), sum(self.expected[key] for key in keys)

    def __add__(self, other: "Score") -> "Score":
        return Score(**{name: value + vars(other)[name] for name, value in vars(self).items()})


def link_tree(source: Path, target: Path, without: Sequence[str] = ()) -> None:
    """Hard-links the files of `source` into `target`, but for those with the given suffixes."""
    for file in source.rglob("*"):
        link = target / file.relative_to(source)
        if file.is_file() and file.suffix not in without and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            os.link(file, link)


def imported(path: str, folders: Sequence[Path], home: str = "") -> Any:
    """What importing the module shows, with only these cached folders installed."""
    script = Path(extension_import.__file__)

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=CACHE) as site:
            for each in folders:
                link_tree(each, Path(site))
            command = [sys.executable, "-I", "-S", "-B", str(script), site, path, home or path]
            command.append("names.json")
            subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)

    key = digest(script, path, home, [each.name for each in folders])
    return json.loads((cached(f"imports/{key}", fill) / "names.json").read_text())


def parse_snapshot(text: str) -> dict[str, Reported]:
    """The Python names that come from binaries."""
    names: dict[str, Reported] = {}
    path = None
    for line in text.splitlines():
        if not line.startswith(" "):
            path = None
        if not path and not (line.startswith("python ") and " origin=binary" in line):
            continue
        first, name, *rest = WORD.findall(line)
        name = name.strip('"')
        flags = [word for word in rest if "=" not in word]
        fields = dict(word.split("=", 1) for word in rest if "=" in word)
        if not path:
            path, kind = name, "property" if "property" in flags else flags[0]
            each = Reported(kind, fields.get("target", ""), "open" in flags)
            names.setdefault(path, each).signatures.append([])
        elif first == "field":
            names.setdefault(f"{path}.{name}", Reported("field"))
        elif first == "parameter":
            kind = next((each for each in KINDS if each in flags), "plain")
            names[path].signatures[-1].append((name, kind, "value" in fields))
    return names


def read(program: Path | str, folder: Path) -> tuple[dict[str, Reported], float]:
    """The names that sigtrail reads in a folder, none if it fails, and its seconds of CPU."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [str(program), "dump", "--evidence=python", "--no-cache", str(folder)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return parse_snapshot(done.stdout), seconds


def as_callers_see(signature: Sequence[Parameter]) -> list[Parameter]:
    """Drops the names that no call can use. The tools show an unnamed parameter as `arg0`."""
    found = []
    for name, kind, has_default in signature:
        if kind == "plain" and re.fullmatch(r"arg\d+|-", name):
            kind = "positional-only"
        found.append((name if kind in ("plain", "keyword-only") else "", kind, has_default))
    return found


def spell(overloads: Sequence[Sequence[Parameter]]) -> str:
    marks = dict(zip(KINDS, ("_", "", "*", "kw:", "**")))
    return " | ".join(
        "(" + ", ".join(marks[kind] + name + "=" * default for name, kind, default in each) + ")"
        for each in overloads
    )


def judge_signatures(score: Score, path: str, shown: Any, reported: Reported) -> None:
    sides = [list(map(as_callers_see, side)) for side in (shown, reported.signatures)]
    verdicts = [len(sides[0]) == len(sides[1])]
    for column in range(3):
        ours, theirs = (sorted([one[column] for one in each] for each in side) for side in sides)
        verdicts.append(ours == theirs)
    for aspect, is_right in zip(ASPECTS, verdicts):
        score.count(aspect, is_right)
    if not all(verdicts):
        score.faults.append(f"parameters: {path} has {spell(sides[0])}, not {spell(sides[1])}")


def home_of(path: str, aliases: dict[str, str]) -> str:
    """The path, with its owners under the names by which the import's walk entered them."""
    owner, _, name = path.rpartition(".")
    if not owner:
        return path
    owner = home_of(owner, aliases)
    return f"{aliases.get(owner, owner)}.{name}"


def resolve(each: Reported, names: dict[str, Reported]) -> Reported:
    for _ in names:
        if each.kind != "alias" or each.target not in names:
            break
        each = names[each.target]
    return each


def compare(truth: Any, names: dict[str, Reported], bulk: str = "") -> Score:
    """With `bulk`, a submodule, the names outside it are also counted as "rest"."""
    prefix = truth["home"] + "."
    ours = {
        home_of(path, truth["aliases"]): resolve(each, names)
        for path, each in names.items()
        if path.startswith(prefix) and not PLUMBING.fullmatch(path.rpartition(".")[2])
    }
    score = Score()
    for path, shown in sorted(truth["names"].items()):
        kind, found = shown["kind"], ours.get(path)
        is_found = found is not None and found.kind in SPELLINGS.get(kind, (kind,))
        score.count(kind, is_found)
        if shown["late"] and kind in HEADLINE:
            score.count("late", is_found)
        if bulk and kind in HEADLINE and not path.startswith(f"{bulk}."):
            score.count("rest", is_found)
        if not is_found:
            # The one kind of miss that a diff could take for a removal.
            owner = names.get(path.rpartition(".")[0])
            is_silent = bool(not found and owner and owner.kind in SCOPES and not owner.is_open)
            score.silent += is_silent
            notes = " (late)" * shown["late"] + " (silent)" * is_silent
            notes += f", read as {found.kind}" if found else ""
            score.faults.append(f"missed {kind}: {path}{notes}")
        elif found and shown["signatures"]:
            judge_signatures(score, path, shown["signatures"], found)
    attributes = {owner: set(each) for owner, each in truth["attributes"].items()}
    for path, each in sorted(ours.items()):
        owner, _, name = path.rpartition(".")
        score.reported += each.kind in HEADLINE
        if name not in attributes.get(owner, ()):
            score.false += each.kind in HEADLINE
            score.faults.append(f"false {each.kind}: {path}")
    return score
