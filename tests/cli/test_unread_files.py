"""A file that is not read makes a diff incomplete exactly when it differs. Headers aside."""

import shutil

import pytest
from harness import build_library, fatbin_library, write_files

F = "int f(void) { return %d; }"
MODULE = "void *PyInit__k(void) { return (void *)%d; }"
OPERATORS = 'TORCH_LIBRARY(ns, m) { m.def("known() -> ()"); m.def(schema_%d()); }'


def text(name, *contents, **others):
    return name, lambda top, n: write_files(top, {name: contents[n], **others})


def library(name, source, *flags):
    return name, lambda top, n: build_library(top / name, source % n, *flags)


def installed_module(top, n):
    write_files(top / "lib/python3.12/site-packages", {"pkg/bad.py": f"def f(:{n}"})


def broken_stub(top, n):
    write_files(top, {"pkg/m.py": "def f(): ...\n", "pkg/m.pyi": f"def f(:{n}"})


def broken_source_and_stub(top, n):
    write_files(top, {"pkg/m.py": "def f(:", "pkg/m.pyi": f"def f(:{n}"})


def damaged_gpu_code(top, n):
    fatbin_library(top / "libk.so", (2, 80), claimed_size=1000 + n)


def damaged_debug_info(top, n):
    """The worker fails, as one past its limit does."""
    path = build_library(top / "libk.so", F % n, "-g")
    path.write_bytes(path.read_bytes().replace(b".debug_abbrev", b".debug_absent"))


CASES = {
    "python": text("pkg/bad.py", "def f(:0", "def f(:1"),
    "python below a prefix": ("pkg/bad.py", installed_module),
    "stub": ("pkg/m.py", broken_stub),
    "source and stub": ("pkg/m.py", broken_source_and_stub),
    "computed schema": text("pkg/ops.cpp", OPERATORS % 0, OPERATORS % 1),
    "bare extension": library("pkg/_k.so", MODULE),
    "extension with two gaps": library("pkg/_k.so", MODULE + F % 0, "-g1"),
    "untyped debug info": library("libk.so", F, "-g1"),
    "damaged debug info": ("libk.so", damaged_debug_info),
    "damaged gpu code": ("libk.so", damaged_gpu_code),
    "damaged library": text("libk.so", b"\x7fELF\2\1\1a", b"\x7fELF\2\1\1b"),
    "emptied library": text("libk.so", "junk", ""),
    "junk beside its library": text("libx.so.1", "junk", "other junk"),
    "damaged archive": text("libk.a", "!<arch>\na", "!<arch>\nb"),
    "bitcode": text("nvvm/libdevice.10.bc", b"BC\xc0\xde\0a", b"BC\xc0\xde\0b"),
    "foreign format": text("k.dll", b"MZ\x90\0a", b"MZ\x90\0b"),
}


@pytest.fixture(scope="module")
def readable(tmp_path_factory):
    top = write_files(tmp_path_factory.mktemp("readable"), {"pkg/__init__.py": "x = 1\n"})
    build_library(top / "libx.so", "int x;")
    return top


def unread_in(sigtrail, old, new):
    report = sigtrail.json("diff", old, new, status=0)
    assert report["changes"] == [] and report["complete"] == (not report["unread"])
    assert ("no changes" in sigtrail.text("diff", old, new).lower()) == report["complete"]
    return {part["file"] for part in report["unread"]}


@pytest.mark.parametrize("name, write", CASES.values(), ids=CASES)
def test_an_unread_file_counts_only_if_it_differs(sigtrail, tmp_path, readable, name, write):
    for number, side in enumerate(("old", "new")):
        write(shutil.copytree(readable, tmp_path / side), number)
    shutil.copytree(tmp_path / "old", tmp_path / "same")
    sigtrail.run("dump", "old", "-o", "old.sigtrail", status=0)
    sigtrail.run("add", "old", "--package", "k", "--version", "1", status=0)
    for old in ("old", "old.sigtrail", "k@1"):
        assert unread_in(sigtrail, old, "same") == set()
        assert unread_in(sigtrail, old, "new") == {name}


def test_an_emptied_library_is_not_unchanged(sigtrail, tmp_path, readable):
    build_library(shutil.copytree(readable, tmp_path / "old") / "libk.so", F % 0)
    write_files(shutil.copytree(readable, tmp_path / "new"), {"libk.so": ""})
    assert unread_in(sigtrail, "old", "new") == {"libk.so"}


def test_a_comment_in_binding_source_changes_nothing(sigtrail, tmp_path, readable):
    for side, comment in (("old", ""), ("new", "// why\n")):
        top = shutil.copytree(readable, tmp_path / side)
        write_files(top, {"pkg/ops.cpp": comment + OPERATORS % 0})
    assert unread_in(sigtrail, "old", "new") == set()


def test_a_module_that_only_its_build_names_is_still_read(sigtrail, tmp_path):
    for side in ("old", "new"):
        source = f'PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{ m.def("f", &{side}); }}'
        write_files(tmp_path / side, {"k.cpp": source})
    assert unread_in(sigtrail, "old", "new") == set()


def test_a_stripped_side_is_incomplete(sigtrail, tmp_path):
    build_library(tmp_path / "full/libk.so", "int f(int a) { return a; }", "-g")
    build_library(tmp_path / "stripped/libk.so", "int f(long a) { return a; }", "-s")
    assert unread_in(sigtrail, "full", "stripped") and unread_in(sigtrail, "stripped", "full")
    for side in ("full", "stripped"):
        assert unread_in(sigtrail, side, side) == set()


@pytest.mark.parametrize("other", ["-g", "-s"])
@pytest.mark.parametrize("lesser", ["-s", "-g1"])
@pytest.mark.parametrize(
    "name, source",
    [("k.libs/libz-1a2b3c4d.so.1", F), ("pkg/_k.so", MODULE)],
    ids=["bundled", "module"],
)
def test_debug_info_of_nothing_public_is_not_missed(
    sigtrail, tmp_path, name, source, lesser, other
):
    for side, flag in (("old", "-g"), ("new", lesser)):
        top = write_files(tmp_path / side, {"pkg/__init__.py": "x = 1", "pkg/_k.pyi": "y: int"})
        build_library(top / "libx.so", "int x;", other)
        build_library(top / name, source % 0, flag)
    assert unread_in(sigtrail, "old", "new") == set()
