/* Reads each release in steps: list its files, read symbols, read debug info and headers in
 * workers, then merge. Headers may need several rounds of workers. With two releases, one is
 * read in a child process, so that the steps outside workers also run in parallel. */
#include "analyzer/analyze.h"

#include "analyzer/bindings/bindings_reader.h"
#include "analyzer/common/tasks.h"
#include "analyzer/common/unread_files.h"
#include "analyzer/dwarf/dwarf_reader.h"
#include "analyzer/extensions/extension_reader.h"
#include "analyzer/headers/header_reader.h"
#include "analyzer/headers/header_set.h"
#include "analyzer/headers/placement.h"
#include "analyzer/libraries/library_reader.h"
#include "analyzer/libraries/unlinked.h"
#include "analyzer/public_api.h"
#include "analyzer/python/python_reader.h"
#include "packages/git/git_input.h"
#include "packages/locations.h"
#include "packages/metadata.h"
#include "packages/unpack_ahead.h"
#include "signatures/model/snapshot_format.h"
#include "signatures/model/snapshot_pack.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"

#include <xxhash.h>

typedef struct DebugTask {
    const InputFile *library;
    DebugSource source;
    Snapshot *release;
    Snapshot found;
    Error *failure;
} DebugTask;

typedef struct Analysis {
    Snapshot *snapshot;
    const AnalysisOptions *options;
    HeaderOptions header_options;
    unsigned jobs; /* this release's share of the workers */
    Inventory inventory;
    const InputFile *snapshot_file; /* set if the input is a saved snapshot */
    DebugSearch debug_search;
    VEC(DebugTask) debug_tasks;
    HeaderReader *headers;
} Analysis;

typedef VEC(Analysis) Analyses;

static void analyses_free(Analyses *analyses) {
    FOR_EACH (analysis, *analyses) {
        FOR_EACH (task, analysis->debug_tasks)
            snapshot_free(&task->found);
        VEC_FREE(&analysis->debug_tasks);
        debug_search_free(&analysis->debug_search);
        header_reader_free(analysis->headers);
        inventory_free(&analysis->inventory);
    }
    VEC_FREE(analyses);
}

static Error *read_snapshot(const Inventory *inventory, const InputFile *file, Snapshot *snapshot) {
    if (inventory->files.count > 1 || inventory->debug_files.count ||
        inventory->binding_files.count || inventory->unlinked_files.count)
        return error_about(file->origin,
                           "a snapshot is a whole release, so it takes no other input");
    AUTO(text_free) Text text = {0};
    TRY(file_read_text(file->path, &text));
    return error_in(file->origin, snapshot_parse(text_string(&text), text.length, snapshot));
}

static Error *read_debug_info(const void *context, Snapshot *found) {
    const DebugTask *task = context;
    return dwarf_read_library(task->library, &task->source, task->release, found);
}

static Error *plan_debug_info(Analysis *analysis, const InputFileVec *libraries,
                              const StrVec *folders) {
    DebugSearch *search = &analysis->debug_search;
    TRY(debug_search_init(search, &analysis->inventory, folders));
    FOR_EACH (library, *libraries) {
        Str gap = NULL, path = debug_search_main(search, (*library)->path, &gap);
        if (path)
            VEC_PUSH(&analysis->debug_tasks, (DebugTask){.library = *library,
                                                         .source = {(*library)->path, path, search},
                                                         .release = analysis->snapshot});
        else if (gap)
            snapshot_add_gap(analysis->snapshot, EVIDENCE_DWARF, (*library)->name, gap);
    }
    return NULL;
}

static void index_libraries(Snapshot *snapshot) {
    snapshot_finish(snapshot);
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (!snapshot->release.variant)
            snapshot->release.variant = library->architecture;
}

static Error *read_unlinked_files(Analysis *analysis) {
    if (!analysis->inventory.unlinked_files.count)
        return NULL;
    TRY(unlinked_files_read(&analysis->inventory, analysis->snapshot));
    index_libraries(analysis->snapshot);
    return NULL;
}

static Error *read_libraries(Analysis *analysis, const AnalysisOptions *options) {
    AUTO_VEC InputFileVec libraries = {0};
    TRY(libraries_read(&analysis->inventory, analysis->snapshot, &libraries));
    index_libraries(analysis->snapshot);
    if (options->evidence & EVIDENCE_DWARF)
        TRY(plan_debug_info(analysis, &libraries, &options->debug_folders));
    return NULL;
}

static BuildTarget target_of(const AnalysisOptions *options) {
    return target_with_variant((BuildTarget){0}, options->headers.variant);
}

static void note_matches(const Inventory *inventory, const AnalysisOptions *options,
                         Matches *matches) {
    matches->has_files = true;
    header_set_match(inventory, &options->headers.public_headers, &matches->headers);
    FOR_EACH (path, options->paths)
        if (map_has(&inventory->found_paths, *path))
            map_add(&matches->paths, *path);
}

