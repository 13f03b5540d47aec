#include "signatures/model/entity.h"

#include <string.h>

#define AS_NAME(id, name, since) name,
#define AS_SPACE_NAME(id, name, namespace, evidence, since) name,
#define AS_NAMESPACE(id, name, namespace, evidence, since) namespace,
#define AS_EVIDENCE(id, name, namespace, evidence, since) evidence,

const char *const evidence_names[] = {"symbols", "dwarf", "headers", "python"};
const char *const space_names[] = {SPACES(AS_SPACE_NAME)};
const char *const space_namespaces[] = {SPACES(AS_NAMESPACE)};
const Evidence space_evidence[] = {SPACES(AS_EVIDENCE)};
const char *const entity_kind_names[] = {ENTITY_KINDS(AS_NAME)};
const char *const member_kind_names[] = {MEMBER_KINDS(AS_NAME)};
const char *const origin_names[] = {ORIGINS(AS_NAME)};

int name_index(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (*names[i] == *name && strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

Str tag_scope(void) {
    static Str scope;
    return scope ? scope : (scope = str_intern("tag"));
}

Str macro_scope(void) {
    static Str scope;
    return scope ? scope : (scope = str_intern("macro"));
}

Str module_scope(void) {
    static Str scope;
    return scope ? scope : (scope = str_intern("module"));
}

int entity_compare_keys(const Entity *left, const Entity *right) {
    if (left->space != right->space)
        return ORDER_OF(left->space, right->space);
    int order = str_compare(left->name, right->name);
    return order ? order : str_compare(left->scope, right->scope);
}

static bool member_equal(const Member *left, const Member *right) {
    return left->kind == right->kind && left->name == right->name && left->type == right->type &&
           left->value == right->value && left->offset == right->offset &&
           left->width == right->width && flags_equal(left->flags, right->flags);
}

bool members_equal(MemberList left, MemberList right) {
    for (size_t i = 0; i < left.count && left.count == right.count; i++)
        if (!member_equal(&left.items[i], &right.items[i]))
            return false;
    return left.count == right.count;
}

bool entity_equal(const Entity *left, const Entity *right) {
    if (left->space != right->space || left->kind != right->kind || left->name != right->name ||
        left->scope != right->scope || !flags_equal(left->flags, right->flags) ||
        left->owner != right->owner || left->type != right->type || left->value != right->value ||
        left->target != right->target || left->note != right->note || left->size != right->size ||
        left->alignment != right->alignment || left->file != right->file ||
        left->origin != right->origin || left->condition != right->condition ||
        left->least_gpu != right->least_gpu)
        return false;
    return members_equal(left->members, right->members);
}

/* Template parameters and bases come first, so a large class is not searched for them. */
static bool leads(MemberKind kind) {
    return kind == MEMBER_TEMPLATE_PARAMETER || kind == MEMBER_BASE;
}

MemberList members_of_kind(const Entity *entity, MemberKind kind) {
    MemberList found = {0};
    FOR_EACH (member, entity->members) {
        if (member->kind == kind && !found.count++)
            found.items = member;
        else if (member->kind != kind && (found.count || (leads(kind) && !leads(member->kind))))
            break;
    }
    return found;
}

const Member *entity_member(const Entity *entity, MemberKind kind, Str name) {
    FOR_EACH (member, entity->members)
        if (member->kind == kind && member->name == name)
            return member;
    return NULL;
}

Evidence entity_evidence(const Entity *entity) {
    if (entity->space != SPACE_UNREAD)
        return space_evidence[entity->space];
    int bit = entity->value ? name_index(evidence_names, EVIDENCE_COUNT, entity->value) : -1;
    return bit < 0 ? EVIDENCE_HEADERS : 1U << bit;
}

Origin entity_origin(const Entity *entity) {
    if (entity->origin != ORIGIN_USUAL)
        return entity->origin;
    if (entity_evidence(entity) & (EVIDENCE_SYMBOLS | EVIDENCE_DWARF))
        return ORIGIN_BINARY;
    if (entity->space == SPACE_OPERATOR)
        return ORIGIN_BINDING;
    /* Extractor 1 recorded no origins, so infer the origin from the file name. */
    if (entity->space != SPACE_PYTHON || !entity->file || ends_with(entity->file, ".py"))
        return ORIGIN_SOURCE;
    return ends_with(entity->file, ".pyi") ? ORIGIN_STUB : ORIGIN_BINDING;
}
