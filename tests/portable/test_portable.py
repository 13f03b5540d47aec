"""The wheel and the tarball in dist/, on machines that have no compiler and no headers."""

import json
import os
import platform
import re
import shutil
import subprocess
import tarfile
import zipfile

import pytest
import roots
from harness import ROOT, build_library, changes_of, write_files
from indexes import make_certificate, serving

WHEEL = roots.only(f"sigtrail-*_{platform.machine()}.whl")
TARBALL = roots.only(f"sigtrail-*-{platform.machine()}.tar.gz")
README = (ROOT / "README.md").read_text()
CUDA_DIFF = re.search(r"diff pypi:nvidia-cuda-runtime\S+ \S+", README)[0]
STORE = """#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <sys/stat.h>
#include <vector>
namespace kit {
struct Store {
    std::vector<std::string> names;
    std::mutex lock;
    struct stat status;
    std::%s count;
    std::unique_ptr<Store> copy() const;
};
}
"""


def add_inputs(root):
    write_files(root.home, {"old/store.hpp": STORE % "int32_t", "new/store.hpp": STORE % "int64_t"})
    return root


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    root = add_inputs(roots.debian_12(tmp_path_factory.mktemp("debian")))
    assert not list(root.folder.glob("usr/bin/*cc")) + list(root.folder.glob("usr/include/*.h"))
    shutil.copy(WHEEL, root.home)
    # jinja2 imports a name that this markupsafe no longer has.
    root.run("python3 -m venv broken")
    root.run("broken/bin/pip install --no-deps jinja2==2.11.3 markupsafe==2.1.5")
    return root


@pytest.fixture(scope="module", params=["pip", "uvx"])
def installed(request, debian):
    """The command, with no environment activated, and the variables that it runs with."""
    debian.run(f"python3 -m venv {request.param}")
    own = {"XDG_CACHE_HOME": f"/home/user/{request.param}/cache"}
    if request.param == "pip":
        debian.run(f"pip/bin/pip install --no-index {WHEEL.name}")
        return "pip/bin/sigtrail", own
    debian.run("uvx/bin/pip install --target uv uv")
    own |= {"PATH": "/home/user/uv/bin:/usr/bin", "SSL_CERT_FILE": roots.CERTIFICATES}
    return f"uvx --from ./{WHEEL.name} sigtrail", own


@pytest.fixture(scope="module")
def oldest(tmp_path_factory):
    root = add_inputs(roots.oldest_glibc(tmp_path_factory.mktemp("oldest")))
    subprocess.run(["tar", "-xf", TARBALL, "-C", root.folder], check=True)
    next(root.folder.glob("sigtrail-*")).rename(root.folder / "my tools")
    return root


def check_cxx_header(root, program, **environment):
    line = f"{program} diff old new --strict --format json"
    done = root.run(line, status=1, **environment)
    report = json.loads(done.stdout)
    assert report["complete"] and not report["gaps"] and "warning" not in done.stderr
    assert changes_of(report, "kit::Store", "field-retyped")


def test_the_cuda_diff_prints_what_the_readme_shows(debian, installed):
    program, environment = installed
    if platform.machine() != "x86_64":
        pytest.skip("the README's figures are those of x86-64")
    printed = debian.run(f"{program} {CUDA_DIFF}", status=1, **environment).stdout
    assert re.search(r"^Verdict: .*", README, re.MULTILINE)[0] in printed
    assert "alignof(CUtensorMap) == 128" in printed


def test_doctor_finds_a_broken_import(debian, installed):
    program, environment = installed
    done = debian.run(f"{program} doctor broken --format json", status=1, **environment)
    assert [problem["name"] for problem in json.loads(done.stdout)["problems"]] == [
        "markupsafe.soft_unicode"
    ]


def test_a_cxx_header_is_read_whole(debian, installed):
    check_cxx_header(debian, installed[0], **installed[1])


def test_sigtrail_is_no_problem_in_its_own_environment(debian):
    debian.run("python3 -m venv own")
    debian.run(f"own/bin/pip install --no-index {WHEEL.name}")
    debian.run("own/bin/sigtrail doctor own")
    debian.run("own/bin/pip uninstall --yes sigtrail")
    assert not list(filter(os.path.isfile, debian.home.glob("own/**/sigtrail*/**/*")))


def test_the_tarball_runs_on_the_oldest_c_library(oldest):
    assert "version 2.28" in oldest.run("/lib64/libc.so.6").stdout
    check_cxx_header(oldest, "'/my tools/bin/sigtrail'")


def test_each_library_loads_there(oldest):
    loader = f"/lib64/{next((oldest.folder / 'lib64').glob('ld-linux*')).name}"
    libraries = list(oldest.folder.glob("my tools/libexec/sigtrail/lib/*.so*"))
    assert len(libraries) > 20
    for library in libraries:
        path = f"'/{library.relative_to(oldest.folder)}'"
        listed = oldest.run(f"{loader} --list {path}")
        assert "not found" not in listed.stdout + listed.stderr, library.name


def test_a_library_and_its_history_need_nothing_else(oldest):
    program = "'/my tools/bin/sigtrail'"
    for version, parameter in enumerate(["int", "long"], 1):
        source = f"namespace kit {{ int twice({parameter} x) {{ return x * 2; }} }}"
        library = oldest.home / f"v{version}/libkit.so"
        build_library(library, source, "-g", compiler="g++", language="c++")
        shutil.make_archive(library.parent, "gztar", library.parent)
        oldest.run(f"{program} add v{version}.tar.gz --package kit --version {version}")
    assert "twice(long" in oldest.run(f"{program} when kit::twice").stdout
    oldest.run(f"{program} site -o pages")
    assert (oldest.home / "pages/sigtrail-index.json").is_file()


def test_an_index_is_checked_against_the_systems_certificates(oldest, tmp_path):
    certificate = make_certificate(tmp_path / "index.pem")
    with serving(ROOT / "tests/released/index-1", certificate) as server:
        merge = f"'/my tools/bin/sigtrail' db merge {server.url} --db merged.db"
        assert "install ca-certificates" in oldest.run(merge, status=2).stderr
        write_files(oldest.folder, {"etc/pki/tls/certs/ca-bundle.crt": certificate.read_text()})
        oldest.run(merge)


def test_other_libraries_on_the_search_path_are_not_taken(oldest):
    names = os.listdir(oldest.folder / "my tools/libexec/sigtrail/lib")
    write_files(oldest.home / "modules", {name: "" for name in names if ".so" in name})
    check_cxx_header(oldest, "'/my tools/bin/sigtrail'", LD_LIBRARY_PATH="/home/user/modules")


def test_the_tarball_is_the_wheels_tree():
    with zipfile.ZipFile(WHEEL) as wheel, tarfile.open(TARBALL) as tarball:
        in_wheel = {
            re.sub(r"^[^/]+/data/", "", re.sub(r"^[^/]+/scripts/", "bin/", entry.filename)): size
            for entry in wheel.infolist()
            if (size := entry.file_size) and ".dist-info/" not in entry.filename
        }
        in_tarball = {entry.name.partition("/")[2]: entry.size for entry in tarball if entry.size}
    assert in_wheel == in_tarball
    for package in ("libclang13", "libllvm23", "elfutils", "libdwarf", "libstdcxx", "openssl"):
        assert any(name.startswith(f"share/doc/sigtrail/licenses/{package}/") for name in in_wheel)
