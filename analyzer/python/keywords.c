/* Finds keywords that a function accepts although its signature does not list them. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

static Member *parameter_named(MemberVec *parameters, Str name) {
    enum { MOST_SEARCHED = 1024 }; /* avoids quadratic time with many old keywords */
    for (size_t i = 0; i < parameters->count && i < MOST_SEARCHED; i++)
        if (parameters->items[i].name == name)
            return &parameters->items[i];
    return NULL;
}

void accept_old_keyword(MemberVec *parameters, Str old, Str new) {
    Member *existing = parameter_named(parameters, old);
    if (existing)
        flags_set(&existing->flags, FLAG_DEPRECATED);
    else
        VEC_PUSH(parameters,
                 (Member){.kind = MEMBER_PARAMETER,
                          .name = old,
                          .value = new ? new : str_intern(""),
                          .flags = FLAGS(FLAG_KEYWORD_ONLY, FLAG_LEGACY, FLAG_DEPRECATED)});
}

bool handles_old_keywords(const PyNode *decorator) {
    const char *name = leaf_name(decorator);
    bool about_old = strcasestr(name, "deprecat") || strcasestr(name, "renam") ||
                     strcasestr(name, "legacy") || strcasestr(name, "alias");
    return decorator->kind == PY_CALL && about_old &&
           (strcasestr(name, "arg") || strcasestr(name, "param") || strcasestr(name, "keyword") ||
            strcasestr(name, "alias"));
}

void read_old_keywords(const PyNode *decorator, MemberVec *parameters) {
    Str old = NULL, new = NULL;
    const PyNode *olds = decorator->items, *news = olds ? olds->next : NULL;
    news = news && olds->kind == PY_LIST && news->kind == PY_LIST ? news->items : NULL;
    for (olds = news ? olds->items : NULL; is_word(olds) && is_word(news);
         olds = olds->next, news = news->next)
        accept_old_keyword(parameters, olds->text, news->text);
    /* Beside a version, name="x" is about x, and does not make `name` an old keyword for it. */
    bool has_version = keyword_argument(decorator->items, "since") ||
                       keyword_argument(decorator->items, "version");
    FOR_EACH_NODE (argument, decorator->items) {
        bool is_keyword = argument->kind == PY_KEYWORD;
        const PyNode *value = is_keyword ? argument->value : argument;
        FOR_EACH_NODE (pair, value->kind == PY_DICT ? value->items : NULL)
            if (pair->kind == PY_PAIR && is_word(pair->target))
                accept_old_keyword(parameters, pair->target->text,
                                   is_word(pair->value) ? pair->value->text : NULL);
        if (!is_word(value))
            continue;
        bool is_parameter = parameter_named(parameters, value->text);
        Str keyword = is_keyword ? argument->text : "";
        if (is_keyword ? word_in(keyword, "new_name new_arg_name new_arg new_param") : old != NULL)
            new = is_parameter ? value->text : new;
        else if (!is_keyword || word_in(keyword, "old_name old_arg_name old_arg old_param") ||
                 ((!is_parameter || has_version) && word_in(keyword, "name old")))
            old = value->text;
        else if (is_parameter && old && str_equal(keyword, "new"))
            new = value->text;
        else if (is_parameter)
            accept_old_keyword(parameters, keyword, value->text);
    }
    if (old)
        accept_old_keyword(parameters, old, new);
}

typedef struct KeywordUse {
    Str self, kwargs;
    MemberVec *parameters;
    Map names;  /* the names in `parameters` */
    Str callee; /* another function that it goes to, as written */
    bool is_forwarded, escapes;
    bool adds_arguments; /* the forwarding call passes further arguments */
} KeywordUse;

Member consumed_keyword(Str name) {
    return (Member){.kind = MEMBER_PARAMETER,
                    .name = name,
                    .value = str_intern("..."),
                    .flags = FLAGS(FLAG_KEYWORD_ONLY, FLAG_CONSUMED)};
}

static void note_consumed(KeywordUse *use, const PyNode *key) {
    if (!key || !is_word(key))
        use->escapes = true;
    else if (map_add(&use->names, key->text))
        VEC_PUSH(use->parameters, consumed_keyword(key->text));
}

