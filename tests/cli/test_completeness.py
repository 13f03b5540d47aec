"""A result is incomplete if a part that was not read differs between the sides."""

import pytest
from formats import validate
from harness import write_files

WINDOWS = "int always(void);\n\n#ifdef _WIN32\n{}\n#endif\n"
BROKEN = "struct point {{ int x; }};\n{} = = 3;\n"


def write_sides(sigtrail, old, new):
    fine = {"fine.h": "int fine(void);"}
    write_files(sigtrail.folder / "old", {**fine, "api.h": old})
    write_files(sigtrail.folder / "new", {**fine, "api.h": new})


@pytest.mark.parametrize("header, line, word", [(WINDOWS, 3, "_WIN32"), (BROKEN, None, "line 2")])
def test_an_unread_part_counts_only_if_its_tokens_differ(sigtrail, header, line, word):
    write_sides(sigtrail, header.format("int f(int);"), header.format("int f(long);"))
    report = sigtrail.json("diff", "old", "new", status=0)
    validate("diff", report)
    (part,) = report["unread"]
    assert (report["complete"], part["file"], part["line"]) == (False, "api.h", line)
    assert word in part["reason"]
    sigtrail.run("diff", "old", "new", "--strict", status=3)

    write_sides(
        sigtrail, header.format("int f(int);"), header.format("int  f( int ); /* same */").strip()
    )
    report = sigtrail.json("diff", "old", "new", "--strict", status=0)
    assert (report["complete"], report["unread"]) == (True, [])


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit", "github", "sarif"])
def test_no_format_says_no_changes_of_an_incomplete_result(sigtrail, format):
    write_sides(sigtrail, WINDOWS.format("int f(int);"), WINDOWS.format("int f(long);"))
    for command in (("diff", "old", "new"), ("check", "--baseline", "old", "new")):
        text = sigtrail.text(*command, "--format", format, status=(0, 3))
        assert "no changes" not in text.lower()
        assert "_WIN32" in text


def test_a_break_outranks_an_incomplete_result(sigtrail):
    write_sides(sigtrail, WINDOWS.format("int f;") + "int g(void);", WINDOWS.format("long f;"))
    assert not sigtrail.json("diff", "old", "new", "--strict", status=1)["complete"]


@pytest.mark.parametrize(
    "start, end, complete",
    [
        ("#define TAGGED(name) struct name\ntypedef TAGGED(tag) {", "} box;", False),
        ("struct base {};\nbase make();\nstruct box : decltype(make()) {", "};", False),
        ("struct box { int a; box() noexcept : a(0) {", "}};", True),
        ("struct box {};\ninline struct box make() {", "return {}; }", True),
    ],
)
def test_a_branch_in_a_type_is_not_taken_for_one_in_a_function(sigtrail, start, end, complete):
    for side, kind in (("old", "int"), ("new", "long")):
        text = f"{start}\n#ifdef _WIN32\n{kind} more;\n#endif\n{end}\n"
        write_files(sigtrail.folder / side, {"api.hpp": text})
    assert sigtrail.json("diff", "old", "new")["complete"] == complete


def test_code_that_nobody_can_compile_is_no_hazard(sigtrail):
    dead = "int always(void);\n#if 0\n{}\n#endif\n"
    write_sides(sigtrail, dead.format("int f(int);"), dead.format("whatever"))
    assert "no changes" in sigtrail.text("diff", "old", "new", "--strict", status=0)


def test_check_is_always_strict_until_the_baseline_is_updated(sigtrail):
    write_sides(sigtrail, WINDOWS.format("int f(int);"), WINDOWS.format("int f(long);"))
    check = "check", "--baseline", "api.sigtrail"
    sigtrail.run(*check, "old", "--update", status=0)
    assert not sigtrail.json(*check, "new", status=3)["complete"]
    sigtrail.run(*check, "new", "--update", status=0)
    assert sigtrail.json(*check, "new", status=0)["complete"]


@pytest.mark.parametrize(
    "body",
    [
        "    a = 1\n      return a\n",
        "    if a:\n    return a\n",
        "    if a:\n        a = 1\n      return a\n",
        "    if a:\n        a = 1\n\treturn a\n",
        "    return a +\n",
        "    if a: # why\n\n          a = {1:\n  2}\n    return lambda: \\\n a\n",
        "\tfor b in a: pass\n\twhile a:\n\t    pass\n",
    ],
)
def test_check_refuses_the_function_bodies_that_cpython_does(sigtrail, body):
    source = f"def run(a):\n{body}"
    files = {"old/job/__init__.py": "def run(a): pass\n", "new/job/__init__.py": source}
    write_files(sigtrail.folder, files)
    try:
        compile(source, "job", "exec")
        status = 0
    except SyntaxError:
        status = 3
    sigtrail.run("check", "new", "--baseline", "old", status=status)


@pytest.mark.parametrize(
    "head, added, lacks",
    [
        ("", "code_t close_all(void);", "code_t"),
        ("", "struct extra { uint32_t n; };", "uint32_t"),
        ("", "KIT_API int close_all(void);", "KIT_API"),
        ("#include <stdint.h>\n", "uint32_t close_all(void);", None),
        ("code_t open_one(void);\n", "code_t close_all(void);", None),
        ("#include <absent/codes.h>\n", "code_t close_all(void);", None),
        ("#include <cuda_runtime.h>\n", "int close_all(cudaNovelty_t);", None),
    ],
)
def test_a_header_may_not_gain_a_name_that_nothing_declares(sigtrail, head, added, lacks):
    write_sides(sigtrail, f"{head}int open_all(void);\n", f"{head}int open_all(void);\n{added}")
    report = sigtrail.json("check", "new", "--baseline", "old", status=3 if lacks else 0)
    assert [lacks in part["reason"] for part in report["unread"]] == [True] * bool(lacks)
    assert sigtrail.json("diff", "new", "old")["complete"]
