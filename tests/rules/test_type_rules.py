"""Typedefs, tags, opaque types and callbacks."""

from oracle import Case, judge

CASES = [
    Case(
        "typedef removed and another added",
        "typedef `int id|double ratio`;",
        "",
        "id a = 0; CHECK(!a)",
        "typedef-removed id api-break; typedef-added ratio compatible",
        dwarf=None,
    ),
    Case(
        "typedef that many use retargeted",
        "typedef `int|double` id; int f(id a); id g(void); struct s { id a; int b; }; "
        "int h(struct s *);",
        "int f(id a) { return a; } id g(void) { return 1; } int h(struct s *p) { return p->b; }",
        "CHECK(f(7) == 7)",
        "typedef-retargeted id abi-break converts-implicitly",
        facts={"affects": ["f", "g", "h", "s"]},
    ),
    Case(
        "typedef respelled",
        "#include <stdint.h>\ntypedef `unsigned|uint32_t` id; int f(id a);",
        "int f(id a) { return a; }",
        "CHECK(f(7) == 7)",
        "",
    ),
    Case(
        "type removed and another added",
        "`struct s { int a; }|union u { double b; }`;",
        "",
        "struct s v = {0}; CHECK(!v.a)",
        "type-removed s api-break; type-added u compatible",
        dwarf=None,
    ),
    Case(
        "struct removed with its typedef",
        "`typedef struct s_st { int a; } s;|` int f(void);",
        "int f(void) { return 0; }",
        "s v = {0}; CHECK(!v.a)",
        "typedef-removed s api-break",
        dwarf=None,
    ),
    Case(
        "tag renamed under its typedef",
        "typedef struct `old_st|new_st` { int a; } s; int f(s *p);",
        "int f(s *p) { return p->a; }",
        "CHECK(f(&(s){1}) == 1)",
        "tag-renamed s compatible",
    ),
    Case(
        "unnamed struct gains a tag",
        "typedef struct `|s_st` { int a; } s; int f(s *p);",
        "int f(s *p) { return p->a; }",
        "CHECK(f(&(s){1}) == 1)",
        "",
    ),
    Case(
        "tag without a typedef renamed",
        "struct `s|t` { int a; }; int f(struct `s|t` *p);",
        "int f(struct `s|t` *p) { return p->a; }",
        "CHECK(f(&(struct s){1}) == 1)",
        "type-removed s api-break; type-added t compatible; "
        "parameter-retyped f.p api-break same-representation",
        dwarf="parameter-retyped f.p api-break",
    ),
    Case(
        "opaque struct changes",
        "typedef struct s *handle; handle make(void); int f(handle h);",
        "struct s { `|long b;` int a; }; handle make(void) { static struct s v = {.a = 1}; "
        "return &v; } int f(handle h) { return h->a; }",
        "CHECK(f(make()) == 1)",
        "",
    ),
    Case(
        "struct in a private header changes",
        "typedef struct s *handle; handle make(void); int f(handle h);",
        '#line 1 "impl.h"\nstruct s { `|long b;` int a; };\n#line 1 "impl.c"\n'
        "handle make(void) { static struct s v = {.a = 1}; return &v; } "
        "int f(handle h) { return h->a; }",
        "CHECK(f(make()) == 1)",
        "",
        dwarf="field-added s.b risk likely-opaque",
    ),
    Case(
        "handle points at another struct",
        "struct a; struct b; typedef struct `a|b` *handle; int f(handle h);",
        "int f(handle h) { return !h; }",
        "handle h = 0; CHECK(f(h))",
        "typedef-retargeted handle risk opaque-handle",
        dwarf=None,
    ),
    Case(
        "definition hidden",
        "struct s `{ int a; }|`; int f(struct s *p);",
        "`|struct s { int a; };` int f(struct s *p) { return p->a; }",
        "CHECK(f(&(struct s){1}) == 1)",
        "definition-hidden s api-break",
        dwarf=None,
    ),
    Case(
        "definition exposed",
        "struct s `|{ int a; }`; int f(struct s *p);",
        "`struct s { int a; };|` int f(struct s *p) { return !p; }",
        "CHECK(f(0))",
        "definition-exposed s compatible",
        dwarf=None,
    ),
    Case(
        "callback typedef gains a parameter",
        "typedef int (*cb)(`|int flags, `int a); int f(cb c); int g(cb c);",
        "int f(cb c) { return c(`|0, `7); } int g(cb c) { return 0; }",
        "CHECK(f(echo) == 7)",
        "callback-changed cb abi-break",
        support="int echo(int a) { return a; }",
        facts={"affects": ["f", "g"]},
    ),
    Case(
        "callback's parameter renamed",
        "typedef int (*cb)(int `a|value`); int f(cb c);",
        "int f(cb c) { return c(7); }",
        "CHECK(f(echo) == 7)",
        "",
        support="int echo(int a) { return a; }",
    ),
    Case(
        "const added to a callback's pointee",
        "typedef int (*cb)(`|const `char *s); int f(cb c);",
        'int f(cb c) { return c("a"); }',
        "CHECK(f(first) == 97)",
        "callback-changed cb api-break same-representation",
        support="int first(char *s) { return *s; }",
    ),
    Case(
        "callback in a field changes",
        "struct ops { int (*run)(`|int, `int); }; int f(struct ops *p);",
        "int f(struct ops *p) { return p->run(`|0, `7); }",
        "CHECK(f(&(struct ops){echo}) == 7)",
        "field-retyped ops.run abi-break",
        support="int echo(int a) { return a; }",
    ),
    Case(
        "callback in a parameter changes",
        "int f(int (*run)(`|int, `int));",
        "int f(int (*run)(`|int, `int)) { return run(`|0, `7); }",
        "CHECK(f(echo) == 7)",
        "parameter-retyped f.run abi-break",
        support="int echo(int a) { return a; }",
    ),
    Case(
        "struct that only a callback reaches changes",
        "struct s { `|int b;` int a; }; typedef int (*cb)(struct s *); int f(cb c);",
        "int f(cb c) { return c(&(struct s){.a = 7}); }",
        "CHECK(f(get) == 7)",
        "field-added s.b abi-break",
        support="int get(struct s *p) { return p->a; }",
        facts={"affects": ["f"]},
    ),
    Case(
        "typedef renamed and the old name kept",
        "typedef struct `old|new`_st { int a; } `old|new`; "
        "`|typedef new old;` int f(`old|new` *p);",
        "int f(`old|new` *p) { return p->a; }",
        "CHECK(f(&(old){1}) == 1)",
        "tag-renamed new compatible; typedef-added new compatible",
        dwarf=None,
    ),
    Case(
        "typedef renamed",
        "typedef int `old|new`; int f(`old|new` a);",
        "int f(`old|new` a) { return a; }",
        "old a = 7; CHECK(f(a) == 7)",
        "typedef-removed old api-break; typedef-added new compatible",
        dwarf="",
    ),
    Case(
        "typedef moves to a larger struct of a new version",
        "typedef struct { int a; } s_v1; `|typedef struct { int b, a; } "
        "s_v2;` typedef s_v`1|2` s; int f(s *p);",
        "int f(s *p) { return p->a; }",
        "s v[2] = {{.a = 1}}; s_v1 *p = v; CHECK(f(p) == 1)",
        "typedef-retargeted s abi-break; typedef-added s_v2 compatible",
        dwarf=None,
    ),
    Case(
        "integer parameter becomes an enum",
        "enum e { A, B }; int f(`int|enum e` v);",
        "int f(`int|enum e` v) { return v; }",
        "CHECK(f(B) == 1)",
        "parameter-retyped f.v compatible same-representation converts-implicitly",
    ),
    Case(
        "parameter loosened to a void pointer",
        "int f(`char|void` *p);",
        "int f(`char|void` *p) { return *(char *)p; }",
        'CHECK(f("a") == 97)',
        "parameter-retyped f.p compatible same-representation converts-implicitly",
    ),
]


def test_rule(case, trial):
    judge(case, trial)
