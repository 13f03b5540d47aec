"""Without libclang, all but headers works, and each command says what to install."""

import pytest
from harness import Sigtrail, build_library, changes_of, write_files

WARNING = "libclang 14 or later is missing (on Debian: apt install libclang-dev)"


@pytest.fixture
def bare(tmp_path):
    for release, names in {"old": "kept gone", "new": "kept"}.items():
        source = "".join(f"int {name}(void) {{ return 0; }}\n" for name in names.split())
        write_files(tmp_path / release, {"api.h": source.replace(" { return 0; }", ";")})
        build_library(tmp_path / release / "libapi.so", source)
    return Sigtrail(tmp_path, SIGTRAIL_LIBCLANG="/absent/libclang.so")


@pytest.mark.parametrize(
    "line, status",
    [
        ("diff old new", 1),
        ("diff old/api.h new/api.h", 2),
        ("diff old old --require headers", 3),
        ("check --baseline old new", 1),
        ("add old --package api --version 1", 0),
        ("init old", 0),
    ],
)
def test_each_command_warns_once(bare, line, status):
    assert bare.run(*line.split(), status=status).stderr.count(WARNING) == 1


def test_nothing_is_said_where_no_header_is_wanted(bare):
    assert not bare.run("diff", "old/libapi.so", "new/libapi.so", status=1).stderr
    assert not bare.run("diff", "old", "new", "--evidence", "symbols", status=1).stderr


def test_history_comes_from_symbols(bare):
    for version, release in enumerate(["old", "new"], 1):
        bare.run("add", release, "--package", "api", "--version", version, status=0)
    (match,) = bare.json("when", "gone", status=0)["matches"]
    assert changes_of({"changes": match["events"]}, "gone", "symbol-removed")
