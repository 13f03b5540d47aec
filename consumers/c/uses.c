#include "consumers/c/uses.h"

#include "signatures/model/cxx/names.h"

#include <string.h>

/* Bounds on looking around, so that unbalanced or generated text stays cheap. */
enum { LONGEST_TEMPLATE = 100, LONGEST_CALL = 2000, LONGEST_NAME = 32, MOST_VARIABLES = 2000 };
enum { LONGEST_ALIAS = 1000 }; /* in bytes; an alias defined through itself grows each time */

static const char STATEMENT_WORDS[] =
    "return else case do goto throw new delete sizeof if while for switch using namespace operator "
    "and or not co_return co_await co_yield typedef public private protected";
static const char QUALIFIERS[] = "const volatile restrict __restrict __restrict__";
static const char TAG_WORDS[] = "struct class union enum typename";

typedef struct Variable {
    Str name, type; /* the type is NULL unless it is evident */
    size_t depth;
} Variable;

typedef struct Block {
    Str scope;
    bool is_enum;
    size_t parentheses; /* how many were open when the block began */
} Block;

typedef struct Scan {
    CSources *sources;
    CFile *file;
    CWordList words;
    const CDirective *macro;
    VEC(Variable) variables;
    VEC(Block) blocks; /* the blocks that enclose `block` */
    Block block, next_block;
    size_t parentheses;
    bool in_declaration; /* a comma outside parentheses starts another declarator */
    Str declared_type;
    size_t traced_member; /* the index of the last member name that became a use */
    Map aliases;          /* of namespaces */
    Map used_namespaces;
} Scan;

static bool is(const Scan *scan, size_t index, const char *words) {
    return index < scan->words.count && word_in(scan->words.items[index].text, words);
}

static bool is_name(const Scan *scan, size_t index) {
    return index < scan->words.count && scan->words.items[index].kind == C_IDENTIFIER &&
           !is(scan, index, STATEMENT_WORDS);
}

/* The qualified name from `first` to `last`. */
static Str name_between(const Scan *scan, size_t first, size_t last) {
    Str name = scan->words.items[first].text;
    if (first < last && map_has(&scan->aliases, name))
        name = map_get(&scan->aliases, name);
    for (size_t i = first + 2; i <= last; i += 2)
        name = cxx_join(name, scan->words.items[i].text);
    return name;
}

static size_t name_end(const Scan *scan, size_t first) {
    size_t last = first;
    while (last - first < LONGEST_NAME && is(scan, last + 1, "::") && is_name(scan, last + 2))
        last += 2;
    return last;
}

static size_t name_start(const Scan *scan, size_t last) {
    size_t first = last;
    while (last - first < LONGEST_NAME && is(scan, first - 1, "::") && is_name(scan, first - 2))
        first -= 2;
    return first;
}

/* The index after the angle brackets that open at `at`; `at` itself if there are none. */
static size_t skip_angles(const Scan *scan, size_t at) {
    int angles = 0, parentheses = 0;
    for (size_t i = at; is(scan, at, "<") && i < at + LONGEST_TEMPLATE; i++) {
        parentheses += is(scan, i, "( [") - is(scan, i, ") ]");
        if (parentheses < 0 || is(scan, i, "; { } || ?"))
            break;
        angles += parentheses ? 0 : is(scan, i, "<") - is(scan, i, ">");
        if (!angles)
            return i + 1;
    }
    return at;
}

static int count_arguments(const Scan *scan, size_t after_name) {
    size_t open = skip_angles(scan, after_name);
    open = skip_angles(scan, open); /* a kernel's <<<launch>>> after its template arguments */
    if (!is(scan, open, "("))
        return NOT_COUNTED;
    int commas = 0, depth = 0;
    for (size_t i = open; i < scan->words.count && i < open + LONGEST_CALL; i++) {
        if (scan->words.items[i].region != scan->words.items[open].region ||
            is(scan, i, "... __VA_ARGS__"))
            break;
        depth += is(scan, i, "( [ {") - is(scan, i, ") ] }");
        if (!depth)
            return i == open + 1 ? 0 : commas + 1;
        commas += depth == 1 && is(scan, i, ",");
        size_t end = depth == 1 && is_name(scan, i) ? skip_angles(scan, i + 1) : i + 1;
        if (end > i + 1 && is(scan, end, "( :: { , )")) /* else < and > were comparisons */
            i = end - 1;
    }
    return NOT_COUNTED;
}

