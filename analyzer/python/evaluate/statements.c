/* Statements, and how control goes through them. */
#include "analyzer/python/evaluate/evaluator.h"
#include "signatures/model/python/path.h"

static void store_name(Activation *at, Str name, Term *value) {
    Evaluator *evaluator = at->evaluator;
    bool is_global = str_vec_contains(&at->global_names, name);
    Term *names = is_global ? at->run->globals : at->names;
    Term *key = term_text(evaluator, TERM_STRING, name);
    if (at->is_uncertain)
        VEC_PUSH(&evaluator->journal, (Assignment){names, term_get(names, name), name});
    if (names == at->run->globals && term_is_collection(value) && !value->run) {
        value->run = at->run;
        value->text = name;
    }
    term_put(evaluator, names, key, value);
    if (is_global && !evaluator->inquiry)
        VEC_PUSH(&at->run->made, key);
}

void store(Activation *at, const PyNode *target, Term *value) {
    if (target->kind == PY_NAME) {
        store_name(at, target->text, value);
    } else if (target->kind == PY_SUBSCRIPT) {
        Term *owner = compute_value(at, target->value);
        owner->is_partial |= owner->kind == TERM_LIST; /* what is replaced stays among its items */
        if (owner->kind == TERM_LIST && target->target->kind == PY_SLICE)
            term_put_all(at->evaluator, owner, value);
        else if (owner->kind == TERM_LIST)
            term_put(at->evaluator, owner, value, NULL);
        else
            set_item(at, owner, compute_value(at, target->target), value);
    } else if (target->kind == PY_ATTRIBUTE) {
        set_attribute(at, compute(at, target->value),
                      term_text(at->evaluator, TERM_STRING, target->text), value);
    } else if (target->kind == PY_TUPLE || target->kind == PY_LIST) {
        size_t next = 0;
        size_t known = value->kind == TERM_LIST && !value->is_partial ? value->items.count : 0;
        FOR_EACH_NODE (item, target->items) {
            known = item->kind == PY_STARRED ? 0 : known;
            store(at, item->kind == PY_STARRED ? item->value : item,
                  next < known ? value->items.items[next++] : term_unknown());
        }
    }
}

/* Follows a block that may not run, and returns how it ends. Afterwards a name that it assigned
 * holds either value. */
static Flow follow_perhaps(Activation *at, const PyNode *statements) {
    Evaluator *evaluator = at->evaluator;
    size_t mark = evaluator->journal.count;
    bool was_uncertain = at->is_uncertain;
    at->is_uncertain = true;
    follow_block(at, statements);
    for (size_t i = evaluator->journal.count; i-- > mark;) {
        Assignment entry = evaluator->journal.items[i];
        Term *now = term_get(entry.namespace, entry.name);
        if (!entry.before || !now)
            continue;
        now = at->flow >= FLOW_RETURN ? entry.before : term_either(evaluator, entry.before, now);
        entry.namespace->values.items[map_number(&entry.namespace->places, entry.name) - 1] = now;
    }
    evaluator->journal.count = mark;
    Flow flow = at->flow;
    at->flow = FLOW_ON;
    at->is_uncertain = was_uncertain || (flow != FLOW_ON && flow != FLOW_RAISE);
    return flow;
}

static void follow_if(Activation *at, const PyNode *node) {
    Truth truth = term_truth(compute_value(at, node->value));
    if (truth != TRUTH_MAYBE || at->flow) {
        follow_block(at, truth ? node->body : node->otherwise);
        return;
    }
    Flow first = follow_perhaps(at, node->body);
    if (first == FLOW_RAISE) {
        follow_block(at, node->otherwise);
        return;
    }
    Flow second = follow_perhaps(at, node->otherwise);
    at->flow = first < second ? first : second;
}

static void follow_for(Activation *at, const PyNode *node) {
    const Term *items = compute_items(at, node->value);
    bool was_uncertain = at->is_uncertain;
    for (size_t i = 0; i < items->items.count && !at->flow; i++) {
        Term *item = items->items.items[i];
        store(at, node->target, item);
        if (item->kind == TERM_UNKNOWN && items->is_partial)
            follow_perhaps(at, node->body);
        else
            follow_block(at, node->body);
        at->is_uncertain = was_uncertain || at->may_have_returned;
        at->flow = at->flow == FLOW_CONTINUE ? FLOW_ON : at->flow;
    }
    if (at->flow == FLOW_BREAK)
        at->flow = FLOW_ON;
    else
        follow_block(at, node->otherwise);
}

