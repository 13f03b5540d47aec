"""Headers as users can compile them: with nvcc, as C++, under a newer standard, with features."""

import subprocess

import pytest
from harness import changes_of, write_files
from snapshots import dump


def compare(sigtrail, old, new, *options):
    sides = [
        write_files(sigtrail.folder / name, side if isinstance(side, dict) else {"api.h": side})
        for name, side in (("old", old), ("new", new))
    ]
    return sigtrail.json("diff", *sides, *options)


def guarded(condition, declaration):
    return f"int always(void);\n#if {condition}\n{declaration}\n#endif\n"


@pytest.mark.parametrize(
    "guard, space, condition",
    [
        ("defined(__CUDACC__)", "__device__", "__CUDACC__"),
        ("defined(__CUDA_ARCH__)", "__device__", "__CUDA_ARCH__"),
        ("__CUDA_ARCH__ >= 900", "__device__", "__CUDA_ARCH__ >= 900"),
        ("defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800", "__device__", "__CUDA_ARCH__"),
        ("defined(__cplusplus)", "", "__cplusplus"),
        ("__cplusplus >= 202002L", "", "__cplusplus >= 202002L"),
        ("defined(USE_CUDA)", "", "USE_CUDA"),
        ("FOO_LEVEL && !defined(FOO_SMALL)", "", "FOO_LEVEL"),
        ("FOO_API > 2", "", "FOO_API"),
        ("defined(USE_RPC) && defined(USE_TCP)", "", "USE_RPC && USE_TCP"),
    ],
)
def test_a_finding_names_its_condition(sigtrail, guard, space, condition):
    old = guarded(guard, f"{space} int send(int count);")
    report = compare(sigtrail, old, old.replace("send", "post_all").replace("int count", "char*"))
    (removal,) = changes_of(report, "send")
    assert (removal["condition"], removal["public"]) == (condition, True)
    assert "source" in removal["breaks"] and report["complete"]
    assert f"with {condition}" in sigtrail.text("diff", "old", "new")
    same = compare(sigtrail, old, old.replace("int send", "/* sends */\nint  send"))
    assert (same["changes"], same["complete"]) == ([], True)


def test_both_arms_of_a_feature_are_compared(sigtrail):
    header = (
        "#ifdef WIDE\ntypedef {} index_t;\n#else\ntypedef {} index_t;\n#endif\nindex_t f(void);"
    )
    old = header.format("long", "int")
    (wide,) = changes_of(compare(sigtrail, old, header.format("char", "int")), "index_t")
    assert wide["condition"] == "WIDE"
    (usual,) = changes_of(compare(sigtrail, old, header.format("long", "char")), "index_t")
    assert "condition" not in usual


def test_a_constant_under_a_feature_is_compared_unless_it_is_a_switch(sigtrail):
    header = "#ifdef BIG\n#define FOO_{0} {1}\n#else\n#define FOO_{0} 0\n#endif\nint f(void);"
    report = compare(sigtrail, header.format("MODE", 4), header.format("MODE", 8))
    assert [change["condition"] for change in report["changes"]] == ["BIG"]
    assert compare(sigtrail, header.format("HAS_X", 0), header.format("HAS_X", 1))["changes"] == []


def test_a_field_under_a_feature_is_compared(sigtrail):
    header = (
        "struct job {{ int id;\n#ifdef USE_CUDA\n{} stream;\n#endif\n}};\nvoid run(struct job);"
    )
    (change,) = changes_of(compare(sigtrail, header.format("int"), header.format("void *")), "job")
    assert (change["member"], change["condition"]) == ("stream", "USE_CUDA")


def test_each_arm_of_a_chain_of_gpus_is_read(sigtrail):
    arms = "".join(f"#elif __CUDA_ARCH__ >= {n}00\n__device__ int f{n}();\n" for n in (9, 8, 7, 6))
    header = f"int always(void);\n#if 0\n{arms}#endif\n"
    snapshot = dump(sigtrail, write_files(sigtrail.folder / "p", {"api.h": header}))
    least = [snapshot.find("source", f"f{n}", "()")["least-gpu"] for n in (9, 8, 7, 6)]
    assert least == ["900", "800", "700", "600"]


def test_a_space_that_a_macro_gives_is_shown(sigtrail):
    macro = "#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n"
    (change,) = compare(sigtrail, macro + "BOTH int f(int);", macro + "int f(int);")["changes"]
    assert (change["old"], change["new"]) == ("__host__ __device__ int f(int)", "int f(int)")


