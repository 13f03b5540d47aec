#include "workflows/check/doubts.h"

#include "support/text.h"

#include <inttypes.h>
#include <xxhash.h>

/* The id covers the content that went unread, so that a further edit needs a new entry. It leaves
 * out a compiler's words, which differ between machines. */
static Str id_of(const Gap *gap, uint32_t line, const Snapshot *old, const Snapshot *new) {
    AUTO(text_free) Text key = {0};
    text_printf(&key, "unread %s\n%s\n", evidence_names[__builtin_ctz(gap->evidence)],
                gap->subject ? gap->subject : "");
    size_t bare = key.length;
    const Snapshot *const sides[] = {old, new};
    for (size_t i = 0; gap->subject && i < COUNT_OF(sides); i++) {
        EntityList parts = snapshot_named(sides[i], SPACE_UNREAD, gap->subject);
        FOR_EACH (part, parts)
            if (!snapshot_find(sides[!i], SPACE_UNREAD, part->name, part->scope))
                text_printf(&key, "%zu %s\n", i, part->scope);
    }
    const Entity *header =
        gap->subject ? snapshot_find(new, SPACE_HEADER, gap->subject, NULL) : NULL;
    if (header && header->value && !line)
        text_add(&key, header->value);
    if (key.length == bare)
        text_add(&key, gap->reason);
    return str_format("%012" PRIx64, (uint64_t)XXH3_64bits(key.bytes, key.length) >> 16);
}

static Str key_of(const Gap *gap) {
    return str_format("%u %s", gap->evidence, gap->subject ? gap->subject : "");
}

const Doubt *doubt_of(const Gate *gate, const Gap *gap) {
    size_t position = map_number(&gate->doubt_positions, key_of(gap));
    return position ? &gate->doubts.items[position - 1] : NULL;
}

static void add_doubt(Gate *gate, Doubt doubt) {
    VEC_PUSH(&gate->doubts, doubt);
    *map_counter(&gate->doubt_positions, key_of(&doubt.gap)) = gate->doubts.count;
}

void find_doubts(const Diff *diff, const Snapshot *old, const Snapshot *new, unsigned required,
                 Gate *gate) {
    AUTO_VEC VEC(DiffGap) gaps = {0};
    FOR_EACH (loss, gate->losses)
        VEC_PUSH(&gaps, (DiffGap){SIDE_NEW, *loss, .is_unread = true});
    /* A whole file goes before its branches, as its id covers more. */
    for (int is_branch = 0; is_branch <= 1; is_branch++)
        FOR_EACH (entry, diff->gaps)
            if (entry->is_unread && (entry->line != 0) == is_branch)
                VEC_PUSH(&gaps, *entry);
    FOR_EACH (entry, gaps) {
        const Gap *gap = &entry->gap;
        bool is_needed = !diff->evidence || (!gap->subject && gap->evidence & required);
        if (!is_needed && !doubt_of(gate, gap))
            add_doubt(gate, (Doubt){id_of(gap, entry->line, old, new), *gap, entry->side, NULL});
    }
}
