"""Exports that no program can reach, each beside one that a program can."""

from oracle import Case, cxx_case, judge

READY = "`bool Job::ready() const { return true; }|` int Job::run() { return 1; }"
GONE = "function-removed Job::ready abi-break not-accessible"


def private_method(name, public, use, findings, after="", **options):
    header = f"class Job {{ `bool ready() const;|` public: int run(); {public} }};\n{after}"
    return cxx_case(name, header, READY, use, findings, dwarf=None, **options)


def helper(name, namespace, inline, use, findings):
    return cxx_case(
        name,
        f"namespace {namespace} {{ `int step();|` }} int run(); {inline}",
        f"`int {namespace}::step() {{ return 1; }}|` int run() {{ return 1; }}",
        use,
        findings,
        dwarf=None,
    )


def node_case(name, header, use, findings, **options):
    return Case(
        name,
        header,
        "int f(void) { return 1; } int g(void) { return 2; }",
        use,
        findings,
        dwarf=None,
        headers=None,
        versions="V1 { global: f; local: *; }; FOO_PRIVATE_`3|4` { global: g; };",
        **options,
    )


def companion(name, header, use, findings):
    return Case(
        name,
        "int f(void);" + header,
        "int f(void) { return 1; }",
        use,
        findings,
        dwarf=None,
        headers=None,
        second_library="`int step(void) { return 2; }|` int other(void) { return 0; }",
        flags="-lbar",
    )


CASES = [
    private_method("private method goes", "", "CHECK(Job().run())", ""),
    private_method(
        "private method goes that inline code called",
        "bool go() { return `ready()|true`; }",
        "CHECK(Job().go())",
        GONE,
    ),
    private_method(
        "private method goes that an initializer called",
        "bool set = `ready()|true`;",
        "CHECK(Job().set)",
        GONE,
    ),
    private_method(
        "private method goes that a friend in another header called",
        "friend struct Probe;",
        "CHECK(Probe().go())",
        GONE,
        '#include "probe.h"',
        files={"probe.h": "struct Probe { bool go() { return `Job().ready()|true`; } };"},
    ),
    helper("internal function goes", "job_internal", "", "CHECK(run())", ""),
    helper(
        "internal function goes that inline code called",
        "job_internal",
        "inline int go() { return `job_internal::step()|1`; }",
        "CHECK(go())",
        "function-removed job_internal::step abi-break not-accessible",
    ),
    helper(
        "function goes from a namespace that only looks internal",
        "international",
        "",
        "CHECK(international::step())",
        "function-removed international::step abi-break",
    ),
    cxx_case(
        "implicit instance goes",
        "template <class T> T half(T x) { return x / 2; } int middle(int n);",
        "int middle(int n) { return `half(n)|n / 2`; }",
        "CHECK(half(4) == middle(4))",
        "",
        dwarf="function-removed half<int> risk",
    ),
    cxx_case(
        "C++ insides of a C library change",
        'extern "C" int f();',
        "struct Pool { long `a|b, a`; int take(`|int`); }; int Pool::take(`|int`) { return 1; }"
        "int f() { return Pool().take(`|0`); }",
        "CHECK(f() == 1)",
        "",
        dwarf=None,
    ),
    node_case(
        "private node is renumbered",
        "int f(void);",
        "CHECK(f() == 1)",
        "",
    ),
    node_case(
        "private node is renumbered, without headers",
        "",
        "CHECK(f() == 1)",
        "",
        support="int f(void);",
    ),
    node_case(
        "private node is renumbered that holds a declared function",
        "int f(void), g(void);",
        "CHECK(g() == 2)",
        "version-node-renamed libfoo.so.FOO_PRIVATE_3 abi-break",
        facts={"affects": ["g"]},
    ),
    companion("companion loses an export", "", "CHECK(f() == 1)", ""),
    companion(
        "companion that a header describes loses an export",
        "`int step(void);|`",
        "CHECK(step() == 2)",
        "function-removed step abi-break",
    ),
    Case(
        "first use of versions keeps the old function",
        "int f(int a`|, int *out`);",
        '`int f(int a) { return a; }|__attribute__((symver("f@V1"))) int one(int a) { return a; }'
        '__attribute__((symver("f@@V2"))) int two(int a, int *out) { return *out; }`',
        "CHECK(f(7) == 7)",
        "parameter-added f.out api-break old-symbol-kept; "
        "symbol-version-changed f compatible old-symbol-kept; "
        "version-node-added libfoo.so.V1 compatible; version-node-added libfoo.so.V2 compatible",
        headers=None,
        versions="`|V1 { global: f; local: *; }; V2 { global: f; } V1;`",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
