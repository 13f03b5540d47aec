"""Random pairs of signatures, whose verdicts CPython judges by really making the calls."""

import random
from collections import defaultdict
from itertools import combinations

from harness import Sigtrail, write_files

PAIRS = 4000
NAMES = "abcde"
POSITIONAL_ONLY, EITHER, REST, KEYWORD_ONLY, KEYWORDS = KINDS = range(5)
STARS = {REST: "*", KEYWORDS: "**"}


def random_parameter(rng, name):
    return name, rng.choices(KINDS, (2, 5, 1, 2, 1))[0], rng.random() < 0.5


def random_parameters(rng):
    return [random_parameter(rng, name) for name in rng.sample(NAMES, rng.randint(0, 4))]


def mutate(rng, parameters):
    """Removes, adds, renames, moves or otherwise changes one parameter."""
    parameters = list(parameters)
    fresh = random_parameter(rng, rng.choice(NAMES))
    at = rng.randint(0, len(parameters))
    if at == len(parameters):
        parameters.insert(rng.randint(0, at), fresh)
        return parameters
    name, kind, optional = taken = parameters.pop(at)
    changed = [(fresh[0], kind, optional), (name, fresh[1], optional), (name, kind, not optional)]
    place, replacement = rng.choice(
        [(at, []), (rng.randint(0, at), [taken]), *((at, [each]) for each in changed)]
    )
    parameters[place:place] = replacement
    return parameters


def signature(parameters):
    groups = [
        [
            STARS.get(kind, "") + name + "=None" * (optional and kind not in STARS)
            for name, its_kind, optional in parameters
            if its_kind == kind
        ]
        for kind in KINDS
    ]
    if groups[POSITIONAL_ONLY]:
        groups[POSITIONAL_ONLY].append("/")
    if groups[KEYWORD_ONLY] and not groups[REST]:
        groups[REST].append("*")
    return ", ".join(sum(groups, []))


def define(text):
    scope = {}
    exec(f"def f({text}): return locals()", scope)
    return scope["f"]


def random_pairs(rng):
    pairs = set()
    while len(pairs) < PAIRS:
        old = new = random_parameters(rng)
        for _ in range(rng.randint(1, 3)):
            new = mutate(rng, new)
        pair = signature(old), signature(random_parameters(rng) if rng.random() < 0.2 else new)
        try:
            define(pair[0]), define(pair[1])
        except SyntaxError:
            continue
        pairs.add(pair)
    return sorted(pairs)


KEYWORD_SETS = [
    dict.fromkeys(names) for count in range(7) for names in combinations(NAMES + "z", count)
]


def receivers(bound):
    """Maps each positional argument that a named parameter took to that name."""
    return {value: name for name, value in bound.items() if isinstance(value, int)}


def try_calls(old, new):
    """Returns "fails", "shifts" if a positional argument goes to another name, or "binds"."""
    outcome = "binds"
    for count in range(len(NAMES) + 2):
        for keywords in KEYWORD_SETS:
            try:
                before = receivers(old(*range(count), **keywords))
            except TypeError:
                continue
            try:
                after = receivers(new(*range(count), **keywords))
            except TypeError:
                return "fails"
            if any(after.get(value, name) != name for value, name in before.items()):
                outcome = "shifts"
    return outcome


def test_verdicts_agree_with_cpython(tmp_path):
    pairs = random_pairs(random.Random(1))
    for side, folder in enumerate(("old", "new")):
        source = "".join(f"def f{i}({pair[side]}): pass\n" for i, pair in enumerate(pairs))
        write_files(tmp_path / folder, {"m.py": source})
    report = Sigtrail(tmp_path).json("diff", "old", "new")
    broken = {change["name"] for change in report["changes"] if change["severity"] == "api-break"}

    judged = defaultdict(list)
    for i, pair in enumerate(pairs):
        judged[try_calls(*map(define, pair)), f"m.f{i}" in broken].append(pair)
    assert (judged["fails", False], judged["binds", True]) == ([], [])
    assert min(len(judged["fails", True]), len(judged["binds", False])) > PAIRS / 10
