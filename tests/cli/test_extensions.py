"""Reading and asking about operators, pybind11 modules and GPU code."""

import shutil
import subprocess

import pytest
from harness import build_library, changes_of, fatbin_library, write_files


def names_found(sigtrail, pattern):
    return [match["name"] for match in sigtrail.json("search", pattern)["matches"]]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")
@pytest.mark.parametrize("mode", ["-rdc=false", "-rdc=true"])
def test_the_targets_are_those_that_nvcc_was_asked_for(sigtrail, tmp_path, mode):
    known = subprocess.check_output(["nvcc", "--list-gpu-code"], text=True).split()
    asked = ["compute_80", "sm_80", "sm_90a"] + ["sm_100f"] * ("sm_103" in known)
    flags = [f"-gencode=arch=compute_{each.split('_')[1]},code={each}" for each in asked]
    write_files(tmp_path, {"k.cu": "__global__ void k(int *p) { *p = 1; }"})
    command = ["nvcc", "-shared", "-Xcompiler=-fPIC", mode, "k.cu", "-o", "libk.so", *flags]
    subprocess.run(command, cwd=tmp_path, check=True)
    sigtrail.run("add", "libk.so", "--package", "k", "--version", "1", status=0)
    assert names_found(sigtrail, "compute_*") + names_found(sigtrail, "sm_*") == sorted(asked)


def test_damaged_gpu_code_is_a_gap_and_no_change(sigtrail, tmp_path):
    fatbin_library(tmp_path / "1/libk.so", (2, 70), (2, 80))
    fatbin_library(tmp_path / "2/libk.so", (2, 80), claimed_size=2**64 - 8)
    fatbin_library(tmp_path / "3/libk.so", (2, 80))
    report = sigtrail.json("diff", "1", "2", status=0)
    assert report["changes"] == [] and "GPU code" in report["gaps"][0]["reason"]
    for version in "123":
        sigtrail.run("add", version, "--package", "k", "--version", version, status=0)
    (match,) = sigtrail.json("when", "sm_70")["matches"]
    assert (match["present"], match["unknown"]) == ([["1", "1"]], [["2", "2"]])
    assert "compute capability 8.0" in sigtrail.text("show", "sm_80")


def test_an_operator_has_a_history(sigtrail, tmp_path):
    table = "- func: mm(Tensor a{}) -> Tensor # note\r\n\r\n- func: mm.Scalar(Scalar a{}) -> ()\r\n"
    releases = {
        "1": {"native_functions.yaml": table.format("", "")},
        "2": {"native_functions.yaml": table.format(", int b=0", ", int c=0")},
        "3": {"lib.py": "x = 1"},
    }
    for version, files in releases.items():
        write_files(tmp_path / version, files)
        sigtrail.run("add", version, "--package", "t", "--version", version, status=0)
    for name, present, members in [
        ("aten::mm", ["1", "2"], ["b", "c"]),
        ("mm(b)", ["2", "2"], ["b"]),
        ("aten::mm.Scalar", ["1", "2"], ["c"]),
    ]:
        (match,) = sigtrail.json("when", name)["matches"]
        assert (match["present"], match["unknown"]) == ([present], [["3", "3"]])
        assert [event["member"] for event in match["events"]] == members
    assert "aten::mm(Tensor a, int b=0) -> Tensor" in sigtrail.text("show", "aten::mm")
    report = sigtrail.json("diff", "2", "3")
    assert changes_of(report, kind="operator-removed") == []
    assert [gap["subject"] for gap in report["gaps"]] == ["aten"]


SPREAD = {
    "setup.py": 'setup(ext_modules=[CUDAExtension(name="fast", sources=["csrc/main.cpp"])])',
    "csrc/common.h": '#define COMMON(mod) \\\n py::enum_<D>(mod, "DType").value("kByte", kByte);',
    "csrc/gemm.cu": 'void bind_gemm(py::module_ &to) { to.def("gemm", &gemm, py::arg("a")); }',
    "csrc/main.cpp": """PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
        COMMON(m)
        auto blas = m.def_submodule("blas");
        ns::bind_gemm(blas);
        // m.def("retired", &retired);
        m.def("unnamed", [](int x) { return x < 1; });
    }""",
}


