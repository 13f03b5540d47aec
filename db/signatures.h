/* Stores a signature's text so that equal parts are shared: each line is a piece of the pool, and
 * marks stand for what the span tells anyway, so that methods of different classes have one text.
 */
#pragma once

#include "db/sql.h"

typedef struct StoredSignature {
    RowId text, file; /* contents */
    RowId parent; /* a name; if negative, a declaration's symbol instead, which is not indexed */
} StoredSignature;

/* `name` is the entity's, `parent` its span_parent, and `text` as signature_write gives it. */
StoredSignature signature_store(Db *db, Str name, Str parent, const char *text);

/* Replaces `text` with what was stored. */
void signature_load_text(Db *db, const char *name, StoredSignature stored, Text *text);

/* Like signature_parse, for an entity that has its name. Each distinct member is parsed once.
 * Without `members`, only the first line is read. */
MUST_CHECK Error *signature_load(Db *db, StoredSignature stored, Entity *entity,
                                 MemberVec *members);

/* Reads the columns `signature`, `file` and `parent`, of which this is the first. */
static inline StoredSignature row_signature(const Rows *rows, int column) {
    return (StoredSignature){row_number(rows, column), row_number(rows, column + 1),
                             row_number(rows, column + 2)};
}
