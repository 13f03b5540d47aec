#include "workflows/compat/checkers.h"

#include <string.h>

static const Checker *const checkers[] = {&python_checker, &c_checker, &binary_checker,
                                          &architecture_checker};

void consumer_uses_parse(ConsumerUses *uses, GapVec *gaps) {
    for (size_t i = 0; i < COUNT_OF(checkers); i++)
        VEC_PUSH(&uses->by_checker, checkers[i]->read(&uses->consumer, gaps));
}

Error *consumer_uses_read(ConsumerUses *uses, StrList paths, GapVec *gaps) {
    FOR_EACH (path, paths)
        TRY(consumer_add(&uses->consumer, *path));
    consumer_uses_parse(uses, gaps);
    return NULL;
}

unsigned evidence_for_kinds(unsigned kinds) {
    static const unsigned needed[] = {
        [CONSUMER_PYTHON] = EVIDENCE_PYTHON,  [CONSUMER_NOTEBOOK] = EVIDENCE_PYTHON,
        [CONSUMER_CYTHON] = EVIDENCE_PYTHON,  [CONSUMER_C] = EVIDENCE_HEADERS,
        [CONSUMER_BINARY] = EVIDENCE_SYMBOLS, [CONSUMER_SCRIPT] = 0};
    unsigned evidence = 0;
    for (size_t kind = 0; kind < COUNT_OF(needed); kind++)
        evidence |= kinds & (1U << kind) ? needed[kind] : 0;
    return evidence;
}

unsigned consumer_evidence(const Consumer *consumer) {
    unsigned kinds = 0;
    FOR_EACH (file, consumer->files)
        kinds |= 1U << file->kind;
    return evidence_for_kinds(kinds);
}

void consumer_uses_free(ConsumerUses *uses) {
    for (size_t i = 0; i < uses->by_checker.count && i < COUNT_OF(checkers); i++)
        checkers[i]->free(uses->by_checker.items[i]);
    VEC_FREE(&uses->by_checker);
    consumer_free(&uses->consumer);
}

/* Native code must build or load as a whole, so only its tests and examples have a later stage. */
static void mark_optional(const Consumer *consumer, Usage *usage) {
    AUTO(map_free) Map optional = {0};
    FOR_EACH (file, consumer->files)
        if (file->is_optional && file->kind > CONSUMER_CYTHON)
            map_add(&optional, file->name);
    FOR_EACH (entry, usage->problems)
        if (entry->problem.file && map_has(&optional, entry->problem.file))
            entry->problem.stage = STAGE_OPTIONAL;
}

void consumer_uses_check(const ConsumerUses *uses, Check *check) {
    check->usage->release_count = check->history->releases.count;
    for (size_t i = 0; i < uses->by_checker.count && i < COUNT_OF(checkers); i++)
        checkers[i]->check(uses->by_checker.items[i], check);
    mark_optional(&uses->consumer, check->usage);
    usage_sort_problems(check->usage);
}

void consumer_uses_list_unstored(const ConsumerUses *uses, const HistoryVec *histories,
                                 StrVec *unstored) {
    for (size_t i = 0; i < uses->by_checker.count && i < COUNT_OF(checkers); i++)
        if (checkers[i]->list_unstored)
            checkers[i]->list_unstored(uses->by_checker.items[i], histories, unstored);
    str_sort_unique(unstored);
}

Str name_prefix(const char *name) {
    const char *end = strstr(name, "::");
    if (!end) {
        end = name += strspn(name, "_");
        while (*end && !strchr("_.", *end) && !(end > name && is_upper(*end) && !is_upper(end[-1])))
            end++;
    }
    return str_intern_n(name, (size_t)(end - name));
}
