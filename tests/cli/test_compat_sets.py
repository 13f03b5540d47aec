"""compat on several packages at once, and what it says of uses that it cannot decide."""

import os
import subprocess
import sys

import pytest
from harness import build_library, write_files

CORE = """
def make(size%s): pass
class Base:
    def run(self): pass
    %s
"""
ADDON = """
from core import Base, make
__all__ = ["Child", "make"]
class Child(Base): pass
def save(): pass
"""


def store(sigtrail, package, version, source):
    folder = write_files(
        sigtrail.folder / f"{package}-{version}", {f"{package}/__init__.py": source}
    )
    sigtrail.run("add", folder, "--package", package, "--version", version, status=0)


def runs_with(sigtrail, *releases):
    folders = [str(sigtrail.folder / release.replace("@", "-")) for release in releases]
    done = subprocess.run(
        [sys.executable, "-B", "app.py"],
        cwd=sigtrail.folder,
        env={**os.environ, "PYTHONPATH": ":".join(folders)},
        capture_output=True,
        check=False,
    )
    return done.returncode == 0


def ask(sigtrail, *releases, **options):
    return sigtrail.json("compat", "app.py", *(f"--against={each}" for each in releases), **options)


def listed(report, key):
    return [use["name"] for package in report["packages"] for use in package[key]]


@pytest.fixture
def stack(sigtrail):
    store(sigtrail, "core", "1", CORE % (", fill=0", "def step(self): pass"))
    store(sigtrail, "core", "2", CORE % ("", ""))
    store(sigtrail, "addon", "1", ADDON)
    return sigtrail


