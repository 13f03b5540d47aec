"""Which libraries are public: as found, and as a project says."""

import pytest
from harness import build_library, write_files

HEADER = {"include/kit.h": "int kit_open(void);"}
OPEN = "int kit_open(void) { return 0; }"
SIDES = "baseline: old\ninputs: new\n"


def broken(sigtrail, *arguments):
    return {each["name"] for each in sigtrail.json(*arguments)["changes"] if each["breaks"]}


def diff(sigtrail, *options):
    return broken(sigtrail, "diff", "old", "new", *options)


def release(sigtrail, helper, host=OPEN, *flags):
    """The helper renames its function, whose struct grows. The host's own `tidy` goes."""
    for side, name, fields in (("old", "spawn", "a"), ("new", "launch", "a, b")):
        folder = write_files(sigtrail.folder / side, HEADER)
        write_files(sigtrail.folder, {f"{side}.h": f"struct job {{ int {fields}; }};"})
        source = f"int {name}(void) {{ return 0; }} int run(struct job *j) {{ return j->a; }}"
        build_library(folder / helper, source, "-g", "-include", sigtrail.folder / f"{side}.h")
        tidy = "void tidy(void) {}" if side == "old" else ""
        build_library(folder / "lib/libkit.so", host + tidy, "-g", *flags)


@pytest.fixture
def linked(sigtrail):
    release(sigtrail, "lib/libhelp.so", OPEN, "-L.", "-Wl,--no-as-needed", "-lhelp")
    return sigtrail


@pytest.mark.parametrize(
    "helper, text, expected",
    [
        ("lib/libhelp.so", "libhelp.so.%d", set()),
        ("lib/kit/libhelp.so", "", set()),
        ("lib/help.so", "", set()),
        ("lib/libhelp.so", "", {"spawn", "job"}),
        ("lib/libhelp.so", "libhelp.source", {"spawn", "job"}),
        ("lib64/libhelp.so", "", {"spawn", "job"}),
    ],
)
def test_a_library_without_a_header_is_private_if_it_serves_one(sigtrail, helper, text, expected):
    release(sigtrail, helper, f'static const char *volatile name = "{text}"; {OPEN}')
    assert diff(sigtrail) == expected


def test_fortran_routines_need_no_header_to_be_public(sigtrail):
    for side, routines in (("old", "void dgemm_(void) {}"), ("new", "")):
        folder = write_files(sigtrail.folder / side, HEADER)
        build_library(folder / "libblas.so", routines + "void ddot_(void) {}")
        build_library(folder / "libkit.so", OPEN, "-L.", "-Wl,--no-as-needed", "-lblas")
    assert diff(sigtrail) == {"dgemm_"}


def test_without_headers_every_library_is_public(linked):
    assert diff(linked, "--evidence", "symbols") == {"spawn", "tidy"}
    for side in ("old", "new"):
        linked.run("dump", side, "-o", f"{side}.sigs")
    stored = broken(linked, "diff", "old.sigs", "new.sigs", "--evidence", "symbols")
    assert stored == {"spawn", "tidy"}


@pytest.mark.parametrize("pattern", ["libhelp", "libhelp.so", "lib/libhelp.so", "lib*"])
def test_a_listed_companion_is_public(linked, pattern):
    assert diff(linked) == set()
    assert diff(linked, "--library", pattern) == {"spawn", "job"}


@pytest.mark.parametrize("patterns", [["libkit"], ["!libhelp"], ["*", "!libhelp*"]])
def test_a_library_that_is_not_listed_is_private(linked, patterns):
    options = [f"--library={each}" for each in patterns]
    assert diff(linked, "--evidence", "symbols,dwarf", *options) == {"tidy"}


def test_a_pattern_must_fit_a_library(linked):
    error = linked.error("diff", "old", "new", "--library", "libkti")
    assert "--library libkti: neither side has such a library" in error


