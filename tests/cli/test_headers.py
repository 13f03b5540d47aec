"""What is read from headers, and how broken or incomplete ones are survived."""

import json
import subprocess

import pytest
from harness import build_library, changes_of, write_files
from snapshots import dump, dump_text


def read(sigtrail, files, *options):
    return dump(sigtrail, write_files(sigtrail.folder / "package", files), *options)


def compare(sigtrail, old, new, *options):
    sides = write_files(sigtrail.folder / "old", old), write_files(sigtrail.folder / "new", new)
    return sigtrail.json("diff", *sides, *options)


def findings(report):
    return sorted((change["kind"], change["name"]) for change in report["changes"])


def test_layout_agrees_with_the_compiler(sigtrail):
    header = """
        #include <stddef.h>
        struct s { char a; union { long b; struct { short c, d; }; }; size_t e[3];
                   _Alignas(32) char f; unsigned g : 3; };"""
    record = read(sigtrail, {"api.h": header}).find("source", "s", "tag")
    checks = [
        f"sizeof(struct s) == {record['size']}",
        f"_Alignof(struct s) == {record['alignment']}",
    ]
    for name, field in record.members["field"][:-1]:
        checks.append(f"8 * offsetof(struct s, {name}) == {field['offset'] or 0}")
    assert len(checks) == 8
    source = header + "".join(f'_Static_assert({check}, "");' for check in checks)
    subprocess.run(["gcc", "-fsyntax-only", "-xc", "-"], input=source.encode(), check=True)


def test_macros(sigtrail):
    header = """
        #ifndef API_H
        #define API_H
        #define BIT(n) (1u << (n))
        #define FLAG (BIT(3) | 1)
        #define NAME "a" "b"
        #define OPEN {
        #define VERSIONED(name) name ## _v2
        #define connect VERSIONED(connect)
        #define AFTER 2.5
        #define GONE 1
        #undef GONE
        int connect(int port);
        #endif"""
    snapshot = read(sigtrail, {"api.h": header})

    def macro(name):
        return snapshot.find("source", name, "macro")

    assert (macro("FLAG")["value"], macro("AFTER")["value"]) == ("9", "2.5")
    assert macro("NAME")["value"] == '"a" "b"'
    assert macro("connect")["target"] == "connect_v2"
    assert "function-like" in macro("BIT").flags
    assert not {"API_H", "GONE"} & snapshot.names("source")


def test_inline_functions_deprecation_and_labels(sigtrail):
    snapshot = read(
        sigtrail,
        {
            "api.h": """
            static inline int twice(int x) { return 2 * x; }
            __attribute__((deprecated("use g"))) void f(void);
            int open_it(void) __asm__("open_it64");"""
        },
    )
    assert "inline" in snapshot.find("source", "twice").flags
    assert snapshot.find("source", "f")["note"] == "use g"
    assert snapshot.find("source", "open_it")["target"] == "open_it64"


def test_include_roots_are_found_and_other_packages_stay_out(sigtrail):
    other = write_files(sigtrail.folder / "other", {"dep.h": "typedef long dep_t; int dep(void);"})
    files = {
        "x/include/foo/api.h": "#include <foo/types.h>\n#include <time.h>\n#include <dep.h>\n"
        "foo_t f(struct tm *when, dep_t d);",
        "x/include/foo/types.h": "typedef int foo_t;",
        "x/include/foo/time.h": "int foo_now(void);",
        "x/src/impl.h": "int impl(void);",
    }
    snapshot = read(sigtrail, files, "-I", other)
    assert snapshot.gaps == []
    assert snapshot.find("source", "foo_t")["file"] == "foo/types.h"
    assert "foreign" in snapshot.find("source", "dep_t").flags
    assert not {"dep", "mktime", "impl"} & snapshot.names("source")