static bool is_capitals(const char *name) {
    while (*name && !is_lower(*name))
        name++;
    return !*name;
}

/* Whether the name from `first` to `last` is being declared; if so, with what type. */
static bool is_declarator(const Scan *scan, size_t first, size_t last, Str *type) {
    if (is(scan, first - 1, TAG_WORDS))
        return is(scan, last + 1, "{ : ; final") ||
               (is(scan, first - 1, "class typename") && is(scan, last + 1, ", > ="));
    if (is(scan, first - 1, "using"))
        return is(scan, last + 1, "=");
    if (scan->block.is_enum && is(scan, first - 1, "{ ,") && !scan->parentheses)
        return true;
    if (is(scan, first - 1, "*") && is(scan, first - 2, "(") && is(scan, last + 1, ")"))
        return is(scan, last + 2, "(");
    if (!is(scan, last + 1, "= ; , ) ( [ { :"))
        return false;
    size_t at = first - 1;
    bool is_indirect = false;
    for (; is(scan, at, "* & &&") || is(scan, at, QUALIFIERS); at--)
        is_indirect |= !is_name(scan, at);
    if (is(scan, at, ",") && scan->in_declaration && !scan->parentheses) {
        *type = scan->declared_type;
        return true;
    }
    if (is(scan, at, "}"))
        return is(scan, last + 1, ";");
    if (is(scan, at, ">")) {
        for (size_t i = at; i > 0 && at - i < LONGEST_TEMPLATE && !is(scan, i, "; { }"); i--)
            if (is(scan, i, "<") && skip_angles(scan, i) == at + 1)
                return !is(scan, at + 1, "&&") || !is(scan, last + 1, "(");
        return false;
    }
    if (!is_name(scan, at))
        return false;
    size_t start = name_start(scan, at), before = start - 1;
    /* `a * b` and `a & B` are more often arithmetic, except where a declaration may start. */
    if (is_indirect &&
        (is_capitals(scan->words.items[last].text) ||
         (start > 0 && !is_name(scan, before) && !is(scan, before, "; { } ( , : > typedef")) ||
         (is(scan, before, "(") && (!is_name(scan, before - 1) && !is(scan, before - 1, "] for")))))
        return false;
    *type = name_between(scan, start, at);
    return true;
}

static void add_use(Scan *scan, size_t at, Str name, Str member, int arguments) {
    const CWord *word = &scan->words.items[at];
    VEC_PUSH(&scan->file->uses,
             (CUse){name, member, scan->block.scope, scan->macro ? scan->macro->name : NULL,
                    arguments, word->line, word->region});
}

static void read_member(Scan *scan, size_t at) {
    size_t dot = at + 1;
    if (is(scan, dot, "[") && is(scan, dot + 2, "]"))
        dot += 3;
    if (!is(scan, dot, ". ->") || !is_name(scan, dot + 1))
        return;
    size_t count = scan->variables.count;
    for (size_t i = count; i-- > 0 && count - i < MOST_VARIABLES;) {
        const Variable *variable = &scan->variables.items[i];
        if (variable->name != scan->words.items[at].text)
            continue;
        if (variable->type) {
            add_use(scan, dot + 1, variable->type, scan->words.items[dot + 1].text,
                    count_arguments(scan, dot + 2));
            scan->traced_member = dot + 1;
        }
        return;
    }
}

