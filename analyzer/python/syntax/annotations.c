/* Normalises annotations, so that equivalent types have the same text. */
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

/* Bounds recursion: each level of quotes may hold a tree as deep as the parser allows. */
enum { MAX_QUOTING = 3 };

static Str spell_type(const PyNode *node, int quoting);

static Str spell_name(const PyNode *node) {
    static const char *const HOMES[] = {"typing.", "typing_extensions.", "collections.abc.",
                                        "builtins."};
    Str name = py_dotted_name(node);
    if (!name)
        return py_unparse(node);
    for (size_t i = 0; i < COUNT_OF(HOMES); i++)
        if (starts_with(name, HOMES[i]))
            name = str_intern(name + strlen(HOMES[i]));
    if (!is_upper(name[0]) || !word_in(name, "List Dict Set FrozenSet Tuple Type"))
        return name;
    return str_lower(name);
}

static const PyNode *indexes_of(const PyNode *subscript) {
    const PyNode *index = subscript->target;
    return index->kind == PY_TUPLE && index->items ? index->items : index;
}

/* The arguments of Literal, and those of Annotated after the first, are values and not types. */
static Str spell_arguments(const char *head, const PyNode *arguments, int quoting) {
    bool literal = str_equal(head, "Literal"), annotated = str_equal(head, "Annotated");
    AUTO(text_free) Text out = {0};
    text_add(&out, head);
    text_add_char(&out, '[');
    FOR_EACH_NODE (argument, arguments) {
        bool is_value = literal || (annotated && argument != arguments);
        text_add(&out, is_value ? py_unparse(argument) : spell_type(argument, quoting));
        if (argument->next)
            text_add(&out, ", ");
    }
    text_add_char(&out, ']');
    return text_intern(&out);
}

static void add_members(StrVec *members, const PyNode *node, int quoting) {
    if (node->kind == PY_STRING && !node->flags && quoting < MAX_QUOTING) {
        AUTO(arena_free) Arena arena = {0};
        const PyNode *inner = py_parse_expression(node->text, &arena);
        if (inner)
            add_members(members, inner, quoting + 1);
        else
            VEC_PUSH(members, py_unparse(node));
    } else if (node->kind == PY_BINARY && str_equal(node->text, "|")) {
        add_members(members, node->target, quoting);
        add_members(members, node->value, quoting);
    } else if (node->kind == PY_SUBSCRIPT) {
        Str head = spell_name(node->value);
        bool optional = str_equal(head, "Optional");
        if (optional)
            VEC_PUSH(members, str_intern("None"));
        if (optional || str_equal(head, "Union")) {
            FOR_EACH_NODE (member, indexes_of(node))
                add_members(members, member, quoting);
        } else {
            VEC_PUSH(members, spell_arguments(head, indexes_of(node), quoting));
        }
    } else {
        VEC_PUSH(members, node->kind == PY_LIST ? spell_arguments("", node->items, quoting)
                                                : spell_name(node));
    }
}

static Str spell_type(const PyNode *node, int quoting) {
    if (node->kind == PY_NAME || node->kind == PY_ATTRIBUTE)
        return spell_name(node);
    AUTO_VEC StrVec members = {0};
    add_members(&members, node, quoting);
    str_sort_unique(&members);
    if (members.count == 1)
        return members.items[0];
    Str none = str_intern("None");
    AUTO(text_free) Text out = {0};
    FOR_EACH (member, members) {
        if (*member == none)
            continue;
        text_add(&out, out.length ? " | " : "");
        text_add(&out, *member);
    }
    if (str_vec_contains(&members, none))
        text_add(&out, " | None");
    return text_intern(&out);
}

Str py_unparse_annotation(const PyNode *annotation) {
    return annotation ? spell_type(annotation, 0) : NULL;
}
