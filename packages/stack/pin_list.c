#include "packages/stack/pin_list.h"

#include "packages/stack/layout.h"
#include "packages/stack/root.h"
#include "packages/url.h"
#include "signatures/model/architecture.h"
#include "signatures/versions/package_name.h"
#include "signatures/versions/specifier.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_MINOR = 6, NEWEST_MINOR = 40 };

void pin_list_free(PinList *list) {
    map_free(&list->versions);
}

/* By the name of the file that `python3` is a link to. */
static Str local_python(void) {
    AUTO(text_free) Text folders = {0};
    text_add(&folders, getenv("PATH") ? getenv("PATH") : "");
    for (char *rest = folders.bytes, *folder; (folder = strsep(&rest, ":"));) {
        Str program = root_follow(NULL, path_join(folder, "python3"));
        Str python = program ? python_series(path_basename(program)) : NULL;
        if (python)
            return python;
    }
    return NULL;
}

static bool admits_series(Str required, Str series) {
    return !required || specifier_admits(required, series) ||
           specifier_admits(required, str_format("%s.99", series));
}

void pin_list_choose_python(PinList *list, Str stated, Str required) {
    AUTO(text_free) Text beside = {0};
    if (!stated && root_read(NULL, path_dirname(list->file), ".python-version", &beside))
        stated = python_series(text_string(&beside));
    if (stated && !admits_series(required, stated))
        stated = NULL;
    Str assumed = stated ? NULL : local_python();
    if (required && !(assumed && admits_series(required, assumed)))
        for (unsigned minor = OLDEST_MINOR; !stated && minor <= NEWEST_MINOR; minor++)
            if (admits_series(required, str_format("3.%u", minor)))
                stated = str_format("3.%u", minor);
    Stack *stack = list->stack;
    stack->python = stated;
    if (stated)
        stack->target.python = str_format("%s%s", str_before(stated, "."), strchr(stated, '.') + 1);
    list->context.python = stated ? stated : assumed;
    list->context.machine = target_architecture(stack->target);
}

void pin_list_choose_platform(PinList *list, const char *platform) {
    const Architecture *named = architecture_named(platform);
    if (named && !str_equal(named->name, target_architecture((BuildTarget){0})))
        list->stack->target.architecture = str_intern(named->name);
}

bool pin_list_wants(const PinList *list, const char *marker) {
    return marker_evaluate(marker, &list->context) != MARKER_FAILS;
}

void pin_list_add(PinList *list, Str place, Distribution pin) {
    Str earlier = map_get(&list->versions, pin.package);
    if (earlier && version_compare_loosely(earlier, pin.version) != 0)
        stack_add_gap(list->stack, place, "%s %s is left out, since %s is pinned too", pin.package,
                      pin.version, earlier);
    if (earlier)
        return;
    map_put(&list->versions, pin.package, pin.version);
    pin.pinned_at = place;
    VEC_PUSH(&list->stack->packages, pin);
}

void pin_list_add_pypi(PinList *list, Str place, Str name, Str version) {
    name = pypi_normal_name(name);
    pin_list_add(list, place,
                 (Distribution){.package = name,
                                .version = version,
                                .input = str_format("pypi:%s==%s", name, version)});
}

void pin_list_skip(PinList *list, Str place, Str name, const char *reason) {
    stack_add_gap(list->stack, place, "%s %s", name ? name : "a package", reason);
    if (name)
        VEC_PUSH(&list->stack->unread_packages, pypi_normal_name(name));
}

bool is_project_folder(Str path) {
    return path && str_equal(path_normalize(path), ".");
}

void pin_list_add_direct(PinList *list, Str place, Str name, Str folder, const char *source) {
    static const char egg[] = "egg=";
    bool is_url = strstr(source, "://") || starts_with(source, "git+") || url_local_path(source);
    Str path = is_url ? url_decoded(str_before(source, "#?")) : str_before(source, "[");
    const char *file = path_basename(path);
    bool is_wheel = ends_with(file, ".whl") && strchr(file, '-');
    if (!name && (is_wheel || strstr(source, egg)))
        name =
            is_wheel ? str_before(file, "-") : str_before(strstr(source, egg) + strlen(egg), "&[");
    path = is_url ? str_intern(url_local_path(path)) : path;
    if (!path) {
        pin_list_skip(list, place, name,
                      "comes from a URL, which is not fetched; pin a version or name a wheel here");
        return;
    }
    if (is_project_folder(path))
        return;
    path = path_from(folder, path);
    if (!is_wheel)
        pin_list_skip(list, place, name, "comes from source, which is not built");
    else if (!root_follow(NULL, path))
        pin_list_skip(list, place, name, "comes from a wheel that is not on this machine");
    else
        pin_list_add(list, place,
                     (Distribution){.package = pypi_normal_name(name),
                                    .version = str_before(strchr(file, '-') + 1, "-"),
                                    .input = root_follow(NULL, path)});
}
