/* Which headers exist, and which of them offers a name. */
#include "signatures/cxx/names.h"
#include "signatures/diff/passes.h"
#include "support/path.h"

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

/* The header of `side` that stands for one of the other side. */
static const Entity *counterpart(const Comparison *comparison, Side side, Str name) {
    const Entity *const *lone = comparison->lone_headers;
    if (lone[SIDE_OLD] && lone[SIDE_NEW] && lone[!side]->name == name)
        return lone[side];
    return header_named(comparison_side(comparison, side), name);
}

static void compare_name(Comparison *comparison, EntityList old, EntityList new) {
    if (old.count && !counterpart(comparison, SIDE_NEW, old.items->name))
        comparison_record(comparison, CHANGE_HEADER_REMOVED, (Pair){.old = old.items});
    else if (new.count && !counterpart(comparison, SIDE_OLD, new.items->name))
        comparison_record(comparison, CHANGE_HEADER_ADDED, (Pair){.new = new.items});
}

/* Points each removed header to the one that took over its declarations, or has its file name. */
static void suggest_headers(Comparison *comparison, size_t first) {
    ChangeVec *changes = &comparison->diff->changes;
    AUTO(map_free) Map heirs = {0};
    for (size_t i = first; i < changes->count; i++)
        if (changes->items[i].kind == CHANGE_HEADER_ADDED)
            map_put(&heirs, str_intern(path_basename(changes->items[i].name)),
                    changes->items[i].name);
    FOR_EACH (old, comparison->old->spaces[SPACE_SOURCE]) {
        if (!old->file || header_named(comparison->new, old->file) || HAS(old, OPAQUE))
            continue;
        const Entity *new = snapshot_find(comparison->new, SPACE_SOURCE, old->name, old->scope);
        if (new &&new->file)
            map_put(&heirs, old->file, new->file);
    }
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        Str heir = map_get(&heirs, change->name);
        heir = heir ? heir : map_get(&heirs, str_intern(path_basename(change->name)));
        if (heir && change->kind == CHANGE_HEADER_REMOVED)
            change->hint = (Hint){HINT_INCLUDE, heir};
    }
}

void compare_headers(Comparison *comparison) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (header, comparison_side(comparison, side)->spaces[SPACE_HEADER])
            FOR_EACH (member, header->members)
                if (member->kind == MEMBER_DOUBT)
                    map_add(&comparison->doubts[side], member->name);
    comparison->lone_headers[SIDE_OLD] = only_lone_header(comparison->old);
    comparison->lone_headers[SIDE_NEW] = only_lone_header(comparison->new);
    size_t first = comparison->diff->changes.count;
    comparison_walk(comparison, SPACE_HEADER, compare_name);
    suggest_headers(comparison, first);
}

bool absence_is_doubtful(const Comparison *comparison, Side side, const Entity *entity) {
    if (entity->space != SPACE_SOURCE)
        return false;
    const Entity *header = counterpart(comparison, side, entity->file);
    if ((header && HAS(header, UNREADABLE)) || map_has(&comparison->doubts[side], entity->name))
        return true;
    /* A qualified name's last word is common, so only its own header can cast doubt on it. */
    const char *leaf = cxx_leaf(entity->name);
    leaf += *leaf == '~';
    size_t length = identifier_length(leaf);
    return header && leaf != entity->name &&
           comparison_member(comparison, header, MEMBER_DOUBT, str_find(leaf, length));
}

/* The headers that users include for a name: its own, or the public ones over a private one. */
static bool lost_by_includers(Comparison *comparison, const Entity *home, const Entity *entity,
                              Map *asked) {
    if (!map_add(asked, home))
        return false;
    if (!HAS(home, PRIVATE)) {
        const Entity *now = counterpart(comparison, SIDE_NEW, home->name);
        return now && !includes_offer(&comparison->includes[SIDE_NEW], now, entity);
    }
    const HeaderChain *includer = includers_of(&comparison->includes[SIDE_OLD], home);
    for (; includer; includer = includer->next)
        if (lost_by_includers(comparison, includer->header, entity, asked))
            return true;
    return false;
}

/* Many declarations move together, and most moves are covered by an include. */
static bool move_may_lose_names(Comparison *comparison, const Entity *home, Str new_file) {
    Str move = str_format("%s\n%s", home->name, new_file);
    if (!map_has(&comparison->moves, move)) {
        AUTO(map_free) Map asked = {0};
        *map_counter(&comparison->moves, move) =
            lost_by_includers(comparison, home, &(Entity){.file = new_file}, &asked);
    }
    return map_number(&comparison->moves, move);
}

void compare_homes(Comparison *comparison, Pair pair) {
    if (comparison->space != SPACE_SOURCE || pair.old->file == pair.new->file || !pair.new->file ||
        (pair.old->flags & (FLAG(OPAQUE) | FLAG(ANONYMOUS) | FLAG(CLASS_MEMBER))))
        return;
    const Entity *home = header_named(comparison->old, pair.old->file);
    AUTO(map_free) Map asked = {0};
    if (!home || !move_may_lose_names(comparison, home, pair.new->file) ||
        !lost_by_includers(comparison, home, pair.new, &asked))
        return;
    Change *change = comparison_record(comparison, CHANGE_DECLARATION_MOVED, pair);
    change->before = str_format("#include <%s>", pair.old->file);
    change->after = str_format("#include <%s>", pair.new->file);
    change->hint = (Hint){HINT_INCLUDE, pair.new->file};
    /* Its enum or typedef moved with it, and says so. */
    change->folded = change->owner || (entity_is_tag(pair.new) &&
                                       map_has(&comparison->user_names[SIDE_NEW], pair.new->name));
}
