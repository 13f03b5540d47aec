"""doctor resolves shipped libraries across packages. The loader judges what it can."""

import sysconfig

import pytest
from doctoring import causes, error_of, examine
from gpu_tools import fatbin, gpu_library, needs_cuda_13
from harness import build_library, write_files
from stack_tools import install

CORE = "int core_open(void) { return 1; }"
NEWER = CORE + "int core_seek(void) { return 2; }"
USER = "int core_seek(void); int use(void) { return core_seek(); }"
RUN_PATH = "-Wl,-rpath,$ORIGIN/../core"
MODULE = """#include <Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "_c"};
PyMODINIT_FUNC PyInit__c(void) { return PyModule_Create(&module); }
"""
INCLUDE = f"-I{sysconfig.get_path('include')}"


class Builder:
    def __init__(self, folder):
        self.folder, self.site = folder, folder / "site-packages"

    def library(self, name, source, *flags, script=None, **options):
        """Returns its bytes. Later libraries can link with it by name."""
        if script:
            write_files(self.folder, {"build/nodes": script})
            flags += ("-Wl,--version-script=nodes",)
        path = self.folder / "build" / name
        flags = (f"-Wl,-soname,{name},--no-as-needed", *flags)
        return build_library(path, source, *flags, **options).read_bytes()

    def install(self, package, files, version="1", metadata=""):
        install(self.site, package, version, files, metadata)

    def load(self, file):
        return error_of(self.site, f"ctypes.CDLL({str(self.site / file)!r})")


@pytest.fixture
def make(tmp_path):
    return Builder(tmp_path)


@pytest.mark.parametrize(
    "built, installed, name",
    [
        ({}, {"source": CORE}, "core_seek"),
        ({}, {"name": "libcore.so.2"}, "libcore.so.1"),
        ({"script": "V_2 { *; };"}, {"script": "V_1 { *; };"}, "V_2"),
        ({"script": "V_1 { *; };"}, {"script": "V_1 { *; };", "source": CORE}, "core_seek"),
    ],
)
def test_a_library_fails_as_the_loader_says(sigtrail, make, built, installed, name):
    fitting = {"name": "libcore.so.1", "source": NEWER, **built}
    make.install("core", {"core/libcore.so.1": make.library(**fitting)})
    user = make.library("libuser.so", USER, "libcore.so.1", RUN_PATH)
    make.install("user", {"user/libuser.so": user})
    assert make.load("user/libuser.so") is None
    report = examine(sigtrail, make.site)
    assert (report["problems"], report["complete"]) == ([], True)

    (make.site / "core/libcore.so.1").unlink()
    other = {**fitting, **installed}
    make.install("core", {f"core/{other['name']}": make.library(**other)})
    (problem,) = examine(sigtrail, make.site)["problems"]
    assert causes([problem]) == [("user", "core", name)]
    assert problem["error"].partition(" (required")[0] in make.load("user/libuser.so")


def test_a_symbol_in_the_other_string_abi_is_named_so(sigtrail, make):
    cxx = {"compiler": "g++", "language": "c++"}
    declaration = "#include <string>\nnamespace core { int parse(std::string); }\n"
    source = declaration + "int core::parse(std::string) { return 0; }"
    core = make.library("libcore.so", source, "-D_GLIBCXX_USE_CXX11_ABI=0", **cxx)
    use = declaration + 'int use() { return core::parse(""); }'
    make.install("core", {"core/libcore.so": core})
    make.install("user", {"user/u.so": make.library("u.so", use, "libcore.so", RUN_PATH, **cxx)})
    (problem,) = examine(sigtrail, make.site)["problems"]
    assert "only with the old std::string ABI" in problem["reason"]
    assert problem["error"] in make.load("user/u.so")


def test_a_failure_below_an_extension_module_takes_down_its_importers(sigtrail, make):
    make.install("core", {"core/libcore.so": make.library("libcore.so", CORE)})
    make.install("mid", {"mid/libmid.so": make.library("libmid.so", USER, "libcore.so", RUN_PATH)})
    module = make.library("_c.so", MODULE, INCLUDE, "libmid.so", "-Wl,-rpath,$ORIGIN/../mid")
    make.install("app", {"app/__init__.py": "from . import _c", "app/_c.so": module})
    make.install("wary", {"wary.py": "try: import app\nexcept ImportError: pass"})
    (problem,) = examine(sigtrail, make.site)["problems"]
    assert (causes([problem]), problem["breaks"]) == ([("mid", "core", "core_seek")], ["app"])
    assert "core_seek" in error_of(make.site, "import app")
    assert error_of(make.site, "import wary") is None


