"""What really breaks between two importable releases, and whether a report of sigtrail agrees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from python_environments import Side

Facts = dict[str, Any]
Call = tuple[int, tuple[str, ...]]  # how many positional arguments, and which keywords
REMOVALS = ("-removed", "-moved", "definition-renamed", "import-fails")
OF_PARAMETERS = ("parameter-", "default-removed")


@dataclass
class Parameters:
    facts: Facts

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, kind, _ in self.facts["parameters"] if kind in kinds]

    @cached_property
    def positions(self) -> list[str]:
        return self.of_kind("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")

    @cached_property
    def keywords(self) -> list[str]:
        return self.of_kind("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")

    @cached_property
    def defaults(self) -> dict[str, str | None]:
        return {name: value for name, kind, value in self.facts["parameters"] if kind[0] != "V"}

    @cached_property
    def fewest(self) -> int:
        return sum(self.defaults[name] is None for name in self.of_kind("POSITIONAL_ONLY"))

    def call(self, count: int, wanted: Iterable[str] = ()) -> Call:
        """With the required and the wanted parameters that `count` leaves open, by keyword."""
        free = [name for name in self.keywords if name not in self.positions[:count]]
        return count, tuple(n for n in free if n in wanted or self.defaults[n] is None)

    def witnesses(self) -> dict[Call, str]:
        """Calls that use each way of passing each parameter, and that parameter."""
        calls = {self.call(self.fewest): ""}
        for count in range(self.fewest + 1, len(self.positions) + 1):
            calls[self.call(count)] = self.positions[count - 1]
        for name in self.keywords:
            calls.setdefault(self.call(self.fewest, [name]), name)
        # A decorator may show as keyword-only what it still takes by position.
        hidden = self.of_kind("KEYWORD_ONLY") if self.facts["wrappers"] else []
        for count, name in enumerate(hidden, len(self.positions) + 1):
            calls[count, ()] = name
        for name in self.of_kind("VAR_POSITIONAL"):
            calls[self.call(len(self.positions) + 8)] = name
        for name in self.of_kind("VAR_KEYWORD"):
            count, keywords = self.call(self.fewest)
            calls[count, (*keywords, "any_other")] = name
        return calls


def rebound(old: Parameters, new: Parameters, count: int) -> set[str]:
    """The parameters on both ends of a positional argument that now goes to another one."""
    return {
        name
        for before, after in zip(old.positions[:count], new.positions)
        if before != after and (before in new.keywords or after in old.keywords)
        for name in (before, after)
    }


def shape(facts: Facts) -> object:
    listed = [(name, kind, value is None) for name, kind, value in facts["parameters"]]
    return listed, facts["wrappers"]


@dataclass
class Break:
    paths: list[str] = field(default_factory=list)
    parameters: set[str] | None = None  # those to blame, if it is calls that break


class Truth:
    def __init__(self, old: Side, new: Side) -> None:
        self.sides = old, new
        self.old: dict[str, Facts] = old.ask("walk", [None])[0].copy()
        for side in self.sides:
            if not side.ask("describe", [side.module])[0].get("imports"):
                raise ImportError(f"{side.module} cannot be imported from {side.folder}")
        self.public = list(self.old)
        self.new: dict[str, Facts] = {}
        self.blamed: dict[str, set[str]] = {}

    def learn(self, changes: list[Facts]) -> None:
        """Describes on both sides what is public or reported, and tries calls where they differ."""
        wanted = sorted({*self.public, *(path for each in changes for path in paths_of(each))})
        for side, known in zip(self.sides, (self.old, self.new)):
            missing = [path for path in wanted if path not in known]
            known.update(zip(missing, side.ask("describe", missing)))
        tried = [
            (path, call, name)
            for path in self.changed(wanted)
            for call, name in Parameters(self.old[path]).witnesses().items()
        ]
        for change in changes:  # a decorator may take a keyword that no signature shows
            path, name = subject_of(change), change["member"]
            if change["kind"] == "parameter-removed" and self.are_callable(path):
                old = Parameters(self.old[path])
                count, keywords = old.call(old.fewest)
                tried += [] if name in old.defaults else [(path, (count, (*keywords, name)), name)]
        outcomes = self.bind([(path, call) for path, call, _ in tried])
        for (path, call, name), (bound, binds) in zip(tried, outcomes):
            old, new = Parameters(self.old[path]), Parameters(self.new[path])
            blamed = rebound(old, new, call[0]) if bound else set()
            if bound and new.of_kind("VAR_POSITIONAL") and old.defaults:  # taken from *args
                blamed |= {*new.positions[len(old.positions) : call[0]]}
            if bound and not binds:
                given = {*new.positions[: call[0]], *call[1]}
                blamed |= {name, *old.positions[len(new.positions) : call[0]]}
                blamed |= {each for each in call[1] if each not in new.keywords}
                blamed |= {each for each in call[1] if each in new.positions[: call[0]]}
                blamed |= {n for n, value in new.defaults.items() if not value and n not in given}
            if blamed:
                self.blamed.setdefault(path, set()).update(blamed)

    def are_callable(self, path: str) -> bool:
        return "parameters" in self.old[path] and "parameters" in self.new[path]

    def changed(self, paths: Iterable[str]) -> list[str]:
        """Those that both sides can call, and whose parameters or decorators differ."""
        both = filter(self.are_callable, paths)
        return [path for path in both if shape(self.old[path]) != shape(self.new[path])]

    def bind(self, calls: list[tuple[str, Call]]) -> list[tuple[bool, bool]]:
        subjects = [[path, *call] for path, call in calls]
        old, new = (side.ask("bind", subjects) for side in self.sides)
        return [(bool(bound) and binds is not None, bool(binds)) for bound, binds in zip(old, new)]

    def is_lost(self, path: str) -> bool:
        old, new = self.old[path], self.new[path]
        lost_module = old.get("imports") and new["kind"] != "unknown" and not new.get("imports")
        return bool(lost_module) or (
            old["kind"] not in ("absent", "unknown") and new["kind"] == "absent"
        )

    def breaks(self) -> list[Break]:
        """One for each lost module, definition or member, and each callable that loses a call."""
        lost = {path for path in self.public if self.is_lost(path)}
        found: dict[object, Break] = {}
        for path in self.public:
            old, new = self.old[path], self.new[path]
            if any(parent in lost for parent in parents(path)):
                continue
            if path in lost:
                found.setdefault(old["id"], Break()).paths.append(path)
            elif path in self.blamed:
                key = tuple(each.get("constructor", each["id"]) for each in (old, new))
                found.setdefault(key, Break([], self.blamed[path])).paths.append(path)
        return list(found.values())


def parents(path: str) -> list[str]:
    parts = path.split(".")
    return [".".join(parts[:count]) for count in range(len(parts) - 1, 0, -1)]


def subject_of(change: Facts) -> str:
    """The path that a finding is about."""
    name = str(change["name"]).removesuffix(".__init__")
    is_attribute = change["kind"] in ("attribute-removed", "field-removed") and change["member"]
    return f"{name}.{change['member']}" if is_attribute else name


def paths_of(change: Facts) -> list[str]:
    subject = subject_of(change)
    return [subject, *parents(subject)[:1], *change["affects"]]


def is_true(truth: Truth, change: Facts) -> bool | None:
    """None if the interpreter cannot tell, as without a module's optional dependency."""
    path, kind, member = subject_of(change), change["kind"], change["member"]
    old, new = truth.old[path], truth.new[path]
    if "unknown" in (old["kind"], new["kind"]):
        return None
    if old["kind"] == "absent":
        return False
    if kind == "field-removed":
        return truth.is_lost(path) or member in truth.blamed.get(parents(path)[0], ())
    if kind.startswith(OF_PARAMETERS):
        if "parameters" not in old or "parameters" not in new:
            return None
        if not Parameters(new).defaults and len(new["parameters"]) == 2:
            return None  # (*args, **kwargs) binds whatever the function then refuses
        if kind == "parameter-removed" and member in Parameters(new).keywords:
            return False
        if member in truth.blamed.get(path, ()) or (not member and path in truth.blamed):
            return True
        # Binding does not show whether a new name in an old position means something else.
        places = zip(Parameters(old).positions, Parameters(new).positions)
        is_replaced = any(member in pair and pair[0] != pair[1] for pair in places)
        return None if is_replaced and kind != "parameter-renamed" else False
    if kind == "base-removed":
        had, has = ({base.rpartition(".")[2] for base in f.get("bases", ())} for f in (old, new))
        return bool(had - has)
    if kind == "abstract-method-added":
        holder = truth.new[parents(path)[0]]
        return path.rpartition(".")[2] in holder.get("abstract", ())
    if kind == "setter-removed":
        return new.get("writable") is False and old.get("writable", True)
    fact = {"async-changed": "async", "instance-required": "static"}.get(kind, "kind")
    return truth.is_lost(path) if kind.endswith(REMOVALS) else old.get(fact) != new.get(fact)


