"""Generates calls to what changed, and compares compat's answer with how CPython binds them."""

import random
from dataclasses import dataclass

from python_truth import Call, Parameters, Truth, parents, rebound

CALLS_EACH, MOST_CALLABLES = 4, 400


@dataclass
class Use:
    path: str
    call: Call
    source: str  # of the object, if the path is a method's
    outcome: str = ""  # fails, rebinds, same or unclear


def random_call(parameters: Parameters, chance: random.Random) -> Call:
    most = min(len(parameters.positions), chance.choice([2, 4, 64]))
    count = chance.randint(parameters.fewest, max(most, parameters.fewest))
    wanted = chance.sample(parameters.keywords, min(len(parameters.keywords), chance.randint(0, 3)))
    return parameters.call(count, wanted)


def spell(truth: Truth, path: str) -> tuple[str, str]:
    """The import that a path needs, and its name after that."""
    modules = (each for each in parents(path) if truth.old.get(each, {}).get("imports"))
    module = next(modules, path.partition(".")[0])
    name = path.removeprefix(f"{module}.")
    return f"from {module} import {name.partition('.')[0]}", name


def generate(truth: Truth) -> list[Use]:
    """A method's object comes from a function that is annotated to return it, if there is one."""
    chance = random.Random(0)
    kept = [path for path in truth.public if truth.new[path]["kind"] not in ("absent", "unknown")]
    makers = {
        truth.old[path]["result"]: path
        for path in kept
        if truth.old[path].get("static") and truth.old[path].get("result")
        if truth.old[path]["result"] == truth.new[path].get("result")
        if not truth.old[path]["async"]
    }
    longest_first = sorted(truth.changed(kept), key=lambda path: -path.count("."))
    changed = list({truth.old[path]["id"]: path for path in longest_first}.values())
    uses = []
    for path in chance.sample(changed, min(len(changed), MOST_CALLABLES)):
        holder = parents(path)[0]
        is_method = truth.old[path].get("static") is False
        source = makers.get(truth.old[holder]["id"], holder) if is_method else ""
        calls = {random_call(Parameters(truth.old[path]), chance) for _ in range(CALLS_EACH)}
        uses += [Use(path, call, source) for call in sorted(calls)]
    for use, (bound, binds) in zip(uses, truth.bind([(use.path, use.call) for use in uses])):
        use.outcome = "unclear" if not bound else outcome_of(truth, use) if binds else "fails"
    return uses


def outcome_of(truth: Truth, use: Use) -> str:
    """For a call that binds on both sides."""
    old, new = Parameters(truth.old[use.path]), Parameters(truth.new[use.path])
    count, keywords = use.call
    if rebound(old, new, count):
        return "rebinds"
    # Binding does not show whether a new name is a new meaning, what **kwargs does with a keyword,
    # or whether another default gives another result.
    omitted = old.defaults.keys() & new.defaults.keys() - {*keywords, *old.positions[:count]}
    is_unclear = (
        old.positions[:count] != new.positions[:count]
        or any(name not in new.keywords for name in keywords)
        or any(old.defaults[name] != new.defaults[name] for name in omitted)
    )
    return "unclear" if is_unclear else "same"


def consumer(truth: Truth, uses: list[Use]) -> str:
    """Four lines for each use, of which the last is its call."""
    lines = []
    for number, use in enumerate(uses):
        statement, name = spell(truth, use.source or use.path)
        arguments = ["x"] * use.call[0] + [f"{keyword}=x" for keyword in use.call[1]]
        lines += [f"def use_{number}(x, args, kwargs):", f"    {statement}"]
        lines.append(f"    it = {name}(*args, **kwargs)" if use.source else "")
        callee = f"it.{use.path.rpartition('.')[2]}" if use.source else name
        lines.append(f"    {callee}({', '.join(arguments)})")
    return "\n".join(lines) + "\n"
