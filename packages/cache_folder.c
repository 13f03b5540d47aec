#include "packages/cache_folder.h"

#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"

#include <unistd.h>

Str cache_folder_to_read(const char *kind) {
    Str root = NULL;
    return folder_for_cache(&root) ? NULL : path_join(root, kind);
}

static Error *prepare(const char *kind, Str *folder) {
    Str root = NULL;
    TRY(folder_for_cache(&root));
    *folder = path_join(root, kind);
    TRY(folder_create(*folder));
    return access(*folder, W_OK) == 0 ? NULL : error_from_errno(*folder);
}

Error *cache_folder_to_write(const char *kind, Str *folder) {
    static Str stand_in;
    const Error *obstacle = prepare(kind, folder);
    if (!obstacle)
        return NULL;
    if (!stand_in) {
        TRY(scratch_create(NULL, &stand_in));
        console_note("downloads will not be kept (%s); SIGTRAIL_CACHE chooses a folder for them",
                     obstacle->message);
    }
    *folder = path_join(stand_in, kind);
    return folder_create(*folder);
}
