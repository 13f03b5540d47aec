"""Archives as inputs."""

import gzip
import os
import subprocess
import tarfile

import pytest
from harness import build_library, write_files
from packaging_tools import (
    HEADER,
    SOURCE,
    conda_bytes,
    identity_of,
    link,
    refusal_of,
    snapshot_of,
    tar_bytes,
    wheel_bytes,
    zip_bytes,
)

RPM_SPEC = """
Name: demo
Version: 1.2
Release: 3
Summary: Demo
License: MIT
%description
%install
cp -a {tree}/usr %{{buildroot}}
%files
/usr
"""
VERSIONS = {
    "demo-1.2.tar": "1.2",
    "demo-1.2.tar.gz": "1.2",
    "demo_1.2-1+cuda12_x86_64.tar.xz": "1.2-1",
    "demo-v1.2.tar.bz2": "1.2",
    "demo-1.2-linux.tar.zst": "1.2",
    "demo-1.2.zip": "1.2",
    "other-9.whl": "1.2",
    "other-9.conda": "1.2",
    "other-9.deb": "1.2-3",
    "other-9.rpm": "1.2-3",
}


def deb_bytes(tree):
    control = "Package: demo\nVersion: 1.2-3\nArchitecture: all\nMaintainer: A\nDescription: B\n"
    write_files(tree, {"DEBIAN/control": control})
    (tree / "DEBIAN").chmod(0o755)
    subprocess.run(["dpkg-deb", "--build", tree, tree / "../out.deb"], check=True)
    return (tree / "../out.deb").read_bytes()


def rpm_bytes(tree):
    top = write_files(tree.parent / "rpm", {"demo.spec": RPM_SPEC.format(tree=tree)})
    macros = [
        f"_topdir {top}",
        f"_dbpath {top}",
        "__os_install_post %{nil}",
        "_build_id_links none",
    ]
    options = [f"--define={macro}" for macro in macros]
    subprocess.run(["rpmbuild", "-bb", *options, top / "demo.spec"], check=True)
    return next(top.glob("RPMS/*/*.rpm")).read_bytes()


@pytest.fixture(scope="module", name="archives")
def fixture_archives(tmp_path_factory):
    """One release in every format, by file name."""
    tree = write_files(tmp_path_factory.mktemp("pack") / "tree", {"usr/include/api.h": HEADER})
    library = build_library(tree / "usr/lib/libdemo.so.1.2", SOURCE)
    os.link(library, tree / "usr/lib/libdemo.so.1")
    files = {"usr/include/api.h": HEADER, "usr/lib/libdemo.so.1.2": library.read_bytes()}
    packers = {
        "zip": lambda: zip_bytes(files),
        "whl": lambda: wheel_bytes("Demo", "1.2", files),
        "conda": lambda: conda_bytes({"name": "demo", "version": "1.2", "build": "0"}, files),
        "deb": lambda: deb_bytes(tree),
        "rpm": lambda: rpm_bytes(tree),
        "tar": lambda: tar_bytes(files),
    }
    kinds = {name: name.rpartition(".")[2] for name in VERSIONS}
    return {
        name: packers[kind]() if kind in packers else tar_bytes(files, kind)
        for name, kind in kinds.items()
    }


