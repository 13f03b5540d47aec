/* Lays pinned packages out in one scratch prefix, so that paths between them work. Each is unpacked
 * by a worker into a folder of its own, and then moved into place. Nothing of theirs is run. */
#include "packages/archive/unpack.h"
#include "packages/file_kind.h"
#include "packages/registry/cache.h"
#include "packages/registry/registry.h"
#include "packages/stack/conda_record.h"
#include "packages/stack/installed.h"
#include "packages/stack/path_files.h"
#include "packages/stack/python_record.h"
#include "packages/stack/root.h"
#include "signatures/model/entity.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"
#include "support/workers.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each mostly waits for the network. */
enum { PARALLEL_DOWNLOADS = 4 };

typedef struct Installation {
    const Stack *stack;
    Distribution *package;
    Str unpacked;
} Installation;

/* Relative to the prefix. */
static Str site_name(const Stack *stack) {
    return str_format("lib/python%s/site-packages", stack->target.python ? stack->python : "3");
}

static Error *fetch_and_unpack(const void *context, Text *output) {
    (void)output;
    const Installation *installation = context;
    Str name = NULL, input = installation->package->input;
    Download download = {.path = input};
    if (is_registry_input(input))
        TRY(registry_fetch(input, installation->stack->target, &name, &download));
    return unpack_archive(download.path, installation->unpacked, EVIDENCE_ALL);
}

/* Where an installer puts a file of the archive, relative to the prefix; NULL for nowhere. */
static Str destination_of(const Installation *installation, const char *name) {
    Str site = site_name(installation->stack), top = str_before(name, "/");
    const char *rest = path_below(name, top);
    if (installation->package->is_conda)
        return str_equal(top, "info")                    ? NULL
               : rest && str_equal(top, "site-packages") ? path_join(site, rest)
                                                         : str_intern(name);
    if (!rest || !ends_with(top, ".data"))
        return path_join(site, name);
    Str scheme = str_before(rest, "/");
    rest = path_below(rest, scheme);
    if (rest && word_in(scheme, "purelib platlib"))
        return path_join(site, rest);
    return rest && str_equal(scheme, "data") ? str_intern(rest) : NULL;
}

static Error *move_file(const Installation *installation, Str name, Str destination) {
    Str prefix = installation->stack->installed_in, from = path_join(installation->unpacked, name);
    Str to = path_join(prefix, destination);
    char target[PATH_MAX] = "";
    if (readlink(from, target, sizeof target - 1) > 0) {
        const char *inside = path_below(target, installation->unpacked);
        Str moved = inside ? destination_of(installation, inside) : NULL;
        if (moved)
            unpack_symlink(prefix, destination, str_format("/%s", moved));
        return NULL;
    }
    TRY(folder_create(path_dirname(to)));
    return rename(from, to) == 0 ? NULL : error_from_errno(destination);
}

static Error *move_files(const Installation *installation, const StrVec *names) {
    Distribution *package = installation->package;
    Str site = site_name(installation->stack);
    FOR_EACH (name, *names) {
        Str destination = destination_of(installation, *name);
        if (!destination)
            continue;
        TRY(move_file(installation, *name, destination));
        const char *listed = package->is_conda ? destination : path_below(destination, site);
        distribution_add_file(package, listed ? listed : str_format("../../../%s", destination));
    }
    return NULL;
}

static Error *place_conda_package(const Installation *installation, const StrVec *names) {
    Distribution *package = installation->package;
    AUTO(map_free) Map owned = {0};
    package->root = installation->stack->installed_in;
    package->record = path_join(installation->unpacked, "info/index.json");
    bool is_package = conda_record_read(NULL, package);
    package->record = NULL;
    if (!is_package)
        return error_new("not a conda package: it has no info/index.json");
    TRY(move_files(installation, names));
    conda_record_find_python(NULL, package, &owned);
    return NULL;
}

static Error *place_wheel(const Installation *installation, const StrVec *names) {
    Distribution *package = installation->package;
    package->root = path_join(installation->stack->installed_in, site_name(installation->stack));
    package->site = package->root;
    FOR_EACH (name, *names)
        if (ends_with(*name, ".dist-info/METADATA") && count_char(*name, '/') == 1)
            package->record = path_join(package->root, path_dirname(*name));
    if (package->record)
        TRY(move_files(installation, names));
    /* The pin's name and version stay, since callers have paired packages by them. */
    Str name = package->package, version = package->version;
    bool is_wheel = package->record && python_record_describe(NULL, package);
    package->package = name;
    package->version = version;
    return is_wheel ? NULL : error_new("not a wheel: it has no METADATA that names a package");
}

