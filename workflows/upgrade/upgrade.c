/* Packages are compared one at a time. Of each, only what the resolver needs stays in memory, and
 * the user's code and the new stack's packages are then put to the resolver in turn. */
#include "workflows/upgrade/upgrade.h"

#include "packages/metadata.h"
#include "support/console.h"
#include "workflows/stack_reader.h"
#include "workflows/stored_bases.h"
#include "workflows/upgrade/bundled.h"
#include "workflows/upgrade/health.h"
#include "workflows/upgrade/pairing.h"
#include "workflows/upgrade/uses.h"

typedef struct StackComparison {
    const UpgradeRequest *request;
    Upgrade *upgrade;
    Stack stacks[2];
    StackReader readers[2];
    PackagePairs pairs; /* one for each of the upgrade's packages */
    ConsumerUses own;
    Snapshot *kept; /* two for each pair */
    UseCheck check;
} StackComparison;

static void comparison_free(StackComparison *comparison) {
    use_check_free(&comparison->check);
    for (size_t i = 0; comparison->kept && i < 2 * comparison->pairs.count; i++)
        snapshot_free(&comparison->kept[i]);
    memory_release(&comparison->kept);
    consumer_uses_free(&comparison->own);
    VEC_FREE(&comparison->pairs);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        stack_reader_free(&comparison->readers[side]);
        stack_free(&comparison->stacks[side]);
    }
}

static Error *read_own_code(const UpgradeRequest *request, ConsumerUses *own, Upgrade *upgrade) {
    AUTO_VEC GapVec gaps = {0};
    upgrade->has_consumer = request->consumers.count > 0;
    own->consumer.excluded = request->excluded;
    TRY(consumer_uses_read(own, request->consumers, &gaps));
    FOR_EACH (gap, gaps) {
        gap->reason = str_format("in the consumer: %s", gap->reason);
        VEC_PUSH(&upgrade->gaps, (DiffGap){SIDE_OLD, *gap, .is_unread = true});
    }
    return NULL;
}

static Error *compare(const Snapshot *old, const Snapshot *new, const UpgradeRequest *request,
                      PackageUpgrade *result) {
    TRY(diff_in_scope(old, new, request->scope, &result->diff));
    TRY(diff_consult_stored_bases(request->load->database, new, &result->diff));
    FOR_EACH (change, result->diff.changes)
        result->counts[change_severity(change)] += change_is_listed(change, false);
    return NULL;
}

/* A package of a stack is whole, so the libraries, headers or modules that it lacks are absent. */
static void claim_evidence(Snapshot *snapshot, const Snapshot *other) {
    unsigned claimed = other->release.evidence & ~(unsigned)EVIDENCE_DWARF;
    FOR_EACH (gap, snapshot->gaps)
        claimed &= ~(unsigned)gap->evidence;
    snapshot->release.evidence |= claimed;
    if (!snapshot->release.variant)
        snapshot->release.variant = other->release.variant;
}

/* A copy, so that the memory of the rest is given back. */
static void keep_for_resolver(Snapshot *whole, unsigned evidence, Snapshot *kept) {
    snapshot_keep_evidence(whole, evidence);
    snapshot_absorb(kept, whole);
    kept->release = whole->release;
    snapshot_finish(kept);
}

static bool load_side(StackComparison *comparison, const PackagePair *pair, Side side,
                      Snapshot *snapshot, PackageUpgrade *result) {
    const Distribution *package = pair->sides[side];
    if (!package && !pair->is_unknown[side]) {
        snapshot->release = (Release){result->package, .extractor = EXTRACTOR_VERSION};
        snapshot_finish(snapshot);
        return true;
    }
    const Error *error = pair->is_unknown[side]
                             ? error_new("the stack does not tell its version or its files")
                             : stack_reader_load(&comparison->readers[side], package, snapshot);
    if (error) {
        Gap gap = {EVIDENCE_SYMBOLS,
                   package ? str_format("%s %s", package->package, package->version)
                           : result->package,
                   error->message};
        VEC_PUSH(&result->diff.gaps, (DiffGap){side, gap, .is_unread = true});
        result->is_unread = true;
    }
    return !error;
}

