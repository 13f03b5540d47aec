/* Reports the includes that a header dropped. The finding is on that header alone, whatever
 * includes it, and lists the names that no longer arrive by any way. */
#include "signatures/diff/passes.h"

/* An umbrella header may supply a whole library, so the list is cut off. */
enum { MOST_NAMES = 1000 };

typedef struct Search {
    Comparison *comparison;
    Includes unguarded; /* the new graph, without the includes that stand under an #if */
    Map declarations;   /* a new header's name -> its public names, as an EntityChain */
} Search;

/* One include that a header no longer has, or has only under an #if. */
typedef struct Loss {
    Pair header, included;
    Includes *graph; /* by which names may still arrive */
    Circumstances given;
} Loss;

/* Members and enumerators come with their type, and users can declare an opaque type themselves. */
static bool is_worth_naming(const Entity *entity) {
    return entity->file && !(entity->kind == ENTITY_ENUMERATOR && entity->owner) &&
           !flags_overlap(entity->flags, FLAGS(FLAG_PRIVATE, FLAG_FOREIGN, FLAG_CLASS_MEMBER,
                                               FLAG_ANONYMOUS, FLAG_OPAQUE, FLAG_HIDDEN_FRIEND));
}

static const EntityChain *declared_in(Search *search, const Entity *header) {
    Comparison *comparison = search->comparison;
    if (map_needs_filling(&search->declarations)) {
        FOR_EACH (entity, comparison->new->spaces[SPACE_SOURCE]) {
            if (!is_worth_naming(entity))
                continue;
            EntityChain link = {entity, map_get(&search->declarations, entity->file)};
            map_put(&search->declarations, entity->file,
                    arena_copy(&search->unguarded.arena, &link, sizeof link));
        }
    }
    return map_get(&search->declarations, header->name);
}

/* Adds the names of the new header `home` that came through the lost include, and arrive no more.
 */
static void add_lost_names(Search *search, const Loss *loss, const Entity *home, StrVec *names) {
    Comparison *comparison = search->comparison;
    const EntityChain *it = declared_in(search, home);
    if (!it ||
        !includers_lose(comparison, loss->graph, loss->header.old, &(Entity){.file = home->name}))
        return;
    for (; it && names->count < MOST_NAMES; it = it->next) {
        const Entity *new = it->entity;
        const Entity *old = snapshot_find(comparison->old, SPACE_SOURCE, new->name, new->scope);
        if (old && is_worth_naming(old) &&
            includes_offer(includes_of(comparison, SIDE_OLD), loss->included.old, old) &&
            !includes_offer(loss->graph, loss->header.new, new) &&
            includers_lose(comparison, loss->graph, loss->header.old, new))
            VEC_PUSH(names, new->name);
    }
}

/* Goes outwards from the included header, so that a list that is cut off has the nearest names. */
static void find_lost_names(Search *search, const Loss *loss, StrVec *names) {
    AUTO(map_free) Map seen = {0};
    AUTO_VEC EntityRefs pending = {0};
    VEC_PUSH(&pending, loss->included.new);
    map_add(&seen, loss->included.new);
    for (size_t next = 0; next < pending.count && names->count < MOST_NAMES; next++) {
        const Entity *home = pending.items[next];
        if (includes_reach(loss->graph, loss->header.new, home))
            continue;
        add_lost_names(search, loss, home, names);
        FOR_EACH (include, home->members) {
            const Entity *inner =
                include->kind == MEMBER_INCLUDE && !HAS(include, GUARDED)
                    ? snapshot_find(search->comparison->new, SPACE_HEADER, include->name, NULL)
                    : NULL;
            if (inner && map_add(&seen, inner))
                VEC_PUSH(&pending, inner);
        }
    }
}

static void record_loss(Search *search, const Loss *loss) {
    Comparison *comparison = search->comparison;
    AUTO_VEC StrVec names = {0};
    find_lost_names(search, loss, &names);
    if (!names.count)
        return;
    Change *change = comparison_record(comparison, CHANGE_INCLUDE_REMOVED, loss->header);
    change->circumstances = loss->given;
    change->is_public = true; /* only what the users of a public header lose was counted */
    change->member = loss->included.old->name;
    change->before = str_format("#include <%s>", change->member);
    change->after = NULL;
    change->affects = comparison_keep_names(comparison, &names);
    if (!HAS(loss->included.new, PRIVATE))
        change->hint = (Hint){HINT_INCLUDE, loss->included.new->name};
}

static void compare_include(Search *search, Pair header, const Member *old) {
    Comparison *comparison = search->comparison;
    const Member *new = comparison_member(comparison, header.new, MEMBER_INCLUDE, old->name);
    if (new && (HAS(old, GUARDED) || !HAS(new, GUARDED)))
        return;
    Loss loss = {.header = header,
                 .included = {.old = snapshot_find(comparison->old, SPACE_HEADER, old->name, NULL),
                              .new = header_counterpart(comparison, SIDE_NEW, old->name)},
                 .graph = new ? &search->unguarded : includes_of(comparison, SIDE_NEW),
                 .given = new                 ? GIVEN(NOW_CONDITIONAL)
                          : HAS(old, GUARDED) ? GIVEN(WAS_CONDITIONAL)
                                              : 0};
    /* An included header that is gone has a finding of its own. */
    if (loss.included.old && loss.included.new)
        record_loss(search, &loss);
}

void compare_includes(Comparison *comparison) {
    Search search = {.comparison = comparison,
                     .unguarded = {.release = comparison->new, .skips_guarded = true}};
    FOR_EACH (old, comparison->old->spaces[SPACE_HEADER]) {
        const Entity *new = header_counterpart(comparison, SIDE_NEW, old->name);
        MemberList includes =
            new && !HAS(new, REFUSES) ? members_of_kind(old, MEMBER_INCLUDE) : (MemberList){0};
        FOR_EACH (include, includes)
            compare_include(&search, (Pair){.old = old, .new = new}, include);
    }
    includes_free(&search.unguarded);
    map_free(&search.declarations);
}
