"""What is read from debug info, and that the compiler and its flags make no difference."""

import random
import re
import subprocess

import pytest
from harness import Sigtrail, build_library, changes_of, write_files
from snapshots import Snapshot, dump, dump_text

HEADER = """
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef float float4 __attribute__((vector_size(16)));
typedef int triple[3];
typedef const int fixed;
typedef int visitor(void *, ...);
typedef struct engine *handle;
typedef enum { LOW = -2, HIGH = 200 } level;
enum mask { ALL = 0xFFFFFFFFu };
enum wide { DEEP = -0x100000000, FAR = 0x100000000 };
enum __attribute__((packed)) tiny { BYTE = 255 };
typedef struct { char c; double d; } pair;
struct bits { unsigned a : 3; int : 2; int b : 9; unsigned long c : 40; unsigned char whole : 8; };
struct __attribute__((packed)) tight { char c; int i; unsigned low : 7, high : 30; };
#pragma pack(push, 2)
struct halved { char c; long l; };
#pragma pack(pop)
struct __attribute__((aligned(64))) line { int i; };
struct spaced { char c; _Alignas(32) int i; };
struct wrapped { struct line line; };
struct variant {
    enum { WHOLE, PART } kind;
    union { long number; struct { short x, y; }; };
    struct { int count; } first, second;
};
struct everything {
    bool flag; _Complex float z; _Complex long double zz; long double ld; unsigned __int128 big;
    __int128_t bigger; _Atomic int counter; const char *const names[2]; int grid[2][256];
    float4 lanes; volatile uint32_t status; int (*unprototyped)(); visitor *visit;
    void (*(*factory)(const int))(char *restrict); va_list arguments; char none[0];
    const triple origin; triple corners[2]; const fixed *limit;
    struct bits *bits; struct tight *tight; struct halved *halved; struct spaced *spaced;
    struct wrapped *wrapped; struct variant *variant; pair *pair;
    enum mask mask; enum wide wide; enum tiny tiny; size_t size; char rest[];
};
struct shared;
struct nowhere;
"""
FIRST = """
#include "api.h"
const int primes[3] = {2, 3, 5};
extern short table[];
short table[4];
_Thread_local level last_level;
struct { int verbose; } settings;
int add(const int left, int unused) { return left + 1; }
int add_again(const int other, int unused) { return other + 1; }
int twice(int value) { return add(add(value, 0), 0); }
int plus(int, int) __attribute__((alias("add")));
int labelled(long n) __asm__("label_v2");
int labelled(long n) { return (int)n; }
int old_style() { return 1; }
void print(FILE *restrict out, const char *format, ...) {}
void vprint(const char *format, va_list arguments) {}
void decay(triple t, visitor v, int matrix[][4], const char text[static 2]) {}
void use(struct everything *all, handle h, struct shared *s, struct nowhere *n) {}
"""
SECOND = """
#include "api.h"
#include "shared.h"
enum phase { IDLE };
struct engine { struct part part; enum phase phase; pair pair; };
struct result { int code; };
struct result finish(handle h, struct shared *s) { return (struct result){h->phase + s->count}; }
"""
SAMPLE = {
    "api.h": HEADER,
    "shared.h": "struct shared { int count; }; struct part { int gear; };",
    "first.c": FIRST,
    "second.c": SECOND,
}


