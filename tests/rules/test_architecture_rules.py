"""What differs between processors. cli/test_processors.py checks the facts with the compiler."""

from oracle import Case, judge

OTHER_PROCESSOR = "architecture-changed libfoo.so abi-break"


def port(name, target, header, source, findings, **more):
    return Case(
        name,
        f"int f(void); {header}",
        f"int f(void) {{ return 1; }} {source}",
        "CHECK(f() == 1)",
        f"{findings}; {OTHER_PROCESSOR}",
        headers=None,
        compiler="clang",
        flags=f"-nostdlib -fuse-ld=lld `|--target={target}-linux-gnu`",
        unproven={"source": "the consumer is built for one processor only"},
        **more,
    )


CASES = [
    port(
        "a struct with a pointer shrinks",
        "i686",
        "struct s { void *p; int n; }; extern struct s all;",
        "struct s all;",
        "word-size-changed long risk",
    ),
    port(
        "long double on POWER",
        "powerpc64le",
        "long double half(void);",
        "long double half(void) { return 0.5L; }",
        "long-double-changed long-double risk",
    ),
    port(
        "char on Arm, where strings are no matter",
        "aarch64",
        "char first(const char *text);",
        "char first(const char *text) { return *text; }",
        "char-sign-changed char risk",
    ),
    port("byte order", "powerpc64", "", "", "byte-order-changed byte-order risk"),
]


def test_rule(case, trial):
    judge(case, trial)
