"""A git baseline is read from its commit, and nothing in the work tree speaks for it."""

import json
import shutil

import pytest
from git_tools import commit_all, git
from harness import build_library, changes_of, write_files

SLOT = '#include "width.h"\nstruct slot { width_t width; };\nint fill(struct slot *);\n'
NARROW, WIDE = "typedef int width_t;\n", "typedef long width_t;\n"


@pytest.fixture
def release(sigtrail):
    """Commits and tags the files, with these settings."""
    sigtrail.folder = sigtrail.folder / "my kit"

    def make(settings, files):
        settings = json.dumps({"baseline": "git:.@v1.0", **settings})
        write_files(sigtrail.folder, {".sigtrail.yml": settings, ".gitignore": "out\n", **files})
        git(sigtrail.folder, "init")
        commit_all(sigtrail.folder, "v1.0")
        return sigtrail.folder

    return make


def check(sigtrail, files, status):
    write_files(sigtrail.folder, files)
    return sigtrail.json("check", status=status)


def unread(report):
    return [part["file"] for part in report["unread"]]


@pytest.mark.parametrize("pattern", ["api/*/*/*.h", "api/**/*.h", "**/*.h", "api/**", "api/**/*"])
def test_a_pattern_is_matched_in_the_commit(sigtrail, release, pattern):
    files = {"api/a/b/stay.h": "int stay(void);", "api/a/b/go.h": "int go(void);"}
    folder = release({"inputs": pattern}, files)
    assert check(sigtrail, {}, status=0)["changes"] == []
    (folder / "api/a/b/go.h").unlink()
    assert "go" in json.dumps(check(sigtrail, {}, status=1)["changes"])


def test_a_deep_pattern_keeps_the_names_of_modules(sigtrail, release):
    files = {"src/kit/__init__.py": "", "src/kit/a/__init__.py": "def run(): pass\n"}
    release({"inputs": "src/**/*.py"}, files)
    assert changes_of(check(sigtrail, {"src/kit/a/__init__.py": ""}, status=1), "kit.a.run")


def test_a_link_brings_in_python_from_outside_the_inputs(sigtrail, release):
    files = {"kit/__init__.py": "", "shared/run.py": "def run(): pass\n", "shared/other.py": ""}
    (write_files(sigtrail.folder, files) / "kit/tool.py").symlink_to("../shared/run.py")
    release({"inputs": "kit"}, {})
    assert check(sigtrail, {"shared/other.py": "x = 1\n"}, status=0)["changes"] == []
    assert changes_of(check(sigtrail, {"shared/run.py": ""}, status=1), "kit.tool.run")


def test_a_pattern_that_fits_nothing_is_an_error(sigtrail, release):
    release({"inputs": ["api", "api/**/*.hpp"]}, {"api/a.h": "int a;"})
    assert "api/**/*.hpp: no file fits" in sigtrail.error("check")


def test_paths_lead_from_each_input(sigtrail, release):
    release({"inputs": "src", "paths": "kit"}, {"src/kit/__init__.py": "def run(): pass\n"})
    assert changes_of(check(sigtrail, {"src/kit/__init__.py": "x = 1\n"}, status=1), "kit.run")


def commands(flags):
    return json.dumps([{"command": f"cc {flags} -c a.c"}])


@pytest.mark.parametrize(
    "settings, files",
    [
        ({"include-dirs": "base"}, {}),
        ({"compile-commands": "."}, {"compile_commands.json": commands("-Ibase")}),
        ({"compile-commands": "out"}, {"out/compile_commands.json": commands("-I../base")}),
    ],
)
def test_include_folders_are_the_commits(sigtrail, release, settings, files):
    release({"inputs": "api", **settings}, {"api/slot.h": SLOT, "base/width.h": NARROW, **files})
    assert check(sigtrail, {"base/width.h": NARROW + "/* The same. */"}, status=0)["gaps"] == []
    assert changes_of(check(sigtrail, {"base/width.h": WIDE}, status=1), "width_t")


def test_diff_reads_include_folders_from_each_commit(sigtrail, release):
    folder = release({}, {"api/slot.h": SLOT, "vendor/width.x": NARROW})
    write_files(folder, {"api/slot.h": SLOT.replace("width.h", "width.x")})
    commit_all(folder, "v2.0")
    commit_all(write_files(folder, {"vendor/width.x": WIDE}), "v3.0")
    sigtrail.run("diff", "git:.@v2.0", ".", "-I", "vendor", status=1)


@pytest.mark.parametrize("file", ["compile_commands.json", "flags.rsp"])
def test_committed_flags_are_the_commits(sigtrail, release, file):
    files = {"compile_commands.json": commands("@flags.rsp"), "flags.rsp": "-DW=int"}
    header = "struct slot { W width; };"
    release({"inputs": "api", "compile-commands": "."}, {"api/slot.h": header, **files})
    check(sigtrail, {}, status=0)
    check(sigtrail, {file: commands("-DW=long") if "json" in file else "-DW=long"}, status=1)


