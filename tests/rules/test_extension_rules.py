"""Operators, pybind11 modules and GPU code. Texts and findings are written as in oracle.py."""

import shutil
import subprocess
from dataclasses import dataclass
from typing import Callable

import pytest
from digests import store_sides
from harness import Sigtrail, build_library, write_files
from oracle import describe, parse_findings, spell
from sides import NEW, OLD, pick


@dataclass(eq=False)
class Case:
    name: str
    write: Callable  # makes a release of one side of the text
    text: str
    findings: str

    def views(self):
        return {"all": self.findings}


def operators(folder, body):
    write_files(folder, {"ops.cu": f"TORCH_LIBRARY(my, m) {{ {body} }}"})


def schema(folder, text):
    operators(folder, f'm.def("{text}");')


def registering_library(folder, schemas):
    strings = ", ".join(f'"{text}"' for text in schemas.split(";"))
    source = f"""const char *strings[8] = {{{strings}}};
                 void library(void) __asm__("_ZN5torch7LibraryC1Ev"); void library(void) {{}}"""
    build_library(folder / "libops.so", source, "-O2")


def schema_and_library(folder, text):
    schema(folder, text)
    registering_library(folder, text)


def bindings(folder, body):
    write_files(folder, {"ext.cpp": f"PYBIND11_MODULE(ext, m) {{ {body} }}"})


def module(folder, text):
    tag, internals = text.split()
    source = f'const char *PyInit_ext(void) {{ return "__pybind11_internals_{internals}__"; }}'
    build_library(folder / f"ext.{tag}.so", source)


def built_on(folder, text):
    """A module with a tag, then the functions that it calls, and after a colon its constants."""
    (tag, *calls), texts = (part.split() for part in text.split(":"))
    body = "".join(f"void {name}(); {name}();" for name in calls)
    body += "".join(f'text = "{each}";' for each in texts)
    build_library(folder / f"ext.{tag}.so", f"void PyInit_ext(const char *text) {{ {body} }}")


def kernel(folder, targets):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    write_files(folder, {"k.cu": "__global__ void k(int *p) { *p = 1; }"})
    flags = [f"-gencode=arch=compute_{each.split('_')[1]},code={each}" for each in targets.split()]
    command = ["nvcc", "-shared", "-Xcompiler=-fPIC", "-cudart=none", "k.cu", "-o", "libk.so"]
    subprocess.run([*command, *flags], cwd=folder, check=True)


