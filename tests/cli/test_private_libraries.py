"""What a package holds for its own use does not decide the verdict."""

import pytest
from harness import build_library, changes_of, write_files

MODULE = "pkg/_C.cpython-311-x86_64-linux-gnu.so"
ENTRY = 'extern "C" void PyInit__C() {}\n'


def findings(sigtrail, *options):
    report = sigtrail.json("diff", "old", "new", *options)
    return {(change["kind"], change["name"]) for change in report["changes"]}


def package(sigtrail, side, **files):
    return write_files(sigtrail.folder / side, {"pkg/__init__.py": "X = 1", **files})


def build_cxx(path, source, *flags):
    return build_library(path, source, *flags, compiler="g++", language="c++")


def bundle(folder, tag, source):
    name = f"libdep-{tag}.so.1"
    return build_library(folder / "pkg.libs" / name, source, f"-Wl,-soname,{name}", "-g")


@pytest.mark.parametrize("tag", ["a34b3233", "12345678"])
def test_a_bundled_library_is_private(sigtrail, tag):
    bundle(package(sigtrail, "old"), tag, "void gone(void) {} int f(int a) { return a; }")
    bundle(package(sigtrail, "new"), "0cf96a72", "int f(void) { return 0; }")
    assert findings(sigtrail) == set()
    assert findings(sigtrail, "--all") == {
        ("soname-changed", "libdep.so"),
        ("function-removed", "gone"),
        ("parameter-removed", "f"),
    }


def test_so_are_the_types_that_only_it_takes(sigtrail):
    write_files(
        sigtrail.folder, {"old.h": "struct s { int a; };", "new.h": "struct s { long a; };"}
    )
    for side, tag in (("old", "a34b3233"), ("new", "0cf96a72")):
        source = f'#include "../../{side}.h"\nint f(struct s *p) {{ return !p->a; }}'
        bundle(package(sigtrail, side), tag, source)
    assert findings(sigtrail) == set()
    assert ("field-retyped", "s") in findings(sigtrail, "--all")


def test_a_bundled_library_must_still_load(sigtrail):
    source = "int getentropy(void *, long); int f(void *p) { return getentropy(p, 1); }"
    bundle(package(sigtrail, "old"), "a34b3233", "int f(void *p) { return !p; }")
    bundle(package(sigtrail, "new"), "0cf96a72", source)
    assert findings(sigtrail) == {("platform-floor-raised", "libdep.so")}


@pytest.mark.parametrize("beside", [{}, {"pkg/__init__.py": "X = 1", "dep.h": "void f(void);"}])
def test_a_bundled_library_is_public_alone_or_with_its_header(sigtrail, beside):
    for side, tag in (("old", "a34b3233"), ("new", "0cf96a72")):
        bundle(write_files(sigtrail.folder / side, beside), tag, "void f(void) {}")
    assert findings(sigtrail) == {("soname-changed", "libdep.so")}


def test_a_date_is_no_hash(sigtrail):
    build_library(package(sigtrail, "old") / "libdep-20240101.so", "void f() {} void g() {}")
    build_library(package(sigtrail, "new") / "libdep-20250101.so", "void f() {}")
    assert findings(sigtrail) == {("symbol-removed", "g")}


@pytest.mark.parametrize("is_linked", [False, True])
def test_the_exports_of_a_module_are_private_unless_it_is_linked(sigtrail, is_linked):
    exports = 'void kernel(int) {} extern "C" void helper() {}'
    for side, source in (("old", ENTRY + exports), ("new", ENTRY)):
        module = build_cxx(package(sigtrail, side) / MODULE, source, "-Wl,-soname,_C.so")
        if is_linked:
            build_library(module.with_name("libuser.so"), "", "-Wl,--no-as-needed", module)
    assert (("symbol-removed", "helper") in findings(sigtrail)) == is_linked
    assert (("symbol-removed", "kernel") in findings(sigtrail)) == is_linked
    assert ("symbol-removed", "kernel") in findings(sigtrail, "--all")


@pytest.mark.parametrize("name", ["_impl", "fast"])
def test_a_removed_module_is_as_private_as_its_name(sigtrail, name):
    for side in ("old", "new"):
        build_cxx(package(sigtrail, side) / MODULE, ENTRY)
    build_library(sigtrail.folder / f"old/pkg/{name}.abi3.so", f"void PyInit_{name}(void) {{}}")
    report = sigtrail.json("diff", "old", "new", "--all")
    [removal] = changes_of(report, kind="module-removed")
    assert removal["public"] == (name == "fast")
    assert [each["public"] for each in changes_of(report, kind="library-removed")] == [False]


def test_a_static_copy_of_the_cxx_runtime_is_private(sigtrail):
    source = """#include <map>
        #include <sstream>
        int f() { std::ostringstream out; std::map<int, int> m; out << m[1]; throw 1; }
        void gone() {}"""
    build_cxx(sigtrail.folder / "old/libfoo.so", source, "-static-libstdc++")
    build_cxx(sigtrail.folder / "new/libfoo.so", "int f() { return 1; }")
    assert {each for each in findings(sigtrail) if each[0].startswith("symbol")} == {
        ("symbol-removed", "gone")
    }


@pytest.mark.parametrize("name", ["_C.so", "libops.so"])
def test_a_plugin_is_known_by_its_name(sigtrail, name):
    build_cxx(package(sigtrail, "old") / "pkg" / name, "void kept() {} void kernel(int) {}")
    build_cxx(package(sigtrail, "new") / "pkg" / name, "void kept() {}")
    assert findings(sigtrail) == (set() if name == "_C.so" else {("symbol-removed", "kernel")})
