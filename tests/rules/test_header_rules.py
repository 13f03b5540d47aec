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
    Case(
        "include dropped below the main header",
        '#include "middle.h"',
        "int f(void) { return 1; }",
        "CHECK(f() == MODE)",
        "include-removed middle.h.more.h risk",
        dwarf=None,
        files={
            "middle.h": '`#include "more.h"|`\ntypedef int id;',
            "more.h": '#include "modes.h"\nint f(void);',
            "modes.h": "#define MODE 1",
        },
        facts={"affects": ["MODE", "f"]},
        unproven={"source": "only users who leaned on the include fail"},
        unexplained=True,
    ),
    Case(
        "include dropped whose names arrive another way",
        '`#include "more.h"|`\n#include "middle.h"',
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "",
        files={"middle.h": '#include "more.h"', "more.h": "int f(void);"},
    ),
    Case(
        "include dropped whose names the header declares itself",
        '`#include "more.h"|int f(void);`',
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "",
        files={"more.h": "int f(void);"},
    ),
    Case(
        "include moves under a condition",
        '`|#ifdef FOO_LEGACY`\n#include "more.h"\n`|#endif`\ntypedef int id;',
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "include-removed foo.h.more.h risk now-conditional",
        dwarf=None,
        files={"more.h": "int f(void);"},
        unproven={"source": "only users who leaned on the include fail"},
        unexplained=True,
    ),
    Case(
        "conditional include dropped",
        '#ifdef FOO_LEGACY\n`#include "more.h"|`\n#endif\nint f(void);',
        "int f(void) { return 1; }",
        "CHECK(f() == 1)",
        "include-removed foo.h.more.h compatible was-conditional",
        dwarf=None,
        files={"more.h": "typedef int id;"},
    ),
]


def test_rule(case, trial):
    judge(case, trial)
