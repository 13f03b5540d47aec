"""compat on C, C++ and binaries. The compiler and the loader say which releases work."""

import os
import subprocess

import pytest
from harness import Sigtrail, build_library, write_files

HEADER = """
#define KIT_MAKE(major, minor) ((major) * 100 + (minor))
#define KIT_VERSION KIT_MAKE(%d, 0)
typedef struct kitInfo_st { int size; %s } kitInfo;
int kitQuery(kitInfo *info);
%s
"""
CXX_HEADER = """
namespace kit {
template <class A, class B> struct Pair {};
struct Base { %s };
struct Box : Base { %s };
%s
}
"""
RELEASES = {
    "1": {
        "kit.h": HEADER
        % (
            1,
            "int clock, kit_time;",
            "#define KIT_LOG(text) 0\nint kitOld(void); int kitOpen(int a);",
        ),
        "kit.hpp": CXX_HEADER % ("", "int width();", "int pack(Pair<int, int>); int trim();"),
    },
    "2": {
        "kit.h": HEADER
        % (
            2,
            "int clock; struct { int seconds; } time;\n#define kit_time time.seconds\n",
            "#define KIT_HAS_NEW\nint kitNew(void); int kitOld(void);\n"
            "#define KIT_LOG(text, rest...) 0\n"
            "int kitOpen_v2(int a);\n#define kitOpen kitOpen_v2",
        ),
        "kit.hpp": CXX_HEADER % ("int width();", "", "int pack(Pair<int, int>, int = 0);"),
        "kit_extra.h": "int kitExtra(void);",
    },
    "3": {
        "kit.h": HEADER
        % (
            3,
            "\n#define kit_time time.seconds\n",
            "#define KIT_HAS_NEW\nint kitNew(void);\n"
            "#define KIT_LOG(level, text, ...) (0, ##__VA_ARGS__)\n"
            "int kitOpen_v3(int a, int b);\n#define kitOpen kitOpen_v3",
        ),
        "kit.hpp": CXX_HEADER % ("int width();", "", "int pack(Pair<int, int>, int);"),
        "kit_extra.h": "int kitExtra(void);",
    },
}
NEW = "\nint f() { return kitNew(); }\n"
SOURCES = {
    "name": (NEW, "23"),
    "header": ("#include <kit_extra.h>", "23"),
    "field": ("int f() { kitInfo a, b; kitQuery(&a); return b.clock; }", "12"),
    "parameter": ("int f(const kitInfo *info) { return info->clock; }", "12"),
    "field behind a macro": ("int f(kitInfo *info) { return info->kit_time; }", "12"),
    "variadic macro": ('int x = KIT_LOG("a");', "12"),
    "other variable": (
        "struct Own { int clock; }; int f(kitInfo v) { return v.size; }"
        "int g(Own v) { return v.clock; }",
        "123",
    ),
    "alias": ("int f() { return kitOpen((1, 2)); }", "12"),
    "guard": (f"#if KIT_VERSION >= KIT_MAKE(2, 0){NEW}#endif", "123"),
    "wrong guard": (f"#if KIT_VERSION / 100 >= 1 && !defined(OTHER){NEW}#endif", "23"),
    "else": (
        f"#ifdef KIT_HAS_NEW{NEW}#elif KIT_VERSION > 200\n#else\nint x = kitOld();\n#endif",
        "123",
    ),
    "derived": (
        f"#if KIT_VERSION > 100\n#define MODERN\n#endif\n#ifdef MODERN{NEW}#endif",
        "123",
    ),
    "own header": (f'#include "own.h"\n#if AT_LEAST(2){NEW}#endif', "123"),
    "has include": (f"#if __has_include(<kit_extra.h>){NEW}#endif", "123"),
    "macro": ("#define CALL() kitNew()\nint x = CALL();", "23"),
    "guarded macro": (
        "#define CALL() kitNew()\n#ifdef KIT_HAS_NEW\nint x = CALL();\n#endif",
        "123",
    ),
    "declared": (f'int kitNew(void);{NEW}const char *s = "kitOld()"; // kitOld()', "123"),
    "default argument": ("int x = kit::pack(kit::Pair<int, int>());", "12"),
    "using": ("using namespace kit; int x = trim();", "1"),
    "namespace alias": ("namespace k = kit; int x = k::trim();", "1"),
    "alias in a branch": ("#ifndef OTHER\nnamespace k = kit;\n#endif\nint x = k::trim();", "1"),
    "alias for another build": (
        "#ifdef OTHER\nnamespace kit = other;\n#endif\nint x = kit::trim();",
        "1",
    ),
    "inherited": ("int f(kit::Box &box) { return box.width(); }", "123"),
}


def verdict(sigtrail, consumer):
    """The versions, which are digits, that nothing blocks; and the package's report."""
    (package,) = sigtrail.json("compat", consumer)["packages"]
    works = [range(int(first), int(last) + 1) for first, last in package["works"]]
    return "".join(str(version) for span in works for version in span), package


@pytest.fixture(scope="module")
def headers(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("headers"))
    for version, files in RELEASES.items():
        folder = write_files(sigtrail.folder / version / "include", files)
        sigtrail.run("add", folder.parent, "--package", "kit", "--version", version, status=0)
    return sigtrail


@pytest.mark.parametrize("case", SOURCES)
def test_source_works_where_it_compiles(headers, tmp_path, case):
    source, expected = SOURCES[case]
    files = {
        "use.cpp": f"#include <kit.h>\n#include <kit.hpp>\n{source}\n",
        "own.h": "#ifndef OWN\n#define OWN\n#define AT_LEAST(n) (KIT_VERSION >= n * 100)\n#endif\n",
    }
    write_files(tmp_path, files)

    def compiles(version):
        command = ["g++", "-fsyntax-only", f"-I{headers.folder / version}/include", "use.cpp"]
        return not subprocess.run(command, cwd=tmp_path, capture_output=True).returncode

    assert verdict(headers, tmp_path)[0] == "".join(filter(compiles, RELEASES)) == expected


