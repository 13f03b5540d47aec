"""What goes wrong around a run gets a sensible result, and leaves nothing behind."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import build_library, obey_permissions, write_files
from packaging_tools import (
    HEADER,
    SOURCE,
    refusal_of,
    slow_header,
    snapshot_of,
    tar_bytes,
    zip_bytes,
)


pytestmark = pytest.mark.usefixtures("tidy_scratch")


def descendants(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return children + [each for child in children for each in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.02)
    raise AssertionError("it never happened")


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("whole_group", [True, False])
def test_an_interrupt_ends_the_workers(sigtrail, tmp_path, whole_group):
    archive = tar_bytes({"slow.h": slow_header()})
    write_files(tmp_path, {"old.tar": archive, "new.tar": archive, "report.txt": "before"})
    command = "diff old.tar new.tar -j 2 -o report.txt".split()
    run = sigtrail.start(*command, start_new_session=True, prepare=heed_interrupts)
    workers = wait_for(lambda: len(found := descendants(run.pid)) == 3 and found)
    (os.killpg if whole_group else os.kill)(run.pid, signal.SIGINT)
    assert run.communicate()[0] == "" and run.returncode == -signal.SIGINT
    wait_for(lambda: not any(map(is_running, workers)))
    assert (tmp_path / "report.txt").read_text() == "before"


def test_a_closed_pipe_ends_the_run_quietly(sigtrail, tmp_path):
    write_files(tmp_path, {"r.tar": tar_bytes({"api.h": HEADER})})
    reader, writer = os.pipe()
    os.close(reader)
    run = sigtrail.start("diff", "r.tar", "r.tar", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert run.communicate()[1] == "" and run.returncode == -signal.SIGPIPE


def test_a_full_disk(sigtrail, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    header = "".join(f"int function_{number}(void);\n" for number in range(200))
    files = {"api.h": header, "r.tar": tar_bytes({"api.h": header}), "out/kept": "before"}
    write_files(tmp_path, files)
    assert "r.tar: cannot unpack api.h: " in refusal_of(sigtrail, "r.tar", prepare=fill_disk)
    assert "out/kept: " in sigtrail.error("dump", "api.h", "-o", "out/kept", prepare=fill_disk)
    assert {file.name: file.read_text() for file in tmp_path.glob("out/*")} == {"kept": "before"}
    with open("/dev/full", "w", encoding="utf-8") as full:
        run = sigtrail.start("diff", "api.h", "api.h", stdout=full, stderr=subprocess.PIPE)
    assert "standard output: No space left" in run.communicate()[1] and run.returncode == 2


@pytest.mark.parametrize("name", ["lost.h", "lost.py", "liblost.so"])
def test_an_unreadable_file_is_a_gap_and_no_removal(sigtrail, tmp_path, name):
    for side in ("old", "new"):
        files = {"api.h": HEADER, "kept.py": "x = 1\n", "lost.py": "def f(): pass\n"}
        write_files(tmp_path / side, {**files, "lost.h": "int f(void);\n"})
        for library in ("libkept.so", "liblost.so"):
            build_library(tmp_path / side / library, SOURCE)
    (tmp_path / "new" / name).chmod(0)
    report = sigtrail.json("diff", "old", "new", prepare=obey_permissions)
    assert report["changes"] == []
    assert any("Permission denied" in gap["reason"] for gap in report["gaps"])
    assert "Permission denied" in refusal_of(sigtrail, f"new/{name}", prepare=obey_permissions)


@pytest.mark.parametrize("name", ["include/Core", "lost.cpp"])
def test_so_is_one_that_only_its_content_would_tell(sigtrail, tmp_path, name):
    files = {
        "include/api.h": HEADER,
        "include/Core": "#pragma once\nint f();\n",
        "kept.cpp": 'TORCH_LIBRARY(demo, m) { m.def("kept(int a) -> int"); }',
        "lost.cpp": 'TORCH_LIBRARY_FRAGMENT(demo, m) { m.def("lost(int a) -> int"); }',
    }
    write_files(tmp_path / "old", files)
    (write_files(tmp_path / "new", files) / name).chmod(0)
    report = sigtrail.json("diff", "old", "new", prepare=obey_permissions)
    assert report["changes"] == []
    assert name.split("/")[-1] in [gap["subject"] for gap in report["gaps"]]


def test_an_unreadable_folder_is_an_error_if_it_may_hold_a_part_of_the_release(sigtrail, tmp_path):
    write_files(tmp_path / "r", {"kept/api.h": HEADER})
    for name in (".cache", "lost"):
        (tmp_path / "r" / name).mkdir(0o300)
    assert "r: lost: Permission denied" in refusal_of(sigtrail, "r", prepare=obey_permissions)
    assert "declared_function" in snapshot_of(
        sigtrail, "r", "--path", "kept", prepare=obey_permissions
    )
    (tmp_path / "r/lost").rmdir()
    assert ".cache" in snapshot_of(sigtrail, "r", prepare=obey_permissions)
    (tmp_path / "r/.cache").rmdir()


@pytest.mark.parametrize(
    "name, content",
    [
        ("r/api.py", "# to come\n"),
        ("r.tar.gz", tar_bytes({"README": "Hello\n"}, "gz")),
        ("r/api.h", ""),
        ("r/api.h", "/* to come */\n"),
        ("r/libstatic.a", "!<arch>\n"),
        ("r/libscript.so", "INPUT(libscript.so.1)\n"),
        ("r/libempty.so", ""),
    ],
    ids=range(7),
)
def test_nothing_to_analyse_is_never_no_changes(sigtrail, tmp_path, name, content):
    write_files(tmp_path, {name: content})
    release = name.split("/")[0]
    assert "nothing to analyse" in sigtrail.error("diff", release, release)


def test_an_emptied_header_is_a_removal_but_an_empty_archive_is_an_error(sigtrail, tmp_path):
    write_files(tmp_path, {"old/api.h": HEADER, "new/api.h": "", "new.zip": zip_bytes({})})
    assert "function-removed" in sigtrail.text("diff", "old", "new", status=1)
    assert "new.zip: the file is empty" in sigtrail.error("diff", "old", "new.zip")


def test_a_link_to_itself(sigtrail, tmp_path):
    (tmp_path / "loop.h").symlink_to("loop.h")
    assert "loop.h: Too many levels of symbolic links" in refusal_of(sigtrail, "loop.h")