/* "f", "self.f" or "super.f"; NULL for what may be any function, such as a parameter. */
static Str callee_name(const KeywordUse *use, const PyNode *callee) {
    if (callee->kind == PY_ATTRIBUTE && callee->value->kind == PY_CALL)
        return py_is_name(callee->value->value, "super") ? str_format("super.%s", callee->text)
                                                         : NULL;
    Str name = py_dotted_name(callee);
    return name && !map_has(&use->names, str_before(name, ".")) ? name : NULL;
}

/* Returns whether the node is a use of **kwargs that we understand. */
static bool note_keyword_use(KeywordUse *use, const PyNode *node, const PyNode *parent) {
    if (node->kind == PY_DOUBLE_STARRED && py_is_name(node->value, use->kwargs) && parent &&
        parent->kind == PY_CALL && str_equal(leaf_name(parent), "__init__")) {
        FOR_EACH_NODE (argument, parent->items)
            use->adds_arguments |= argument->kind != PY_STARRED && argument != node &&
                                   !py_is_name(argument, use->self);
        return use->is_forwarded = true;
    }
    if (node->kind == PY_DOUBLE_STARRED && py_is_name(node->value, use->kwargs) && parent &&
        parent->kind == PY_CALL) {
        Str callee = callee_name(use, parent->value);
        use->escapes |= !callee || (use->callee && use->callee != callee);
        use->callee = callee;
        return true;
    }
    if (node->kind == PY_ATTRIBUTE && py_is_name(node->value, use->kwargs) && parent &&
        parent->kind == PY_CALL && word_in(node->text, "pop get")) {
        note_consumed(use, parent->items);
        return true;
    }
    if (node->kind == PY_UNARY && py_is_name(node->value, use->kwargs) && parent &&
        parent->kind == PY_COMPARISON && str_equal(node->text, "in")) {
        note_consumed(use, parent->target);
        return true;
    }
    return node->kind == PY_SUBSCRIPT && py_is_name(node->value, use->kwargs) &&
           is_word(node->target);
}

static bool is_about(const PyNode *node, Str name) {
    return node->value && node->value->text == name;
}

static void find_keyword_uses(KeywordUse *use, const PyNode *list, const PyNode *parent) {
    FOR_EACH_NODE (node, list) {
        if (node->kind == PY_NAME) {
            use->escapes |= node->text == use->kwargs;
            continue;
        }
        if (is_about(node, use->kwargs) && note_keyword_use(use, node, parent))
            continue;
        const PyNode *children[] = {node->target, node->value, node->items, node->body,
                                    node->otherwise};
        for (size_t i = 0; i < COUNT_OF(children); i++)
            if (children[i])
                find_keyword_uses(use, children[i], node);
    }
}

void read_keyword_uses(ModuleParser *reading, const PyNode *function, MemberVec *parameters) {
    if (!parameters->count || !HAS(&VEC_LAST(*parameters), VAR_KEYWORD))
        return;
    size_t index = parameters->count - 1;
    KeywordUse use = {.self = function->items->text,
                      .kwargs = parameters->items[index].name,
                      .parameters = parameters};
    bool is_init = str_equal(function->text, "__init__");
    /* Unpack[...] states which keywords it is meant to take. */
    const Type *type = parameters->items[index].type;
    bool may_hand_on = is_init || !type || !starts_with(type->name, "Unpack[");
    if (!(may_hand_on && py_mentions_name(function, "**", use.kwargs, "")) &&
        !py_mentions_name(function, "", use.kwargs, ".pop("))
        return;
    FOR_EACH (parameter, *parameters)
        map_add(&use.names, parameter->name);
    find_keyword_uses(&use, reading_body(reading, function), NULL);
    map_free(&use.names);
    /* A bare (*args, **kwargs) takes the base's parameters, unless the call supplies some
     * itself. */
    bool is_bare = index == 1 && HAS(parameters->items, VAR_POSITIONAL);
    Member *kwargs = &parameters->items[index];
    if (use.escapes || (use.callee && use.is_forwarded))
        return;
    if (use.callee) {
        flags_set(&kwargs->flags, FLAG_HANDED_ON);
        kwargs->value = use.callee;
    }
    flags_set_if(&kwargs->flags, FLAG_FORWARDED,
                 is_init && use.is_forwarded && !(is_bare && use.adds_arguments));
}
