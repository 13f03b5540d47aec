"""Exit statuses, options and output of `diff`, and the help of every command."""

import re

import pytest
from harness import build_library, write_files

SOURCE = """
    #include <stddef.h>
    struct point { int x, y; unsigned flags : 3; };
    enum mode { FAST, SAFE };
    size_t counter;
    int move(struct point *p, enum mode m, void (*done)(void *)) { done(p); return p->x + m; }"""


@pytest.fixture
def headers(sigtrail):
    versions = {
        "base.h": "void f(int x);\n#define M(a) a\ntypedef int t;",
        "risk.h": "void f(int x);\n#define M(a) a + 1\ntypedef int t;",
        "api.h": "void f(int x);\n#define M(a) a",
        "abi.h": "void f(double x);\n#define M(a) a\ntypedef int t;",
    }
    write_files(sigtrail.folder, versions)


@pytest.mark.parametrize(
    "threshold, failing",
    [(None, "abi api"), ("abi", "abi"), ("risk", "abi api risk"), ("never", "")],
)
def test_exit_status_follows_the_threshold(sigtrail, headers, threshold, failing):
    option = ["--fail-on", threshold] if threshold else []
    for name in ("base", "risk", "api", "abi"):
        sigtrail.run("diff", "base.h", f"{name}.h", *option, status=int(name in failing.split()))


def test_unmet_requirement_cannot_tell_unless_something_broke(sigtrail, headers):
    done = sigtrail.run("diff", "base.h", "base.h", "--require", "dwarf,headers", status=3)
    assert "dwarf" in done.stderr
    sigtrail.run("diff", "base.h", "abi.h", "--require", "dwarf", status=1)
    library = build_library(sigtrail.folder / "libx.so", SOURCE)
    assert "none in common" in sigtrail.text("diff", "base.h", library, status=3)


def test_compilers_and_folders_make_no_difference(sigtrail):
    builds = [
        build_library(sigtrail.folder / f"{cc} {level}/libx.so", SOURCE, "-g", level, compiler=cc)
        for cc in ("gcc", "clang")
        for level in ("-O0", "-O2")
    ]
    for build in builds:
        report = sigtrail.json("diff", builds[0], build, "--all", "--require", "dwarf", status=0)
        assert (report["verdict"], report["changes"], report["gaps"]) == ("none", [], [])


def test_stripping_one_side_is_a_gap(sigtrail):
    full = build_library(sigtrail.folder / "full/libx.so", SOURCE, "-g")
    bare = build_library(sigtrail.folder / "bare/libx.so", SOURCE, "-s")
    report = sigtrail.json("diff", full, bare, "--all", status=0)
    assert report["changes"] == []
    assert [(gap["side"], gap["evidence"]) for gap in report["gaps"]] == [("new", "dwarf")]


def test_colour_and_output_file(sigtrail, headers):
    assert "\033" not in sigtrail.text("diff", "base.h", "abi.h")
    assert "\033[31m" in sigtrail.text("diff", "--color", "base.h", "abi.h")
    assert sigtrail.text("diff", "base.h", "abi.h", "-o", "report.txt") == ""
    assert "parameter-retyped x" in (sigtrail.folder / "report.txt").read_text()


def test_an_output_file_keeps_its_permissions(sigtrail, headers):
    report = write_files(sigtrail.folder, {"report.txt": ""}) / "report.txt"
    report.chmod(0o600)
    sigtrail.run("diff", "base.h", "abi.h", "-o", report, status=1)
    assert report.read_text() and report.stat().st_mode & 0o777 == 0o600


def test_an_options_value_before_the_command_is_no_command(sigtrail):
    write_files(sigtrail.folder, {"db": ""})
    assert sigtrail.json("--db", "db", "list", status=0)["releases"] == []


def test_text_from_a_package_cannot_drive_the_terminal(sigtrail):
    note = '__attribute__((deprecated("\\033[2J\\377")))'
    write_files(sigtrail.folder, {"old.h": "void f(void);", "new.h": f"{note} void f(void);"})
    text = sigtrail.text("diff", "old.h", "new.h")
    assert "\033" not in text and "\\x1b[2J" in text
    assert "[2J" in sigtrail.json("diff", "old.h", "new.h")["changes"][0]["hint"]


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ("dif a b", "did you mean 'diff'"),
        ("diff base.h", "OLD and NEW"),
        ("diff base.h abi.h --format yaml", "not 'yaml'"),
        ("diff base.h abi.h --evidence sound", "not 'sound'"),
        ("diff base.h abi.h --colour", "unknown option"),
        ("diff base.h abi.h -j", "needs a value"),
        ("diff base.h absent.h", "absent.h"),
        ("diff base.h abi.h --evidence dwarf", "base.h"),
    ],
)
def test_mistakes_are_named(sigtrail, headers, arguments, complaint):
    assert complaint in sigtrail.error(*arguments.split())


def test_a_cut_snapshot_is_refused(sigtrail, headers):
    text = sigtrail.text("dump", "base.h")
    write_files(sigtrail.folder, {"cut": text[: text.rindex("end")]})
    assert re.search(r"cut: line \d+: .*cut short", sigtrail.error("diff", "cut", "base.h"))


def test_each_overload_is_shown_once(sigtrail):
    old = "void f(int *a, int b);\nvoid f(char *a, int b);\n"
    new = "void f(const int *a);\nvoid f(const char *a);\n"
    write_files(sigtrail.folder, {"old/f.hpp": old, "new/f.hpp": new})
    shown = re.findall(r"^    [-+] (.*)", sigtrail.text("diff", "old", "new"), re.MULTILINE)
    assert sorted(shown) == sorted((old + new).split(";\n")[:-1])


def test_a_name_for_type_checkers_is_lost_only_if_it_could_be_imported(sigtrail):
    checked = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    Key = int\n"
    checked += "def __getattr__(name):\n    raise AttributeError(name)\n"
    write_files(sigtrail.folder, {"plain/kit.py": "Key = int\n", "checked/kit.py": checked})
    assert sigtrail.json("diff", "checked", "checked", "--all")["changes"] == []
    changes = sigtrail.json("diff", "plain", "checked", status=1)["changes"]
    assert [change["name"] for change in changes] == ["kit.Key"]


def test_an_overload_is_compared_with_its_equal(sigtrail):
    stub = "from typing import overload\n@overload\ndef f(a): ...\n@overload\ndef f(a, /): ...\n"
    write_files(sigtrail.folder, {"kit.pyi": stub})
    assert sigtrail.json("diff", "kit.pyi", "kit.pyi", "--all")["changes"] == []


def test_every_command_has_help_with_examples(sigtrail):
    commands = re.findall(r"^  (\w+) ", sigtrail.text("--help"), re.MULTILINE)
    assert {"diff", "dump", "add", "when", "show", "search", "list", "remove"} <= set(commands)
    for command in commands:
        assert f"\n  sigtrail {command}" in sigtrail.text(command, "--help", status=0)