@pytest.fixture(autouse=True)
def scratch_is_left_empty(sigtrail, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    sigtrail.environment["TMPDIR"] = str(scratch)
    yield
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("name", VERSIONS)
def test_content_and_identity(sigtrail, tmp_path, archives, name):
    write_files(tmp_path, {name: archives[name]})
    snapshot = snapshot_of(sigtrail, name)
    assert "declared_function" in snapshot and "exported_function" in snapshot
    assert "recipe_function" not in snapshot and str(tmp_path) not in snapshot
    assert identity_of(sigtrail, name) == ("demo", VERSIONS[name])


@pytest.mark.parametrize("name", VERSIONS)
@pytest.mark.parametrize("kept", [0.05, 0.3, 0.6])
def test_truncation_is_an_error(sigtrail, tmp_path, archives, name, kept):
    write_files(tmp_path, {name: archives[name][: int(len(archives[name]) * kept)]})
    message = refusal_of(sigtrail, name)
    assert name in message and "truncated" in message


def test_tar_cut_between_entries(sigtrail, tmp_path):
    whole = tar_bytes({"a.h": HEADER, "b.h": HEADER})
    write_files(tmp_path, {"cut.tar": whole[: 2 * tarfile.BLOCKSIZE]})
    assert "truncated" in refusal_of(sigtrail, "cut.tar")


@pytest.mark.parametrize("padding", [0, 600_000])
def test_gzip_checksum_is_checked(sigtrail, tmp_path, padding):
    packed = gzip.compress(tar_bytes({"a.h": HEADER}) + bytes(padding), compresslevel=0)
    write_files(tmp_path, {"good.tar.gz": packed, "bad.tar.gz": packed.replace(b"count", b"mount")})
    assert "declared_function" in snapshot_of(sigtrail, "good.tar.gz")
    assert "fails its check" in refusal_of(sigtrail, "bad.tar.gz")


def test_evidence_limits_what_is_read(sigtrail, tmp_path, archives):
    write_files(tmp_path, {"a.zip": archives["demo-1.2.zip"]})
    assert "exported_function" not in snapshot_of(sigtrail, "a.zip", "--evidence", "headers")
    assert "declared_function" not in snapshot_of(sigtrail, "a.zip", "--evidence", "symbols")


def test_entry_above_the_top_is_refused(sigtrail, tmp_path):
    write_files(tmp_path, {"up.tar": tar_bytes({"a/../../../escaped.h": HEADER})})
    assert "outside the archive" in refusal_of(sigtrail, "up.tar")
    assert not (tmp_path / "escaped.h").exists()


def test_paths_and_links_stay_inside(sigtrail, tmp_path):
    outside = write_files(tmp_path / "outside", {"local.h": "int local_function(void);\n"})
    links = [
        link("absolute", outside),
        link("relative", "../../outside"),
        link("here", "."),
        link("chained", "here/../here/../outside"),
        link("soft.h", outside / "local.h"),
        link("hard.h", outside / "local.h", tarfile.LNKTYPE),
    ]
    files = {name: HEADER for name in ["absolute/a.h", "relative/b.h", f"{outside}/c.h"]}
    write_files(tmp_path, {"links.tar": tar_bytes(files, links=links)})
    assert "local_function" not in snapshot_of(sigtrail, "links.tar")
    assert os.listdir(outside) == ["local.h"]


def test_links_and_included_files_work_inside(sigtrail, tmp_path):
    files = {
        "api.h": '#include "soft/a.inc"\n#include "hard.def"\nint f(first_t a, second_t b);\n',
        "real/a.inc": "typedef long first_t;\n",
        "real/b.def": "typedef short second_t;\n",
    }
    links = [link("soft", "/real"), link("hard.def", "real/b.def", tarfile.LNKTYPE)]
    write_files(tmp_path, {"a.tar": tar_bytes(files, links=links)})
    snapshot = snapshot_of(sigtrail, "a.tar")
    assert "long" in snapshot and "short" in snapshot


@pytest.mark.parametrize("pack", [tar_bytes, zip_bytes])
def test_non_ascii_names_in_the_c_locale(sigtrail, tmp_path, pack):
    write_files(tmp_path, {"packed": pack({"größe.h": HEADER})})
    assert "größe.h" in snapshot_of(sigtrail, "packed", LC_ALL="C")


def test_versioned_top_folder_is_no_part_of_names(sigtrail, tmp_path):
    write_files(tmp_path, {"download.tgz": tar_bytes({"demo-2.0/api.h": HEADER}, "gz")})
    assert identity_of(sigtrail, "download.tgz") == ("demo", "2.0")
    assert "demo-2.0/" not in snapshot_of(sigtrail, "download.tgz")


def test_source_distribution(sigtrail, tmp_path):
    files = {"top/PKG-INFO": "Name: Demo_Lib\nVersion: 3.0rc1\n", "top/api.h": HEADER}
    write_files(tmp_path, {"other-9.tar.gz": tar_bytes(files, "gz")})
    assert identity_of(sigtrail, "other-9.tar.gz") == ("demo-lib", "3.0rc1")
