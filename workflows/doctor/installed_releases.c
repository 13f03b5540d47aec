#include "workflows/doctor/installed_releases.h"

#include "analyzer/analyze.h"
#include "signatures/model/python/path.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>

typedef struct InstalledRelease {
    InstalledReleases *all;
    Installation *installation;
    const InstalledPackage *package;
    Release identity;
    Snapshot snapshots[2]; /* without its extension modules, and with them */
    bool is_read[2];
    ViewCache cache;
    ReleaseView view;
} InstalledRelease;

static bool is_looked_up(const InstalledRelease *release, Str file) {
    Str module = module_of_file(file);
    return module && map_get(&release->installation->modules, module);
}

static void analyse(InstalledRelease *release, bool with_binaries) {
    const InstalledPackage *package = release->package;
    AUTO_VEC StrVec files = {0};
    FOR_EACH (file, package->files)
        if ((ends_with(*file, ".so") ? with_binaries
                                     : !is_optional_file(*file) || is_looked_up(release, *file)) &&
            file_is_regular(path_join(package->site, *file)))
            VEC_PUSH(&files, *file);
    Snapshot *snapshot = &release->snapshots[with_binaries];
    AnalysisRequest request = {{&package->site, 1}, snapshot, .listed_files = LIST_OF(files)};
    AnalysisOptions options = {.evidence = EVIDENCE_PYTHON, .jobs = release->all->jobs};
    Error *error = files.count ? analyze_releases(&request, 1, &options) : NULL;
    if (error) {
        VEC_PUSH(&release->all->gaps,
                 (Gap){EVIDENCE_PYTHON, release->identity.package, error->message});
        snapshot_free(snapshot);
    }
    release->is_read[with_binaries] = true;
}

/* Reading extension modules takes most of the time, so it waits until one is in question. */
static const Snapshot *snapshot_of(InstalledRelease *release) {
    bool with_binaries = release->all->reads_binaries ||
                         map_has(&release->installation->wanted_binaries, release->package);
    if (!release->is_read[with_binaries])
        analyse(release, with_binaries);
    return &release->snapshots[with_binaries];
}

/* The innermost module on the path that has a file, or NULL. */
static const InstalledModule *module_on(Installation *installation, Str path) {
    for (; path; path = python_parent(path)) {
        const InstalledModule *module = installation_find(installation, path);
        if (module && module->path)
            return module;
    }
    return NULL;
}

/* A namespace package is answered for without analysing any of those that share it. */
static const Entity *find_namespace(InstalledRelease *release, Str name) {
    Str prefix = python_join(name, "");
    FOR_EACH (root, release->package->roots) {
        if (starts_with(*root, prefix)) {
            Entity module = {.space = SPACE_PYTHON,
                             .kind = ENTITY_MODULE,
                             .name = name,
                             .scope = module_scope(),
                             .flags = FLAGS(FLAG_OPEN)};
            return arena_copy(&release->cache.python.arena, &module, sizeof module);
        }
    }
    return NULL;
}

static const Entity *find(const void *source, Str name, Str scope) {
    InstalledRelease *release = (InstalledRelease *)source;
    if (!(release->is_read[0] || release->is_read[1]) || scope == module_scope()) {
        const InstalledModule *module = module_on(release->installation, name);
        if (!module)
            return scope == module_scope() ? find_namespace(release, name) : NULL;
        if (module->package != release->package)
            return NULL;
    }
    return snapshot_find(snapshot_of(release), SPACE_PYTHON, name, scope);
}

void installed_releases_open(Installation *installation, InstalledReleases *releases) {
    FOR_EACH (package, installation->packages) {
        if (!package->site)
            continue;
        InstalledRelease *release = memory_zeroed(1, sizeof *release);
        VEC_PUSH(&releases->releases, release);
        *release = (InstalledRelease){releases, installation, package,
                                      .identity = {.package = package->distribution->package,
                                                   .version = package->distribution->version,
                                                   .evidence = EVIDENCE_PYTHON,
                                                   .extractor = EXTRACTOR_VERSION}};
        release->view = (ReleaseView){.release = &release->identity, .cache = &release->cache};
        release->cache.python = (PythonView){.find = find, .source = release};
        VEC_PUSH(&releases->set.releases, &release->view);
    }
}

void installed_releases_free(InstalledReleases *releases) {
    release_set_free(&releases->set);
    FOR_EACH (release, releases->releases) {
        view_cache_free(&(*release)->cache);
        for (size_t i = 0; i < COUNT_OF((*release)->snapshots); i++)
            snapshot_free(&(*release)->snapshots[i]);
        free(*release);
    }
    VEC_FREE(&releases->releases);
    VEC_FREE(&releases->gaps);
}
