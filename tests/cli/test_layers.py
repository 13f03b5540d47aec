"""Includes run one way, as docs/architecture.md says."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

from harness import ROOT

TABLE = re.findall(
    r"^\| `(\w+)/` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE
)
NAMED = {layer: re.findall(r"`(\w+)`", cell) for layer, cell in TABLE if cell.strip()}


def allowed_for(layer):
    return {layer}.union(*map(allowed_for, NAMED[layer]))


def includes():
    """Pairs of an includer and what it includes, as paths from the top."""
    pairs = [
        (file.relative_to(ROOT), Path(included))
        for layer in NAMED
        for file in sorted((ROOT / layer).rglob("*.[ch]"))
        for included in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)
    ]
    assert {includer.parts[0] for includer, _ in pairs} == set(NAMED)
    return pairs


def test_the_table_lists_every_layer_that_is_built():
    built = re.findall(r"^add_layer\((\w+)", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)
    assert set(NAMED) == {*built, "cli"}


def test_a_layer_includes_only_those_below_it():
    assert not [
        f"{includer} includes {included}"
        for includer, included in includes()
        if included.parts[0] not in allowed_for(includer.parts[0])
    ]


def test_sibling_folders_form_no_cycle():
    needs = defaultdict(set)
    for includer, included in includes():
        for depth, (own, other) in enumerate(zip(includer.parent.parts, included.parent.parts)):
            if own != other:
                parent = "/".join(includer.parts[:depth])
                needs[f"{parent}/{own}"].add(f"{parent}/{other}")
                break
    assert "signatures/resolve" in needs["signatures/diff"]
    graphlib.TopologicalSorter(needs).prepare()  # raises, and names the cycle


def test_the_guides_name_only_files_that_exist():
    files = [
        f"/{path.relative_to(ROOT)}" for top in [*NAMED, "data"] for path in (ROOT / top).rglob("*")
    ]
    files += [f"/{path.relative_to(ROOT)}" for path in (ROOT / "tests").rglob("*.py")]
    for page in ("CONTRIBUTING.md", "docs/architecture.md"):
        named = set(re.findall(r"`([\w/.-]+\.(?:c|h|def|py|txt|ini))`", (ROOT / page).read_text()))
        named -= {"kit.h"}  # the tour's example
        assert len(named) > 10
        assert not [name for name in named if not any(file.endswith(f"/{name}") for file in files)]
