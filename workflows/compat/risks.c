#include "workflows/compat/risks.h"

#include "signatures/versions/version.h"

typedef struct RiskSearch {
    const History *history;
    const Usage *usage;
    size_t against;
    Stage last_stage;
    PackageFit *fit;
    Map indexes; /* a version -> its index */
    Map listed;  /* a use's name and a version -> 1 + the index of their risk */
} RiskSearch;

bool risk_is_undecided(const Change *change, ConsumerFileKind kind) {
    bool is_python = change->space == SPACE_PYTHON;
    if (kind == CONSUMER_BINARY)
        return (change->impact & IMPACT_BINARY) && !rule_has(change->kind, RULE_BY_LOADER);
    if (kind == CONSUMER_C)
        return !is_python &&
               ((change->impact & IMPACT_SOURCE) || (change->circumstances & GIVEN(SILENT)));
    if (change->kind == CHANGE_BASE_REMOVED && !change->is_public && !change->affects.count)
        return false;
    bool is_decided =
        rules[change->kind].effect != EFFECT_ALTERS || rule_has(change->kind, RULE_BY_BINDING);
    return is_python && (change->impact & IMPACT_SOURCE) && !is_decided &&
           change->kind != CHANGE_IMPORT_FAILS && change->kind != CHANGE_PARAMETER_REORDERED &&
           change->kind != CHANGE_FIELD_REMOVED;
}

/* A removal or a new abstract method cannot break source that is used with the older release. */
static bool endangers_only_newer(const Change *change, ConsumerFileKind kind) {
    return kind != CONSUMER_BINARY && !(change->circumstances & GIVEN(SHIFTS_POSITIONS)) &&
           (rules[change->kind].effect == EFFECT_REMOVES ||
            rule_has(change->kind, RULE_ON_SUBCLASSES));
}

/* The versions from `first` on, or those before it. */
static VersionRanges versions_from(const RiskSearch *search, size_t first, bool are_later) {
    StrList versions = LIST_OF(search->history->versions);
    AUTO_FREE bool *chosen = memory_zeroed(versions.count, sizeof *chosen);
    for (size_t i = 0; i < versions.count; i++)
        chosen[i] = (i >= first) == are_later;
    return ranges_of(versions, chosen);
}

static void add_shift(RiskSearch *search, const ShiftedUse *shifted) {
    bool is_mutual = shifted->shift.kind == SHIFT_POSITION || shifted->shift.kind == SHIFT_DEFAULT;
    bool are_later = is_mutual ? search->against >= shifted->release : !shifted->is_backwards;
    bool is_asked =
        search->against == SIZE_MAX || (search->against >= shifted->release) == are_later;
    const Problem *use = &shifted->use;
    if (is_asked && use->stage <= search->last_stage)
        VEC_PUSH(
            &search->fit->risks,
            (Risk){.name = use->name,
                   .file = use->file,
                   .line = use->line,
                   .version =
                       search->history->versions.items[shifted->release - shifted->is_backwards],
                   .versions = versions_from(search, shifted->release, are_later),
                   .stage = use->stage,
                   .shift = shifted->shift});
}

static void add_risk(RiskSearch *search, const UsedName *use, const Event *event) {
    size_t first = map_number(&search->indexes, event->version);
    if (use->stage > search->last_stage ||
        (search->against < first && endangers_only_newer(&event->change, use->kind)))
        return;
    size_t *number = map_counter(&search->listed, str_format("%s\n%s", use->name, event->version));
    if (*number && search->fit->risks.items) {
        search->fit->risks.items[*number - 1].others++;
        return;
    }
    const Change *change = &event->change;
    VEC_PUSH(&search->fit->risks, (Risk){use->name,
                                         use->file,
                                         use->line,
                                         change->kind,
                                         change->name,
                                         change->member,
                                         event->version,
                                         0,
                                         versions_from(search, first, search->against >= first),
                                         use->stage,
                                         {0}});
    *number = search->fit->risks.count;
}

static void weigh_change(RiskSearch *search, const Event *event) {
    const Change *change = &event->change;
    size_t old = map_number(&search->indexes, event->previous),
           new = map_number(&search->indexes, event->version);
    AUTO_VEC UsedNameRefs touched = {0};
    usage_touched_by(search->usage, change, &touched);
    usage_touched_through_base(search->usage, change, &touched);
    /* Constants and layouts leave no import, so report them on the binary's link to the package. */
    if (change->is_public &&
        (rule_has(change->kind, RULE_COMPILED_IN) || rule_has(change->kind, RULE_RESHAPES_TYPE)) &&
        search->usage->first_library)
        VEC_PUSH(&touched, search->usage->first_library);
    size_t traced = touched.count;
    if (change->impact & IMPACT_SOURCE)
        usage_maybe_touched_by(search->usage, change, &touched);
    /* A use that fails or is not reached on one side has been decided. */
    bool is_blocker = false;
    for (size_t i = 0; i < touched.count; i++) {
        const UsedName *use = touched.items[i];
        is_blocker |= i < traced && use->works[old] != use->works[new];
        if (use->works[old] && use->works[new] &&
            (i < traced ? risk_is_undecided(change, use->kind) : !is_blocker)) {
            add_risk(search, use, event);
            return;
        }
    }
}

static int compare_risks(const void *left_slot, const void *right_slot) {
    const Risk *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->stage, right->stage);
    order = order ? order
                  : ORDER_OF(!left->shift.kind || left->shift.kind == SHIFT_DEPRECATED,
                             !right->shift.kind || right->shift.kind == SHIFT_DEPRECATED);
    order = order ? order : str_compare(left->file, right->file);
    order = order ? order : ORDER_OF(left->line, right->line);
    order = order ? order : str_compare(left->name, right->name);
    order = order ? order : ORDER_OF(left->shift.kind, right->shift.kind);
    order = order ? order : str_compare(left->shift.parameter, right->shift.parameter);
    return order ? order : version_compare(left->version, right->version);
}

Error *risks_find(Db *db, const History *history, const Usage *usage, size_t against,
                  Stage last_stage, PackageFit *fit) {
    Query query = {.selection = {.package = history->package, .variant = history->variant},
                   .filter = {.severities = 1U << SEVERITY_RISK | 1U << SEVERITY_API_BREAK |
                                            1U << SEVERITY_ABI_BREAK},
                   .with_private = true,
                   .with_folded = true};
    AUTO(answer_free) Answer answer = {0};
    TRY(db_changes(db, &query, &answer));
    RiskSearch search = {.history = history,
                         .usage = usage,
                         .against = against,
                         .last_stage = last_stage,
                         .fit = fit};
    for (size_t i = 0; i < history->versions.count; i++)
        *map_counter(&search.indexes, history->versions.items[i]) = i;
    FOR_EACH (finding, answer.findings)
        weigh_change(&search, &finding->event);
    FOR_EACH (shifted, usage->shifts)
        add_shift(&search, shifted);
    VEC_SORT(&fit->risks, compare_risks);
    map_free(&search.indexes);
    map_free(&search.listed);
    return NULL;
}
