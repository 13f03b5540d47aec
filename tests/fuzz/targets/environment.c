/* The parts are the files below, in a root file system. */
#include "packages/stack/installed.h"
#include "packages/stack/stack.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"
#include "workflows/upgrade/pairing.h"

#define SITE "opt/venv/lib/python3.11/site-packages/"

static const char *const names[] = {
    SITE "kit-1.dist-info/METADATA",
    SITE "kit-1.dist-info/RECORD",
    SITE "kit-1.dist-info/WHEEL",
    SITE "kit-1.dist-info/top_level.txt",
    SITE "__editable__.kit.pth",
    SITE "__editable___kit_finder.py",
    SITE "old.egg-info/PKG-INFO",
    SITE "old.egg-info/requires.txt",
    "opt/venv/pyvenv.cfg",
    "opt/conda/conda-meta/base-1-0.json",
    SITE "kit/__init__.py",
    "src/kit/__init__.py",
    SITE "kit-1.dist-info/direct_url.json",
    SITE "old.egg-info/installed-files.txt",
    SITE "bare-1.dist-info/METADATA",
    SITE "bare-1.dist-info/INSTALLER",
    SITE "bare-1.dist-info/top_level.txt",
    "usr/local/cuda/version.json",
    "usr/local/cuda/include/cuda.h",
    "opt/conda/conda-meta/twin-1-0.json",
};

static bool is_inside(const Stack *stack, Str folder) {
    return folder == stack->root || path_below(folder, stack->root) ||
           str_vec_contains(&stack->scratch, folder);
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        require_success(folder_create(path_dirname(path_join(fuzz_folder(), names[i]))));
        parts_next_file(&parts, FILE_PYTHON, names[i]);
    }
    AUTO(stack_free) Stack stack = {0};
    if (stack_open(fuzz_folder(), &stack))
        return;
    installed_hash_shared_files(&stack);
    AUTO_VEC PackagePairs pairs = pair_packages(&stack, &stack);
    FOR_EACH (pair, pairs)
        REQUIRE(pair->status == PACKAGE_UNCHANGED);
    FOR_EACH (site, stack.sites)
        REQUIRE(is_inside(&stack, *site));
    FOR_EACH (package, stack.packages) {
        REQUIRE(package->package && package->version && is_inside(&stack, package->root));
        FOR_EACH (file, package->files)
            REQUIRE(path_confine(*file) == *file);
    }
}
