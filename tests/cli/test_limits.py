"""Input past a limit is refused, by a process that has little time and memory to do it in."""

import gzip
import os
import resource
import tarfile

import pytest
from git_tools import commit_all, git
from harness import IS_SANITIZED, write_files
from packaging_tools import HEADER, refusal_of, slow_header, snapshot_of, tar_bytes, zip_bytes

pytestmark = pytest.mark.usefixtures("tidy_scratch")


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_FSIZE, (100 << 20, 100 << 20))
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


def packed_as(kind, folder, files):
    """The name of an input that holds the files."""
    if kind in ("tar", "zip"):
        write_files(folder, {f"r.{kind}": (tar_bytes if kind == "tar" else zip_bytes)(files)})
        return f"r.{kind}"
    release = write_files(folder / "r", files)
    if kind == "folder":
        return "r"
    git(release, "init")
    commit_all(release)
    return "git:r@HEAD"


def gaps_of(sigtrail, release, *options):
    report = sigtrail.json("diff", release, release, *options, status=0, prepare=cap)
    return " ".join(gap["reason"] for gap in report["gaps"])


PADDED = HEADER + " " * (3 << 20)
EXCESSES = {
    "files=5": {f"h{number}.h": HEADER for number in range(6)},
    "source-mb=2": {"api.h": PADDED},
    "nesting=10": {"d/" * 11 + "api.h": HEADER},
    "unpacked-mb=5": {"a.h": PADDED, "b.h": PADDED},
}


@pytest.mark.parametrize(
    "kind, limit",
    [
        (kind, limit)
        for kind in ("folder", "tar", "zip", "git")
        for limit in EXCESSES
        if (kind, limit) != ("folder", "unpacked-mb=5")
    ],
)
def test_a_refusal_names_the_input_and_the_limit(sigtrail, tmp_path, kind, limit):
    release = packed_as(kind, tmp_path, EXCESSES[limit])
    message = refusal_of(sigtrail, release, "--limit", limit, prepare=cap)
    assert f"{release}: " in message and f"--limit {limit.split('=')[0]}=N" in message
    assert "declared_function" in snapshot_of(sigtrail, release)


@pytest.mark.parametrize(
    "name, size, limit", [("weights.bin", 1 << 40, "unpacked-mb"), ("a.h", 1 << 30, "source-mb")]
)
def test_an_entry_is_refused_by_the_size_that_it_announces(sigtrail, tmp_path, name, size, limit):
    entry = tarfile.TarInfo(name)
    entry.size = size
    write_files(tmp_path, {"bomb.tar.gz": gzip.compress(entry.tobuf() + bytes(1 << 20))})
    assert limit in refusal_of(sigtrail, "bomb.tar.gz", prepare=cap)


@pytest.mark.parametrize("name", ["huge.h", "huge.py"])
def test_a_huge_file_is_not_read(sigtrail, tmp_path, name):
    with open(tmp_path / name, "wb") as file:
        file.truncate(8 << 30)
    assert f"{name}: a source file of more than 64 MB" in refusal_of(sigtrail, name, prepare=cap)
    snapshot = write_files(tmp_path, {"huge.snapshot": "sigtrail-snapshot 1\n"}) / "huge.snapshot"
    os.truncate(snapshot, 8 << 30)
    assert "--limit file-mb=N" in refusal_of(sigtrail, snapshot, prepare=cap)
    sigtrail.run(
        "add", packed_as("folder", tmp_path, {"a.h": HEADER}), "--package=a", "--version=1"
    )
    assert f"{name}: a source file of" in sigtrail.error("compat", ".", prepare=cap)


@pytest.mark.parametrize(
    "name, release",
    [("Core", "r"), ("Core", "r/include"), ("Core", "r/include/Core"), ("table.inc", "r")],
)
def test_a_header_of_any_name_counts_as_source(sigtrail, tmp_path, name, release):
    files = {name: "#pragma once\n" + PADDED, "api.h": f'#include "{name}"\n'}
    write_files(tmp_path / "r/include", files)
    message = refusal_of(sigtrail, release, "--limit", "source-mb=2")
    assert f"{name}: a source file of more than 2 MB" in message


def test_path_leaves_a_huge_source_in_a_folder_out(sigtrail, tmp_path):
    write_files(tmp_path / "r", {"kept/api.h": HEADER, "other/table.cpp": PADDED})
    options = ["--path", "kept", "--limit", "source-mb=2"]
    assert "declared_function" in snapshot_of(sigtrail, "r", *options)


def test_a_commit_of_a_billion_files(sigtrail, tmp_path):
    git(tmp_path, "init", "r")
    entry = "100644 blob " + git(tmp_path / "r", "hash-object", "-w", "--stdin", stdin=HEADER)
    for _ in range(9):
        listing = "".join(f"{entry}\t{number}.h\n" for number in range(10))
        entry = "040000 tree " + git(tmp_path / "r", "mktree", stdin=listing)
    commit = git(tmp_path / "r", "commit-tree", "-m", "Bomb", entry.split()[-1])
    assert "more than 500000 files" in refusal_of(sigtrail, f"git:r@{commit}", prepare=cap)


