#include "signatures/resolve/c_types.h"

#include "signatures/model/builtin.h"
#include "signatures/model/cxx/names.h"
#include "signatures/resolve/c_lookup.h"
#include "signatures/resolve/c_scopes.h"
#include "signatures/resolve/presence.h"

#include <string.h>

enum { MOST_STEPS = 32 }; /* through typedefs and bases, which may loop in a damaged release */

/* What the rules of conversion tell apart. */
typedef enum Shape {
    SHAPE_UNKNOWN,
    SHAPE_VOID,
    SHAPE_NUMBER,
    SHAPE_ENUM,
    SHAPE_POINTER,
    SHAPE_RECORD
} Shape;

typedef struct Shaped {
    Shape shape;
    const Type *type;         /* plain */
    const Entity *definition; /* of an enum or record */
} Shaped;

/* Another package's typedef may have been read from a stand-in, so only the C library's count. */
static const Entity *typedef_named(const ReleaseView *release, Str name) {
    const Entity *entity = view_find(release, SPACE_SOURCE, name, NULL);
    if (!entity || entity->kind != ENTITY_TYPEDEF || !entity->type)
        return NULL;
    if (view_first(release, SPACE_VARIANT, name))
        return NULL; /* the build chooses what it stands for */
    bool is_standard = entity->type->kind == TYPE_BUILTIN && str_lower(name) == name;
    return !HAS(entity, FOREIGN) || is_standard ? entity : NULL;
}

static const Entity *tag_named(const ReleaseView *release, Str name) {
    const Entity *entity = view_find(release, SPACE_SOURCE, name, tag_scope());
    return entity && !HAS(entity, FOREIGN) ? entity : NULL;
}

static const Type *type_declared_as(const ReleaseView *release, Str name) {
    const Entity *macro = view_find(release, SPACE_SOURCE, name, macro_scope());
    name = macro && macro->target ? macro->target : name;
    if (macro && view_first(release, SPACE_VARIANT, macro->name))
        return NULL;
    if (typedef_named(release, name))
        return type_named(TYPE_TYPEDEF, name);
    const Entity *tag = tag_named(release, name);
    return tag ? type_named(tag->kind == ENTITY_ENUM    ? TYPE_ENUM
                            : tag->kind == ENTITY_UNION ? TYPE_UNION
                                                        : TYPE_STRUCT,
                            name)
               : NULL;
}

/* The C library's integers, for a release whose headers never mention them. */
static const Type *standard_integer(const char *name) {
    static const char *const integers[][2] = {
        {"int8_t", "signed char"},  {"uint8_t", "unsigned char"},
        {"int16_t", "short"},       {"uint16_t", "unsigned short"},
        {"int32_t", "int"},         {"uint32_t", "unsigned int"},
        {"int64_t", "long"},        {"uint64_t", "unsigned long"},
        {"size_t", "unsigned long"}};
    name += starts_with(name, "std::") ? strlen("std::") : 0;
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        if (str_equal(name, integers[i][0]))
            return type_builtin(integers[i][1]);
    return NULL;
}

const Type *c_type_named(const ReleaseView *release, Str written) {
    AUTO_VEC StrVec names = {0};
    c_declared_names(release, written, &names);
    const Type *type = type_declared_as(release, names.count ? names.items[0] : written);
    return type ? type : standard_integer(written);
}

const Type *c_plain_type(const ReleaseView *release, const Type *type) {
    for (int steps = 0; type && steps < MOST_STEPS; steps++) {
        const Entity *entity =
            type->kind == TYPE_TYPEDEF ? typedef_named(release, type->name) : NULL;
        if (entity)
            type = entity->type;
        else if (type->kind == TYPE_ARRAY)
            return type_indirect(TYPE_POINTER, type->inner);
        else if (type->kind == TYPE_QUALIFIED ||
                 (type_is_indirect(type) && type->kind != TYPE_POINTER))
            type = type->inner;
        else
            break;
    }
    return type;
}

static const Builtin *number_of(const Type *type) {
    const Builtin *builtin = type && type->kind == TYPE_BUILTIN ? builtin_find(type->name) : NULL;
    return builtin && builtin->arithmetic ? builtin : NULL;
}

const Type *c_arithmetic_result(const Type *left, const Type *right) {
    static const char *const by_rank[] = {
        "long double", "double",        "float", "unsigned long long",
        "long long",   "unsigned long", "long",  "unsigned int"};
    if (!number_of(right) || !number_of(left))
        return number_of(right) && left && left->kind == TYPE_POINTER ? left : NULL;
    for (size_t i = 0; i < COUNT_OF(by_rank); i++)
        if (str_equal(left->name, by_rank[i]) || str_equal(right->name, by_rank[i]))
            return type_builtin(by_rank[i]);
    return type_builtin("int");
}

/* A template's instance may be specialised in ways that are not stored. */
static Shaped shape_of(const ReleaseView *release, const Type *type) {
    Shaped shaped = {.type = c_plain_type(release, type)};
    if (!shaped.type)
        return shaped;
    const Entity *tag = type_is_tag(shaped.type) ? tag_named(release, shaped.type->name) : NULL;
    if (tag && !HAS(tag, UNREADABLE) && !HAS(tag, TEMPLATE) && !strchr(tag->name, '<'))
        return (Shaped){tag->kind == ENTITY_ENUM ? SHAPE_ENUM : SHAPE_RECORD, shaped.type, tag};
    shaped.shape = shaped.type->kind == TYPE_POINTER     ? SHAPE_POINTER
                   : number_of(shaped.type)              ? SHAPE_NUMBER
                   : shaped.type == type_builtin("void") ? SHAPE_VOID
                                                         : SHAPE_UNKNOWN;
    return shaped;
}

