"""Comparing and asking about extension modules that have no source. CPython is the judge."""

import os
import re
import subprocess
import sys
import sysconfig

import pytest
from harness import build_library, changes_of, write_files

INCLUDE = f"-I{sysconfig.get_path('include')}"
MODULE = """#include <Python.h>
static PyObject *none(PyObject *self, PyObject *arguments) {{ Py_RETURN_NONE; }}
{before}
static PyMethodDef methods[] = {{{{"kept", none, METH_NOARGS}}, {methods} {{0}}}};
static PyModuleDef definition = {{PyModuleDef_HEAD_INIT, "fast", 0, -1, methods}};
PyMODINIT_FUNC PyInit_fast(void) {{
    PyObject *module = PyModule_Create(&definition);
    {body}
    return module;
}}
"""
GONE = '{"gone", none, METH_NOARGS},'
SCALE = '{"scale", (PyCFunction)scale, METH_VARARGS | METH_KEYWORDS},'


def package(folder, *flags, files=None, language="c", **parts):
    source = MODULE.format(**{"before": "", "methods": "", "body": "", **parts})
    write_files(folder, {"lib/__init__.py": "", **(files or {})})
    compiler = "gcc" if language == "c" else "g++"
    flags = ("-O2", "-s", INCLUDE, *flags)
    build_library(folder / "lib/fast.so", source, *flags, compiler=compiler, language=language)
    return folder


def scale(format, *names):
    """The parts of a module whose function `scale` has no text signature."""
    before = f"""static PyObject *scale(PyObject *self, PyObject *args, PyObject *keywords) {{
        static char *names[] = {{{"".join(f'"{name}", ' for name in names)}0}};
        int a, b, c;
        if (!PyArg_ParseTupleAndKeywords(args, keywords, "{format}", names, &a, &b, &c))
            return 0;
        Py_RETURN_NONE;
    }}"""
    return {"before": before, "methods": SCALE}


