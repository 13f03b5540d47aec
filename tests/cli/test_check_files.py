"""The files that steer a check: .sigtrail.yml and libabigail's suppressions."""

import re
import subprocess

import pytest
from harness import build_library, write_files

SIDES = "baseline: old\ninputs: new\n"


@pytest.fixture
def headers(sigtrail):
    return write_files(
        sigtrail.folder, {"old/a.h": "int f(void), g(void);", "new/a.h": "int f(void);"}
    )


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("fail_on: api\n", ":3: unknown key 'fail_on'; did you mean 'fail-on'?"),
        ("fail-on: all\n", ":3: 'fail-on'"),
        ("no-idioms: [limit, padding]\n", ":3: 'no-idioms' takes a list of idioms (all, "),
        ("fail-on: [abi, api]\n", ":3: 'fail-on' takes one value"),
        ("baseline: other\n", ":3: 'baseline' is already set on line 1"),
        ("accept:\n  - name: g\n", ":4: the entry needs a 'reason'"),
        ("accept:\n  - reason: why\n", ":4: the entry needs a 'name', 'kind' or 'id'"),
        ("accept:\n  - name: g\n    reson: x\n", ":5: unknown key 'reson'; did you mean 'reason'?"),
        ("accept:\n  - kind: function-remove\n", "did you mean 'function-removed'?"),
        ("accept:\n  - {name: g, reason: x, expires: 2027-02-30}\n", ":4: 'expires' takes a day"),
        ("accept:\n  - {id: 12ab, reason: x}\n", ":4: '12ab' is no id"),
        ("accept:\n\t- name: g\n", ":4: "),
        ("accept:\n  - name: *_old\n", ":4: "),
        ("accept: " + "[" * 100_000, ":3: "),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_reported_with_its_line(sigtrail, headers, text, complaint):
    write_files(headers, {".sigtrail.yml": SIDES + text})
    message = sigtrail.error("check")
    assert ".sigtrail.yml:" in message and complaint in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_configuration_saved_on_windows_reads_the_same(sigtrail, headers, encoding):
    text = SIDES + "accept:\n  - name: g\n    reason: café\n"
    write_files(headers, {".sigtrail.yml": text.replace("\n", "\r\n").encode(encoding)})
    (change,) = sigtrail.json("check", status=0)["changes"]
    assert change["accepted"]["reason"] == "café"


@pytest.mark.parametrize(
    "off, broken",
    [([], []), (["sentinel"], ["E_COUNT"]), (["limit", "sentinel"], ["E_COUNT", "MAX_USERS"])]
    + [(["all"], ["A_VERSION", "E_COUNT", "MAX_USERS"])],
)
def test_idioms_can_be_turned_off(sigtrail, off, broken):
    header = "#define A_VERSION %d\n#define MAX_USERS %d\nenum e { E_A, %s E_COUNT };"
    files = {"old/a.h": header % (1, 8, ""), "new/a.h": header % (2, 16, "E_B,")}
    write_files(sigtrail.folder, {**files, ".sigtrail.yml": SIDES + f"no-idioms: {off}\n"})
    option = ["--no-idioms", ",".join(off)] if off else []
    for command in (["check"], ["diff", "old", "new", *option]):
        changes = sigtrail.json(*command, status=int(bool(broken)))["changes"]
        assert [each["name"] for each in changes if each["breaks"]] == broken


def test_flags_come_from_the_configuration(sigtrail, headers):
    write_files(headers, {"new/a.h": "int f(void);\n#ifdef WITH_G\nint g(void);\n#endif\n"})
    write_files(headers, {".sigtrail.yml": SIDES})
    sigtrail.run("check", status=1)
    write_files(headers, {".sigtrail.yml": SIDES + "defines: [WITH_G]\n"})
    sigtrail.run("check", status=0)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    shared = '#include "box.h"\nint weigh(struct box *box) { return 0; }'
    gone = "void old_open(void) {} void old_close(void) {} int level;"
    for side, source, size in (("old", shared + gone, "int"), ("new", shared, "long")):
        write_files(folder / side, {"box.h": f"struct box {{ {size} size; }};\n"})
        build_library(folder / side / "libbox.so.1", source, "-g", "-Wl,-soname,libbox.so.1")
    return folder / "old/libbox.so.1", folder / "new/libbox.so.1"