def test_many_features_cost_a_few_parses(sigtrail):
    header = "".join(guarded(f"defined(F{n})", f"void f{n}(void);") for n in range(200))
    snapshot = dump(sigtrail, write_files(sigtrail.folder / "p", {"api.h": header}))
    assert [snapshot.find("source", f"f{n}")["if"] for n in range(200)] == [
        f"F{n}" for n in range(200)
    ]


def test_cuda_needs_no_toolkit(sigtrail):
    header = """#include <cuda_runtime.h>
        #include <cuda/std/type_traits>
        #include <cooperative_groups.h>
        __constant__ float weights[4];
        __managed__ int counter;
        __global__ void scale(float4 *data, dim3 size);
        template <class T> __host__ __device__ cuda::std::enable_if_t<sizeof(T) == 4> swap(T);
        __device__ void wait(cooperative_groups::thread_block group);"""
    snapshot = dump(sigtrail, write_files(sigtrail.folder / "p", {"api.cuh": header}))
    assert snapshot.gaps == []
    spaces = {"global", "host", "device", "constant-memory", "managed"}
    found = {name: entity.flags & spaces for (name, _), entity in snapshot.spaces["source"].items()}
    assert {name: flags for name, flags in found.items() if flags} == {
        "weights": {"constant-memory"},
        "counter": {"managed"},
        "scale": {"global"},
        "swap": {"host", "device"},
        "wait": {"device"},
    }


PACKAGE_FILES = {
    "pkg-config": ("lib/pkgconfig/foo.pc", "Name: foo\nCflags: -I${{includedir}} -D{}\n"),
    "pkg-config with CRLF": ("lib/pkgconfig/foo.pc", "\ufeffCflags: -D{}=1\r\nLibs: -lfoo\r\n"),
    "CMake": (
        "share/cmake/Foo/FooTargets.cmake",
        'set_target_properties(foo PROPERTIES\n  INTERFACE_COMPILE_DEFINITIONS "A=2;{}"\n)\n',
    ),
}


@pytest.mark.parametrize("kind", PACKAGE_FILES)
def test_what_the_package_defines_for_its_users_is_on(sigtrail, kind):
    """By its name alone, the macro would be taken for one of the library's own build."""
    name, text = PACKAGE_FILES[kind]
    old, new = (guarded("defined(FOO_BUILD_RPC)", f"int call({t});") for t in ("int", "char *"))
    exported = {name: text.format("FOO_BUILD_RPC")}
    report = compare(sigtrail, {"include/api.h": old}, {"include/api.h": new})
    assert (report["changes"], report["complete"]) == ([], False)
    report = compare(sigtrail, exported, exported)
    assert [change["condition"] for change in changes_of(report, "call")] == ["FOO_BUILD_RPC"]
    assert report["complete"]


def test_a_definition_that_only_one_release_exports_is_named(sigtrail):
    name, text = PACKAGE_FILES["pkg-config"]
    header = {"include/api.h": "#ifdef WIDE\ntypedef long id;\n#else\ntypedef int id;\n#endif\n"}
    old = {**header, name: text.format("UNTESTED")}
    assert compare(sigtrail, old, {**header, name: text.format("OTHER")})["complete"]
    report = compare(sigtrail, old, {**header, name: text.format("WIDE")})
    assert [part["file"] for part in report["unread"]] == ["-DWIDE=1"]


@pytest.mark.parametrize(
    "standard, declaration",
    [
        ("c++14", "void f({}) throw(int);"),
        ("c++20", "#include <concepts>\nvoid f(std::integral auto, {});"),
        ("c++20", "struct S {{ bool operator==(const S &) const = default; }}; char8_t f({});"),
        ("c++2b", "#include <utility>\nenum E {{ A }}; void f({}, int = std::to_underlying(A));"),
    ],
)
def test_the_standard_that_a_header_needs_is_found(sigtrail, standard, declaration):
    old, new = ({"api.hpp": declaration.format(type)} for type in ("int", "char *"))
    report = compare(sigtrail, old, new)
    assert "source" in changes_of(report, "f")[0]["breaks"]
    assert (report["gaps"], report["complete"]) == ([], True)
    command = ["g++", "-w", f"-std={standard}", "-fsyntax-only", sigtrail.folder / "old/api.hpp"]
    subprocess.run(command, check=True)
