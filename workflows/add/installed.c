#include "workflows/add/installed.h"

#include "packages/metadata.h"

Error *installed_select(StrList inputs, const LoadOptions *options, DistributionVec *selected) {
    AUTO(distributions_free) DistributionVec all = {0};
    if (inputs.count == 1)
        environment_list(inputs.items[0], &all);
    if (all.count > 1 && options->version && !options->package)
        return error_new("%s holds several packages, so --version needs --package",
                         inputs.items[0]);
    FOR_EACH (found, all) {
        bool is_whole_folder = found->folders.count;
        if (options->package && !is_whole_folder &&
            pypi_normal_name(options->package) != pypi_normal_name(found->package))
            continue;
        if (options->package && is_whole_folder)
            found->package = options->package;
        VEC_PUSH(selected, *found);
        *found = (Distribution){0};
    }
    if (all.count && !selected->count && !options->version)
        return error_new("%s: no package %s is installed there", inputs.items[0], options->package);
    return NULL;
}

Error *installed_load(const Distribution *distribution, const LoadOptions *options,
                      Snapshot *snapshot) {
    if (!distribution->files.count && !distribution->folders.count)
        return NULL;
    AnalysisOptions analysis = options->analysis;
    analysis.headers.variant = options->variant;
    if (!analysis.paths.count)
        analysis.paths = distribution->folders;
    AnalysisRequest request = {
        {&distribution->root, 1}, snapshot, .listed_files = LIST_OF(distribution->files)};
    TRY(analyze_releases(&request, 1, &analysis));
    Release *release = &snapshot->release;
    release->package = distribution->package;
    release->version = options->version ? options->version : distribution->version;
    release->variant = options->variant ? options->variant : release->variant;
    const Gap *gap = snapshot->gaps.items;
    if (!release->evidence && snapshot->gaps.count && gap->subject)
        return error_new("nothing to analyse: %s: %s", gap->subject, gap->reason);
    return NULL;
}