NAMES = {"box", "old_open", "old_close", "level"}


@pytest.mark.parametrize(
    "suppression, accepted",
    [
        ("[suppress_function]\n  name = old_open\n", {"old_open"}),
        ("# both\n[suppress_function]\nname_regexp = ^old_ ; gone\n", {"old_open", "old_close"}),
        ("[suppress_function]\nsymbol_name_regexp = _close$\n", {"old_close"}),
        ("[suppress_function]\nname = old_open\nchange_kind = added-function\n", set()),
        ("[suppress_function]\nname = level\n", set()),
        ("[suppress_variable]\nname = level\n", {"level"}),
        ("[suppress_type]\nname = box\ntype_kind = struct\n", {"box"}),
        ("[suppress_type]\nname = box\ntype_kind = enum\n", set()),
        ("[suppress_file]\nfile_name_regexp = libbox\\\\.so\n", NAMES),
        ("[suppress_file]\nsoname_regexp = libother\n", set()),
    ],
)
def test_suppressions_accept_what_abidiff_hides(sigtrail, libraries, suppression, accepted):
    file = write_files(sigtrail.folder, {"ignore.abignore": suppression}) / "ignore.abignore"
    report = sigtrail.json("check", "--baseline", *libraries, "--suppressions", file)
    assert {change["name"] for change in report["changes"] if "accepted" in change} == accepted

    peer = subprocess.run(["abidiff", "--suppr", file, *libraries], capture_output=True, text=True)
    assert NAMES - set(re.findall(r"\w+", peer.stdout)) == accepted


def test_an_unsupported_suppression_warns_and_accepts_nothing(sigtrail, libraries):
    text = "\n[suppress_type]\nname = box\nhas_data_member_inserted_at = end\n"
    write_files(sigtrail.folder, {"s.txt": text})
    done = sigtrail.run("check", "--baseline", *libraries, "--suppressions", "s.txt", status=1)
    assert "s.txt:2: [suppress_type] is ignored: 'has_data_member_inserted_at'" in done.stderr
    assert "accepted" not in done.stdout


def test_a_broken_suppression_is_an_error(sigtrail, libraries):
    write_files(sigtrail.folder, {"s.txt": "[suppress_type]\nname_regexp = (\n"})
    message = sigtrail.error("check", "--baseline", *libraries, "--suppressions", "s.txt")
    assert "s.txt:2: '(' is no regular expression" in message


@pytest.mark.parametrize(
    "expression, flaw",
    [
        ("(" * 33 + "a" + ")" * 33, "nests too deeply"),
        ("a?" * 1001, "has too many choices or anchors"),
        ("(^|$)" * 9, "has too many choices or anchors"),
        (r"(a)\\1", "has a back-reference"),
    ],
    ids=["groups", "choices", "anchors", "back-reference"],
)
def test_a_costly_expression_is_an_error(sigtrail, libraries, expression, flaw):
    write_files(sigtrail.folder, {"s.txt": f"[suppress_type]\nname_regexp = {expression}\n"})
    message = sigtrail.error("check", "--baseline", *libraries, "--suppressions", "s.txt")
    assert f"s.txt:2: the regular expression {flaw}" in message


def test_many_anchored_alternatives_are_not_costly(sigtrail, libraries):
    others = "|".join(f"(^name{number}[^$(]$)" for number in range(200))
    write_files(sigtrail.folder, {"s": f"[suppress_function]\nname_regexp = ({others}|^old_open$)"})
    report = sigtrail.json("check", "--baseline", *libraries, "--suppressions", "s")
    assert [change["name"] for change in report["changes"] if "accepted" in change] == ["old_open"]


def test_aliases_that_multiply_are_an_error(sigtrail, libraries):
    entries = "- {name: *all, reason: unused}\n" * 2000
    write_files(
        sigtrail.folder, {".sigtrail.yml": f"paths: &all [{'a,' * 2000}]\naccept:\n{entries}"}
    )
    assert "aliases repeat too much" in sigtrail.error("check", "--baseline", *libraries)
