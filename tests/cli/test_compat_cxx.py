"""compat follows C++ lookup and the types of expressions. The compiler says which releases work."""

import sqlite3
import subprocess

import pytest
from harness import Sigtrail, write_files

HEADER = """
#pragma once
namespace core {
struct Shape { int rank; %(field)s };
struct Grid { Shape shape() const; Shape *next; };
struct Place { int id; };
struct Number { Number(int); };
enum class Kind { small };
Grid make();
int move(%(place)s where);
int scale(%(number)s by);
int pick(%(kind)s kind);
namespace index { %(slice)s }
%(in_core)s
%(reshaped)s
}
namespace kit { using namespace core; %(in_kit)s }
#ifdef KIT_WIDE
typedef core::Place kit_id;
extern "C" int kit_open(int a, int b);
#define KIT_HAS_WIDE 1
%(optional)s
#else
typedef int kit_id;
extern "C" int kit_open(int a);
#endif
int kit_close(kit_id id);
%(gated)s
namespace std { %(in_std)s }
"""
OLD = dict(
    field="int depth;",
    place="int",
    number="int",
    kind="int",
    slice="int slice();",
    in_core="",
    reshaped="enum class Mode { fast, slow }; enum Other { idle }; struct Box { int size(); };"
    "struct Outer { struct Inner { static int kept(), lost(); }; };",
    in_kit="int moved(); int gone();",
    optional="int helper_call();",
    gated="int kit_gated();",
    in_std="int abs(core::Shape);",
)
NEW = dict(
    field="",
    place="Place",
    number="Number",
    kind="Kind",
    slice="",
    in_core="int moved();",
    reshaped="enum Mode { fast }; enum Other { idle, slow }; struct Box { int size; };"
    "struct Base { struct Inner { static int kept(); }; }; struct Outer : Base {};",
    in_kit="",
    optional="",
    gated="#ifdef KIT_WIDE\nint kit_gated();\n#endif",
    in_std="",
)
RELEASES = {
    "1": {"kit.hpp": HEADER % OLD, "inner/include/cstdlib": "int kit_inner();\n"},
    "2": {"kit.hpp": HEADER % NEW},
}
BODIES = {
    "behind a directive": ("return kit::moved();", "12"),
    "removed": ("return kit::gone();", "1"),
    "own directive": ("using namespace kit; return moved() + make().shape().rank;", "12"),
    "namespace behind a directive": ("return kit::index::slice();", "1"),
    "call result": ("return kit::make().shape().depth;", "1"),
    "call result, kept": ("return kit::make().shape().rank;", "12"),
    "auto": ("auto grid = kit::make(); auto *s = grid.next; return s->depth;", "1"),
    "auto, kept": ("auto grid = kit::make(); return grid.next[0].rank;", "12"),
    "auto, another type": ("struct Own { int depth; }; auto s = Own(); return s.depth;", "12"),
    "literal argument": ("return kit::move(1);", "1"),
    "variable argument": ("int device = 0; return kit::move(device + 1);", "1"),
    "result as argument": ("return kit::move(kit::make().shape().rank);", "1"),
    "new argument type": ("kit::Place place = {}; return kit::move(place);", "2"),
    "converting constructor": ("return kit::scale(1);", "12"),
    "braces": ("return kit::move({1});", "12"),
    "scoped enum": ("return kit::pick(0);", "1"),
    "unscoped enum": ("return (int)kit::Mode::fast;", "12"),
    "another enum's constant": ("return (int)kit::Mode::slow;", "1"),
    "inherited class": ("return kit::Outer::Inner::kept();", "12"),
    "inherited class, removed": ("return kit::Outer::Inner::lost();", "1"),
    "method that became a field": ("kit::Box box; return box.size();", "1"),
    "standard library": ("return std::abs(-1) + kit::moved();", "12"),
}
# These compile with both releases, given the flags.
FEATURES = {
    "other signature": ("return kit_open(1, 2);", "kit_open"),
    "other typedef": ("core::Place place = {}; return kit_close(place);", None),
    "moved behind it": ("return kit_gated();", "kit_gated"),
    "another library's name": ("return helper_call();", "helper_call"),
    "guard": ("\n#ifndef KIT_HAS_WIDE\nkit::gone();\n#endif\nreturn 0;", "kit::gone"),
}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("kit"))
    for version, files in RELEASES.items():
        folder = write_files(sigtrail.folder / version / "include", files)
        sigtrail.run("add", folder.parent, "--package", "kit", "--version", version, status=0)
    return sigtrail


def judge(kit, folder, body, *flags):
    """The versions that compile, those that compat does not block, and the unchecked names."""
    source = f"#include <cstdlib>\n#include <kit.hpp>\nint f() {{ {body} }}\n"
    write_files(folder, {"use.cpp": source})
    compiles = ""
    for version in RELEASES:
        command = ["g++", "-fsyntax-only", *flags, f"-I{kit.folder / version}/include", "use.cpp"]
        if not subprocess.run(command, cwd=folder, capture_output=True).returncode:
            compiles += version
    (package,) = kit.json("compat", folder / "use.cpp")["packages"]
    works = "".join(sorted({version for span in package["works"] for version in span}))
    return compiles, works, [use["name"] for use in package["unchecked"]]


@pytest.mark.parametrize("case", BODIES)
def test_source_works_where_it_compiles(kit, tmp_path, case):
    body, expected = BODIES[case]
    assert judge(kit, tmp_path, body) == (expected, expected, [])


@pytest.mark.parametrize("case", FEATURES)
def test_what_a_feature_macro_decides_is_no_blocker(kit, tmp_path, case):
    body, unchecked = FEATURES[case]
    write_files(tmp_path, {"other.h": "int helper_call();\n"})
    found = judge(kit, tmp_path, body, "-DKIT_WIDE", "-include", "other.h")
    assert found == ("12", "12", [unchecked] if unchecked else [])


def test_a_call_that_no_configuration_takes_is_a_blocker(kit, tmp_path):
    for flags in [], ["-DKIT_WIDE"]:
        assert judge(kit, tmp_path, "return kit_open(1, 2, 3);", *flags) == ("", "", [])


def test_how_a_release_was_read_is_not_among_its_names(kit):
    assert "\nvariant kit_open " in kit.text("dump", "kit@1", status=0)
    with sqlite3.connect(kit.database) as database:
        query = "SELECT space FROM v_signatures WHERE version = '1'"
        spaces = [space for (space,) in database.execute(query)]
    assert set(spaces) == {"header", "source"}
    assert kit.json("list", "kit")["releases"][0]["names"] == len(spaces)
    assert {each["namespace"] for each in kit.json("search", "*")["matches"]} <= set(spaces)
    for command in "when", "show":
        kit.run(command, "core::index", status=1)
        assert len(kit.json(command, "kit_open")["matches"]) == 1


def test_a_long_licence_does_not_hide_a_header_without_an_extension(sigtrail, tmp_path):
    for version, lines in ("1", 500), ("2", 1):
        header = (
            "/*\n" + " * Some terms of the licence.\n" * lines + " */\n#pragma once\nint run();\n"
        )
        write_files(tmp_path / version, {"include/kit/queue": header, "include/kit.h": "int a;\n"})
        sigtrail.run("add", version, "--package", "kit", "--version", version, status=0)
    write_files(tmp_path, {"use.cpp": "#include <kit/queue>\nint x = run();\n"})
    (package,) = sigtrail.json("compat", "use.cpp")["packages"]
    assert package["works"] == [["1", "2"]]
