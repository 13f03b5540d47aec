#include "analyzer/headers/header_set.h"

#include "analyzer/headers/exported_definitions.h"
#include "analyzer/headers/macro_growth.h"
#include "analyzer/headers/placement.h"
#include "analyzer/headers/system_headers.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

/* A package's own time.h must not make its folder an include root, ahead of the system's. */
static const char system_headers[] =
    "assert.h complex.h ctype.h dirent.h dlfcn.h elf.h endian.h err.h errno.h error.h fcntl.h "
    "features.h fenv.h float.h getopt.h glob.h inttypes.h limits.h link.h locale.h malloc.h math.h "
    "memory.h poll.h pthread.h regex.h sched.h search.h semaphore.h setjmp.h signal.h stdarg.h "
    "stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h termios.h "
    "threads.h time.h unistd.h wchar.h wctype.h sys/types.h sys/time.h sys/stat.h sys/socket.h";

static Header *add_header(HeaderSet *set, Str path, Str root, const char *name_in_input,
                          Str user_name) {
    Header *header = arena_alloc(&set->arena, sizeof *header);
    *header = (Header){.path = path, .root = root, .name = user_name};
    if (map_has(&set->by_name, header->name))
        header->name = str_intern(name_in_input);
    for (unsigned copy = 2; map_has(&set->by_name, header->name); copy++)
        header->name = str_format("%s (%u)", name_in_input, copy);
    map_put(&set->by_name, header->name, header);
    map_put(&set->by_path, path, header);
    VEC_PUSH(&set->headers, header);
    return header;
}

/* Allows the input's folder. If that lies inside an include folder, allows those headers too. */
static void allow_folders(HeaderSet *set, const Placement *place) {
    allowlist_add(&set->allowlist, place->root, !place->file->explicit);
    const char *include = strstr(place->root, "/include/");
    if (include)
        allowlist_add(&set->allowlist,
                      str_format("%.*s/include", (int)(include - place->root), place->root), false);
}

static void add_inventory(HeaderSet *set, const Inventory *inventory) {
    AUTO(map_free) Map allowed = {0};
    AUTO_VEC PlacementVec placements = {0};
    placement_decide(inventory, &placements);
    FOR_EACH (place, placements) {
        Str path = str_format("%s%s", place->root, place->name);
        if (map_has(&set->by_path, path))
            continue;
        if (map_add(&allowed, place->root))
            allow_folders(set, place);
        Header *header = add_header(set, path, place->root, place->name, place->user_name);
        header->template_path = path == place->file->path ? NULL : place->file->path;
        header->named_by_user = place->file->explicit;
        header->is_entry = place->is_entry;
    }
}

/* `wanted` is the name that users include, a path, the end of one, or a pattern for that. */
static bool is_named(const CommitTree *commit, Str path, Str name, const char *wanted) {
    if (str_equal(name, wanted) || ends_with(path, str_format("/%s", path_normalize(wanted))))
        return true;
    if (has_wildcard(wanted) &&
        pattern_matches(str_format("**/%s", path_normalize(wanted)), path + 1))
        return true;
    if (!str_equal(path_basename(path), path_basename(wanted)) && !file_exists(wanted))
        return false;
    AUTO_FREE char *real = realpath(commit_tree_file(commit, wanted), NULL);
    return str_equal(path, real);
}

void header_set_match(const Inventory *inventory, const StrVec *wanted, Map *matched) {
    AUTO_VEC PlacementVec placements = {0};
    if (wanted->count)
        placement_decide(inventory, &placements);
    FOR_EACH (name, *wanted)
        FOR_EACH (place, placements)
            if (!map_has(matched, *name) &&
                is_named(&inventory->commit, str_format("%s%s", place->root, place->name),
                         place->user_name, *name))
                map_add(matched, *name);
}

static Error *choose_entries(HeaderSet *set, const StrVec *wanted) {
    if (!wanted->count || !set->headers.count)
        return NULL;
    FOR_EACH (header, set->headers)
        (*header)->is_entry = (*header)->named_by_user = false;
    FOR_EACH (name, *wanted)
        FOR_EACH (header, set->headers)
            (*header)->is_entry |= is_named(set->commit, (*header)->path, (*header)->name, *name);
    FOR_EACH (header, set->headers)
        if ((*header)->is_entry)
            return NULL;
    return error_new("--header %s: the input has no such header", wanted->items[0]);
}

