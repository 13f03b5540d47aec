#include "packages/stack/layout.h"

#include "packages/stack/root.h"
#include "packages/stack/toolkit.h"
#include "signatures/versions/version.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

Str python_series(const char *text) {
    static const char digits[] = "0123456789";
    text += starts_with(text, "python") ? strlen("python") : 0;
    size_t major = strspn(text, digits);
    if (!major || text[major] != '.' || !is_digit(text[major + 1]))
        return NULL;
    return str_intern_n(text, major + 1 + strspn(text + major + 1, digits));
}

static Str find(const Layout *layout, Str folder, const char *name) {
    return root_follow(layout->root, path_join(folder, name));
}

/* Appends what fits a row of the table of places. */
static void find_places(const Layout *layout, Str folder, const char *key, StrVec *found) {
    FOR_EACH (pattern, word_table_row("stack-places.txt", key)->words) {
        const char *mark = strstr(*pattern, "VERSION");
        if (!mark)
            root_expand(layout->root, folder, *pattern, found);
        else if (layout->python)
            root_expand(layout->root, folder,
                        str_format("%.*s%s%s", (int)(mark - *pattern), *pattern, layout->python,
                                   mark + strlen("VERSION")),
                        found);
    }
}

/* A value of the prefix's pyvenv.cfg, or "". */
static Str venv_setting(const Layout *layout, Str prefix, const char *key) {
    AUTO(text_free) Text content = {0};
    root_read(layout->root, prefix, "pyvenv.cfg", &content);
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
        const char *equals = strchr(line, '=');
        if (equals && str_equal(str_lower(str_trimmed(line, equals)), key))
            return str_trimmed(equals + 1, equals + strlen(equals));
    }
    return str_intern("");
}

static Str find_interpreter(const Layout *layout, Str folder) {
    Str program = find(layout, folder, "python3");
    return program ? program : find(layout, folder, "python");
}

static Str python_of_prefix(const Layout *layout, Str prefix) {
    Str python = python_series(venv_setting(layout, prefix, "version"));
    python = python ? python : python_series(venv_setting(layout, prefix, "version_info"));
    Str program = find_interpreter(layout, path_join(prefix, "bin"));
    /* A venv that was copied here may link to another Python than it was made with. */
    if (!python && program && path_below(program, prefix))
        python = python_series(path_basename(program));
    if (python)
        return python;
    AUTO_VEC StrVec folders = {0};
    root_expand(layout->root, prefix, "lib*/python*/os.py", &folders);
    if (!folders.count)
        find_places(layout, prefix, "all-sites", &folders);
    FOR_EACH (folder, folders) {
        Str found = python_series(path_basename(path_dirname(*folder)));
        if (found && (!python || version_compare(found, python) > 0))
            python = found;
    }
    return python;
}

static bool find_standard_library(Layout *layout, Str prefix) {
    AUTO_VEC StrVec folders = {0};
    find_places(layout, prefix, "standard-libraries", &folders);
    FOR_EACH (folder, folders)
        if (!layout->standard_library && find(layout, *folder, "os.py"))
            layout->standard_library = *folder;
    return layout->standard_library;
}

/* Sets the version and the standard library. Returns the prefix of the Python itself, which for a
 * virtual environment is another one, or NULL if that is gone. */
static Str describe_python(Layout *layout, Str prefix) {
    layout->python = layout->python ? layout->python : python_of_prefix(layout, prefix);
    if (!find(layout, prefix, "pyvenv.cfg")) {
        find_standard_library(layout, prefix);
        return prefix;
    }
    Str home = venv_setting(layout, prefix, "home");
    home = *home == '/' ? root_resolve(layout->root, home) : NULL;
    if (home && find_standard_library(layout, path_dirname(home)))
        return path_dirname(home);
    Str program = find_interpreter(layout, path_join(prefix, "bin"));
    Str base = program ? path_dirname(path_dirname(program)) : NULL;
    if (base && find_standard_library(layout, base))
        return base;
    return home ? path_dirname(home) : NULL;
}

static void use_base_sites(Layout *layout, Str base) {
    bool is_system = str_equal(root_inner_path(layout->root, base), "/usr");
    if (layout->root)
        find_places(layout, path_join(layout->root, "root/.local"), "sites", &layout->sites);
    if (is_system && find(layout, base, "../etc/redhat-release"))
        find_places(layout, base, "fedora-sites", &layout->sites);
    find_places(layout, base, "debian-sites", &layout->sites);
    find_places(layout, base, "sites", &layout->sites);
    if (layout->prefix)
        VEC_PUSH(&layout->conda_prefixes, layout->prefix);
}

/* Takes the Python of this prefix for the one that runs. */
static void use_prefix(Layout *layout, Str prefix) {
    Str base = describe_python(layout, prefix);
    if (base && find(layout, base, "conda-meta"))
        layout->prefix = base;
    if (base != prefix)
        find_places(layout, prefix, "sites", &layout->sites);
    Str inherits = str_lower(venv_setting(layout, prefix, "include-system-site-packages"));
    if (base == prefix || (base && str_equal(inherits, "true")))
        use_base_sites(layout, base);
    /* Some Pythons, such as PyPy, name their folders otherwise. */
    if (!layout->sites.count)
        find_places(layout, prefix, "all-sites", &layout->sites);
}

