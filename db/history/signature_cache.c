#include "db/history/signature_cache.h"

#include "signatures/model/snapshot_format.h"

#include <string.h>

enum { LOOK_AHEAD = 16 }; /* past this many removed members, the rest is simply parsed */

static size_t line_length(const char *line_break) {
    return (size_t)(strchrnul(line_break + 1, '\n') - line_break);
}

/* The member of the last signature that has this line, at or soon after `*next`; or NULL. */
static const Member *recall(const SignatureCache *last, const char *line, size_t length,
                            size_t *next) {
    for (size_t i = *next; i < last->members.count && i < *next + LOOK_AHEAD; i++) {
        MemberLine known = last->lines.items[i];
        if (known.length == length &&
            memcmp(last->signature.bytes + known.start, line, length) == 0) {
            *next = i + 1;
            return &last->members.items[i];
        }
    }
    return NULL;
}

static void remember(SignatureCache *last, const char *signature, MemberList members) {
    text_truncate(&last->signature, 0);
    text_add(&last->signature, signature);
    last->lines.count = 0;
    for (const char *at = strchrnul(signature, '\n'); *at; at += VEC_LAST(last->lines).length)
        VEC_PUSH(&last->lines, (MemberLine){(size_t)(at - signature), line_length(at)});
    last->members = members;
}

Error *signature_cache_parse(SignatureCache *last, const char *signature, Arena *arena,
                             Entity *entity) {
    AUTO_VEC VEC(const Member *) recalled = {0};
    AUTO(text_free) Text news = {0}; /* the signature without its cached lines */
    const char *at = strchrnul(signature, '\n');
    text_add_n(&news, signature, (size_t)(at - signature));
    size_t unknown = 0;
    for (size_t next = 0, length = 0; *at; at += length) {
        length = line_length(at);
        VEC_PUSH(&recalled, recall(last, at, length, &next));
        if (!VEC_LAST(recalled)) {
            text_add_n(&news, at, length);
            unknown++;
        }
    }
    AUTO_VEC MemberVec parsed = {0};
    TRY(signature_parse(text_string(&news), entity, &parsed));
    if (parsed.count != unknown)
        return error_new("damaged signature: a line holds no member");
    Member *members = recalled.count ? arena_alloc(arena, recalled.count * sizeof *members) : NULL;
    for (size_t i = 0, taken = 0; i < recalled.count; i++)
        members[i] = recalled.items[i] ? *recalled.items[i] : parsed.items[taken++];
    entity->members = (MemberList){members, recalled.count};
    remember(last, signature, entity->members);
    return NULL;
}

void signature_cache_free(SignatureCache *last) {
    text_free(&last->signature);
    VEC_FREE(&last->lines);
}
