"""Growth that a library planned for, each beside a break that looks like it."""

from oracle import Case, judge

# What follows the caller's struct in memory, and what the library must not take for a new field.
POISONED = "struct {{ struct {} it; long after; }} all = {{{{{}}}, -1}};"


def masked(name, mask, bit, guard, findings, **options):
    return Case(
        name,
        f"#define HAS_NAME 1\n`|{bit}`\n"
        f"struct params {{ unsigned long {mask}; long name; `|long depth;` }};"
        "long f(const struct params *p);",
        f"long f(const struct params *p) {{ return `|{guard} ? p->depth :` 8; }}",
        POISONED.format("params", "HAS_NAME, 5") + "CHECK(f(&all.it) == 8)",
        findings,
        **options,
    )


def measured(name, fields, value, guard, findings):
    return Case(
        name,
        f"struct s {{ {fields}; `|long more;` }}; long f(const struct s *p);",
        f"long f(const struct s *p) {{ return `|{guard} ? p->more :` 8; }}",
        POISONED.format("s", value) + "CHECK(f(&all.it) == 8)",
        findings,
    )


CHILD = "struct child { long graph; `|long owned;` };"
DOCUMENT = (
    "struct doc { long pages; `|long more;` };"
    "void doc_new(struct doc **made); void doc_free(struct doc *d);"
)
OWNER = (
    "void doc_new(struct doc **made) { *made = __builtin_calloc(1, sizeof **made); }"
    "void doc_free(struct doc *d) { __builtin_free(d); }"
)
TABLE = "struct api { int (*one)(void); `|int (*two)(void);` };"
HOST = "static int one(void) { return 1; } static const struct api host = {one, `|one`};"
PLUGIN = "static int entry(const struct api *host) { return host->one(); }"
OWN_TABLE = "static int one(void) { return 1; } " + POISONED.format("api", "one")
CALLS_BOTH = "{ return table->one() `|+ table->two() - 1`; }"

