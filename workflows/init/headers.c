/* Chooses the public headers, and the shortest settings that name them. */
#include "support/file.h"
#include "support/path.h"
#include "workflows/init/discovery.h"
#include "workflows/installs/folders.h"
#include "workflows/installs/installed_headers.h"
#include "workflows/installs/tally.h"

#include <string.h>

enum { MOST_BY_NAME = 12 };

static Tally tally_of(const Discovery *discovery) {
    Tally tally = {0};
    FOR_EACH (place, discovery->placements)
        tally_add(&tally.all, place->name);
    FOR_EACH (file, discovery->inventory.files)
        if (file->role == FILE_HEADER && !map_has(&tally.all, file->name) &&
            !named_like_header_template(file->name))
            tally_add(&tally.all, file->name);
    FOR_EACH (name, discovery->public_headers)
        tally_add(&tally.public, *name);
    return tally;
}

static bool is_installed(const Discovery *discovery, const Placement *place) {
    return map_has(&discovery->installs.installed, path_join(SOURCE_ROOT, place->name));
}

static bool are_installs_unclear(const Discovery *discovery) {
    return discovery->installs.is_partial || discovery->installs.names_missing_header;
}

static bool trusts_installs(const Discovery *discovery) {
    return discovery->installs_plain_header && !are_installs_unclear(discovery);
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

static Omission omission_of(const Discovery *discovery, const Placement *place) {
    if (is_installed(discovery, place))
        return OMIT_NONE;
    if (discovery_omission(discovery, place->file->name).omission)
        return OMIT_TOOLS;
    /* A wheel ships its package's include folder, whatever CMake installs. */
    if (trusts_installs(discovery) && !is_in_package(discovery, place->name))
        return OMIT_NOT_INSTALLED;
    return seems_public(discovery, place) ? OMIT_NONE : OMIT_INTERNAL;
}

static Str include_folder_of(Str name) {
    const char *below = below_include_folder(name);
    return below ? str_intern_n(name, (size_t)(below - name) - 1) : NULL;
}

/* A folder as the input covers the headers that are installed later, but `make` may fill it with
 * object files. There, and where it is a guess, a few headers are named one by one. */
static Str input_for_loose(const Discovery *discovery, const Tally *tally, const StrVec *loose,
                           Str file) {
    Str folder = discovery_widest_input(discovery, loose, file);
    bool is_flat = true;
    FOR_EACH (other, *loose)
        is_flat &= !path_below(*other, folder) || path_dirname(*other) == folder;
    bool stays_clean = tally_is_all_public(tally, folder) || !discovery->installs.has_makefile;
    bool is_for_headers =
        trusts_installs(discovery) && stays_clean && !discovery_omission(discovery, file).omission;
    return is_flat && map_number(&tally->public, folder) <= MOST_BY_NAME && !is_for_headers
               ? file
               : folder;
}

void discovery_find_headers(Discovery *discovery) {
    FOR_EACH (place, discovery->placements)
        discovery->installs_plain_header |=
            is_installed(discovery, place) && place->name == place->file->name;
    discovery->project->is_install_unclear =
        are_installs_unclear(discovery) && discovery->placements.count;
    AUTO_VEC StrVec loose = {0};
    AUTO_VEC VEC(LeftOut) others = {0};
    FOR_EACH (place, discovery->placements) {
        Omission omission = omission_of(discovery, place);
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
        if (file->role != FILE_HEADER || omission_by_folder(".", file->name, true).omission ||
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
    Project *project = discovery->project;
    FOR_EACH (name, discovery->public_headers) {
        bool follows_build = trusts_installs(discovery) &&
                             map_has(&discovery->installs.installed, path_join(SOURCE_ROOT, *name));
        VEC_PUSH(&project->headers,
                 follows_build ? str_intern(INSTALLED_HEADERS) : tally_pattern(&tally, *name));
        if (follows_build)
            VEC_PUSH(&project->installed, tally_pattern(&tally, *name));
    }
    str_sort_unique(&project->installed);
    str_sort_unique(&project->headers);
    return public.count;
}
