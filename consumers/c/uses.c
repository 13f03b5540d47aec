#include "consumers/c/uses.h"

#include "consumers/c/expressions.h"
#include "consumers/c/words.h"
#include "signatures/model/cxx/names.h"

#include <string.h>

enum { MOST_VARIABLES = 2000, MOST_NAMESPACES = 64 };
enum { LONGEST_ALIAS = 1000 }; /* in bytes; an alias defined through itself grows each time */

static const char TAG_WORDS[] = "struct class union enum typename";

/* Any name that the consumer declares, while it is in scope. */
typedef struct Variable {
    Str name;
    const CExpression *value; /* NULL unless its type is evident */
    bool is_type;             /* a typedef, a class or a template's parameter */
    bool has_rival;           /* another branch of an #if declares the name too */
    uint32_t region;
    size_t depth;
} Variable;

/* An `auto` variable or a type alias, whose value is known only once the expressions are joined. */
typedef struct Deduction {
    CExpression *variable;
    size_t initializer;
    bool is_type;
} Deduction;

/* Where a declaration's type ends, if that type is not understood. */
#define NO_TYPE SIZE_MAX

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
    bool in_typedef;
    size_t declared_type; /* the last word of that declaration's type */
    CExpressions expressions;
    VEC(Deduction) deductions;
    Map aliases;    /* of namespaces */
    Map alias_ends; /* an alias -> the line from which it may not hold */
    Map used_namespaces;
} Scan;

static bool is(const Scan *scan, size_t index, const char *words) {
    return c_word_in(scan->words, index, words);
}

static bool is_name(const Scan *scan, size_t index) {
    return c_word_is_name(scan->words, index);
}