def build(folder, files, *flags, compiler="gcc"):
    write_files(folder, files)
    sources = [name for name in files if name.endswith((".c", ".cc", ".s"))]
    command = [compiler, "-shared", "-fPIC", "-w", "-g", *flags, *sources, "-o", "libdemo.so"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "libdemo.so"


def declarations(text):
    return re.findall(r"^debug .*(?:\n  .*)*", text, re.MULTILINE)


def members(entity, kind, *keys):
    return [(name, *(member[key] for key in keys)) for name, member in entity.members.get(kind, [])]


def parameters(snapshot, name):
    return members(snapshot.find("debug", name), "parameter", "type")


@pytest.fixture(scope="module")
def sample_text(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return dump_text(Sigtrail(folder), build(folder, SAMPLE))


@pytest.fixture(scope="module")
def sample(sample_text):
    return Snapshot(sample_text)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags",
    ["-O0 -gdwarf-4", "-O0 -gdwarf-5", "-O2 -gdwarf-4", "-O2 -gdwarf-5", "-O2 -flto", "-gz"],
)
def test_every_build_gives_the_same_signatures(sigtrail, tmp_path, sample_text, compiler, flags):
    linker = ["-fuse-ld=lld"] if compiler == "clang" else []
    flags = [*flags.split(), "-fno-semantic-interposition", *linker]
    library = build(tmp_path / "other place", SAMPLE, *flags, compiler=compiler)
    assert declarations(dump_text(sigtrail, library)) == declarations(sample_text)


def test_functions(sample):
    assert parameters(sample, "add") == [("left", "int"), ("unused", "int")]
    assert parameters(sample, "plus") == parameters(sample, "add")
    assert parameters(sample, "decay") == [
        ("t", "*int"),
        ("v", "*visitor"),
        ("matrix", "*[4]int"),
        ("text", "*const char"),
    ]
    assert "variadic" in sample.find("debug", "print").flags
    assert sample.find("debug", "old_style").flags == {"function"}
    assert sample.find("debug", "labelled")["target"] == "label_v2"
    assert sample.find("debug", "add")["file"] == "first.c"


def test_variables(sample):
    assert sample.find("debug", "primes")["type"] == "[3]const int"
    assert sample.find("debug", "table")["type"] == "[4]short"
    assert "thread-local" in sample.find("debug", "last_level").flags


def test_layouts_are_the_compilers(sample, tmp_path):
    tags = "bits tight halved line spaced wrapped variant everything".split()
    checks = []
    for tag in tags:
        entity = sample.find("debug", tag, "tag")
        checks.append(f"sizeof(struct {tag}) == {entity['size']}")
        checks.append(f"_Alignof(struct {tag}) == {entity['alignment']}")
        for name, offset, width in members(entity, "field", "offset", "width"):
            if not width and name != "whole":
                checks.append(f"8 * offsetof(struct {tag}, {name}) == {offset or 0}")
    source = HEADER + "".join(f'_Static_assert({check}, "{check}");\n' for check in checks)
    assert build_library(tmp_path / "libcheck.so", source).exists()


def test_bit_fields(sample):
    assert members(sample.find("debug", "bits", "tag"), "field", "offset", "width") == [
        ("a", None, "3"),
        ("b", "5", "9"),
        ("c", "14", "40"),
        ("whole", "56", None),
    ]


@pytest.mark.parametrize("target", ["powerpc-linux-gnu", "i386-linux-gnu"])
@pytest.mark.parametrize("tuning", ["-ggdb", "-glldb"], ids=["bit_offset", "data_bit_offset"])
def test_layout_on_other_processors(sigtrail, tmp_path, target, tuning):
    files = {"a.c": "struct s { unsigned a : 3, b : 9; double d; } value;"}
    flags = [f"--target={target}", "-nostdlib", "-fuse-ld=lld", "-gdwarf-4", tuning]
    library = build(tmp_path, files, *flags, compiler="clang")
    record = dump(sigtrail, library).find("debug", "s", "tag")
    assert members(record, "field", "offset")[:2] == [("a", None), ("b", "3")]
    assert record["alignment"] == ("4" if target.startswith("i386") else "8")


def test_enumerators(sample):
    values = {"LOW": -2, "HIGH": 200, "ALL": 2**32 - 1, "DEEP": -(2**32), "BYTE": 255}
    assert {name: int(sample.find("debug", name)["value"]) for name in values} == values
    assert sample.find("debug", "LOW")["owner"] == "level"


def test_anonymous_types_are_named_after_their_use(sample):
    assert members(sample.find("debug", "variant", "tag"), "field", "type") == [
        ("kind", "enum variant.kind"),
        ("number", "long"),
        ("x", "short"),
        ("y", "short"),
        ("first", "struct variant.first"),
        ("second", "struct variant.first"),
    ]
    assert sample.find("debug", "pair")["type"] == "struct pair"
    for name in ("pair", "settings", "variant.first"):
        assert "anonymous" in sample.find("debug", name, "tag").flags


def test_system_types_are_foreign_and_shallow(sample):
    assert sample.find("debug", "uint32_t")["type"] == "unsigned int"
    assert "foreign" in sample.find("debug", "size_t").flags
    stream = sample.find("debug", "_IO_FILE", "tag")
    assert "foreign" in stream.flags and stream["size"] and not stream.members


def test_declared_structs_find_their_definitions(sample):
    assert sample.find("debug", "shared", "tag")["size"] == "4"
    assert "opaque" in sample.find("debug", "nowhere", "tag").flags


def test_types_behind_handles_are_private(sample):
    entities = sample.spaces["debug"].items()
    private = {name for (name, _), entity in entities if "private" in entity.flags}
    assert private == {"engine", "part", "phase", "IDLE"}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_version_of_a_function_is_recorded(sigtrail, tmp_path, compiler):
    source = """
        int open_v1(int old) { return old; }
        int open_v2(long new) { return 2; }
        __asm__(".symver open_v1, open_it@V1");
        __asm__(".symver open_v2, open_it@@V2");
    """
    files = {"a.c": source, "a.map": "V1 { global: open_it; local: *; }; V2 {} V1;"}
    library = build(tmp_path, files, "-O2", "-Wl,--version-script=a.map", compiler=compiler)
    snapshot = dump(sigtrail, library)
    assert parameters(snapshot, "open_it") == [("new", "long")]
    assert parameters(snapshot, "open_it@V1") == [("old", "int")]


@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_an_alias_of_a_function_with_a_cold_part(sigtrail, tmp_path, version):
    source = """
        void abort(void);
        static int checked(int size) { if (size < 0) abort(); return size; }
        int allocate(int) __attribute__((alias("checked")));
    """
    library = build(tmp_path, {"a.c": source}, "-O2", version)
    assert parameters(dump(sigtrail, library), "allocate") == [("size", "int")]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_indirect_function_is_not_its_resolver(sigtrail, tmp_path, compiler):
    source = """
        static long plain(char c) { return c; }
        long (*pick(void))(char) { return plain; }
        long fast(char) __attribute__((ifunc("pick")));
    """
    snapshot = dump(sigtrail, build(tmp_path, {"a.c": source}, compiler=compiler))
    assert snapshot.find("debug", "fast")["type"] == "long"
    assert parameters(snapshot, "fast") == [("-", "char")]


def test_folded_functions_keep_their_own_signatures(sigtrail, tmp_path):
    source = "int first(int a) { return 7; } unsigned second(char *b) { return 7; }"
    flags = ["-O2", "-ffunction-sections", "-fuse-ld=lld", "-Wl,--icf=all,-Bsymbolic"]
    snapshot = dump(sigtrail, build(tmp_path, {"a.c": source}, *flags, compiler="clang"))
    assert parameters(snapshot, "first") == [("a", "int")]
    assert parameters(snapshot, "second") == [("b", "*char")]


def test_a_static_function_is_not_the_export_of_its_name(sigtrail, tmp_path):
    files = {
        "a.c": "static int run(char local) { return local; } int call(void) { return run(1); }",
        "b.c": "int run(long exported) { return 0; }",
    }
    assert parameters(dump(sigtrail, build(tmp_path, files)), "run") == [("exported", "long")]


def test_calling_conventions(sigtrail, tmp_path):
    files = {"a.c": "__attribute__((ms_abi)) void call(int n) {}"}
    flags = ["--target=x86_64-linux-gnu", "-nostdlib", "-fuse-ld=lld"]
    snapshot = dump(sigtrail, build(tmp_path, files, *flags, compiler="clang"))
    assert snapshot.find("debug", "call")["value"] == "ms_abi"


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_c_functions_of_a_cpp_library(sigtrail, tmp_path, compiler):
    source = """
        #include <vector>
        namespace net {
        struct Base { virtual ~Base() {} };
        class Link : public Base {
          public:
            enum class State : signed char { down = -1 };
            static int count;
            State state;
            std::vector<int> peers;
            int Link::*selected;
        };
        extern "C" int link_open(Link &link) { Link made; return link.peers.size(); }
        int mangled(int) { return 0; }
        }
    """
    snapshot = dump(sigtrail, build(tmp_path, {"a.cc": source}, compiler=compiler))
    assert parameters(snapshot, "link_open") == [("link", "&struct net::Link")]
    fields = members(snapshot.find("debug", "net::Link", "tag"), "field")
    assert fields == [("state",), ("peers",), ("selected",)]
    assert snapshot.find("debug", "net::Link::State::down")["value"] == "-1"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_units_without_types_give_no_signatures(sigtrail, tmp_path, compiler):
    source = "int count; int inner(int n) { return n; } int outer(int n) { return inner(n); }"
    library = build(tmp_path, {"a.c": source}, "-O2", "-g1", compiler=compiler)
    snapshot = dump(sigtrail, library)
    assert not snapshot.names("debug")
    assert any("no types" in gap for gap in snapshot.gaps)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_unit_that_needs_no_types(sigtrail, tmp_path, compiler):
    library = build(tmp_path, {"a.cc": 'extern "C" void reset() {}'}, compiler=compiler)
    assert dump(sigtrail, library).find("debug", "reset")["type"] == "void"


def test_functions_without_debug_info_have_no_entity(sigtrail, tmp_path):
    files = {"a.c": "void known(void) {}", "b.s": ".globl raw\n.type raw, %function\nraw: nop\n"}
    assert dump(sigtrail, build(tmp_path, files, "-Wl,-z,noexecstack")).names("debug") == {"known"}


def test_a_unit_that_lost_its_debug_info_is_a_gap(sigtrail, tmp_path):
    files = {"a.c": "int kept(int a) { return a; }", "b.c": "int lost(int b) { return b; }"}
    whole = build(tmp_path / "whole", files)
    subprocess.run(["gcc", "-c", "-fPIC", "b.c"], cwd=whole.parent, check=True)
    partial = build(tmp_path / "partial", {"a.c": files["a.c"]}, whole.parent / "b.o")
    smaller = build(tmp_path / "smaller", {"a.c": files["a.c"]})
    for old, new, side in ((whole, partial, "new"), (partial, whole, "old")):
        (gap,) = sigtrail.json("diff", old, new)["gaps"]
        assert (gap["side"], gap["subject"]) == (side, "libdemo.so")
        assert "leaves out lost" in gap["reason"]
    sigtrail.run("check", partial, "--baseline", whole, status=3)
    assert sigtrail.json("diff", partial, partial)["gaps"] == []
    assert sigtrail.json("diff", whole, smaller)["gaps"] == []


def test_damaged_debug_info_costs_only_itself(sigtrail, tmp_path):
    library = build(tmp_path, SAMPLE)
    whole = library.read_bytes()
    sections = subprocess.check_output(["readelf", "-SW", library], text=True)
    found = re.search(r"\.debug_info +\w+ +\w+ (\w+) (\w+)", sections)
    start, size = (int(number, 16) for number in found.groups())
    chance = random.Random(1)
    gaps = []
    for _ in range(20):
        content = bytearray(whole)
        for _ in range(8):
            content[start + chance.randrange(size)] = chance.randrange(256)
        library.write_bytes(content)
        snapshot = dump(sigtrail, library)
        assert "add" in snapshot.names("symbol")
        gaps += snapshot.gaps
    assert any("damaged debug info" in gap for gap in gaps)


@pytest.mark.parametrize("mark", ["", "__attribute__((deprecated))"])
def test_a_break_from_build_flags_shows_beside_a_harmless_header_change(sigtrail, mark):
    header = "#ifndef WIDTH\n#define WIDTH int\n#endif\n%s int scale(WIDTH by);\n"
    source = '#include "scale.h"\nint scale(WIDTH by) { return 0; }'
    for side, attribute, width in (("old", "", "int"), ("new", mark, "double")):
        folder = write_files(sigtrail.folder / side, {"scale.h": header % attribute})
        build_library(folder / "libscale.so", source, "-g", f"-DWIDTH={width}")
    changes = changes_of(sigtrail.json("diff", "old", "new", status=1), "scale")
    assert [change["new"] for change in changes if "binary" in change["breaks"]] == [
        "int scale(double by)"
    ]
