"""Queries about a name that many definitions share, and about long histories."""

import random

import pytest
from stored import HEADER, add, function

CLASSES = 300
REFUSED = "TypeError: forward() got an unexpected keyword argument 'mask'"


def add_package(sigtrail, version, **modules):
    folder = sigtrail.folder / version / "demo"
    folder.mkdir(parents=True)
    for name, text in {"__init__": "", **modules}.items():
        (folder / f"{name}.py").write_text(text)
    sigtrail.run("add", folder.parent, "--package", "demo", "--version", version, status=0)


@pytest.fixture
def models(sigtrail):
    """In 2, the classes from 50 on lose `mask`. Only Layer149 is re-exported."""
    for version in "12":
        text = "".join(
            f"class Layer{i}:\n"
            f"    def forward(self, x{'' if version == '2' and i >= 50 else ', mask=None'}): ...\n"
            + "    def rare(self): ...\n" * (i < 20)
            for i in range(CLASSES)
        )
        add_package(sigtrail, version, __init__="from .layers import Layer149", layers=text)
    return sigtrail


def test_when_lists_the_best_of_many_and_says_how_to_see_all(models):
    listed = models.text("when", "forward", status=0)
    assert listed.count(".forward ") == 20
    assert f"About {CLASSES - 20} more" in listed and "--verbose" in listed
    assert models.text("when", "forward", "--verbose").count(".forward: function") == CLASSES
    assert len(models.json("when", "forward")["matches"]) == CLASSES
    assert models.text("when", "forward", "--since", "2").count("parameter-removed") == 250
    assert (
        models.text("when", "forward(mask)")
        .splitlines()[2]
        .startswith("demo.Layer149.forward(mask)")
    )


def test_when_finds_the_public_the_new_and_the_exact_among_many(sigtrail):
    crowd = "".join(f"class C{i}:\n    def NAME(self): ...\n" for i in range(120))
    modules = {"_impl": crowd.replace("NAME", "run"), "old": crowd.replace("NAME", "reset")}
    add_package(sigtrail, "1", **modules)
    late = "class Application:\n    def run(self): ...\n    def reset(self): ...\n"
    add_package(sigtrail, "2", __init__="from .late import Application", late=late, **modules)
    assert sigtrail.text("when", "run") == sigtrail.text("when", "run", "--verbose")
    assert sigtrail.text("when", "reset").splitlines()[2].startswith("demo.Application.reset ")
    add(sigtrail, "3", HEADER, function("reset"))
    add(sigtrail, "4", HEADER, function("reset", "long"))
    timeline, listed = sigtrail.text("when", "reset").split("Many names")
    assert "return-type-changed" in timeline and "demo.Application.reset" in listed


def test_when_shows_a_few_names_whole(models):
    assert models.text("when", "rare", status=0).count(".rare: function") == 20


def test_explain_finds_the_same_best_causes_among_many(models):
    report = models.json("explain", REFUSED, status=0)
    names = [finding["name"] for finding in report["findings"]]
    assert names == ["demo.Layer149.forward"] + [
        f"demo.layers.Layer{i}.forward" for i in range(50, 54)
    ]
    assert "and about 245 more" in models.text("explain", REFUSED)


def test_explain_prefers_the_class_that_the_traceback_names(models):
    log = 'Traceback (most recent call last):\n  File "t.py", line 1, in <module>\n'
    log += f"    Layer140.forward(layer, x, mask=m)\n{REFUSED}"
    report = models.json("explain", log, status=0)
    assert [finding["name"] for finding in report["findings"]] == ["demo.layers.Layer140.forward"]


def periods(report):
    return {match["name"]: (match["present"], match["unknown"]) for match in report["matches"]}


def test_search_sees_each_change_of_a_long_python_history(sigtrail):
    """Only other names change where item_get is inherited, and where item_put is imported."""
    for version in range(1, 41):
        own = "    def item_get(self): ...\n" if version < 5 else "    pass\n"
        base = "Base" if version < 20 else "object"
        add_package(
            sigtrail,
            str(version),
            base="class Root:\n    def item_get(self): ...\n"
            + f"class Base({'Root' if version != 12 else ''}): ...\n",
            box=f"from .base import Base\nclass Box({base}):\n{own}",
            **{"old" if version < 30 else "new": "def item_move(): ...\n"},
        )
    found = periods(sigtrail.json("search", "item_", status=0))
    assert len(found) == 3
    for name in "Box.item_get", "Root.item_get", "item_move":
        assert periods(sigtrail.json("when", name)).items() <= found.items()
    assert found["demo.box.Box.item_get"] == ([["1", "11"], ["13", "19"]], [])


def test_search_sees_each_change_of_a_long_header_history(sigtrail):
    rng = random.Random(1)
    lives = {f"item{i}": sorted(rng.sample(range(70), 2)) for i in range(8)}
    for version in range(70):
        if version == 40:
            add(sigtrail, "40", "library liba library value=liba.so", evidence="symbols")
            continue
        names = [name for name, (first, end) in lives.items() if first <= version < end]
        doubts = "".join(f"\n  doubt {name}" for name in lives) * (version == 60)
        add(sigtrail, str(version), HEADER + doubts, *map(function, names), extractor=2)
    found = periods(sigtrail.json("search", "item", status=0))
    assert len(found) == len(lives)
    for name in lives:
        assert periods(sigtrail.json("when", name)).items() <= found.items()
    assert any(["60", "60"] in unknown for _, unknown in found.values())
