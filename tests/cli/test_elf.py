"""What is read from a library's dynamic section."""

import random
import shutil
import struct

import pytest
from harness import build_library, write_files
from snapshots import dump, dump_text

SOURCE = """
int puts(const char *);
int table[10];
_Thread_local int last_error;
__attribute__((weak)) void hook(void) {}
__attribute__((visibility("protected"))) void pinned(void) {}
__attribute__((visibility("hidden"))) void helper(void) {}
static void (*pick(void))(void) { return helper; }
void fast(void) __attribute__((ifunc("pick")));
int greet_old(void) { return 0; }
int greet_new(void) { return puts("hello"); }
__asm__(".symver greet_old, greet@V1");
__asm__(".symver greet_new, greet@@V2");
"""
SCRIPT = "V1 { global: table; last_error; hook; pinned; fast; greet; local: *; }; V2 {} V1;"


def build_versioned(folder, *flags):
    write_files(folder, {"demo.map": SCRIPT})
    linking = "-Wl,--version-script=demo.map,-soname,libdemo.so.2,-rpath,$ORIGIN:/opt/demo"
    return build_library(folder / "libdemo.so.2.1", SOURCE, linking, *flags)


def without_section_table(library):
    content = bytearray(library.read_bytes())
    struct.pack_into("<Q", content, 0x28, 0)
    struct.pack_into("<HH", content, 0x3C, 0, 0)
    library.write_bytes(content)


def test_the_library_and_its_needs(sigtrail, tmp_path):
    library = dump(sigtrail, build_versioned(tmp_path)).find("library", "libdemo.so")
    members = {kind: [name for name, _ in items] for kind, items in library.members.items()}
    assert library["value"] == "libdemo.so.2"
    assert "libc.so.6" in members["needs"]
    assert members["run-path"] == ["$ORIGIN", "/opt/demo"]
    assert members["defines"] == ["V1", "V2"]
    assert members["requires"][0].startswith("GLIBC_2.")


def test_exports_and_imports(sigtrail, tmp_path):
    snapshot = dump(sigtrail, build_versioned(tmp_path))
    found = {key: (item.flags, item["size"]) for key, item in snapshot.spaces["symbol"].items()}
    assert found == {
        ("table", "libdemo.so@V1"): ({"variable"}, "40"),
        ("last_error", "libdemo.so@V1"): ({"variable", "thread-local"}, "4"),
        ("hook", "libdemo.so@V1"): ({"function", "weak"}, None),
        ("pinned", "libdemo.so@V1"): ({"function", "protected"}, None),
        ("fast", "libdemo.so@V1"): ({"function", "indirect"}, None),
        ("greet", "libdemo.so@V1"): ({"function", "old-version"}, None),
        ("greet", "libdemo.so@V2"): ({"function"}, None),
    }
    (puts,) = [entity for (name, _), entity in snapshot.spaces["import"].items() if name == "puts"]
    assert puts["target"] == "libc.so.6"


def test_linker_artefacts_are_not_exports(sigtrail, tmp_path):
    source = "void _init(void) {} void _fini(void) {} extern char _end[]; char *end = _end;"
    library = build_library(tmp_path / "libdemo.so", source, "-nostartfiles")
    assert dump(sigtrail, library).names("symbol") == {"end"}


@pytest.mark.parametrize("style", ["gnu", "sysv"])
def test_section_headers_are_not_needed(sigtrail, tmp_path, style):
    library = build_versioned(tmp_path, f"-Wl,--hash-style={style}")
    whole = dump_text(sigtrail, library)
    without_section_table(library)
    assert dump_text(sigtrail, library) == whole


def test_imports_alone_without_section_headers(sigtrail, tmp_path):
    source = "void start(void); __attribute__((constructor)) static void run(void) { start(); }"
    library = build_library(tmp_path / "plugin.so", source)
    without_section_table(library)
    assert "start" in dump(sigtrail, library).names("import")


@pytest.mark.parametrize(
    "target, architecture, pointer_size",
    [
        ("aarch64-linux-gnu", "aarch64", "8"),
        ("powerpc64le-linux-gnu", "ppc64le", "8"),
        ("powerpc-linux-gnu", "ppc", "4"),
        ("i386-linux-gnu", "i386", "4"),
        ("armv7-linux-gnueabihf", "arm", "4"),
    ],
)
def test_other_processors(sigtrail, tmp_path, target, architecture, pointer_size):
    write_files(tmp_path, {"demo.map": "V1 { *; };"})
    flags = [f"--target={target}", "-nostdlib", "-fuse-ld=lld", "-Wl,--version-script=demo.map"]
    library = build_library(tmp_path / "libdemo.so", "void *slot;", *flags, compiler="clang")
    snapshot = dump(sigtrail, library)
    assert snapshot.find("library", "libdemo.so")["target"] == architecture
    assert snapshot.find("library", "libdemo.so")["size"] == pointer_size
    assert snapshot.find("symbol", "slot", "libdemo.so@V1")["size"] == pointer_size


def test_copies_count_once(sigtrail, tmp_path):
    library = build_library(tmp_path / "wheel/libdemo.so.1", "int one;")
    shutil.copy(library, library.with_name("libdemo.so"))
    assert dump(sigtrail, "wheel").names("library") == {"libdemo.so"}


@pytest.mark.parametrize(
    "files, names",
    [
        (["lib/libx.so.1", "lib/stubs/libx.so"], {"libx.so", "stubs/libx.so"}),
        (["p/a/ops/_C.so", "p/b/ops/_C.so"], {"a/ops/_C.so", "b/ops/_C.so"}),
        (["lib/libx.so.9", "lib/libx.so.10"], {"libx.so", "libx.so.9"}),
    ],
)
def test_libraries_of_one_name(sigtrail, tmp_path, files, names):
    for number, file in enumerate(files):
        build_library(tmp_path / "release" / file, f"int symbol{number};")
    assert dump(sigtrail, "release").names("library") == names


@pytest.mark.parametrize("kept", [40, 100, 5000, -10])
def test_a_truncated_library_is_an_error(sigtrail, tmp_path, kept):
    library = build_versioned(tmp_path)
    library.write_bytes(library.read_bytes()[:kept])
    message = sigtrail.error("dump", library, "-o", "out")
    assert library.name in message and "truncated" in message


def test_a_truncated_library_among_others_is_a_gap(sigtrail, tmp_path):
    build_library(tmp_path / "release/libgood.so", "int fine;")
    broken = build_library(tmp_path / "release/libbad.so", "int lost;")
    broken.write_bytes(broken.read_bytes()[:-10])
    snapshot = dump(sigtrail, "release")
    assert snapshot.names("symbol") == {"fine"}
    assert "unreadable" in snapshot.find("library", "libbad.so").flags
    assert any("libbad.so" in gap and "truncated" in gap for gap in snapshot.gaps)


def test_damaged_tables_never_crash(sigtrail, tmp_path):
    library = build_versioned(tmp_path)
    whole = library.read_bytes()
    chance = random.Random(1)
    for _ in range(40):
        content = bytearray(whole)
        for _ in range(20):
            content[chance.randrange(16, 1500)] = chance.randrange(256)
        library.write_bytes(content)
        done = sigtrail.run("dump", library, "-o", "out", status=(0, 2))
        assert done.returncode == 0 or library.name in done.stderr
