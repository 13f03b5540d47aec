"""What a header holds for its own sake or its build's, each beside a name that users need."""

from oracle import Case, cxx_case, judge


def header_case(name, header, findings, use="CHECK(lib_open() == 1)", body="1", **options):
    source = f"int lib_open(void) {{ return {body}; }}"
    return Case(name, f"{header}\nint lib_open(void);", source, use, findings, None, **options)


def code_case(name, header, constant, findings):
    """The library and its caller must agree on the constant."""
    return header_case(name, header, findings, f"CHECK(lib_open() == {constant})", constant)


def config_case(name, config, findings, *fields):
    return header_case(name, '#include "config.h"', findings, *fields, files={"config.h": config})


CHOICES = "#define KIND_A 4\n#define KIND_B 8\n"

CASES = [
    header_case(
        "date",
        "#define LIB_DATE `2024-06-07|2025-10-21`",
        "macro-definition-changed LIB_DATE compatible version-number",
    ),
    code_case(
        "difference",
        "#define LIB_SLOT `2024-6-7|2025-9-21`",
        "LIB_SLOT",
        "macro-value-changed LIB_SLOT abi-break",
    ),
    header_case(
        "version joined to another word",
        "#define LIB_NUMVERSION `40203300|40301300`",
        "macro-value-changed LIB_NUMVERSION compatible version-number",
    ),
    code_case(
        "word that ends like a version",
        "#define LIB_CONVERSION `40203300|40301300`",
        "LIB_CONVERSION",
        "macro-value-changed LIB_CONVERSION abi-break",
    ),
    header_case(
        "parts of a version trade values",
        "#define LIB_VER_MAJOR 13\n#define LIB_VER_MINOR `0|1`\n#define LIB_VER_PATCH `1|0`",
        "macro-value-changed LIB_VER_MINOR compatible version-number; "
        "macro-value-changed LIB_VER_PATCH compatible version-number",
    ),
    header_case(
        "switch moves to another header",
        "`#define LIB_HAVE_INIT 1|`",
        "declaration-moved LIB_HAVE_INIT risk build-switch",
        files={"more.h": "`|#define LIB_HAVE_INIT 1`\ntypedef int id;"},
    ),
    header_case(
        "version of a library that is named for errors",
        "#define LIB_ERROR_VERSION_NUMBER `0x013300|0x013d00`",
        "macro-value-changed LIB_ERROR_VERSION_NUMBER compatible version-number",
    ),
    header_case(
        "build number",
        "#define LIB_BUILD_NUMBER `1041|1187`",
        "macro-value-changed LIB_BUILD_NUMBER compatible version-number",
    ),
    code_case(
        "code that is named for a build",
        "#define STEP_BUILD `2|3`",
        "STEP_BUILD",
        "macro-value-changed STEP_BUILD abi-break",
    ),
    header_case(
        "typedef that spells the version",
        "typedef char *lib_version_1_`4|5`;",
        "typedef-removed lib_version_1_4 compatible version-number; "
        "typedef-added lib_version_1_5 compatible",
    ),
    header_case(
        "typedef that spells the version and is in use",
        "typedef int lib_version_1_`4|5`; extern lib_version_1_`4|5` *level;",
        "typedef-removed lib_version_1_4 api-break; typedef-added lib_version_1_5 compatible",
        "lib_version_1_4 one = 1; CHECK(lib_open() == one)",
    ),
    header_case(
        "end marker moves on",
        "#define OPT_A 0\n#define OPT_B 2\n`|#define OPT_C 4`\n#define OPT_NEXT `4|6`",
        "macro-value-changed OPT_NEXT risk limit; macro-added OPT_C compatible",
    ),
    code_case(
        "direction is renumbered",
        "#define GO_PREV 0\n`|#define GO_STAY 1`\n#define GO_NEXT `1|2`",
        "GO_NEXT",
        "macro-value-changed GO_NEXT abi-break; macro-added GO_STAY compatible",
    ),
    code_case(
        "last of some positions is renumbered",
        "#define FROM_START 0\n#define FROM_TOP 1\n`|#define FROM_MARK 2`\n#define FROM_END `2|3`",
        "FROM_END",
        "macro-value-changed FROM_END abi-break; macro-added FROM_MARK compatible",
    ),
    header_case(
        "count before a dummy moves on",
        "enum error { E_A, `|E_B,` E_maxCode, E_dummy };",
        "enumerator-value-changed E_maxCode compatible sentinel; "
        "enumerator-value-changed E_dummy compatible sentinel; enumerator-added E_B compatible",
    ),
    header_case(
        "end of a range inside an enum moves on",
        "enum key { K_A, K_B, `|K_C,` K_MAX = `K_B|K_C`, K_EXPERIMENT = 256 };",
        "enumerator-value-changed K_MAX risk limit; enumerator-added K_C compatible",
    ),
    code_case(
        "value inside an enum that is named like an end",
        "enum op { OP_SUM, `|OP_MEAN,` OP_MAX, OP_USER = 256 };",
        "OP_MAX",
        "enumerator-value-changed OP_MAX abi-break; enumerator-added OP_MEAN compatible",
    ),
    header_case(
        "mask of all flags gains one",
        "#define EVENT_ALL `3|7`",
        "macro-value-changed EVENT_ALL risk limit",
    ),
    code_case(
        "code for all is renumbered",
        "#define SCOPE_ALL `3|4`",
        "SCOPE_ALL",
        "macro-value-changed SCOPE_ALL abi-break",
    ),
    code_case(
        "code for all is renumbered and happens to keep its bits",
        "enum call { C_LOCK = `4|6`, C_FLUSH_ALL };",
        "C_FLUSH_ALL",
        "enumerator-value-changed C_LOCK abi-break; enumerator-value-changed C_FLUSH_ALL abi-break",
    ),
    header_case(
        "switch is turned on",
        "#define LIB_HAVE_ZLIB `0|1`",
        "macro-value-changed LIB_HAVE_ZLIB risk build-switch",
    ),
    header_case(
        "switch goes",
        "`#define LIB_THREADS_SUPPORTED|`",
        "macro-removed LIB_THREADS_SUPPORTED risk build-switch",
    ),
    header_case(
        "first flag goes that is named like a switch",
        "`#define openUseCache 0x1|`\n#define openSync 0x2",
        "macro-removed openUseCache api-break",
        "CHECK(lib_open() & openUseCache)",
    ),
    header_case(
        "only flag goes",
        "`#define OPEN_NO_CACHE 1|`",
        "macro-removed OPEN_NO_CACHE api-break",
        "CHECK(lib_open() & OPEN_NO_CACHE)",
    ),
    code_case(
        "code that is named like a switch",
        "#define USE_READ `0|1`\n#define USE_BOTH 2",
        "USE_READ",
        "macro-value-changed USE_READ abi-break",
    ),
    config_case(
        "configuration makes another choice",
        CHOICES + "#define BACKEND `KIND_A|KIND_B`",
        "macro-value-changed BACKEND risk build-switch",
    ),
    config_case(
        "configuration no longer probes a size",
        CHOICES + "`#define LIB_SIZEOF_QUAD 16|`",
        "macro-removed LIB_SIZEOF_QUAD risk build-switch",
    ),
    config_case(
        "code in a configuration is renumbered",
        CHOICES + "#define KIND_C `16|32`",
        "macro-value-changed KIND_C abi-break",
        "CHECK(lib_open() == KIND_C)",
        "KIND_C",
    ),
    header_case(
        "export mark goes",
        "`#define LIB_EXPORT|`",
        "macro-removed LIB_EXPORT risk build-switch",
    ),
    header_case(
        "mark for users' callbacks goes",
        "`#define LIB_CALLBACK|`",
        "macro-removed LIB_CALLBACK api-break",
        support="int LIB_CALLBACK mine(void) { return 0; }",
    ),
    header_case(
        "inner guard is renamed",
        "int lib_first(void);\n#ifndef `RING|RING2`\n#define `RING|RING2`\nstruct ring;\n#endif",
        "",
    ),
    header_case("guard gives way to a pragma", "`#define FOO_H_INCLUDED|#pragma once`", ""),
    header_case("inline helper goes", "`static inline int _lib_check(void) { return 1; }|`", ""),
    header_case(
        "intrinsic goes",
        "`static inline int _mm_one(void) { return 1; }|`",
        "function-removed _mm_one api-break header-only",
        "CHECK(_mm_one())",
    ),
    header_case(
        "header that only refused goes",
        "",
        "header-removed old.h compatible not-accessible",
        files={"old.h": '`#ifndef OLD_H\n#define OLD_H\n#error "obsolete"\n#endif|`'},
    ),
    header_case(
        "header starts to refuse",
        "",
        "header-removed old.h api-break",
        files={"old.h": '`#include "foo.h"|#error "include foo.h"`'},
        support='#include "old.h"',
    ),
    Case(
        "prototype filled in",
        "int f(`|int x`);",
        "int f(int x) { return x; }",
        "CHECK(f(1) == 1)",
        "prototype-stated f risk",
        dwarf="",
    ),
    Case(
        "prototype of a callback filled in",
        "typedef int (*step)(`|void *`); int run(step s);",
        "int run(step s) { int one = 1; return s(&one); }",
        "CHECK(run(mine) == 1)",
        "callback-changed step api-break same-representation",
        dwarf=None,
        support="static int mine(int *p) { return *p; }",
    ),
    Case(
        "empty parentheses and the definition gain a parameter",
        "int f(`|int *out`);",
        "int f(`void|int *out`) { return `1|*out`; }",
        "CHECK(f(0) == 1)",
        "parameter-added f.out abi-break; prototype-stated f risk",
        dwarf="parameter-added f.out abi-break",
        headers="prototype-stated f risk",
        unproven={"source": "the call has an argument, so that it is sure to crash"},
    ),
    cxx_case(
        "specialisation spelled through another name",
        "template <class T> struct Box {}; namespace compat { using ::Box; }"
        "template <class T> struct Trait;"
        "template <class T> struct Trait<`compat::|`Box<T>> { static int size() { return 1; } };"
        "int keep();",
        "int keep() { return 0; }",
        "CHECK(Trait<compat::Box<int>>::size() == 1)",
        "",
    ),
    cxx_case(
        "specialisation spelled without its namespace",
        "namespace n { template <class T> struct Box {}; template <class T> struct Trait;"
        "template <class T> struct Trait<`n::|`Box<T>> {}; } int keep();",
        "int keep() { return 0; }",
        "CHECK(sizeof(n::Trait<n::Box<int>>))",
        "",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
