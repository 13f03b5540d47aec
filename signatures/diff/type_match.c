#include "signatures/diff/type_match.h"

#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/passes.h"
#include "signatures/model/string_abi.h"

#include <string.h>

/* Bounds every walk, since a damaged snapshot can hold a loop of typedefs. */
enum { MAX_DEPTH = 24 };

typedef struct Peeled {
    const Type *type;
    unsigned qualifiers;
} Peeled;

static Peeled split(const Type *type) {
    return (Peeled){type_unqualified(type), type->qualifiers};
}

static const Entity *definition(const Comparison *comparison, Side side, const Type *type) {
    return snapshot_find_type(comparison_side(comparison, side), comparison->space, type);
}

/* Steps through one typedef; false if there is none. */
static bool peel_once(const Comparison *comparison, Side side, Peeled *at) {
    const Entity *alias =
        at->type->kind == TYPE_TYPEDEF ? definition(comparison, side, at->type) : NULL;
    if (!alias || !alias->type)
        return false;
    *at = split(type_qualified(alias->type, at->qualifiers));
    return true;
}

static Peeled peel(const Comparison *comparison, Side side, const Type *type) {
    Peeled at = split(type);
    for (int step = 0; step < MAX_DEPTH && peel_once(comparison, side, &at);)
        step++;
    return at;
}

const Type *type_behind_typedefs(const Comparison *comparison, Side side, const Type *type) {
    Peeled at = peel(comparison, side, type);
    return type_qualified(at.type, at.qualifiers);
}

const Type *type_element(const Comparison *comparison, Side side, const Type *type) {
    type = type_behind_typedefs(comparison, side, type);
    for (int i = 0; i < MAX_DEPTH && type->kind == TYPE_ARRAY; i++)
        type = type_behind_typedefs(comparison, side, type->inner);
    return type;
}

bool type_gains_const(const Comparison *comparison, const Type *old, const Type *new) {
    return old && new &&
           (type_element(comparison, SIDE_NEW, new)->qualifiers &
            ~type_element(comparison, SIDE_OLD, old)->qualifiers & QUALIFIER_CONST);
}

static bool share_typedef(const Comparison *comparison, const Type *old, const Type *new) {
    Peeled left = split(old);
    for (int i = 0; i < MAX_DEPTH && left.type->kind == TYPE_TYPEDEF; i++) {
        Peeled right = split(new);
        for (int j = 0; j < MAX_DEPTH && right.type->kind == TYPE_TYPEDEF; j++) {
            if (left.type == right.type)
                return left.qualifiers == right.qualifiers;
            if (!peel_once(comparison, SIDE_NEW, &right))
                break;
        }
        if (!peel_once(comparison, SIDE_OLD, &left))
            break;
    }
    return false;
}

typedef bool (*Relation)(const Comparison *, const Type *old, const Type *new, unsigned depth);

static const Type *decayed(const Comparison *comparison, Side side, const Type *type) {
    const Type *resolved = peel(comparison, side, type).type;
    bool decays = resolved->kind == TYPE_ARRAY || resolved->kind == TYPE_FUNCTION;
    return decays ? type_as_parameter(resolved) : type;
}

/* Whether `relate` holds for all corresponding parts of two compound types of the same kind. */
static bool parts_relate(const Comparison *comparison, const Type *old, const Type *new,
                         Relation relate, unsigned depth) {
    if (old->length != new->length || old->variadic != new->variadic || old->name != new->name ||
        old->parameters.count != new->parameters.count)
        return false;
    for (size_t i = 0; i < old->parameters.count; i++)
        if (!relate(comparison, decayed(comparison, SIDE_OLD, old->parameters.items[i]),
                    decayed(comparison, SIDE_NEW, new->parameters.items[i]), depth + 1))
            return false;
    return relate(comparison, old->inner, new->inner, depth + 1);
}

/* Debug info tells that std::__cxx11 is inline only if a unit describes a type within it. */
static Str without_string_abi(Str name) {
    static const char scope[] = "std::__cxx11::";
    for (const char *at; name && (at = strstr(name, scope));)
        name = str_format("%.*sstd::%s", (int)(at - name), name, at + strlen(scope));
    return name;
}

