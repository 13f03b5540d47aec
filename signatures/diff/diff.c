/*
 * A diff is a list of passes, each of which records facts:
 *
 *   1. libraries      pair them; sonames, dependencies, platform floors, GPU code
 *   2. symbols        what the loader finds, version nodes included
 *   3. headers        which can be included
 *   4. declarations   from headers, then from DWARF. A symbol's change is folded under its
 *                     declaration's, and a type's change lists the functions that use the type
 *   5. architectures  built-in types that differ between processors
 *   6. python         what each import path leads to; see python/names.c
 *   7. operators      their schemas, from source and then from binaries
 *   8. classify       the table of rules says what each fact breaks
 *   9. fold           consequences go under their causes; see folding.h
 */
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/downgrade.h"

typedef struct PassState {
    void (*open)(Comparison *), (*close)(Comparison *);
} PassState;

static const PassState for_whole_diff[] = {
    {folding_open, folding_close},
    {libraries_open, libraries_close},
    {symbols_open, symbols_close},
    {headers_open, headers_close},
};

static const PassState for_each_space[] = {
    {naming_open, naming_close},       {hints_open, hints_close},
    {aliases_open, aliases_close},     {guards_open, guards_close},
    {constants_open, constants_close}, {cxx_causes_open, cxx_causes_close},
    {overloads_open, overloads_close}, {triviality_open, triviality_close},
};

static void compare_space(Comparison *comparison, Space space) {
    size_t first = comparison->diff->changes.count;
    comparison->space = space;
    for (size_t i = 0; i < COUNT_OF(for_each_space); i++)
        for_each_space[i].open(comparison);
    compare_declarations(comparison);
    match_cxx_causes(comparison);
    list_affected(comparison, first);
    for (size_t i = 0; i < COUNT_OF(for_each_space); i++)
        for_each_space[i].close(comparison);
    arena_free(&comparison->scratch);
}

/* Drops the DWARF changes, from index `first` on, that repeat the headers' changes. For a name that
 * headers declare, DWARF adds only a binary break that the headers did not show, as when the
 * library was built with different flags from its users. */
static void drop_repeats_of_headers(Comparison *comparison, size_t first) {
    ChangeVec *changes = &comparison->diff->changes;
    AUTO(map_free) Map reported = {0};
    AUTO(map_free) Map explained = {0};

    for (size_t i = 0; i < changes->count; i++) {
        Change *change = &changes->items[i];
        if (i < first) {
            if (change->space == SPACE_SOURCE)
                map_add(&reported, change->name);
            if (change->space == SPACE_SOURCE && !rule_has(change->kind, RULE_SAME_CODE))
                map_add(&explained, change->name);
            continue;
        }
        bool breaks = rules_classify(change->kind, change->circumstances) & IMPACT_BINARY;
        bool declared = snapshot_named(comparison->old, SPACE_SOURCE, change->name).count ||
                        snapshot_named(comparison->new, SPACE_SOURCE, change->name).count;
        Str template_name = cxx_without_arguments(change->name);
        const Map *told = breaks ? &explained : &reported;
        bool repeats = map_has(told, change->name) || map_has(told, change->owner);
        bool is_instance = template_name != change->name && map_has(told, template_name);
        /* A name that the new headers do not declare is an implementation detail. */
        EntityList now = snapshot_named(comparison->new, SPACE_DEBUG, change->name);
        if (now.count && HAS(now.items, UNDECLARED))
            change->is_public = false;
        Str original = is_instance                   ? template_name
                       : map_has(told, change->name) ? change->name
                                                     : change->owner;
        if (is_instance || (declared && (repeats || (!breaks && change->is_public))))
            drop_as_repeat(comparison, change,
                           (CauseName){.space = SPACE_SOURCE, .name = original});
    }
}

static void add_gap(Diff *diff, Side side, Evidence evidence, Str subject, const char *reason) {
    VEC_PUSH(&diff->gaps, (DiffGap){side, {evidence, subject, str_intern(reason)}});
}

static void note_lost_debug_info(const Comparison *comparison, Side side) {
    AUTO(map_free) Map described = {0};
    const Snapshot *here = comparison_side(comparison, side);
    FOR_EACH (entity, here->spaces[SPACE_DEBUG])
        if (entity->owner)
            map_add(&described, entity->owner);
    FOR_EACH (entity, comparison_side(comparison, !side)->spaces[SPACE_DEBUG])
        if (entity->owner && snapshot_find(here, SPACE_LIBRARY, entity->owner, NULL) &&
            map_add(&described, entity->owner))
            add_gap(comparison->diff, side, EVIDENCE_DWARF, entity->owner,
                    "it has no debug info, so its types were not compared");
}

