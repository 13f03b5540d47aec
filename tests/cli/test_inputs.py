"""Files and folders as inputs."""

import os
import subprocess

import pytest
from harness import build_library, write_files
from packaging_tools import HEADER, SOURCE, identity_of, refusal_of, snapshot_of


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("notes.txt", "hello\n", "not a shared library, header, Python file, archive or snapshot"),
        ("libempty.so", "", "empty"),
        ("libtext.so.1", "version https://git-lfs\n", "not an ELF file"),
        ("libscript.so", "/* GNU ld script */\nGROUP ( libscript.so.6 )\n", "linker script"),
        ("libstatic.a", "!<arch>\n", "static library"),
    ],
)
def test_unusable_file_is_named_with_the_cause(sigtrail, tmp_path, name, content, cause):
    write_files(tmp_path, {name: content})
    message = refusal_of(sigtrail, name)
    assert name in message and cause in message


def test_missing_file_fifo_and_empty_folder(sigtrail, tmp_path):
    os.mkfifo(tmp_path / "pipe.h")
    (tmp_path / "empty").mkdir()
    assert "absent.so: No such file" in refusal_of(sigtrail, "absent.so")
    assert "pipe.h: a pipe" in refusal_of(sigtrail, "pipe.h")
    assert "empty: nothing to analyse" in refusal_of(sigtrail, "empty")


def test_library_is_recognised_by_content(sigtrail, tmp_path):
    build_library(tmp_path / "a folder" / "plugin.bin", SOURCE)
    assert "exported_function" in snapshot_of(sigtrail, "a folder/plugin.bin")
    assert "exported_function" in snapshot_of(sigtrail, "a folder")


@pytest.mark.parametrize("position", ["-pie", "-no-pie"])
def test_program_counts_only_when_named(sigtrail, tmp_path, position):
    write_files(tmp_path, {"r/api.h": HEADER, "main.c": SOURCE + "int main(void) { return 0; }"})
    command = ["gcc", "-rdynamic", position, "main.c", "-o", "r/tool"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "exported_function" in snapshot_of(sigtrail, "r/tool")
    assert "exported_function" not in snapshot_of(sigtrail, "r")


def test_clutter_and_links_change_nothing(sigtrail, tmp_path):
    release = write_files(tmp_path / "release", {"include/api.h": HEADER})
    library = build_library(release / "lib/libdemo.so.1.2", SOURCE)
    clean = snapshot_of(sigtrail, release)
    stray = "int stray(void);\n"
    write_files(tmp_path, {"neighbour.h": stray})
    write_files(release, {".git/a.h": stray, "CMakeFiles/b.h": stray, "include/._api.h": b"\0\5"})
    write_files(release, {"lib/libscript.so": "INPUT(libdemo.so.1)", "lib/libdemo.a": "!<arch>\n"})
    os.mkfifo(release / "include/pipe.h")
    os.link(library, release / "lib/libdemo.so.1")
    for name, target in {
        "lib/libalias-with-a-long-name.so": library.name,
        "lib/libdangling.so": "absent",
        "lib/libloop.so": "libloop.so",
        "lib/up": "..",
        "above": "..",
        "alias": "lib",
    }.items():
        (release / name).symlink_to(target)
    assert snapshot_of(sigtrail, release) == clean


def test_links_to_headers_elsewhere_are_followed(sigtrail, tmp_path):
    write_files(tmp_path, {"store/one": HEADER, "store/more/two.h": "int second(void);\n"})
    (tmp_path / "release").mkdir()
    (tmp_path / "release/api.h").symlink_to("../store/one")
    (tmp_path / "release/more").symlink_to("../store/more")
    snapshot = snapshot_of(sigtrail, "release")
    assert "declared_function" in snapshot and "second" in snapshot


def test_header_without_extension(sigtrail, tmp_path):
    files = {
        "include/Core": '#pragma once\nextern "C" ' + HEADER,
        "include/LICENSE": "# Terms\nBe nice.\n",
    }
    snapshot = snapshot_of(sigtrail, write_files(tmp_path / "release", files))
    assert "declared_function" in snapshot and "LICENSE" not in snapshot


def test_false_library_in_a_folder_is_a_gap(sigtrail, tmp_path):
    release = write_files(tmp_path / "release", {"api.h": HEADER, "libfalse.so.1": "oops"})
    assert "libfalse.so.1" in str(sigtrail.json("diff", release, release)["gaps"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_snapshot_is_recognised_in_any_encoding(sigtrail, tmp_path, encoding):
    write_files(tmp_path, {"api.h": HEADER})
    saved = snapshot_of(sigtrail, "api.h").replace("\n", "\r\n").encode(encoding)
    write_files(tmp_path, {"saved": saved})
    assert sigtrail.json("diff", "saved", "api.h")["changes"] == []


def test_unpacked_wheel_has_an_identity_but_site_packages_has_none(sigtrail, tmp_path):
    metadata = "Name: My_Demo.Lib\r\nVersion: 1.2\r\n\r\nVersion: 9\r\n"
    folder = write_files(tmp_path / "site", {"a.h": HEADER, "x-1.dist-info/METADATA": metadata})
    assert identity_of(sigtrail, folder) == ("my-demo-lib", "1.2")
    write_files(folder, {"y-1.dist-info/METADATA": "Name: y\nVersion: 1\n"})
    assert identity_of(sigtrail, folder)[1] is None


@pytest.mark.parametrize(
    "option, kept, gone, wrong",
    [("--header", "a/*.h", "b/b.h", "c/b.h"), ("--path", "a", "b", "c")],
)
def test_each_header_and_path_must_be_on_some_side(sigtrail, option, kept, gone, wrong):
    files = {"old/a/a.h": "int a;", "old/b/b.h": "int b;", "new/a/a.h": "int a;"}
    write_files(sigtrail.folder, files)
    sigtrail.run("dump", "old", "-o", "old.sigtrail", status=0)
    for old in "old", "old.sigtrail":
        sigtrail.run("diff", old, "new", option, kept, option, gone, status=1)
        message = sigtrail.error("diff", old, "new", option, kept, option, wrong)
        assert f"{option} {wrong}: no input has" in message
