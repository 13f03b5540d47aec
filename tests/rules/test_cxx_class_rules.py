"""C++ classes: members, access, bases, vtables and triviality."""

from oracle import cxx_case, judge

CASES = [
    cxx_case(
        "class removed with its members",
        "int keep(); `struct S { S(); virtual int get(); struct Part { int x; }; };|`",
        "int keep() { return 0; } `S::S() {} int S::get() { return 1; }|`",
        "CHECK(S().get() == 1)",
        "type-removed S abi-break symbols-gone",
        dwarf=None,
    ),
    cxx_case(
        "class added with its members",
        "int keep(); `|struct S { S(); virtual int get(); using id = int; };`",
        "int keep() { return 0; } `|S::S() {} int S::get() { return 1; }`",
        "CHECK(keep() == 0)",
        "type-added S compatible",
        dwarf=None,
    ),
    cxx_case(
        "method moves to a base",
        "struct B { `|int get();` }; struct S : B { int keep(); `int get();|` };",
        "int S::keep() { return 0; } int `S|B`::get() { return 1; }",
        "CHECK(S().get() == 1)",
        "function-removed S::get abi-break still-compiles; function-added B::get compatible",
    ),
    cxx_case(
        "access narrowed and widened",
        "struct S { `public|private`: int get(); `protected|public`: int n = 1; };",
        "int S::get() { return n; }",
        "CHECK(S().get() == 1)",
        "access-narrowed S::get api-break; access-widened S.n compatible",
    ),
    cxx_case(
        "private inline method and nested type changed",
        "class S { `int help() { return 1; }|` struct Node { `int|long` x; };"
        " public: int get(); };",
        "int S::get() { return 1; }",
        "CHECK(S().get() == 1)",
        "",
    ),
    cxx_case(
        "private method that inline code calls removed",
        "class S { `int help();|` public: int keep(); int get() { return `help()|1`; } };",
        "int S::keep() { return 0; } `int S::help() { return 1; }|`",
        "CHECK(S().get() == 1)",
        "function-removed S::help abi-break not-accessible",
    ),
    cxx_case(
        "private field renamed",
        "class S { int `n|count` = 1; public: int get(); };",
        "int S::get() { return `n|count`; }",
        "CHECK(S().get() == 1)",
        "field-renamed S.n compatible not-accessible",
    ),
    cxx_case(
        "private nested type that is embedded grows",
        "class S { struct Part { int a = 0; `|int b = 0;` } part; int n = 7; public: int get(); };",
        "int S::get() { return n; }",
        "CHECK(S().get() == 7)",
        "field-added S::Part.b abi-break",
    ),
    cxx_case(
        "detail type grows where none embeds it",
        "namespace lib { namespace detail { struct State { int a; `|int b;` }; }"
        " struct S { detail::State *state; int get(); }; }",
        "int lib::S::get() { return 1; }",
        "CHECK(lib::S().get() == 1)",
        "",
    ),
    cxx_case(
        "base removed",
        "struct B { int b = 1; int f(); }; struct S `: B|` { int n = 7; int get(); };",
        "int B::f() { return b; } int S::get() { return n; }",
        "S s; CHECK(s.get() == 7 && s.b == 1)",
        "base-class-removed S.B abi-break",
    ),
    cxx_case(
        "base added",
        "struct B { int b = 1; }; struct S `|: B` { int n = 7; int get(); };",
        "int S::get() { return n; }",
        "CHECK(S().get() == 7)",
        "base-class-added S.B abi-break",
    ),
    cxx_case(
        "empty base added",
        "struct Tag {}; struct S `|: Tag` { int n = 7; int get(); };",
        "int S::get() { return n; }",
        "CHECK(S().get() == 7)",
        "base-class-added S.Tag compatible layout-kept",
    ),
    cxx_case(
        "field moves to a new base",
        "`|struct B { int a = 1; };` struct S `|: B` { `int a = 1;|` int n = 7; int get(); };",
        "int S::get() { return n + a; }",
        "S s; CHECK(s.get() == 8 && s.a == 1)",
        "base-class-added S.B compatible layout-kept; type-added B compatible",
        dwarf="base-class-added S.B compatible",
    ),
    cxx_case(
        "base behind a template grows",
        "struct B { int a = 1; `|long b = 0;` }; template <class T> struct Mixin : B {};"
        "struct S : Mixin<S> { int n = 7; int get(); };",
        "int S::get() { return n; }",
        "S s[2]; CHECK(s[0].get() == 7)",
        "field-added B.b abi-break",
    ),
    cxx_case(
        "bases reordered",
        "struct A { int a = 1; }; struct B { int b = 2; }; struct S : `A, B|B, A` { int get(); };",
        "int S::get() { return a; }",
        "CHECK(S().get() == 1)",
        "base-class-changed S.A abi-break",
    ),
    cxx_case(
        "base becomes virtual",
        "struct B { int b = 1; }; struct S : `|virtual `B { int n = 7; int get(); };",
        "int S::get() { return n + S().b - 1; }",
        "CHECK(S().get() == 7)",
        "base-class-changed S.B abi-break; symbol-added B compatible",
        headers="base-class-changed S.B abi-break",
    ),
    cxx_case(
        "base becomes private",
        "struct B { int b = 1; }; struct S : `public|private` B { int get(); };",
        "int S::get() { return b; }",
        "S s; CHECK(s.get() == s.b)",
        "access-narrowed S.B api-break",
    ),
    cxx_case(
        "virtual inserted in a base",
        "struct B { `|virtual int first();` virtual int get(); };"
        "struct S : B { virtual int more(); }; B *make();",
        "`|int B::first() { return 0; }` int B::get() { return 1; } int S::more() { return 2; }"
        "B *make() { return new S; }",
        "CHECK(make()->get() == 1)",
        "virtual-added B.first abi-break",
    ),
    cxx_case(
        "pure virtual appended",
        "struct S { virtual int get() = 0; `|virtual int more() = 0;` virtual ~S(); }; int f(S &);",
        "S::~S() {} int f(S &s) { return s.get() `|+ s.more()`; }",
        "Mine mine; CHECK(f(mine) == 1); CHECK(mine.alive)",
        "virtual-added S.more abi-break binds-subclasses",
        support="struct Mine : S { volatile bool alive = true; ~Mine() { alive = false; }"
        " int get() override { return 1; } };",
    ),
    cxx_case(
        "virtual appended to a final class",
        "struct S final { virtual int get(); `|virtual int more();` }; S *make();",
        "int S::get() { return 1; } `|int S::more() { return 2; }` S *make() { return new S; }",
        "CHECK(make()->get() == 1)",
        "virtual-added S.more compatible final-class",
        dwarf="virtual-added S.more abi-break",
    ),
    cxx_case(
        "first virtual",
        "struct S { int n = 7; `|virtual `int get(); };",
        "int S::get() { return n; }",
        "CHECK(S().get() == 7)",
        "virtual-added S.get abi-break",
    ),
    cxx_case(
        "override added",
        "struct B { virtual int get(); };"
        "struct S : B { virtual int more(); `|int get() override;` };"
        "S *make();",
        "int B::get() { return 1; } int S::more() { return 2; } `|int S::get() { return 1; }`"
        "S *make() { return new S; }",
        "CHECK(make()->get() == 1 && make()->more() == 2)",
        "function-added S::get compatible",
    ),
    cxx_case(
        "override of a second base takes a slot",
        "struct A { virtual int a(); }; struct B { virtual int b(); };"
        "struct S : A, B { `|int b() override;` virtual int more(); }; S *make();",
        "int A::a() { return 0; } int B::b() { return 1; } int S::more() { return 2; }"
        "`|int S::b() { return 1; }` S *make() { return new S; }",
        "CHECK(make()->more() == 2)",
        "virtual-added S.b abi-break",
    ),
    cxx_case(
        "virtual removed",
        "struct S { `virtual int old();|` virtual int get(); }; S *make();",
        "`int S::old() { return 0; }|` int S::get() { return 1; } S *make() { return new S; }",
        "CHECK(make()->old() == 0)",
        "virtual-removed S.old abi-break",
    ),
    cxx_case(
        "virtuals reordered",
        "struct S { virtual int `a|b`(); virtual int `b|a`(); }; S *make();",
        "int S::a() { return 1; } int S::b() { return 2; } S *make() { return new S; }",
        "CHECK(make()->a() == 1)",
        "virtual-reordered S.a abi-break",
    ),
    cxx_case(
        "parameter of a virtual retyped",
        "struct S { virtual int keep(); virtual int get(`int|long` n); };",
        "int S::keep() { return 0; } int S::get(`int|long` n) { return n; }",
        "CHECK(Mine().get(1) == 1)",
        "parameter-retyped S::get.n abi-break",
        support="struct Mine : S { int get(int n) override { return S::get(n); } };",
    ),
    cxx_case(
        "virtual becomes pure",
        "struct S { virtual int keep(); virtual int get()`| = 0`; };",
        "int S::keep() { return 0; } `int S::get() { return 1; }|`",
        "struct Mine : S {} mine; CHECK(mine.get() == 1)",
        "abstract-method-added S.get abi-break symbols-gone",
        dwarf="function-removed S::get abi-break",
        headers="abstract-method-added S.get api-break",
    ),
    cxx_case(
        "class and method become final",
        "struct A `|final` { int keep(); }; struct S { virtual int get()`| final`; };",
        "int A::keep() { return 0; } int S::get() { return 1; }",
        "struct Mine : A, S { int get() override { return 2; } } mine; CHECK(mine.get() == 2)",
        "final-added A api-break; final-added S::get api-break",
        dwarf="",
    ),
    cxx_case(
        "class that is passed by value gains a destructor",
        "struct S { long n; `|~S() {}` }; long f(S s);",
        "long f(S s) { return s.n; }",
        "CHECK(f(S{7}) == 7)",
        "triviality-changed S abi-break; function-added S::~S compatible",
        dwarf="triviality-changed S abi-break",
    ),
    cxx_case(
        "class that is never passed by value gains a destructor",
        "struct S { long n; `|~S() {}` }; long f(const S &s);",
        "long f(const S &s) { return s.n; }",
        "CHECK(f(S{7}) == 7)",
        "triviality-changed S compatible never-passed; function-added S::~S compatible",
        dwarf="triviality-changed S compatible",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
