/*
 * What a port meets when the two releases are for different processors. The declarations are
 * spelled alike, but the compiler's own types differ. Each such cause is one finding, which lists
 * the declarations that depend on it and takes over the findings about the layouts that it moved.
 */
#include "signatures/architecture.h"
#include "signatures/diff/passes.h"

enum { MAX_DEPTH = 64 };

/* The causes that a type depends on. */
enum { ON_WORD_SIZE = 1, ON_LONG_DOUBLE = 2, ON_CHAR_SIGN = 4 };

typedef struct Port {
    Comparison *comparison;
    const Architecture *old, *new;
    Map causes; /* a type's entity -> what it depends on */
} Port;

static const Architecture *architecture_of(const Snapshot *release) {
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (library->target)
            return architecture_named(library->target);
    return architecture_named(release->release.variant);
}

static unsigned causes_of_entity(Port *port, const Entity *entity, unsigned depth);

static unsigned causes_of_builtin(Str name) {
    if (ends_with(name, "long double"))
        return ON_LONG_DOUBLE;
    if (str_equal(name, "long") || str_equal(name, "unsigned long"))
        return ON_WORD_SIZE;
    return str_equal(name, "char") ? ON_CHAR_SIGN : 0;
}

static unsigned causes_of_type(Port *port, Space space, const Type *type, unsigned depth) {
    if (!type || depth > MAX_DEPTH)
        return 0;
    if (type->kind == TYPE_BUILTIN)
        return causes_of_builtin(type->name);
    const Entity *named = snapshot_find_type(port->comparison->old, space, type);
    if (named) {
        /* A struct is listed for its own char field, and not everything that holds the struct. */
        unsigned causes = causes_of_entity(port, named, depth + 1);
        return type_is_tag(type) ? causes & ~(unsigned)ON_CHAR_SIGN : causes;
    }
    /* Not following pointers to structs keeps lists short, and a linked list from looping. */
    if (type_is_indirect(type)) {
        const Type *pointee = snapshot_resolve_type(port->comparison->old, space, type->inner);
        bool follows = pointee && !type_is_tag(pointee);
        return ON_WORD_SIZE |
               (follows ? causes_of_type(port, space, pointee, depth + 1) & ON_LONG_DOUBLE : 0);
    }
    unsigned causes = causes_of_type(port, space, type->inner, depth + 1);
    FOR_EACH (parameter, type->parameters)
        causes |= causes_of_type(port, space, *parameter, depth + 1);
    /* An array of char is text, whose sign rarely matters. */
    return type->kind == TYPE_ARRAY ? causes & ~(unsigned)ON_CHAR_SIGN : causes;
}

/* int64_t is long on one side and long long on the other, but the same number on both. */
static bool keeps_its_size(const Port *port, const Entity *entity) {
    const Comparison *comparison = port->comparison;
    const Entity *new = snapshot_find(comparison->new, entity->space, entity->name, entity->scope);
    if (entity->kind != ENTITY_TYPEDEF || !entity->type || !new || !new->type)
        return false;
    const Type *before = snapshot_resolve_type(comparison->old, entity->space, entity->type);
    const Type *after = snapshot_resolve_type(comparison->new, entity->space, new->type);
    const Type *narrow = port->old->word_size < port->new->word_size ? before : after;
    return narrow && narrow->kind == TYPE_BUILTIN && ends_with(narrow->name, "long long");
}

static unsigned causes_of_entity(Port *port, const Entity *entity, unsigned depth) {
    if (map_add(&port->causes, entity) && !keeps_its_size(port, entity)) {
        unsigned causes = causes_of_type(port, entity->space, entity->type, depth);
        FOR_EACH (member, entity->members)
            causes |= causes_of_type(port, entity->space, member->type, depth);
        *map_counter(&port->causes, entity) = causes;
    }
    return (unsigned)map_number(&port->causes, entity);
}

/* A function that only takes pointers is no work to port. */
static bool is_affected(Port *port, const Entity *entity, unsigned cause) {
    if (HAS(entity, PRIVATE) || HAS(entity, FOREIGN) ||
        !(causes_of_entity(port, entity, 0) & cause))
        return false;
    if (cause != ON_WORD_SIZE || entity->kind != ENTITY_FUNCTION)
        return true;
    for (size_t i = 0; i <= entity->members.count; i++) {
        const Type *type = i ? entity->members.items[i - 1].type : entity->type;
        const Type *plain =
            type ? snapshot_resolve_type(port->comparison->old, entity->space, type) : NULL;
        if (plain && !type_is_indirect(plain) &&
            causes_of_type(port, entity->space, type, 0) & cause)
            return true;
    }
    return false;
}

static void list_affected_by(Port *port, unsigned cause, StrVec *names) {
    static const Space spaces[] = {SPACE_SOURCE, SPACE_DEBUG};
    const Comparison *comparison = port->comparison;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        FOR_EACH (entity, comparison->old->spaces[spaces[i]])
            if (snapshot_find(comparison->new, spaces[i], entity->name, entity->scope) &&
                is_affected(port, entity, cause))
                VEC_PUSH(names, entity->name);
}