/* The header at `path`, or NULL. An unlisted file is added if it is inside the input and
 * allowed. */
static Header *header_at(HeaderSet *set, const Header *includer, Str path) {
    Header *header = map_get(&set->by_path, path);
    const char *name = path_below(path, includer->root);
    if (header || !name || !allowlist_holds(&set->allowlist, path))
        return header;
    return add_header(set, path, includer->root, name, name_for_users(name));
}

/* The header whose path ends in `ending`. Prefers an exact name, then the nearest to `includer`. */
static Header *header_ending_in(const Map *by_file_name, const Header *includer, Str ending) {
    const HeaderVec *candidates = map_get(by_file_name, str_intern(path_basename(ending)));
    Header *best = NULL;
    size_t best_merit = 0;
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        Header *header = candidates->items[i];
        size_t merit = 1 + shared_prefix_length(header->path, includer->path) +
                       (str_equal(header->name, ending + 1) ? 4096 : 0);
        if (header != includer && ends_with(header->path, ending) && merit > best_merit) {
            best = header;
            best_merit = merit;
        }
    }
    return best;
}

/* For a header given alone: finds <foo/types.h> from foo/api.h, or <types.h> in the same folder. */
static Header *neighbour(HeaderSet *set, const Header *includer, Str spelling) {
    Str folder = path_dirname(includer->path);
    if (starts_with(folder, "/usr/") && ends_with(folder, "/include"))
        return NULL;
    const char *below = path_below(spelling, path_basename(path_normalize(includer->root)));
    return header_at(set, includer,
                     path_normalize(path_join(includer->root, below ? below : spelling)));
}

bool has_stand_in(Str spelling) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_equal(path_below(file->name, "stand-ins"), spelling))
            return true;
    return cuda_standard_header(spelling) != NULL;
}

const char *cuda_standard_header(const char *spelling) {
    const char *name = path_below(spelling, "cuda/std");
    return name && is_identifier(name) && *name != '_' ? name : NULL;
}

bool is_bundled_standard_library(const char *folder) {
    const char *outer = strstr(folder, "/include/");
    if (outer && ends_with(folder, "/include"))
        FOR_EACH (name, word_table_row("headers.txt", "standard-library")->words)
            if (file_exists(path_join(folder, *name)))
                return true;
    return false;
}

static void add_include_root(HeaderSet *set, Str root) {
    if (!str_vec_contains(&set->include_roots, root))
        VEC_PUSH(&set->include_roots, root);
}

static void resolve_include(HeaderSet *set, const Map *by_file_name, const Header *includer,
                            Include *include) {
    Str spelling = include->spelling, ending = str_format("/%s", spelling);
    if (!include->angled)
        include->target = header_at(
            set, includer, path_normalize(path_join(path_dirname(includer->path), spelling)));
    if (include->target || word_in(spelling, system_headers))
        return;
    Header *found = header_ending_in(by_file_name, includer, ending);
    /* A bare <name> that matches only in a subfolder more likely belongs to another package. */
    if (found && include->angled && !strchr(spelling, '/') && strchr(found->name, '/') &&
        (!*path_extension(spelling) || file_exists(path_join(system_include_folder(), spelling)) ||
         (!found->is_entry && has_stand_in(spelling))))
        found = NULL;
    found = found ? found : neighbour(set, includer, spelling);
    if (!found || !ends_with(found->path, ending))
        return;
    Str root = str_intern_n(found->path, str_length(found->path) - str_length(ending));
    if (!strchr(spelling, '/') && !path_below(includer->path, root) &&
        is_bundled_standard_library(root))
        return;
    include->target = found;
    add_include_root(set, root);
}

static void index_file_names(HeaderSet *set, Map *by_file_name) {
    FOR_EACH (header, set->headers) {
        MapValue *list =
            map_slot(by_file_name, (uintptr_t)str_intern(path_basename((*header)->path)));
        if (!list->pointer)
            list->pointer = arena_alloc(&set->arena, sizeof(HeaderVec));
        VEC_PUSH((HeaderVec *)list->pointer, *header);
    }
}