def test_bindings_are_followed_through_functions_and_macros(sigtrail, tmp_path):
    archive = shutil.make_archive(tmp_path / "fast-1", "zip", write_files(tmp_path / "src", SPREAD))
    sigtrail.run("add", archive, "--package", "fast", "--version", "1", status=0)
    assert "def gemm(a)" in sigtrail.text("show", "fast.blas.gemm")
    assert "def unnamed(arg0, /)" in sigtrail.text("show", "fast.unnamed")
    sigtrail.run("when", "fast.DType.kByte", status=0)
    sigtrail.run("when", "fast.retired", status=1)


def test_a_stub_wins_over_binding_source(sigtrail, tmp_path):
    source = 'PYBIND11_MODULE(_C, m) { m.def("f", &f, "old"_a); }'
    write_files(
        tmp_path / "1", {"pkg/__init__.py": "", "pkg/_C.pyi": "def f(x): ...", "c.cc": source}
    )
    sigtrail.run("add", "1", "--package", "pkg", "--version", "1", status=0)
    assert "def f(x)" in sigtrail.text("show", "_C.f")
    assert "old" not in sigtrail.text("show", "_C.f")


def test_a_module_with_neither_stub_nor_source_is_a_gap(sigtrail, tmp_path):
    for name in ("bare", "stubbed"):
        build_library(tmp_path / name / "pkg/_C.abi3.so", "void PyInit__C(void) {}")
        write_files(tmp_path / name, {"pkg/__init__.py": "x = 1"})
    write_files(tmp_path / "stubbed", {"pkg/_C.pyi": "def f(): ..."})
    gaps = sigtrail.json("diff", "bare", "stubbed")["gaps"]
    assert [(gap["side"], gap["subject"]) for gap in gaps] == [("old", "pkg/_C.abi3.so")]


def test_source_that_is_cut_anywhere_is_read_safely(sigtrail, tmp_path):
    text = SPREAD["csrc/main.cpp"] + 'TORCH_LIBRARY(a, m) { m.def("f(int[] a=[1], *) -> ()"); }'
    files = {f"{end}.cpp": text[:end] + '"); }' * (end % 2) for end in range(len(text))}
    write_files(tmp_path / "cut", files)
    assert sigtrail.json("diff", "cut", "cut", status=0)["changes"] == []


def test_helpers_that_multiply_leave_the_module_open(sigtrail, tmp_path):
    calls = "".join(f'auto s{n} = m.def_submodule("a"); grow(s{n});' for n in range(30))
    for version, more in (("1", 'm.def("gone", &f);'), ("2", "")):
        module = f"PYBIND11_MODULE(fast, m) {{ {more} grow(m); grow(m); }}"
        write_files(
            tmp_path / version, {"a.cpp": f"void grow(py::module m) {{ {calls} }} {module}"}
        )
    (change,) = sigtrail.json("diff", "1", "2")["changes"]
    assert (change["name"], change["severity"]) == ("fast.gone", "risk")


def test_a_tuple_that_the_compiler_cut_short_is_not_read(sigtrail):
    source = """const char *strings[] = {"my::cut() -> (Tensor, other", "my::kept() -> (int, int)"};
        void library(void) __asm__("_ZN5torch7LibraryC1Ev"); void library(void) {}"""
    build_library(sigtrail.folder / "libops.so", source)
    sigtrail.run("add", "libops.so", "--package", "ops", "--version", "1", status=0)
    assert names_found(sigtrail, "my::*") == ["my::kept"]


@pytest.mark.parametrize("after", ["", r"\xff\x7f", "other(Tensor a) -> Tensor"])
def test_a_schema_that_the_compiler_cut_short_is_not_read(sigtrail, after):
    whole = "my::scale_all(Tensor weights_1, int by_) -> Tensor"
    source = """const char *strings[] = {"%s", "my::kept(Tensor(a -> *) a) -> Tensor"};
        void library(void) __asm__("_ZN5torch7LibraryC1Ev"); void library(void) {}"""
    assert whole[:48].endswith("-> Tens")
    build_library(sigtrail.folder / "libops.so", source % (whole[:48] + after))
    sigtrail.run("add", "libops.so", "--package", "ops", "--version", "1", status=0)
    assert names_found(sigtrail, "my::*") == ["my::kept"]
