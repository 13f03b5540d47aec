"""Which headers there are, and which of them offers a name."""

from oracle import Case, judge

CASES = [
    Case(
        "header renamed",
        "int f(void);",
        "int f(void) { return 1; }",
        "CHECK(f() == MODE)",
        "header-removed old.h api-break; header-added new.h compatible",
        dwarf=None,
        support='#include "old.h"',
        files={"old.h": "`#define MODE 1|`", "new.h": "`|#define MODE 1`"},
    ),
    Case(
        "declaration moves to a header that is not included",
        "`int f(void);|` int keep(void);",
        "int f(void) { return 1; } int keep(void) { return 0; }",
        "CHECK(f() == 1)",
        "declaration-moved f api-break",
        dwarf=None,
        files={"more.h": "`|int f(void);` typedef int id;"},
    ),
    Case(
        "declaration moves to an included header",
        '#include "more.h"\n`int f(void);|`',
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "",
        dwarf=None,
        files={"more.h": "`|int f(void);` typedef int id;"},
    ),
    Case(
        "system header no longer included",
        "`#include <stdio.h>|`\nint f(void);",
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
