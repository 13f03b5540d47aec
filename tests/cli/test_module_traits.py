"""What an extension module is built against, and which of its exports count."""

import re
import subprocess
import sys

import pytest
from harness import build_library, changes_of, write_files

MODULE = "pkg/fast.cpython-311-x86_64-linux-gnu.so"
ENTRY = "void PyInit_fast(void) {}\n"
PACKAGE = {"pkg/__init__.py": "X = 1"}
CXX = {"compiler": "g++", "language": "c++"}


def holding(*texts):
    """C source with the texts as constants, which the linker merges."""
    return "".join(f'const char *text{i}() {{ return "{text}"; }}' for i, text in enumerate(texts))


def calling(*symbols):
    calls = "".join(f"{symbol}();" for symbol in symbols)
    return "".join(f"void {symbol}();" for symbol in symbols) + f"void run() {{ {calls} }}"


def traits(sigtrail, path):
    return dict(re.findall(r"trait (\S+) value=(\S+)", sigtrail.text("dump", path, status=0)))


def findings(sigtrail, old="old", new="new", *options):
    changes = sigtrail.json("diff", old, new, *options)["changes"]
    return {(each["kind"], each["name"], each["severity"]) for each in changes}


NUMPY_1 = "_ARRAY_API", "numpy.core._multiarray_umath"
NUMPY_2 = *NUMPY_1, "numpy._core._multiarray_umath"
OLD_MESSAGE = "module compiled against API version 0x%x but this version of numpy is 0x%x"


@pytest.mark.parametrize(
    "texts, version",
    [
        (NUMPY_1, "1"),
        (NUMPY_2, "2"),
        # pybind11, before and after it learned of NumPy 2, and the latter with NumPy 1's headers
        (("_ARRAY_API", "numpy.core.multiarray"), "1"),
        (("_ARRAY_API", "numpy.core", "numpy._core"), "2"),
        ((*NUMPY_1, "numpy._core"), "1"),
        # Rust's strings have no end
        (("numpy.core.multiarray_ARRAY_APIPyCapsule",), "1"),
        (("numpy.corenumpy._core.multiarray_ARRAY_APIPyCapsule",), "2"),
        # A name that ends a message is stored inside it
        (("no _ARRAY_API", "no numpy.core._multiarray_umath", *NUMPY_1), "1"),
        # Cython's constants name whatever the module's Python code imports
        ((*NUMPY_2, OLD_MESSAGE), "1"),
        (("numpy.core._multiarray_umath",), None),
        (("SCIPY_ARRAY_API", "numpy.core.multiarray failed to import"), None),
    ],
)
def test_numpy(sigtrail, texts, version):
    module = build_library(sigtrail.folder / MODULE, ENTRY + holding(*texts), "-O2")
    assert traits(sigtrail, module).get("numpy-abi") == version


@pytest.mark.parametrize(
    "source, abi",
    [
        (calling("aoti_torch_get_dim", "torch_call_dispatcher"), "stable"),
        (calling("aoti_torch_get_dim", "_ZNK2at10TensorBase4nameEv"), "c++"),
        (calling("aoti_torch_get_dim", "_ZN3own1fEN3c104HalfE") + "int _ZN3c101xE;", "stable"),
        (calling("torch_light", "_ZN4atom1fEv"), None),
    ],
)
def test_torch_needs_no_entry_point(sigtrail, source, abi):
    assert (
        traits(sigtrail, build_library(sigtrail.folder / "ops.so", source)).get("torch-abi") == abi
    )


@pytest.mark.parametrize(
    "name, symbol, value",
    [
        ("fast.abi3.so", "_Py_Dealloc", "kept"),
        ("fast.abi3.so", "_PyDict_GetItem_KnownHash", "exceeded"),
        ("fast.abi3.so", "PyUnicode_New", "exceeded"),
        ("fast.so", "PyUnicode_New", None),
    ],
)
def test_abi3_is_judged_by_imports(sigtrail, name, symbol, value):
    module = build_library(sigtrail.folder / name, ENTRY + calling("PyModule_Create2", symbol))
    assert traits(sigtrail, module).get("limited-api") == value


@pytest.mark.parametrize(
    "texts, tag",
    [
        (["__nb_internals_%s_%s__", "__other_v1_gcc_libstdcpp", "v15_gcc_libstdcpp"], "v15_gcc"),
        (["__nb_internals_v8_gcc_libstdcpp__"], "v8_gcc"),
        (["v15_gcc_libstdcpp"], None),
    ],
)
def test_nanobind(sigtrail, texts, tag):
    module = build_library(sigtrail.folder / MODULE, ENTRY + holding(*texts))
    assert traits(sigtrail, module).get("nanobind-abi") == (tag and f"{tag}_libstdcpp")


