#include "db/signatures.h"

#include "db/names.h"
#include "db/pool.h"
#include "signatures/model/cxx/mangled.h"
#include "signatures/model/snapshot_format.h"

#include <string.h>

/* The notation escapes control characters, so these occur nowhere else. The views know them too. */
enum { PREFIX_MARK = 1, FILE_MARK = 2, PARENT_MARK = 3 };
static const char marks[] = {PREFIX_MARK, FILE_MARK, PARENT_MARK, 0};

static bool follows(const char *start, const char *at, const char *field) {
    size_t length = strlen(field);
    return (size_t)(at - start) >= length && memcmp(at - length, field, length) == 0;
}

/* This works on the text, so that words which this build does not know survive a merge. */
StoredSignature signature_store(Db *db, Str name, Str parent, const char *text) {
    AUTO(text_free) Text marked = {0};
    StoredSignature stored = {.parent = name_store(db, parent)};
    const char *first_end = strchrnul(text, '\n'), *copied = text;
    size_t prefix = name_prefix_length(name);
    for (const char *at = text; (at = strchr(at, '='));) {
        at += 1 + (at[1] == '"' && !follows(text, at, " file"));
        size_t length = 0;
        char mark = 0;
        if (at < first_end && follows(text, at, " file=")) {
            mark = FILE_MARK, length = (size_t)(first_end - at);
            stored.file = pool_piece(db, str_intern_n(at, length));
        } else if (at < first_end && parent && *parent && starts_with(at, parent)) {
            mark = PARENT_MARK, length = str_length(parent);
        } else if (at < first_end && !stored.parent && follows(text, at, " target=") &&
                   is_mangled(at)) {
            mark = PARENT_MARK, length = strcspn(at, " \n");
            stored.parent = -name_store(db, str_intern_n(at, length));
        } else if (prefix && strncmp(at, name, prefix) == 0 &&
                   (at[prefix] == '.' || follows(text, at, " owner="))) {
            mark = PREFIX_MARK, length = prefix;
        }
        if (mark) {
            text_add_n(&marked, copied, (size_t)(at - copied));
            text_add_char(&marked, mark);
            copied = at += length;
        }
    }
    text_add(&marked, copied);
    stored.text = pool_text(db, text_string(&marked), "\n");
    return stored;
}

/* Returns whether the piece has marks. */
static bool add_piece(Db *db, const char *name, StoredSignature stored, RowId piece, Text *text) {
    const char *line = pool_text_of(db, piece), *at = line;
    for (const char *mark; at && (mark = strpbrk(at, marks)); at = mark + 1) {
        text_add_n(text, at, (size_t)(mark - at));
        const char *value = *mark == PREFIX_MARK ? name
                            : *mark == FILE_MARK ? pool_text_of(db, stored.file)
                                                 : name_load(db, id_magnitude(stored.parent));
        if (value)
            text_add_n(text, value,
                       *mark == PREFIX_MARK ? name_prefix_length(name) : str_length(value));
    }
    if (at)
        text_add(text, at);
    return at != line;
}

void signature_load_text(Db *db, const char *name, StoredSignature stored, Text *text) {
    AUTO_VEC RowIdVec pieces = {0};
    text_truncate(text, 0);
    pool_pieces_of(db, stored.text, &pieces);
    FOR_EACH (piece, pieces)
        add_piece(db, name, stored, *piece, text);
}

static Error *add_member(Db *db, Str name, StoredSignature stored, RowId piece,
                         MemberVec *members) {
    const MapValue *known = map_find_id(&db->known.members, piece);
    if (known) {
        VEC_PUSH(members, *(const Member *)known->constant);
        return NULL;
    }
    AUTO(text_free) Text text = {0};
    AUTO_VEC MemberVec parsed = {0};
    text_add(&text, entity_kind_names[ENTITY_FUNCTION]); /* any kind would do */
    bool has_marks = add_piece(db, name, stored, piece, &text);
    TRY(signature_parse(text_string(&text), &(Entity){0}, &parsed));
    if (parsed.count != 1)
        return error_new("damaged signature: a line holds no member");
    if (!has_marks)
        map_slot(&db->known.members, (uintptr_t)piece)->constant =
            arena_copy(&db->known.arena, parsed.items, sizeof(Member));
    VEC_PUSH(members, parsed.items[0]);
    return NULL;
}

Error *signature_load(Db *db, StoredSignature stored, Entity *entity, MemberVec *members) {
    AUTO_VEC RowIdVec pieces = {0};
    AUTO(text_free) Text first = {0};
    AUTO_VEC MemberVec none = {0};
    pool_pieces_of(db, stored.text, &pieces);
    if (pieces.count)
        add_piece(db, entity->name, stored, pieces.items[0], &first);
    TRY(signature_parse(text_string(&first), entity, members ? members : &none));
    if (!members)
        return NULL;
    for (size_t i = 1; i < pieces.count; i++)
        TRY(add_member(db, entity->name, stored, pieces.items[i], members));
    entity->members = (MemberList){members->items, members->count};
    return NULL;
}
