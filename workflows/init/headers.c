/* Chooses the public headers, and the shortest settings that name them. */
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "workflows/init/discovery.h"
#include "workflows/init/folders.h"

#include <string.h>

enum { MOST_BY_NAME = 12 };

/* How many headers, and how many public ones, lie below each folder and fit each pattern. */
typedef struct Tally {
    Map all, public;
} Tally;

static void tally_free(Tally *tally) {
    map_free(&tally->all);
    map_free(&tally->public);
}

static Str siblings_pattern(Str name) {
    return path_join(path_dirname(name), str_format("*%s", path_extension(name)));
}

static void count(Map *counts, Str name) {
    ++*map_counter(counts, siblings_pattern(name));
    for (; !str_equal(name, "."); name = path_dirname(name))
        ++*map_counter(counts, name);
}

static Tally tally_of(const Discovery *discovery) {
    Tally tally = {0};
    FOR_EACH (place, discovery->placements)
        count(&tally.all, place->name);
    FOR_EACH (file, discovery->inventory.files)
        if (file->role == FILE_HEADER && !map_has(&tally.all, file->name) &&
            !named_like_header_template(file->name))
            count(&tally.all, file->name);
    FOR_EACH (name, discovery->public_headers)
        count(&tally.public, *name);
    return tally;
}

static bool is_all_public(const Tally *tally, Str key) {
    return map_number(&tally->all, key) == map_number(&tally->public, key);
}

static bool is_installed(const Discovery *discovery, const Placement *place) {
    return map_has(&discovery->installs.installed, path_join(SOURCE_ROOT, place->name));
}

/* A lone config.h.in does not show that the rules for the other headers were found. */
static bool are_installs_known(const Discovery *discovery) {
    FOR_EACH (place, discovery->placements)
        if (is_installed(discovery, place) && place->name == place->file->name)
            return true;
    return false;
}

static bool is_below_any(Str name, const StrVec *folders) {
    FOR_EACH (folder, *folders)
        if (name == *folder || path_below(name, *folder))
            return true;
    return false;
}

static bool is_in_package(const Discovery *discovery, Str name) {
    do {
        name = path_dirname(name);
    } while (!map_has(&discovery->package_folders, name) && !str_equal(name, "."));
    return map_has(&discovery->package_folders, name);
}

static bool seems_public(const Discovery *discovery, const Placement *place) {
    Str name = place->name;
    bool is_loose = !below_include_folder(name);
    if (is_in_package(discovery, name))
        return place->is_entry && !is_loose;
    return place->is_entry && !(is_loose && looks_internal(name)) &&
           !is_below_any(name, &discovery->binding_inputs);
}

static Omission omission_of(const Discovery *discovery, const Placement *place,
                            bool trusts_installs) {
    if (is_installed(discovery, place))
        return OMIT_NONE;
    if (discovery_omission(discovery, place->file->name).omission)
        return OMIT_TOOLS;
    /* A wheel ships its package's include folder, whatever CMake installs. */
    if (trusts_installs && !is_in_package(discovery, place->name))
        return OMIT_NOT_INSTALLED;
    return seems_public(discovery, place) ? OMIT_NONE : OMIT_INTERNAL;
}

static Str include_folder_of(Str name) {
    const char *below = below_include_folder(name);
    return below ? str_intern_n(name, (size_t)(below - name) - 1) : NULL;
}

/* A few headers in one folder are named one by one, unless the folder holds no others. */
static Str input_for_loose(const Discovery *discovery, const Tally *tally, const StrVec *loose,
                           Str file) {
    Str folder = discovery_widest_input(discovery, loose, file);
    bool is_flat = true;
    FOR_EACH (other, *loose)
        is_flat &= !path_below(*other, folder) || path_dirname(*other) == folder;
    bool is_for_headers = are_installs_known(discovery) && is_all_public(tally, folder) &&
                          !named_like_header_template(file);
    return is_flat && map_number(&tally->public, folder) <= MOST_BY_NAME && !is_for_headers
               ? file
               : folder;
}