def test_generated_flags_are_unread_once_their_source_changes(sigtrail, release):
    files = {
        "api/slot.h": "struct slot { W width; };",
        "Makefile": "FLAGS = -DW=int\n",
        "tools/Makefile": "",
        "out/compile_commands.json": commands("-DW=int"),
    }
    release({"inputs": "api", "compile-commands": "out"}, files)
    check(sigtrail, {"tools/Makefile": "all:\n"}, status=0)
    edits = {"Makefile": "FLAGS = -DW=long\n", "out/compile_commands.json": commands("-DW=long")}
    assert unread(check(sigtrail, edits, status=3)) == ["out/compile_commands.json"]


@pytest.mark.parametrize(
    "made, source",
    [
        ("out/width.h", "cmake/width.h.in"),
        ("api/width.h", "make-width.sh"),
        ("api/width.h", "api/width.h.in"),
        ("out/width.h", "private/width.h"),
    ],
)
def test_a_generated_header_is_unread_once_its_source_changes(sigtrail, release, made, source):
    files = {".gitignore": f"out\n{made}\n", "Makefile": "", "out/log": "", "api/slot.h": SLOT}
    release({"inputs": "api", "include-dirs": "out"}, {**files, made: NARROW, source: NARROW})
    assert check(sigtrail, {"api/slot.h": SLOT + "int more(void);"}, status=0)["unread"] == []
    write_files(sigtrail.folder, {made: WIDE, source: WIDE})
    report = sigtrail.json("check", status=1 if source == "api/width.h.in" else 3)
    assert unread(report) == [made] and source in report["unread"][0]["reason"]
    assert changes_of(check(sigtrail, {"api/slot.h": SLOT.split("int fill")[0]}, status=1), "fill")


def test_a_header_of_unknown_source_is_unread_but_an_environment_is_not(sigtrail, release):
    files = {"api/slot.h": SLOT, "out/inc/width.h": NARROW}
    release({"inputs": "api", "include-dirs": "out/inc"}, files)
    assert unread(check(sigtrail, {}, status=3)) == ["out/inc/width.h"]
    check(sigtrail, {"out/pyvenv.cfg": ""}, status=0)


@pytest.mark.parametrize("built, name", [("out/libkit.so", "libkit.so"), ("out/api", "out/api")])
def test_a_built_input_is_unread(sigtrail, release, built, name):
    folder = release({"inputs": ["api", built]}, {"api/a.h": "int a;", "out/api/b.h": "int b;"})
    build_library(folder / "out/libkit.so", "int a;")
    assert unread(check(sigtrail, {}, status=3)) == [name]


def test_a_new_input_is_an_addition(sigtrail, release):
    release({"inputs": ["api", "more"]}, {"api/a.h": "int a;"})
    assert check(sigtrail, {"more/b.h": "int b;"}, status=0)["verdict"] == "compatible"


@pytest.fixture
def submodule(sigtrail, release, tmp_path):
    origin = write_files(tmp_path / "origin", {"part.h": "int part(int);"})
    git(origin, "init")
    commit_all(origin)
    folder = release({"inputs": "include"}, {"include/a.h": "int a;"})
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", origin, "include/sub")
    commit_all(folder)
    git(folder, "tag", "-f", "v1.0")
    return folder / "include/sub"


@pytest.mark.parametrize("inputs", ["include", "."])
def test_a_submodule_is_read_at_the_commit_that_the_baseline_names(sigtrail, submodule, inputs):
    assert sigtrail.json("check", inputs, status=0)["changes"] == []
    commit_all(write_files(submodule, {"part.h": "int part(int, int);"}))
    assert changes_of(sigtrail.json("check", inputs, status=1), "part")


def test_a_removed_submodule_is_a_break(sigtrail, submodule):
    git(sigtrail.folder, "rm", "include/sub")
    assert "part" in json.dumps(check(sigtrail, {}, status=1)["changes"])


def test_an_absent_submodule_counts_only_if_it_moved(sigtrail, submodule):
    shutil.rmtree(submodule)
    submodule.mkdir()
    check(sigtrail, {}, status=0)
    git(sigtrail.folder, "update-index", "--cacheinfo", f"160000,{'1' * 40},include/sub")
    (part,) = check(sigtrail, {}, status=3)["unread"]
    assert part["file"] == "include/sub" and "git submodule update" in part["reason"]
    git(sigtrail.folder, "commit", "-m", "Move")
    sigtrail.run("diff", "git:.@v1.0", "git:.@v1.0", "--strict", status=0)
    sigtrail.run("diff", "git:.@v1.0", "git:.@HEAD", "--strict", status=3)


@pytest.mark.parametrize(
    "mark, source, status",
    [("CMakeCache.txt", "CMakeLists.txt", 3), ("x", "width.h.in", 3), ("x", "CMakeLists.txt", 0)],
)
def test_a_build_beside_the_tree_is_no_dependency(sigtrail, release, mark, source, status):
    files = {"api/slot.h": SLOT, source: "", "../made/width.h": NARROW, f"../made/{mark}": ""}
    release({"inputs": "api", "include-dirs": "../made"}, files)
    check(sigtrail, {}, status=0)
    check(sigtrail, {source: "# Edited"}, status=status)