/* Where a library has types of both string ABIs, its names say which is meant. */
static bool differ_in_spelling(const Comparison *comparison, Str old, Str new) {
    if (comparison->space != SPACE_DEBUG || without_string_abi(old) != without_string_abi(new))
        return false;
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (library, comparison_side(comparison, side)->spaces[SPACE_LIBRARY])
            if (word_in(library_string_abi(library) ? library_string_abi(library) : "", "old dual"))
                return false;
    return true;
}

/* `T[static_cast<size_t>(N)]` as `T[N]`. */
static Str without_bound_cast(Str text) {
    static const char cast[] = "[static_cast<";
    for (const char *at; (at = strstr(text, cast));) {
        const char *open = strstr(at, ">("), *close = open ? strstr(open, ")]") : NULL;
        if (!close)
            break;
        text = str_format("%.*s[%s%s", (int)(at - text), text, str_trimmed(open + 2, close),
                          close + 1);
    }
    return text;
}

static bool equivalent(const Comparison *comparison, const Type *old, const Type *new,
                       unsigned depth) {
    if (old == new || share_typedef(comparison, old, new))
        return true;
    Peeled left = peel(comparison, SIDE_OLD, old), right = peel(comparison, SIDE_NEW, new);
    if (depth > MAX_DEPTH || left.qualifiers != right.qualifiers)
        return false;
    if (!left.type->inner && !right.type->inner && left.type != right.type &&
        instances_equivalent(comparison, left.type, right.type))
        return true;
    if (left.type->kind == TYPE_VERBATIM && right.type->kind == TYPE_VERBATIM)
        return without_bound_cast(left.type->name) == without_bound_cast(right.type->name);
    if (type_is_tag(left.type) && type_is_tag(right.type))
        return left.type->name == right.type->name ||
               tag_on_other_side(comparison, SIDE_OLD, left.type->name) == right.type->name ||
               differ_in_spelling(comparison, left.type->name, right.type->name);
    if (left.type->kind != right.type->kind || !left.type->inner)
        return left.type == right.type;
    return parts_relate(comparison, left.type, right.type, equivalent, depth);
}

bool types_equivalent(const Comparison *comparison, const Type *old, const Type *new) {
    return old == new || (old && new &&equivalent(comparison, old, new, 0));
}

bool parameters_equivalent(const Comparison *comparison, const Type *old, const Type *new) {
    return types_equivalent(comparison, old, new) ||
           (old && new &&equivalent(comparison, decayed(comparison, SIDE_OLD, old),
                                    decayed(comparison, SIDE_NEW, new), 0));
}

static uint64_t pointer_size(const Snapshot *release) {
    EntityList libraries = release->spaces[SPACE_LIBRARY];
    return libraries.count && libraries.items->size ? libraries.items->size : sizeof(void *);
}

static const Type *element_of(const Comparison *comparison, Side side, const Type *type,
                              uint64_t *count) {
    type = peel(comparison, side, type).type;
    for (int i = 0; i < MAX_DEPTH && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR); i++) {
        *count *= type->length;
        type = peel(comparison, side, type->inner).type;
    }
    return type;
}

uint64_t type_size(const Comparison *comparison, Side side, const Type *type) {
    if (!type)
        return 0;
    uint64_t count = 1, pointer = pointer_size(comparison_side(comparison, side));
    type = element_of(comparison, side, type, &count);
    const Builtin *builtin = type->kind == TYPE_BUILTIN ? builtin_find(type->name) : NULL;
    if (builtin || type_is_indirect(type))
        return count * (builtin && builtin->size ? builtin->size : pointer);
    const Entity *tag = definition(comparison, side, type);
    return tag ? count * tag->size : 0;
}

const Entity *type_embedded_tag(const Comparison *comparison, Side side, const Type *type) {
    uint64_t count = 1;
    type = type ? element_of(comparison, side, type, &count) : NULL;
    return type && type_is_tag(type) ? definition(comparison, side, type) : NULL;
}

