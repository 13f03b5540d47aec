"""C++ functions and methods: overloads, qualifiers, default arguments and symbols."""

from oracle import cxx_case, judge

CASES = [
    cxx_case(
        "overload removed",
        "int f(int); `int f(const char *);|`",
        "int f(int) { return 1; } `int f(const char *) { return 2; }|`",
        'CHECK(f("") == 2)',
        "function-removed f abi-break",
    ),
    cxx_case(
        "overload removed whose calls another takes",
        "int f(long); `int f(int);|`",
        "int f(long) { return 1; } `int f(int) { return 1; }|`",
        "CHECK(f(1) == 1)",
        "function-removed f abi-break still-compiles",
        facts={"breaks": ["binary"]},
    ),
    cxx_case(
        "overload added beside a C function",
        'extern "C" int f(int); `|int f(const char *);`',
        "int f(int) { return 1; } `|int f(const char *) { return 2; }`",
        "CHECK(f(1) == 1)",
        "function-added f compatible",
    ),
    cxx_case(
        "two overloads retyped",
        "int f(`int|long` n); int f(const char *text, `int|long` n);",
        "int f(`int|long` n) { return n; } int f(const char *text, `int|long` n) { return n; }",
        'CHECK(f(1) == f("", 1))',
        "parameter-retyped f.n abi-break converts-implicitly;" * 2,
    ),
    cxx_case(
        "parameter passed by reference",
        "struct P { int x; }; int f(`P |const P &`p);",
        "int f(`P |const P &`p) { return p.x; }",
        "CHECK(f(P{1}) == 1)",
        "parameter-retyped f.p abi-break converts-implicitly",
    ),
    cxx_case(
        "const added to a pointee changes the symbol",
        "int f(`|const `char *p);",
        "int f(`|const `char *p) { return *p; }",
        "char c = 1; CHECK(f(&c) == 1)",
        "parameter-retyped f.p abi-break converts-implicitly",
    ),
    cxx_case(
        "number does not convert to an enum",
        "enum Mode { off, on }; int mode(Mode); int f(`int|Mode` m);",
        "int mode(Mode) { return 0; } int f(`int|Mode` m) { return m; }",
        "CHECK(f(1) == 1)",
        "parameter-retyped f.m abi-break",
    ),
    cxx_case(
        "parameter converts through a constructor",
        "struct Size { Size(int); int n; }; int f(`int|Size` size);",
        "Size::Size(int v) : n(v) {} int f(`int|Size` size) { return `size|size.n`; }",
        "CHECK(f(1) == 1)",
        "parameter-retyped f.size abi-break converts-implicitly",
    ),
    cxx_case(
        "old parameter type is an alias of the new one",
        "namespace base { template <class T> struct Maybe { T value; }; }"
        "namespace lib { template <class T>"
        " `struct Maybe { T value; };|using Maybe = base::Maybe<T>;`"
        " int f(`Maybe|base::Maybe`<int> m); }",
        "int lib::f(Maybe<int> m) { return m.value; }",
        "CHECK(lib::f(lib::Maybe<int>{1}) == 1)",
        "parameter-retyped lib::f.m abi-break converts-implicitly;"
        "declaration-kind-changed lib::Maybe compatible still-compiles",
        dwarf="parameter-retyped lib::f.m abi-break",
        facts={"breaks": ["binary"]},
    ),
    cxx_case(
        "replaced type covers the declarations that still compile",
        "namespace base { template <class T> struct Maybe { T value; }; }"
        "namespace lib { template <class T>"
        " `struct Maybe { T value; };|using Maybe = base::Maybe<T>;`"
        " int f(Maybe<int>); int g(Maybe<int>); int h(Maybe<int>); Maybe<int> make(); }",
        "namespace lib { int f(Maybe<int>) { return 1; } int g(Maybe<int>) { return 1; }"
        " int h(Maybe<int>) { return 1; } Maybe<int> make() { return {1}; } }",
        "CHECK(lib::f(lib::make()) == 1)",
        "type-replaced lib::Maybe abi-break;"
        "declaration-kind-changed lib::Maybe compatible still-compiles",
        dwarf=None,
        headers=None,
    ),
    cxx_case(
        "trait respelled",
        "\n#include <type_traits>\nint keep(); template <class T>"
        " `typename std::decay<T>::type|std::decay_t<T>` same(T value) { return value; }",
        "int keep() { return 0; }",
        "CHECK(same(1) == 1)",
        "",
    ),
    cxx_case(
        "parameter respelled through an alias",
        "namespace lib { using id = int; int f(`int|id` n); int g(id); }",
        "int lib::f(`int|id` n) { return n; } int lib::g(id) { return 0; }",
        "CHECK(lib::f(1) == 1)",
        "",
    ),
    cxx_case(
        "alias retargeted under its functions",
        "namespace lib { using id = `long|long long`; int f(id); int g(id); }",
        "int lib::f(id n) { return n; } int lib::g(id) { return 0; }",
        "CHECK(lib::f(1) == 1)",
        "typedef-retargeted lib::id abi-break same-representation converts-implicitly symbols-gone",
    ),
    cxx_case(
        "parameter with a default added",
        "int f(int a`|, int b = 0`);",
        "int f(int a`|, int b`) { return a; }",
        "CHECK(f(1) == 1)",
        "parameter-added f.b abi-break still-compiles",
    ),
    cxx_case(
        "default arguments removed, added and changed",
        "int f(int a` = 1|`); int g(int a`| = 1`); int h(int a = `1|2`);",
        "int f(int a) { return a; } int g(int a) { return a; } int h(int a) { return a; }",
        "CHECK(f() == g(1))",
        "default-removed f.a api-break; default-added g.a compatible; default-changed h.a risk",
        dwarf="",
    ),
    cxx_case(
        "method gains const",
        "struct S { int get()`| const`; };",
        "int S::get()`| const` { return 1; }",
        "CHECK(S().get() == 1)",
        "qualifier-changed S::get abi-break still-compiles",
    ),
    cxx_case(
        "method gains a reference qualifier",
        "struct S { int get()`| &`; };",
        "int S::get()`| &` { return 1; }",
        "CHECK(S().get() == 1)",
        "qualifier-changed S::get abi-break",
    ),
    cxx_case(
        "method stops being static",
        "struct S { `static |`int twice(int n); };",
        "int S::twice(int n) { return 2 * n; }",
        "CHECK(S::twice(4321) == 8642)",
        "static-changed S::twice abi-break",
    ),
    cxx_case(
        "method without parameters becomes static",
        "struct S { `|static `int one(); };",
        "int S::one() { return 1; }",
        "CHECK(S().one() == 1)",
        "static-changed S::one compatible same-representation still-compiles",
    ),
    cxx_case(
        "noexcept removed and added",
        "int f()` noexcept|`; int g()`| noexcept`;",
        "int f()` noexcept|` { return 1; } int g()`| noexcept` { return 1; }",
        "CHECK(f() == g())",
        "noexcept-removed f risk; noexcept-added g compatible",
        dwarf="",
    ),
    cxx_case(
        "constructor becomes explicit",
        "struct S { `|explicit `S(int); int n; };",
        "S::S(int v) : n(v) {}",
        "S s = 1; CHECK(s.n == 1)",
        "explicit-added S::S api-break",
        facts={"old": "S::S(int)", "new": "explicit S::S(int)"},
    ),
    cxx_case(
        "function deleted",
        "int keep(); int f(int)`| = delete`;",
        "int keep() { return 0; } `int f(int) { return 1; }|`",
        "CHECK(f(1) == 1)",
        "function-deleted f abi-break",
        dwarf="function-removed f abi-break",
    ),
    cxx_case(
        "implicit copy assignment deleted",
        "struct S { int get(); `|S &operator=(const S &) = delete;` };",
        "int S::get() { return 1; }",
        "S a, b; a = b; CHECK(a.get() == 1)",
        "function-deleted S::operator= api-break header-only",
        dwarf="",
    ),
    cxx_case(
        "method becomes inline",
        "struct S { int keep(); int get() const`;| { return 1; }` };",
        "int S::keep() { return 0; } `int S::get() const { return 1; }|`",
        "CHECK(S().get() == 1)",
        "function-inlined S::get abi-break",
        dwarf="function-removed S::get abi-break",
        facts={"breaks": ["binary"]},
    ),
    cxx_case(
        "method moves out of line",
        "struct S { int keep(); int get() const` { return 1; }|;` };",
        "int S::keep() { return 0; } `|int S::get() const { return 1; }`",
        "CHECK(S().get() == 1)",
        "function-outlined S::get compatible",
        dwarf="function-added S::get compatible",
    ),
    cxx_case(
        "ABI tag added",
        '`|[[gnu::abi_tag("v2")]] `int f();',
        "int f() { return 1; }",
        "CHECK(f() == 1)",
        "mangling-changed f abi-break",
    ),
    cxx_case(
        "inline namespace renamed",
        "namespace lib { inline namespace `v1|v2` { int f(); } }",
        "int lib::f() { return 1; }",
        "CHECK(lib::f() == 1)",
        "mangling-changed lib::f abi-break",
    ),
    cxx_case(
        "C linkage given",
        'namespace lib { int keep(); } `|extern "C" `int f(int n);',
        "int lib::keep() { return 0; } int f(int n) { return n; }",
        "CHECK(f(1) == 1)",
        "mangling-changed f abi-break",
    ),
    cxx_case(
        "operator leaves its class",
        "struct S { int keep(); `bool operator==(const S &) const;|` };"
        "`|bool operator==(const S &, const S &);`",
        "int S::keep() { return 0; }"
        "bool `S::operator==(const S &) const|operator==(const S &, const S &)` { return true; }",
        "CHECK(S() == S())",
        "function-removed S::operator== abi-break still-compiles;"
        "function-added operator== compatible",
    ),
    cxx_case(
        "function becomes a hidden friend",
        "namespace lib { struct S { int keep(); `|friend int size(S) { return 1; }` };"
        " `inline int size(S) { return 1; }|` }",
        "int lib::S::keep() { return 0; }",
        "CHECK(lib::size(lib::S()) == 1)",
        "access-narrowed lib::size api-break",
        dwarf="",
    ),
    cxx_case(
        "template parameters renamed",
        "int keep(); template <class `T|U`> `T|U` same(const `T|U` &value) { return value; }"
        "template <class `T|U`> struct Box { `T|U` item; `T|U` *at(`T|U` *) { return &item; } };",
        "int keep() { return 0; }",
        "CHECK(same(Box<int>{1}.item) == 1)",
        "",
    ),
    cxx_case(
        "template parameter added",
        "int keep(); template <class T`|, int N`> struct Box { T item; };",
        "int keep() { return 0; }",
        "CHECK(Box<int>{1}.item == 1)",
        "template-parameters-changed Box api-break",
        dwarf="",
    ),
    cxx_case(
        "template parameter with a default added",
        "int keep(); template <class T`|, int N = 1`> struct Box { T item; };",
        "int keep() { return 0; }",
        "CHECK(Box<int>{1}.item == 1)",
        "template-parameters-changed Box compatible still-compiles",
        dwarf="",
    ),
    cxx_case(
        "template default removed",
        "int keep(); template <class T` = int|`> struct Box { T item; };",
        "int keep() { return 0; }",
        "CHECK(Box<>{1}.item == 1)",
        "default-removed Box.T api-break",
        dwarf="",
    ),
    cxx_case(
        "method of an exported instantiation removed",
        "template <class T> struct Box { T keep(); `T get();|` }; extern template struct Box<int>;",
        "template <class T> T Box<T>::keep() { return 0; }"
        "`template <class T> T Box<T>::get() { return 1; }|` template struct Box<int>;",
        "CHECK(Box<int>().get() == 1)",
        "function-removed Box::get abi-break header-only symbols-gone",
        dwarf="function-removed Box<int>::get abi-break",
        headers="function-removed Box::get api-break",
    ),
    cxx_case(
        "constexpr value changed",
        "namespace lib { constexpr int magic = `1|2`; int get(); }",
        "int lib::get() { return magic; }",
        "CHECK(lib::get() == lib::magic)",
        "constant-value-changed lib::magic abi-break",
        dwarf="",
    ),
    cxx_case(
        "enum becomes scoped",
        "namespace lib { enum `|class `Color { red, green }; int f(Color); }",
        "int lib::f(Color c) { return (int)c; }",
        "CHECK(lib::f(lib::green) == 1)",
        "enum-scoped lib::Color api-break",
    ),
    *(
        cxx_case(
            f"new overload makes a call ambiguous: {call}",
            f"inline int f({old}) {{ return 1; }} `|inline int f({new}) {{ return 2; }}`",
            "",
            f"CHECK({call} == 1)",
            "call-ambiguous f risk; function-added f compatible",
            dwarf=None,
            unproven={"source": "only some calls fail, so it is a risk"},
        )
        for old, new, call in [
            ("long", "double", "f(1)"),
            ("unsigned", "char *", "f(0)"),
            ("int *", "char *", "f(nullptr)"),
            ("int", "int, bool = true", "f(1)"),
        ]
    ),
    *(
        cxx_case(
            f"new overloads leave a call its choice: {old} and {new}",
            f"struct S {{}}; inline int f({old}) {{ return 1; }} `|"
            + "".join(f"inline int f({each}) {{ return 1; }}" for each in new)
            + "`",
            "",
            "CHECK(f(1) + f(0) == 2)",
            "function-added f compatible;" * len(new),
            dwarf=None,
        )
        for old, new in [
            ("int", ["double"]),
            ("long", ["S"]),
            ("long", ["double", "int"]),
            ("const long &", ["long &&"]),
        ]
    ),
    cxx_case(
        "va_list is spelled with its namespace",
        "\n#include <cstdarg>\nint f(int, `va_list|std::va_list` list);",
        "int f(int n, va_list) { return n; }",
        "va_list list; CHECK(f(1, list) == 1)",
        "",
    ),
    cxx_case(
        "template deduces the const that its parameter lost",
        "template <class T> int get(`const|` T *p) { return *p; } int f();",
        "int f() { return 1; }",
        "const int one = 1; CHECK(get(&one) == 1)",
        "parameter-retyped get.p compatible same-representation converts-implicitly header-only",
        dwarf="",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
