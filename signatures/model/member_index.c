#include "signatures/model/member_index.h"

/* Up to this many members, a scan is faster than a table. */
enum { MOST_SCANNED = 64 };

/* A table pays for itself after about this many scans. */
enum { SCANS_BEFORE_TABLE = 16 };

_Static_assert(MEMBER_KIND_COUNT <= sizeof(Entity), "an address plus a kind must be unique");

static Map table_of(const Entity *entity, MemberKind kind) {
    Map table = {0};
    FOR_EACH (member, entity->members)
        if (member->kind == kind && member->name && !map_has(&table, member->name))
            map_put(&table, member->name, member);
    return table;
}

const Member *member_index_find(MemberIndex *index, const Entity *entity, MemberKind kind,
                                Str name) {
    if (entity->members.count <= MOST_SCANNED)
        return entity_member(entity, kind, name);
    uintptr_t key = (uintptr_t)entity + kind;
    if (map_slot(&index->questions, key)->number++ < SCANS_BEFORE_TABLE)
        return entity_member(entity, kind, name);
    size_t *number = &map_slot(&index->numbers, key)->number;
    if (!*number || !index->tables.items) {
        VEC_PUSH(&index->tables, table_of(entity, kind));
        *number = index->tables.count;
    }
    return map_get(&index->tables.items[*number - 1], name);
}

void member_index_free(MemberIndex *index) {
    FOR_EACH (table, index->tables)
        map_free(table);
    VEC_FREE(&index->tables);
    map_free(&index->numbers);
    map_free(&index->questions);
}
