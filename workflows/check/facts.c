#include "workflows/check/facts.h"

#include "signatures/model/library_form.h"

static void add(Facts *facts, Fact fact, const char *value) {
    Str text = str_intern(value);
    if (text && map_add(&facts->known[fact], text))
        VEC_PUSH(&facts->values[fact], text);
}

static void add_name(Facts *facts, const Change *change, Str name) {
    add(facts, FACT_NAME, name);
    add(facts, FACT_SUBJECT, name);
    if (!name || !change->member)
        return;
    add(facts, FACT_SUBJECT, str_format("%s.%s", name, change->member));
    add(facts, FACT_SUBJECT, str_format("%s::%s", name, change->member));
    add(facts, FACT_SUBJECT, str_format("%s(%s)", name, change->member));
}

static void add_library(Facts *facts, const Snapshot *release, Str name) {
    const Entity *library = snapshot_find(release, SPACE_LIBRARY, name, NULL);
    if (!library)
        return;
    add(facts, FACT_LIBRARY, library->name);
    add(facts, FACT_LIBRARY, library->soname);
    add(facts, FACT_SONAME, library->soname);
}

static void add_symbol(Facts *facts, const Snapshot *release, Str name) {
    EntityList symbols = snapshot_named(release, SPACE_SYMBOL, name);
    FOR_EACH (symbol, symbols) {
        add(facts, FACT_SYMBOL, symbol->name);
        add(facts, FACT_NODE, symbol->version_node);
        add(facts, FACT_CATEGORY, entity_kind_names[symbol->kind]);
        add_library(facts, release, symbol->owner);
    }
}

static void add_declaration(Facts *facts, const Change *change, const Snapshot *release,
                            const Entity *entity) {
    if (entity_is_function_or_variable(entity)) {
        add(facts, FACT_CATEGORY, entity_kind_names[entity->kind]);
        add_symbol(facts, release, entity_symbol(entity));
    } else if (entity->kind != ENTITY_MACRO) {
        bool is_enumerator = entity->kind == ENTITY_ENUMERATOR;
        add(facts, FACT_CATEGORY, "type");
        add(facts, FACT_CATEGORY, entity_kind_names[is_enumerator ? ENTITY_ENUM : entity->kind]);
        if (HAS(entity, CLASS_MEMBER) && !is_enumerator)
            return;
        add_name(facts, change, change->owner);
        FOR_EACH (tag, snapshot_named(release, change->space, change->owner))
            if (entity_is_tag(tag))
                add(facts, FACT_CATEGORY, entity_kind_names[tag->kind]);
    }
}

/* A type belongs to the libraries whose functions reach it, else to the only one. */
static void add_libraries_of_type(Facts *facts, const Change *change, const Snapshot *release) {
    FOR_EACH (name, change->affects)
        FOR_EACH (entity, snapshot_named(release, change->space, *name))
            FOR_EACH (symbol, snapshot_named(release, SPACE_SYMBOL, entity_symbol(entity)))
                add_library(facts, release, symbol->owner);
    const Entity *only = snapshot_only_library(release, LIBRARY_SHARED);
    if (!facts->values[FACT_LIBRARY].count && only)
        add_library(facts, release, only->name);
}

static void add_native(Facts *facts, const Change *change, const Snapshot *release) {
    if (change->space == SPACE_SOURCE || change->space == SPACE_DEBUG) {
        EntityList declarations = snapshot_named(release, change->space, change->name);
        FOR_EACH (entity, declarations)
            add_declaration(facts, change, release, entity);
        if (!facts->values[FACT_LIBRARY].count)
            add_libraries_of_type(facts, change, release);
        return;
    }
    add_library(facts, release, change->space == SPACE_LIBRARY ? change->name : change->owner);
    if (change->space != SPACE_SYMBOL)
        return;
    add_symbol(facts, release, change->name);
    FOR_EACH (detail, change->details)
        if (detail->kind == DETAIL_SYMBOL)
            add_symbol(facts, release, detail->before ? detail->before : detail->after);
}

static void add_subject(Facts *facts, const Change *change, const Snapshot *old,
                        const Snapshot *new) {
    add_name(facts, change, change->name);
    if (change->space == SPACE_PYTHON) {
        add_name(facts, change, change->owner);
        return;
    }
    add_native(facts, change, old);
    if (!facts->values[FACT_CATEGORY].count)
        add_native(facts, change, new);
}

/* Whether the subject's facts can be reused. This keeps many overloads from being quadratic. */
static bool share_subject(const Change *left, const Change *right) {
    return left->space == right->space && left->space != SPACE_SYMBOL &&
           left->name == right->name && left->owner == right->owner &&
           left->member == right->member && left->affects.items == right->affects.items;
}

static void forget(Facts *facts, Fact fact) {
    VEC_FREE(&facts->values[fact]);
    map_free(&facts->known[fact]);
}

static void replace(Facts *facts, Fact fact, const char *value) {
    forget(facts, fact);
    add(facts, fact, value);
}

/* A suppression file's word for what happened to a function or variable. */
static const char *suppression_event(ChangeKind kind) {
    if (!rule_has(kind, RULE_ON_EXPORT))
        return "changed";
    return rules[kind].effect == EFFECT_ADDS ? "added" : "deleted";
}

void facts_gather(Facts *facts, const Change *change, const Snapshot *old, const Snapshot *new) {
    if (!facts->change || !share_subject(facts->change, change)) {
        facts_free(facts);
        add_subject(facts, change, old, new);
    }
    facts->change = change;
    replace(facts, FACT_ID, change_id(change));
    replace(facts, FACT_KIND, rules[change->kind].kind);
    replace(facts, FACT_FILE, change->file);
    replace(facts, FACT_EVENT, suppression_event(change->kind));
}

void facts_of_doubt(Facts *facts, Str id) {
    facts_free(facts);
    facts->change = NULL;
    add(facts, FACT_ID, id);
}

void facts_free(Facts *facts) {
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        forget(facts, fact);
}