static void declare(Scan *scan, Str name, Str type) {
    map_add(&scan->sources->declared, name);
    map_add(&scan->sources->declared, cxx_join(scan->block.scope, name));
    VEC_PUSH(&scan->variables,
             (Variable){name, type, scan->blocks.count + (scan->parentheses > 0)});
    if (!scan->parentheses) {
        scan->in_declaration = true;
        scan->declared_type = type;
    }
}

static void read_namespace(Scan *scan, size_t first, size_t last, Str name) {
    if (is(scan, first - 2, "using")) {
        if (map_add(&scan->used_namespaces, name))
            VEC_PUSH(&scan->file->used_namespaces, name);
    } else if (is(scan, last + 1, "=") && is_name(scan, last + 2)) {
        Str target = name_between(scan, last + 2, name_end(scan, last + 2));
        if (str_length(target) <= LONGEST_ALIAS)
            map_put(&scan->aliases, name, target);
    } else if (scan->blocks.count < LONGEST_NAME) {
        scan->next_block.scope = cxx_join(scan->block.scope, name);
    }
}

static bool is_macro_parameter(const Scan *scan, Str name) {
    if (scan->macro)
        FOR_EACH (parameter, scan->macro->macro.parameters)
            if (*parameter == name)
                return true;
    return false;
}

/* Returns the index of the name's last word. */
static size_t read_name(Scan *scan, size_t first) {
    size_t last = name_end(scan, first);
    if (is(scan, first - 1, ". ->") && first != scan->traced_member)
        VEC_PUSH(&scan->sources->untraced_members, scan->words.items[last].text);
    if (is(scan, first - 1, ". -> # ## goto") || is(scan, last + 1, "##") ||
        (is(scan, first - 1, "::") && is(scan, first - 2, "> )")) ||
        is_macro_parameter(scan, scan->words.items[first].text))
        return last;
    Str name = name_between(scan, first, last), type = NULL;
    if (is(scan, first - 1, "namespace")) {
        read_namespace(scan, first, last, name);
    } else if (!map_has(&scan->sources->macros, name) && is_declarator(scan, first, last, &type)) {
        declare(scan, name, type);
    } else {
        add_use(scan, first, name, NULL, count_arguments(scan, last + 1));
        if (first == last)
            read_member(scan, first);
    }
    return last;
}

static void forget_inner_variables(Scan *scan) {
    while (scan->variables.count && VEC_LAST(scan->variables).depth > scan->blocks.count)
        scan->variables.count--;
}

static void read_punctuator(Scan *scan, char mark) {
    if (mark == '(') {
        scan->parentheses++;
    } else if (mark == ')' && scan->parentheses) {
        scan->parentheses--;
    } else if (mark == '{') {
        scan->block.parentheses = scan->parentheses;
        VEC_PUSH(&scan->blocks, scan->block);
        scan->block.is_enum = scan->next_block.is_enum;
        if (scan->next_block.scope)
            scan->block.scope = scan->next_block.scope;
        scan->parentheses = 0;
    } else if (mark == '}' && scan->blocks.count) {
        scan->block = scan->blocks.items[--scan->blocks.count];
        scan->parentheses = scan->block.parentheses;
    }
    if (mark == '}' || (mark == ';' && !scan->parentheses))
        forget_inner_variables(scan);
    if (strchr("{};(", mark))
        scan->next_block = (Block){0};
    if (strchr("{};<", mark))
        scan->in_declaration = false;
}

void c_find_uses(CSources *sources, CFile *file, CWordList words, const CDirective *macro) {
    Scan scan = {.sources = sources, .file = file, .words = words, .macro = macro};
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].kind == C_PUNCTUATOR)
            read_punctuator(&scan, *words.items[i].text);
        else if (is(&scan, i, "enum"))
            scan.next_block.is_enum = true;
        else if (is_name(&scan, i))
            i = read_name(&scan, i);
    }
    VEC_FREE(&scan.variables);
    VEC_FREE(&scan.blocks);
    map_free(&scan.aliases);
    map_free(&scan.used_namespaces);
}