static const Map *classes_with_conversions(const ReleaseView *release) {
    Map *classes = &release->cache->converting_classes;
    AUTO_VEC StrVec names = {0};
    if (map_needs_filling(classes))
        release->access->list(release, SPACE_SOURCE, NULL, &names);
    FOR_EACH (name, names)
        if (strstr(*name, "::operator ") && cxx_parent(*name) &&
            view_first(release, SPACE_SOURCE, *name))
            map_add(classes, cxx_parent(*name));
    return classes;
}

/* Whether a member of this name may have been lost to a compile error. */
static bool may_hide(const ReleaseView *release, const Entity *record, const char *member) {
    return presence_of_missing_member(release, record, str_intern(member)) == PRESENCE_UNKNOWN;
}

/* Whether the record is `base` or may derive from it. With a NULL `base`: whether it or a base may
 * have a conversion function. */
static bool may_inherit(const ReleaseView *release, const Entity *record, const Entity *base,
                        int *steps) {
    if (record == base || ++*steps > MOST_STEPS)
        return true;
    if (!base && (HAS(record, OPAQUE) || may_hide(release, record, "operator") ||
                  map_has(classes_with_conversions(release), record->name)))
        return true;
    MemberList bases = members_of_kind(record, MEMBER_BASE);
    FOR_EACH (each, bases) {
        Shaped next = shape_of(release, each->type);
        if (next.shape != SHAPE_RECORD || may_inherit(release, next.definition, base, steps))
            return true;
    }
    return false;
}

static bool pointees_may_convert(const ReleaseView *release, const Type *from_pointer,
                                 const Type *to_pointer) {
    for (int level = 0; level < MOST_STEPS; level++) {
        Shaped from = shape_of(release, from_pointer->inner),
               to = shape_of(release, to_pointer->inner);
        if (!from.shape || !to.shape || (!level && to.shape == SHAPE_VOID))
            return true;
        if (from.shape == SHAPE_RECORD && to.shape == SHAPE_RECORD)
            return may_inherit(release, from.definition, to.definition, &(int){0});
        if (from.shape != SHAPE_POINTER || to.shape != SHAPE_POINTER)
            return from.type == to.type;
        from_pointer = from.type;
        to_pointer = to.type;
    }
    return true;
}

/* The conversions that need no constructor or conversion function. */
static bool converts_directly(const ReleaseView *release, CArgument argument, Shaped from,
                              Shaped to) {
    if (!from.shape || !to.shape)
        return true;
    switch (to.shape) {
    case SHAPE_NUMBER:
        return from.shape == SHAPE_NUMBER ||
               (from.shape == SHAPE_ENUM && !HAS(from.definition, SCOPED)) ||
               (from.shape == SHAPE_POINTER && to.type == type_builtin("bool"));
    case SHAPE_POINTER:
        return argument.is_null ||
               (from.shape == SHAPE_POINTER && pointees_may_convert(release, from.type, to.type));
    case SHAPE_RECORD:
        return from.shape == SHAPE_RECORD &&
               may_inherit(release, from.definition, to.definition, &(int){0});
    default:
        return from.type == to.type;
    }
}

static bool constructor_may_take(const ReleaseView *release, CArgument argument, Shaped from,
                                 const Entity *record) {
    const char *leaf = cxx_leaf(record->name);
    if (HAS(record, OPAQUE) || may_hide(release, record, leaf) ||
        c_class_uses(release, record->name, leaf) ||
        (!c_knows_usings(release) && members_of_kind(record, MEMBER_BASE).count))
        return true;
    AUTO_VEC EntityRefs constructors = {0};
    view_named(release, SPACE_SOURCE, cxx_join(record->name, leaf), &constructors);
    FOR_EACH (each, constructors) {
        MemberList parameters = members_of_kind(*each, MEMBER_PARAMETER);
        if (HAS(*each, UNREADABLE) || HAS(*each, VARIADIC))
            return true;
        if (parameters.count && c_arity(*each).least <= 1 && !HAS(*each, EXPLICIT) &&
            converts_directly(release, argument, from, shape_of(release, parameters.items->type)))
            return true;
    }
    return false;
}

bool c_may_convert(const ReleaseView *release, CArgument argument, const Type *parameter,
                   bool in_c) {
    Shaped from = shape_of(release, argument.type), to = shape_of(release, parameter);
    if (converts_directly(release, argument, from, to))
        return true;
    /* C only warns about mixing numbers and pointers, and a union may be transparent. */
    if (in_c &&
        ((from.shape != SHAPE_RECORD && to.shape != SHAPE_RECORD) || to.type->kind == TYPE_UNION))
        return true;
    return (to.shape == SHAPE_RECORD &&
            constructor_may_take(release, argument, from, to.definition)) ||
           (from.shape == SHAPE_RECORD && may_inherit(release, from.definition, NULL, &(int){0}));
}