def verdict_on(truth: Truth, change: Facts) -> bool | None:
    path = subject_of(change)
    if change["kind"] == "abstract-method-added" and truth.old[path]["kind"] == "absent":
        holder = truth.new[parents(path)[0]]
        return path.rpartition(".")[2] in holder["abstract"] if "abstract" in holder else None
    return is_true(truth, change)


def missed_breaks(truth: Truth, changes: list[Facts]) -> list[Break]:
    """A finding stands for the other paths of its definition, and for classes that inherit it."""
    removed, altered, rebased = set(), set(), set()
    for change in changes:
        path = subject_of(change)
        names = {path, truth.old[path].get("id", path)}
        if change["kind"] in ("base-removed", "declaration-kind-changed"):
            rebased |= names
        elif change["kind"] == "field-removed":
            altered.add(truth.old[parents(path)[0]].get("id"))
            removed |= names
        elif change["kind"].startswith(OF_PARAMETERS) or not change["kind"].endswith(REMOVALS):
            altered |= names | {truth.old[path].get("constructor", path)}
            removed |= {f"{name}.{change['member']}" for name in names}  # a dataclass's field
        else:
            removed |= {path, *change["affects"]} | (names if truth.is_lost(path) else set())

    def is_reported(path: str, of_calls: bool) -> bool:
        facts, holder = truth.old[path], truth.old.get(path.rpartition(".")[0], {})
        leaf = path.rpartition(".")[2]
        names = {path, facts["id"], *(f"{base}.{leaf}" for base in holder.get("bases", ()))}
        if of_calls:
            return not (altered | rebased).isdisjoint({*names, *facts.get("bases", ())})
        return not removed.isdisjoint({*names, *parents(path)}) or not rebased.isdisjoint(
            holder.get("bases", ())
        )

    return [
        each
        for each in truth.breaks()
        if not any(is_reported(path, each.parameters is not None) for path in each.paths)
    ]
