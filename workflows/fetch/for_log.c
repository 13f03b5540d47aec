/* Fetches until each error of a log has a cause between two neighbouring releases. */
#include "workflows/fetch/questions.h"

#include "db/history/views.h"
#include "packages/credentials.h"
#include "signatures/versions/package_name.h"
#include "workflows/explain/explain.h"
#include "workflows/fetch/failure_leads.h"

enum {
    MOST_ERRORS = 8, /* later ones usually follow from the first, and share their releases */
    MOST_LEADS = 8,
    PATIENCE = 3,
};

typedef struct ErrorQuestion {
    const FailureLog *log;
    Failure *failure;
    Selection asked; /* by the user */
    Lead lead;
    bool is_answered;
    bool is_relevant; /* the lead, which has then been searched in full */
} ErrorQuestion;

static Error *explain_one(const ErrorQuestion *question, Db *db, Selection selection,
                          Explanation *explanation) {
    FailureLog alone = *question->log;
    alone.failures.items = question->failure;
    alone.failures.count = 1;
    explanation_free(explanation);
    return explain_log(db, selection, &alone, explanation);
}

static bool is_from_releases(const Diagnosis *diagnosis) {
    return !diagnosis->fact.kind && (diagnosis->works.count || diagnosis->fails.count ||
                                     diagnosis->reason == REASON_NO_EVIDENCE);
}

static const Diagnosis *diagnosis_in(const ExplainedError *error, Selection history) {
    FOR_EACH (diagnosis, error->diagnoses)
        if (is_from_releases(diagnosis) && diagnosis->package == history.package &&
            (!diagnosis->variant || !history.variant || diagnosis->variant == history.variant))
            return diagnosis;
    return NULL;
}

static Error *has_module(Db *db, Selection history, Str module, bool *found) {
    AUTO(stored_histories_close) StoredHistories stored = {0};
    TRY(stored_histories_open(db, history, &stored));
    FOR_EACH (each, stored.histories)
        FOR_EACH (release, each->releases)
            *found = *found || view_first(release, SPACE_PYTHON, module);
    return stored_histories_failure(&stored);
}

static void read_diagnosis(const Diagnosis *diagnosis, Progress *progress) {
    progress->is_relevant = true;
    /* Other releases may be built with the string ABI that is wanted. */
    progress->is_answered = diagnosis_has_cause(diagnosis) &&
                            (diagnosis->reason != REASON_STRING_ABI || diagnosis->installed);
    progress->needs_binaries = diagnosis->reason == REASON_NO_EVIDENCE;
    if (progress->is_answered && diagnosis->previous)
        VEC_PUSH(&progress->borders, (Border){diagnosis->previous, diagnosis->version});
    progress->required = progress->borders.count;
    if (diagnosis->position == POSITION_TOO_OLD && diagnosis->fails.count &&
        diagnosis->fails.items->first == diagnosis->previous)
        progress->lone = diagnosis->previous;
    /* A release that works lies between those that lack the callee and those that refuse the call.
     * And if the installed version is not known, it may lie beyond either end of those that work.
     */
    if (!progress->required || diagnosis->position == POSITION_EITHER ||
        diagnosis->position == POSITION_BETWEEN) {
        const VersionRanges *lists[] = {&diagnosis->works, &diagnosis->fails_so,
                                        &diagnosis->fails_otherwise};
        progress_add_borders(progress, lists, progress->is_answered ? 2 : COUNT_OF(lists));
    }
}

/* A symbol that no stored release has is likeliest between two in which its function differs. */
static Error *find_suspects(Db *db, Selection history, Str function, Borders *suspects) {
    Query query = {
        .text = function, .selection = history, .with_private = true, .without_suggestions = true};
    AUTO(answer_free) Answer answer = {0};
    TRY(db_when(db, &query, &answer));
    FOR_EACH (match, answer.matches)
        borders_of_match(match, suspects);
    return NULL;
}