static Error *list_files(Analysis *analysis, const AnalysisRequest *request, const Map *unpacked) {
    const AnalysisOptions *options = analysis->options;
    Inventory *inventory = &analysis->inventory;
    analysis->snapshot = request->snapshot;
    analysis->header_options = options->headers;
    if (request->public_headers.count)
        analysis->header_options.public_headers = request->public_headers;
    InputOptions reading = {
        options->evidence, LIST_OF(options->paths), request->listed_files, request->checkout,
        unpacked,          target_of(options)};
    FOR_EACH (input, request->inputs)
        TRY(inventory_add(inventory, *input, &reading));
    FOR_EACH (file, inventory->files)
        if (file->role == FILE_SNAPSHOT)
            analysis->snapshot_file = file;
    if (request->matches && !analysis->snapshot_file)
        note_matches(inventory, options, request->matches);
    if (request->paths)
        inventory_locate(inventory, request->paths);
    return NULL;
}

/* Its commit is a submodule's hash, so that one which did not move makes no noise. */
static void note_submodules(const Inventory *inventory, unsigned wanted, Snapshot *snapshot) {
    Evidence evidence = EVIDENCE_PYTHON;
    FOR_EACH (file, inventory->files)
        evidence = file->role == FILE_HEADER ? EVIDENCE_HEADERS : evidence;
    bool is_compared = inventory->commit.checkout && inventory->commit.checkout->is_compared;
    Str reason = str_intern(is_compared ? "the submodule lacks this release's commit; run 'git "
                                          "submodule update --init', then 'git fetch' in it"
                                        : "a submodule is read only beside a work tree");
    FOR_EACH (submodule, inventory->submodules)
        if (wanted & evidence && !is_auxiliary(path_join(submodule->name, "file")))
            snapshot_add_unread(snapshot, (Unread){evidence, submodule->name, .reason = reason},
                                XXH3_64bits(submodule->commit, str_length(submodule->commit)));
}

static Error *begin(Analysis *analysis, const AnalysisOptions *options) {
    const Inventory *inventory = &analysis->inventory;
    Snapshot *snapshot = analysis->snapshot;
    snapshot->release = (Release){.package = inventory->package,
                                  .version = inventory->version,
                                  .origin = inventory->origin,
                                  .date = inventory->date,
                                  .extractor = EXTRACTOR_VERSION};
    if (inventory->described_in)
        snapshot->requirements = requirements_of_folder(inventory->described_in, &snapshot->arena);
    FOR_EACH (gap, inventory->gaps)
        VEC_PUSH(&snapshot->gaps, *gap);
    note_submodules(inventory, options->evidence, snapshot);
    bool wants_binaries = options->evidence & (EVIDENCE_SYMBOLS | EVIDENCE_DWARF);
    if (wants_binaries)
        TRY(read_libraries(analysis, options));
    /* Symbols tell the header reader the language and the processor. Archives hold much that is
     * internal, so they have a say only if there is no shared library. */
    bool has_shared = snapshot->release.evidence & EVIDENCE_SYMBOLS;
    if (wants_binaries && !has_shared)
        TRY(read_unlinked_files(analysis));
    if (options->evidence & EVIDENCE_HEADERS)
        TRY(header_reader_new(inventory, &analysis->header_options, snapshot, &analysis->headers));
    return has_shared ? read_unlinked_files(analysis) : NULL;
}

static void run_workers(Analysis *analysis) {
    for (bool first_round = true;; first_round = false) {
        AUTO_VEC TaskVec tasks = {0};
        if (analysis->headers)
            header_reader_plan(analysis->headers, &tasks);
        if (first_round)
            FOR_EACH (task, analysis->debug_tasks)
                VEC_PUSH(&tasks, (Task){str_format("debug info of %s", task->library->name),
                                        read_debug_info, task, &task->found, &task->failure, NULL});
        if (!tasks.count)
            return;
        tasks_run(&tasks, analysis->jobs);
    }
}

static void merge(Analysis *analysis, unsigned evidence) {
    Snapshot *snapshot = analysis->snapshot;
    AUTO(map_free) Map mentioned = {0};
    if (analysis->headers)
        header_reader_collect(analysis->headers, snapshot, &mentioned);
    FOR_EACH (task, analysis->debug_tasks) {
        if (task->failure)
            snapshot_add_gap(snapshot, EVIDENCE_DWARF, task->library->name, task->failure->message);
        snapshot_note_failure(snapshot, EVIDENCE_DWARF, task->failure);
        snapshot_absorb(snapshot, &task->found);
        snapshot_free(&task->found);
    }

    if (evidence & EVIDENCE_PYTHON) {
        AUTO(extensions_free) Extensions extensions = {0};
        extensions_find(&analysis->inventory, &extensions);
        extensions_read(&analysis->inventory, &extensions, analysis->jobs);
        AUTO(map_free) Map plain_files = {0};
        PythonOptions reading = {!analysis->options->headers.skip_cache,
                                 bindings_script_sign(&analysis->inventory), &plain_files};
        python_read(&analysis->inventory, &extensions, &reading, snapshot);
        if (analysis->options->checks_bodies)
            python_check_bodies(&analysis->inventory, snapshot);
        bindings_read(&analysis->inventory, &plain_files, snapshot);
        extensions_read_operators(&analysis->inventory, analysis->jobs, snapshot);
    }
    unread_files_add_for_gaps(&analysis->inventory, snapshot);
    snapshot_finish(snapshot);
    public_api_mark(snapshot, &analysis->inventory, &mentioned);
}

