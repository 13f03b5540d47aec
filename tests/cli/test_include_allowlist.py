"""A package cannot pull other files of this machine into a report."""

import os

import pytest
from harness import write_files
from packaging_tools import HEADER, snapshot_of, tar_bytes

SECRET = '#define TOKEN "hunter2"\nhunter2 leaks;\n'
USER = "#define LEAK TOKEN\n" + HEADER


def assert_keeps_secret(sigtrail, *arguments):
    snapshot = snapshot_of(sigtrail, *arguments, "--limit", "worker-seconds=10")
    assert "declared_function" in snapshot and "hunter2" not in snapshot
    return snapshot


@pytest.mark.parametrize("secret", ["secret.h", "credentials"])
@pytest.mark.parametrize(
    "directive",
    [
        '#include "{path}"',
        "#include <{path}>",
        '#include "../../../../../../../../..{path}"',
        "#include <../../../../../../../../..{path}>",
        '#define FILE "{path}"\n#include FILE',
    ],
)
def test_a_file_elsewhere_is_not_found(sigtrail, tmp_path, directive, secret):
    write_files(tmp_path, {f"home/{secret}": SECRET})
    files = {"api.h": directive.format(path=tmp_path / "home" / secret) + "\n" + USER}
    write_files(tmp_path / "r", files)
    write_files(tmp_path, {"r.tar": tar_bytes(files)})
    for release in ("r", "r.tar"):
        assert "not found in the input or a -I folder" in assert_keeps_secret(sigtrail, release)
    assert "hunter2" in snapshot_of(sigtrail, "r", "-I", "home")


def test_a_header_cannot_probe_for_files(sigtrail, tmp_path):
    probe = f'#if __has_include("{tmp_path}/secret.h")\nint hunter2;\n#endif\n'
    write_files(tmp_path, {"secret.h": SECRET, "r/api.h": probe + HEADER})
    assert_keeps_secret(sigtrail, "r")


@pytest.mark.parametrize(
    "release, secret", [("r", ".git/config"), ("r", "sub/.env"), ("r/api.h", "notes.txt")]
)
def test_hidden_files_and_the_neighbours_of_a_lone_header(sigtrail, tmp_path, release, secret):
    write_files(tmp_path / "r", {secret: SECRET, "api.h": f'#include "{secret}"\n' + USER})
    assert_keeps_secret(sigtrail, release)


@pytest.mark.parametrize("release", ["r", "r/include", "r/include/sub", "r/include/sub/api.h"])
def test_hidden_files_in_an_include_folder(sigtrail, tmp_path, release):
    files = {".git/config": SECRET, "api.h": '#include ".git/config"\n' + USER}
    write_files(tmp_path / "r/include/sub", files)
    assert_keeps_secret(sigtrail, release)


def test_links_to_other_kinds_of_file(sigtrail, tmp_path):
    write_files(tmp_path, {"home/netrc": "hunter2 leaks", "home/env": "KEY = 'hunter2'\n"})
    includes = '#include "a.h"\n#include "b.inc"\n#include "home/netrc"\n'
    release = write_files(tmp_path / "r", {"api.h": includes + HEADER})
    links = {"a.h": "home/netrc", "b.inc": "home/netrc", "home": "home", "keys.py": "home/env"}
    for name, target in links.items():
        (release / name).symlink_to(tmp_path / target)
    assert "a link to another kind of file" in assert_keeps_secret(sigtrail, "r")


@pytest.mark.parametrize("name", ["pipe.h", "./sub/../pipe.h", "/dev/zero", "/dev/stdin", "sub"])
def test_what_would_block_is_not_opened(sigtrail, tmp_path, name):
    write_files(tmp_path / "r", {"api.h": f'#include "{name}"\n' + HEADER, "sub/b.h": ""})
    os.mkfifo(tmp_path / "r/pipe.h")
    assert "file not found" in assert_keeps_secret(sigtrail, "r")


def test_what_belongs_to_the_package_or_the_compiler_is_read(sigtrail, tmp_path):
    names = ["../up.h", "table.txt", "linked/far.h", "from_path.h", "stdint.h"]
    includes = "".join(f'#include "{name}"\n' for name in names)
    files = {
        "include/demo/api.h": includes + "#define SUM (UP + TABLE + FAR + PATH + INT8_MAX)\n",
        "include/demo/table.txt": "#define TABLE 2000\n",
        "include/up.h": "#define UP 1000\n",
        "store/far.h": "#define FAR 4000\n",
        "cpath/from_path.h": "#define PATH 8000\n",
    }
    write_files(tmp_path, files)
    (tmp_path / "include/demo/linked").symlink_to(tmp_path / "store")
    assert "15127" in snapshot_of(sigtrail, "include/demo", CPATH=str(tmp_path / "cpath"))
