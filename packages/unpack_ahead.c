#include "packages/unpack_ahead.h"

#include "packages/archive/unpack.h"
#include "packages/file_kind.h"
#include "packages/registry/registry.h"
#include "support/path.h"
#include "support/scratch.h"
#include "support/workers.h"

#include <sys/stat.h>

typedef struct Archive {
    Str input, path, folder;
    unsigned evidence;
} Archive;

/* Leaves `*path` NULL if the input is not an archive. */
static Error *find_archive(Str input, BuildTarget target, Str *path) {
    struct stat status;
    FileKind kind = KIND_FOREIGN;
    if (is_registry_input(input)) {
        Str package = NULL;
        Download download = {0};
        TRY(registry_fetch(input, target, &package, &download));
        *path = download.path;
    } else if (stat(input, &status) == 0 && S_ISREG(status.st_mode)) {
        TRY(file_kind_of(input, &kind));
        *path = kind == KIND_ARCHIVE ? input : NULL;
    }
    return NULL;
}

static Error *unpack_in_worker(const void *context, Text *output) {
    (void)output;
    const Archive *archive = context;
    return unpack_archive(archive->path, archive->folder, archive->evidence);
}

Error *unpack_ahead(StrList inputs, BuildTarget target, unsigned evidence, unsigned parallel,
                    UnpackedAhead *unpacked) {
    AUTO_VEC VEC(Archive) archives = {0};
    AUTO(map_free) Map seen = {0};
    FOR_EACH (input, inputs) {
        Archive archive = {.input = str_intern(*input), .evidence = evidence};
        if (inputs.count > 1 && map_add(&seen, archive.input))
            TRY(error_in(*input, find_archive(*input, target, &archive.path)));
        if (archive.path)
            VEC_PUSH(&archives, archive);
    }
    if (archives.count < 2)
        return NULL;
    AUTO_VEC VEC(Job) jobs = {0};
    FOR_EACH (archive, archives) {
        TRY(scratch_create(NULL, &archive->folder));
        VEC_PUSH(&unpacked->scratch, archive->folder);
        map_put(&unpacked->folders, archive->input, archive->folder);
        VEC_PUSH(&jobs, (Job){.label = str_format("unpacking %s", path_basename(archive->path)),
                              .run = unpack_in_worker,
                              .context = archive});
    }
    workers_run(jobs.items, jobs.count, parallel);
    Error *error = NULL;
    FOR_EACH (job, jobs) {
        error = error ? error : error_in(((const Archive *)job->context)->input, job->failure);
        text_free(&job->output);
    }
    return error;
}

void unpacked_ahead_free(UnpackedAhead *unpacked) {
    FOR_EACH (folder, unpacked->scratch)
        scratch_remove(folder);
    VEC_FREE(&unpacked->scratch);
    map_free(&unpacked->folders);
}
