/* Which headers exist, and which of them offers a name. */
#include "signatures/diff/passes.h"
#include "support/path.h"

static const Entity *header_named(const Snapshot *release, Str name) {
    return snapshot_find(release, SPACE_HEADER, name, NULL);
}

/* Two lone files that the user chose to compare are one header, whatever they are called. */
static bool compares_lone_headers(const Comparison *comparison) {
    return comparison->old->spaces[SPACE_HEADER].count == 1 &&
           comparison->new->spaces[SPACE_HEADER].count == 1 &&
           (HAS(comparison->old->spaces[SPACE_HEADER].items, ANONYMOUS) ||
            HAS(comparison->new->spaces[SPACE_HEADER].items, ANONYMOUS));
}

static void compare_name(Comparison *comparison, EntityList old, EntityList new) {
    if (old.count && !new.count)
        comparison_record(comparison, CHANGE_HEADER_REMOVED, (Pair){.old = old.items});
    else if (new.count && !old.count)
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
    if (compares_lone_headers(comparison))
        return;
    size_t first = comparison->diff->changes.count;
    comparison_walk(comparison, SPACE_HEADER, compare_name);
    suggest_headers(comparison, first);
}

bool absence_is_doubtful(const Comparison *comparison, Side side, const Entity *entity) {
    if (entity->space != SPACE_SOURCE)
        return false;
    const Snapshot *release = comparison_side(comparison, side);
    const Entity *header = compares_lone_headers(comparison) ? release->spaces[SPACE_HEADER].items
                                                             : header_named(release, entity->file);
    return (header && HAS(header, UNREADABLE)) || map_has(&comparison->doubts[side], entity->name);
}

static bool offers(const Snapshot *release, const Entity *header, const Entity *entity,
                   Map *visited) {
    if (!header || !map_add(visited, header))
        return false;
    if (header->name == entity->file || HAS(header, UNREADABLE) ||
        entity_member(header, MEMBER_REPEAT, entity->name))
        return true;
    FOR_EACH (member, header->members)
        if (member->kind == MEMBER_INCLUDE &&
            offers(release, header_named(release, member->name), entity, visited))
            return true;
    return false;
}

/* The headers that users include for a name: its own, or the public ones over a private one. */
static bool lost_by_includers(const Comparison *comparison, const Entity *home,
                              const Entity *entity, Map *asked) {
    if (!map_add(asked, home))
        return false;
    if (!HAS(home, PRIVATE)) {
        AUTO(map_free) Map visited = {0};
        const Entity *now = header_named(comparison->new, home->name);
        return now && !offers(comparison->new, now, entity, &visited);
    }
    FOR_EACH (header, comparison->old->spaces[SPACE_HEADER])
        if (entity_member(header, MEMBER_INCLUDE, home->name) &&
            lost_by_includers(comparison, header, entity, asked))
            return true;
    return false;
}

void compare_homes(Comparison *comparison, Pair pair) {
    if (comparison->space != SPACE_SOURCE || pair.old->file == pair.new->file || !pair.new->file ||
        HAS(pair.old, OPAQUE) || HAS(pair.old, ANONYMOUS) || compares_lone_headers(comparison))
        return;
    const Entity *home = header_named(comparison->old, pair.old->file);
    AUTO(map_free) Map asked = {0};
    if (!home || !lost_by_includers(comparison, home, pair.new, &asked))
        return;
    Change *change = comparison_record(comparison, CHANGE_DECLARATION_MOVED, pair);
    change->before = str_format("#include <%s>", pair.old->file);
    change->after = str_format("#include <%s>", pair.new->file);
    change->hint = (Hint){HINT_INCLUDE, pair.new->file};
    /* Its enum or typedef moved with it, and says so. */
    change->folded = change->owner || (entity_is_tag(pair.new) &&
                                       map_has(&comparison->user_names[SIDE_NEW], pair.new->name));
}
