#include "packages/environment.h"

#include "packages/archive/unpack.h"
#include "packages/file_kind.h"
#include "signatures/model/entity.h"
#include "support/path.h"

/* Skips scripts and data, and an editable install's redirection files. */
void distribution_add_file(Distribution *distribution, const char *recorded) {
    const char *extension = path_extension(recorded);
    bool may_be_header = !*extension;
    if (str_equal(extension, ".pyc") || starts_with(recorded, "__editable__") ||
        !(may_be_header || word_in(extension, ".py .egg-info") ||
          is_worth_unpacking(recorded, EVIDENCE_ALL)))
        return;
    Str name = path_normalize(recorded);
    if (*name != '/' && !path_below(name, "..") && !word_in(name, ". .."))
        VEC_PUSH(&distribution->files, name);
    else if (*name != '/' && named_like_library(name))
        VEC_PUSH(&distribution->outside_libraries,
                 path_normalize(path_join(distribution->root, name)));
}

void distribution_free(Distribution *distribution) {
    VEC_FREE(&distribution->files);
    VEC_FREE(&distribution->folders);
    VEC_FREE(&distribution->requirements);
    VEC_FREE(&distribution->outside_libraries);
    VEC_FREE(&distribution->python_names);
    VEC_FREE(&distribution->python_requirements);
    map_free(&distribution->hashes);
}

void distributions_free(DistributionVec *distributions) {
    FOR_EACH (distribution, *distributions)
        distribution_free(distribution);
    VEC_FREE(distributions);
}
