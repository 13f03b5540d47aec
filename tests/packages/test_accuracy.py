"""scripts/accuracy: a small part of its corpus, and that it notices each kind of wrong answer."""

import subprocess

import pytest
from harness import PROGRAM, ROOT, write_files

SOUND = "libuv", "libpng", "libsqlite", "libtiff"
BROKEN = "zstd", "pcre2", "lcms2", "leveldb"


def accuracy(program, *pairs):
    command = [ROOT / "scripts" / "accuracy", "--program", program, *pairs]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if "cannot reach" in done.stderr or "none of micromamba" in done.stderr:
        pytest.skip(done.stderr)
    return done


def test_a_part_of_the_corpus():
    done = accuracy(PROGRAM, *SOUND, *BROKEN)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "fails 0 of 4 sound pairs, and passes 0 of 4 broken ones" in done.stdout


@pytest.mark.parametrize(
    "option, pair, line",
    [
        ("--no-idioms=all", "libsqlite", "false: sqlite3_api_routines"),
        ("--evidence=symbols", "zstd", "missed: ZSTD_getErrorCode"),
    ],
)
def test_a_wrong_answer_fails(tmp_path, option, pair, line):
    program = write_files(tmp_path, {"worse": f'#!/bin/sh\nexec "{PROGRAM}" "$@" {option}\n'})
    (program / "worse").chmod(0o755)
    done = accuracy(program / "worse", pair)
    assert (done.returncode, line in done.stdout) == (1, True), done.stdout + done.stderr
