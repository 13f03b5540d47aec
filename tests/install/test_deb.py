"""The Debian package, unpacked rather than installed, so that the system stays as it is."""

import re

import pytest
from harness import ROOT
from routes import BUILD, built_version, check_main_job, run


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (path,) = folder.glob(f"sigtrail_{built_version()}_*.deb")
    run("dpkg-deb", "--extract", path, folder / "root")
    return path


def test_the_main_job_runs(package, tmp_path):
    check_main_job(package.parent / "root/usr", tmp_path)


def test_files_are_where_debian_looks(package):
    share = package.parent / "root/usr/share"
    assert "SIGTRAIL(1)" in run("man", "-l", share / "man/man1/sigtrail.1.gz")
    assert (share / "doc/sigtrail/copyright").read_text() == (ROOT / "LICENSE").read_text()
    (script,) = share.glob("zsh/*/_sigtrail")
    searched = run("zsh", "-fc", "print -l $fpath").splitlines()
    assert f"/usr/share/{script.parent.relative_to(share)}" in searched


def test_it_depends_on_every_library_that_is_linked_or_loaded(package):
    field = run("dpkg-deb", "--field", package, "Depends").strip()
    depends = set(re.findall(r"(?:^|, )([^ ,]+)", field))
    program = package.parent / "root/usr/bin/sigtrail"
    libraries = set(re.findall(r"\0(lib[\w+-]+\.so\.\d+)(?=\0)", program.read_text("latin-1")))
    assert {"libelf.so.1", "libarchive.so.13"} <= libraries
    assert any(name.startswith("libcapstone.") for name in libraries)
    owners = run("dpkg", "--search", *(f"*-linux-gnu/{name}" for name in libraries))
    for owner in re.findall(r"^([^:]+):.*-linux-gnu/[^/]+$", owners, re.MULTILINE):
        assert depends & {owner, owner.removesuffix("t64")}, owner
    libclang = {re.sub(r"-\d+", "", name) for name in depends if re.search("clang|-dev$", name)}
    assert libclang == {"libclang1", "libclang-common-dev", "libstdc++-dev", "libc6-dev"}
    assert run("dpkg-deb", "--field", package, "Recommends") == "git, python3-pip\n"