def test_private_changes_can_be_made_to_count(linked):
    assert diff(linked, "--count-private") == {"spawn", "job", "tidy"}
    linked.run("diff", "old", "new", "--count-private", status=1)


@pytest.mark.parametrize(
    "keys, status",
    [
        ("libraries: [libhelp]", 1),
        ("count-private: true", 1),
        ("count-private: false", 0),
    ],
)
def test_the_configuration_has_both(linked, keys, status):
    write_files(linked.folder, {".sigtrail.yml": SIDES + keys})
    linked.run("check", status=status)


def test_a_switch_is_true_or_false(sigtrail):
    write_files(sigtrail.folder, {".sigtrail.yml": SIDES + "count-private: maybe"})
    assert ".sigtrail.yml:3: 'count-private' takes true or false" in sigtrail.error("check")


def test_a_baseline_does_not_keep_the_choice(linked):
    update = (
        "check",
        "--baseline",
        "base.sigs",
        "old",
        "--update",
        "--library",
        "libhelp",
    )
    linked.run(*update)
    linked.run(*update)
    assert broken(linked, "check", "--baseline", "base.sigs", "new") == set()


def test_a_word_beside_a_compile_error_does_not_publish_other_classes(sigtrail):
    header = "namespace k { int open(); struct Model;\n"
    header += "struct Tree { Model *m; Lost<1> Load(lost::type); }; }"
    hidden = "namespace k { struct Model { void Load(); }; void Model::Load() {} }"
    shown = "namespace k { struct Tree { void Load(int); }; void Tree::Load(int) {} }"
    for side, source in (("old", hidden + shown), ("new", "")):
        folder = write_files(sigtrail.folder / side, {"k.hpp": header})
        source += "namespace k { int open() { return 0; } }"
        build_library(folder / "libk.so", source, compiler="g++", language="c++")
    assert diff(sigtrail) == {"k::Tree::Load"}


def test_libraries_that_differ_by_a_number_are_paired_by_soname(sigtrail):
    for side, patch, widths in (("old", 1, (8, 16, 64)), ("new", 2, (4, 8, 16))):
        for width in widths:
            soname = f"libfoo-{width}.so.0"
            path = sigtrail.folder / side / f"{soname}.{patch}"
            build_library(path, f"int f{width};", f"-Wl,-soname,{soname}")
    changes = sigtrail.json("diff", "old", "new")["changes"]
    assert [each["old"] for each in changes if each["breaks"]] == ["libfoo-64.so.0"]


def test_a_kept_version_counts_whatever_the_files_are_called(sigtrail):
    write_files(sigtrail.folder, {"k.map": "V1 { global: f; local: *; }; V2 { global: f; } V1;"})
    first = '__attribute__((symver("f@{}V1"))) int one(int a) {{ return a; }}'
    second = '__attribute__((symver("f@@V2"))) int two(int a, int b) { return b; }'
    for name, source in (("a", first.format("@")), ("b", first.format("") + second)):
        build_library(
            sigtrail.folder / f"lib{name}.so",
            source,
            "-g",
            "-Wl,--version-script=k.map",
        )
    assert sigtrail.json("diff", "liba.so", "libb.so")["verdict"] == "api-break"


@pytest.mark.parametrize("compilers", [("g++", "clang++"), ("clang++", "g++")])
@pytest.mark.parametrize("added, expected", [("", set()), ("virtual void log();", {"Failure"})])
def test_two_compilers_agree_on_overrides_of_an_unknown_base(sigtrail, compilers, added, expected):
    for side, compiler, more in zip(("old", "new"), compilers, ("", added)):
        source = (
            f"struct Failure : Base {{ ~Failure() override; {more} }}; Failure::~Failure() {{}}"
        )
        write_files(sigtrail.folder, {"api.h": "struct Base { virtual ~Base(); };" + source})
        path = sigtrail.folder / side / "libk.so"
        build_library(path, '#include "../api.h"', "-g", compiler=compiler, language="c++")
    assert {name for name in diff(sigtrail) if " " not in name} == expected
