#include "cli/command.h"
#include "signatures/model/snapshot_format.h"
#include "support/console.h"

static Error *run(const Options *options, Outcome *outcome) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    AnalysisRequest request = {LIST_OF(options->arguments), .snapshot = &snapshot};
    TRY(load_releases(&request, 1, &options->load));
    if (snapshot.gaps.count)
        console_note("warning: some input could not be read; see the snapshot's %zu 'gap' lines",
                     snapshot.gaps.count);
    snapshot_write(&snapshot, &outcome->text);
    return NULL;
}

const Command command_dump = {
    .name = "dump",
    .usage = "INPUT... [-o FILE]",
    .summary = "write a release's interface as a snapshot",
    .description =
        "Writes all that sigtrail reads from one release as text that diffs well in git.\n"
        "A snapshot is an input to the other commands.\n\n"
        "Examples:\n"
        "  sigtrail dump build/libfoo.so include -o foo.sigtrail\n"
        "  sigtrail dump conda:nccl=2.27.3.1 -o nccl.sigtrail\n",
    .option_groups = OPTIONS_READING | OPTIONS_PACKAGE | OPTIONS_VERSION,
    .has_no_json = true,
    .takes_files = true,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .run = run,
};
