#include "db/history/thin.h"

/* With fewer releases, repeating a reading would cost more than it saves. */
enum { FEWEST_RELEASES = 32 };

typedef struct Thinning {
    Lookup *lookup;
    const CatalogHistory *history;
    ReleaseVec kept;
    Map is_kept;
} Thinning;

static void keep(Thinning *thinning, const StoredRelease *release) {
    if (map_add(&thinning->is_kept, release))
        VEC_PUSH(&thinning->kept, release);
}

/* Keeps the releases on both sides of the step that leads to `release`. */
static void keep_step(Thinning *thinning, const StoredRelease *release) {
    const ReleaseVec *all = &thinning->history->releases;
    size_t index = 0;
    for (size_t count = all->count; count > 1; count -= count / 2)
        if (all->items[index + count / 2] <= release)
            index += count / 2;
    if (all->items[index] != release)
        return;
    keep(thinning, release);
    if (index)
        keep(thinning, all->items[index - 1]);
}

static void keep_changes(Thinning *thinning, StrList names) {
    FOR_EACH (name, names) {
        SpanList spans = lookup_spans(thinning->lookup, *name);
        FOR_EACH (span, spans) {
            keep_step(thinning, span->since);
            if (span->until)
                keep_step(thinning, span->until);
        }
    }
}

static bool are_read_alike(const StoredRelease *left, const StoredRelease *right) {
    return left->series == right->series &&
           left->listed.release.evidence == right->listed.release.evidence &&
           left->listed.release.extractor == right->listed.release.extractor;
}

/* The releases that any reading needs. A view caches the names that stand next to a compile error,
 * so a watch would miss their headers. */
static void keep_landmarks(Thinning *thinning) {
    const ReleaseVec *all = &thinning->history->releases;
    keep(thinning, VEC_LAST(*all));
    for (size_t i = 0; i < all->count; i++) {
        if (i && are_read_alike(all->items[i - 1], all->items[i]))
            continue;
        keep_step(thinning, all->items[i]);
        AUTO_VEC StrVec headers = {0};
        ReleaseView view = lookup_view(thinning->lookup, all->items[i]);
        if (view_has(&view, EVIDENCE_HEADERS))
            view.access->list(&view, SPACE_HEADER, &(MemberKind){MEMBER_UNPARSED_NAME}, &headers);
        keep_changes(thinning, LIST_OF(headers));
    }
}

static int compare_releases(const void *left, const void *right) {
    return ORDER_OF(*(const StoredRelease *const *)left, *(const StoredRelease *const *)right);
}

static const CatalogHistory *kept_history(Thinning *thinning) {
    Arena *arena = &thinning->lookup->answer->arena;
    VEC_SORT(&thinning->kept, compare_releases);
    CatalogHistory thin = {thinning->history->package, thinning->history->variant, thinning->kept};
    thin.releases.items =
        arena_copy(arena, thin.releases.items, thin.releases.count * sizeof(const StoredRelease *));
    return arena_copy(arena, &thin, sizeof thin);
}

static void start_from_landmarks(Thinning *thinning) {
    Map *known = &thinning->lookup->landmarks_by_history;
    const CatalogHistory *landmarks = map_get(known, thinning->history);
    if (landmarks) {
        FOR_EACH (release, landmarks->releases)
            keep(thinning, *release);
    } else {
        keep_landmarks(thinning);
        map_put(known, thinning->history, kept_history(thinning));
    }
}

static bool is_worthwhile(const Thinning *thinning) {
    return thinning->kept.count * 3 < thinning->history->releases.count;
}

/* Returns whether the reading looked up nothing that changes in a release that it did not get. */
static bool read_watched(Thinning *thinning, ReadStep *read, void *context) {
    Watch watch = {0};
    size_t count = thinning->kept.count;
    thinning->lookup->watched = &watch;
    read(thinning->lookup, kept_history(thinning), context);
    thinning->lookup->watched = NULL;
    keep_changes(thinning, LIST_OF(watch.names));
    VEC_FREE(&watch.names);
    map_free(&watch.seen);
    return thinning->kept.count == count;
}

void read_thinly(Lookup *lookup, const CatalogHistory *history, StrList names, ReadStep *read,
                 void *context) {
    Thinning thinning = {.lookup = lookup, .history = history};
    bool is_read = false;
    if (history->releases.count >= FEWEST_RELEASES) {
        start_from_landmarks(&thinning);
        keep_changes(&thinning, names);
        while (!is_read && is_worthwhile(&thinning))
            is_read = read_watched(&thinning, read, context);
    }
    if (!is_read)
        read(lookup, history, context);
    VEC_FREE(&thinning.kept);
    map_free(&thinning.is_kept);
}