/* The qualified name from `first` to `last`. */
static Str name_between(const Scan *scan, size_t first, size_t last) {
    Str name = scan->words.items[first].text;
    if (first < last && scan->words.items[first].line < map_number(&scan->alias_ends, name))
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

static const Variable *variable_named(const Scan *scan, Str name) {
    size_t count = scan->variables.count;
    for (size_t i = count; i-- > 0 && count - i < MOST_VARIABLES;)
        if (scan->variables.items[i].name == name)
            return &scan->variables.items[i];
    return NULL;
}

static bool is_capitals(const char *name) {
    while (*name && !is_lower(*name))
        name++;
    return !*name;
}

/* Whether the brackets that close at `at` follow a template's name or `decltype`. */
static bool closes_type(const Scan *scan, size_t at) {
    for (size_t i = at; i > 0 && at - i < LONGEST_TEMPLATE && !is(scan, i, "; { }"); i--)
        if (is(scan, at, ">") ? is(scan, i, "<") && c_skip_angles(scan->words, i) == at + 1
                              : is(scan, i - 1, "decltype typeof __typeof__") &&
                                    c_expression_end(scan->words, i + 1) == at)
            return true;
    return false;
}

/* A name in `auto [a, b]`, or one that a lambda captures as `[a = ...]`. */
static bool is_bound_in_brackets(const Scan *scan, size_t at) {
    size_t open = at - 1;
    while (at - open < LONGEST_NAME && is(scan, open, ",") && is_name(scan, open - 1))
        open -= 2;
    return is(scan, open, "[") && (is(scan, open - 1 - is(scan, open - 1, "& &&"), "auto") ||
                                   (is(scan, at + 1, "=") && !is_name(scan, open - 1)));
}

static bool is_object(const Scan *scan, size_t at) {
    const Variable *variable = variable_named(scan, scan->words.items[at].text);
    return variable && !variable->is_type && variable->value && !variable->value->may_be_function;
}

/* Whether the name from `first` to `last` is being declared; if so, where its type ends. */
static bool is_declarator(const Scan *scan, size_t first, size_t last, size_t *type) {
    if (is(scan, first - 1, TAG_WORDS))
        return is(scan, last + 1, "{ : ; final") ||
               (is(scan, first - 1, "class typename") && is(scan, last + 1, ", > ="));
    if (is(scan, first - 1, "using"))
        return is(scan, last + 1, "=");
    if (scan->block.is_enum && is(scan, first - 1, "{ ,") && !scan->parentheses)
        return true;
    if (is(scan, first - 1, "*") && is(scan, first - 2, "(") && is(scan, last + 1, ")"))
        return is(scan, last + 2, "(");
    if (is_bound_in_brackets(scan, first))
        return true;
    if (!is(scan, last + 1, "= ; , ) ( [ { :"))
        return false;
    size_t at = first - 1;
    bool is_indirect = false;
    for (; is(scan, at, "* & &&") || is(scan, at, C_QUALIFIERS); at--)
        is_indirect |= !is_name(scan, at);
    if (is(scan, at, ",") && scan->in_declaration && !scan->parentheses) {
        *type = scan->declared_type;
        return true;
    }
    if (is(scan, at, "}"))
        return is(scan, last + 1, ";");
    if (is(scan, at, "> )"))
        return closes_type(scan, at) && (!is(scan, at + 1, "&&") || !is(scan, last + 1, "("));
    if (!is_name(scan, at))
        return false;
    size_t start = name_start(scan, at), before = start - 1;
    /* `a * b` and `a & B` are more often arithmetic, except where a declaration may start. */
    if (is_indirect &&
        (is_capitals(scan->words.items[last].text) || (start == at && is_object(scan, at)) ||
         (start > 0 && !is_name(scan, before) && !is(scan, before, "; { } ( , : > typedef")) ||
         (is(scan, before, "(") && (!is_name(scan, before - 1) && !is(scan, before - 1, "] for")))))
        return false;
    *type = at;
    return true;
}

static COperand add_use(Scan *scan, size_t first, Str name, Str member) {
    const CWord *word = &scan->words.items[first];
    VEC_PUSH(&scan->file->uses, (CUse){.name = name,
                                       .member = member,
                                       .scope = scan->block.scope,
                                       .macro = scan->macro ? scan->macro->name : NULL,
                                       .line = word->line,
                                       .region = word->region,
                                       .arguments = NOT_COUNTED});
    size_t count = scan->file->uses.count;
    return (COperand){.use = count,
                      .value = c_expression_new(
                          &scan->expressions, (CExpression){.kind = C_VALUE_OF, .use = count - 1})};
}

static const CExpression *pointer_to(const Scan *scan, const CExpression *object) {
    return c_expression_new(&scan->expressions, (CExpression){.kind = C_ADDRESS, .inner = object});
}

/* What the declarator from `first` to `last` declares, given where its type ends. */
static const CExpression *declared_value(Scan *scan, size_t first, size_t last, size_t type) {
    if (is(scan, type, "auto")) {
        CExpression *deduced = c_expression_new(&scan->expressions, (CExpression){.kind = C_AUTO});
        deduced->may_be_function = is(scan, last + 1, "(");
        if (is(scan, last + 1, "="))
            VEC_PUSH(&scan->deductions, (Deduction){deduced, last + 2, .is_type = false});
        return deduced;
    }
    const CExpression *value = c_object_of_type(&scan->expressions, type, &(size_t){0});
    for (size_t at = first - 1; is(scan, at, "* & && " C_QUALIFIERS); at--)
        value = is(scan, at, "*") ? pointer_to(scan, value) : value;
    size_t after = last + 1;
    /* It becomes 0 if a bracket has no end. */
    for (; after && is(scan, after, "["); after = c_expression_end(scan->words, after + 1) + 1)
        value = pointer_to(scan, value);
    if (!value || !after || !is(scan, after, "("))
        return after ? value : NULL;
    return c_expression_new(&scan->expressions,
                            (CExpression){.kind = C_AUTO, .inner = value, .may_be_function = true});
}

/* An object of the type after `using name =`. */
static const CExpression *aliased_type(Scan *scan, size_t first) {
    CExpression *alias = c_expression_new(&scan->expressions, (CExpression){.kind = C_AUTO});
    VEC_PUSH(&scan->deductions, (Deduction){alias, first, .is_type = true});
    return alias;
}

static void declare(Scan *scan, size_t first, size_t last, Str name, size_t type) {
    map_add(&scan->sources->declared, name);
    map_add(&scan->sources->declared, cxx_join(scan->block.scope, name));
    const Variable *earlier = variable_named(scan, name);
    uint32_t region = scan->words.items[first].region;
    bool is_alias = is(scan, first - 1, "using");
    VEC_PUSH(&scan->variables,
             (Variable){.name = name,
                        .value = is_alias ? aliased_type(scan, last + 2)
                                          : declared_value(scan, first, last, type),
                        .is_type = is_alias || is(scan, first - 1, TAG_WORDS) ||
                                   (scan->in_typedef && !scan->parentheses),
                        .has_rival = earlier && (earlier->has_rival || earlier->region != region),
                        .region = region,
                        .depth = scan->blocks.count + (scan->parentheses > 0)});
    if (!scan->parentheses) {
        scan->in_declaration = true;
        scan->declared_type = type;
    }
}

static void use_namespace(Scan *scan, Str name) {
    if (scan->file->used_namespaces.count < MOST_NAMESPACES &&
        map_add(&scan->used_namespaces, name))
        VEC_PUSH(&scan->file->used_namespaces, name);
}

/* The name may be relative to an enclosing namespace, or to one that is already in use. */
static void read_directive(Scan *scan, Str name) {
    size_t earlier = scan->file->used_namespaces.count;
    use_namespace(scan, name);
    for (Str scope = scan->block.scope; scope; scope = cxx_parent(scope))
        use_namespace(scan, cxx_join(scope, name));
    for (size_t i = 0; i < earlier; i++)
        if (!cxx_parent(scan->file->used_namespaces.items[i]))
            use_namespace(scan, cxx_join(scan->file->used_namespaces.items[i], name));
}

/* The line that ends the #if branch around `line`. */
static size_t end_of_branch(const CFile *file, uint32_t line) {
    size_t depth = 0;
    FOR_EACH (directive, file->directives) {
        if (directive->line < line || directive->kind > DIRECTIVE_ENDIF)
            continue;
        if (!depth && directive->kind != DIRECTIVE_IF)
            return directive->line;
        depth += directive->kind == DIRECTIVE_IF;
        depth -= directive->kind == DIRECTIVE_ENDIF;
    }
    return SIZE_MAX;
}

static void read_namespace(Scan *scan, size_t first, size_t last, Str name) {
    if (is(scan, first - 1 - is(scan, first - 1, "::") - 1, "using")) {
        read_directive(scan, name);
    } else if (is(scan, last + 1, "=")) {
        size_t start = last + 2 + is(scan, last + 2, "::");
        Str target = is_name(scan, start) ? name_between(scan, start, name_end(scan, start)) : NULL;
        if (target && str_length(target) <= LONGEST_ALIAS) {
            map_put(&scan->aliases, name, target);
            *map_counter(&scan->alias_ends, name) =
                end_of_branch(scan->file, scan->words.items[last].line);
            VEC_PUSH(&scan->file->aliases, (CAlias){name, target});
        }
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

/* A name that is neither a member nor being declared. */
static COperand read_mention(Scan *scan, size_t first, size_t last, Str name) {
    if (first < last && is(scan, first - 1, "using"))
        VEC_PUSH(&scan->file->aliases, (CAlias){scan->words.items[last].text, name});
    const Variable *variable = variable_named(scan, name);
    if (!variable || map_has(&scan->sources->macros, name))
        return add_use(scan, first, name, NULL);
    bool is_certain = !variable->has_rival || variable->region == scan->words.items[first].region;
    return (COperand){.is_type = variable->is_type, .value = is_certain ? variable->value : NULL};
}

static COperand read_operand(Scan *scan, size_t first, size_t last) {
    if (is(scan, first - 1, "# ## goto") || is(scan, last + 1, "##") ||
        (is(scan, first - 1, "::") && is(scan, first - 2, "> )")) ||
        is_macro_parameter(scan, scan->words.items[first].text))
        return (COperand){0};
    if (is(scan, first - 1 - is(scan, first - 1, "template"), ". ->"))
        return add_use(scan, first, NULL, scan->words.items[last].text);
    Str name = name_between(scan, first, last);
    size_t type = NO_TYPE;
    if (is(scan, first - 1 - is(scan, first - 1, "::"), "namespace"))
        read_namespace(scan, first, last, name);
    else if (!map_has(&scan->sources->macros, name) && is_declarator(scan, first, last, &type))
        declare(scan, first, last, name, type);
    else
        return read_mention(scan, first, last, name);
    return (COperand){0};
}

/* Returns the index of the name's last word. */
static size_t read_name(Scan *scan, size_t first) {
    size_t last = name_end(scan, first);
    COperand operand = read_operand(scan, first, last);
    operand.is_present = true;
    operand.first = first;
    scan->expressions.operands[last] = operand;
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
    scan->in_typedef &= !strchr("{;", mark);
}

void c_find_uses(CSources *sources, CFile *file, CWordList words, const CDirective *macro) {
    Scan scan = {.sources = sources, .file = file, .words = words, .macro = macro};
    AUTO_FREE COperand *operands = memory_zeroed(words.count + 1, sizeof *operands);
    scan.expressions = (CExpressions){words, operands, file, &sources->arena};
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].kind == C_PUNCTUATOR)
            read_punctuator(&scan, *words.items[i].text);
        else if (is(&scan, i, "enum"))
            scan.next_block.is_enum = true;
        else if (is(&scan, i, "typedef"))
            scan.in_typedef = true;
        else if (is_name(&scan, i) && !is(&scan, i, "template"))
            i = read_name(&scan, i);
    }
    c_expressions_join(&scan.expressions);
    FOR_EACH (each, scan.deductions)
        each->variable->inner = (each->is_type ? c_object_between : c_expression_between)(
            &scan.expressions, each->initializer, c_expression_end(words, each->initializer));
    VEC_FREE(&scan.deductions);
    VEC_FREE(&scan.variables);
    VEC_FREE(&scan.blocks);
    map_free(&scan.aliases);
    map_free(&scan.alias_ends);
    map_free(&scan.used_namespaces);
}
