#include "workflows/check/verdict.h"

#include "workflows/check/doubts.h"
#include "workflows/check/losses.h"

#include <stdlib.h>
#include <string.h>

/* Returns whether a suppression puts the change outside the interface. */
static bool accept_change(Change *change, const Facts *facts, EntryVec *entries) {
    bool is_suppressed = false;
    FOR_EACH (entry, *entries) {
        /* A compatible change needs no accept entry, and must not count as a use of one. */
        if (!(change->impact || entry->is_suppression) || !entry_fits(entry, facts))
            continue;
        entry->acceptance.uses++;
        is_suppressed |= entry->is_suppression;
        if (!change->accepted && !entry->acceptance.has_expired)
            change->accepted = &entry->acceptance;
    }
    return is_suppressed;
}

/* Only an id accepts a doubt: a pattern would also fit what nobody has reviewed yet. */
static void accept_doubt(Doubt *doubt, EntryVec *entries) {
    AUTO(facts_free) Facts facts = {0};
    facts_of_doubt(&facts, doubt->id);
    FOR_EACH (entry, *entries) {
        if (entry->is_suppression || !entry_fits(entry, &facts))
            continue;
        entry->acceptance.uses++;
        if (!doubt->accepted && !entry->acceptance.has_expired)
            doubt->accepted = &entry->acceptance;
    }
}

static bool is_accepted(const Gate *gate, const Gap *gap) {
    const Doubt *doubt = doubt_of(gate, gap);
    return doubt && doubt->accepted;
}

/* Drops the accepted losses. Returns whether anything unread is left that no entry accepts. */
static bool accept_doubts(const Diff *diff, EntryVec *entries, Gate *gate) {
    FOR_EACH (doubt, gate->doubts) {
        accept_doubt(doubt, entries);
        gate->open_doubts += !doubt->accepted;
    }
    size_t kept = 0;
    FOR_EACH (loss, gate->losses)
        if (!is_accepted(gate, loss))
            gate->losses.items[kept++] = *loss;
    gate->losses.count = kept;
    bool is_open = kept || !diff->evidence;
    FOR_EACH (entry, diff->gaps)
        is_open |= entry->is_unread && !is_accepted(gate, &entry->gap);
    return is_open;
}

static Bump bump_for(const Change *change) {
    if (change_severity(change) >= SEVERITY_API_BREAK)
        return BUMP_MAJOR;
    return change->impact || rule_has(change->kind, RULE_OFFERS_MORE) ? BUMP_MINOR : BUMP_PATCH;
}

/* Below 1.0, a break raises the second number. NULL for a version that is not all numbers. */
static Str version_after(Str version, Bump bump) {
    unsigned long numbers[3] = {0};
    if (!version || !bump || !is_digit(*version) || version[strspn(version, "0123456789.")])
        return NULL;
    char *rest = (char *)version;
    for (size_t i = 0; i < COUNT_OF(numbers) && is_digit(*rest); i++, rest += *rest == '.')
        numbers[i] = strtoul(rest, &rest, 10);
    if (bump == BUMP_PATCH)
        return str_format("%lu.%lu.%lu", numbers[0], numbers[1], numbers[2] + 1);
    if (bump == BUMP_MINOR || !numbers[0])
        return str_format("%lu.%lu.0", numbers[0], numbers[1] + 1);
    return str_format("%lu.0.0", numbers[0] + 1);
}

static StrVec kept_sonames_among(const Map *sonames, const Snapshot *old, const Snapshot *new) {
    StrVec kept = {0};
    FOR_EACH (library, new->spaces[SPACE_LIBRARY]) {
        const Entity *before = snapshot_find(old, SPACE_LIBRARY, library->name, NULL);
        if (before && before->soname == library->soname && map_has(sonames, library->soname))
            VEC_PUSH(&kept, library->soname);
    }
    str_sort_unique(&kept);
    return kept;
}

void gate_judge(Diff *diff, const Snapshot *old, const Snapshot *new, const GateRules *given,
                Gate *gate) {
    *gate =
        (Gate){.threshold = given->threshold, .bump = BUMP_PATCH, .is_update = given->is_update};
    entries_mark_expired(given->entries, given->today);
    FOR_EACH (entry, *given->entries)
        VEC_PUSH(&gate->acceptances, &entry->acceptance);
    AUTO(facts_free) Facts facts = {0};
    AUTO(map_free) Map broken_sonames = {0};
    FOR_EACH (change, diff->changes) {
        if (!change_is_listed(change, false))
            continue;
        facts_gather(&facts, change, old, new);
        bool is_suppressed = accept_change(change, &facts, given->entries);
        gate->accepted += change->accepted != NULL;
        gate->failures += change_fails(change, gate->threshold);
        if (!is_suppressed && bump_for(change) > gate->bump)
            gate->bump = bump_for(change);
        if (!is_suppressed && change->impact & IMPACT_BINARY)
            FOR_EACH (soname, facts.values[FACT_SONAME])
                map_add(&broken_sonames, *soname);
    }
    gate->stale_sonames = kept_sonames_among(&broken_sonames, old, new);
    find_losses(diff, old, new, given->required_evidence, &gate->losses);
    bool is_unsure = gate->losses.count || !diff_is_complete(diff);
    find_doubts(diff, old, new, given->required_evidence, gate);
    bool is_open = accept_doubts(diff, given->entries, gate);
    /* Updating the baseline is how a user accepts a change that could not be read. */
    bool holds_back = given->is_update ? gate->losses.count > 0 : is_open;
    gate->status = gate->failures ? GATE_FAILED : holds_back ? GATE_UNSURE : GATE_PASSED;
    if (is_unsure && gate->bump != BUMP_MAJOR)
        gate->bump = BUMP_NONE;
    gate->next_version = version_after(diff->old.version, gate->bump);
}
