#include "analyzer/python/syntax/walk.h"

void py_find(const PyNode *list, PyKind kind, bool enters_definitions, PyNodes *found) {
    FOR_EACH_NODE (node, list) {
        if (node->kind == kind)
            VEC_PUSH(found, node);
        bool is_definition =
            node->kind == PY_FUNCTION || node->kind == PY_LAMBDA || node->kind == PY_CLASS;
        /* No statement lies below an expression. */
        if ((is_definition && !enters_definitions) ||
            (kind >= PY_FUNCTION && node->kind < PY_FUNCTION))
            continue;
        const PyNode *children[] = {node->target, node->value, node->items, node->body,
                                    node->otherwise};
        for (size_t i = 0; i < COUNT_OF(children); i++)
            if (children[i])
                py_find(children[i], kind, enters_definitions, found);
    }
}

size_t py_count_name(const PyNode *node, Str name) {
    size_t count = node->kind == PY_NAME && node->text == name;
    const PyNode *children[] = {node->target, node->value, node->items, node->body,
                                node->otherwise};
    for (size_t i = 0; i < COUNT_OF(children); i++)
        count += children[i] ? py_count_name_in(children[i], name) : 0;
    return count;
}

size_t py_count_name_in(const PyNode *list, Str name) {
    size_t count = 0;
    FOR_EACH_NODE (node, list)
        count += py_count_name(node, name);
    return count;
}

const char *leaf_name(const PyNode *expression) {
    while (expression && (expression->kind == PY_CALL || expression->kind == PY_SUBSCRIPT))
        expression = expression->value;
    bool named = expression && (expression->kind == PY_NAME || expression->kind == PY_ATTRIBUTE);
    return named ? expression->text : "";
}

const PyNode *keyword_argument(const PyNode *arguments, const char *keyword) {
    FOR_EACH_NODE (argument, arguments)
        if (argument->kind == PY_KEYWORD && str_equal(argument->text, keyword))
            return argument->value;
    return NULL;
}
