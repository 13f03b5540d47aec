"""Who may use a declaration: under which macros, with which linkage and template arguments."""

from oracle import Case, cxx_case, judge

F = "int f(void) { return 1; }"


def template_case(name, header, use, findings, standard="c++20", **options):
    flag = f"-std={standard}"
    header = f"int keep();\n{header}"
    options = {"dwarf": None, "flags": flag, "consumer_flags": flag, **options}
    return cxx_case(name, header, "int keep() { return 0; }", use, findings, **options)


SMALL = "template <class T> concept Small = sizeof(T) <= 4;\n"
WHOLE = "template <class T> concept Whole = T(1) / T(2) == T(0);\n"
REFUSED = {"source": "only some arguments are refused"}

CASES = [
    Case(
        "declaration goes behind a macro",
        "`|#ifdef FOO_ENABLE_LEGACY`\nint f(void);\n`|#endif`\ntypedef int id;",
        F,
        "CHECK(f() == 1)",
        "condition-changed f api-break",
        dwarf=None,
    ),
    Case(
        "declaration comes out from behind a macro",
        "`#ifdef FOO_ENABLE_BETA|`\nint f(void);\n`#endif|`\ntypedef int id;",
        F,
        "CHECK(f() == 1)",
        "condition-changed f compatible still-compiles",
        dwarf=None,
        consumer_flags="-DFOO_ENABLE_BETA",
    ),
    Case(
        "declaration can be turned off",
        "`|#ifndef FOO_NO_LEGACY`\nint f(void);\n`|#endif`\ntypedef int id;",
        F,
        "CHECK(f() == 1)",
        "",
    ),
    Case(
        "C linkage lost",
        '#ifdef __cplusplus\n`extern "C" {|`\n#endif\n'
        "int f(void); int g(void);\n#ifdef __cplusplus\n`}|`\n#endif",
        F + "int g(void) { return 2; }",
        "CHECK(f() == 1)",
        "linkage-changed f api-break",
        dwarf=None,
        consumer_flags="-x c++",
        facts={"affects": ["g"]},
        unexplained=True,
    ),
    Case(
        "C linkage spelled with macros",
        '#ifdef __cplusplus\n#define BEGIN extern "C" {\n#define END }\n`extern "C" {|BEGIN`\n'
        "#endif\nint f(void);\n#ifdef __cplusplus\n`}|END`\n#endif",
        F,
        "CHECK(f() == 1)",
        "",
        consumer_flags="-x c++",
    ),
    template_case(
        "concept renamed",
        "template <class T> concept `Small|Tiny` = sizeof(T) <= 4;",
        "CHECK(Small<int>)",
        "concept-removed Small api-break; concept-added Tiny compatible",
    ),
    template_case(
        "concept's parameter renamed",
        "template <class `T|U`> concept Small = sizeof(`T|U`) <= 4;",
        "CHECK(Small<int>)",
        "",
    ),
    template_case(
        "concept asks for more",
        "template <class T> concept Sized = requires(T t) { t.size(); `|t.data();` };\n"
        "template <Sized T> int count(T t) { return t.size(); }",
        "CHECK(count(Mine()) == 1)",
        "constraint-changed Sized risk",
        support="struct Mine { int size() { return 1; } };",
        unproven=REFUSED,
    ),
    template_case(
        "private concept of a public template asks for more",
        "namespace detail { template <class T> concept Small = sizeof(T) <= `8|4`;\n"
        "template <class T> concept Unused = sizeof(T) <= `8|4`; }\n"
        "template <detail::Small T> int f(T) { return 1; }",
        "CHECK(f(1L) == 1)",
        "constraint-changed detail::Small risk",
        unproven=REFUSED,
    ),
    template_case(
        "concept asks for less",
        "template <class T> concept Sized = requires(T t) { t.size(); `t.data();|` };",
        "CHECK(Sized<Mine>)",
        "constraint-relaxed Sized compatible",
        support="struct Mine { int size(); int data(); };",
    ),
    template_case(
        "function gains a constraint",
        SMALL + "template <`class|Small` T> int f(T) { return 1; }",
        "CHECK(f(1L) == 1)",
        "constraint-changed f risk",
        unproven=REFUSED,
    ),
    template_case(
        "abbreviated template gains a constraint",
        SMALL + "inline int f(`|Small` auto value) { return 1; }",
        "CHECK(f(1L) == 1)",
        "constraint-changed f risk",
        unproven=REFUSED,
    ),
    template_case(
        "template is abbreviated",
        SMALL + "`template <Small T> int f(const T &v)|int f(const Small auto &v)` { return 1; }",
        "CHECK(f(1) == 1)",
        "",
    ),
    template_case(
        "constraint arrives as the parameter is renamed",
        SMALL + "template <`class T|Small U`> int f(`T|U`) { return 1; }",
        "CHECK(f(1L) == 1)",
        "constraint-changed f risk",
        unproven=REFUSED,
    ),
    template_case(
        "variable template gains a constraint",
        SMALL + "template <`class|Small` T> constexpr int one = 1;\n"
        "template <class T> `|requires Small<T>` constexpr int two = 2;",
        "CHECK(one<long> + two<long> == 3)",
        "constraint-changed one risk; constraint-changed two risk",
        unproven=REFUSED,
    ),
    template_case(
        "enable_if asks for more",
        "#include <type_traits>\ntemplate <class T, std::enable_if_t<"
        "std::`is_arithmetic|is_integral`<T>::value, int> = 0> int f(T) { return 1; }",
        "CHECK(f(1.0) == 1)",
        "constraint-changed f risk",
        standard="c++14",
        unproven=REFUSED,
    ),
    template_case(
        "class loses a constraint",
        SMALL + WHOLE + "template <class T> requires Small<T> `&& Whole<T>|` struct Box { T v; };",
        "CHECK(Box<int>{1}.v == 1)",
        "constraint-relaxed Box compatible",
    ),
    template_case(
        "method gains a constraint",
        SMALL + "template <class T> struct Box { int f() `|requires Small<T>` { return 1; } };",
        "CHECK(Box<long>().f() == 1)",
        "constraint-changed Box::f risk",
        unproven=REFUSED,
    ),
    template_case(
        "constraint moves into a clause",
        SMALL + "template <`Small|class` T> `|requires Small<T>` int f(T) { return 1; }",
        "CHECK(f(1) == 1)",
        "",
    ),
    template_case(
        "constrained overloads trade places",
        SMALL + WHOLE + "template <`Small|Whole` T> int f(T) { return 1; }\n"
        "template <`Whole|Small` T> int f(T) { return 1; }",
        "CHECK(f(1L) == 1)",
        "",
    ),
    template_case(
        "constrained overload removed",
        SMALL + WHOLE + "template <Small T> int f(T) { return 1; }\n"
        "`template <Whole T> int f(T) { return 1; }|`",
        "CHECK(f(1L) == 1)",
        "constraint-changed f risk",
        unproven=REFUSED,
    ),
    template_case(
        "variable template removed",
        "`template <class T> constexpr int width = sizeof(T);|`",
        "CHECK(width<char> == 1)",
        "variable-removed width api-break header-only",
        standard="c++14",
    ),
    template_case(
        "variable template of a class gains a parameter",
        "struct Limits { template <class T`|, int N`> static constexpr int most = 1; };",
        "CHECK(Limits::most<char> == 1)",
        "template-parameters-changed Limits::most api-break",
        standard="c++17",
    ),
    template_case(
        "variable template is specialised and respelled",
        "template <class T> `|[[maybe_unused]] inline const` constexpr bool is_wide = false;\n"
        "`|template <> inline constexpr bool is_wide<long> = true;`",
        "CHECK(!is_wide<char>)",
        "",
        standard="c++17",
    ),
    template_case(
        "header needs C++20's library",
        "#include <span>\ninline int sum(std::span<int> values`|, int start`) { return 1; }",
        "CHECK(sum({}) == 1)",
        "parameter-added sum.start api-break header-only",
    ),
    template_case(
        "header needs C++23",
        "inline int at(decltype(0uz) index`|, int z`) { return 1; }",
        "CHECK(at(1) == 1)",
        "parameter-added at.z api-break header-only",
        standard="c++23",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