static Error *compare_pair(StackComparison *comparison, size_t index) {
    const PackagePair *pair = &comparison->pairs.items[index];
    PackageUpgrade *result = &comparison->upgrade->packages.items[index];
    AUTO(snapshot_free) Snapshot old = {0};
    AUTO(snapshot_free) Snapshot new = {0};
    if ((!pair->is_unknown[SIDE_NEW] && !load_side(comparison, pair, SIDE_OLD, &old, result)) ||
        !load_side(comparison, pair, SIDE_NEW, &new, result))
        return NULL;
    claim_evidence(&old, &new);
    claim_evidence(&new, &old);
    if (!old.release.evidence && !new.release.evidence && !old.gaps.count && !new.gaps.count)
        return NULL;
    TRY(compare(&old, &new, comparison->request, result));
    /* What is added breaks nothing, and what is removed is gone whether it was read or not. */
    if (pair->status != PACKAGE_CHANGED)
        VEC_FREE(&result->diff.gaps);
    unsigned evidence = EVIDENCE_PYTHON | EVIDENCE_SYMBOLS |
                        (comparison->upgrade->has_consumer ? EVIDENCE_HEADERS : 0);
    Snapshot *kept = &comparison->kept[2 * index];
    keep_for_resolver(&old, evidence, &kept[SIDE_OLD]);
    keep_for_resolver(&new, evidence, &kept[SIDE_NEW]);
    VEC_PUSH(&comparison->check.changed,
             (ChangedPackage){result, .sides = {&kept[SIDE_OLD], &kept[SIDE_NEW]}});
    return NULL;
}

static bool is_named(const PackagePair *pair, Str wanted) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        if (pair->sides[side] && pypi_same_name(pair->sides[side]->package, wanted))
            return true;
    return false;
}

static PackageUpgrade row_of(const PackagePair *pair) {
    const Distribution *old = pair->sides[SIDE_OLD], *new = pair->sides[SIDE_NEW];
    bool is_renamed = old && new && !pypi_same_name(old->package, new->package);
    return (PackageUpgrade){.package = pair_latest(pair)->package,
                            .old_package = is_renamed ? old->package : NULL,
                            .versions = {old ? old->version : NULL, new ? new->version : NULL},
                            .status = pair->status};
}

static Error *list_packages(StackComparison *comparison) {
    Str wanted = comparison->request->load->package;
    AUTO_VEC PackagePairs all =
        pair_packages(&comparison->stacks[SIDE_OLD], &comparison->stacks[SIDE_NEW]);
    FOR_EACH (pair, all) {
        bool is_listed = !wanted || is_named(pair, wanted);
        bool is_read = is_listed && pair->status != PACKAGE_UNCHANGED;
        if (is_listed) {
            VEC_PUSH(&comparison->pairs, *pair);
            VEC_PUSH(&comparison->upgrade->packages, row_of(pair));
        }
        if (!is_read && pair->sides[SIDE_NEW])
            VEC_PUSH(&comparison->check.unchanged, pair->sides[SIDE_NEW]);
        is_read &= !pair->is_unknown[SIDE_OLD] && !pair->is_unknown[SIDE_NEW];
        for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
            if (pair->sides[side] && (is_read || pair->sides[side]->root))
                stack_reader_offer(&comparison->readers[side], pair->sides[side]);
    }
    if (wanted && !comparison->pairs.count)
        return error_new("--package %s: neither stack has such a package", wanted);
    return NULL;
}