def test_a_missing_dependency_is_a_gap_and_never_an_int(sigtrail):
    header = """#include <absent/dep.h>
        typedef dep_t alias_t;
        struct holder { alias_t inner; int after; };
        DEP_API int use(%s);"""
    snapshot = read(sigtrail, {"api.h": header % "dep_t d"})
    assert "absent/dep.h" in snapshot.gaps[0]
    assert snapshot.find("source", "alias_t")["type"] == "dep_t"
    assert snapshot.find("source", "use").members["parameter"][0][1]["type"] == "dep_t"
    holder = snapshot.find("source", "holder", "tag")
    assert "unknown-layout" in holder.flags and holder["size"] is None
    report = compare(sigtrail, {"api.h": header % "dep_t d"}, {"api.h": header % "dep_t d, int e"})
    assert findings(report) == [("parameter-added", "use")]


def test_a_header_that_stops_compiling_removes_only_what_it_lost(sigtrail):
    good = "int kept(void);\n#if 1\nint hidden(void);\n#endif\nint lost(void);"
    bad = "int kept(void);\n#if 1\n#error no\n#else\nint hidden(void);\n#endif\n"
    report = compare(sigtrail, {"a.h": good, "b.h": "int b(void);"}, {"a.h": bad, "b.h": ""})
    assert findings(report) == [("function-removed", "b"), ("function-removed", "lost")]
    assert [(gap["side"], gap["subject"]) for gap in report["gaps"]] == [("new", "a.h")]


def test_headers_that_do_not_compile_alone_or_together(sigtrail):
    snapshot = read(
        sigtrail,
        {
            "a_user.h": "late_t a(uint32_t n);",
            "b_clash.h": "struct same { int x; }; void b(void);",
            "c_clash.h": "struct same { long y; }; void c(struct same *s);",
            "d_part.h": "#ifndef Z\n#error include z.h\n#endif\nvoid d(void);",
            "z.h": '#define Z\n#include "d_part.h"\ntypedef char late_t;',
        },
    )
    assert snapshot.gaps == []
    assert snapshot.find("source", "a")["type"] == "late_t"
    assert {"b", "c", "d"} <= snapshot.names("source")


def test_options_choose_headers_and_flags(sigtrail):
    files = {
        "a.h": "#ifdef EXTRA\nvoid extra(void);\n#endif\nvoid a(void);",
        "b.h": "void b(void);",
    }
    chosen = read(sigtrail, files, "--header", "a.h")
    assert chosen.names("source") == {"a", "extra"}
    assert chosen.find("source", "extra")["if"] == "EXTRA"
    assert read(sigtrail, files, "-DEXTRA").find("source", "extra")["if"] is None
    commands = [{"directory": ".", "file": "x.c", "command": "cc -D 'EXTRA=a b' -c x.c"}]
    write_files(sigtrail.folder, {"compile_commands.json": json.dumps(commands), "bad.json": "[{"})
    assert (
        read(sigtrail, files, "-p", "compile_commands.json").find("source", "extra")["if"] is None
    )
    assert "bad.json: line 1" in sigtrail.error("dump", "package", "-p", "bad.json")
    assert "c.h" in sigtrail.error("dump", "package", "--header", "c.h")


