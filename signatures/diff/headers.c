/* Compares the sets of headers, and finds declarations that moved between headers. */
#include "signatures/diff/passes.h"
#include "support/path.h"

struct HeaderPairs {
    /* By side: the only header given as a file. These two are paired whatever their names. */
    const Entity *lone[2];
    Includes includes[2]; /* by side */
    Map moves;            /* "OLD\nNEW" headers -> whether includers may lose names */
};

static const Entity *header_named(const Snapshot *release, Str name) {
    return snapshot_find(release, SPACE_HEADER, name, NULL);
}

static const Entity *only_lone_header(const Snapshot *release) {
    const Entity *found = NULL;
    FOR_EACH (header, release->spaces[SPACE_HEADER]) {
        if (HAS(header, LONE) && found)
            return NULL;
        found = HAS(header, LONE) ? header : found;
    }
    return found;
}

const Entity *header_counterpart(const Comparison *comparison, Side side, Str name) {
    const Entity *const *lone = comparison->headers->lone;
    if (lone[SIDE_OLD] && lone[SIDE_NEW] && lone[!side]->name == name)
        return lone[side];
    return header_named(comparison_side(comparison, side), name);
}

static void compare_name(Comparison *comparison, EntityList old, EntityList new) {
    const Entity *now =
        old.count ? header_counterpart(comparison, SIDE_NEW, old.items->name) : NULL;
    bool starts_refusing = now && HAS(now, REFUSES) && !HAS(old.items, REFUSES);
    if (old.count && (!now || starts_refusing))
        comparison_record(
            comparison, CHANGE_HEADER_REMOVED,
            (Pair){old.items, NULL, HAS(old.items, REFUSES) ? GIVEN(NOT_ACCESSIBLE) : 0});
    else if (new.count && !header_counterpart(comparison, SIDE_OLD, new.items->name))
        comparison_record(comparison, CHANGE_HEADER_ADDED, (Pair){.new = new.items});
}

/* Hints at a successor for each removed header: the new home of its declarations, or an added
 * header with the same base name. */
static void suggest_headers(Comparison *comparison, size_t first) {
    ChangeVec *changes = &comparison->diff->changes;
    AUTO(map_free) Map successors = {0};
    for (size_t i = first; i < changes->count; i++)
        if (changes->items[i].kind == CHANGE_HEADER_ADDED)
            map_put(&successors, str_intern(path_basename(changes->items[i].name)),
                    changes->items[i].name);
    FOR_EACH (old, comparison->old->spaces[SPACE_SOURCE]) {
        if (!old->file || header_named(comparison->new, old->file) || HAS(old, OPAQUE))
            continue;
        const Entity *new = snapshot_find(comparison->new, SPACE_SOURCE, old->name, old->scope);
        if (new &&new->file)
            map_put(&successors, old->file, new->file);
    }
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        Str successor = map_get(&successors, change->name);
        successor =
            successor ? successor : map_get(&successors, str_intern(path_basename(change->name)));
        if (successor && change->kind == CHANGE_HEADER_REMOVED)
            change->hint = (Hint){HINT_INCLUDE, successor};
    }
}

void compare_headers(Comparison *comparison) {
    size_t first = comparison->diff->changes.count;
    comparison_walk(comparison, SPACE_HEADER, compare_name);
    suggest_headers(comparison, first);
    compare_includes(comparison);
}

bool absence_is_doubtful(const Comparison *comparison, Side side, const Entity *entity) {
    if (entity->space != SPACE_SOURCE)
        return false;
    const Entity *header = header_counterpart(comparison, side, entity->file);
    Entity expected = *entity;
    expected.file = header ? header->name : NULL;
    return presence_of_missing(&comparison->views[side], &expected) == PRESENCE_UNKNOWN;
}

Includes *includes_of(const Comparison *comparison, Side side) {
    return &comparison->headers->includes[side];
}

/* `asked` holds the headers already visited. */
static bool lost_by_includers(Comparison *comparison, Includes *new, const Entity *home,
                              const Entity *entity, Map *asked) {
    if (!map_add(asked, home))
        return false;
    if (!HAS(home, PRIVATE)) {
        const Entity *now = header_counterpart(comparison, SIDE_NEW, home->name);
        return now && !includes_offer(new, now, entity);
    }
    const HeaderChain *includer = includers_of(includes_of(comparison, SIDE_OLD), home);
    for (; includer; includer = includer->next)
        if (lost_by_includers(comparison, new, includer->header, entity, asked))
            return true;
    return false;
}

bool includers_lose(Comparison *comparison, Includes *new, const Entity *home,
                    const Entity *entity) {
    AUTO(map_free) Map asked = {0};
    return lost_by_includers(comparison, new, home, entity, &asked);
}

/* A cached pre-check: many declarations move together, and most moves are covered by an
 * #include. */
static bool move_may_lose_names(Comparison *comparison, const Entity *home, Str new_file) {
    Str move = str_format("%s\n%s", home->name, new_file);
    if (!map_has(&comparison->headers->moves, move))
        *map_counter(&comparison->headers->moves, move) = includers_lose(
            comparison, includes_of(comparison, SIDE_NEW), home, &(Entity){.file = new_file});
    return map_number(&comparison->headers->moves, move);
}

void compare_declaring_headers(Comparison *comparison, Pair pair) {
    if (comparison->space != SPACE_SOURCE || pair.old->file == pair.new->file || !pair.new->file ||
        flags_overlap(pair.old->flags, FLAGS(FLAG_OPAQUE, FLAG_ANONYMOUS, FLAG_CLASS_MEMBER)))
        return;
    const Entity *home = header_named(comparison->old, pair.old->file);
    if (!home || !move_may_lose_names(comparison, home, pair.new->file) ||
        !includers_lose(comparison, includes_of(comparison, SIDE_NEW), home, pair.new))
        return;
    pair.given |= is_build_switch(comparison, (Pair){.old = pair.old}) ? GIVEN(BUILD_SWITCH) : 0;
    Change *change = comparison_record(comparison, CHANGE_DECLARATION_MOVED, pair);
    change->before = str_format("#include <%s>", pair.old->file);
    change->after = str_format("#include <%s>", pair.new->file);
    change->hint = (Hint){HINT_INCLUDE, pair.new->file};
    /* An enumerator or tag that moved with its enum or typedef is listed under that move. */
    Str holder = entity_is_tag(pair.new) ? typedef_of_tag(comparison, SIDE_NEW, pair.new->name)
                                         : change->owner;
    if (holder)
        fold_under_name(comparison, change, (CauseName){SPACE_SOURCE, holder, .same_kind = true});
}

void headers_open(Comparison *comparison) {
    comparison->headers = memory_zeroed(1, sizeof *comparison->headers);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        comparison->headers->lone[side] = only_lone_header(comparison_side(comparison, side));
        comparison->headers->includes[side].release = comparison_side(comparison, side);
    }
}

void headers_close(Comparison *comparison) {
    includes_free(&comparison->headers->includes[SIDE_OLD]);
    includes_free(&comparison->headers->includes[SIDE_NEW]);
    map_free(&comparison->headers->moves);
    memory_release(&comparison->headers);
}