static void hide_bundled_headers(StackComparison *comparison) {
    AUTO(header_lists_free) HeaderLists old = {0}, new = {0};
    HeaderLists *lists[] = {&old, &new};
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        FOR_EACH (package, comparison->check.changed)
            header_lists_add_snapshot(lists[side], package->sides[side]);
        FOR_EACH (package, comparison->check.unchanged)
            header_lists_add_installed(lists[side], *package);
    }
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        Snapshot *sides = &comparison->kept[2 * i];
        AUTO(map_free) Map copies = {0};
        for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
            bundled_headers_find(&sides[side], lists[side], &copies);
            const Distribution *package = comparison->pairs.items[i].sides[side];
            FOR_EACH (header, sides[side].spaces[SPACE_HEADER])
                if (stack_reader_is_internal(&comparison->readers[side], package, header->name))
                    map_add(&copies, header->name);
        }
        for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
            bundled_headers_drop(&sides[side], &copies);
    }
}

/* Its headers and build scripts do not run. */
static void keep_runnable(Consumer *consumer) {
    size_t kept = 0;
    FOR_EACH (file, consumer->files)
        if ((file->kind == CONSUMER_PYTHON || file->kind == CONSUMER_BINARY) && !file->is_optional)
            consumer->files.items[kept++] = *file;
    consumer->files.count = kept;
}

/* Returns false if its files are not at hand. */
static bool check_user(StackComparison *comparison, const Distribution *package,
                       const PackageUpgrade *row) {
    AUTO(consumer_uses_free) ConsumerUses uses = {0};
    AUTO_VEC GapVec gaps = {0};
    if (package->root) {
        consumer_add_installed(&uses.consumer, package->root, LIST_OF(package->files));
    } else {
        if (row->status == PACKAGE_UNCHANGED || row->is_unread)
            return false;
        Str archive = NULL;
        const Error *error = stack_reader_fetch(&comparison->readers[SIDE_NEW], package, &archive);
        error = error ? error : consumer_add(&uses.consumer, archive);
        if (error)
            return error->code == ERROR_EMPTY;
    }
    keep_runnable(&uses.consumer);
    consumer_uses_parse(&uses, &gaps);
    Stage stage = comparison->request->last_stage;
    use_check_run(&comparison->check, (User){&uses, row, stage < STAGE_CALL ? stage : STAGE_CALL});
    return true;
}

static void check_stack_users(StackComparison *comparison) {
    Upgrade *upgrade = comparison->upgrade;
    FOR_EACH (package, comparison->stacks[SIDE_NEW].packages) {
        const PackageUpgrade *row = &(PackageUpgrade){.package = package->package};
        for (size_t i = 0; i < comparison->pairs.count; i++)
            if (comparison->pairs.items[i].sides[SIDE_NEW] == package)
                row = &upgrade->packages.items[i];
        bool has_provider = false;
        FOR_EACH (changed, comparison->check.changed)
            has_provider |= changed->result != row && changed->result->status != PACKAGE_ADDED;
        console_progress("checking what %s uses", package->package);
        if (has_provider && !package->is_inactive && !check_user(comparison, package, row))
            VEC_PUSH(&upgrade->unread_users, package->package);
    }
    console_progress_clear();
}

static int compare_uses(const void *left_slot, const void *right_slot) {
    const AffectedUse *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->user != NULL, right->user != NULL);
    order = order ? order : ORDER_OF(left->effect, right->effect);
    order = order ? order : ORDER_OF(left->problem.stage, right->problem.stage);
    order = order ? order : str_compare(left->problem.file, right->problem.file);
    order = order ? order : ORDER_OF(left->problem.line, right->problem.line);
    order = order ? order : str_compare(left->problem.name, right->problem.name);
    return order ? order : change_compare(&left->change, &right->change);
}

/* The change behind a use is listed even if it is private, or is not in the diff. */
static void settle_changes(PackageUpgrade *package, bool keeps_others) {
    ChangeVec *changes = &package->diff.changes, settled = {0};
    AUTO(map_free) Map ids = {0};
    VEC_SORT(&package->uses, compare_uses);
    FOR_EACH (use, package->uses) {
        use->change.is_public = true;
        use->change.folded = false;
        if (!keeps_others && use->user && !use_is_blocker(use))
            continue;
        size_t *number = map_counter(&ids, change_id(&use->change));
        if (!*number || !settled.items) {
            VEC_PUSH(&settled, use->change);
            *number = settled.count;
        }
        settled.items[*number - 1].impact |= use->change.impact;
    }
    FOR_EACH (change, *changes)
        if (keeps_others && !change->folded && (!ids.count || !map_has(&ids, change_id(change))))
            VEC_PUSH(&settled, *change);
    VEC_FREE(changes);
    VEC_SORT(&settled, change_compare);
    *changes = settled;
    /* The verdict of the package is never milder than a listed change. */
    Severity listed = diff_verdict(&package->diff);
    package->counts[listed] += listed > package_verdict(package);
}