def test_a_first_use_of_numpy_1_is_news_once(sigtrail):
    build_library(sigtrail.folder / "old" / MODULE, ENTRY)
    build_library(sigtrail.folder / "new" / MODULE, ENTRY + holding(*NUMPY_1))
    assert findings(sigtrail) == {("framework-abi-changed", "fast.so", "risk")}
    assert "+ built for NumPy 1" in sigtrail.text("diff", "old", "new")
    for side in ("old", "new"):
        build_library(sigtrail.folder / side / "b.so", "void PyInit_b() {}" + holding(*NUMPY_1))
    assert findings(sigtrail) == set()


@pytest.fixture(scope="module")
def embedding(tmp_path_factory):
    """A library with the old string ABI, and its own copy of the C++ runtime."""
    source = "#include <string>\nstd::string name(const std::string &a) { return a + a; }"
    flags = "-D_GLIBCXX_USE_CXX11_ABI=0", "-static-libstdc++"
    return build_library(tmp_path_factory.mktemp("embedding") / "libfoo.so", source, *flags, **CXX)


def test_an_embedded_runtime_does_not_give_both_string_abis(sigtrail, embedding):
    sigtrail.run("add", embedding, "--package", "foo", "--version", "1", status=0)
    assert "trait string-abi old" in sigtrail.text("show", "libfoo.so")
    symbol = "_Z4nameRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
    [finding] = sigtrail.json("explain", f"undefined symbol: {symbol}")["findings"]
    assert (finding["cause"], finding["works"]) == ("build-variant", [])


def test_a_library_may_offer_both(sigtrail):
    source = "void _Z1fSs() {} void _Z1gB5cxx11v() {}"
    library = build_library(sigtrail.folder / "libfoo.so", source)
    assert traits(sigtrail, library) == {"string-abi": "dual"}


def test_an_older_snapshot_gives_no_finding(sigtrail, embedding):
    write_files(sigtrail.folder, {"now/libfoo.so": embedding.read_bytes()})
    source = ENTRY + holding(*NUMPY_1) + calling("_ZN3c101fEv")
    build_library(sigtrail.folder / "now" / MODULE, source)
    text = sigtrail.text("dump", "now", "--package", "foo", "--version", "1")
    text, count = re.subn(r"(?m)^ +trait (numpy|torch)-abi .*\n", "", text)
    text = re.sub(r"(?m)^extractor version=\d+", "extractor version=4", text)
    write_files(sigtrail.folder, {"then": text.replace("-abi value=old", "-abi value=dual")})
    assert count == 2
    for sides in (("then", "now"), ("now", "then")):
        assert findings(sigtrail, *sides, "--all") == set()
    sigtrail.run("add", "then", status=0)
    again = sigtrail.json("add", "now", "--package", "foo", "--version", "1", status=0)
    assert again["action"] == "unchanged"


def build_sides(sigtrail, name, kept, *flags, files=None):
    """Two releases of a library, of which the second lacks `helper`."""
    for side, helper in (("old", "int helper(void) { return 7; }"), ("new", "")):
        folder = write_files(sigtrail.folder / side, PACKAGE if files is None else files)
        build_library(folder / name, kept + helper, *flags)


def loses_helper(sigtrail):
    [change] = changes_of(sigtrail.json("diff", "old", "new", "--all"), "helper")
    return change["public"]


@pytest.mark.parametrize(
    "name, kept, flags, is_public",
    [
        (MODULE, ENTRY, "", False),
        (MODULE, ENTRY, "-g", False),
        ("pkg/fast.so", ENTRY, "-Wl,-soname,fast.so", False),
        ("pkg/ops.so", calling("aoti_torch_library_def"), "", False),
        ("pkg/plain.so", "", "", True),
        ("pkg/fast.so", ENTRY, "-Wl,-soname,libfast.so.1", True),
        ("pkg/fast.so", ENTRY, "-Wl,--default-symver", True),
        ("pkg/libfast.so", ENTRY, "", True),
        ("pkg/libfast.so", "void PyInit_libfast(void) {}", "-Wl,-soname,libfast.so", True),
    ],
)
def test_only_a_mere_module_has_stray_exports(sigtrail, name, kept, flags, is_public):
    build_sides(sigtrail, name, kept, *flags.split())
    assert loses_helper(sigtrail) == is_public


def test_a_module_needs_no_package(sigtrail):
    build_sides(sigtrail, "fast.abi3.so", ENTRY, files={})
    assert not loses_helper(sigtrail)