static Error *judge_error(void *context, Db *db, Selection history, Progress *progress) {
    ErrorQuestion *question = context;
    AUTO(explanation_free) Explanation explanation = {0};
    TRY(explain_one(question, db, question->asked, &explanation));
    const ExplainedError *error = explanation.errors.items;
    question->is_answered = explained_error_has_cause(error) && !error->diagnoses.items->is_guess;
    if (!diagnosis_in(error, history))
        TRY(explain_one(question, db, history, &explanation));
    const Diagnosis *diagnosis = diagnosis_in(explanation.errors.items, history);
    bool is_path = failure_group(question->failure) == GROUP_PYTHON_PATH;
    if (diagnosis) {
        read_diagnosis(diagnosis, progress);
        question->is_answered |= progress->is_answered;
        /* A binary's symbol lasts for few releases, so both ends of them are worth the cost. */
        if (progress->is_answered && question->lead.evidence == EVIDENCE_SYMBOLS)
            progress->required = progress->borders.count;
        else if (question->lead.evidence == EVIDENCE_SYMBOLS)
            TRY(find_suspects(db, history, diagnosis->name, &progress->suspects));
    } else if (is_path && question->lead.module) {
        TRY(has_module(db, history, question->lead.module, &progress->is_relevant));
    } else {
        progress->is_answered = question->is_answered;
        progress->needs_binaries =
            !question->lead.is_weak && question->lead.evidence == EVIDENCE_PYTHON;
    }
    question->is_relevant = progress->is_relevant;
    return NULL;
}

/* The log's own word for a version comes first. */
static void add_installed(const Stack *environment, LogFacts *facts) {
    FOR_EACH (package, environment->packages)
        if (package->version && !package->is_inactive &&
            !log_facts_installed(facts, package->package))
            VEC_PUSH(&facts->installed,
                     (Installed){pypi_normal_name(package->package), package->version,
                                 package->is_conda ? INSTALLER_CONDA : INSTALLER_PIP});
}

/* A preset's history may have another name than what is installed. */
static void settle_installed(LogFacts *facts, Lead *lead) {
    const Installed *said = log_facts_installed(facts, lead->package);
    if (said)
        lead->installed = said->version;
    else if (lead->installed)
        VEC_PUSH(&facts->installed,
                 (Installed){.package = lead->package, .version = lead->installed});
}

/* A package that has a say already is read further, from where its stored releases came. */
static Error *leads_of_answer(Fetcher *fetcher, const ExplainedError *known, Lead like,
                              Leads *leads) {
    AUTO(db_close) Db *db = NULL;
    const Diagnosis *best = known->diagnoses.items;
    if (!known->diagnoses.count || !is_from_releases(best))
        return NULL;
    TRY(db_open(fetcher->request.load->database, DB_TO_FILL, &db));
    like.because = best->name;
    like.is_weak = best->is_guess;
    return leads_of_stored(fetcher, db, best->package, like, leads);
}

static Error *search_lead(Fetcher *fetcher, FailureLog *log, ErrorQuestion *question, Lead lead,
                          size_t patience) {
    settle_installed(&log->facts, &lead);
    question->lead = lead;
    question->is_relevant = false;
    ReleaseSearch search = {judge_error, question, .patience = patience};
    return fetcher_search(fetcher, &lead, &search);
}

/* A weak lead first gets one release, which also tells what its modules import. Only if no lead
 * answers do the weak ones get more, since the newest release may have lost the name. */
