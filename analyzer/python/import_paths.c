#include "analyzer/python/import_paths.h"

#include "analyzer/elf/symbol_search.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static const char system_folders[] = "bin sbin share libexec etc opt usr var include lib64";
static const char test_folders[] = "test tests testing unittests qa";
static const char side_folders[] =
    "doc docs example examples sample samples demo demos tutorials notebooks benchmark benchmarks "
    "build build_tools dist cmake ci docker packaging scripts tools third_party thirdparty "
    "3rdparty third-party external extern vendor submodules node_modules";
static const char source_folders[] = "src source python lib bindings";
static const char project_scripts[] = "setup.py conftest.py noxfile.py versioneer.py";
static const char *const project_files[] = {"pyproject.toml", "setup.py", "setup.cfg", NULL};
static const char *const build_files[] = {"CMakeLists.txt", "Makefile", "meson.build", "configure",
                                          NULL};
static const char *const environment_files[] = {"pyvenv.cfg", "conda-meta", NULL};
static const char *const native_metadata[] = {"info/index.json", "DEBIAN/control", NULL};

/* The files that came from one folder or archive. */
typedef struct Tree {
    struct {
        const InputFile *items;
        size_t count;
    } files;
    Str root;
    StrList paths;     /* --path */
    bool is_installed; /* the root is an import root, as in a wheel */
    bool is_project;
    Map packages;       /* folders that have an __init__ */
    Map package_owners; /* `packages` and all their ancestors */
    Map import_roots;   /* folder -> its import root, or NULL */
} Tree;

static void tree_free(Tree *tree) {
    map_free(&tree->packages);
    map_free(&tree->package_owners);
    map_free(&tree->import_roots);
}

static bool has_any(Str folder, const char *const *names) {
    while (*names && !file_exists(path_join(folder, *names)))
        names++;
    return *names;
}

static bool is_package_folder(Str folder) {
    return has_any(folder,
                   (const char *const[]){"__init__.py", "__init__.pyi", "__init__.pyx", NULL});
}

static bool is_init(const char *path) {
    return word_in(path_basename(path), "__init__.py __init__.pyi __init__.pyx");
}

static bool is_site_folder(const char *folder) {
    const char *name = path_basename(folder), *parent = path_basename(path_dirname(folder));
    return word_in(name, "site-packages dist-packages") ||
           (word_in(name, "purelib platlib") && ends_with(parent, ".data")) ||
           (word_in(parent, "lib lib64") && starts_with(name, "python") && is_digit(name[6]));
}

static bool has_wheel_metadata(Str folder) {
    AUTO_VEC StrVec entries = {0};
    if (folder_list(folder, &entries))
        FOR_EACH (entry, entries)
            if (ends_with(*entry, ".dist-info"))
                return true;
    return false;
}

/* Whether this is a folder such as tests/ or docs/, whose files are not the API. Outside a project,
 * a folder with a docs-like name still counts as a package if it has an __init__. */
static bool is_beside_packages(const Tree *tree, Str folder) {
    const char *name = path_basename(folder);
    bool is_package = map_has(&tree->packages, folder);
    if (word_in(name, system_folders))
        return !is_package;
    if (tree->is_installed)
        return false;
    return word_in(name, test_folders) ||
           (word_in(name, side_folders) && (tree->is_project || !is_package));
}

static Str child_towards(Str folder, Str descendant) {
    const char *rest = path_below(descendant, folder);
    return str_intern_n(descendant, (size_t)(rest - descendant) + strcspn(rest, "/"));
}

/* Whether --path names the folder or something inside it. */
static bool is_asked_for(const Tree *tree, Str folder) {
    FOR_EACH (path, tree->paths) {
        Str chosen = path_join(tree->root, path_confine(*path));
        if (chosen == folder || path_below(chosen, folder))
            return true;
    }
    return false;
}

/* Whether this non-package folder is an import root. */
static bool starts_imports(const Tree *tree, Str folder, bool parent_is_root) {
    const char *name = path_basename(folder);
    return word_in(name, parent_is_root ? source_folders : "src python") ||
           has_any(folder, project_files) ||
           (is_asked_for(tree, folder) && word_in(name, side_folders));
}

/* Descends towards `target` until a package begins. NULL if `target` is in an excluded folder. */
static Str find_import_root(const Tree *tree, Str target) {
    Str root = tree->root;
    bool in_site_folder = false, is_excluded = false;
    for (Str parent = root, folder; parent != target; parent = folder) {
        folder = child_towards(parent, target);
        const char *name = path_basename(folder);
        if (*name == '.' || has_any(folder, environment_files))
            return NULL;
        if (parent == root && !in_site_folder && is_beside_packages(tree, folder) &&
            !is_asked_for(tree, folder))
            is_excluded = true;
        if (is_excluded && tree->is_project)
            return NULL;
        if (map_has(&tree->packages, folder) || (tree->paths.count && is_package_folder(folder)))
            break;
        if (is_site_folder(folder)) {
            root = folder;
            in_site_folder = true;
            is_excluded = false;
        } else if (!in_site_folder && !tree->is_installed &&
                   starts_imports(tree, folder, parent == root)) {
            root = folder;
        }
    }
    return is_excluded ? NULL : root;
}