@pytest.mark.parametrize(
    "source, blockers",
    [
        ("import addon, core\naddon.save()\ncore.make(1, fill=2)", ["core.make"]),
        ("import addon\naddon.make(1, fill=2)", ["addon.make"]),
        ("import addon\naddon.make(1)", []),
        ("import addon\naddon.Child().step()", ["addon.Child.step"]),
        ("import addon\naddon.Child().run()", []),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_every_named_release_counts(stack, source, blockers, order):
    write_files(stack.folder, {"app.py": source})
    for core, expected in (("core@1", []), ("core@2", blockers)):
        releases = (core, "addon@1")[::order]
        assert runs_with(stack, *releases) == (not expected)
        report = ask(stack, *releases, status=1 if expected else 0)
        assert listed(report, "blockers") == expected
        assert report["complete"]


def test_a_package_that_nobody_stored_is_named(stack):
    write_files(stack.folder, {"app.py": "import json, core, own, yaml\n", "own.py": ""})
    report = stack.json("compat", ".", "--against", "core@1", "--strict", status=3)
    assert (report["complete"], report["unstored"]) == (False, ["yaml"])
    assert "Not stored, so not checked: yaml\n" in stack.text("compat", ".", "--package=core")


def test_strict_passes_a_complete_result_and_a_blocker_outranks_it(stack):
    write_files(stack.folder, {"app.py": "import core\ncore.make(1, fill=2)"})
    stack.run("compat", "app.py", "--against", "core@1", "--strict", status=0)
    write_files(stack.folder, {"app.py": "import core, yaml\ncore.make(1, fill=2)"})
    stack.run("compat", "app.py", "--against", "core@2", "--strict", status=1)


def test_a_name_that_no_release_has_makes_the_result_incomplete(stack):
    write_files(stack.folder, {"app.py": "from core import download"})
    report = ask(stack, "core@2", status=0)
    assert (listed(report, "unchecked"), report["complete"]) == (["core.download"], False)


@pytest.mark.parametrize(
    "use, is_blocked",
    [
        ("load()", True),
        ("keep()", False),
        ("sum([])", False),
        ("try: load()\nexcept NameError: pass", False),
    ],
)
def test_a_name_lost_from_a_star_import(sigtrail, use, is_blocked):
    store(sigtrail, "core", "1", "def keep(): pass\ndef load(): pass\ndef sum(items): pass")
    store(sigtrail, "core", "2", "def keep(): pass")
    write_files(sigtrail.folder, {"app.py": f"from core import *\n{use}"})
    assert runs_with(sigtrail, "core@2") == (not is_blocked)
    assert listed(ask(sigtrail, "core@2"), "blockers") == ["core.load"] * is_blocked


@pytest.mark.parametrize(
    "use, risks",
    [("[core.Base(), 0][::2][0].step()", ["core.Base"]), ("[core.Base(), 0][::2][0].run()", [])],
)
def test_a_method_of_an_untraced_object_is_a_risk_only_if_it_is_named(stack, use, risks):
    write_files(stack.folder, {"app.py": f"import core\n{use}"})
    assert runs_with(stack, "core@2") == (not risks)
    report = ask(stack, "core@2", status=0)
    assert (listed(report, "risks"), report["complete"]) == (risks, not risks)
    assert ask(stack, "core@1", status=0)["complete"]


@pytest.mark.parametrize("field, risks", [("level", ["kit_defaults"]), ("size", [])])
def test_a_field_of_an_untraced_struct_is_a_risk_only_if_it_is_named(sigtrail, field, risks):
    header = "struct kit_options { int size, %s; }; struct kit_options *kit_defaults(void);"
    for version, name in (("1", "level"), ("2", "depth")):
        write_files(sigtrail.folder / version, {"kit.h": header % name})
        sigtrail.run("add", version, "--package", "kit", "--version", version, status=0)
    source = f"#include <kit.h>\nint get(int a) {{ return (a ? kit_defaults() : 0)->{field}; }}"
    write_files(sigtrail.folder, {"app.c": source})
    compiled = subprocess.run(
        ["gcc", "-fsyntax-only", "-I2", "app.c"],
        cwd=sigtrail.folder,
        capture_output=True,
        check=False,
    )
    assert bool(compiled.returncode) == bool(risks)
    assert listed(sigtrail.json("compat", "app.c", "--against", "kit@2"), "risks") == risks
    write_files(
        sigtrail.folder, {"app.c": source.replace("a ? kit_defaults() : 0", "kit_defaults()")}
    )
    traced = sigtrail.json("compat", "app.c", "--against", "kit@2", status=len(risks))
    assert listed(traced, "blockers") == (["kit_options"] if risks else [])


@pytest.mark.parametrize(
    "imports, key",
    [
        ("from core import Base", "blockers"),
        ("import core\nBase = core.Base", "blockers"),
        (
            "try: from core import Base\nexcept ImportError: from core import Gone as Base",
            "unchecked",
        ),
    ],
)
def test_a_class_needs_its_base_from_another_package(sigtrail, imports, key):
    store(sigtrail, "addon", "1", f"{imports}\nclass Child(Base): pass")
    write_files(sigtrail.folder, {"app.py": "from addon import Child\nChild()"})
    assert listed(ask(sigtrail, "addon@1"), "unchecked") == ["addon.Child"]
    store(sigtrail, "core", "1", "class Base: pass")
    store(sigtrail, "core", "2", "class Other: pass")
    assert runs_with(sigtrail, "addon@1", "core@1") and not runs_with(sigtrail, "addon@1", "core@2")
    assert ask(sigtrail, "addon@1", "core@1", status=0)["complete"]
    assert listed(ask(sigtrail, "addon@1", "core@2"), key) == ["addon.Child"]


@pytest.mark.parametrize("source", ["from core import *\n%s()", "from addon import %s"])
@pytest.mark.parametrize("name, works", [("keep", True), ("load", False)])
def test_a_star_leaves_out_what_all_does_not_list(sigtrail, source, name, works):
    store(sigtrail, "core", "1", "def keep(): pass\ndef load(): pass")
    store(sigtrail, "core", "2", "__all__ = ['keep']\ndef keep(): pass\ndef load(): pass")
    store(sigtrail, "addon", "1", "from core import *")
    write_files(sigtrail.folder, {"app.py": source % name})
    assert runs_with(sigtrail, "addon@1", "core@2") == works
    assert ask(sigtrail, "addon@1", "core@2")["complete"] == works
    assert ask(sigtrail, "addon@1", "core@1", status=0)["complete"]


def test_a_conflict_between_the_newest_releases_is_shown(stack):
    store(stack, "addon", "0", "def make(size, fill=0): pass")
    write_files(stack.folder, {"app.py": "import addon\naddon.make(1, fill=2)"})
    assert not runs_with(stack, "addon@1", "core@2")
    assert listed(stack.json("compat", "app.py", status=0), "blockers") == ["addon.make"]


def build(sigtrail, release, *functions, needs=None):
    """Builds PACKAGE@VERSION as libPACKAGE.so. A function with a ! is called, not defined."""
    package = release.partition("@")[0]
    source = "".join(
        f"int {name[1:]}(void); int (*use_{name[1:]})(void) = {name[1:]};"
        if name[0] == "!"
        else f"int {name}(void) {{ return 0; }}"
        for name in functions
    )
    path = sigtrail.folder / release.replace("@", "-") / f"lib{package}.so"
    links = ["-Wl,--no-as-needed", needs] if needs else []
    return build_library(path, source, f"-Wl,-soname,{path.name}", *links)


def ask_of_program(sigtrail, linked, *releases, more=()):
    """Returns whether a program that calls draw() loads with the releases, and compat's report."""
    write_files(sigtrail.folder, {"app.c": "int draw(void); int main() { return draw(); }"})
    link = ["gcc", "app.c", linked, "-Wl,--allow-shlib-undefined", "-o", "app"]
    subprocess.run(link, cwd=sigtrail.folder, capture_output=True, check=True)
    for folder in sorted(sigtrail.folder.glob("*-[0-9]")):
        package, version = folder.name.split("-")
        sigtrail.run("add", folder, "--package", package, "--version", version, status=0)
    path = ":".join(release.replace("@", "-") for release in releases)
    command = ["env", f"LD_LIBRARY_PATH={path}", "./app"]
    done = subprocess.run(command, cwd=sigtrail.folder, capture_output=True, check=False)
    against = (f"--against={release}" for release in releases)
    return done.returncode == 0, sigtrail.json("compat", "app", *more, *against)


@pytest.mark.parametrize("version, loads", [("1", True), ("2", False)])
def test_a_symbol_of_a_dependency_that_is_dropped(sigtrail, version, loads):
    core = build(sigtrail, "core@1", "draw")
    build(sigtrail, "kit@1", "start", needs=core)
    build(sigtrail, "kit@2", "start")
    stub = build(sigtrail, "kit@stub", "draw")
    loaded, report = ask_of_program(sigtrail, stub, f"kit@{version}", "core@1")
    assert (loaded, listed(report, "blockers")) == (loads, [] if loads else ["draw"])


@pytest.mark.parametrize("needed, loads", [("start", True), ("later", False)])
def test_a_stored_library_imports_what_no_release_has(sigtrail, needed, loads):
    kit = build(sigtrail, "kit@1", "draw", f"!{needed}", needs=build(sigtrail, "core@1", "start"))
    loaded, report = ask_of_program(sigtrail, kit, "kit@1", "core@1")
    assert (loaded, report["complete"]) == (loads, loads)


def test_an_own_library_that_is_not_loaded_supplies_nothing(sigtrail):
    build(sigtrail, "kit@2", "start")
    plugin = build(sigtrail, "plugin@own", "draw")
    kit = build(sigtrail, "kit@1", "draw")
    loaded, report = ask_of_program(sigtrail, kit, "kit@2", more=[plugin])
    assert (loaded, listed(report, "blockers")) == (False, ["draw"])


def test_a_symbol_that_moves_to_another_package_is_found_there(sigtrail):
    kit = build(sigtrail, "kit@1", "draw")
    build(sigtrail, "kit@2", "start", needs=build(sigtrail, "core@1", "draw"))
    build(sigtrail, "kit@3", "start")
    loaded, report = ask_of_program(sigtrail, kit, "kit@2", "core@1")
    assert loaded and listed(report, "blockers") == []
    found = sigtrail.json("explain", "./app: undefined symbol: draw")["findings"][0]
    assert (found["package"], found["works"]) == ("kit", [["1", "2"]])


def test_a_base_overload_may_be_brought_in_by_using(sigtrail):
    classes = {
        "1": "struct Box { int fit(int); };",
        "2": "struct Base { int fit(int); }; struct Box : Base { using Base::fit; int fit(); };",
        "3": "struct Base {}; struct Box : Base { int fit(); };",
    }
    for version, text in classes.items():
        write_files(sigtrail.folder / version, {"kit.hpp": text})
        sigtrail.run("add", version, "--package", "kit", "--version", version, status=0)
    write_files(
        sigtrail.folder, {"app.cpp": "#include <kit.hpp>\nint f(Box &b) { return b.fit(1); }"}
    )
    subprocess.run(["g++", "-fsyntax-only", "-I2", "app.cpp"], cwd=sigtrail.folder, check=True)
    (package,) = sigtrail.json("compat", "app.cpp")["packages"]
    assert package["works"] == [["1", "2"]]