/* A part that the user's code cannot reach hides nothing from it. */
static void keep_gaps(Diff *diff, unsigned evidence) {
    size_t kept = 0;
    if (evidence & EVIDENCE_SYMBOLS)
        evidence |= EVIDENCE_HEADERS | EVIDENCE_DWARF;
    FOR_EACH (gap, diff->gaps)
        if (gap->gap.evidence & evidence)
            diff->gaps.items[kept++] = *gap;
    diff->gaps.count = kept;
}

static void check_own_code(UseCheck *check, const ConsumerUses *own, Stage last_stage,
                           Upgrade *upgrade) {
    use_check_open(check);
    if (!upgrade->has_consumer)
        return;
    use_check_run(check, (User){own, NULL, last_stage});
    use_check_list_others(check, own, &upgrade->unchanged_needs);
    FOR_EACH (package, check->changed)
        keep_gaps(&package->result->diff, upgrade->is_of_stacks
                                              ? package->used_evidence
                                              : consumer_evidence(&own->consumer));
}

static Error *open_stack(StackComparison *comparison, Str input, Side side) {
    Stack *stack = &comparison->stacks[side];
    TRY(stack_open(input, stack));
    comparison->readers[side] = (StackReader){stack, .options = *comparison->request->load};
    comparison->upgrade->pythons[side] = stack->python;
    FOR_EACH (gap, stack->gaps)
        VEC_PUSH(&comparison->upgrade->gaps, (DiffGap){side, *gap, .is_unread = true});
    return NULL;
}

Error *upgrade_of_stacks(const Str inputs[2], const UpgradeRequest *request, Upgrade *upgrade) {
    AUTO(comparison_free) StackComparison comparison = {.request = request, .upgrade = upgrade};
    upgrade->is_of_stacks = true;
    TRY(read_own_code(request, &comparison.own, upgrade));
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        TRY(open_stack(&comparison, inputs[side], side));
    TRY(list_packages(&comparison));
    comparison.kept = memory_zeroed(2 * comparison.pairs.count + 1, sizeof(Snapshot));
    for (size_t i = 0; i < comparison.pairs.count; i++)
        if (comparison.pairs.items[i].status != PACKAGE_UNCHANGED)
            TRY(compare_pair(&comparison, i));
    hide_bundled_headers(&comparison);
    check_own_code(&comparison.check, &comparison.own, request->last_stage, upgrade);
    check_stack_users(&comparison);
    TRY(health_compare(comparison.stacks, request->load, &comparison.check, upgrade));
    FOR_EACH (package, upgrade->packages)
        settle_changes(package, !upgrade->has_consumer);
    return NULL;
}

Error *upgrade_of_release(const Snapshot *old, const Snapshot *new, const UpgradeRequest *request,
                          Upgrade *upgrade) {
    AUTO(consumer_uses_free) ConsumerUses own = {0};
    TRY(read_own_code(request, &own, upgrade));
    VEC_PUSH(&upgrade->packages,
             (PackageUpgrade){.package = new->release.package,
                              .versions = {old->release.version, new->release.version},
                              .status = PACKAGE_CHANGED});
    PackageUpgrade *result = upgrade->packages.items;
    TRY(compare(old, new, request, result));
    AUTO(use_check_free) UseCheck check = {0};
    VEC_PUSH(&check.changed, (ChangedPackage){result, .sides = {old, new}});
    check_own_code(&check, &own, request->last_stage, upgrade);
    settle_changes(result, false);
    return NULL;
}
