"""Releases for other processors: their headers' layouts, and what a port meets."""

import re
import subprocess

import pytest
from harness import build_library, changes_of, write_files
from snapshots import dump

HEADER = """
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
struct sample { char tag; long double value; int64_t id; size_t count; intptr_t at; FILE *log; };
struct fixed { int32_t a; char name[4]; };
typedef long double real;
real mean(const real *values, int count);
char grade(int score);
size_t length(void);
int64_t serial(void);
int greet(const char *name, struct sample *sample, struct fixed *fixed);
#ifdef __x86_64__
int has_avx(void);
#endif
"""
SOURCE = """
#include "demo.h"
real mean(const real *values, int count) { return *values; }
char grade(int score) { return 0; }
size_t length(void) { return 0; }
int64_t serial(void) { return 0; }
int greet(const char *name, struct sample *sample, struct fixed *fixed) { return 0; }
#ifdef __x86_64__
int has_avx(void) { return 1; }
#endif
"""
TARGETS = {
    "aarch64": "aarch64-linux-gnu",
    "ppc64le": "powerpc64le-linux-gnu",
    "s390x": "s390x-linux-gnu",
    "i386": "i686-linux-gnu",
    "arm": "arm-linux-gnueabihf",
    "riscv64": "riscv64-linux-gnu",
    "mips": "mips-linux-gnu",
}


def release(folder, compiler="gcc"):
    write_files(folder, {"demo.h": HEADER})
    build_library(folder / "libdemo.so", SOURCE, "-g", compiler=compiler)
    return folder


def clang(triple, source, *flags):
    command = ["clang", f"--target={triple}", "-ffreestanding", "-xc", "-", *flags]
    return subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE, check=True)


def store_headers(sigtrail, *variants):
    write_files(sigtrail.folder, {"demo.h": HEADER})
    for variant in variants:
        names = ["--package", "demo", "--version", "1", "--variant", variant]
        sigtrail.run("add", "demo.h", *names, status=0)


@pytest.mark.parametrize("variant", TARGETS)
def test_layouts_are_the_targets(sigtrail, tmp_path, variant):
    write_files(tmp_path, {"demo.h": HEADER})
    snapshot = dump(sigtrail, "demo.h", "--variant", f"cuda12-{variant}")
    record = snapshot.find("source", "sample", "tag")
    checks = [f"sizeof(struct sample) == {record['size']}"] + [
        f"8 * offsetof(struct sample, {name}) == {field['offset'] or 0}"
        for name, field in record.members["field"]
    ]
    source = HEADER.replace("#include <stdio.h>", "typedef struct file FILE;")
    source += "".join(f'_Static_assert({check}, "{check}");\n' for check in checks)
    clang(TARGETS[variant], source, "-fsyntax-only")
    assert "has_avx" not in snapshot.names("source")
    assert all("are not installed" in gap for gap in snapshot.gaps)


def test_a_missing_c_library_is_a_gap(sigtrail, tmp_path):
    write_files(tmp_path, {"demo.h": HEADER})
    (gap,) = dump(sigtrail, "demo.h", "--variant", "aarch64_be").gaps
    assert "aarch64_be-linux-gnu are not installed" in gap


def test_cxx_headers_find_a_standard_library(sigtrail, tmp_path):
    header = "#include <vector>\n#include <string>\nstruct S { std::vector<std::string> v; };"
    write_files(tmp_path, {"demo.hpp": header})
    for variant, size in (("ppc64le", "24"), ("arm", "12")):
        snapshot = dump(sigtrail, "demo.hpp", "--variant", variant)
        assert snapshot.find("source", "S", "tag")["size"] == size


def test_the_library_decides_the_target(sigtrail, tmp_path):
    folder = release(tmp_path / "power", "powerpc64le-linux-gnu-gcc")
    header = "#include <setjmp.h>\nstruct task { jmp_buf resume; };\n"
    write_files(folder, {"task.h": header})
    source = '#include "task.h"\nstruct task task;'
    build_library(folder / "libtask.so", source, "-g", compiler="powerpc64le-linux-gnu-gcc")
    snapshot = dump(sigtrail, folder)
    assert not snapshot.gaps
    sizes = {snapshot.find(space, "task", "tag")["size"] for space in ("source", "debug")}
    assert sizes == {snapshot.find("symbol", "task", "libtask.so")["size"]}


@pytest.mark.parametrize("evidence", ["symbols,headers", "symbols,dwarf"])
def test_a_port_to_power(sigtrail, tmp_path, evidence):
    old, new = release(tmp_path / "x86"), release(tmp_path / "power", "powerpc64le-linux-gnu-gcc")
    report = sigtrail.json("diff", old, new, "--evidence", evidence)
    assert {change["name"]: change["affects"] for change in report["changes"]} == {
        "libdemo.so": [],
        "has_avx": [],
        "long-double": ["mean", "real", "sample"],
        "char": ["grade", "sample"],
    }


def test_a_narrower_word_is_one_finding(sigtrail):
    store_headers(sigtrail, "x86_64", "i386")
    report = sigtrail.json("diff", "demo@1/x86_64", "demo@1/i386")
    assert {change["name"] for change in report["changes"]} == {"long", "long-double", "has_avx"}
    assert changes_of(report, "long")[0]["affects"] == ["length", "sample"]
    assert "sample 64 → 36" in sigtrail.text("diff", "demo@1/x86_64", "demo@1/i386")


@pytest.mark.parametrize("variant", TARGETS)
def test_the_causes_are_the_compilers(sigtrail, variant):
    causes = {
        "word-size-changed": "__SIZEOF_LONG__",
        "long-double-changed": "__LDBL_MANT_DIG__|__SIZEOF_LONG_DOUBLE__",
        "char-sign-changed": "__CHAR_UNSIGNED__",
        "byte-order-changed": "__BYTE_ORDER__",
    }
    macros = [clang(each, "", "-E", "-dM").stdout for each in ("x86_64-linux", TARGETS[variant])]
    store_headers(sigtrail, "x86_64", variant)
    report = sigtrail.json("diff", "demo@1/x86_64", f"demo@1/{variant}")
    for kind, names in causes.items():
        old, new = (re.findall(rf"#define (?:{names}) .*", each) for each in macros)
        assert len(changes_of(report, kind=kind)) == (old != new), kind
