#include "db/history/holders.h"

#include "db/names.h"
#include "db/pool.h"
#include "db/spans.h"

#include <string.h>

enum { AS_FIELD = 1, AS_PARAMETER = 2 };

static bool declares(const char *line, size_t size, MemberKind kind, Str member) {
    const char *const parts[] = {"\n  ", member_kind_names[kind], " ", member};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t length = strlen(parts[i]);
        if (size < length || memcmp(line, parts[i], length) != 0)
            return false;
        line += length;
        size -= length;
    }
    return !size || *line == ' ';
}

static size_t role_of(const char *line, size_t size, const void *member) {
    if (*line != '\n')
        return 0;
    return declares(line, size, MEMBER_FIELD, member)       ? AS_FIELD
           : declares(line, size, MEMBER_PARAMETER, member) ? AS_PARAMETER
                                                            : 0;
}

static StrList sorted_list(StrVec *names, Arena *arena) {
    str_sort_unique(names);
    return str_vec_keep(names, arena);
}

static Holders find_holders(Db *db, Str member, Arena *arena) {
    AUTO(map_free) Map roles_by_id = {0};
    AUTO_VEC StrVec of_field = {0};
    AUTO_VEC StrVec of_parameter = {0};
    pool_scan(db, role_of, member, &roles_by_id);
    AUTO(rows_close) Rows spans =
        SQL_QUERY(db, "SELECT signature, name FROM spans WHERE " IS_API_SPAN);
    while (roles_by_id.count && rows_next(&spans)) {
        size_t roles = pool_bits_of(&roles_by_id, row_number(&spans, 0));
        Str name = roles ? row_name(&spans, 1) : NULL;
        if (name && (roles & AS_FIELD))
            VEC_PUSH(&of_field, name);
        if (name && (roles & AS_PARAMETER))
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