/* In the second round, whatever the first one changed is unknown. So it stands for all others. */
static void follow_while(Activation *at, const PyNode *node) {
    follow_perhaps(at, node->body);
    follow_perhaps(at, node->body);
}

static bool catches(const PyNode *caught, Str raised) {
    if (!caught)
        return true;
    FOR_EACH_NODE (each, caught->kind == PY_TUPLE ? caught->items : NULL)
        if (catches(each, raised))
            return true;
    const char *name = leaf_name(caught);
    return str_equal(name, raised) || word_in(name, "Exception BaseException") ||
           (str_equal(name, "LookupError") && str_equal(raised, "KeyError")) ||
           (str_equal(name, "ImportError") && str_equal(raised, "ModuleNotFoundError"));
}

static void follow_try(Activation *at, const PyNode *node) {
    /* An import may fail. The handlers go first, so that the body's values win. */
    FOR_EACH_NODE (handler, at->names == at->run->globals ? node->items : NULL)
        follow_perhaps(at, handler->body);
    at->tries++;
    follow_block(at, node->body);
    at->tries--;
    const PyNode *handler = at->flow == FLOW_RAISE ? node->items : NULL;
    while (handler && !catches(handler->value, at->evaluator->raised))
        handler = handler->next;
    at->flow = handler ? FLOW_ON : at->flow;
    if (handler && handler->text)
        store_name(at, handler->text, term_unknown());
    follow_block(at, handler ? handler->body : node->otherwise);
    Flow flow = at->flow;
    at->flow = FLOW_ON;
    follow_block(at, node->target);
    at->flow = at->flow ? at->flow : flow;
}

/* The linker has worked out which names the star binds. */
static void follow_star(Activation *at, const PyNode *node) {
    const Module *module = at->run->module;
    evaluator_spend(at->evaluator, module->scope.bindings.count / 8);
    FOR_EACH (slot, module->scope.bindings)
        if ((*slot)->is_starred && (*slot)->line == node->line && (*slot)->kind == BINDING_IMPORT)
            store_name(at, (*slot)->name,
                       term_text(at->evaluator, TERM_PATH,
                                 python_join((*slot)->from, (*slot)->attribute)));
    if (module_is_open(module) && !at->names->is_partial)
        term_put_all(at->evaluator, at->names, term_unknown());
}

static void follow_import(Activation *at, const PyNode *node) {
    Str from = node->kind == PY_FROM ? module_absolute(at->run->module, node->text) : NULL;
    FOR_EACH_NODE (alias, node->items) {
        Str name = alias->target ? alias->target->text : str_before(alias->text, ".");
        Str path = from ? python_join(from, alias->text) : alias->target ? alias->text : name;
        if (*alias->text == '*')
            follow_star(at, node);
        else
            store_name(at, name, term_text(at->evaluator, TERM_PATH, path));
    }
}

/* Decorators are followed for what they register, and are taken to keep the definition. */
static void follow_definition(Activation *at, const PyNode *node) {
    Evaluator *evaluator = at->evaluator;
    bool is_global = at->names == at->run->globals;
    Term definition = {.text =
                           is_global ? python_join(at->run->module->files.name, node->text) : NULL};
    if (node->kind == PY_FUNCTION)
        definition = (Term){TERM_FUNCTION, .text = definition.text, .node = node, .run = at->run,
                            .outer = at->names};
    else if (is_global)
        definition.kind = TERM_PATH;
    Term *value = term_new(evaluator, definition);
    const Module *module = at->run->module;
    FOR_EACH_NODE (decorator, is_global && module->is_dynamic ? node->target : NULL) {
        Str name = str_intern(leaf_name(decorator));
        const Term *maker = term_get(at->names, name);
        if (!map_has(&evaluator->codebase->name_writers, name) &&
            !(maker && maker->kind == TERM_FUNCTION))
            continue;
        Allowance allowance = allowance_open(evaluator, MOST_CALL_STEPS);
        Term *keywords = term_new(evaluator, (Term){.kind = TERM_DICT});
        call_term(at, compute(at, decorator), &(Arguments){{&value, 1, 1}, keywords, false});
        allowance_close(evaluator, allowance);
        at->flow = FLOW_ON;
    }
    store_name(at, node->text, value);
}

static void follow_assignment(Activation *at, const PyNode *node) {
    if (!node->value ||
        (at->run->module->is_lazy && str_equal(leaf_name(node->target), "modules") &&
         py_is_name(node->target->target, "__name__")))
        return;
    bool unpacks = node->target->kind == PY_TUPLE || node->target->kind == PY_LIST;
    Term *value = (unpacks ? compute_value : compute)(at, node->value);
    FOR_EACH_NODE (target, at->flow ? NULL : node->target)
        store(at, target, value);
}

