"""A parse is reused when all that it read is the same, and only then. --no-cache is the judge."""

import os
import shutil

import pytest

from git_tools import commit_all, git
from harness import write_files
from snapshots import dump_text

# Only a set that is large, or uses the C++ library, is cached.
PADDING = "/*" + " " * 600_000 + "*/\n"
API = """#include <dep/width.h>
#define TABLE "table.inc"
#include TABLE
#if __has_include(<extra/feature.h>)
int with_feature(void);
#endif
#define LIMIT 3
struct sized { char bytes[WIDTH]; };
"""
FILES = {
    "kit/api.h": API + PADDING,
    "kit/table.inc": "#define ROWS 1\n",
    "kit/other.hpp": "int other();\n",
    "near/unrelated.h": "",
    "far/dep/width.h": "#define WIDTH (4 * ROWS)\n",
}


def entries(sigtrail):
    """An entry that is written again gets another inode."""
    folder = sigtrail.folder / "cache/sigtrail/analysis"
    return {(path.name, path.stat().st_ino) for path in folder.iterdir()}


def read(sigtrail, top, *options):
    """Returns the snapshot's text, and how many parses it took."""
    arguments = (top / "kit", "-I", top / "near", "-I", top / "far", *options)
    (sigtrail.folder / "cache/sigtrail/analysis").mkdir(parents=True, exist_ok=True)
    before = entries(sigtrail)
    text = dump_text(sigtrail, *arguments)
    assert text == dump_text(sigtrail, *arguments, "--no-cache")
    return text, len(entries(sigtrail) - before)


@pytest.mark.parametrize(
    "edit",
    [
        {"kit/api.h": API.replace("3", "4") + PADDING},
        {"kit/other.hpp": "int other();\n#define OTHER 1\n"},
        {"kit/table.inc": "#define ROWS 2\n"},
        {"far/dep/width.h": "#define WIDTH (8 * ROWS)\n"},
        {"near/dep/width.h": "#define WIDTH 9\n"},
        {"far/extra/feature.h": ""},
    ],
    ids=["edited", "new macro", "included by a macro", "dependency", "hidden", "appears"],
)
def test_only_the_parse_that_a_change_reaches_is_done_again(sigtrail, edit):
    top = write_files(sigtrail.folder / "top", FILES)
    before, parses = read(sigtrail, top)
    assert parses == 2
    after, parses = read(sigtrail, write_files(top, edit))
    assert after != before and parses == 1
    for name in edit:
        (top / name).unlink()
    assert read(sigtrail, write_files(top, FILES))[0] == before


def test_another_folder_or_an_unread_file_costs_no_parse_but_an_option_does(sigtrail):
    first, _ = read(sigtrail, write_files(sigtrail.folder / "first", FILES))
    shutil.rmtree(sigtrail.folder / "first")
    second = write_files(sigtrail.folder / "second", {**FILES, "far/dep/unused.h": "int unused;"})
    assert read(sigtrail, second) == (first, 0)
    assert read(sigtrail, second, "-DWIDE")[1] == 2


@pytest.mark.parametrize(
    "own, other",
    [("", "#define LIMIT(x) x"), ("#define HERE __builtin_LINE()", "#define ELSEWHERE 1")],
    ids=["same name", "line of the probe"],
)
def test_a_macro_of_a_header_that_was_not_read_may_change_the_probes(sigtrail, own, other):
    files = {**FILES, "kit/api.h": API + own + PADDING, "kit/a.hpp": "int a();"}
    top = write_files(sigtrail.folder / "top", files)
    read(sigtrail, top)
    assert read(sigtrail, write_files(top, {"kit/a.hpp": f"int a();\n{other}\n"}))[1] == 2


def test_a_link_is_not_taken_for_a_copy(sigtrail):
    once = "#pragma once\n#ifdef SEEN\n#define WIDTH 2\n#else\n#define WIDTH 1\n#endif\n"
    once += "#define SEEN\n"
    both = '#include "a.h"\n#include "b.h"\n'
    files = {**FILES, "far/dep/width.h": both, "far/dep/a.h": once, "far/dep/b.h": once}
    top = write_files(sigtrail.folder / "top", files)
    copied, _ = read(sigtrail, top)
    (top / "far/dep/b.h").unlink()
    (top / "far/dep/b.h").symlink_to("a.h")
    assert read(sigtrail, top)[0] != copied


def test_a_header_that_names_its_own_folder_is_not_reused_elsewhere(sigtrail):
    first = sigtrail.folder / "first"
    files = {**FILES, "far/dep/width.h": f'#include "{first}/far/real.h"\n'}
    files["far/real.h"] = "#define WIDTH 4\n"
    here, _ = read(sigtrail, write_files(first, files))
    assert read(sigtrail, first) == (here, 0)
    assert read(sigtrail, write_files(sigtrail.folder / "second", files))[0] != here


def test_a_damaged_list_of_lookups_is_not_believed(sigtrail):
    top = write_files(sigtrail.folder / "top", FILES)
    sound, _ = read(sigtrail, top)
    for entry in (sigtrail.folder / "cache/sigtrail/analysis").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b":/extra\0", b":/extrb\0"))
    assert read(sigtrail, top) == (sound, 1)


def test_both_sides_of_a_check_stay_cached(sigtrail):
    write_files(sigtrail.folder, {**FILES, ".gitignore": "cache\n"})
    git(sigtrail.folder, "init")
    commit_all(sigtrail.folder, "v1.0")
    write_files(sigtrail.folder, {"far/dep/width.h": "#define WIDTH 8\n"})
    check = ("check", "kit", "--baseline", "git:.@v1.0", "-I", "far")
    report = sigtrail.text(*check, status=1)
    before = entries(sigtrail)
    assert sigtrail.text(*check, status=1) == report and entries(sigtrail) == before


def test_the_least_recently_used_entries_go_when_the_cache_is_full(sigtrail):
    folder = write_files(sigtrail.folder / "cache/sigtrail/analysis", {"older": "", "newer": ""})
    for age, name in enumerate(("newer", "older"), 1):
        os.truncate(folder / name, 600 << 20)  # sparse
        os.utime(folder / name, (0, (folder / name).stat().st_mtime - 3600 * age))
    read(sigtrail, write_files(sigtrail.folder / "top", FILES))
    assert (folder / "newer").exists() and not (folder / "older").exists()
