/* Prints a stack as JSON, so that tests see what no command shows.
 * Usage: stack_listing INPUT [install [PACKAGE]...]   each PACKAGE is installed by a call of its
 * own */
#include "packages/stack/stack.h"
#include "support/file.h"
#include "support/path.h"

#include <jansson.h>

/* Damaged records hold any bytes. */
static json_t *string_of(const char *string) {
    AUTO(text_free) Text printable = {0};
    text_add_printable(&printable, string ? string : "");
    return string ? json_string(text_string(&printable)) : json_null();
}

static json_t *list_of(const StrVec *strings) {
    json_t *list = json_array();
    FOR_EACH (string, *strings)
        json_array_append_new(list, string_of(*string));
    return list;
}

static json_t *package_of(const Distribution *package) {
    json_t *hashes = json_object(), *absent = json_array();
    FOR_EACH (file, package->files) {
        if (map_has(&package->hashes, *file))
            json_object_set_new(hashes, *file, string_of(map_get(&package->hashes, *file)));
        if (!file_exists(path_join(package->root, *file)))
            json_array_append_new(absent, string_of(*file));
    }
    return json_pack(
        "{so so so so so so so so so so so so so so sb sb}", "package", string_of(package->package),
        "version", string_of(package->version), "root", string_of(package->root), "site",
        string_of(package->site), "input", string_of(package->input), "build",
        string_of(package->build), "files", list_of(&package->files), "absent", absent, "hashes",
        hashes, "requirements", list_of(&package->requirements), "requires_python",
        string_of(package->requires_python), "outside", list_of(&package->outside_libraries),
        "python_names", list_of(&package->python_names), "python_requirements",
        list_of(&package->python_requirements), "editable", package->is_editable, "inactive",
        package->is_inactive);
}

int main(int count, char **arguments) {
    AUTO(stack_free) Stack stack = {0};
    const Error *error = stack_open(arguments[1], &stack);
    error = !error && count == 3 ? stack_install(&stack) : error;
    for (int i = 3; i < count && !error; i++)
        error = stack_install_some(&stack, (StrList){(Str[]){str_intern(arguments[i])}, 1});
    json_t *packages = json_array(), *gaps = json_array();
    FOR_EACH (package, stack.packages)
        json_array_append_new(packages, package_of(package));
    FOR_EACH (gap, stack.gaps)
        json_array_append_new(gaps, string_of(str_format("%s: %s", gap->subject, gap->reason)));
    json_t *listing =
        json_pack("{sb so so so so so so so so so so}", "is_stack", names_stack(arguments[1]),
                  "error", string_of(error ? error->message : NULL), "python",
                  string_of(stack.python), "standard_library", string_of(stack.standard_library),
                  "sites", list_of(&stack.sites), "root", string_of(stack.root), "prefix",
                  string_of(stack.prefix), "library_path", list_of(&stack.library_path), "unread",
                  list_of(&stack.unread_packages), "gaps", gaps, "packages", packages);
    json_dumpf(listing, stdout, JSON_INDENT(1));
    json_decref(listing);
    return 0;
}