static Change *record_cause(Port *port, ChangeKind kind, const char *name, Str before, Str after) {
    ChangeVec *changes = &port->comparison->diff->changes;
    VEC_PUSH(changes, (Change){.kind = kind,
                               .space = SPACE_LIBRARY,
                               .is_public = true,
                               .name = str_intern(name),
                               .before = before,
                               .after = after});
    return &VEC_LAST(*changes);
}

/* Nothing is recorded if no declaration depends on the cause. */
static Change *record_if_used(Port *port, unsigned cause, ChangeKind kind, const char *name,
                              Str (*describe)(const Architecture *)) {
    AUTO_VEC StrVec names = {0};
    if (describe(port->old) != describe(port->new))
        list_affected_by(port, cause, &names);
    if (!names.count)
        return NULL;
    Change *change = record_cause(port, kind, name, describe(port->old), describe(port->new));
    change->affects = comparison_keep_names(port->comparison, &names);
    return change;
}

/* Findings that say only that something is larger or elsewhere. */
static bool is_about_layout(const Change *change) {
    return change->kind == CHANGE_SIZE_CHANGED || change->kind == CHANGE_ALIGNMENT_CHANGED ||
           change->kind == CHANGE_FIELD_MOVED || change->kind == CHANGE_SYMBOL_SIZE_CHANGED;
}

static void fold_layouts(Port *port, const Change *cause) {
    AUTO(map_free) Map affected = {0};
    FOR_EACH (name, cause->affects)
        map_add(&affected, *name);
    FOR_EACH (change, port->comparison->diff->changes)
        if (is_about_layout(change) &&
            (map_has(&affected, change->name) || map_has(&affected, change->owner)))
            change->folded = true;
}

/* The system's size_t and int64_t are made of other types where long has another width. */
static void fold_system_typedefs(Port *port) {
    FOR_EACH (change, port->comparison->diff->changes) {
        const Entity *old =
            change->kind == CHANGE_TYPEDEF_RETARGETED
                ? snapshot_find(port->comparison->old, change->space, change->name, NULL)
                : NULL;
        change->folded |= old && HAS(old, FOREIGN);
    }
}

static void list_sizes(Port *port, Change *cause) {
    const Comparison *comparison = port->comparison;
    FOR_EACH (name, cause->affects) {
        Space space = snapshot_find(comparison->old, SPACE_SOURCE, *name, tag_scope()) &&
                              comparison->diff->evidence & EVIDENCE_HEADERS
                          ? SPACE_SOURCE
                          : SPACE_DEBUG;
        const Entity *old = snapshot_find(comparison->old, space, *name, tag_scope());
        const Entity *new = snapshot_find(comparison->new, space, *name, tag_scope());
        if (!old || !new || old->size == new->size)
            continue;
        Detail detail = detail_of_numbers(DETAIL_TYPE_SIZE, old->size, new->size);
        detail.subject = *name;
        comparison_add_detail(port->comparison, cause, detail);
    }
}

static void explain_layouts(Port *port, Change *cause) {
    if (cause) {
        fold_layouts(port, cause);
        list_sizes(port, cause);
    }
}

static Str describe_word(const Architecture *architecture) {
    return str_format("%u-bit long and pointers", 8 * architecture->word_size);
}

static Str describe_long_double(const Architecture *architecture) {
    return str_format("%s in %u bytes", architecture->long_double_format,
                      architecture->long_double_size);
}

static Str describe_char(const Architecture *architecture) {
    return str_intern(architecture->char_is_signed ? "signed" : "unsigned");
}

static Str describe_byte_order(const Architecture *architecture) {
    return str_intern(architecture->big_endian ? "big-endian" : "little-endian");
}

void compare_processors(Comparison *comparison) {
    Port port = {.comparison = comparison,
                 .old = architecture_of(comparison->old),
                 .new = architecture_of(comparison->new)};
    if (!port.old || !port.new || port.old == port.new)
        return;
    explain_layouts(&port, record_if_used(&port, ON_WORD_SIZE, CHANGE_WORD_SIZE_CHANGED, "long",
                                          describe_word));
    explain_layouts(&port, record_if_used(&port, ON_LONG_DOUBLE, CHANGE_LONG_DOUBLE_CHANGED,
                                          "long-double", describe_long_double));
    record_if_used(&port, ON_CHAR_SIGN, CHANGE_CHAR_SIGN_CHANGED, "char", describe_char);
    if (port.old->word_size != port.new->word_size)
        fold_system_typedefs(&port);
    if (port.old->big_endian != port.new->big_endian)
        record_cause(&port, CHANGE_BYTE_ORDER_CHANGED, "byte-order", describe_byte_order(port.old),
                     describe_byte_order(port.new));
    map_free(&port.causes);
}
