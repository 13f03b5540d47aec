#include "report/html/layout.h"

#include "signatures/diff/type_match.h"
#include "signatures/model/spell.h"

/* A change is named after the struct's typedef, if any, and the tag may differ between the
 * sides. */
static const Entity *record_of(const Snapshot *snapshot, const Change *change) {
    const Entity *alias = snapshot_find(snapshot, change->space, change->name, NULL);
    const Entity *record = snapshot_find(snapshot, change->space, change->name, tag_scope());
    if (!record && alias && alias->kind == ENTITY_TYPEDEF && alias->type) {
        const Type *type = snapshot_resolve_type(snapshot, change->space, alias->type);
        record = type_is_tag(type) ? snapshot_find_type(snapshot, change->space, type) : NULL;
    }
    bool is_known = record && entity_is_record(record) && record->size &&
                    !HAS(record, UNKNOWN_LAYOUT) && !HAS(record, UNREADABLE);
    return is_known ? record : NULL;
}

static bool takes_room(const Member *member) {
    return member->type &&
           (member->kind == MEMBER_FIELD || (member->kind == MEMBER_BASE && !HAS(member, VIRTUAL)));
}

static json_t *json_from_record(PageData *data, const DiffView *view, Side side,
                                const Entity *record) {
    const Comparison sides = {.old = view->old, .new = view->new, .space = record->space};
    json_t *fields = json_array();
    FOR_EACH (member, record->members) {
        if (!takes_room(member))
            continue;
        uint64_t bits = member->width ? member->width : 8 * type_size(&sides, side, member->type);
        Str spelling = member->kind == MEMBER_BASE ? member->name : spell_member(member);
        json_array_append_new(fields,
                              json_pack("[o, I, I]", PAGE_DATA_ROW(data, member->name, spelling),
                                        (json_int_t)member->offset, (json_int_t)bits));
    }
    return json_pack("[I, I, o]", (json_int_t)record->size, (json_int_t)record->alignment, fields);
}

json_t *html_layout(PageData *data, const DiffView *view, const Change *change) {
    if (!view->old || !view->new || (change->space != SPACE_SOURCE && change->space != SPACE_DEBUG))
        return NULL;
    const Entity *old = record_of(view->old, change), *new = record_of(view->new, change);
    if (!old || !new)
        return NULL;
    json_t *before = json_from_record(data, view, SIDE_OLD, old);
    json_t *after = json_from_record(data, view, SIDE_NEW, new);
    bool is_same = json_equal(before, after);
    json_t *layout = json_pack("[o, o]", before, after);
    if (is_same)
        json_decref(layout);
    return is_same ? NULL : layout;
}
