#include "db/history/views.h"
#include "workflows/doctor/exam.h"
#include "workflows/doctor/installed_releases.h"

static void exam_free(Exam *exam) {
    FOR_EACH (finding, exam->findings)
        stack_problem_free(&finding->shown);
    VEC_FREE(&exam->findings);
    VEC_FREE(&exam->gaps);
    map_free(&exam->numbers);
    map_free(&exam->unloadable);
    import_trace_free(&exam->trace);
    installation_free(&exam->installation);
    arena_free(&exam->arena);
}

void find_fixes_anew(Exam *exam, Db *db, const HistoryVec *histories) {
    FOR_EACH (finding, exam->findings)
        finding->shown.fixes.count = 0;
    exam->db = db;
    find_fixes(exam, histories);
    exam->db = NULL;
}

/* A healthy stack opens the database only if it was named, which may be a mistake. */
static Error *add_fixes(Exam *exam) {
    Str database = exam->request->has_fixes ? exam->request->database : NULL;
    bool is_needed = false;
    FOR_EACH (finding, exam->findings)
        is_needed |= !finding->is_unchecked && exam->request->has_fixes;
    AUTO(db_close) Db *db = NULL;
    AUTO(stored_histories_close) StoredHistories stored = {0};
    if (is_needed || database) {
        const Fetcher *fetcher = exam->request->fetcher;
        TRY(db_open(database, fetcher && fetches_unasked(fetcher) ? DB_TO_FILL : DB_OPTIONAL, &db));
        TRY(stored_histories_open(db, (Selection){0}, &stored));
    }
    find_fixes_anew(exam, db, &stored.histories);
    return db ? stored_histories_failure(&stored) : NULL;
}

static Error *fetch_for_exam(Fetcher *fetcher, void *exam) {
    return fetch_fixes(exam, fetcher);
}

Error *doctor_examine(const Stack *stack, const DoctorRequest *request, StackHealth *health) {
    AUTO(exam_free) Exam exam = {.stack = stack, .request = request};
    installation_open(stack, &exam.installation);
    AUTO(installed_releases_free) InstalledReleases releases = {
        .jobs = request->jobs, .reads_binaries = request->last_stage > STAGE_IMPORT};
    installed_releases_open(&exam.installation, &releases);
    check_shared_files(&exam);
    check_libraries(&exam);
    AUTO(interpreter_free) Interpreter *interpreter =
        interpreter_new(&exam.installation, &releases.set, &exam.unloadable, &exam.trace);
    check_imports(&exam, interpreter);
    if (request->last_stage > STAGE_IMPORT)
        check_calls(&exam, interpreter, &releases.set);
    TRY(add_fixes(&exam));
    if (request->fetcher) {
        TRY(fetcher_run(request->fetcher, fetch_for_exam, &exam));
        if (request->fetcher->db)
            TRY(add_fixes(&exam));
    }

    health->python = stack->python;
    health->gpu = request->gpu;
    health->last_stage = request->last_stage;
    FOR_EACH (package, stack->packages)
        if (package->root)
            VEC_PUSH(&health->packages,
                     (StackMember){package->package, package->version, package->is_conda});
    const GapVec *lists[] = {&stack->gaps, &exam.gaps, &exam.trace.gaps, &releases.gaps};
    AUTO(map_free) Map seen = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (gap, *lists[i])
            if (!gap->subject || map_add(&seen, gap->subject))
                VEC_PUSH(&health->gaps, *gap);
    exam_conclude(&exam, health);
    return NULL;
}