/* Scans the entry headers and all that they include, and drops the other headers from the set. */
static Error *scan_reachable(HeaderSet *set, const Map *by_file_name, Snapshot *release) {
    AUTO_VEC HeaderVec queue = {0};
    AUTO(map_free) Map queued = {0};
    FOR_EACH (header, set->headers)
        if ((*header)->is_entry && map_add(&queued, *header))
            VEC_PUSH(&queue, *header);
    for (size_t i = 0; i < queue.count; i++) {
        Header *header = queue.items[i];
        Error *error = header_scan(set, header);
        if (error && header->named_by_user)
            return error_in(header->name, error);
        if (error) {
            /* Use only the cause, because the error's subject is a local path. */
            snapshot_add_gap(release, EVIDENCE_HEADERS, header->name, error->cause);
            header->is_entry = false;
        }
        FOR_EACH (include, header->includes) {
            resolve_include(set, by_file_name, header, include);
            if (include->target && map_add(&queued, include->target))
                VEC_PUSH(&queue, include->target);
        }
    }
    FOR_EACH (header, set->headers)
        if (!map_has(&queued, *header))
            map_put(&set->by_path, (*header)->path, NULL);
    set->headers.count = 0;
    FOR_EACH (header, queue)
        VEC_PUSH(&set->headers, *header);
    return NULL;
}

bool header_seems_installed(Str spelling) {
    return word_in(spelling, system_headers) || ends_with(spelling, "intrin.h") ||
           (!*path_extension(spelling) && !strchr(spelling, '/')) ||
           starts_with(spelling, "sys/") ||
           word_in(spelling, "cxxabi.h cpuid.h omp.h stdalign.h") ||
           file_exists(path_join(system_include_folder(), spelling)) ||
           file_exists(path_join("/usr/local/include", spelling)) || has_stand_in(spelling);
}

/* Guesses whether an external include exists. Affects only the order of parsing and retries. */
static bool seems_installed(const HeaderOptions *options, Str spelling, Map *answers) {
    if (!map_add(answers, spelling))
        return map_number(answers, spelling);
    bool found = header_seems_installed(spelling);
    FOR_EACH (folder, options->include_folders)
        found = found || file_exists(path_join(*folder, spelling));
    FOR_EACH (folder, options->stack_folders)
        found = found || file_exists(path_join(*folder, spelling));
    *map_counter(answers, spelling) = found;
    return found;
}

/* Propagates needs_cxx, lacks_dependency and weight up from the headers that `header` includes. */
static void inherit(Header *header, const HeaderOptions *options, Map *visited, unsigned depth) {
    if (depth > LONGEST_CHAIN || !map_add(visited, header))
        return;
    header->weight = (double)header->size;
    FOR_EACH (include, header->includes) {
        Header *target = include->target;
        if (target) {
            inherit(target, options, visited, depth + 1);
            header->weight += target->weight;
        }
        if (include->conditional)
            continue;
        header->needs_cxx |= target && target->needs_cxx;
        header->lacks_dependency |= target ? target->lacks_dependency
                                           : !seems_installed(options, include->spelling, visited);
    }
}

static void publish(Header *header, unsigned depth) {
    if (!header->is_private || depth > LONGEST_CHAIN)
        return;
    header->is_private = false;
    FOR_EACH (include, header->includes)
        if (include->target)
            publish(include->target, depth + 1);
}

static void give_c_linkage(Header *header, unsigned depth) {
    if (!header || header->has_c_linkage || depth > LONGEST_CHAIN)
        return;
    header->has_c_linkage = true;
    FOR_EACH (include, header->includes)
        give_c_linkage(include->target, depth + 1);
}

static bool tests_for_cxx(const Header *header) {
    FOR_EACH (branch, header->structure.branches)
        FOR_EACH (word, branch->condition)
            if (str_equal(word->text, "__cplusplus"))
                return true;
    return false;
}

/* A header whose C++ all stands under some #if looks like C. It is not, if it never asks which
 * language it is in and only C++ includes it. */
