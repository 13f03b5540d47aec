"""C++ libraries judged by their symbols alone."""

from oracle import Case, judge

KEEP = "namespace lib { int keep() { return 0; } }"
STRINGS = "#include <string>\nnamespace lib { int size(const std::string &); std::string name(); }"
BOX = "namespace lib { template <class T> struct Box { T get() { return 1; } }; }"


def symbols(name, source, support, use, findings, **more):
    more.update(support=support, compiler="g++", language="c++")
    return Case(name, "", source, use, findings, **more)


CASES = [
    symbols(
        "parameter retyped",
        "namespace lib { int f(char, `int|unsigned` n) { return n; } int f() { return 0; } }",
        "namespace lib { int f(char, int); }",
        "CHECK(lib::f('a', 1) == 1)",
        "signature-changed lib::f abi-break source-unknown",
        unproven={"source": "the consumer has the old declaration"},
        facts={"old": "lib::f(char, int)", "new": "lib::f(char, unsigned int)"},
    ),
    symbols(
        "constructor variants",
        "struct A { A(`int|long`); }; A::A(`int|long`) {}",
        "struct A { A(int); };",
        "A a(1)",
        "signature-changed A::A abi-break source-unknown",
        unproven={"source": "the consumer has the old declaration"},
    ),
    symbols(
        "type replaced",
        """namespace lib { struct `View|Span` {}; using T = `View|Span`;
        int a(T) { return 1; } int b(T *, int) { return 2; } int c(const T &) { return 3; }
        `int unpaired(T) { return 4; }|` }""",
        "namespace lib { struct View {}; int a(View); }",
        "CHECK(lib::a({}) == 1)",
        "type-replaced lib::View abi-break source-unknown",
        unproven={"source": "the consumer has the old declaration"},
        facts={"new": "lib::Span", "affects": ["lib::a", "lib::b", "lib::c", "lib::unpaired"]},
    ),
    symbols(
        "type still in use",
        """struct A {}; struct B {}; using T = `A|B`; int kept(A) { return 0; }
        int a(T) { return 1; } int b(T) { return 2; } int c(T) { return 3; }""",
        "struct A {}; int a(A);",
        "CHECK(a({}) == 1)",
        ";".join(f"signature-changed {name} abi-break source-unknown" for name in "abc"),
        unproven={"source": "the consumer has the old declaration"},
    ),
    symbols(
        "inline namespace bumped",
        """namespace lib { inline namespace `v1|v2` { struct A { A(); ~A(); int get(); };
        A::A() {} A::~A() {} int A::get() { return 1; } int f(A &) { return 2; }
        `int lost() { return 3; }|` } }""",
        "namespace lib { inline namespace v1 { int lost(); } }",
        "CHECK(lib::lost() == 3)",
        "type-replaced lib::v1 abi-break source-unknown;"
        "symbol-removed lib::v1::lost abi-break source-unknown",
        unproven={"source": "the consumer has the old declaration"},
        facts={"new": "lib::v2"},
    ),
    symbols(
        "string ABI switched",
        STRINGS + "\nint lib::size(const std::string &s) { return s.size(); }"
        'std::string lib::name() { return "x"; }',
        STRINGS,
        'CHECK(lib::size("ab") == 2)',
        "string-abi-changed libfoo.so abi-break",
        flags="-O2 -D_GLIBCXX_USE_CXX11_ABI=`1|0`",
        versions="{ global: _ZN3lib*; local: *; };",
        unproven={"source": "the consumer is rebuilt with the same flags"},
        facts={"affects": ["lib::name", "lib::size"]},
    ),
    symbols(
        "vtable grows",
        """struct A { `|virtual int first();` virtual int get(); }; int A::get() { return 1; }
        `|int A::first() { return 2; }` A *make() { return new A; }""",
        "struct A { virtual int get(); }; A *make();",
        "CHECK(make()->get() == 1)",
        "vtable-size-changed A abi-break; symbol-added A::first compatible",
        facts={"old": "vtable for A (1 slot)", "new": "vtable for A (2 slots)"},
    ),
    symbols(
        "instance lost",
        f"{BOX} {KEEP} `template struct lib::Box<int>;|`",
        BOX,
        "CHECK(lib::Box<int>().get() == 1)",
        "symbol-removed lib::Box::get risk weak-copy",
    ),
    symbols(
        "copies of inline and standard code lost",
        """#include <utility>
        inline int one() { static int n = 1; return n; }
        int f() { return `std::make_pair(one(), 2).first|1`; }""",
        "int f();",
        "CHECK(f() == 1)",
        "",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
