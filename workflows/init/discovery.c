#include "workflows/init/discovery.h"

#include "support/path.h"
#include "workflows/installs/folders.h"

#include <string.h>

Error *discovery_start(Discovery *discovery) {
    TRY(inventory_add(&discovery->inventory, ".", &(InputOptions){.evidence = EVIDENCE_ALL}));
    TRY(installs_find(&discovery->installs, str_intern("."), NULL));
    FOR_EACH (file, discovery->inventory.files) {
        LeftOut left_out = discovery_omission(discovery, file->name);
        if (!left_out.omission || left_out.omission == OMIT_TOOLS)
            VEC_PUSH(&discovery->own.files, *file);
        else if (file->role == FILE_HEADER)
            discovery_leave_out(discovery, left_out);
    }
    placement_decide(&discovery->own, &discovery->placements);
    return NULL;
}

void discovery_free(Discovery *discovery) {
    inventory_free(&discovery->inventory);
    inventory_free(&discovery->own);
    installs_free(&discovery->installs);
    VEC_FREE(&discovery->placements);
    VEC_FREE(&discovery->binding_inputs);
    VEC_FREE(&discovery->public_headers);
    map_free(&discovery->packages);
    map_free(&discovery->package_folders);
}

LeftOut discovery_omission(const Discovery *discovery, Str name) {
    LeftOut left_out = omission_by_folder(".", name, false);
    const Map *tracked = &discovery->installs.files;
    if ((left_out.omission && left_out.omission != OMIT_TOOLS) || map_has(tracked, name))
        return left_out;
    while (strchr(name, '/') && !map_has(tracked, path_dirname(name)))
        name = path_dirname(name);
    return (LeftOut){OMIT_NOT_SOURCE, name};
}

void discovery_leave_out(Discovery *discovery, LeftOut left_out) {
    VEC_PUSH(&discovery->project->left_out[left_out.omission], left_out.path);
}

bool discovery_rules_out(Discovery *discovery, Str name) {
    LeftOut left_out = discovery_omission(discovery, name);
    if (left_out.omission)
        discovery_leave_out(discovery, left_out);
    return left_out.omission;
}

bool discovery_has_input(const Discovery *discovery, Str name) {
    FOR_EACH (input, discovery->project->inputs)
        if (*input == name || path_below(name, *input) || str_equal(*input, "."))
            return true;
    return false;
}

void discovery_add_input(Discovery *discovery, Str input) {
    if (discovery_has_input(discovery, input))
        return;
    StrVec *inputs = &discovery->project->inputs;
    size_t kept = 0;
    FOR_EACH (known, *inputs)
        if (!path_below(*known, input))
            inputs->items[kept++] = *known;
    inputs->count = kept;
    VEC_PUSH(inputs, input);
}

/* No setting takes a library or an operator back out of an input. A package keeps its own input,
 * so that its name does not depend on what else lies beside it. */
static bool brings_in_others(const Discovery *discovery, Str folder) {
    FOR_EACH (file, discovery->inventory.binding_files)
        if (path_below(file->name, folder) && discovery_omission(discovery, file->name).omission)
            return true;
    FOR_EACH (file, discovery->inventory.files)
        if (file->role == FILE_LIBRARY && path_below(file->name, folder))
            return true;
    FOR_EACH (file, discovery->inventory.unlinked_files)
        if (file->role == FILE_STATIC_LIBRARY && path_below(file->name, folder))
            return true;
    FOR_EACH (input, discovery->project->inputs)
        if (map_has(&discovery->package_folders, *input) && path_below(*input, folder))
            return true;
    return false;
}

Str discovery_widest_input(const Discovery *discovery, const StrVec *names, Str name) {
    if (!strchr(name, '/'))
        return name;
    Str top = str_before(name, "/"), folder = path_dirname(name);
    FOR_EACH (other, *names)
        while (path_below(*other, top) && !path_below(*other, folder))
            folder = path_dirname(folder);
    while (folder != name && brings_in_others(discovery, folder))
        folder = path_join(folder, str_before(path_below(name, folder), "/"));
    return folder;
}
