#include "workflows/compat/checkers.h"
#include "workflows/compat/compat.h"

/* A finding also touches the consumer through the changes that are folded into it. */
static void keep_touching(const Usage *usage, ChangeVec *changes) {
    AUTO_FREE bool *touches = memory_zeroed(changes->count + 1, sizeof *touches);
    AUTO(map_free) Map causes = {0};
    AUTO_VEC UsedNameRefs touched = {0};
    FOR_EACH (change, *changes) {
        touched.count = 0;
        usage_touched_by(usage, change, &touched);
        touches[change - changes->items] = touched.count > 0;
        if (touched.count && change->cause && change->impact)
            map_add(&causes, change_id(change->cause));
    }
    size_t kept = 0;
    FOR_EACH (change, *changes) {
        change->is_public = true;
        if (touches[change - changes->items] ||
            (causes.count && !change->folded && map_has(&causes, change_id(change))))
            changes->items[kept++] = *change;
    }
    changes->count = kept;
}

Error *compat_keep_used(StrList paths, const Snapshot *old, const Snapshot *new, Diff *diff) {
    AUTO(consumer_uses_free) ConsumerUses uses = {0};
    AUTO_VEC GapVec gaps = {0};
    TRY(consumer_uses_read(&uses, paths, &gaps));
    FOR_EACH (gap, gaps)
        VEC_PUSH(&diff->gaps, (DiffGap){SIDE_OLD,
                                        {gap->evidence, gap->subject,
                                         str_format("in the consumer: %s", gap->reason)},
                                        .is_unread = true});
    AUTO(view_cache_free) ViewCache old_cache = {0};
    AUTO(view_cache_free) ViewCache new_cache = {0};
    ReleaseView releases[] = {view_of_snapshot(old, &old_cache), view_of_snapshot(new, &new_cache)};
    History history = {.package = new->release.package ? new->release.package : str_intern(""),
                       .variant = new->release.variant,
                       .releases = {releases, 2, 2}};
    AUTO(usage_free) Usage usage = {0};
    consumer_uses_check(
        &uses, &(Check){.history = &history, .companions = &(Companions){0}, .usage = &usage});
    keep_touching(&usage, &diff->changes);
    return NULL;
}
