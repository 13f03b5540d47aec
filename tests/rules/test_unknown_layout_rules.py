"""Structs without offsets: templates, and those that hold a type from a missing header."""

from oracle import Case, cxx_case, judge

DEPENDENCY = {
    "dep/dep.h": """typedef struct { int id; } dep_comm;
        #ifdef __cplusplus
        namespace dep {
        struct Rope { void *root; };
        template <class T, int N> struct Vec { T items[N]; };
        }
        #endif"""
}


def in_c(name, fields, findings, use=""):
    """The library reads the field z, which the consumer sets."""
    return Case(
        name,
        f"#include <dep/dep.h>\nstruct s {{ {fields} }}; int f(struct s *p);",
        "int f(struct s *p) { return p->z; }",
        f"static struct s v[2] = {{{{.z = 7}}}}; {use}; CHECK(f(v) == 7)",
        findings,
        dwarf=None,
        files={"other.h": "typedef int id;"},
        unshipped=DEPENDENCY,
    )


def in_cxx(name, declarations, findings, type_name="S", use=""):
    return cxx_case(
        name,
        f"\n#include <dep/dep.h>\n{declarations}\nint f(void *p);",
        f"int f(void *p) {{ return (({type_name} *)p)->z; }}",
        f"static {type_name} v[2]; v->z = 7; {use}; CHECK(f(v) == 7)",
        findings,
        dwarf=None,
        files={"other.h": "typedef int id;"},
        unshipped=DEPENDENCY,
    )


def in_template(name, fields, findings):
    return in_cxx(name, f"template <class T> struct S {{ {fields} }};", findings, "S<int>")


CASES = [
    in_c("fields swap before it", "int `a, z|z, a`; dep_comm comm;", "field-moved s.a abi-break"),
    in_c(
        "field after it is renamed",
        "dep_comm comm; int `a|b`, z;",
        "field-renamed s.a api-break",
        use="v->a = 1",
    ),
    in_c(
        "reserved space after it is put to use",
        "dep_comm comm; `|int a;` int reserved[`4|3`], z;",
        "field-added s.a compatible reserved-space",
    ),
    in_c(
        "reserved space after it grows",
        "dep_comm comm; int reserved[`2|4`], z;",
        "field-retyped s.reserved abi-break still-compiles",
    ),
    in_c(
        "union after it gains a member that fits",
        "dep_comm comm; union { int a; `|float b;` }; int z;",
        "field-added s.b compatible layout-kept",
    ),
    in_cxx(
        "field added after a qualified name",
        "struct S { dep::Rope body; `|long sent;` int z; };",
        "field-added S.sent abi-break",
    ),
    in_cxx(
        "fields swap around an instance and an array",
        "struct S { int `a|z`; dep::Vec<int, 3> v; dep::Rope ropes[2], *next; int `z|a`; };",
        "field-moved S.a abi-break",
    ),
    in_cxx(
        "argument of an instance changes",
        "struct S { dep::Vec<int, `2|3`> v; int z; };",
        "field-retyped S.v abi-break",
        use="v->v = dep::Vec<int, 2>{}",
    ),
    in_cxx(
        "fields swap after a missing base",
        "struct S : dep::Rope { int `a, z|z, a`; };",
        "field-moved S.a abi-break",
    ),
    in_cxx(
        "field added beside a virtual function that takes it",
        "struct S { virtual void put(dep::Rope) {} `|long sent;` int z; };",
        "field-added S.sent abi-break",
    ),
    in_cxx(
        "field with one missing template in another is added",
        "struct S { int a; `|dep::Vec<dep::Vec<int, 1>, 2> grid;` int z; };",
        "field-added S.grid abi-break",
    ),
    in_cxx(
        "declarations are only laid out anew",
        "class S { `dep::Vec<int,2> v, w;|dep::Vec<int, 2> v;\ndep::Vec<int, 2> w;`"
        "union { dep::Rope r; long n; }; public: int z; };",
        "",
    ),
    in_template("template gains a pad", "`|char pad[8];` T z;", "field-added S.pad abi-break"),
    in_template("template's fields swap", "T `a, z|z, a`;", "field-moved S.a abi-break"),
    in_template(
        "template spells out its padding", "T t; long l; char c; `|char pad[3];` int z;", ""
    ),
]


def test_rule(case, trial):
    judge(case, trial)