static Str import_root_of(Tree *tree, const InputFile *file) {
    Str folder = path_dirname(file->path);
    if (!map_has(&tree->import_roots, folder))
        map_put(&tree->import_roots, folder, find_import_root(tree, folder));
    return map_get(&tree->import_roots, folder);
}

static void find_packages(Tree *tree) {
    FOR_EACH (file, tree->files)
        if (file->role == FILE_PYTHON && is_init(file->path))
            map_add(&tree->packages, path_dirname(file->path));
    FOR_EACH (file, tree->files)
        if (file->role == FILE_PYTHON && is_init(file->path) && import_root_of(tree, file))
            for (Str folder = path_dirname(file->path); map_add(&tree->package_owners, folder);)
                folder = path_dirname(folder);
}

/* Whether Python files outside all packages are helper scripts rather than importable modules. */
static bool has_only_scripts_outside_packages(const Tree *tree) {
    if (tree->is_project)
        return map_has(&tree->package_owners, tree->root);
    FOR_EACH (file, tree->files)
        if (file->role == FILE_HEADER)
            return has_any(tree->root, build_files);
    return false;
}

static bool is_importable(const InputFile *file) {
    return file->role == FILE_PYTHON || is_extension_module(file);
}

static void add_import_roots(Tree *tree, ImportPaths *paths) {
    bool is_native = has_any(tree->root, native_metadata);
    bool packages_only = has_only_scripts_outside_packages(tree);
    FOR_EACH (file, tree->files) {
        Str root = is_importable(file) ? import_root_of(tree, file) : NULL;
        if (!root)
            continue;
        const char *path = path_below(file->path, root), *root_name = path_basename(root);
        bool is_installed = root == tree->root ? tree->is_installed : is_site_folder(root);
        bool in_package = map_has(&tree->package_owners, child_towards(root, file->path));
        bool beside_package = root != tree->root && str_equal(root_name, "src") &&
                              map_has(&tree->package_owners, root);
        bool is_script = packages_only || (root != tree->root && str_equal(root_name, "lib"));
        if (is_installed || (!is_native && !word_in(path, project_scripts) &&
                             (in_package || beside_package || !is_script)))
            VEC_PUSH(paths, (ImportPath){file, str_intern(path), false});
    }
}

/* "demo" for "demo-1.2". */
static Str leading_identifier(const char *name) {
    size_t length = identifier_length(name);
    return is_identifier_start(*name) ? str_intern_n(name, length) : str_intern("main");
}

/* "torch/nn" for the folder of torch.nn. */
static Str package_path(Str folder) {
    Str parent = path_dirname(folder);
    const char *name = path_basename(folder);
    if (parent != folder && is_identifier(name) && is_package_folder(parent))
        return path_join(package_path(parent), name);
    return ends_with(name, "-stubs") ? str_intern(name) : leading_identifier(name);
}

static void add_package(const Tree *tree, Str package, ImportPaths *paths) {
    FOR_EACH (file, tree->files)
        if (is_importable(file))
            VEC_PUSH(paths, (ImportPath){file, path_join(package, file->name), true});
}

static void add_tree(const Inventory *inventory, Tree *tree, ImportPaths *paths) {
    /* A project may have an __init__.py at its top, and an installed package its pyproject.toml. */
    if (is_package_folder(tree->root) && (!file_exists(path_join(tree->root, "pyproject.toml")) ||
                                          has_wheel_metadata(path_dirname(tree->root)))) {
        bool is_unnamed = str_vec_contains(&inventory->scratch, tree->root);
        add_package(tree,
                    is_unnamed ? leading_identifier(path_basename(tree->files.items->origin))
                               : package_path(tree->root),
                    paths);
        return;
    }
    tree->is_project = has_any(tree->root, project_files);
    tree->is_installed =
        is_site_folder(tree->root) || (!tree->is_project && has_wheel_metadata(tree->root));
    find_packages(tree);
    add_import_roots(tree, paths);
}

/* A file that the user names is a module, whatever it is called. */
static void add_lone_file(const InputFile *file, ImportPaths *paths) {
    if (is_init(file->name)) {
        Str package = package_path(path_dirname(file->path));
        VEC_PUSH(paths, (ImportPath){file, path_join(package, file->name), true});
        return;
    }
    bool is_binary = file->role == FILE_LIBRARY;
    Str path = is_binary ? file->name
                         : str_format("%s%s", leading_identifier(file->name),
                                      python_extension(file->name));
    VEC_PUSH(paths, (ImportPath){file, path, !is_binary});
}

static Str root_of(const InputFile *file) {
    size_t length = str_length(file->path) - str_length(file->name);
    return str_intern_n(file->path, length > 1 ? length - 1 : 1);
}

void import_paths_find(const Inventory *inventory, ImportPaths *paths) {
    for (size_t i = 0; i < inventory->files.count;) {
        const InputFile *first = &inventory->files.items[i++];
        if (first->explicit) {
            if (is_importable(first))
                add_lone_file(first, paths);
            continue;
        }
        AUTO(tree_free) Tree tree = {
            .files = {first, 1}, .root = root_of(first), .paths = inventory->paths};
        for (; i < inventory->files.count && inventory->files.items[i].origin == first->origin; i++)
            tree.files.count++;
        add_tree(inventory, &tree, paths);
    }
}
