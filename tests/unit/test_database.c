#include "db/db.h"
#include "db/sql.h"
#include "support/path.h"
#include "support/scratch.h"
#include "tests/unit/releases.h"

#define PACKAGE "python k scope=module module\n"
#define F "python k.f function\n"
#define G "python k.g function\n"

static int open_database(void **state) {
    Db *db = NULL;
    Str folder = NULL;
    assert_no_error(scratch_create(NULL, &folder));
    assert_no_error(db_open(path_join(folder, "test.db"), DB_WRITE, &db));
    *state = db;
    return 0;
}

static int close_database(void **state) {
    Db *db = *state;
    db_close(&db);
    return 0;
}

static Error *try_adding(Db *db, const char *title, const char *body, unsigned extractor,
                         StoreAction *action) {
    AUTO(release_free) TestRelease release = {0};
    release_read_as(&release, title, "python", body, extractor);
    Receipt receipt;
    Error *error = db_add(db, &release.snapshot, false, &receipt);
    *action = receipt.action;
    return error;
}

static void add(Db *db, const char *title, const char *body) {
    StoreAction action;
    assert_no_error(try_adding(db, title, body, EXTRACTOR_VERSION, &action));
    assert_int_equal(action, STORE_ADDED);
}

/* "VERSION KIND" for each event, then what the answer doubts. */
static Str events_of(Db *db, const char *name) {
    AUTO(answer_free) Answer answer = {0};
    assert_no_error(db_when(db, &(Query){.text = S(name)}, &answer));
    AUTO(text_free) Text text = {0};
    FOR_EACH (match, answer.matches)
        FOR_EACH (event, match->events)
            text_printf(&text, "%s %s; ", event->version, rules[event->change.kind].kind);
    FOR_EACH (package, answer.stale)
        text_printf(&text, "stale %s; ", *package);
    FOR_EACH (word, answer.unknown_words)
        text_printf(&text, "unknown %s; ", *word);
    return text_intern(&text);
}

/* Asserts that there is no problem. */
static size_t count_stale(Db *db) {
    Verification verification = {0};
    db_verify(db, &verification);
    assert_int_equal(verification.problems.count, 0);
    return verification.stale;
}

static size_t refresh(Db *db) {
    size_t redone = 0;
    assert_no_error(db_refresh(db, &redone));
    return redone;
}

TEST(a_release_between_two_splits_their_history_and_removing_it_joins_them) {
    Db *db = *state;
    add(db, "k 3", PACKAGE F);
    add(db, "k 1", PACKAGE F);
    add(db, "k 2", PACKAGE);
    assert_string_equal(events_of(db, "k.f"), "2 function-removed; 3 function-added; ");
    AUTO_VEC Listing removed = {0};
    assert_no_error(db_remove(db, (Selection){S("k"), S("2"), NULL}, &removed));
    assert_string_equal(events_of(db, "k.f"), "");
    assert_int_equal(count_stale(db), 0);
}

TEST(a_release_loads_as_it_was_stored) {
    Db *db = *state;
    RELEASE(stored, "k 1", "python", PACKAGE F "  parameter a value=\"x y\" keyword-only\n");
    add(db, "k 2", PACKAGE F G);
    assert_no_error(db_add(db, &stored.snapshot, false, &(Receipt){0}));
    AUTO(snapshot_free) Snapshot loaded = {0};
    assert_no_error(db_load(db, S("k"), S("1"), NULL, &loaded));
    AUTO(text_free) Text before = {0};
    AUTO(text_free) Text after = {0};
    snapshot_write(&stored.snapshot, &before);
    snapshot_write(&loaded, &after);
    assert_string_equal(text_string(&after), text_string(&before));
}

TEST(stale_comparisons_are_named_until_they_are_redone) {
    Db *db = *state;
    add(db, "k 1", PACKAGE F);
    add(db, "k 2", PACKAGE);
    sql_script(db, "UPDATE comparisons SET diff_version = 1");
    assert_string_equal(events_of(db, "k.f"), "2 function-removed; stale k; ");
    assert_int_equal(count_stale(db), 1);
    assert_int_equal(refresh(db), 1);
    assert_string_equal(events_of(db, "k.f"), "2 function-removed; ");
    assert_int_equal(refresh(db), 0);
}

TEST(a_change_of_an_unknown_kind_is_left_out_and_named) {
    Db *db = *state;
    add(db, "k 1", PACKAGE F "  parameter a value=1\n");
    add(db, "k 2", PACKAGE F "  parameter a value=2\n");
    add(db, "k 3", PACKAGE);
    Str whole = events_of(db, "k.f");
    sql_script(db, "UPDATE change_types SET kind = 'novel'"
                   " WHERE id IN (SELECT type FROM change_texts WHERE member = 'a')");
    sql_forget(db);
    assert_string_equal(events_of(db, "k.f"), "3 function-removed; unknown novel; ");
    assert_int_equal(count_stale(db), 1);
    assert_int_equal(refresh(db), 1);
    assert_string_equal(events_of(db, "k.f"), whole);
}

TEST(a_later_extractor_adds_its_facts_to_the_same_release) {
    Db *db = *state;
    StoreAction action;
    static const char fuller[] = PACKAGE "python k.f function conditional\n";
    assert_no_error(try_adding(db, "k 1", PACKAGE F, 1, &action));
    assert_no_error(try_adding(db, "k 1", fuller, EXTRACTOR_VERSION, &action));
    assert_int_equal(action, STORE_UNCHANGED);
    assert_no_error(try_adding(db, "k 1", PACKAGE F, 1, &action));
    assert_int_equal(action, STORE_UNCHANGED);
    assert_int_equal(SQL_NUMBER(db, "SELECT extractor FROM releases"), EXTRACTOR_VERSION);
    assert_int_equal(count_stale(db), 0);
    assert_non_null(try_adding(db, "k 1", PACKAGE G, 1, &action));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(
            a_release_between_two_splits_their_history_and_removing_it_joins_them, open_database,
            close_database),
        cmocka_unit_test_setup_teardown(a_release_loads_as_it_was_stored, open_database,
                                        close_database),
        cmocka_unit_test_setup_teardown(stale_comparisons_are_named_until_they_are_redone,
                                        open_database, close_database),
        cmocka_unit_test_setup_teardown(a_change_of_an_unknown_kind_is_left_out_and_named,
                                        open_database, close_database),
        cmocka_unit_test_setup_teardown(a_later_extractor_adds_its_facts_to_the_same_release,
                                        open_database, close_database),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
