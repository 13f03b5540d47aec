/*
 * A diff is a list of passes, each of which records facts:
 *
 *   1. libraries      pair them; sonames, dependencies, platform floors, GPU code
 *   2. symbols        what the loader finds, version nodes included
 *   3. headers        which can be included
 *   4. declarations   from headers, then from DWARF. A declaration's finding takes over that of
 *                     its symbol, and a type's finding lists the functions that reach it
 *   5. python         what each import path leads to; see python/names.c
 *   6. operators      their schemas, from source and then from binaries
 *   7. classify       the table of rules says what each fact breaks
 */
#include "signatures/diff/cxx/passes.h"
#include "signatures/operator.h"

static void forget_space(Comparison *comparison) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        map_free(&comparison->user_names[side]);
        map_free(&comparison->aliases[side]);
        map_free(&comparison->enum_facts[side]);
    }
    map_free(&comparison->renamed_tags);
    map_free(&comparison->former_tags);
    map_free(&comparison->additions);
    map_free(&comparison->held_by_value);
    map_free(&comparison->pointer_uses);
    map_free(&comparison->sized_by_macros);
    map_free(&comparison->enumerators_by_value);
    map_free(&comparison->moves);
    map_free(&comparison->cxx.renamed_parameters);
    map_free(&comparison->cxx.causes);
    map_free(&comparison->cxx.passed_whole);
    map_free(&comparison->cxx.free_operators);
    VEC_FREE(&comparison->cxx.effects);
    VEC_FREE(&comparison->cxx.retargets);
    arena_free(&comparison->scratch);
}

static void comparison_free(Comparison *comparison) {
    map_free(&comparison->libraries);
    map_free(&comparison->former_libraries);
    map_free(&comparison->symbol_changes);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        VEC_FREE(&comparison->unmatched[side]);
        map_free(&comparison->doubts[side]);
        includes_free(&comparison->includes[side]);
        for (Space space = 0; space < SPACE_COUNT; space++)
            map_free(&comparison->contents[side][space]);
    }
    arena_free(&comparison->arena);
}

static void compare_space(Comparison *comparison, Space space) {
    size_t first = comparison->diff->changes.count;
    comparison->space = space;
    learn_names(comparison);
    index_additions(comparison);
    find_retargets(comparison);
    find_structs_held_by_value(comparison);
    compare_declarations(comparison);
    fold_effects(comparison);
    list_affected(comparison, first);
    forget_space(comparison);
}

/* Such a change in a header cannot be what DWARF shows as a break of the same name. */
static bool leaves_code_alone(ChangeKind kind) {
    return kind == CHANGE_DEPRECATION_ADDED || kind == CHANGE_DEPRECATION_REMOVED ||
           kind == CHANGE_PARAMETER_RENAMED || kind == CHANGE_DECLARATION_MOVED;
}

/*
 * Where headers declare a name, they speak for it. DWARF adds only a binary break that they did
 * not show, as when the library was built with other flags than its users are.
 */
static void drop_repeats_of_headers(Comparison *comparison, size_t first) {
    ChangeVec *changes = &comparison->diff->changes;
    AUTO(map_free) Map reported = {0};
    AUTO(map_free) Map explained = {0};
    size_t kept = first;
    for (size_t i = 0; i < changes->count; i++) {
        Change *change = &changes->items[i];
        if (i < first) {
            if (change->space == SPACE_SOURCE)
                map_add(&reported, change->name);
            if (change->space == SPACE_SOURCE && !leaves_code_alone(change->kind))
                map_add(&explained, change->name);
            continue;
        }
        bool breaks = rules_classify(change->kind, change->circumstances) & IMPACT_BINARY;
        bool declared = snapshot_named(comparison->old, SPACE_SOURCE, change->name).count ||
                        snapshot_named(comparison->new, SPACE_SOURCE, change->name).count;
        Str template_name = cxx_without_arguments(change->name);
        const Map *told = breaks ? &explained : &reported;
        bool repeats = map_has(told, change->name) || map_has(told, change->owner);
        if (template_name != change->name && map_has(told, template_name))
            continue;
        /* What the new headers no longer declare is the implementation's own business. */
        EntityList now = snapshot_named(comparison->new, SPACE_DEBUG, change->name);
        if (now.count && HAS(now.items, UNDECLARED))
            change->is_public = false;
        if (!declared || (!repeats && breaks) || (!repeats && !change->is_public))
            changes->items[kept++] = *change;
    }
    changes->count = kept;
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
    if (side == SIDE_NEW && diff->evidence && here->release.extractor != other->extractor)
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

void diff_snapshots(const Snapshot *old, const Snapshot *new, Diff *diff) {
    AUTO(member_index_free) MemberIndex members = {0};
    AUTO(comparison_free) Comparison comparison = {.old = old,
                                                   .new = new,
                                                   .diff = diff,
                                                   .includes = {{.release = old}, {.release = new}},
                                                   .members = &members};
    diff->old = old->release;
    diff->new = new->release;
    diff->evidence = old->release.evidence & new->release.evidence;
    if (diff->evidence & EVIDENCE_SYMBOLS) {
        compare_libraries(&comparison);
        compare_gpu_code(&comparison);
        compare_extension_modules(&comparison);
        compare_symbols(&comparison);
    }
    if (diff->evidence & EVIDENCE_HEADERS) {
        compare_headers(&comparison);
        compare_space(&comparison, SPACE_SOURCE);
    }
    if (diff->evidence & EVIDENCE_DWARF) {
        size_t first = diff->changes.count;
        compare_space(&comparison, SPACE_DEBUG);
        if (diff->evidence & EVIDENCE_HEADERS)
            drop_repeats_of_headers(&comparison, first);
    }
    compare_processors(&comparison);
    if (diff->evidence & EVIDENCE_PYTHON)
        compare_python(&comparison);
    compare_operators(&comparison);
    FOR_EACH (change, diff->changes) {
        change->impact = rules_classify(change->kind, change->circumstances);
        /* Python and operators are called by name: nothing is built against them. */
        if (change->space == SPACE_PYTHON || space_has_operators(change->space))
            change->impact &= ~(unsigned)IMPACT_BINARY;
    }
    VEC_SORT(&diff->changes, change_compare);
    collect_gaps(&comparison, SIDE_OLD);
    collect_gaps(&comparison, SIDE_NEW);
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