static void collect_gaps(const Comparison *comparison, Side side) {
    static const char *const missing[EVIDENCE_COUNT] = {
        "it has no libraries, so symbols were not compared",
        "it has no debug info, so the other release's was not used",
        "it has no headers, so the other release's were not compared",
        "it has no Python source, so the other release's was not compared",
    };
    Diff *diff = comparison->diff;
    const Snapshot *here = comparison_side(comparison, side);
    const Release *other = &comparison_side(comparison, !side)->release;
    for (unsigned bit = 0; bit < EVIDENCE_COUNT; bit++)
        if (other->evidence & ~here->release.evidence & (1U << bit))
            add_gap(diff, side, 1U << bit, NULL, missing[bit]);
    if (diff->evidence & EVIDENCE_DWARF)
        note_lost_debug_info(comparison, side);
    if (side == SIDE_NEW && diff->changes.count && diff->old.extractor != diff->new.extractor)
        add_gap(diff, side, 1U << __builtin_ctz(diff->evidence), NULL,
                "another version of sigtrail read it, which may cause differences");
    if (side == SIDE_NEW && (diff->evidence & EVIDENCE_HEADERS) &&
        here->release.parse_flags != other->parse_flags)
        add_gap(diff, side, EVIDENCE_HEADERS, NULL,
                "its headers were read with other flags, which may cause differences");
    if (side == SIDE_NEW && (diff->evidence & EVIDENCE_HEADERS) &&
        here->release.parser != other->parser)
        add_gap(diff, side, EVIDENCE_HEADERS, NULL,
                "another libclang read its headers, so template arguments were not compared");
    FOR_EACH (gap, here->gaps)
        VEC_PUSH(&diff->gaps, (DiffGap){side, *gap});
}

static void run_passes(Comparison *comparison) {
    Diff *diff = comparison->diff;
    if (diff->evidence & EVIDENCE_SYMBOLS) {
        compare_libraries(comparison);
        compare_gpu_code(comparison);
        compare_extension_modules(comparison);
        compare_symbols(comparison);
    }
    if (diff->evidence & EVIDENCE_HEADERS) {
        compare_headers(comparison);
        compare_space(comparison, SPACE_SOURCE);
    }
    if (diff->evidence & EVIDENCE_DWARF) {
        size_t first = diff->changes.count;
        compare_space(comparison, SPACE_DEBUG);
        if (diff->evidence & EVIDENCE_HEADERS)
            drop_repeats_of_headers(comparison, first);
    }
    compare_architectures(comparison);
    if (diff->evidence & EVIDENCE_PYTHON)
        compare_python(comparison);
    compare_operators(comparison);
    FOR_EACH (change, diff->changes)
        change_classify(change);
    fold_changes(comparison);
}

void diff_snapshots(const Snapshot *old, const Snapshot *new, Diff *diff) {
    diff->old = old->release;
    diff->new = new->release;
    diff->evidence = old->release.evidence & new->release.evidence;
    AUTO(snapshot_free) Snapshot downgraded = {0}; /* used for the side with the later extractor */
    old = snapshot_as_of(old, diff->new.extractor, &downgraded);
    new = snapshot_as_of(new, diff->old.extractor, &downgraded);
    AUTO(member_index_free) MemberIndex members = {0};
    AUTO(view_cache_free) ViewCache old_cache = {0};
    AUTO(view_cache_free) ViewCache new_cache = {0};
    Comparison comparison = {
        .old = old,
        .new = new,
        .views = {view_of_snapshot(old, &old_cache), view_of_snapshot(new, &new_cache)},
        .diff = diff,
        .members = &members};
    for (size_t i = 0; i < COUNT_OF(for_whole_diff); i++)
        for_whole_diff[i].open(&comparison);
    run_passes(&comparison);
    VEC_SORT(&diff->changes, change_compare);
    collect_gaps(&comparison, SIDE_OLD);
    collect_gaps(&comparison, SIDE_NEW);
    for (size_t i = 0; i < COUNT_OF(for_whole_diff); i++)
        for_whole_diff[i].close(&comparison);
}

void diff_free(Diff *diff) {
    VEC_FREE(&diff->changes);
    VEC_FREE(&diff->gaps);
    arena_free(&diff->arena);
}

Severity diff_verdict(const Diff *diff) {
    FOR_EACH (change, diff->changes)
        if (change_is_listed(change, false) && !change->accepted)
            return change_severity(change);
    return SEVERITY_NONE;
}