def test_a_library_without_a_run_path_binds_to_what_is_loaded(sigtrail, make):
    """As an extension of torch does. A part that this build lacks is a problem too."""
    make.library("libcore_cuda.so", "")
    make.install("core", {"core/libcore.so": make.library("libcore.so", CORE)})
    make.install("old", {"old/libold.so": make.library("libold.so", USER, "libcore.so")})
    make.install("gpu", {"gpu/g.so": make.library("g.so", "", "libcore.so", "libcore_cuda.so")})
    assert causes(examine(sigtrail, make.site)["problems"]) == [
        ("gpu", "core", "libcore_cuda.so"),
        ("old", "core", "core_seek"),
    ]


def test_what_no_package_offers_is_unchecked(sigtrail, make):
    make.library("libdriver.so.1", NEWER)
    make.install("user", {"user/libuser.so": make.library("libuser.so", USER, "libdriver.so.1")})
    report = examine(sigtrail, make.site)
    assert report["problems"] == []
    assert causes(report["unchecked"]) == [("user", None, "libdriver.so.1")]


def test_a_plugin_may_need_what_its_host_has(sigtrail, make):
    make.install("core", {"core/libcore.so": make.library("libcore.so", CORE)})
    source = USER + "int host_alloc(void); int more(void) { return host_alloc(); }"
    make.install("user", {"user/p.so": make.library("p.so", source, "libcore.so", RUN_PATH)})
    report = examine(sigtrail, make.site)
    assert (report["problems"], len(report["unchecked"])) == ([], 1)


def test_a_library_that_was_deleted_is_a_problem(sigtrail, make):
    make.install("core", {"core/libcore.so": make.library("libcore.so", NEWER)})
    make.install("user", {"user/u.so": make.library("u.so", USER, "libcore.so", RUN_PATH)})
    (make.site / "core/libcore.so").unlink()
    (problem,) = examine(sigtrail, make.site)["problems"]
    assert causes([problem]) == [("user", "core", "libcore.so")]
    assert problem["error"] in make.load("user/u.so")


def test_the_library_path_comes_before_a_run_path(sigtrail, make, tmp_path):
    write_files(tmp_path, {"stale/libcore.so": make.library("libcore.so", CORE, script="V {*;};")})
    make.install("core", {"core/libcore.so": make.library("libcore.so", NEWER, script="V {*;};")})
    make.install("user", {"user/u.so": make.library("u.so", USER, "libcore.so", RUN_PATH)})
    assert examine(sigtrail, make.site)["problems"] == []
    report = examine(sigtrail, make.site, LD_LIBRARY_PATH=str(tmp_path / "stale"))
    assert causes(report["problems"]) == [("user", "libcore.so", "core_seek")]


def test_of_builds_for_several_toolkits_one_has_to_load(sigtrail, make):
    runtimes = {n: make.library(f"librtgpu.so.{n}", NEWER) for n in (11, 12, 13)}
    builds = {
        f"u/libu_cuda{n}.so": make.library("u.so", USER, f"librtgpu.so.{n}") for n in (11, 12)
    }
    make.install("user", builds)
    make.install("runtime", {"runtime/librtgpu.so.12": runtimes[12]})
    assert examine(sigtrail, make.site)["problems"] == []
    make.install("runtime", {"runtime/librtgpu.so.13": runtimes[13]})
    assert len(examine(sigtrail, make.site)["problems"]) == 2


def test_a_module_for_numpy_1_needs_numpy_1(sigtrail, make, tmp_path):
    texts = 'const char *a = "_ARRAY_API", *b = "module compiled against API version 0x%x";'
    module = make.library("_c.so", MODULE + texts, INCLUDE)
    for version, expected in ("1.26.4", []), ("2.0.2", [("app", "numpy", "_ARRAY_API")]):
        site = tmp_path / version
        install(site, "numpy", version, {"numpy/__init__.py": ""})
        install(site, "app", "1", {"app/__init__.py": "import app._c", "app/_c.so": module})
        problems = examine(sigtrail, site)["problems"]
        assert causes(problems) == expected
    assert (problems[0]["imports"], problems[0]["fixes"][0]["requirement"]) == (["app"], "numpy<2")