CASES = [
    masked(
        "field appended with its bit in a mask",
        "field_mask",
        "#define HAS_DEPTH 2",
        "p->field_mask & HAS_DEPTH",
        "field-added params.depth risk field-mask; macro-added HAS_DEPTH compatible",
        dwarf="field-added params.depth risk",
    ),
    masked(
        "field appended with a bit of another name among the fields' bits",
        "field_mask",
        "#define HAS_DPT 2",
        "p->field_mask & HAS_DPT",
        "field-added params.depth risk field-mask; macro-added HAS_DPT compatible",
        dwarf="field-added params.depth risk",
    ),
    masked(
        "field appended without a bit",
        "field_mask",
        "",
        "1",
        "field-added params.depth abi-break",
        dwarf=None,
    ),
    masked(
        "field appended beside a mask of something else",
        "event_mask",
        "#define HAS_DEPTH 2",
        "1",
        "field-added params.depth abi-break; macro-added HAS_DEPTH compatible",
        dwarf="field-added params.depth abi-break",
    ),
    measured(
        "field appended behind a length",
        "unsigned long length; long mode",
        "sizeof all.it",
        "p->length == sizeof *p",
        "field-added s.more risk maybe-size-guarded",
    ),
    measured(
        "field appended behind a length that is not first",
        "long mode; unsigned long struct_len",
        "0, sizeof all.it",
        "p->struct_len == sizeof *p && p->more",
        "field-added s.more compatible size-guarded",
    ),
    measured(
        "field appended to a length and a width",
        "long length; long width",
        "1, 2",
        "1",
        "field-added s.more abi-break",
    ),
    measured(
        "field appended to the length of a string",
        "unsigned long len; char *name",
        "0",
        "1",
        "field-added s.more abi-break",
    ),
    Case(
        "field appended to a struct that is passed with its size",
        "struct s { long a; `|long more;` }; long f(struct s *attr, unsigned attr_size);",
        "long f(struct s *attr, unsigned attr_size) {"
        " return `|attr_size == sizeof *attr ? attr->more :` 8; }",
        POISONED.format("s", "0") + "CHECK(f(&all.it, sizeof all.it) == 8)",
        "field-added s.more risk maybe-size-guarded",
    ),
    Case(
        "field appended to the elements of an array that is passed with its length",
        "struct s { long a; `|long more;` }; long f(struct s *items, unsigned items_len);",
        "long f(struct s *items, unsigned items_len) { return items[items_len - 1].a; }",
        "struct s all[4] = {{1}, {2}, {3}}; CHECK(f(all, 2) == 2)",
        "field-added s.more abi-break",
    ),
    Case(
        "field appended to the argument of an ioctl",
        "#include <sys/ioctl.h>\nstruct s { long mode; `|long more;` };\n"
        "#define ASK _IOWR('k', 1, struct s)\nlong f(unsigned long request, void *data);",
        "long f(unsigned long request, void *data) {"
        " return `|_IOC_SIZE(request) == sizeof(struct s) ? ((struct s *)data)->more :` 8; }",
        POISONED.format("s", "0") + "CHECK(f(ASK, &all.it) == 8)",
        "field-added s.more risk maybe-size-guarded",
        dwarf=None,
    ),
    Case(
        "last array lengthened behind a version",
        "struct s { int version, count; long items[`2|4`]; }; long f(struct s *p);",
        "long f(struct s *p) { return p->items[p->count - 1]; }",
        "CHECK(f(&(struct s){1, 2, {3, 4}}) == 4)",
        "field-retyped s.items risk maybe-size-guarded still-compiles",
    ),
    Case(
        "last array lengthened that has no count",
        "struct s { long version; char name[`8|16`]; }; long f(struct s *p);",
        "long f(struct s *p) { return p->name[sizeof p->name - 1]; }",
        POISONED.format("s", "1") + "CHECK(f(&all.it) == 0)",
        "field-retyped s.name abi-break still-compiles",
    ),
    Case(
        "storage lengthened that is set up with its size",
        "struct s { long data[`1|2`]; }; void s_init(struct s *p, unsigned long size);",
        "void s_init(struct s *p, unsigned long size) { __builtin_memset(p, 0, size); }",
        POISONED.format("s", "0") + "s_init(&all.it, sizeof all.it); CHECK(all.after == -1)",
        "field-retyped s.data risk maybe-size-guarded still-compiles",
    ),
    Case(
        "storage lengthened that is set up without its size",
        "struct s { long data[`1|2`]; }; void s_init(struct s *p, int mode);",
        "void s_init(struct s *p, int mode) { __builtin_memset(p, 0, sizeof *p); }",
        POISONED.format("s", "0") + "s_init(&all.it, 0); CHECK(all.after == -1)",
        "field-retyped s.data abi-break still-compiles",
    ),
    Case(
        "typedef moves on to the next version of its struct",
        "struct v1 { int version; long a; }; `|struct v2 { int version; long a, b; };`"
        "typedef struct `v1|v2` query; long f(query *p);",
        "long f(query *p) { return `|p->version > 1 ? p->b :` p->a; }",
        "struct v1 q = {1, 5}; CHECK(f(&q) == 5)",
        "typedef-retargeted query api-break maybe-size-guarded; type-added query compatible",
        dwarf=None,
    ),
    Case(
        "struct grows inside a union with room",
        CHILD + "struct node { union { long room[8]; struct child child; }; long last; };"
        "long f(struct node *n);",
        "long f(struct node *n) { return n->last `|+ n->child.owned`; }",
        "CHECK(f(&(struct node){.last = 5}) == 5)",
        "field-added child.owned risk room-in-union",
    ),
    Case(
        "guarded struct grows while a field gains an alternative",
        "struct s { long version; `void *p;|union { void *p; long id; }; long kind;` };"
        "long f(struct s *s);",
        "long f(struct s *s) { return s->version; }",
        "CHECK(f(&(struct s){.version = 1, .p = 0}) == 1)",
        "field-added s.id compatible layout-kept; field-added s.kind compatible size-guarded",
    ),
    Case(
        "struct grows inside a union and is passed alone too",
        CHILD + "union node { long room[8]; struct child child; };"
        "long f(union node *n); long g(struct child *c);",
        "long f(union node *n) { return 0; } long g(struct child *c) { return `0|c->owned`; }",
        POISONED.format("child", "1") + "CHECK(g(&all.it) == 0)",
        "field-added child.owned abi-break",
    ),
    Case(
        "struct outgrows its union",
        CHILD + "struct node { union { long room; struct child child; }; long last; };"
        "long f(struct node *n);",
        "long f(struct node *n) { return n->last; }",
        POISONED.format("node", ".last = 5") + "CHECK(f(&all.it) == 5)",
        "field-added child.owned abi-break",
    ),
    Case(
        "table that the library hands to a callback grows",
        TABLE + "int load(int (*entry)(const struct api *));",
        HOST + "int load(int (*entry)(const struct api *)) { return entry(&host); }",
        "CHECK(load(entry) == 1)",
        "field-added api.two risk library-allocates",
        support=PLUGIN,
    ),
    Case(
        "struct that the library makes and frees grows",
        DOCUMENT,
        OWNER,
        "struct doc *d; doc_new(&d); CHECK(d->pages == 0); doc_free(d)",
        "field-added doc.more risk library-allocates",
    ),
    Case(
        "struct that callers may also set up in place grows",
        DOCUMENT + "void doc_init(struct doc *d);",
        OWNER + "void doc_init(struct doc *d) { *d = (struct doc){0}; }",
        POISONED.format("doc", "0") + "doc_init(&all.it); CHECK(all.after == -1)",
        "field-added doc.more abi-break",
    ),
    Case(
        "table that another of the library's tables hands out grows",
        TABLE + "struct base { const struct api *(*get)(void); }; const struct base *base(void);"
        "static inline int call(const struct api *table) { return table->one(); }",
        HOST + "static const struct api *get(void) { return &host; }"
        "const struct base *base(void) { static const struct base it = {get}; return &it; }",
        "CHECK(call(base()->get()) == 1)",
        "field-added api.two risk library-allocates",
    ),
    Case(
        "table that a callback returns grows",
        TABLE + "int load(const struct api *(*get)(void));",
        f"static int run(const struct api *table) {CALLS_BOTH}"
        "int load(const struct api *(*get)(void)) { return run(get()); }",
        "CHECK(load(get) == 1)",
        "field-added api.two abi-break",
        support=OWN_TABLE + "static const struct api *get(void) { return &all.it; }",
    ),
    Case(
        "table that programs pass to one of the library's tables grows",
        TABLE + "struct host { int (*add)(const struct api *); }; const struct host *host(void);",
        f"static int add(const struct api *table) {CALLS_BOTH}"
        "const struct host *host(void) { static const struct host it = {add}; return &it; }",
        "CHECK(host()->add(&all.it) == 1)",
        "field-added api.two abi-break",
        support=OWN_TABLE,
    ),
    Case(
        "struct that is found from its end grows at the front",
        "struct base { long id; }; struct base *make(void);"
        "struct whole { `|long added;` long count; unsigned long sz; struct base base; };"
        "static inline struct whole *whole_of(struct base *b) {"
        " return (struct whole *)((char *)b - __builtin_offsetof(struct whole, base)); }",
        "struct base *make(void) { static struct whole w = {.count = 7}; return &w.base; }",
        "CHECK(whole_of(make())->count == 7)",
        "field-added whole.added risk maybe-size-guarded",
        dwarf=None,
    ),
    Case(
        "struct that is found from its start grows at the front",
        "struct s { `|long added;` long count; unsigned long sz; }; struct s *make(void);",
        "struct s *make(void) { static struct s s = {.count = 7}; return &s; }",
        "CHECK(make()->count == 7)",
        "field-added s.added abi-break",
    ),
    Case(
        "field of a small struct moves into a union",
        "struct s { `long a|union { float f; long a; } u`; }; long f(struct s *p);",
        "long f(struct s *p) { return p->`|u.`a; }",
        "struct s s; s.a = 3; CHECK(f(&s) == 3)",
        "field-renamed s.a api-break",
        facts={"hint": "use u.a"},
    ),
    Case(
        "field of a struct in registers moves into a union",
        "struct s { `double a|union { double a; long n; } u`; }; double f(struct s s);",
        "double f(struct s s) { return s.`|u.`a; }",
        "struct s s; s.a = 3; CHECK(f(s) == 3)",
        "field-removed s.a abi-break; field-added s.u compatible layout-kept",
    ),
    Case(
        "field that a macro lists as private is renamed",
        "#define REQUEST_PRIVATE_FIELDS long `addr|peer`;\n"
        "struct request { long id; REQUEST_PRIVATE_FIELDS }; long f(struct request *r);",
        "long f(struct request *r) { return r->id; }",
        "CHECK(f(&(struct request){.id = 3}) == 3)",
        "field-renamed request.addr compatible not-accessible; "
        "macro-definition-changed REQUEST_PRIVATE_FIELDS risk",
        dwarf=None,
    ),
]


def test_rule(case, trial):
    judge(case, trial)