@pytest.mark.parametrize(
    "first, step",
    [
        ("#define M0 1 +", "#define M{next} M{this} M{this}"),
        ("#define M0", "#define M{next} M{this} \\\r\n M{this}"),
        ("#define F0(x) x x", "#define F{next}(x) F{this}(F{this}(x))\n#define M{next} F{next}(1)"),
    ],
)
def test_a_macro_bomb_costs_only_itself(sigtrail, tmp_path, first, step):
    steps = [step.format(this=level, next=level + 1) for level in range(60)]
    lines = [first, *steps, "enum { COUNT = M60 0 };", HEADER]
    write_files(tmp_path, {"api.h": "\n".join(lines)})
    assert "--limit macro-tokens=N" in gaps_of(sigtrail, "api.h")
    assert "declared_function" in snapshot_of(sigtrail, "api.h", prepare=cap)


def test_the_limit_on_macros_counts_what_the_compiler_would_expand(sigtrail, tmp_path):
    header = """
        #define TEN(x) x x x x x x x x x x
        #define DROP(x)
        #define QUOTE(x) #x #x #x #x #x #x #x #x #x #x
        #define HUNDRED TEN(TEN(+ 1))
        #define SMALL DROP(TEN(HUNDRED)) QUOTE(HUNDRED) SMALL
        int f(void);
    """
    write_files(tmp_path, {"api.h": header})
    assert not gaps_of(sigtrail, "api.h", "--limit", "macro-tokens=250")
    assert "line 5: the macro HUNDRED" in gaps_of(sigtrail, "api.h", "--limit", "macro-tokens=200")


def test_a_large_macro_counts_only_where_it_is_called(sigtrail, tmp_path):
    steps = (f"#define F{level + 1}(x) F{level}(x) F{level}(x)\n" for level in range(60))
    header = "#define F0(x) x +\n" + "".join(steps) + HEADER
    write_files(tmp_path, {"unused.h": header, "used.h": header + "\nenum { N = F60(1) 0 };"})
    assert not gaps_of(sigtrail, "unused.h")
    assert "the macro F60 expands" in gaps_of(sigtrail, "used.h")
    assert "declared_function" in snapshot_of(sigtrail, "used.h", prepare=cap)


def test_long_chains_of_macros_and_includes(sigtrail, tmp_path):
    chain = "".join(f"#define M{number} M{number + 1}\n" for number in range(200_000))
    files = {f"h{number}.h": f'#include "h{number + 1}.h"\n' for number in range(5000)}
    write_files(tmp_path / "r", {"api.h": f"#if 0\n{chain}#endif\n{HEADER}", **files})
    options = ["--header", "api.h", "--header", "h0.h"]
    assert "declared_function" in snapshot_of(sigtrail, "r", *options, prepare=cap)


@pytest.mark.parametrize("name, line", [("a.py", "x = {}\n"), ("a.h", "enum {{ X = {} }};\n")])
def test_nesting_in_source_is_a_gap(sigtrail, tmp_path, name, line):
    nested = line.format("(" * 450 + "1" + ")" * 450)
    write_files(tmp_path / "r", {name: nested, "b.h": HEADER, "b.py": "y = 1\n"})
    assert "past 400 levels (--limit nesting=N" in gaps_of(sigtrail, "r")
    assert not gaps_of(sigtrail, "r", "--limit", "nesting=500")


# The sanitizer needs more memory than any limit would allow, so its build sets none.
@pytest.mark.parametrize("limit", ["worker-seconds=1"] + ["worker-mb=200"] * (not IS_SANITIZED))
def test_a_worker_past_its_limit_costs_one_header(sigtrail, tmp_path, limit):
    write_files(
        tmp_path / "r", {"api.h": HEADER, "slow.h": slow_header("; " * 100 * ("mb" in limit))}
    )
    done = sigtrail.run("dump", "r", "--limit", limit, "-o", "-", status=0, prepare=cap)
    assert "declared_function" in done.stdout
    assert f"--limit {limit.split('=')[0]}=N" in done.stdout
    assert all(line.startswith("sigtrail: ") for line in done.stderr.splitlines())


def test_the_option_overrides_the_environment(sigtrail, tmp_path):
    packed_as("folder", tmp_path, EXCESSES["files=5"])
    limits = {"SIGTRAIL_LIMITS": "nesting=50,files=5"}
    assert "more than 5 files" in refusal_of(sigtrail, "r", **limits)
    assert "declared_function" in snapshot_of(sigtrail, "r", "--limit", "files=6", **limits)
    assert "the limits are unpacked-mb=" in refusal_of(sigtrail, "r", "--limit", "file=1")
    assert "SIGTRAIL_LIMITS: " in refusal_of(sigtrail, "r", SIGTRAIL_LIMITS="nesting=9999")