CASES = [
    Case(
        "an overload goes and an operator comes",
        operators,
        'm.def("f(int a) -> int").def(`"f.out(int a, *, Tensor(a!) out) -> ()"|"g", &g`);',
        "operator-removed my::f.out api-break; operator-added my::g compatible",
    ),
    Case("a schema is spelled anew", schema, "f(`int[] a=[1,2]|int[]  a = [1, 2]`) -> (int)", ""),
    Case(
        "an operator takes an option",
        schema,
        "f(Tensor a`|, *, str mode='a,b'`) -> Tensor",
        "parameter-added my::f.mode compatible optional",
    ),
    Case(
        "an operator's types change",
        schema,
        "f(`Tensor?|Tensor` a, `int|int?` b, `int|SymInt` c) -> `(Tensor, Tensor)|Tensor`",
        "parameter-retyped my::f.a api-break; parameter-retyped my::f.b compatible widened;"
        "annotation-changed my::f.c compatible; return-type-changed my::f api-break",
    ),
    Case(
        "a binary's schema changes, and one that it lacks proves nothing",
        registering_library,
        "my::f;f(int a`=1|`) -> int`;g(int a) -> int|`",
        "default-removed my::f.a api-break",
    ),
    Case(
        "source and binary show one change",
        schema_and_library,
        "f(int a=`1|2`) -> int",
        "default-changed my::f.a risk",
    ),
    Case(
        "a bound argument is renamed",
        bindings,
        'm.def("f", &f<int, 2>, "doc", py::arg("`size|count`"), "flag"_a = `true|false`);',
        "parameter-renamed ext.f.size api-break keyword; default-changed ext.f.flag risk",
    ),
    Case("unnamed arguments get names", bindings, 'm.def("f", &f`|, py::arg("x")`);', ""),
    Case(
        "a bound class changes",
        bindings,
        """py::class_<T> t(m, "T");
           t.def(py::init<int, int>(), "a"_a, `|py::kw_only(),` "b"_a)`.def("run", &T::run)|`;
           py::enum_<E>(m, "E").value("A", E::A)`.value("B", E::B)|`;""",
        "parameter-kind-changed ext.T.__init__.b api-break; method-removed ext.T.run api-break;"
        "attribute-removed ext.E.B api-break",
    ),
    Case(
        "a module needs another Python and pybind11",
        module,
        "cpython-`311|312`-x86_64-linux-gnu `v4|v5`_gcc",
        "extension-abi-changed ext.so.python-abi risk;"
        "extension-abi-changed ext.so.pybind11-internals risk",
    ),
    Case(
        "a module takes to the stable ABI",
        module,
        "`cpython-311-x86_64-linux-gnu|abi3` v4",
        "extension-abi-changed ext.so.python-abi compatible stable-abi",
    ),
    Case(
        "a module is only tagged for the stable ABI",
        built_on,
        "`cpython-311|abi3` PyUnicode_New:",
        "extension-abi-changed ext.so.python-abi risk;"
        "framework-abi-changed ext.so.limited-api risk",
    ),
    Case(
        "a module leaves the limited API",
        built_on,
        "abi3 PyUnicode_`FromString|New`:",
        "framework-abi-changed ext.so.limited-api risk",
    ),
    Case(
        "a module takes to NumPy 2 and torch's stable ABI",
        built_on,
        "abi3 `_ZN3c101fEv|aoti_torch_get_dim`: _ARRAY_API numpy.`|_`core._multiarray_umath",
        "framework-abi-changed ext.so.numpy-abi compatible wider-abi;"
        "framework-abi-changed ext.so.torch-abi compatible wider-abi",
    ),
    Case(
        "a module goes back to NumPy 1 and torch's C++",
        built_on,
        "abi3 aoti_torch_get_dim `|_ZN3c101fEv`: _ARRAY_API numpy.`_|`core._multiarray_umath",
        "framework-abi-changed ext.so.numpy-abi risk; framework-abi-changed ext.so.torch-abi risk",
    ),
    Case(
        "a module needs another nanobind",
        built_on,
        "abi3: __nb_internals_%s v`15|16`_gcc_libstdcpp",
        "framework-abi-changed ext.so.nanobind-abi risk",
    ),
    Case(
        "a module asks its dependency for the other string ABI",
        built_on,
        "abi3 _ZN3dep1f`ESs|B5cxx11Ev`:",
        "framework-abi-changed ext.so.string-abi risk",
    ),
    Case(
        "a module keeps the other string ABI to itself",
        built_on,
        "abi3 _ZN`Ss|St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE`5clearEv:",
        "",
    ),
    Case(
        "GPUs are dropped",
        kernel,
        "`sm_75 sm_86 sm_90|sm_90a` sm_80 `sm_89 compute_89|`",
        "gpu-target-removed sm_75 abi-break; gpu-target-removed sm_86 compatible still-covered;"
        "gpu-target-removed sm_89 compatible still-covered; gpu-target-added sm_90a compatible;"
        "gpu-target-removed sm_90 compatible still-covered;"
        "gpu-target-removed compute_89 abi-break",
    ),
    Case(
        "only PTX is left for a GPU",
        kernel,
        "`sm_90|` compute_80",
        "gpu-target-removed sm_90 risk ptx-only",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_extension_rule(case, tmp_path, ledger):
    for side, name in ((OLD, "old"), (NEW, "new")):
        case.write(tmp_path / name, pick(case.text, side))
    changes = Sigtrail(tmp_path).json("diff", "old", "new")["changes"]
    assert spell(map(describe, changes)) == spell(parse_findings(case.findings))
    if case.write is not kernel:  # whose snapshots vary with nvcc's version
        ledger.check(store_sides(Sigtrail(tmp_path), (case.write.__name__, case.text)))
