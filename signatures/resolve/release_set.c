#include "signatures/resolve/release_set.h"

#include <string.h>

static const Entity *module_in(const ReleaseView *release, Str name) {
    const PythonView *python = view_python(release);
    return view_has(release, EVIDENCE_PYTHON) ? python->find(python->source, name, module_scope())
                                              : NULL;
}

static const ReleaseView *first_with(ReleaseSet *set, Str module) {
    if (map_add(&set->owners, module)) {
        FOR_EACH (release, set->releases) {
            if (module_in(*release, module)) {
                map_put(&set->owners, module, *release);
                break;
            }
        }
    }
    return map_get(&set->owners, module);
}

/* Several packages may share a namespace package, so the first module with a file decides. */
static const ReleaseView *find_owner(ReleaseSet *set, Str path) {
    const ReleaseView *owner = NULL;
    for (size_t end = strcspn(path, ".");; end += 1 + strcspn(path + end + 1, ".")) {
        Str module = str_intern_n(path, end);
        const ReleaseView *release = first_with(set, module);
        owner = release ? release : owner;
        if (!release || module_in(release, module)->file || !path[end])
            return owner;
    }
}

const ReleaseView *release_set_owner(ReleaseSet *set, Str path) {
    if (map_add(&set->path_owners, path))
        map_put(&set->path_owners, path, find_owner(set, path));
    return map_get(&set->path_owners, path);
}

static const Entity *find_in_set(const void *source, Str name, Str scope) {
    ReleaseSet *set = (ReleaseSet *)source;
    const ReleaseView *owner = name ? release_set_owner(set, name) : NULL;
    if (!owner)
        return NULL;
    map_add(&set->reached, owner);
    const PythonView *python = view_python(owner);
    return python->find(python->source, name, scope);
}

static const Release *release_in_set(const void *set, Str path) {
    const ReleaseView *owner = release_set_owner((ReleaseSet *)set, path);
    return owner ? owner->release : NULL;
}

PythonView *release_set_python(ReleaseSet *set) {
    if (!set->python.find)
        set->python =
            (PythonView){.find = find_in_set, .release_of = release_in_set, .source = set};
    return &set->python;
}

void release_set_free(ReleaseSet *set) {
    VEC_FREE(&set->releases);
    python_view_free(&set->python);
    map_free(&set->owners);
    map_free(&set->path_owners);
    map_free(&set->reached);
}
