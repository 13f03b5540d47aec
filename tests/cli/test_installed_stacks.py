"""What is found in environments and root file systems."""

import json
import subprocess
import sys
import sysconfig

import pytest
from harness import write_files
from packaging_tools import tar_bytes
from stack_tools import code_of, install, installed_files, listing

SITE = "lib/python3.11/site-packages"
pytestmark = pytest.mark.usefixtures("tidy_scratch")


@pytest.mark.parametrize("options", [[], ["--system-site-packages"]])
def test_a_virtual_environment_has_the_path_that_its_python_has(sigtrail, tmp_path, options):
    venv = tmp_path / "my venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", *options, venv], check=True)
    (site,) = venv.glob("lib/python*/site-packages")
    install(site, "pytest", "0.1", {"pytest.py": ""}, "Requires-Dist: a>1\nRequires-Python: >=3\n")
    more = write_files(tmp_path / "more", {"a/a.py": "", "b/b.py": ""})
    install(more / "a", "added", "1.0", {"a.py": ""})
    lines = f"# comment\r\n{more}/a\r\nabsent\r\nimport site; site.addsitedir('{more}/b')\r\n"
    write_files(site, {"more.pth": lines})
    script = "import sys, os; print(*filter(os.path.isdir, sys.path), sep='\\n')"
    path = subprocess.check_output([venv / "bin/python", "-Ic", script], text=True).splitlines()
    stack = listing(sigtrail, venv)
    assert stack["sites"] == path[path.index(str(site)) :]
    assert stack["standard_library"] == sysconfig.get_path("stdlib")
    assert stack["python"] == sysconfig.get_python_version()
    own = stack["packages"]["pytest"]
    assert (own["version"], own["requirements"], own["requires_python"]) == ("0.1", ["a>1"], ">=3")
    assert "added 1.0" in stack["versions"] and ("jsonschema" in stack["packages"]) == bool(options)
    assert [each["package"] for each in sigtrail.json("add", venv)["releases"]] == ["pytest"]


def test_a_target_folder_tells_its_python_by_what_was_built_for_it(sigtrail, tmp_path):
    info = install(tmp_path / "t", "one", "1", {"one.py": ""})
    write_files(info, {"WHEEL": "Tag: cp38-abi3-linux_x86_64\n"})
    stack = listing(sigtrail, "t")
    assert (stack["is_stack"], stack["versions"], stack["python"]) == (False, ["one 1"], None)
    install(tmp_path / "t", "two", "2", {"two.cpython-312-x86_64-linux-gnu.so": ""})
    stack = listing(sigtrail, "t")
    assert (stack["is_stack"], stack["python"]) == (True, "3.12")


def test_one_release_is_no_stack(sigtrail, tmp_path):
    egg = "Name: a\nVersion: 1\n"
    releases = {
        "source": {"setup.py": "", "a.egg-info/PKG-INFO": egg, "b.egg-info/PKG-INFO": egg},
        "deb": installed_files("a", "1", {"a.py": ""}, site="usr/lib/python3/dist-packages"),
        "prefix": installed_files("a", "1", {"a.py": ""}, site=SITE),
        "project": {
            "opt/a.py": "",
            "pyproject.toml": "",
            **installed_files("a", "1", {}, site=f".venv/{SITE}"),
            **installed_files("b", "1", {}, site=f".venv/{SITE}"),
        },
        "sysroot": {"etc/os-release": "", "usr/include/a.h": ""},
        "toolkit": {"include/cuda.h": "#define CUDA_VERSION 12040\n"},
    }
    for name, files in releases.items():
        write_files(tmp_path / name, files)
    files = {"a.tgz": tar_bytes({"manifest.json": "[]", "a.h": ""}, "gz"), "a.py": "a==1\n"}
    write_files(tmp_path, {**files, "a.snapshot": "sigtrail-snapshot 1\nend\n"})
    for name in [*releases, *files, "a.snapshot"]:
        assert not listing(sigtrail, name)["is_stack"], name


