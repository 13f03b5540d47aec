"""`add` on installed environments."""

import json

from harness import build_library, write_files

SITE = "lib/python3.11/site-packages"


def install_wheel(site, name, version, files):
    info = f"{name}-{version}.dist-info"
    files = {**files, f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n"}
    record = "".join(f'"{path}",,\r\n' for path in files) + "../../../bin/tool.py,,\r\n"
    write_files(site, {**files, f"{info}/RECORD": record})
    return [f"{SITE}/{path}" for path in files]


def added(sigtrail, *arguments, **options):
    releases = sigtrail.json("add", *arguments, **options)["releases"]
    return [(release["package"], release["version"]) for release in releases]


def owners(sigtrail, name):
    return [match["package"] for match in sigtrail.json("when", name)["matches"]]


def test_each_wheel_of_a_virtual_environment_is_a_package(sigtrail, tmp_path):
    venv = write_files(tmp_path / "my venv", {"pyvenv.cfg": ""})
    install_wheel(venv / SITE, "Space_One", "1.0", {"space/one.py": "def first(): pass\n"})
    install_wheel(venv / SITE, "two", "2.0", {"space/two.py": "def second(): pass\n"})
    install_wheel(venv / SITE, "data", "3.0", {"data/table.csv": "1\n"})
    (venv / "lib64").symlink_to("lib")
    assert added(sigtrail, venv / SITE, "--package", "space_one") == [("space-one", "1.0")]
    assert added(sigtrail, venv) == [("space-one", "1.0"), ("two", "2.0")]
    assert owners(sigtrail, "space.two.second") == ["two"]
    assert "no package three" in sigtrail.error("add", venv, "--package", "three")
    assert "--package" in sigtrail.error("add", venv, "--version", "1")


def test_a_conflict_does_not_keep_other_packages_out(sigtrail, tmp_path):
    site = tmp_path / "site-packages"
    install_wheel(site, "one", "1.0", {"one.py": "def first(): pass\n"})
    added(sigtrail, site)
    install_wheel(site, "one", "1.0", {"one.py": "def edited(): pass\n"})
    install_wheel(site, "two", "2.0", {"two.py": "def second(): pass\n"})
    assert added(sigtrail, site, status=2) == [("two", "2.0")]


def test_a_conda_prefix_holds_its_own_and_pips_packages(sigtrail, tmp_path):
    prefix = write_files(tmp_path / "prefix", {"include/native.h": "int native_run(void);\n"})
    build_library(prefix / "lib/libnative.so", "int native_run(void) { return 0; }")
    records = {
        "native": ["include/native.h", "lib/libnative.so"],
        "pyone": install_wheel(prefix / SITE, "one", "1.0", {"one.py": "def first(): pass\n"}),
    }
    for name, files in records.items():
        record = json.dumps({"name": name, "version": "1.0", "files": files})
        write_files(prefix, {f"conda-meta/{name}-1.0-0.json": record})
    install_wheel(prefix / SITE, "two", "2.0", {"two.py": "def second(): pass\n"})
    assert added(sigtrail, prefix) == [("native", "1.0"), ("pyone", "1.0"), ("two", "2.0")]
    assert set(owners(sigtrail, "native_run")) == {"native"}
    assert owners(sigtrail, "one.first") == ["pyone"]


def test_a_toolkit_names_its_version(sigtrail, tmp_path):
    files = {
        "targets/x86_64-linux/include/cuda.h": "#define CUDA_VERSION 12040\nint cuInit(int);\n",
        "profiler/include/profiler.h": "int profile(void);\n",
    }
    toolkit = write_files(tmp_path / "toolkit", files)
    (toolkit / "include").symlink_to("targets/x86_64-linux/include")
    assert added(sigtrail, toolkit) == [("cuda", "12.4")]
    write_files(toolkit, {"version.json": '{"cuda": {"version": "12.4.1"}}'})
    assert added(sigtrail, toolkit) == [("cuda", "12.4.1")]
    assert owners(sigtrail, "cuInit") == ["cuda"]
    assert not owners(sigtrail, "profile")
