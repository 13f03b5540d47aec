"""What a check could not read is accepted by an id, which holds for that content alone."""

import pytest
from formats import validate
from harness import build_library, write_files

ACCEPT = "check", "--accept", "--reason", "Reviewed by eye"
CONFIG = "inputs: new\nbaseline: old\n"


@pytest.mark.parametrize(
    "file, form",
    [
        ("kit.h", "int a;\n#ifdef _WIN32\n{} b;\n#endif\n"),
        ("kit.h", "int a;\n{} b = = 1;\n"),
        ("kit.h", "int a;\n{}_t b(void);\n"),
        ("kit/extra.py", "def run():\n    a = 1\n      {}\n"),
    ],
)
def test_an_entry_holds_until_the_next_edit(sigtrail, file, form):
    same = {
        f"{side}/{name}": "int c;" if ".h" in name else "c = 1"
        for side in ("old", "new")
        for name in ("c.h", "kit/__init__.py")
    }
    files = {f"old/{file}": "int a;" if ".h" in file else "", f"new/{file}": form.format("short")}
    write_files(sigtrail.folder, {".sigtrail.yml": CONFIG, **same, **files})
    (doubt,) = sigtrail.json("check", status=3)["check"]["doubts"]
    assert f'- id: "{doubt["id"]}"  # unread {file}' in sigtrail.text("check", status=3)

    assert "1 unread part accepted" in sigtrail.text(*ACCEPT, status=0)
    report = sigtrail.json("check", status=0)
    validate("diff", report)
    assert report["check"]["doubts"][0]["accepted"]["reason"] == "Reviewed by eye"
    assert (report["complete"], report["check"]["unused_entries"]) == (False, [])

    write_files(sigtrail.folder, {f"new/{file}": form.format("long")})
    assert len(sigtrail.json("check", status=3)["check"]["unused_entries"]) == 1


def test_a_pattern_accepts_no_doubt(sigtrail):
    entry = "accept: [{name: '*', reason: All is new}, {kind: '*', reason: All is new}]\n"
    files = {"old/a.h": "int a;", "new/a.h": "int a; b_t b;", ".sigtrail.yml": CONFIG + entry}
    write_files(sigtrail.folder, files)
    sigtrail.run("check", status=3)


def test_lost_debug_info_can_be_accepted_unless_it_is_required(sigtrail):
    for side, flags in ("old", ["-g"]), ("new", []):
        build_library(sigtrail.folder / side / "libkit.so", "int get(int n) { return n; }", *flags)
    write_files(sigtrail.folder, {".sigtrail.yml": CONFIG})
    assert "build with -g" in sigtrail.text("check", status=3)
    sigtrail.run(*ACCEPT, status=0)
    sigtrail.run(*ACCEPT, "--require", "dwarf", status=3)


@pytest.mark.parametrize("header", ["char a[SIZE];", '#include "gone.h"\nint a;'])
def test_a_lone_header_that_stops_compiling_is_a_doubt_and_no_error(sigtrail, header):
    write_files(sigtrail.folder, {"old/a.h": "int a;", "new/a.h": header, ".sigtrail.yml": CONFIG})
    text = sigtrail.text("check", status=3)
    assert "could not tell" in text.splitlines()[1] and "a.h: line 1" in text