ROWS = 'space/kit/a.py,,\n"space/kit/b,""c.py",,\nkit-1.dist-info/RECORD,,\n'


@pytest.mark.parametrize(
    "record, problem",
    [
        (ROWS, None),
        (ROWS.rstrip(), None),
        ("\ufeff" + ROWS.replace("\n", "\r\n"), None),
        (None, "missing"),
        ("", "damaged"),
        (ROWS[:25], "damaged"),
        (ROWS.splitlines()[0] + "\n", "damaged"),
        (bytes(range(256)), "damaged"),
    ],
)
def test_a_damaged_record_is_named_and_its_files_are_found(sigtrail, tmp_path, record, problem):
    site = tmp_path / "site-packages"
    files = {"space/kit/a.py": "a = 1\n", 'space/kit/b,"c.py': ""}
    info = install(site, "kit", "1", files)
    install(site, "other", "1", {"space/other.py": "b = 1\n"})
    (write_files(info, {"top_level.txt": "space\n"}) / "RECORD").unlink()
    if record is not None:
        write_files(info, {"RECORD": record})
    stack = listing(sigtrail, site)
    assert code_of(stack["packages"]["kit"]) == list(files)
    assert [f"{info}/RECORD: it is {problem}" in gap for gap in stack["gaps"]] == (
        [True] if problem else []
    )
    stored = [each["package"] for each in sigtrail.json("add", site)["releases"]]
    assert stored == (["other"] if problem else ["kit", "other"])


def test_records_that_cannot_be_trusted_are_gaps(sigtrail, tmp_path):
    site = tmp_path / "site-packages"
    install(site, "twice", "1", {"twice.py": "a = 1"})
    install(site, "twice", "2", {"twice.py": "a = 22", "own.py": ""})
    (install(site, "no_name", "1.0", {}) / "METADATA").unlink()
    write_files(site, {"~wice-0.dist-info/RECORD": "", "a.pth": "import sys; sys.path.append(x)"})
    stack = listing(sigtrail, site)
    assert (stack["versions"], stack["unread"]) == (["twice 1", "twice 2"], ["no-name"])
    assert stack["packages"]["twice"]["hashes"] == {"twice.py": "sha256=5"}
    for gap, words in zip(stack["gaps"], ["computed", "METADATA", "another version"], strict=True):
        assert words in gap


def test_editable_installs_have_their_source(sigtrail, tmp_path):
    files = ["flat/setup.py", "flat/flat/__init__.py", "flat/tests/__init__.py", "src/space/a.py"]
    source = write_files(tmp_path / "it's", dict.fromkeys([*files, "lib/b.py", "c.py"], "a = 1\n"))
    mapping = {"space.mapped": str(source / "lib"), "lone": str(source / "c")}
    site = tmp_path / "site-packages"
    for name, line in {
        "flat": source / "flat",
        "src": source / "src",
        "gone": source / "gone",
        "hook": "import _hook_loader",
        "mapped": "import __editable___mapped_finder; __editable___mapped_finder.install()",
    }.items():
        info = install(site, name, "1", {f"_{name}.pth": f"{line}\n"})
        write_files(info, {"direct_url.json": '{"dir_info": {"editable": true}}'})
    write_files(site, {"__editable___mapped_finder.py": f"\nMAPPING: dict = {mapping!r}\n"})
    write_files(source, {"src/src.egg-info/PKG-INFO": "Name: src\nVersion: 1\n"})
    stack = listing(sigtrail, site)
    assert {name: code_of(package) for name, package in stack["packages"].items()} == {
        "flat": ["flat/__init__.py"],
        "src": ["space/a.py"],
        "mapped": ["lone.py", "space/mapped/b.py"],
        "gone": [],
        "hook": [],
    }
    assert len(stack["versions"]) == 5 and stack["unread"] == ["gone", "hook"]
    assert all(
        each["editable"] and each["site"] in stack["sites"] for each in stack["packages"].values()
    )
    assert "no longer there" in stack["gaps"][0] and "import hook" in stack["gaps"][1]
    sigtrail.run("add", site, "--package", "mapped", status=0)
    assert sigtrail.json("when", "space.mapped.b.a")["matches"]


