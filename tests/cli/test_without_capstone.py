"""Without Capstone, an extension module is a gap that names it, and a stub is still used."""

import shutil

import pytest
from extension_builds import built
from harness import Sigtrail, build_library, changes_of, write_files

CAUSE = "Capstone is missing (on Debian: apt install libcapstone"
STUB = "def add(left, right=1): ...\n"


@pytest.fixture
def bare(tmp_path):
    for release in ("old", "new"):
        shutil.copytree(built("c-static-gcc-O2-x86_64") / "kit", tmp_path / release / "kit")
    # The loader gives up at the first file of the name.
    write_files(tmp_path / "hiding", {f"libcapstone.so.{major}": "" for major in (4, 5)})
    return Sigtrail(tmp_path, LD_LIBRARY_PATH=str(tmp_path / "hiding"))


def gaps_of(dump):
    return [line for line in dump.splitlines() if line.startswith("gap ")]


def test_a_module_is_a_gap(bare):
    dump = bare.run("dump", "old", status=0).stdout
    (gap,) = gaps_of(dump)
    assert "kit/_ext." in gap and CAUSE in gap
    assert "kit._ext.add" not in dump


def test_its_stub_is_still_used(bare):
    write_files(bare.folder, {"old/kit/_ext.pyi": STUB + "def gone(): ...\n"})
    write_files(bare.folder, {"new/kit/_ext.pyi": STUB})
    for release in ("old", "new"):
        write_files(bare.folder / release, {"kit/__init__.py": "from ._ext import *\n"})
    dump = bare.run("dump", "old", status=0).stdout
    (gap,) = gaps_of(dump)
    assert CAUSE in gap
    assert "kit._ext.add function" in dump
    assert changes_of(bare.json("diff", "old", "new", status=1), "kit.gone")


def test_its_names_are_not_taken_for_removed(bare):
    write_files(bare.folder, {"old/kit/_ext.pyi": STUB})
    report = bare.json("diff", "old", "new", "--all", status=(0, 3))
    assert not changes_of(report, "kit._ext.add")


def test_nothing_is_said_where_there_is_no_module(bare):
    build_library(bare.folder / "libapi.so", "int kept(void) { return 0; }\n")
    assert not bare.run("diff", "libapi.so", "libapi.so", status=0).stderr
