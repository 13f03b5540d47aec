#include "signatures/diff/unedited.h"

#include "signatures/diff/folding.h"
#include "signatures/diff/includes.h"

static bool only_tools_differ(const Release *old, const Release *new) {
    return (old->parser != new->parser || old->extractor != new->extractor) &&
           old->parse_flags == new->parse_flags && old->variant == new->variant;
}

static bool is_edited(const Comparison *comparison, const Entity *header) {
    const Entity *old = snapshot_find(comparison->old, SPACE_HEADER, header->name, NULL);
    return !old || !old->value || old->value != header->value;
}

void find_unedited_headers(Comparison *comparison) {
    if (!only_tools_differ(&comparison->diff->old, &comparison->diff->new))
        return;
    EntityList headers = comparison->new->spaces[SPACE_HEADER];
    AUTO(includes_free) Includes includes = {.release = comparison->new};
    AUTO(map_free) Map affected = {0};
    AUTO_VEC EntityRefs queue = {0};
    FOR_EACH (header, headers)
        if (is_edited(comparison, header) && map_add(&affected, header->name))
            VEC_PUSH(&queue, header);
    for (size_t i = 0; i < queue.count; i++)
        for (const HeaderChain *it = includers_of(&includes, queue.items[i]); it; it = it->next)
            if (map_add(&affected, it->header->name))
                VEC_PUSH(&queue, it->header);
    FOR_EACH (header, headers)
        if (!map_has(&affected, header->name))
            map_add(&comparison->unedited_headers, header->name);
}

/* A declaration that has moved out of an edited header is located in its new one. */
static bool was_in_edited_header(const Comparison *comparison, const Change *change) {
    FOR_EACH (old, snapshot_named(comparison->old, SPACE_SOURCE, change->name))
        if (old->file && !map_has(&comparison->unedited_headers, old->file))
            return true;
    return false;
}

/* A compiler that recovers from an error makes up classes, as from a specialisation whose template
 * it lacks. A later extractor may read that header without the error. */
static bool was_made_up(const Comparison *comparison, const Change *change) {
    if (change->kind != CHANGE_TYPE_REMOVED ||
        comparison->diff->old.extractor >= comparison->diff->new.extractor)
        return false;
    int gaps = 0;
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (gap, comparison_side(comparison, side)->gaps)
            gaps |= (gap->subject == change->file) << side;
    return gaps == 1 << SIDE_OLD &&
           snapshot_find(comparison->new, SPACE_HEADER, change->file, NULL);
}

void drop_unedited_changes(Comparison *comparison, size_t first) {
    ChangeVec *changes = &comparison->diff->changes;
    for (size_t i = first; i < changes->count; i++) {
        const Change *change = &changes->items[i];
        if (was_made_up(comparison, change) ||
            (map_has(&comparison->unedited_headers, change->file) &&
             !was_in_edited_header(comparison, change)))
            drop_as_repeat(comparison, change, (CauseName){0});
    }
}
