#include "db/history/mentions.h"

#include "db/names.h"
#include "db/spans.h"

void db_names_ending(Db *db, Str package, Str leaf, StrVec *names) {
    AUTO_VEC StrVec all = {0};
    names_with_leaf(db, leaf, &all);
    FOR_EACH (name, all) {
        RowId id = name_find(db, *name);
        if (SQL_NUMBER(db,
                       "SELECT 1 FROM series CROSS JOIN spans ON series = id WHERE package = ?"
                       " AND name = ? AND space IN " SPACE_IDS("'source', 'debug', 'using'"),
                       SQL_TEXT(package), SQL_INT(id)))
            VEC_PUSH(names, *name);
    }
    str_sort_unique(names);
}

void db_names_mentioning(Db *db, Str package, Str word, StrVec *names) {
    AUTO(rows_close) Rows series =
        SQL_QUERY(db, "SELECT id FROM series WHERE package = ?", SQL_TEXT(package));
    while (rows_next(&series)) {
        spans_names(db, row_number(&series, 0), SPACE_SOURCE, word, names);
        spans_names(db, row_number(&series, 0), SPACE_DEBUG, word, names);
    }
    str_sort_unique(names);
}