def test_lone_files_pair_whatever_their_names_and_bring_their_includes(sigtrail):
    files = {
        "old/v1.h": '#include "t.h"\nvoid f(t x);',
        "old/t.h": "typedef int t;",
        "new/v2.h": '#include "t.h"\nvoid f(t x);',
        "new/t.h": "typedef long t;",
    }
    write_files(sigtrail.folder, files)
    report = sigtrail.json("diff", "old/v1.h", "new/v2.h")
    assert findings(report) == [("typedef-retargeted", "t")]
    assert report["changes"][0]["affects"] == ["f"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_as_people_save_them(sigtrail, encoding):
    header = '/* café */\n#define N \\\n 4\n#include "b c.h"\nint f(int x);\n'
    clean = write_files(sigtrail.folder / "clean", {"a.h": header, "b c.h": "int g(void);"})
    saved = {"a.h": header.replace("\n", "\r\n").encode(encoding), "b c.h": "int g(void);"}
    folder = write_files(sigtrail.folder / "with spaces", saved)
    assert dump_text(sigtrail, folder) == dump_text(sigtrail, clean)


def test_headers_decide_which_symbols_are_public(sigtrail):
    header = "int api(void); int promised(void);\n#ifdef RARE\nint rare(void);\n#endif"
    functions = ["api", "rare", "helper"]
    for side, count in (("old", 3), ("new", 1)):
        folder = write_files(sigtrail.folder / side, {"api.h": header})
        source = "".join(f"int {name}(void) {{ return 0; }}" for name in functions[:count])
        build_library(folder / "libapi.so", source)
    assert "unexported" in dump(sigtrail, "old").find("source", "promised").flags
    assert findings(sigtrail.json("diff", "old", "new")) == [("symbol-removed", "rare")]
    (helper,) = changes_of(sigtrail.json("diff", "old", "new", "--all"), "helper")
    assert helper["public"] is False
    assert len(sigtrail.json("diff", "old", "new", "--evidence", "symbols")["changes"]) == 2


def test_without_libclang_the_rest_still_works(sigtrail):
    folder = write_files(sigtrail.folder / "package", {"api.h": "int api(void);"})
    build_library(folder / "libapi.so", "int api(void) { return 0; }")
    report = sigtrail.json("diff", folder, folder, SIGTRAIL_LIBCLANG="/absent/libclang.so")
    assert report["old"]["evidence"] == ["symbols"]
    assert "install libclang" in report["gaps"][0]["reason"]


@pytest.mark.parametrize("keeps_symbol", [True, False])
def test_a_reserved_entry_point_may_take_the_next_number(sigtrail, keeps_symbol):
    header = "int __create_1_%d(void);\nstatic inline int create(void) { return __create_1_%d(); }"
    for side, numbers in (("old", [1]), ("new", [1, 2] if keeps_symbol else [2])):
        source = "".join(f"int __create_1_{number}(void) {{ return 0; }}" for number in numbers)
        build_library(sigtrail.folder / side / "libfoo.so", source)
    report = compare(sigtrail, {"foo.h": header % (1, 1)}, {"foo.h": header % (2, 2)})
    assert report["verdict"] == ("compatible" if keeps_symbol else "abi-break")


def test_headers_alone_cannot_show_a_renumbered_entry_point_gone(sigtrail):
    header = "int __create_1_%d(void);\nstatic inline int create(void) { return __create_1_%d(); }"
    report = compare(sigtrail, {"foo.h": header % (1, 1)}, {"foo.h": header % (2, 2)})
    assert report["verdict"] == "compatible"


@pytest.mark.parametrize(
    "branch, complete",
    [
        ("#define FAST __forceinline", True),
        ("#define FAST\n#define LEVEL 2", False),
        ("#define FAST\n#pragma pack(1)", False),
        ("#define FAST\nint other(void);", False),
    ],
)
def test_a_new_macro_may_have_another_compilers_definition(sigtrail, branch, complete):
    old = "#define LEVEL 1\nint f(void);\n"
    new = f"{old}#ifdef _MSC_VER\n{branch}\n#else\n#define FAST inline\n#endif\n"
    assert compare(sigtrail, {"foo.h": old}, {"foo.h": new})["complete"] == complete


def test_a_stand_in_for_a_standard_name_is_not_the_packages(sigtrail):
    old, new = "#define true 1\n#define YES 1\nint f(void);", "#include <stdbool.h>\nint f(void);"
    assert findings(compare(sigtrail, {"foo.h": old}, {"foo.h": new})) == [("macro-removed", "YES")]


def test_a_c_api_for_extension_modules_needs_no_python(sigtrail):
    header = """#include <Python.h>
        typedef %s index_t;
        typedef struct { PyObject_HEAD index_t length; %s } Array;"""
    old, new = header % ("Py_intptr_t", ""), header % ("Py_ssize_t", "PyObject *base;")
    report = compare(sigtrail, {"array.h": old}, {"array.h": new})
    assert findings(report) == [("field-added", "Array")] and not report["gaps"]
    sizes = {"kind": "size", "old": "24", "new": "32"}
    assert sizes.items() <= report["changes"][0]["details"][0].items()