static void find_cxx_fragments(HeaderSet *set) {
    AUTO(map_free) Map from_cxx = {0};
    AUTO(map_free) Map from_c = {0};
    FOR_EACH (header, set->headers)
        FOR_EACH (include, (*header)->includes)
            if (include->target)
                map_add((*header)->needs_cxx ? &from_cxx : &from_c, include->target);
    FOR_EACH (header, set->headers)
        (*header)->needs_cxx |= (*header)->offers_cxx && map_has(&from_cxx, *header) &&
                                !map_has(&from_c, *header) && !tests_for_cxx(*header);
}

static void classify(HeaderSet *set, const HeaderOptions *options) {
    AUTO(map_free) Map visited = {0};
    FOR_EACH (header, set->headers) {
        inherit(*header, options, &visited, 0);
        (*header)->is_private = true;
        FOR_EACH (include, (*header)->includes)
            if (include->has_c_linkage)
                give_c_linkage(include->target, 0);
    }
    find_cxx_fragments(set);
    FOR_EACH (header, set->headers)
        if (header_is_for_users(*header))
            publish(*header, 0);
}

bool header_set_admits(const HeaderSet *set, const char *path) {
    const Header *header = map_get(&set->by_path, path_normalize(path));
    if (header &&
        (header->path == str_intern(path) || file_identity(header->path) == file_identity(path)))
        return true;
    return allowlist_holds(&set->allowlist, path);
}

bool header_is_for_users(const Header *header) {
    return header->is_entry && (header->named_by_user || !looks_internal(header->name));
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(Header *const *)left)->name, (*(Header *const *)right)->name);
}

Error *header_set_build(HeaderSet *set, const Inventory *inventory, const HeaderOptions *options,
                        Snapshot *release) {
    set->commit = &inventory->commit;
    add_inventory(set, inventory);
    TRY(choose_entries(set, &options->public_headers));
    AUTO(map_free) Map by_file_name = {0};
    AUTO_VEC HeaderVec listed = {0};
    FOR_EACH (header, set->headers)
        VEC_PUSH(&listed, *header);
    index_file_names(set, &by_file_name);
    Error *error = scan_reachable(set, &by_file_name, release);
    FOR_EACH (header, listed)
        VEC_FREE((HeaderVec *)map_get(&by_file_name, str_intern(path_basename((*header)->path))));
    TRY(error);
    /* nvcc includes this header itself, so it must be found even if nothing else includes it. */
    const Header *runtime = map_get(&set->by_name, str_intern("cuda_runtime.h"));
    if (runtime)
        add_include_root(set, path_dirname(runtime->path));
    VEC_SORT(&set->headers, compare_names);
    str_sort_unique(&set->pasted_suffixes);
    header_scan_finish(set);
    reject_oversized_macros(set);
    classify(set, options);
    read_exported_definitions(set, inventory);
    return NULL;
}

void header_set_free(HeaderSet *set) {
    FOR_EACH (header, set->headers) {
        VEC_FREE(&(*header)->includes);
        VEC_FREE(&(*header)->macro_uses);
        structure_free(&(*header)->structure);
        text_free(&(*header)->recoded);
    }
    FOR_EACH (macro, set->macros)
        VEC_FREE((StrVec *)map_get(&set->macro_bodies, *macro));
    VEC_FREE(&set->headers);
    VEC_FREE(&set->include_roots);
    VEC_FREE(&set->allowlist);
    VEC_FREE(&set->definitions);
    VEC_FREE(&set->macros);
    VEC_FREE(&set->pasted_suffixes);
    VEC_FREE(&set->user_definitions);
    VEC_FREE(&set->exported_definitions);
    map_free(&set->first_definitions);
    map_free(&set->by_path);
    map_free(&set->by_name);
    map_free(&set->macro_bodies);
    map_free(&set->unsafe_macros);
    map_free(&set->mentions);
    map_free(&set->extern_templates);
    map_free(&set->defined_classes);
    arena_free(&set->arena);
}

bool header_text(const Header *header, Text *content) {
    if (!header->recoded.length)
        return !file_read(header->path, content);
    text_add_n(content, header->recoded.bytes, header->recoded.length);
    return true;
}
