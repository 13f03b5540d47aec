#include "workflows/check/losses.h"

#include "signatures/model/library_name.h"

typedef struct Search {
    const Snapshot *old, *new;
    Map covered[EVIDENCE_COUNT]; /* the files and libraries that the baseline read in full */
    Map reported;
    GapVec *losses;
} Search;

static void search_free(Search *search) {
    for (unsigned bit = 0; bit < EVIDENCE_COUNT; bit++)
        map_free(&search->covered[bit]);
    map_free(&search->reported);
}

static Str subject_of(const Gap *gap) {
    bool is_library = gap->evidence & (EVIDENCE_SYMBOLS | EVIDENCE_DWARF);
    return is_library ? library_name(gap->subject) : gap->subject;
}

static Str home_of(const Entity *entity) {
    if (entity->space == SPACE_LIBRARY || entity->space == SPACE_HEADER)
        return entity->name;
    if (entity->space == SPACE_DEBUG)
        return entity->owner;
    return entity->space == SPACE_PYTHON ? entity->file : NULL;
}

static size_t *coverage(Search *search, Evidence evidence, Str subject) {
    return map_counter(&search->covered[__builtin_ctz(evidence)], subject);
}

static void survey_baseline(Search *search) {
    FOR_EACH (entity, search->old->entities)
        if (home_of(entity) && !HAS(entity, PRIVATE))
            *coverage(search, space_evidence[entity->space], home_of(entity)) = true;
    FOR_EACH (gap, search->old->gaps)
        if (gap->subject)
            *coverage(search, gap->evidence, subject_of(gap)) = false;
}

static void lose(Search *search, Gap gap) {
    if (map_add(&search->reported, str_format("%d %s", gap.evidence, gap.subject)))
        VEC_PUSH(search->losses, gap);
}

/* Checks each entity, since a header that already had errors may have more now. */
static void find_unreadable_names(Search *search) {
    const Flags unknown = FLAGS(FLAG_UNREADABLE, FLAG_UNKNOWN_LAYOUT);
    FOR_EACH (now, search->new->entities) {
        const Entity *before = flags_overlap(now->flags, unknown) && !HAS(now, FOREIGN)
                                   ? snapshot_find(search->old, now->space, now->name, now->scope)
                                   : NULL;
        if (before && !HAS(before, PRIVATE) && !flags_overlap(before->flags, unknown))
            lose(search, (Gap){space_evidence[now->space], now->file ? now->file : now->name,
                               str_format("%s can no longer be read in full", now->name)});
    }
}

static void find_missing_kinds(const Diff *diff, unsigned required, GapVec *losses) {
    for (unsigned kind = 1; kind <= EVIDENCE_ALL; kind <<= 1) {
        const char *reason = NULL;
        if (diff->old.evidence & ~diff->new.evidence & kind)
            reason = kind == EVIDENCE_DWARF ? "the baseline has it, but this build lacks it; "
                                              "build with -g, and do not strip"
                                            : "the baseline has it, but the inputs lack it";
        else if (required & ~diff->evidence & kind)
            reason = (diff->new.evidence &kind) ? "it is required, but the baseline lacks it"
                                                : "it is required, but the inputs lack it";
        if (reason)
            VEC_PUSH(losses, (Gap){kind, NULL, str_intern(reason)});
    }
}

void find_losses(const Diff *diff, const Snapshot *old, const Snapshot *new, unsigned required,
                 GapVec *losses) {
    AUTO(search_free) Search search = {.old = old, .new = new, .losses = losses};
    find_missing_kinds(diff, required, losses);
    survey_baseline(&search);
    FOR_EACH (entry, diff->gaps) {
        const Gap *gap = &entry->gap;
        if (entry->side == SIDE_NEW && gap->subject && !entry->line &&
            *coverage(&search, gap->evidence, subject_of(gap)))
            lose(&search, *gap);
    }
    find_unreadable_names(&search);
}
