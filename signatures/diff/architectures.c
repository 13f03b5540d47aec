/* Compares releases built for different processors, where the same declarations have different
 * built-in types. Each difference (word size, long double, sign of char) is one finding, which
 * lists the declarations that depend on it. The resulting layout changes are folded under it. */
#include "signatures/diff/passes.h"
#include "signatures/model/architecture.h"

enum { MAX_DEPTH = 64 };

/* The causes that a type depends on. */
enum { ON_WORD_SIZE = 1, ON_LONG_DOUBLE = 2, ON_CHAR_SIGN = 4 };

typedef struct Architectures {
    Comparison *comparison;
    const Architecture *old, *new;
    Map causes; /* an entity -> the ON_* bits that it depends on */
} Architectures;

static const Architecture *architecture_of(const Snapshot *release) {
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (library->architecture)
            return architecture_named(library->architecture);
    return architecture_named(release->release.variant);
}

static unsigned causes_of_entity(Architectures *pair, const Entity *entity, unsigned depth);

static unsigned causes_of_builtin(Str name) {
    if (ends_with(name, "long double"))
        return ON_LONG_DOUBLE;
    if (str_equal(name, "long") || str_equal(name, "unsigned long"))
        return ON_WORD_SIZE;
    return str_equal(name, "char") ? ON_CHAR_SIGN : 0;
}

static unsigned causes_of_type(Architectures *pair, Space space, const Type *type, unsigned depth) {
    if (!type || depth > MAX_DEPTH)
        return 0;
    if (type->kind == TYPE_BUILTIN)
        return causes_of_builtin(type->name);
    const Entity *named = snapshot_find_type(pair->comparison->old, space, type);
    if (named) {
        /* The sign of a char field affects its own struct, but not the users of that struct. */
        unsigned causes = causes_of_entity(pair, named, depth + 1);
        return type_is_tag(type) ? causes & ~(unsigned)ON_CHAR_SIGN : causes;
    }
    /* Not following pointers to structs keeps lists short, and a linked list from looping. */
    if (type_is_indirect(type)) {
        const Type *pointee = snapshot_resolve_type(pair->comparison->old, space, type->inner);
        bool follows = pointee && !type_is_tag(pointee);
        return ON_WORD_SIZE |
               (follows ? causes_of_type(pair, space, pointee, depth + 1) & ON_LONG_DOUBLE : 0);
    }
    unsigned causes = causes_of_type(pair, space, type->inner, depth + 1);
    FOR_EACH (parameter, type->parameters)
        causes |= causes_of_type(pair, space, *parameter, depth + 1);
    /* An array of char is text, whose sign rarely matters. */
    return type->kind == TYPE_ARRAY ? causes & ~(unsigned)ON_CHAR_SIGN : causes;
}

/* Detects typedefs such as int64_t: long on one side, long long on the other, but equal in size. */
static bool keeps_its_size(const Architectures *pair, const Entity *entity) {
    const Comparison *comparison = pair->comparison;
    const Entity *new = snapshot_find(comparison->new, entity->space, entity->name, entity->scope);
    if (entity->kind != ENTITY_TYPEDEF || !entity->type || !new || !new->type)
        return false;
    const Type *before = snapshot_resolve_type(comparison->old, entity->space, entity->type);
    const Type *after = snapshot_resolve_type(comparison->new, entity->space, new->type);
    const Type *narrow = pair->old->word_size < pair->new->word_size ? before : after;
    return narrow && narrow->kind == TYPE_BUILTIN && ends_with(narrow->name, "long long");
}

static unsigned causes_of_entity(Architectures *pair, const Entity *entity, unsigned depth) {
    if (map_add(&pair->causes, entity) && !keeps_its_size(pair, entity)) {
        unsigned causes = causes_of_type(pair, entity->space, entity->type, depth);
        FOR_EACH (member, entity->members)
            causes |= causes_of_type(pair, entity->space, member->type, depth);
        *map_counter(&pair->causes, entity) = causes;
    }
    return (unsigned)map_number(&pair->causes, entity);
}

/* A function is not affected by the word size through pointer parameters or results alone. */
static bool is_affected(Architectures *pair, const Entity *entity, unsigned cause) {
    if (HAS(entity, PRIVATE) || HAS(entity, FOREIGN) ||
        !(causes_of_entity(pair, entity, 0) & cause))
        return false;
    if (cause != ON_WORD_SIZE || entity->kind != ENTITY_FUNCTION)
        return true;
    for (size_t i = 0; i <= entity->members.count; i++) {
        const Type *type = i ? entity->members.items[i - 1].type : entity->type;
        const Type *plain =
            type ? snapshot_resolve_type(pair->comparison->old, entity->space, type) : NULL;
        if (plain && !type_is_indirect(plain) &&
            causes_of_type(pair, entity->space, type, 0) & cause)
            return true;
    }
    return false;
}

