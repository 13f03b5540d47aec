#include "signatures/resolve/loader.h"
#include "tests/unit/releases.h"

static const char versioned[] =
    "library libk.so library value=libk.so.1 target=x86_64\n"
    "  defines V1\n"
    "  defines V2\n"
    "symbol first scope=libk.so@V1 function owner=libk.so value=V1 old-version\n"
    "symbol second scope=libk.so@V2 function owner=libk.so value=V2 old-version\n"
    "symbol plain scope=libk.so function owner=libk.so\n"
    "symbol table scope=libk.so@V2 variable owner=libk.so value=V2 size=16\n"
    "symbol state scope=libk.so@V2 variable owner=libk.so value=V2 size=4 thread-local\n"
    "library libside.so library value=libside.so.1\n"
    "symbol aside scope=libside.so function owner=libside.so\n";

/* For a program that needs libk.so.1. `other` may be NULL. */
static Cause bind(const TestRelease *release, const TestRelease *other, SymbolUse use) {
    AUTO(release_set_free) ReleaseSet set = {0};
    VEC_PUSH(&set.releases, &release->view);
    if (other)
        VEC_PUSH(&set.releases, &other->view);
    AUTO(loader_free) Loader loader = {.set = &set};
    Str needed = S("libk.so.1");
    loader_load(&loader, (StrList){&needed, 1});
    return loader_bind(&loader, use).verdict.cause;
}

TEST(versions_bind_as_in_glibc) {
    static const struct {
        const char *symbol, *node;
        bool is_new_link;
        Cause cause;
    } cases[] = {
        {"second", "V2", false, CAUSE_NONE},
        {"second", "V1", false, CAUSE_SYMBOL_MISSING},
        {"second", NULL, false, CAUSE_SYMBOL_MISSING},
        {"first", NULL, false, CAUSE_NONE},
        {"first", NULL, true, CAUSE_SYMBOL_MISSING},
        {"plain", "V1", false, CAUSE_NONE},
        {"table", NULL, true, CAUSE_NONE},
    };
    RELEASE(k, "k 1", "symbols", versioned);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SymbolUse use = {.symbol = S(cases[i].symbol),
                         .node = cases[i].node ? S(cases[i].node) : NULL,
                         .is_new_link = cases[i].is_new_link};
        assert_int_equal(bind(&k, NULL, use), cases[i].cause);
    }
}

TEST(a_variable_must_fit_its_copy_and_keep_its_kind) {
    RELEASE(k, "k 1", "symbols", versioned);
    SymbolUse use = {.symbol = S("table"), .type = SYMBOL_VARIABLE, .copied_size = 16};
    assert_int_equal(bind(&k, NULL, use), CAUSE_NONE);
    use.copied_size = 8;
    assert_int_equal(bind(&k, NULL, use), CAUSE_COPY_TOO_SMALL);
    use.copied_size = 32;
    assert_int_equal(cause_status(bind(&k, NULL, use)), USE_UNKNOWN);
    use = (SymbolUse){.symbol = S("state"), .type = SYMBOL_VARIABLE};
    assert_int_equal(bind(&k, NULL, use), CAUSE_SYMBOL_KIND);
    use.type = SYMBOL_THREAD_LOCAL;
    assert_int_equal(bind(&k, NULL, use), CAUSE_NONE);
}

TEST(only_loaded_libraries_count) {
    RELEASE(k, "k 1", "symbols", versioned);
    SymbolUse use = {.symbol = S("aside")};
    assert_int_equal(bind(&k, NULL, use), CAUSE_NOT_LOADED);
    assert_non_null(loader_bind_in_any(&k.view, use).definition);
}

TEST(needed_libraries_lead_into_other_packages) {
    RELEASE(k, "k 1", "symbols", "library libk.so library value=libk.so.1\n  needs libcore.so.2\n");
    RELEASE(core, "core 2", "symbols",
            "library libcore.so library value=libcore.so.2\n  needs libk.so.1\n"
            "symbol run scope=libcore.so function owner=libcore.so\n");
    assert_int_equal(bind(&k, &core, (SymbolUse){.symbol = S("run")}), CAUSE_NONE);
    assert_int_equal(bind(&k, &core, (SymbolUse){.symbol = S("walk")}), CAUSE_SYMBOL_MISSING);
}

TEST(an_unread_library_may_have_any_symbol) {
    RELEASE(k, "k 1", "symbols", "library libk.so library unreadable\n");
    assert_int_equal(bind(&k, NULL, (SymbolUse){.symbol = S("run")}), CAUSE_NO_EVIDENCE);
}

TEST(a_library_must_have_the_soname_and_the_processor) {
    RELEASE(k, "k 1", "symbols", versioned);
    assert_int_equal(loader_check_library(&k.view, S("libk.so.1"), S("x86_64")).cause, CAUSE_NONE);
    assert_int_equal(loader_check_library(&k.view, S("libk.so.2"), NULL).cause,
                     CAUSE_SONAME_MISSING);
    assert_int_equal(loader_check_library(&k.view, S("libk.so.1"), S("aarch64")).cause,
                     CAUSE_ARCHITECTURE);
    assert_int_equal(loader_check_library(&k.view, S("libz.so.1"), NULL).cause, CAUSE_NAME_MISSING);
}

TEST(a_library_without_nodes_satisfies_any_if_it_has_a_version_table) {
    RELEASE(k, "k 1", "symbols",
            "library a.so library\n  defines V1\n"
            "library b.so library\n  requires GLIBC_2.2.5 value=libc.so.6\n"
            "library c.so library\n");
    const Entity *libraries = k.snapshot.entities.items;
    assert_int_equal(loader_check_node(&libraries[0], S("V1")).cause, CAUSE_NONE);
    assert_int_equal(loader_check_node(&libraries[0], S("V2")).cause, CAUSE_NODE_MISSING);
    assert_int_equal(loader_check_node(&libraries[1], S("V2")).cause, CAUSE_NONE);
    assert_int_equal(loader_check_node(&libraries[2], S("V2")).cause, CAUSE_NODE_MISSING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_bind_as_in_glibc),
        cmocka_unit_test(a_variable_must_fit_its_copy_and_keep_its_kind),
        cmocka_unit_test(only_loaded_libraries_count),
        cmocka_unit_test(needed_libraries_lead_into_other_packages),
        cmocka_unit_test(an_unread_library_may_have_any_symbol),
        cmocka_unit_test(a_library_must_have_the_soname_and_the_processor),
        cmocka_unit_test(a_library_without_nodes_satisfies_any_if_it_has_a_version_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