def test_a_guard_that_cannot_be_evaluated_leaves_the_use_unchecked(headers, tmp_path):
    write_files(tmp_path, {"a.c": f"#include <kit.h>\n#if __KIT_VER_MAJOR__ > 1{NEW}#endif\n"})
    works, package = verdict(headers, tmp_path)
    (unchecked,) = package["unchecked"]
    assert (works, unchecked["name"], unchecked["location"]["line"]) == ("123", "kitNew", 3)


def test_a_package_counts_only_if_it_is_included(headers, tmp_path):
    write_files(tmp_path, {"a.c": NEW})
    assert headers.json("compat", tmp_path, status=(0, 1))["packages"] == []


def test_broken_source_is_read_as_far_as_it_goes(headers, tmp_path):
    source = (
        '#include <kit.h>\n#include "a.c"\n#endif\n#else\n#define A A A\n#define B(\n#include\n'
        f"#if A\n#endif\n#if {'(' * 999}\n#elif 1 / 0\n#elif __has_include\n#elif defined\n#endif\n"
        f"}}}} {NEW} {'a<(' * 500} /*"
    )
    assert verdict(headers, write_files(tmp_path, {"a.c": source}))[0] == "23"


def test_a_binary_works_where_it_loads(sigtrail, tmp_path):
    def library(version, soname="libkit.so.1", node="KIT_1", name="put", abi=1):
        script = write_files(tmp_path, {"map": f"{node} {{ global: *; }};"}) / "map"
        path = build_library(
            tmp_path / version / soname,
            f"#include <bits/stringfwd.h>\nnamespace kit {{ void {name}(std::string *) {{}} }}",
            f"-Wl,-soname,{soname},--version-script,{script}",
            f"-D_GLIBCXX_USE_CXX11_ABI={abi}",
            language="c++",
        )
        sigtrail.run("add", path, "--package", "kit", "--version", version, status=0)
        return path

    built_with = library("1")
    library("2", name="other")
    library("3", node="KIT_2")
    library("4", soname="libkit.so.2")
    library("5", abi=0)
    source = """#include <bits/stringfwd.h>
        namespace kit { void put(std::string *); __attribute__((weak)) void other(std::string *); }
        int main() { kit::put(0); return kit::other != 0; }"""
    write_files(tmp_path, {"main.cpp": source})
    subprocess.run(["g++", "main.cpp", built_with, "-o", "main"], cwd=tmp_path, check=True)

    def loads(version):
        environment = {**os.environ, "LD_LIBRARY_PATH": str(tmp_path / version)}
        return not subprocess.run(
            tmp_path / "main", env=environment, capture_output=True
        ).returncode

    works, package = verdict(sigtrail, "main")
    assert works == "".join(filter(loads, "12345")) == "1"
    reasons = [(each["versions"][0][0], each["reason"]) for each in package["blockers"]]
    for version, words in ("2", "undefined"), ("3", "KIT_1"), ("4", "so.2"), ("5", "old std::"):
        assert any(first == version and words in reason for first, reason in reasons)


def test_imports_that_are_the_consumers_own_or_nobodys(sigtrail, tmp_path):
    for version, more in ("1", "void kit_helper(void) {}"), ("2", ""):
        path = build_library(tmp_path / version / "libkit.so", "void kit_run(void) {}" + more)
        sigtrail.run("add", path, "--package", "kit", "--version", version, status=0)
    build_library(tmp_path / "app/libown.so", "void kit_helper(void) {}")
    build_library(
        tmp_path / "app/plugin.so",
        "void kit_run(), kit_helper(), kit_gpu(), other();"
        "void f(void) { kit_run(); kit_helper(); kit_gpu(); other(); }",
    )
    works, package = verdict(sigtrail, "app")
    assert (works, [each["name"] for each in package["unchecked"]]) == ("12", ["kit_gpu"])


def test_headers_that_no_package_has_make_the_result_incomplete(headers, tmp_path):
    known = '#include <kit.h>\n#include <vector>\n#include <sys/stat.h>\n#include "own.h"\n'
    write_files(tmp_path, {"a.cpp": known, "own.h": "#include <stdio.h>\n"})
    report = headers.json("compat", tmp_path, "--strict", status=0)
    assert (report["complete"], report["unstored"]) == (True, [])

    others = '#include <other/a.h>\n#include "other/b.h"\n#include <zlib.h>\n'
    write_files(tmp_path, {"b.cpp": others, "k.cu": "__global__ void k() {}\n"})
    report = headers.json("compat", tmp_path, "--strict", status=3)
    assert not report["complete"]
    assert report["unstored"] == ["cuda_runtime.h", "other/a.h", "other/b.h", "zlib.h"]
    listed = "not checked: cuda_runtime.h, other/a.h and 1 more in other/, zlib.h"
    assert listed in headers.text("compat", tmp_path)


def test_a_package_stored_without_its_headers_is_said_to_be_skipped(sigtrail, tmp_path):
    package = {"kit/__init__.py": "def run(): pass\n", "kit/include/kit/api.h": "int kit_run();\n"}
    options = ["--package", "kit", "--version", "1", "--evidence", "python"]
    sigtrail.run("add", write_files(tmp_path / "kit", package), *options, status=0)
    write_files(tmp_path / "app", {"a.py": "import kit\n", "a.cpp": "#include <kit/api.h>\n"})
    report = sigtrail.json("compat", "app", "--against", "kit@1", "--strict", status=3)
    assert (report["complete"], report["unstored"]) == (False, ["kit/api.h"])