def test_a_conda_package_has_its_python_metadata(sigtrail, tmp_path):
    files = installed_files("Torch", "2.1", {"torch/a.py": ""}, "Requires-Dist: sympy\n", SITE)
    record = {"name": "pytorch", "version": "2.1", "build": "cpu_0", "depends": ["python 3.11.*"]}
    files["conda-meta/pytorch.json"] = json.dumps({**record, "files": list(files)})
    prefix = write_files(tmp_path / "prefix", {**files, "lib/python3.11/os.py": ""})
    (prefix / "lib/python3.1").symlink_to("python3.11")
    stack = listing(sigtrail, prefix)
    assert (stack["prefix"], stack["python"], stack["gaps"]) == (str(prefix), "3.11", [])
    (package,) = stack["packages"].values()
    assert (package["site"], package["build"]) == (str(prefix / SITE), "cpu_0")
    assert package["requirements"] == ["python 3.11.*"]
    assert (package["python_names"], package["python_requirements"]) == (["torch"], ["sympy"])


def test_links_in_a_root_file_system_stay_inside_it(sigtrail, tmp_path):
    host = write_files(tmp_path / "host", {"secret.py": "", "kit/secret.py": ""})
    local, debian = "usr/local/lib/python3.11/dist-packages", "usr/lib/python3/dist-packages"
    linked = {"leak.py": "", "kit/secret.py": "", "alias.py": ""}
    files = {
        **installed_files("kit", "2", {"real.py": "", **linked}, site=local),
        **installed_files("kit", "3", {"kit.py": ""}, site="usr/lib/python3.9/site-packages"),
        f"{debian}/lazr.uri-1.egg-info/PKG-INFO": "Name: lazr.uri\nVersion: 1\n",
        f"{debian}/lazr.uri-1.egg-info/requires.txt": "a\n\n[test:os_name=='nt']\nb\n",
        f"{debian}/lazr.uri.egg-info": "Name: lazr.uri\nVersion: 1\n",
        f"{debian}/lazr/uri/__init__.py": "",
        f"{debian}/lazr/other/__init__.py": "",
        f"{local}/host.pth": str(host),
        "usr/bin/python3.11": "",
        "usr/lib/python3.11/os.py": "",
        "opt/toolkit/version.json": '{"cuda": {"version": "12.4.1"}}',
        "opt/toolkit/include/cuda.h": "",
    }
    root = write_files(
        tmp_path / "root", {k: v for k, v in files.items() if k[len(local) + 1 :] not in linked}
    )
    for name, target in {
        f"{local}/leak.py": host / "secret.py",
        f"{local}/kit": host / "kit",
        f"{local}/alias.py": f"/{local}/real.py",
        "usr/bin/python3": "/usr/bin/python3.11",
        "usr/local/cuda": "/../opt/toolkit",
    }.items():
        (root / name).symlink_to(target)
    stack = listing(sigtrail, root)
    assert stack["is_stack"] and not stack["gaps"]
    assert stack["versions"] == ["cuda 12.4.1", "kit 2", "kit 3", "lazr-uri 1"]
    assert stack["sites"] == [str(root / local), str(root / debian)]
    assert stack["standard_library"] == str(root / "usr/lib/python3.11")
    assert set(code_of(stack["packages"]["kit"])) == {"real.py"}
    assert code_of(stack["packages"]["cuda"]) == ["include/cuda.h"]
    egg = stack["packages"]["lazr-uri"]
    assert code_of(egg) == ["lazr/uri/__init__.py"]
    assert egg["requirements"] == ["a", "b ; (os_name=='nt') and extra == 'test'"]
