#include "db/history/holders.h"

#include "db/pool.h"
#include "db/spans.h"

#include <string.h>

enum { AS_FIELD = 1, AS_PARAMETER = 2 };

static bool follows_kind(const char *signature, const char *name, MemberKind kind) {
    const char *line = memrchr(signature, '\n', (size_t)(name - signature));
    const char *word = line ? line + strlen("\n  ") : name;
    size_t length = strlen(member_kind_names[kind]);
    return word + length + 1 == name && memcmp(word, member_kind_names[kind], length) == 0;
}

/* Returns AS_FIELD and AS_PARAMETER bits for the ways in which the signature has the member. */
static size_t roles_in(const char *signature, size_t size, Str member) {
    const char *end = signature + size;
    size_t length = str_length(member), roles = 0;
    for (const char *at = signature; (at = memmem(at, (size_t)(end - at), member, length));) {
        const char *name = at;
        at += length;
        if (at < end && *at != ' ' && *at != '\n')
            continue;
        roles |= follows_kind(signature, name, MEMBER_FIELD) ? AS_FIELD : 0;
        roles |= follows_kind(signature, name, MEMBER_PARAMETER) ? AS_PARAMETER : 0;
    }
    return roles;
}

/* Scans in C, because SQLite's text search is several times slower. */
static void scan_signatures(Db *db, Str member, Map *roles_by_id) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT id, bytes FROM contents");
    while (rows_next(&rows)) {
        const char *bytes = row_blob(&rows, 1);
        size_t roles = bytes ? roles_in(bytes, row_size(&rows, 1), member) : 0;
        if (roles)
            map_slot(roles_by_id, (uintptr_t)row_number(&rows, 0))->number = roles;
    }
}

static StrList sorted_list(StrVec *names, Arena *arena) {
    str_sort_unique(names);
    return str_vec_keep(names, arena);
}

static Holders find_holders(Db *db, Str member, Arena *arena) {
    AUTO(map_free) Map roles_by_id = {0};
    AUTO_VEC StrVec of_field = {0};
    AUTO_VEC StrVec of_parameter = {0};
    scan_signatures(db, member, &roles_by_id);
    AUTO(rows_close) Rows spans =
        SQL_QUERY(db, "SELECT signature, name FROM spans WHERE " IS_API_SPAN);
    while (roles_by_id.count && rows_next(&spans)) {
        const MapValue *roles = map_find(&roles_by_id, (uintptr_t)row_number(&spans, 0));
        Str name = roles ? pool_name_of(db, row_number(&spans, 1)) : NULL;
        if (name && (roles->number & AS_FIELD))
            VEC_PUSH(&of_field, name);
        if (name && (roles->number & AS_PARAMETER))
            VEC_PUSH(&of_parameter, name);
    }
    return (Holders){sorted_list(&of_field, arena), sorted_list(&of_parameter, arena)};
}

Holders lookup_holders(Lookup *lookup, Str member) {
    const Holders *known = map_get(&lookup->holders_by_member, member);
    if (known)
        return *known;
    Arena *arena = &lookup->answer->arena;
    Holders holders = find_holders(lookup->db, member, arena);
    map_put(&lookup->holders_by_member, member, arena_copy(arena, &holders, sizeof holders));
    return holders;
}