static Error *analyze(Analysis *analysis) {
    if (analysis->snapshot_file)
        return read_snapshot(&analysis->inventory, analysis->snapshot_file, analysis->snapshot);
    TRY(begin(analysis, analysis->options));
    run_workers(analysis);
    merge(analysis, analysis->options->evidence);
    return NULL;
}

static Error *analyze_apart(const void *context, Text *output) {
    Analysis *analysis = (Analysis *)context;
    TRY(analyze(analysis));
    snapshot_pack(analysis->snapshot, output);
    return NULL;
}

/* Starts on one of a pair in a child process, with half of the workers. */
static Error *start_apart(Analysis *pair, size_t which, Job *job, Worker *worker) {
    pair[which].jobs /= 2;
    pair[!which].jobs -= pair[which].jobs;
    if (pair->options->evidence & EVIDENCE_HEADERS)
        header_reader_preload(&pair->inventory);
    *job = (Job){.run = analyze_apart, .context = &pair[which]};
    return worker_start(worker, job);
}

static Error *finish_apart(Worker *worker, Snapshot *snapshot) {
    worker_finish(worker);
    AUTO(text_free) Text packed = worker->job->output;
    return worker->job->failure ? worker->job->failure : snapshot_unpack(&packed, snapshot);
}

/* A few Python files are read in less time than a process takes to start and hand them over. */
static bool is_slight(const Inventory *inventory) {
    enum { MOST_FILES = 40 };
    FOR_EACH (file, inventory->files)
        if (file->role != FILE_PYTHON)
            return false;
    return inventory->files.count <= MOST_FILES && !inventory->unlinked_files.count &&
           !inventory->binding_files.count;
}

/* The first release is listed already. If the second is a commit, as in a check, exporting it takes
 * about as long as reading from the cache, so the first does not wait for that. */
static Error *analyze_pair(Analysis *pair, const AnalysisRequest *second, const Map *unpacked) {
    Job job = {0};
    AUTO(worker_cancel) Worker worker = {0};
    if (second->inputs.count == 1 && is_git_input(second->inputs.items[0])) {
        TRY(start_apart(pair, 0, &job, &worker));
        TRY(list_files(&pair[1], second, unpacked));
        Error *error = analyze(&pair[1]);
        TRY(finish_apart(&worker, pair[0].snapshot));
        return error;
    }
    TRY(list_files(&pair[1], second, unpacked));
    if (pair[1].snapshot_file || is_slight(&pair[1].inventory)) {
        TRY(analyze(&pair[0]));
        return analyze(&pair[1]);
    }
    TRY(start_apart(pair, 1, &job, &worker));
    TRY(analyze(&pair[0]));
    return finish_apart(&worker, pair[1].snapshot);
}

static void list_matches(Str input, StrVec *inputs) {
    AUTO_VEC StrVec matches = is_pattern(input) ? pattern_expand("", input) : (StrVec){0};
    FOR_EACH (match, matches)
        VEC_PUSH(inputs, *match);
    if (!matches.count)
        VEC_PUSH(inputs, input);
}

static Error *analyze_all(const AnalysisRequest *requests, size_t count,
                          const AnalysisOptions *options) {
    unsigned jobs = options->jobs ? options->jobs : processor_count();
    AUTO_VEC StrVec inputs = {0};
    for (size_t i = 0; i < count; i++)
        FOR_EACH (input, requests[i].inputs)
            list_matches(*input, &inputs);
    AUTO(unpacked_ahead_free) UnpackedAhead unpacked = {0};
    TRY(unpack_ahead(LIST_OF(inputs), target_of(options), options->evidence, jobs, &unpacked));

    AUTO(analyses_free) Analyses analyses = {memory_zeroed(count, sizeof(Analysis)), count, count};
    FOR_EACH (analysis, analyses)
        *analysis = (Analysis){.options = options, .jobs = jobs};
    for (size_t i = 0; i < count; i++) {
        TRY(list_files(&analyses.items[i], &requests[i], &unpacked.folders));
        if (i == 0 && count == 2 && jobs > 1 && !analyses.items[0].snapshot_file)
            return analyze_pair(analyses.items, &requests[1], &unpacked.folders);
    }
    FOR_EACH (analysis, analyses)
        TRY(analyze(analysis));
    return NULL;
}

Error *analyze_releases(const AnalysisRequest *requests, size_t count,
                        const AnalysisOptions *options) {
    TRY(analyze_all(requests, count, options));
    for (size_t i = 0; i < count; i++)
        header_reader_warn(requests[i].snapshot);
    return NULL;
}
