/* Would each CUDA toolkit compile for the GPUs that the consumer's build scripts name? */
#include "consumers/scripts/architectures.h"
#include "signatures/resolve/toolkit.h"
#include "workflows/compat/checkers.h"

#include <stdlib.h>

static void check_use(const ArchitectureUse *use, Str toolkit, size_t release, Usage *usage) {
    usage_add_name(usage, (UsedName){.name = use->name,
                                     .kind = CONSUMER_SCRIPT,
                                     .file = use->file,
                                     .line = use->line});
    Verdict verdict =
        toolkit ? toolkit_accepts(toolkit, use->name) : (Verdict){CAUSE_NO_EVIDENCE, NULL};
    if (use->is_guarded && cause_status(verdict.cause) == USE_FAILS)
        verdict = (Verdict){CAUSE_UNKNOWN_GUARD, NULL};
    if (verdict.cause)
        usage_add_problem(usage, release,
                          (Problem){use->name, use->file, use->line, verdict.cause, verdict.subject,
                                    NULL, STAGE_IMPORT});
}

static bool is_toolkit(const History *history) {
    FOR_EACH (release, history->releases)
        if (toolkit_of(release))
            return true;
    return false;
}

static void check_architectures(void *read, Check *check) {
    const ArchitectureUseVec *uses = read;
    const History *history = check->history;
    if (!uses->count || !is_toolkit(history))
        return;
    for (size_t i = 0; i < history->releases.count; i++) {
        Str toolkit = toolkit_of(&history->releases.items[i]);
        FOR_EACH (use, *uses)
            if (!toolkit || toolkit_range_has(use->toolkits, toolkit))
                check_use(use, toolkit, i, check->usage);
    }
}

static void list_unstored(const void *read, const HistoryVec *histories, StrVec *unstored) {
    const ArchitectureUseVec *uses = read;
    FOR_EACH (history, *histories)
        if (!uses->count || is_toolkit(history))
            return;
    if (uses->count)
        VEC_PUSH(unstored, str_intern("nvcc"));
}

static void *read_architectures(const Consumer *consumer, GapVec *gaps) {
    ArchitectureUseVec *uses = memory_zeroed(1, sizeof *uses);
    architectures_read(consumer, uses, gaps);
    return uses;
}

static void free_architectures(void *uses) {
    VEC_FREE((ArchitectureUseVec *)uses);
    free(uses);
}

const Checker architecture_checker = {read_architectures, check_architectures, list_unstored,
                                      free_architectures};