void discovery_find_headers(Discovery *discovery) {
    bool is_known = are_installs_known(discovery),
         trusts = is_known && !discovery->installs.is_partial;
    discovery->project->is_install_unclear =
        discovery->installs.is_partial && discovery->placements.count;
    AUTO_VEC StrVec loose = {0};
    AUTO_VEC VEC(LeftOut) others = {0};
    FOR_EACH (place, discovery->placements) {
        Omission omission = omission_of(discovery, place, trusts);
        if (omission) {
            VEC_PUSH(&others, (LeftOut){omission, place->file->name});
            continue;
        }
        VEC_PUSH(&discovery->public_headers, place->name);
        if (include_folder_of(place->name))
            discovery_add_input(discovery, include_folder_of(place->name));
        else
            VEC_PUSH(&loose, place->file->name);
    }
    AUTO(tally_free) Tally tally = tally_of(discovery);
    FOR_EACH (file, loose)
        if (!discovery_has_input(discovery, *file))
            discovery_add_input(discovery, input_for_loose(discovery, &tally, &loose, *file));
    /* Name the largest folder that has no public header. */
    FOR_EACH (other, others) {
        while (strchr(other->path, '/') && !map_has(&tally.public, path_dirname(other->path)) &&
               !str_vec_contains(&discovery->project->inputs, path_dirname(other->path)))
            other->path = path_dirname(other->path);
        discovery_leave_out(discovery, *other);
    }
}

void discovery_find_generated_headers(Discovery *discovery) {
    AUTO(text_free) Text included = {0};
    AUTO(map_free) Map known = {0};
    FOR_EACH (place, discovery->placements) {
        map_add(&known, str_intern(path_basename(place->name)));
        if (str_vec_contains(&discovery->public_headers, place->name))
            (void)!file_read_text(place->file->name, &included);
    }
    FOR_EACH (file, discovery->inventory.files) {
        Str name = str_intern(path_basename(file->name));
        if (file->role != FILE_HEADER || omission_by_folder(file->name, true).omission ||
            !map_add(&known, name))
            continue;
        for (const char *at = text_string(&included); (at = strstr(at, name)); at++) {
            if (at > included.bytes && strchr("\"</", at[-1]) && at[str_length(name)] &&
                strchr("\">", at[str_length(name)])) {
                discovery_add_input(discovery, file->name);
                VEC_PUSH(&discovery->public_headers, file->name);
                break;
            }
        }
    }
}

/* A pattern covers the headers that its folder gains later. */
static Str pattern_for(const Tally *tally, Str name) {
    Str widest = name;
    while (strchr(widest, '/') && is_all_public(tally, path_dirname(widest)))
        widest = path_dirname(widest);
    if (has_wildcard(name))
        return name;
    if (widest != name && map_number(&tally->public, widest) > 1)
        return path_join(widest, "**");
    Str siblings = siblings_pattern(name);
    return strchr(name, '/') && *path_extension(name) && is_all_public(tally, siblings) &&
                   map_number(&tally->public, siblings) > 1
               ? siblings
               : name;
}

bool discovery_narrow_headers(Discovery *discovery, const Inventory *chosen) {
    AUTO_VEC PlacementVec placements = {0};
    AUTO(map_free) Map public = {0};
    placement_decide(chosen, &placements);
    FOR_EACH (name, discovery->public_headers)
        map_add(&public, *name);
    bool differs = false;
    FOR_EACH (place, placements) {
        Str origin = place->file->origin;
        Str name = path_join(place->file->explicit ? path_dirname(origin) : origin, place->name);
        if (map_has(&public, name))
            differs |= !place->is_entry;
        else if (place->is_entry && !looks_internal(place->user_name))
            differs |= discovery_omission(discovery, name).omission != OMIT_NOT_SOURCE;
    }
    if (!differs)
        return true;
    AUTO(tally_free) Tally tally = tally_of(discovery);
    FOR_EACH (name, discovery->public_headers)
        VEC_PUSH(&discovery->project->headers, pattern_for(&tally, *name));
    str_sort_unique(&discovery->project->headers);
    return public.count;
}
