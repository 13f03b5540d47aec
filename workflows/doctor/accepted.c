#include "workflows/doctor/accepted.h"

/* Only an id accepts what is unchecked: a pattern would also fit what nobody has reviewed yet. */
static void accept_problem(StackProblem *problem, bool is_unchecked, EntryVec *entries) {
    AUTO(facts_free) Facts facts = {0};
    facts_of_doubt(&facts, problem->id);
    if (!is_unchecked) {
        VEC_PUSH(&facts.values[FACT_KIND], str_intern(problem_kind_name(problem)));
        VEC_PUSH(&facts.values[FACT_SUBJECT], problem->problem.name);
        VEC_PUSH(&facts.values[FACT_SUBJECT], problem->consumer.package);
    }
    problem->accepted = NULL;
    FOR_EACH (entry, *entries) {
        if (!entry_fits(entry, &facts))
            continue;
        entry->acceptance.uses++;
        if (!problem->accepted && !entry->acceptance.has_expired)
            problem->accepted = &entry->acceptance;
    }
}

void health_accept(StackHealth *health, EntryVec *entries, Str today) {
    entries_mark_expired(entries, today);
    FOR_EACH (entry, *entries)
        entry->acceptance.uses = 0;
    FOR_EACH (problem, health->problems)
        accept_problem(problem, false, entries);
    FOR_EACH (problem, health->unchecked)
        accept_problem(problem, true, entries);
    /* An entry that fits nothing here may be meant for `check`, or for another stack. */
    health->stale.count = 0;
    FOR_EACH (entry, *entries)
        if (entry->acceptance.uses &&
            (entry->acceptance.has_expired || entry->acceptance.is_placeholder))
            VEC_PUSH(&health->stale, &entry->acceptance);
}