static void add_other_places(Layout *layout, Str prefix) {
    AUTO_VEC StrVec sites = {0};
    find_places(layout, prefix, "all-sites", &sites);
    FOR_EACH (site, sites)
        if (!str_vec_contains(&layout->sites, *site) &&
            !str_vec_contains(&layout->other_sites, *site))
            VEC_PUSH(&layout->other_sites, *site);
    if (find(layout, prefix, "conda-meta") && !str_vec_contains(&layout->conda_prefixes, prefix))
        VEC_PUSH(&layout->conda_prefixes, prefix);
}

/* The prefix whose Python a folder of the PATH would run; NULL if it has none. */
static Str prefix_of_programs(Layout *layout, Str folder) {
    Str program = folder ? find_interpreter(layout, folder) : NULL;
    if (!program)
        return NULL;
    if (find(layout, path_dirname(folder), "pyvenv.cfg"))
        return path_dirname(folder);
    layout->python = python_series(path_basename(program));
    return path_dirname(path_dirname(program));
}

static Str running_prefix(Layout *layout, const ImageEnvironment *image, const StrVec *prefixes) {
    Str found = NULL;
    for (size_t i = 0; image && i < image->path.count && !found; i++)
        found = prefix_of_programs(layout, root_resolve(layout->root, image->path.items[i]));
    FOR_EACH (prefix, *prefixes)
        found = found ? found : prefix_of_programs(layout, find(layout, *prefix, "bin"));
    /* Without an interpreter, /usr/local is only where the Python of /usr installs. */
    FOR_EACH (prefix, *prefixes)
        if (!found && python_of_prefix(layout, *prefix))
            found = *prefix;
    if (found && !layout->python && str_equal(root_inner_path(layout->root, found), "/usr/local") &&
        find(layout, found, "../lib/python3/dist-packages")) {
        layout->python = python_of_prefix(layout, found);
        return path_dirname(found);
    }
    return found && (found == layout->root || path_below(found, layout->root)) ? found : NULL;
}

static size_t count_entries(const StrVec *folders, const char *ending) {
    size_t count = 0;
    FOR_EACH (folder, *folders) {
        AUTO_VEC StrVec entries = {0};
        folder_list(*folder, &entries);
        FOR_EACH (entry, entries)
            count += ends_with(*entry, ending);
    }
    return count;
}

static size_t count_packages(const Layout *layout) {
    AUTO_VEC StrVec records = {0};
    FOR_EACH (prefix, layout->conda_prefixes)
        root_expand(layout->root, *prefix, "conda-meta", &records);
    return count_entries(&layout->sites, "-info") + count_entries(&layout->other_sites, "-info") +
           count_entries(&layout->sites, ".egg-link") + count_entries(&records, ".json") +
           layout->toolkits.count;
}

static void find_in_system(Layout *layout, const ImageEnvironment *image) {
    AUTO_VEC StrVec prefixes = {0}, toolkits = {0}, system_files = {0}, release_files = {0};
    find_places(layout, layout->root, "prefixes", &prefixes);
    for (size_t i = 0; image && i < image->python_path.count; i++)
        root_expand(layout->root, layout->root, path_confine(image->python_path.items[i]),
                    &layout->sites);
    Str running = running_prefix(layout, image, &prefixes);
    if (running)
        use_prefix(layout, running);
    FOR_EACH (prefix, prefixes)
        add_other_places(layout, *prefix);
    find_places(layout, layout->root, "toolkits", &toolkits);
    FOR_EACH (toolkit, toolkits)
        if (toolkit_version(layout->root, *toolkit))
            VEC_PUSH(&layout->toolkits, *toolkit);
    find_places(layout, layout->root, "system-files", &system_files);
    find_places(layout, layout->root, "release-files", &release_files);
    /* An unpacked .deb looks like a system with one package. */
    layout->is_stack = system_files.count ? count_packages(layout) > 0
                                          : !release_files.count && count_packages(layout) > 1;
}

static bool find_in_site(Layout *layout, Str folder) {
    StrVec only = {&folder, 1, 1};
    bool is_named = word_in(path_basename(folder), "site-packages dist-packages");
    size_t count = count_entries(&only, is_named ? "-info" : ".dist-info");
    if (!count)
        return false;
    VEC_PUSH(&layout->sites, folder);
    layout->is_stack = is_named || count > 1;
    Str parent = path_dirname(folder);
    if (is_named && starts_with(path_basename(parent), "python") &&
        (layout->python = python_series(path_basename(parent)))) {
        Str base = describe_python(layout, path_dirname(path_dirname(parent)));
        layout->prefix = base && find(layout, base, "conda-meta") ? base : NULL;
    }
    return true;
}

void layout_find(const char *folder, const ImageEnvironment *image, Layout *layout) {
    Str top = root_follow(NULL, folder);
    if (!top || !file_is_folder(top))
        return;
    layout->top = top;
    bool is_environment = find(layout, top, "pyvenv.cfg") || find(layout, top, "conda-meta");
    if (!image && !is_environment && find_in_site(layout, top))
        return;
    if (!image && !is_environment && toolkit_version(NULL, top)) {
        VEC_PUSH(&layout->toolkits, top);
    } else if (image ||
               (!is_environment && (find(layout, top, "usr") || find(layout, top, "opt")))) {
        layout->root = top;
        find_in_system(layout, image);
    } else {
        use_prefix(layout, top);
        add_other_places(layout, top);
        layout->is_stack = is_environment && count_packages(layout);
    }
}

void layout_free(Layout *layout) {
    VEC_FREE(&layout->sites);
    VEC_FREE(&layout->other_sites);
    VEC_FREE(&layout->conda_prefixes);
    VEC_FREE(&layout->toolkits);
}
