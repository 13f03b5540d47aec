#include "analyzer/python/syntax/unparse.h"

#include "analyzer/python/syntax/tokens.h"
#include "support/text.h"

#include <string.h>

static void write_at(Text *out, const char *before, const PyNode *node, PyLevel level);

static PyLevel level_of(const PyNode *node) {
    switch (node->kind) {
    case PY_UNARY:
        if (starts_with(node->text, "yield"))
            return LEVEL_NONE;
        return node->text[0] == 'n' ? LEVEL_NOT : node->text[0] == 'a' ? LEVEL_AWAIT : LEVEL_FACTOR;
    case PY_BINARY:
        if (str_equal(node->text, "as"))
            return LEVEL_TEST;
        return py_token_level(py_token_find(node->text, str_length(node->text)));
    case PY_COMPARISON:
        return LEVEL_COMPARISON;
    case PY_CONDITIONAL:
    case PY_LAMBDA:
        return LEVEL_TEST;
    default:
        return LEVEL_PRIMARY;
    }
}

static void write_string(Text *out, const PyNode *node) {
    char quote = strchr(node->text, '\'') && !strchr(node->text, '"') ? '"' : '\'';
    if (node->flags & PY_BYTES)
        text_add_char(out, 'b');
    text_add_char(out, quote);
    for (const char *at = node->text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c == '\\' && node->flags & PY_ESCAPED) {
            at++;
            text_printf(out, *at == '0' ? "\\x0%c" : "\\%c", *at);
        } else if (c == '\\' || *at == quote) {
            text_printf(out, "\\%c", c);
        } else if (c == '\n' || c == '\r' || c == '\t') {
            text_add(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
        } else if (c < ' ' || c == 0x7F || (c > 0x7F && node->flags & PY_BYTES)) {
            text_printf(out, "\\x%02x", c);
        } else if (c == 0xC2 && (unsigned char)at[1] >= 0x80 && (unsigned char)at[1] <= 0xA0) {
            text_printf(out, "\\x%02x", (unsigned char)*++at);
        } else {
            text_add_char(out, *at);
        }
    }
    text_add_char(out, quote);
}

static void write_list(Text *out, const char *opener, const PyNode *items, const char *closer) {
    text_add(out, opener);
    FOR_EACH_NODE (item, items)
        write_at(out, item == items ? "" : ", ", item, LEVEL_TEST);
    text_add(out, closer);
}

static bool is_single(const PyNode *items) {
    return items && !items->next;
}

static void write_primary(Text *out, const PyNode *node) {
    const PyNode *value = node->value, *index = node->target;
    bool is_number = value->kind == PY_CONSTANT && is_digit(value->text[0]);
    write_at(out, "", value, is_number ? LEVEL_PRIMARY + 1 : LEVEL_PRIMARY);
    if (node->kind == PY_ATTRIBUTE) {
        text_add_char(out, '.');
        text_add(out, node->text);
    } else if (node->kind == PY_CALL) {
        bool bare = is_single(node->items) && node->items->kind == PY_COMPREHENSION &&
                    node->items->text[0] == '(';
        write_list(out, bare ? "" : "(", node->items, bare ? "" : ")");
    } else if (index->kind == PY_TUPLE && index->items) {
        bool comma = is_single(index->items) && index->items->kind != PY_STARRED;
        write_list(out, "[", index->items, comma ? ",]" : "]");
    } else {
        write_list(out, "[", index, "]");
    }
}

static void write_operation(Text *out, const PyNode *node) {
    PyLevel level = level_of(node);
    if (node->kind == PY_UNARY) {
        text_add(out, node->text);
        PyLevel operand = level == LEVEL_NONE    ? LEVEL_TEST
                          : level == LEVEL_AWAIT ? LEVEL_PRIMARY
                                                 : level;
        write_at(out, level == LEVEL_FACTOR ? "" : " ", node->value, operand);
    } else if (node->kind == PY_BINARY) {
        write_at(out, "", node->target, level == LEVEL_POWER ? LEVEL_AWAIT : level);
        text_printf(out, " %s", node->text);
        write_at(out, " ", node->value, level == LEVEL_POWER ? LEVEL_FACTOR : level + 1);
    } else if (node->kind == PY_COMPARISON) {
        write_at(out, "", node->target, LEVEL_BIT_OR);
        FOR_EACH_NODE (link, node->items) {
            text_printf(out, " %s", link->text);
            write_at(out, " ", link->value, LEVEL_BIT_OR);
        }
    } else {
        write_at(out, "", node->body, LEVEL_OR);
        write_at(out, " if ", node->value, LEVEL_OR);
        write_at(out, " else ", node->otherwise, LEVEL_TEST);
    }
}

