#include "workflows/track/track.h"
#include "cli/command.h"
#include "cli/option_values.h"
#include "report/track_report.h"
#include "workflows/track/presets.h"

enum { LASTING_GROUPS = OPTIONS_READING | OPTIONS_PACKAGE | OPTIONS_CHOOSING };

static TrackRequest request_of(Str source, const Options *options) {
    TrackRequest request = {.source = source,
                            .choice = options->choice,
                            .run = options->run,
                            .load = &options->load,
                            .arguments = {options->lasting.items, options->lasting.count}};
    request.choice.target = target_with_variant(options->choice.target, options->load.variant);
    request.run.replace = options->replace;
    return request;
}

static Error *track_named(Db *db, const Options *options, TrackResult *result) {
    TrackRequest request = request_of(options->arguments.items[0], options);
    request.remember = true;
    TRY(track_source(db, &request, result));
    Str failure = VEC_LAST(result->histories).failure;
    return failure ? error_new("%s", failure) : NULL;
}

/* This run's options are appended to the saved ones, and are not saved. */
static Error *track_again(Db *db, const Tracked *tracked, const Options *given,
                          TrackResult *result) {
    AUTO(options_free) Options options = {.run = given->run, .replace = given->replace};
    AUTO_VEC StrVec arguments = {0};
    FOR_EACH (argument, tracked->arguments)
        VEC_PUSH(&arguments, *argument);
    FOR_EACH (argument, given->lasting)
        VEC_PUSH(&arguments, *argument);
    TRY(error_in(tracked->package, options_parse((StrList){arguments.items, arguments.count},
                                                 LASTING_GROUPS, &options)));
    options.load.package = tracked->package;
    options.load.analysis.jobs = given->load.analysis.jobs;
    TrackRequest request = request_of(tracked->source, &options);
    return track_source(db, &request, result);
}

static Error *track_all(Db *db, const Options *options, TrackResult *result) {
    AUTO_VEC TrackedVec all = {0};
    Str package = options->load.package;
    TRY(db_tracked(db, &all));
    FOR_EACH (tracked, all)
        if (!package || tracked->package == package)
            TRY(track_again(db, tracked, options, result));
    return package && !result->histories.count ? error_new("%s is not tracked", package) : NULL;
}

static Error *run_track(const Options *options, Outcome *outcome) {
    AUTO(db_close) Db *db = NULL;
    AUTO(track_result_free) TrackResult result = {.dry_run = options->run.dry_run};
    TRY(db_open(options->load.database, result.dry_run ? DB_PREVIEW : DB_WRITE, &db));
    TRY(options->arguments.count ? track_named(db, options, &result)
                                 : track_all(db, options, &result));
    if (options->format == FORMAT_JSON)
        json_track(&result, &outcome->text);
    else
        text_track(&outcome->terminal, &result);
    FOR_EACH (history, result.histories)
        if (history->failure || tracked_count(history, TRACK_FAILED))
            outcome->status = STATUS_ERROR;
    return NULL;
}

static void list_sources(StrVec *choices) {
    preset_names(choices);
    choices_split("pypi:|conda:|git:", choices);
}

const Command command_track = {
    .name = "track",
    .usage = "[SOURCE | PRESET]",
    .summary = "store a package's whole history, and keep it current",
    .description =
        "Stores every release of a SOURCE (pypi:NAME, conda:NAME or git:REPO) that the database\n"
        "lacks. A PRESET joins renamed or split packages, or chooses a build: cuda, cuda-conda,\n"
        "cccl, nvtx, nvrtc, cupti, nvjitlink, nccl, cublas, cusparse, cusparselt, cusolver,\n"
        "cufft, curand, cudnn, npp, torch, torch-pypi, torch-cuda, torchvision, torchaudio,\n"
        "triton, numpy, tensorflow, deepspeed, transformers, huggingface-hub, vllm, flash-attn,\n"
        "causal-conv1d, transformer-engine, ffmpeg, libopencv, libprotobuf, openmpi.\n"
        "With neither, updates all that is tracked, with the options it was last tracked with.\n"
        "\n"
        "Examples:\n"
        "  sigtrail track cuda\n"
        "  sigtrail track pypi:transformers --since 4.40 --latest-patch --dry-run\n"
        "  sigtrail track git:../nccl --path src/nccl.h.in\n"
        "  sigtrail track\n",
    .option_groups = LASTING_GROUPS | OPTIONS_TRACKING | OPTIONS_STORING,
    .least_arguments = 0,
    .most_arguments = 1,
    .list_choices = list_sources,
    .run = run_track,
};