static void follow_augment(Activation *at, const PyNode *node) {
    Term *before = compute_value(at, node->target), *operand = compute_value(at, node->value);
    Str sign = str_before(node->text, "=");
    if (before->kind == TERM_LIST && word_in(sign, "+ |"))
        term_put_all(at->evaluator, before, operand);
    else if (before->kind == TERM_DICT && str_equal(sign, "|"))
        call_method(at, before, str_intern("update"),
                    &(Arguments){{&operand, 1, 1}, &(Term){.kind = TERM_DICT}, false});
    else
        before = compute_operation(at, sign, before, operand);
    store(at, node->target, before);
}

static void follow_raise(Activation *at, const PyNode *raised) {
    if (!raised || raised->kind != PY_CALL) {
        bool is_class = raised && is_upper(*leaf_name(raised));
        raise_error(at,
                    is_class || !at->evaluator->raised ? leaf_name(raised) : at->evaluator->raised);
        return;
    }
    const Term *message = at->evaluator->inquiry ? compute_value(at, raised->items) : NULL;
    raise_error(at, leaf_name(raised));
    at->evaluator->message = message && message->kind <= TERM_STRING ? message->text : NULL;
}

static void follow_deletion(Activation *at, const PyNode *target) {
    if (target->kind == PY_NAME)
        term_remove(at->evaluator, at->names, &(Term){TERM_STRING, .text = target->text});
    Term *owner = target->kind == PY_SUBSCRIPT ? compute_value(at, target->value) : NULL;
    if (owner && owner->kind == TERM_DICT)
        term_remove(at->evaluator, owner, compute_value(at, target->target));
}

static void follow_simple(Activation *at, const PyNode *node) {
    if (py_is_statement(node, "return")) {
        Term *value = node->items ? compute(at, node->items) : term_none();
        if (at->flow)
            return;
        at->result = term_either(at->evaluator, at->result, value);
        at->may_have_returned = true;
        at->flow = FLOW_RETURN;
    } else if (py_is_statement(node, "raise")) {
        follow_raise(at, node->items);
    } else if (word_in(node->text, "break continue")) {
        at->flow = *node->text == 'b' ? FLOW_BREAK : FLOW_CONTINUE;
    }
    FOR_EACH_NODE (target, node->items) {
        if (py_is_statement(node, "global") && target->kind == PY_NAME &&
            evaluator_spend(at->evaluator, at->global_names.count))
            VEC_PUSH(&at->global_names, target->text);
        if (py_is_statement(node, "del") && !at->is_uncertain)
            follow_deletion(at, target);
    }
}

static void follow_other(Activation *at, const PyNode *node) {
    FOR_EACH_NODE (item, node->items) {
        if (node->kind == PY_MATCH)
            follow_perhaps(at, item->body);
        else if (node->kind == PY_WITH && item->target)
            store(at, item->target, term_unknown());
    }
    if (node->kind == PY_WITH)
        follow_block(at, node->body);
    else if (node->kind != PY_STRING)
        compute(at, node);
}

void follow_block(Activation *at, const PyNode *statements) {
    static void (*const followers[PY_SKIPPED])(Activation *,
                                               const PyNode *) = {[PY_FUNCTION] = follow_definition,
                                                                  [PY_CLASS] = follow_definition,
                                                                  [PY_ASSIGN] = follow_assignment,
                                                                  [PY_AUGMENT] = follow_augment,
                                                                  [PY_IMPORT] = follow_import,
                                                                  [PY_FROM] = follow_import,
                                                                  [PY_IF] = follow_if,
                                                                  [PY_FOR] = follow_for,
                                                                  [PY_WHILE] = follow_while,
                                                                  [PY_TRY] = follow_try,
                                                                  [PY_SIMPLE] = follow_simple};
    at->evaluator->depth++;
    FOR_EACH_NODE (node, statements) {
        if (at->flow || !evaluator_spend(at->evaluator, 1))
            break;
        at->statement = node;
        (node->kind < PY_SKIPPED && followers[node->kind] ? followers[node->kind]
                                                          : follow_other)(at, node);
        /* The module is known to import, so an error here is one of evaluation. */
        bool is_unhandled = at->names == at->run->globals && !at->tries && at->flow == FLOW_RAISE;
        if (statements == at->run->statements || (is_unhandled && node->kind != PY_SIMPLE))
            at->flow = FLOW_ON;
    }
    at->evaluator->depth--;
}