static Arithmetic arithmetic_of(const Type *type) {
    const Builtin *builtin = type->kind == TYPE_BUILTIN ? builtin_find(type->name) : NULL;
    return builtin                   ? builtin->arithmetic
           : type->kind == TYPE_ENUM ? ARITHMETIC_SIGNED
                                     : ARITHMETIC_NONE;
}

Arithmetic type_arithmetic(const Comparison *comparison, Side side, const Type *type) {
    type = type ? peel(comparison, side, type).type : NULL;
    return type && type->kind == TYPE_BUILTIN ? arithmetic_of(type) : ARITHMETIC_NONE;
}

static bool is_void(const Type *type) {
    return type->kind == TYPE_BUILTIN && str_equal(type->name, "void");
}

static bool stored_alike(const Comparison *comparison, const Type *old, const Type *new,
                         unsigned depth);

static bool laid_out_alike(const Comparison *comparison, const Entity *old, const Entity *new,
                           unsigned depth) {
    if (!old || !new || !old->members.count || old->members.count != new->members.count ||
        old->size != new->size || old->alignment != new->alignment)
        return false;
    for (size_t i = 0; i < old->members.count; i++) {
        const Member *left = &old->members.items[i], *right = &new->members.items[i];
        if (left->offset != right->offset || left->width != right->width || !left->type ||
            !right->type)
            return false;
        /* Not following pointers keeps a linked list from being walked for ever. */
        if (!(type_is_indirect(left->type) && type_is_indirect(right->type)) &&
            !stored_alike(comparison, left->type, right->type, depth + 1))
            return false;
    }
    return true;
}

/* `void *pair[2]` and a struct of two pointers are the same bytes. */
static bool is_run_of_pointers(const Comparison *comparison, Side side, const Type *type) {
    const Entity *record = type->kind == TYPE_STRUCT ? definition(comparison, side, type) : NULL;
    if (!record)
        return type->kind == TYPE_ARRAY &&
               type_is_indirect(peel(comparison, side, type->inner).type);
    FOR_EACH (field, record->members)
        if (!field->type || !type_is_indirect(peel(comparison, side, field->type).type))
            return false;
    return record->members.count > 0;
}

/* Whether code compiled for one type reads and writes the other correctly. */
static bool stored_alike(const Comparison *comparison, const Type *old, const Type *new,
                         unsigned depth) {
    old = peel(comparison, SIDE_OLD, old).type;
    new = peel(comparison, SIDE_NEW, new).type;
    if (depth > MAX_DEPTH || equivalent(comparison, old, new, depth))
        return depth <= MAX_DEPTH;
    Arithmetic before = arithmetic_of(old), after = arithmetic_of(new);
    if (before && after)
        return (before == ARITHMETIC_FLOAT) == (after == ARITHMETIC_FLOAT) &&
               (before != ARITHMETIC_FLOAT || old == new) &&
               type_size(comparison, SIDE_OLD, old) == type_size(comparison, SIDE_NEW, new);
    if (type_is_indirect(old) && type_is_indirect(new))
        return is_void(peel(comparison, SIDE_OLD, old->inner).type) ||
               is_void(peel(comparison, SIDE_NEW, new->inner).type) ||
               stored_alike(comparison, old->inner, new->inner, depth + 1);
    if (old->kind != new->kind)
        return is_run_of_pointers(comparison, SIDE_OLD, old) &&
               is_run_of_pointers(comparison, SIDE_NEW, new) &&
               type_size(comparison, SIDE_OLD, old) == type_size(comparison, SIDE_NEW, new);
    if (type_is_tag(old))
        return laid_out_alike(comparison, definition(comparison, SIDE_OLD, old),
                              definition(comparison, SIDE_NEW, new), depth);
    return old->inner && parts_relate(comparison, old, new, stored_alike, depth);
}