static void list_affected_by(Architectures *pair, unsigned cause, StrVec *names) {
    static const Space spaces[] = {SPACE_SOURCE, SPACE_DEBUG};
    const Comparison *comparison = pair->comparison;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        FOR_EACH (entity, comparison->old->spaces[spaces[i]])
            if (snapshot_find(comparison->new, spaces[i], entity->name, entity->scope) &&
                is_affected(pair, entity, cause))
                VEC_PUSH(names, entity->name);
}

static Change *record_cause(Architectures *pair, ChangeKind kind, const char *name, Str before,
                            Str after) {
    ChangeVec *changes = &pair->comparison->diff->changes;
    VEC_PUSH(changes, (Change){.kind = kind,
                               .space = SPACE_LIBRARY,
                               .is_public = true,
                               .name = str_intern(name),
                               .before = before,
                               .after = after});
    return &VEC_LAST(*changes);
}

/* Returns NULL, recording nothing, if the sides agree or no declaration depends on the cause. */
static Change *record_if_used(Architectures *pair, unsigned cause, ChangeKind kind,
                              const char *name, Str (*describe)(const Architecture *)) {
    AUTO_VEC StrVec names = {0};
    if (describe(pair->old) != describe(pair->new))
        list_affected_by(pair, cause, &names);
    if (!names.count)
        return NULL;
    Change *change = record_cause(pair, kind, name, describe(pair->old), describe(pair->new));
    change->affects = comparison_keep_names(pair->comparison, &names);
    return change;
}

static void fold_layouts(Architectures *pair, const Change *cause) {
    AUTO(map_free) Map affected = {0};
    FOR_EACH (name, cause->affects)
        map_add(&affected, *name);
    FOR_EACH (change, pair->comparison->diff->changes)
        if (rule_has(change->kind, RULE_LAYOUT_ONLY) &&
            (map_has(&affected, change->name) || map_has(&affected, change->owner)))
            fold_under(pair->comparison, change, cause);
}

/* System typedefs such as size_t and int64_t are retargeted whenever the width of long changes. */
static void fold_system_typedefs(Architectures *pair, const Change *cause) {
    FOR_EACH (change, pair->comparison->diff->changes) {
        const Entity *old =
            change->kind == CHANGE_TYPEDEF_RETARGETED
                ? snapshot_find(pair->comparison->old, change->space, change->name, NULL)
                : NULL;
        if (!old || !HAS(old, FOREIGN))
            continue;
        if (cause)
            fold_under(pair->comparison, change, cause);
        else
            keep_for_history(pair->comparison, change);
    }
}

static void list_sizes(Architectures *pair, Change *cause) {
    const Comparison *comparison = pair->comparison;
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
        comparison_add_detail(pair->comparison, cause, detail);
    }
}

static void explain_layouts(Architectures *pair, Change *cause) {
    if (cause) {
        fold_layouts(pair, cause);
        list_sizes(pair, cause);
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

void compare_architectures(Comparison *comparison) {
    Architectures pair = {.comparison = comparison,
                          .old = architecture_of(comparison->old),
                          .new = architecture_of(comparison->new)};
    if (!pair.old || !pair.new || pair.old == pair.new)
        return;
    Change *word_size =
        record_if_used(&pair, ON_WORD_SIZE, CHANGE_WORD_SIZE_CHANGED, "long", describe_word);
    explain_layouts(&pair, word_size);
    if (pair.old->word_size != pair.new->word_size)
        fold_system_typedefs(&pair, word_size);
    explain_layouts(&pair, record_if_used(&pair, ON_LONG_DOUBLE, CHANGE_LONG_DOUBLE_CHANGED,
                                          "long-double", describe_long_double));
    record_if_used(&pair, ON_CHAR_SIGN, CHANGE_CHAR_SIGN_CHANGED, "char", describe_char);

    if (pair.old->big_endian != pair.new->big_endian)
        record_cause(&pair, CHANGE_BYTE_ORDER_CHANGED, "byte-order", describe_byte_order(pair.old),
                     describe_byte_order(pair.new));
    map_free(&pair.causes);
}