OPEN = "import ctypes, glob\nlib = ctypes.CDLL(glob.glob(__path__[0] + '/%s*.so')[0])\n"


@pytest.mark.parametrize(
    "init, more",
    [
        (OPEN % "" + "lib.helper()", {}),
        (OPEN % "fast" + "from . import use", {"pkg/use.py": "from . import lib\nlib.helper()"}),
        (OPEN % "fast", {}),
        ("def helper(): pass", {}),
        ("X = 1", {"pkg/tests/test_c.py": OPEN % "fast" + "lib.helper()"}),
    ],
)
def test_an_export_counts_if_the_package_calls_it(sigtrail, init, more):
    build_sides(sigtrail, MODULE, ENTRY, files={"pkg/__init__.py": init, **more})
    old, new = (
        subprocess.run([sys.executable, "-Bc", "import pkg"], cwd=side, capture_output=True)
        for side in (sigtrail.folder / "old", sigtrail.folder / "new")
    )
    assert old.returncode == 0
    assert loses_helper(sigtrail) == (new.returncode != 0)


def test_so_does_one_that_another_library_imports(sigtrail):
    build_sides(sigtrail, MODULE, ENTRY)
    build_library(sigtrail.folder / "old/pkg/libuser.so", calling("helper"))
    assert loses_helper(sigtrail)


@pytest.mark.parametrize("has_archive", [False, True])
def test_so_does_a_declared_one_unless_it_is_copied_from_an_archive(sigtrail, has_archive):
    build_sides(
        sigtrail, MODULE, ENTRY, files={**PACKAGE, "pkg/include/api.h": "int helper(void);"}
    )
    for side in ("old", "new") * has_archive:
        write_files(sigtrail.folder, {"a.c": "int helper(void) { return 7; }"})
        command = f"gcc -c a.c && ar rc {side}/pkg/libhelp.a a.o"
        subprocess.run(command, shell=True, cwd=sigtrail.folder, check=True)
    assert (sigtrail.json("diff", "old", "new")["verdict"] == "abi-break") != has_archive


@pytest.mark.parametrize("header", ["pkg/fast.h", "pkg/src/fast.h"])
def test_a_header_beside_the_module_declares_too(sigtrail, header):
    build_sides(sigtrail, MODULE, ENTRY, files={**PACKAGE, header: "int helper(void);"})
    assert loses_helper(sigtrail) == (header == "pkg/fast.h")


@pytest.mark.parametrize("header", [{}, {"pkg/include/api.h": "int helper(void);"}])
def test_the_entry_point_counts(sigtrail, header):
    for side, entry in (("old", ENTRY), ("new", "")):
        folder = write_files(sigtrail.folder / side, {**PACKAGE, **header})
        build_library(folder / MODULE, entry + "int helper(void) { return 7; }")
    assert ("symbol-removed", "PyInit_fast", "abi-break") in findings(sigtrail)


@pytest.mark.parametrize(
    "folder, successor, is_public",
    [
        ("pkg", "pkg/other.py", True),
        ("pkg", "pkg/fast.py", False),
        ("pkg", "pkg/fast/__init__.py", False),
        ("pkg/sub", "pkg/fast.py", True),
        ("pkg/_sub", "pkg/other.py", False),
    ],
)
def test_a_lost_module_counts_if_a_public_import_needs_it(sigtrail, folder, successor, is_public):
    for side in ("old", "new"):
        write_files(sigtrail.folder / side, {**PACKAGE, f"{folder}/__init__.py": "X = 1"})
        build_library(sigtrail.folder / side / "pkg/libkept.so", "")
    build_library(sigtrail.folder / "old" / folder / "fast.abi3.so", ENTRY)
    write_files(sigtrail.folder / "new", {successor: "X = 1"})
    changes = sigtrail.json("diff", "old", "new", "--all")["changes"]
    breaks = [each["kind"] for each in changes if each["public"] and each["breaks"]]
    assert breaks == ["module-removed"] * is_public


@pytest.mark.parametrize("was_needed", [False, True])
def test_the_cxx_runtime_is_new_to_a_package_once(sigtrail, was_needed):
    runtime = "-Wl,--no-as-needed", "-lstdc++"
    for side, flags in (("old", ()), ("new", runtime)):
        build_library(sigtrail.folder / side / MODULE, ENTRY, *flags)
        build_library(sigtrail.folder / side / "pkg/libother.so", "", *runtime * was_needed)
    severity = "compatible" if was_needed else "risk"
    assert findings(sigtrail) == {("dependency-added", "fast.so", severity)}