static Error *place(const Installation *installation) {
    AUTO_VEC StrVec names = {0};
    root_list_files(installation->unpacked, str_intern(""), &names);
    return (installation->package->is_conda ? place_conda_package : place_wheel)(installation,
                                                                                 &names);
}

static void note_failure(Stack *stack, Distribution *package, const Error *error) {
    Str advice = stack->index && !package->is_conda
                     ? str_format("; the pins name the index %s, which only pip's own settings can "
                                  "add, as with PIP_EXTRA_INDEX_URL",
                                  stack->index)
                     : "";
    stack_add_gap(stack, package->pinned_at, "%s %s cannot be had: %s%s", package->package,
                  package->version, error->message, advice);
    VEC_PUSH(&stack->unread_packages, package->package);
    distribution_free(package);
    package->root = package->site = package->record = NULL;
}

/* A link may lead to a file that was not worth unpacking. A library's may lead into a package that
 * is installed later. */
static void drop_dangling_links(Distribution *package) {
    size_t kept = 0;
    FOR_EACH (file, package->files)
        if (named_like_library(*file) || file_exists(path_join(package->root, *file)))
            package->files.items[kept++] = *file;
    package->files.count = kept;
}

static void describe_prefix(Stack *stack) {
    Str site = path_join(stack->installed_in, site_name(stack));
    AUTO_VEC PathEntries entries = {0};
    stack->sites.count = 0;
    VEC_PUSH(&stack->sites, site);
    path_files_read(stack, site, &entries);
    FOR_EACH (entry, entries)
        if (entry->folder && path_below(entry->folder, stack->installed_in) &&
            !str_vec_contains(&stack->sites, entry->folder))
            VEC_PUSH(&stack->sites, entry->folder);
    FOR_EACH (package, stack->packages)
        if (package->is_conda) {
            stack->prefix = stack->installed_in;
            drop_dangling_links(package);
        }
    if (file_exists(path_join(path_dirname(site), "os.py")))
        stack->standard_library = path_dirname(site);
    installed_hash_shared_files(stack);
    str_sort_unique(&stack->unread_packages);
    /* If the pins name no Python, pip chose each wheel, and maybe not all for the same one. */
    bool is_unanimous = false;
    Str python = installed_python(stack, &is_unanimous);
    if (!stack->target.python)
        stack->python = is_unanimous ? python : NULL;
}

static Error *install_all(Stack *stack, Installation *installations, size_t count) {
    AUTO_VEC VEC(Job) jobs = {0};
    for (Installation *each = installations; each < installations + count; each++) {
        TRY(folder_create(each->unpacked));
        VEC_PUSH(&jobs, (Job){.label = str_format("fetching %s", each->package->package),
                              .run = fetch_and_unpack,
                              .context = each});
    }
    workers_run(jobs.items, jobs.count, PARALLEL_DOWNLOADS);
    Error *fatal = NULL;
    FOR_EACH (job, jobs) {
        const Installation *each = job->context;
        const Error *error = job->failure ? job->failure : place(each);
        if (error && error->code == ERROR_NO_ROOM)
            fatal = error_in(each->package->input, error);
        if (error)
            note_failure(stack, each->package, error);
        text_free(&job->output);
    }
    return fatal;
}

Error *stack_install_some(Stack *stack, StrList names) {
    if (stack->kind != STACK_PINS)
        return NULL;
    if (!stack->installed_in) {
        TRY(scratch_create(NULL, &stack->installed_in));
        VEC_PUSH(&stack->scratch, stack->installed_in);
        stack->installed_in = root_follow(NULL, stack->installed_in);
    }
    AUTO(scratch_remove) Str staging = NULL;
    TRY(scratch_create(NULL, &staging));
    TRY(folder_create(path_join(stack->installed_in, site_name(stack))));
    TRY(cache_prepare());
    AUTO(map_free) Map chosen = {0};
    FOR_EACH (name, names)
        map_add(&chosen, *name);
    AUTO_VEC VEC(Installation) installations = {0};
    FOR_EACH (package, stack->packages)
        if (!package->root && map_has(&chosen, package->package) &&
            !str_vec_contains(&stack->unread_packages, package->package))
            VEC_PUSH(
                &installations,
                (Installation){stack, package, str_format("%s/%zu", staging, installations.count)});
    if (installations.count)
        TRY(install_all(stack, installations.items, installations.count));
    describe_prefix(stack);
    return NULL;
}

Error *stack_install(Stack *stack) {
    AUTO_VEC StrVec names = {0};
    FOR_EACH (package, stack->packages)
        VEC_PUSH(&names, package->package);
    return stack_install_some(stack, LIST_OF(names));
}
