"""Private declarations that public inline code compiles into its users."""

from oracle import cxx_case, judge


def inline_case(name, private, public, source, use, findings, **options):
    header = f"namespace detail {{ {private} }}\n{public}"
    return cxx_case(name, header, source, use, findings, dwarf=None, **options)


STATE = "struct State { `|long first;` long count; }; State *state();"
MAKE_STATE = "detail::State *detail::state() { static State s; s.count = 7; return &s; }"
GREW = "field-added detail::State.first abi-break"

CASES = [
    inline_case(
        "inline function reads a private struct",
        STATE,
        "inline long count() { return detail::state()->count; }",
        MAKE_STATE,
        "CHECK(count() == 7)",
        GREW,
    ),
    inline_case(
        "template reads a private struct through a private helper",
        STATE + "\ninline long peek() { return state()->count; }",
        "template <class T> T count() { return T(detail::peek()); }",
        MAKE_STATE,
        "CHECK(count<int>() == 7)",
        GREW,
    ),
    inline_case(
        "only the library reads a private struct",
        STATE,
        "long total();\ninline long twice() { return 2 * total(); }",
        MAKE_STATE + "long total() { return detail::state()->count; }",
        "CHECK(twice() == 14)",
        "",
    ),
    inline_case(
        "inline method reads through a private pointer",
        "struct State { `|long first;` long count; };",
        "class Counter { detail::State *state; public: Counter();\n"
        "long get() const { return state->count; } };",
        "Counter::Counter() : state(new detail::State()) { state->count = 7; }",
        "CHECK(Counter().get() == 7)",
        GREW,
    ),
    inline_case(
        "private struct that the library never sees",
        "struct Sum { `|long first;` long count; };",
        "int keep();\ninline long seven() { detail::Sum s; s.count = 7; return s.count; }",
        "int keep() { return 0; }",
        "CHECK(seven() == 7)",
        "",
    ),
    inline_case(
        "inline function calls a private function",
        "int run(int a`|, int b`);",
        "inline int start() { return detail::run(1`|, 0`); }",
        "int detail::run(int a`|, int b`) { return a; }",
        "CHECK(start() == 1)",
        "parameter-added detail::run.b abi-break not-accessible",
    ),
    inline_case(
        "private function returns another type",
        "`int|double` run();",
        "inline int start() { return detail::run(); }",
        "`int|double` detail::run() { return 77; }",
        "CHECK(start() == 77)",
        "return-type-changed detail::run abi-break converts-implicitly",
    ),
    inline_case(
        "inline function passes a private enumerator",
        "enum Op { `|idle,` load }; int run(Op);",
        "inline int start() { return detail::run(detail::load); }",
        "int detail::run(Op op) { return op == load; }",
        "CHECK(start() == 1)",
        "enumerator-value-changed detail::load abi-break",
    ),
    inline_case(
        "inline function calls a private virtual function",
        "struct Impl { `|virtual int first();` virtual int run(); }; Impl *impl();",
        "inline int start() { return detail::impl()->run(); }",
        "`|int detail::Impl::first() { return 0; }` int detail::Impl::run() { return 1; }"
        "detail::Impl *detail::impl() { return new Impl; }",
        "CHECK(start() == 1)",
        "virtual-added detail::Impl.first abi-break",
    ),
    inline_case(
        "macro reads a private struct",
        STATE,
        "#define COUNT() (detail::state()->count)",
        MAKE_STATE,
        "CHECK(COUNT() == 7)",
        GREW,
    ),
    inline_case(
        "inline function casts a handle to a private struct",
        "struct State { `|long first;` long count; };",
        "void *make();\ninline long count(void *p) { return ((detail::State *)p)->count; }",
        "void *make() { auto *s = new detail::State(); s->count = 7; return s; }",
        "CHECK(count(make()) == 7)",
        GREW,
    ),
    inline_case(
        "inline callback casts back what inline code made",
        "struct State { `|long first;` long count; };",
        "long call(long (*)(void *), void *);\n"
        "inline long read(void *p) { return static_cast<detail::State *>(p)->count; }\n"
        "inline long seven() { detail::State s; s.count = 7; return call(read, &s); }",
        "long call(long (*f)(void *), void *p) { return f(p); }",
        "CHECK(seven() == 7)",
        "",
    ),
    inline_case(
        "inline function makes room for the library's constructor",
        "struct State { State(); `|long first;` long count; };",
        "inline long count() { detail::State s[2]; return s[0].count; }",
        "detail::State::State() : `|first(0),` count(7) {}",
        "CHECK(count() == 7)",
        GREW,
    ),
    inline_case(
        "inline method reads a private nested struct",
        "",
        "class Text { struct Rep { `|long first;` long count; }; Rep *rep; public: Text();\n"
        "long get() const { return rep->count; } };",
        "Text::Text() : rep(new Rep()) { rep->count = 7; }",
        "CHECK(Text().get() == 7)",
        "field-added Text::Rep.first abi-break",
    ),
    inline_case(
        "inline code has a namesake of a private field",
        STATE + "long count_of(State *);",
        "inline long get() { long count = detail::count_of(detail::state()); return count; }",
        MAKE_STATE + "long detail::count_of(State *s) { return s->count; }",
        "CHECK(get() == 7)",
        "",
    ),
    inline_case(
        "helper in a private header reads a private struct",
        "",
        '#include "detail/state.h"\ninline long get() { return detail::peek(); }',
        MAKE_STATE,
        "CHECK(get() == 7)",
        GREW,
        files={
            "detail/state.h": f"namespace detail {{ {STATE}\n"
            "inline long peek() { return state()->count; } }"
        },
    ),
    inline_case(
        "private enumerator stays in inline code",
        "enum class Fill { `|none,` zero }; enum { `|narrow,` wide };",
        "int run();\n"
        "inline int start() { int n = detail::wide; return run() + int(detail::Fill::zero) + n; }",
        "int run() { return 1; }",
        "CHECK(start() > 0)",
        "",
    ),
    inline_case(
        "private interface that only inline code implements",
        "struct Step { `virtual int skip() = 0;|` virtual int run() = 0; };\n"
        "struct One : Step { int skip() { return 0; } int run() { return 1; } };",
        "int keep();\ninline int start() { detail::One one; return one.skip() + one.run(); }",
        "int keep() { return 0; }",
        "CHECK(start() == 1)",
        "",
    ),
    inline_case(
        "class that lives in inline code points to a private struct",
        "struct State { `|long first;` long count; };",
        "int keep();\nclass Counter { detail::State *state = new detail::State(); public:\n"
        "long get() const { return state->count; } };",
        "int keep() { return 0; }",
        "CHECK(Counter().get() == 0)",
        "",
    ),
    inline_case(
        "class moves to another private namespace behind its alias",
        "namespace `d1|d2` { struct Graph { int size() const { return 1; } }; }",
        "int keep();\nusing detail::`d1|d2`::Graph;",
        "int keep() { return 0; }",
        "CHECK(Graph().size() == 1)",
        "tag-renamed detail::d2::Graph compatible; "
        "function-added detail::d2::Graph::size compatible; "
        "function-removed detail::d1::Graph::size compatible header-only still-compiles",
    ),
    inline_case(
        "private inline helper changes",
        "inline int one(`|int`) { return 1; }",
        "int keep();\ninline int start() { return detail::one(`|0`); }",
        "int keep() { return 0; }",
        "CHECK(start() == 1)",
        "",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
