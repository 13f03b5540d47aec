/* Fetches until each change of a name lies between two neighbouring releases. */
#include "workflows/fetch/questions.h"

#include "signatures/model/cxx/demangle.h"
#include "workflows/fetch/leads.h"

#include <string.h>

enum { PATIENCE = 5, MOST_LEADS = 3 };

typedef struct NameQuestion {
    Query query;
    bool is_found;
} NameQuestion;

static Error *judge_name(void *context, Db *db, Selection history, Progress *progress) {
    NameQuestion *question = context;
    Query query = question->query;
    query.selection = history;
    query.without_suggestions = true;
    AUTO(answer_free) Answer answer = {0};
    TRY(db_when(db, &query, &answer));
    if (!answer.matches.count)
        return NULL;
    const Match *match = answer.matches.items;
    question->is_found = progress->is_relevant = progress->needs_binaries = true;
    FOR_EACH (period, match->periods)
        progress->needs_binaries &= period->presence == PRESENCE_UNKNOWN;
    borders_of_match(match, &progress->borders);
    progress->required = progress->borders.count;
    progress->is_answered = progress->required > 0;
    return NULL;
}

/* Headers are much cheaper than libraries, and tell more of a name that they declare. */
static Error *leads_of_c_name(Fetcher *fetcher, Str name, Leads *leads) {
    Demangled demangled;
    bool is_symbol = demangle(str_before(name, "@"), &demangled), is_library = strstr(name, ".so");
    bool is_header = strchr(name, '/') || ends_with(name, ".h") || ends_with(name, ".cuh");
    Lead like = {.evidence = is_symbol || is_library ? EVIDENCE_SYMBOLS : EVIDENCE_HEADERS};
    if (is_library || is_header)
        return leads_of_native(fetcher, is_library ? OFFER_LIBRARY : OFFER_HEADER, name, like,
                               leads);
    /* A Python module is claimed by its bare name too, and a field follows a dot. */
    return leads_of_native(fetcher, OFFER_SYMBOL, str_before(demangled.name, "."), like, leads);
}

static Error *leads_of_name(Fetcher *fetcher, const Query *query, Leads *leads) {
    Str name = str_before(query->text, "("), head = str_before(name, ".");
    Lead python = {.evidence = EVIDENCE_PYTHON};
    bool is_path = head != name && !strpbrk(name, "/:") && !strstr(name, ".so") &&
                   !ends_with(name, ".h") && !ends_with(name, ".cuh");
    if (is_path)
        TRY(leads_of_module(fetcher, name, TRUST_KNOWN_ONLY, python, leads));
    if (!leads->count)
        TRY(leads_of_c_name(fetcher, name, leads));
    if (!leads->count && is_identifier(head))
        leads_of_bare_name(fetcher, head, python, leads);
    if (!leads->count && is_path && is_lower(*head))
        TRY(leads_of_module(fetcher, name, TRUST_SPELLING, python, leads));
    return NULL;
}

static Error *leads_of_matches(Fetcher *fetcher, const Query *query, Leads *leads) {
    AUTO(db_close) Db *db = NULL;
    AUTO(answer_free) Answer answer = {0};
    Query quick = *query;
    quick.without_suggestions = true;
    TRY(db_open(fetcher->request.load->database, DB_TO_FILL, &db));
    TRY(db_when(db, &quick, &answer));
    FOR_EACH (match, answer.matches) {
        Lead like = {.because = match->name,
                     .evidence = match_is_python(match) ? EVIDENCE_PYTHON
                                                        : EVIDENCE_HEADERS | EVIDENCE_SYMBOLS};
        TRY(leads_of_stored(fetcher, db, match->package, like, leads));
    }
    return NULL;
}

static Error *fetch_name(Fetcher *fetcher, void *context) {
    const Query *query = context;
    AUTO_VEC Leads leads = {0};
    TRY(fetcher_open(fetcher, stack_active()));
    TRY(leads_of_matches(fetcher, query, &leads));
    if (!leads.count)
        TRY(leads_of_name(fetcher, query, &leads));
    TRY(leads_override(
        fetcher, (Lead){.evidence = leads.count ? leads.items->evidence : EVIDENCE_ALL}, &leads));
    NameQuestion question = {.query = *query};
    for (size_t i = 0; i < leads.count && i < MOST_LEADS && !question.is_found; i++) {
        ReleaseSearch search = {judge_name, &question, .needs_oldest = true,
                                .patience = leads.items[i].is_weak ? PATIENCE : 0};
        TRY(fetcher_search(fetcher, &leads.items[i], &search));
    }
    return NULL;
}

Error *fetch_for_name(Fetcher *fetcher, const Query *query) {
    return fetcher_run(fetcher, fetch_name, (void *)query);
}
