#include "analyzer/dwarf/debug_search.h"

#include "analyzer/dwarf/debug_links.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

static bool has_entries(const ElfFile *file) {
    return elf_file_section(file, ".debug_info") || elf_file_section(file, ".zdebug_info");
}

/* A dwz file may hold nothing but strings. */
static bool has_debug_sections(const ElfFile *file) {
    return has_entries(file) || elf_file_section(file, ".debug_str") ||
           elf_file_section(file, ".debug_info.dwo") || elf_file_section(file, ".zdebug_info.dwo");
}

static bool open_debug_file(const char *path, ElfFile *file) {
    return file_is_regular(path) && !elf_file_open_sections(path, file) && has_debug_sections(file);
}

static void add_file(DebugSearch *search, Str path) {
    AUTO(elf_file_close) ElfFile file = {0};
    if (!open_debug_file(path, &file))
        return;
    VEC_PUSH(&search->files, path);
    Str id = debug_links_id(&file);
    if (id && !map_has(&search->by_build_id, id))
        map_put(&search->by_build_id, id, path);
}

static void add_tree(DebugSearch *search, Str path, Map *visited) {
    AUTO_VEC StrVec entries = {0};
    if (!file_is_folder(path))
        add_file(search, path);
    else if (map_add(visited, file_identity(path)) && folder_list(path, &entries))
        FOR_EACH (entry, entries)
            add_tree(search, path_join(path, *entry), visited);
}

Error *debug_search_init(DebugSearch *search, const Inventory *inventory, const StrVec *folders) {
    AUTO(map_free) Map visited = {0};
    search->expected = folders->count || inventory->debug_files.count;
    FOR_EACH (path, inventory->debug_files)
        add_file(search, *path);
    FOR_EACH (folder, *folders) {
        if (!file_is_folder(*folder))
            return error_new("--debug-dir %s: no such folder", *folder);
        add_tree(search, *folder, &visited);
    }
    return NULL;
}

void debug_search_free(DebugSearch *search) {
    VEC_FREE(&search->files);
    map_free(&search->by_build_id);
}

static Str real_path(Str path) {
    AUTO_FREE char *real = realpath(path, NULL);
    return real ? str_intern(real) : path;
}

/* Only installed libraries may use /usr/lib/debug; other results must not depend on this
 * machine. */
static bool is_installed(const char *path) {
    return starts_with(path, "/usr/") || starts_with(path, "/lib/") || starts_with(path, "/lib64/");
}

static void offer(StrVec *candidates, Str path) {
    if (file_is_regular(path) && !str_vec_contains(candidates, path))
        VEC_PUSH(candidates, path);
}

static void add_by_id(const DebugSearch *search, Str owner, Str id, StrVec *candidates) {
    if (id && map_has(&search->by_build_id, id))
        offer(candidates, map_get(&search->by_build_id, id));
    if (id && is_installed(owner))
        offer(candidates, str_format(SYSTEM_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2));
}

static void add_by_name(const DebugSearch *search, Str owner, const char *name,
                        StrVec *candidates) {
    Str folder = path_dirname(owner);
    const char *own_name = path_basename(name);
    if (*name != '/')
        offer(candidates, path_join(folder, name));
    offer(candidates, path_join(folder, own_name));
    offer(candidates, str_format("%s/.debug/%s", folder, own_name));
    FOR_EACH (path, search->files)
        if (str_equal(path_basename(*path), own_name))
            offer(candidates, *path);
    if (is_installed(owner))
        offer(candidates,
              *name == '/' ? str_intern(name) : str_format(SYSTEM_FOLDER "%s/%s", folder, name));
}

static bool is_detached_from(Str path, Str id, DebugLink link) {
    AUTO(elf_file_close) ElfFile file = {0};
    if (!open_debug_file(path, &file) || !has_entries(&file))
        return false;
    Str other = debug_links_id(&file);
    return id && other ? id == other : link.name && debug_links_checksum(&file) == link.checksum;
}

Str debug_search_main(const DebugSearch *search, Str library, Str *gap) {
    AUTO(elf_file_close) ElfFile file = {0};
    if (elf_file_open(library, &file))
        return NULL;
    if (has_entries(&file))
        return library;
    library = real_path(library);
    Str id = debug_links_id(&file), stranger = NULL;
    DebugLink link = debug_links_detached(&file);
    AUTO_VEC StrVec candidates = {0};
    add_by_id(search, library, id, &candidates);
    if (link.name)
        add_by_name(search, library, link.name, &candidates);
    FOR_EACH (path, candidates) {
        if (is_detached_from(*path, id, link))
            return *path;
        stranger = *path == library ? stranger : *path;
    }
    if (stranger)
        *gap = str_format("its debug file %s is damaged or from another build",
                          path_basename(stranger));
    else if (search->expected && id)
        *gap = str_format("none of the debug files has its build id %s", id);
    else if (search->expected)
        *gap = link.name ? str_format("its debug file %s is missing", path_basename(link.name))
                         : str_intern("it has no build id or debug link to find a debug file by");
    return NULL;
}

Error *debug_search_supplement(const DebugSearch *search, Str path, const ElfFile *file,
                               Str *found) {
    DebugLink link = debug_links_supplement(file);
    *found = NULL;
    if (!link.name)
        return NULL;
    path = real_path(path);
    AUTO_VEC StrVec candidates = {0};
    add_by_id(search, path, link.id, &candidates);
    add_by_name(search, path, link.name, &candidates);
    if (*link.name == '/' && !path_below(link.name, SYSTEM_FOLDER))
        offer(&candidates, link.name);
    FOR_EACH (candidate, candidates) {
        AUTO(elf_file_close) ElfFile other = {0};
        if (open_debug_file(*candidate, &other) && debug_links_id(&other) == link.id) {
            *found = *candidate;
            return NULL;
        }
    }
    return error_new("part of its debug info is in the dwz file %s, which is %s",
                     path_basename(link.name),
                     candidates.count ? "damaged or from another build" : "missing");
}

void debug_search_packages(const DebugSearch *search, Str library, StrVec *candidates) {
    offer(candidates, str_format("%s.dwp", library));
    library = real_path(library);
    add_by_name(search, library, str_format("%s.dwp", path_basename(library)), candidates);
    FOR_EACH (path, search->files)
        if (ends_with(*path, ".dwp"))
            offer(candidates, *path);
}

void debug_search_split(const DebugSearch *search, Str library, const char *build_folder,
                        const char *name, StrVec *candidates) {
    offer(candidates,
          *name == '/' || !build_folder ? str_intern(name) : path_join(build_folder, name));
    add_by_name(search, real_path(library), name, candidates);
}