static Circumstances between_numbers(const Type *old, const Type *new, bool alike) {
    Circumstances given = GIVEN(CONVERTS);
    if (old->kind == TYPE_ENUM && new->kind == TYPE_ENUM)
        given |= GIVEN(OTHER_ENUM);
    else if (alike && old->kind == new->kind &&arithmetic_of(old) != arithmetic_of(new))
        given |= GIVEN(SIGN_CHANGED);
    return given;
}

static Circumstances between_pointees(const Comparison *comparison, const Type *old_pointee,
                                      const Type *new_pointee, TypeRole role) {
    Peeled old = peel(comparison, SIDE_OLD, old_pointee);
    Peeled new = peel(comparison, SIDE_NEW, new_pointee);
    bool gains = new.qualifiers & ~old.qualifiers, loses = old.qualifiers & ~new.qualifiers;
    if (equivalent(comparison, old.type, new.type, 0)) {
        if (role == ROLE_PARAMETER && !loses)
            return GIVEN(CONST_ADDED);
        return role == ROLE_RESULT && !gains ? GIVEN(CONVERTS) : 0;
    }
    if (role == ROLE_PARAMETER && is_void(new.type))
        return loses || old.type->kind == TYPE_FUNCTION ? 0 : GIVEN(CONVERTS);
    const Entity *target = definition(comparison, SIDE_OLD, old.type);
    bool opaque =
        target && (HAS(target, OPAQUE) || HAS(target, PRIVATE) || HAS(target, BEHIND_HANDLE));
    bool compiles = role == ROLE_PARAMETER ? !loses : !gains;
    if (compiles && (is_void(old.type) || (opaque && (role == ROLE_TYPEDEF || is_void(new.type)))))
        return GIVEN(OPAQUE_HANDLE);
    return 0;
}

static Circumstances between_elements(const Comparison *comparison, const Type *old,
                                      const Type *new) {
    if (types_equivalent(comparison, old, new))
        return GIVEN(STILL_COMPILES);
    bool are_numbers = arithmetic_of(peel(comparison, SIDE_OLD, old).type) &&
                       arithmetic_of(peel(comparison, SIDE_NEW, new).type);
    return are_numbers ? GIVEN(CONVERTS) : 0;
}

Circumstances type_change_circumstances(const Comparison *comparison, const Type *old_type,
                                        const Type *new_type, TypeRole role) {
    if (!old_type || !new_type)
        return 0;
    if (role == ROLE_PARAMETER) {
        old_type = decayed(comparison, SIDE_OLD, old_type);
        new_type = decayed(comparison, SIDE_NEW, new_type);
    }
    Peeled old = peel(comparison, SIDE_OLD, old_type), new = peel(comparison, SIDE_NEW, new_type);
    bool alike = stored_alike(comparison, old.type, new.type, 0);
    Circumstances given = alike ? GIVEN(SAME_REPRESENTATION) : 0;
    if (role >= ROLE_STORAGE && type_gains_const(comparison, old_type, new_type))
        return given;
    if (equivalent(comparison, old.type, new.type, 0))
        return given | GIVEN(CONVERTS);
    if (role == ROLE_RESULT && is_void(old.type))
        return arithmetic_of(new.type) || type_is_indirect(new.type) ? GIVEN(RESULT_ADDED)
                                                                     : GIVEN(CONVERTS);
    if (arithmetic_of(old.type) && arithmetic_of(new.type))
        return given | between_numbers(old.type, new.type, alike);
    if (old.type->kind == new.type->kind && type_is_indirect(old.type))
        return given | between_pointees(comparison, old.type->inner, new.type->inner, role);
    if (old.type->kind == TYPE_ARRAY && new.type->kind == TYPE_ARRAY)
        return given | between_elements(comparison, old.type->inner, new.type->inner);
    return given;
}

const Type *type_callback(const Comparison *comparison, Side side, const Type *type) {
    const Snapshot *release = comparison_side(comparison, side);
    type = snapshot_resolve_type(release, comparison->space, type);
    if (type && type->kind == TYPE_POINTER)
        type = snapshot_resolve_type(release, comparison->space, type->inner);
    return type && type->kind == TYPE_FUNCTION ? type : NULL;
}