def test_a_cxx_extension_for_another_release_is_unchecked_while_it_binds(sigtrail, make):
    cxx = {"compiler": "g++", "language": "c++"}
    core = make.library("libcore.so", "int f() { return 0; }", **cxx)
    user = make.library("u.so", "int f(); int g() { return f(); }", "libcore.so", **cxx)
    make.install("core", {"core/libcore.so": core}, "2.2")
    make.install("fits", {"fits/u.so": user}, metadata="Requires-Dist: core==2.2\n")
    make.install("other", {"other/u.so": user}, metadata="Requires-Dist: core==2.1\n")
    report = examine(sigtrail, make.site)
    assert (report["problems"], causes(report["unchecked"])) == ([], [("other", "core", "core")])


def test_the_c_library_is_that_of_a_root_file_system(sigtrail, make, tmp_path):
    libc = "usr/lib64/libc.so.6"
    new = make.library("libc.so.6", NEWER, "-nostdlib", script="GLIBC_2.17 {}; GLIBC_2.34 {*;};")
    user = make.library("u.so", USER, "-nostdlib", "libc.so.6")
    old = make.library("libc.so.6", CORE, "-nostdlib", script="GLIBC_2.17 {*;};")
    for name, system, expected in ("new", new, []), ("old", old, [("u", "glibc", "GLIBC_2.34")]):
        root = write_files(tmp_path / name, {libc: system, "etc/os-release": "", "usr/bin/sh": ""})
        install(root / "usr/lib/python3.11/site-packages", "u", "1", {"u/u.so": user})
        problems = examine(sigtrail, root)["problems"]
        assert causes(problems) == expected
    assert "has only up to GLIBC_2.17" in problems[0]["reason"]


def test_two_packages_with_one_file_or_library_are_flagged(sigtrail, make):
    old, new = make.library("libnet.so.2", CORE), make.library(
        "libnet.so.2", NEWER + "int a[9] = {1};"
    )
    shared = {"gpu/__init__.py": "", "README.md": "", "tests/test_it.py": ""}
    make.install("net-cu12", {"gpu/libnet.so.2": old, **shared})
    make.install("tool", {"tool/libnet.so.2": old, "tool/run.py": "", **dict.fromkeys(shared, "#")})
    assert examine(sigtrail, make.site)["problems"] == []
    for file, name in ("gpu/libnet.so.2", "gpu/libnet.so.2"), ("cu13/libnet.so.2", "libnet.so.2"):
        make.install("net-cu13", {file: new})
        assert causes(examine(sigtrail, make.site)["problems"]) == [("net-cu12", "net-cu13", name)]


@needs_cuda_13
def test_libraries_without_code_for_a_gpu_are_listed(sigtrail, make):
    for name, targets in {"old": "sm_80", "new": "sm_80 sm_90", "ptx": "compute_80"}.items():
        library = gpu_library(make.folder / f"lib{name}.so", fatbin(targets))
        make.install(name, {f"{name}/lib{name}.so": library.read_bytes()})
    make.install("host", {"host/libhost.so": make.library("libhost.so", CORE)})
    assert examine(sigtrail, make.site, "--gpu=sm_86")["problems"] == []
    assert causes(examine(sigtrail, make.site, "--gpu=9.0")["problems"]) == [("old", None, "sm_90")]
    assert "such as sm_90" in sigtrail.error("doctor", make.site, "--gpu=H100")


def test_a_stored_release_that_exports_the_symbol_is_the_fix(sigtrail, make):
    for version, source in ("1", CORE), ("2", CORE), ("3", NEWER), ("4", NEWER):
        library = make.library("libcore.so", source)
        sigtrail.run("add", "build/libcore.so", "--package=core", f"--version={version}", status=0)
        if version == "1":
            make.install("core", {"core/libcore.so": library})
    make.install("user", {"user/u.so": make.library("u.so", USER, "libcore.so", RUN_PATH)})
    (problem,) = examine(sigtrail, make.site)["problems"]
    assert problem["fixes"] == [{"requirement": "core==3", "basis": "stored"}]