static void write_lambda(Text *out, const PyNode *node) {
    text_add(out, "lambda");
    bool starred = false;
    FOR_EACH_NODE (parameter, node->items) {
        text_add(out, parameter == node->items ? " " : ", ");
        if (parameter->flags & PY_KEYWORD_ONLY && !starred)
            text_add(out, "*, ");
        starred |= parameter->flags & (PY_KEYWORD_ONLY | PY_VAR_POSITIONAL);
        text_add(out, parameter->flags & PY_VAR_POSITIONAL ? "*"
                      : parameter->flags & PY_VAR_KEYWORD  ? "**"
                                                           : "");
        text_add(out, parameter->text);
        write_at(out, "=", parameter->value, LEVEL_TEST);
        if (parameter->flags & PY_POSITIONAL_ONLY &&
            !(parameter->next && parameter->next->flags & PY_POSITIONAL_ONLY))
            text_add(out, ", /");
    }
    write_at(out, ": ", node->value, LEVEL_TEST);
}

static void write_comprehension(Text *out, const PyNode *node) {
    write_at(out, node->text, node->value, LEVEL_TEST);
    FOR_EACH_NODE (clause, node->items) {
        write_at(out, clause->flags & PY_ASYNC ? " async for " : " for ", clause->target,
                 LEVEL_BIT_OR);
        write_at(out, " in ", clause->value, LEVEL_OR);
        FOR_EACH_NODE (condition, clause->body)
            write_at(out, " if ", condition, LEVEL_OR);
    }
    text_add(out, node->text[0] == '(' ? ")" : node->text[0] == '[' ? "]" : "}");
}

/* Writes a keyword argument, starred item, dict pair or slice, none of which can stand alone. */
static void write_item(Text *out, const PyNode *node) {
    if (node->kind == PY_KEYWORD) {
        text_add(out, node->text);
        write_at(out, "=", node->value, LEVEL_TEST);
    } else if (node->kind == PY_STARRED || node->kind == PY_DOUBLE_STARRED) {
        write_at(out, node->kind == PY_STARRED ? "*" : "**", node->value, LEVEL_BIT_OR);
    } else {
        write_at(out, "", node->target, LEVEL_TEST);
        text_add(out, node->kind == PY_PAIR ? ": " : ":");
        write_at(out, "", node->value, LEVEL_TEST);
        write_at(out, ":", node->otherwise, LEVEL_TEST);
    }
}

static void write_bare(Text *out, const PyNode *node) {
    switch (node->kind) {
    case PY_STRING:
        write_string(out, node);
        break;
    case PY_ATTRIBUTE:
    case PY_SUBSCRIPT:
    case PY_CALL:
        write_primary(out, node);
        break;
    case PY_UNARY:
    case PY_BINARY:
    case PY_COMPARISON:
    case PY_CONDITIONAL:
        write_operation(out, node);
        break;
    case PY_KEYWORD:
    case PY_STARRED:
    case PY_DOUBLE_STARRED:
    case PY_PAIR:
    case PY_SLICE:
        write_item(out, node);
        break;
    case PY_LAMBDA:
        write_lambda(out, node);
        break;
    case PY_TUPLE:
        write_list(out, "(", node->items, is_single(node->items) ? ",)" : ")");
        break;
    case PY_LIST:
        write_list(out, "[", node->items, "]");
        break;
    case PY_SET:
    case PY_DICT:
        write_list(out, "{", node->items, "}");
        break;
    case PY_COMPREHENSION:
        write_comprehension(out, node);
        break;
    default:
        text_add(out, node->text ? node->text : "...");
    }
}

/* Writes `before` and the node, in parentheses if it binds less tightly than `level`. Writes
 * nothing if `node` is NULL. */
static void write_at(Text *out, const char *before, const PyNode *node, PyLevel level) {
    if (!node)
        return;
    bool enclose = level_of(node) < level;
    if (*before)
        text_add(out, before);
    if (enclose)
        text_add_char(out, '(');
    write_bare(out, node);
    if (enclose)
        text_add_char(out, ')');
}

Str py_unparse(const PyNode *expression) {
    if (!expression)
        return NULL;
    if (expression->kind == PY_NAME || expression->kind == PY_CONSTANT)
        return expression->text;
    static Text out;
    text_truncate(&out, 0);
    write_at(&out, "", expression, LEVEL_TEST);
    return text_intern(&out);
}

Str py_dotted_name(const PyNode *expression) {
    const PyNode *root = expression;
    while (root && root->kind == PY_ATTRIBUTE)
        root = root->value;
    return root && root->kind == PY_NAME ? py_unparse(expression) : NULL;
}

const Type *annotation_type(const PyNode *annotation) {
    return annotation ? type_named(TYPE_VERBATIM, py_unparse_annotation(annotation)) : NULL;
}

Member py_parameter(const PyNode *node) {
    return py_typed_parameter(node, annotation_type(node->annotation));
}

Member py_typed_parameter(const PyNode *node, const Type *type) {
    return (Member){
        .kind = MEMBER_PARAMETER,
        .name = node->text,
        .type = type,
        .value = py_unparse(node->value),
        .flags = !node->flags
                     ? NO_FLAGS
                     : FLAGS_UNION(flag_if(FLAG_POSITIONAL_ONLY, node->flags & PY_POSITIONAL_ONLY),
                                   flag_if(FLAG_KEYWORD_ONLY, node->flags & PY_KEYWORD_ONLY),
                                   flag_if(FLAG_VAR_POSITIONAL, node->flags & PY_VAR_POSITIONAL),
                                   flag_if(FLAG_VAR_KEYWORD, node->flags & PY_VAR_KEYWORD))};
}