def error_of(folder, code):
    """The traceback with which the code fails; empty if it works."""
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    command = [sys.executable, "-B", "-c", f"from lib import fast\n{code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stderr


def breaks(report):
    return {(each["kind"], each["name"]) for each in report["changes"] if each["breaks"]}


@pytest.mark.parametrize(
    "new, kind",
    [
        (scale("i|i", "x", "gain"), "parameter-renamed"),
        (scale("ii", "x", "factor"), "default-removed"),
        (scale("i|$i", "x", "factor"), "parameter-kind-changed"),
        (scale("i|i", "", "factor"), "parameter-kind-changed"),
        (scale("i|ii", "x", "factor", "offset"), None),
        (scale("i|i:another_name_for_errors", "x", "factor"), None),
    ],
)
def test_the_argument_parser_tells_the_parameters(sigtrail, tmp_path, new, kind):
    calls = "fast.scale(x=1); fast.scale(1, 2); fast.scale(1, factor=2)"
    assert not error_of(package(tmp_path / "old", **scale("i|i", "x", "factor")), calls)
    assert bool(error_of(package(tmp_path / "new", "-O0", **new), calls)) == bool(kind)
    report = sigtrail.json("diff", "old", "new")
    assert breaks(report) == ({(kind, "lib.fast.scale")} if kind else set())
    assert report["complete"]


def test_every_command_knows_a_compiled_name(sigtrail, tmp_path):
    package(tmp_path / "1", methods=GONE)
    error = error_of(package(tmp_path / "2"), "fast.gone()")
    assert breaks(sigtrail.json("diff", "1", "2")) == {("function-removed", "lib.fast.gone")}
    for version in "12":
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    assert sigtrail.json("when", "lib.fast.gone")["matches"][0]["present"] == [["1", "1"]]
    assert "def kept()" in sigtrail.text("show", "lib.fast.kept")
    assert sigtrail.json("explain", error)["findings"][0]["works"] == [["1", "1"]]
    write_files(tmp_path, {"use.py": "from lib.fast import kept, gone\nkept()"})
    assert sigtrail.json("compat", "use.py")["packages"][0]["works"] == [["1", "1"]]


@pytest.mark.parametrize(
    "parts",
    [
        {"body": 'PyModule_AddIntConstant(module, getenv("NAME") ?: getlogin(), 1);'},
        {"before": "void elsewhere(PyObject *);", "body": "elsewhere(module);"},
        {"body": 'PyRun_String("gone = 1", Py_file_input, PyModule_GetDict(module), 0);'},
        {"body": "for (volatile unsigned long i = 1; i; i++) {}"},
    ],
    ids=["computed name", "another library", "python source", "endless loop"],
)
def test_a_name_that_may_be_unread_is_no_removal(sigtrail, tmp_path, parts):
    package(tmp_path / "old", methods=GONE)
    package(tmp_path / "new", **parts)
    report = sigtrail.json("diff", "old", "new", "--evidence", "python", status=0)
    assert [each["kind"] for each in changes_of(report, "lib.fast.gone")] == ["name-obscured"]
    assert [each["file"] for each in report["unread"]] == ["lib/fast.so"]
    assert sigtrail.json("diff", "new", "new")["complete"]


def test_names_from_loops_formats_and_both_sides_of_a_condition(sigtrail, tmp_path):
    body = """char name[20];
    for (int i = 0; i < %d; i++) {
        snprintf(name, sizeof name, "LEVEL_%%d", i);
        PyModule_AddIntConstant(module, name, i);
    }
    if (getuid() %% 2) PyModule_AddIntConstant(module, "ODD", 1);
    else PyModule_AddStringConstant(module, "EVEN", "yes");"""
    package(tmp_path / "old", body=body % 40)
    package(tmp_path / "new", "-O0", body=body % 39)
    report = sigtrail.json("diff", "old", "new")
    assert breaks(report) == {("variable-removed", "lib.fast.LEVEL_39")} and report["complete"]
    assert {"ODD", "EVEN"} <= set(re.findall(r"lib\.fast\.(\w+)", sigtrail.text("dump", "new")))


def test_a_wrong_guess_into_an_error_is_taken_back(sigtrail, tmp_path):
    body = """const char **names;
    if (list_backends(&names)) {
        for (int i = 0; names[i]; i++)
            puts(names[i]);
        return PyErr_Format(PyExc_ImportError, "no backend");
    }
    PyModule_AddIntConstant(module, "READY", 1);"""
    package(tmp_path / "built", before="int list_backends(const char ***names);", body=body)
    snapshot = sigtrail.text("dump", "built", "--evidence", "python")
    assert "lib.fast.READY" in snapshot and "\ngap " not in snapshot


def test_nothing_in_a_module_is_run(sigtrail, tmp_path):
    marker = tmp_path / "ran"
    package(tmp_path / "built", body=f'fclose(fopen("{marker}", "w"));')
    assert "lib.fast.kept" in sigtrail.text("dump", "built") and not marker.exists()
    assert not error_of(tmp_path / "built", "") and marker.exists()


def test_unknown_parameters_are_a_gap_unless_a_stub_has_them(sigtrail, tmp_path):
    loose = '{"loose", none, METH_VARARGS},'
    package(tmp_path / "old", methods=loose)
    package(tmp_path / "new", "-O0", methods=loose)
    (part,) = sigtrail.json("diff", "old", "new", status=0)["unread"]
    assert "parameters of lib.fast.loose" in part["reason"]
    write_files(tmp_path, {"old/lib/fast.pyi": "def loose(a): ..."})
    write_files(tmp_path, {"new/lib/fast.pyi": "def loose(a, b): ..."})
    report = sigtrail.json("diff", "old", "new")
    assert breaks(report) == {("parameter-added", "lib.fast.loose")} and report["complete"]
    os.remove(tmp_path / "new/lib/fast.so")
    os.link(tmp_path / "old/lib/fast.so", tmp_path / "new/lib/fast.so")
    assert sigtrail.json("diff", "old", "new")["changes"] == []


def test_the_binary_wins_over_its_stub(sigtrail, tmp_path):
    stub = {"lib/fast.pyi": "def gone() -> None: ...\ndef scale(x: int, by: int = 1) -> None: ..."}
    right = {"lib/fast.pyi": "def scale(x: int, factor: int = 1) -> None: ..."}
    parts = scale("i|i", "x", "factor")
    package(tmp_path / "1", files=stub, **{**parts, "methods": SCALE + GONE})
    package(tmp_path / "2", files=stub, **parts)
    package(tmp_path / "3", "-O0", files=right, **parts)
    stale = sigtrail.json("diff", "1", "2")
    assert breaks(stale) == {("function-removed", "lib.fast.gone")} and stale["complete"]
    (note,) = stale["gaps"]
    assert "the stub declares what its module lacks: lib.fast.gone" in note["reason"]
    assert breaks(sigtrail.json("diff", "2", "3", status=0)) == set()


@pytest.mark.parametrize("statement", ["from .fast import scale", "from .fast import *"])
def test_the_binary_wins_over_the_stub_of_the_package(sigtrail, tmp_path, statement):
    for version, real, declared in ("1", "factor", "by"), ("2", "factor", "n"), ("3", "gain", "n"):
        files = {"lib/__init__.py": statement, "lib/__init__.pyi": f"def scale(x, {declared}): ..."}
        package(tmp_path / version, f"-O{version}", files=files, **scale("ii", "x", real))
    assert breaks(sigtrail.json("diff", "1", "2")) == set()
    assert breaks(sigtrail.json("diff", "2", "3")) == {("parameter-renamed", "lib.scale")}


def test_a_private_module_is_public_where_it_is_exported(sigtrail, tmp_path):
    hidden = '{"hidden", none, METH_NOARGS},'
    for side, methods in ("old", GONE + hidden), ("new", ""):
        built = package(tmp_path / side / "top", methods=methods)
        (built / "lib").rename(built / "_lib")
        write_files(built, {"__init__.py": "from ._lib.fast import gone"})
    assert breaks(sigtrail.json("diff", "old", "new")) == {("function-removed", "top.gone")}


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_snapshot_that_knew_only_the_stub(sigtrail, tmp_path, is_removed):
    stub = "def kept(wrong): ...\ndef invented(): ...\n"
    files = {"lib/__init__.py": "", "lib/fast.pyi": stub + "def gone(): ..."}
    snapshot = sigtrail.text("dump", write_files(tmp_path / "old", files))
    earlier = re.sub(r"extractor version=\d+", "extractor version=4", snapshot)
    write_files(tmp_path, {"old.sigtrail": earlier})
    files = {"lib/fast.pyi": stub} if is_removed else files
    unlisted = '{"unlisted", none, METH_NOARGS},'
    package(tmp_path / "new", files=files, methods=unlisted + GONE * (not is_removed))
    changes = sigtrail.json("diff", "old.sigtrail", "new")["changes"]
    assert [each["name"] for each in changes] == ["lib.fast.gone"] * is_removed


def test_a_module_for_another_processor_is_a_gap(sigtrail, tmp_path):
    write_files(tmp_path, {"built/lib/__init__.py": ""})
    source = "void *PyInit_fast(void) { return 0; }"
    build_library(tmp_path / "built/lib/fast.so", source, compiler="powerpc64le-linux-gnu-gcc")
    assert "only x86_64 and aarch64 are read" in sigtrail.text("dump", "built")


PARSER = """#include <string>
#include <vector>
struct Parser { Parser(std::vector<std::string> signatures); };
PyObject *dispatch(Parser &, PyObject *, PyObject *);
#define PARSED(name, ...) static PyObject *name(PyObject *, PyObject *args, PyObject *keywords) { \\
    static Parser parser({__VA_ARGS__}); return dispatch(parser, args, keywords); }
PARSED(total, "total(Tensor input, *, ScalarType? dtype=None)",
       "total(Tensor input, IntArrayRef[1] %s, c10::string_view mode=\\"l2\\")|deprecated")
PARSED(view, "view(SymIntArrayRef size)")
int count(PyObject *args) { int n; return PyArg_ParseTuple(args, "i", &n); }
"""


@pytest.mark.parametrize("string_abi", "01")
def test_the_strings_of_torchs_parser_are_signatures(sigtrail, tmp_path, string_abi):
    rows = '{"%s", (PyCFunction)%s, METH_VARARGS | METH_KEYWORDS},'
    methods = "".join(rows % (name, name) for name in ("total", "view"))
    for version, keyword in ("1", "dim"), ("2", "dims"):
        flag = f"-D_GLIBCXX_USE_CXX11_ABI={string_abi}"
        package(tmp_path / version, flag, language="c++", before=PARSER % keyword, methods=methods)
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    assert ("parameter-renamed", "lib.fast.total") in breaks(sigtrail.json("diff", "1", "2"))
    for call, works in [
        ("total(t, dim=1, mode='l1')", [["1", "1"]]),
        ("total(t, axis=1)", [["1", "1"]]),
        ("view(1, 2, 3)", [["1", "2"]]),
        ("view(shape=[1])", []),
    ]:
        write_files(tmp_path, {"use.py": f"from lib import fast\nfast.{call}"})
        assert sigtrail.json("compat", "use.py")["packages"][0]["works"] == works, call


OPERATORS = """#include <stdlib.h>
int aoti_torch_library_init_def(const char *name, const char *file, int line, void **library);
int aoti_torch_library_def(void *library, const char *schema);
__attribute__((constructor)) static void define(void) {
    void *library;
    aoti_torch_library_init_def("vision", "", 0, &library);
    aoti_torch_library_def(library, "nms(Tensor boxes) -> Tensor");
    %s
}
"""


@pytest.mark.parametrize(
    "schema, removed",
    [(None, ["vision::pool"]), ('getenv("SCHEMA")', [])],
    ids=["gone", "computed"],
)
def test_operators_are_those_that_a_library_registers(sigtrail, tmp_path, schema, removed):
    for side, last in ("old", '"pool(Tensor x) -> Tensor"'), ("new", schema):
        call = f"aoti_torch_library_def(library, {last});" if last else ""
        build_library(tmp_path / side / "libops.so", OPERATORS % call, "-O2", "-s")
    report = sigtrail.json("diff", "old", "new")
    assert [each["name"] for each in changes_of(report, kind="operator-removed")] == removed
    assert report["complete"] == bool(removed)


def test_operators_that_are_registered_without_a_library_object(sigtrail, tmp_path):
    source = """#include <string>
    namespace c10 { struct RegisterOperators { void checkSchemaAndRegisterOp_(); }; }
    namespace torch { namespace jit {
        struct Schema { long words[16]; };
        Schema parseSchemaOrName(const std::string &);
    } }
    static c10::RegisterOperators all;
    static int add(const char *name) {
        return torch::jit::parseSchemaOrName(name), all.checkSchemaAndRegisterOp_(), 0;
    }
    static int added = add("image::read") + add("image::%s");"""
    for side, name in ("old", "decode"), ("new", "encode"):
        path = tmp_path / side / "image.so"
        build_library(path, source % name, "-O2", "-s", compiler="g++", language="c++")
    report = sigtrail.json("diff", "old", "new")
    assert breaks(report) == {("operator-removed", "image::decode")}