static Error *follow_leads(Fetcher *fetcher, FailureLog *log, ErrorQuestion *question,
                           Leads *leads) {
    for (size_t i = 0; i < leads->count && i < MOST_LEADS && !question->is_answered; i++) {
        Lead lead = leads->items[i];
        bool is_guessed = lead.module && !lead.megabytes;
        TRY(search_lead(fetcher, log, question, lead,
                        lead.is_weak ? 1
                        : is_guessed ? PATIENCE
                                     : 0));
        leads->items[i].is_weak &= !question->is_relevant;
        if (!question->is_answered && !fetcher->request.load->package && !fetcher->request.source)
            TRY(leads_of_caller(fetcher, log, question->failure, lead.package, i + 1, leads));
        if (!fetcher->request.may_download && fetcher->wanted.count && !lead.is_weak)
            return NULL;
    }
    for (size_t i = 0; i < leads->count && i < PATIENCE && !question->is_answered; i++)
        if (leads->items[i].is_weak)
            TRY(search_lead(fetcher, log, question, leads->items[i], PATIENCE));
    return NULL;
}

static void note_sources(const Fetcher *fetcher, const Leads *leads, ExplainedError *known) {
    known->was_fetched = fetcher->request.may_download;
    known->outage = fetcher->outage;
    known->next_sources.count = known->next_size = 0;
    FOR_EACH (lead, *leads) {
        if (!lead->source ||
            known->next_sources.count == (known->was_fetched ? MOST_LEADS : PATIENCE))
            continue;
        VEC_PUSH(&known->next_sources, credentials_drop(lead->source));
        known->next_size = known->next_size ? known->next_size : lead_likely_size(lead);
        if (!lead->is_weak && !known->was_fetched)
            break;
    }
}

/* A platform's fact needs no releases, but what a companion requires does. */
static bool needs_releases(const Fetcher *fetcher, const ExplainedError *known) {
    if (!explained_error_has_cause(known))
        return true;
    const Diagnosis *best = known->diagnoses.items;
    return (fetcher->request.may_download || fetcher->request.index) &&
           (!best->fact.kind || best->fact.kind == FACT_COMPANION);
}

typedef struct LogQuestion {
    FailureLog *log;
    Explanation *known;
} LogQuestion;

static Error *fetch_errors(Fetcher *fetcher, void *context) {
    FailureLog *log = ((LogQuestion *)context)->log;
    Explanation *known = ((LogQuestion *)context)->known;
    const LoadOptions *load = fetcher->request.load;
    size_t errors = 0;
    for (size_t i = 0; i < log->failures.count && errors < MOST_ERRORS; i++) {
        ExplainedError *error = &known->errors.items[i];
        if (!needs_releases(fetcher, error))
            continue;
        ErrorQuestion question = {log, &log->failures.items[i],
                                  .asked = {load->package, .variant = load->variant}};
        Lead like = lead_for_failure(log, question.failure);
        AUTO_VEC Leads leads = {0};
        if (!fetcher->stack) {
            TRY(fetcher_open(fetcher, environment_of_log(log)));
            add_installed(fetcher->stack, &log->facts);
        }
        TRY(leads_of_failure(fetcher, log, question.failure, &leads));
        TRY(leads_of_answer(fetcher, error, like, &leads));
        TRY(leads_override(fetcher, like, &leads));
        errors += leads.count > 0;
        TRY(follow_leads(fetcher, log, &question, &leads));
        note_sources(fetcher, &leads, error);
    }
    return NULL;
}

Error *fetch_for_log(Fetcher *fetcher, FailureLog *log, Explanation *known) {
    const LoadOptions *load = fetcher->request.load;
    TRY(fetcher_run(fetcher, fetch_errors, &(LogQuestion){log, known}));
    if (!fetcher->db)
        return NULL;
    AUTO(explanation_free) Explanation before = *known;
    *known = (Explanation){0};
    TRY(explain_log(fetcher->db, (Selection){load->package, .variant = load->variant}, log, known));
    for (size_t i = 0; i < known->errors.count; i++) {
        ExplainedError *error = &known->errors.items[i], *earlier = &before.errors.items[i];
        error->next_sources = earlier->next_sources;
        error->next_size = earlier->next_size;
        error->outage = earlier->outage;
        error->was_fetched = earlier->was_fetched;
        earlier->next_sources = (StrVec){0};
    }
    return NULL;
}
