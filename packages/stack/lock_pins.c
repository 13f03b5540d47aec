/* pylock.toml lists each package with its marker. uv.lock is a graph whose edges have the markers,
 * so it is walked from the project, as `uv sync` would. */
#include "packages/credentials.h"
#include "packages/stack/pin_formats.h"
#include "packages/toml/toml.h"
#include "support/path.h"

#include <string.h>

typedef struct LockWalk {
    PinList *list;
    const TomlValue *packages;
    Map first_named;                /* a name -> its first package; uv sorts them */
    Map seen;                       /* packages and lists of edges */
    VEC(const TomlValue *) pending; /* lists of edges */
} LockWalk;

static void walk_free(LockWalk *walk) {
    map_free(&walk->first_named);
    map_free(&walk->seen);
    VEC_FREE(&walk->pending);
}

static bool has_line(const char *text, const char *start) {
    return starts_with(text, start) || strstr(text, str_format("\n%s", start));
}

bool reads_like_lock(const char *text) {
    /* Poetry's lock has a lock-version too, but in a table. */
    return (has_line(text, "lock-version") && has_line(text, "created-by")) ||
           (starts_with(text, "version = ") && has_line(text, "requires-python = "));
}

static Str place_of(const PinList *list, const TomlValue *value) {
    return str_format("%s:%u", list->file, value->line);
}

/* `direct` is a path or URL that the package comes from instead of an index, or NULL. */
static void add_package(PinList *list, const TomlValue *package, Str direct, Str index) {
    Str place = place_of(list, package);
    Str name = toml_text(package, "name"), version = toml_text(package, "version");
    if (index && !strstr(index, "://pypi.org/"))
        list->stack->index = credentials_drop(index);
    if (name && direct)
        pin_list_add_direct(list, place, name, path_dirname(list->file), direct);
    else if (name && *name && version && *version)
        pin_list_add_pypi(list, place, name, version);
    else
        pin_list_skip(list, place, name, "has no name or no version");
}

static Str first_text(const TomlValue *table, const char *const *paths) {
    for (; *paths; paths++)
        if (toml_text(table, *paths))
            return toml_text(table, *paths);
    return NULL;
}

static void read_pylock(PinList *list, const TomlValue *lock) {
    static const char *const sources[] = {"directory.path", "archive.path", "archive.url",
                                          "vcs.url",        "vcs.path",     NULL};
    AUTO(text_free) Text groups = {0};
    FOR_EACH (group, *toml_get(lock, "default-groups"))
        text_printf(&groups, "%s ", group->text ? group->text : "");
    list->context.groups = text_intern(&groups);
    FOR_EACH (package, *toml_get(lock, "packages")) {
        Str direct = first_text(package, sources);
        if (pin_list_wants(list, toml_text(package, "marker")))
            add_package(list, package, direct, toml_text(package, "index"));
    }
}

static Str folder_of(const TomlValue *package) {
    return first_text(package, (const char *const[]){"source.editable", "source.virtual", NULL});
}

static bool is_member(const TomlValue *lock, const TomlValue *package) {
    FOR_EACH (member, *toml_get(lock, "manifest.members"))
        if (member->text == toml_text(package, "name"))
            return true;
    return false;
}

static void follow_later(LockWalk *walk, const TomlValue *edges) {
    if (map_add(&walk->seen, edges))
        VEC_PUSH(&walk->pending, edges);
}

static void visit(LockWalk *walk, const TomlValue *package, bool is_own) {
    static const char *const sources[] = {"source.editable", "source.directory", "source.path",
                                          "source.url",      "source.git",       NULL};
    if (!map_add(&walk->seen, package))
        return;
    if (!is_own && !toml_text(package, "source.virtual"))
        add_package(walk->list, package, first_text(package, sources),
                    toml_text(package, "source.registry"));
    follow_later(walk, toml_get(package, "dependencies"));
}

/* An edge has a version and a source only where its name is ambiguous. */
static bool fits_edge(const PinList *list, const TomlValue *package, const TomlValue *edge) {
    Str version = toml_text(edge, "version"), registry = toml_text(edge, "source.registry");
    if (version)
        return version == toml_text(package, "version") &&
               (!registry || registry == toml_text(package, "source.registry"));
    const TomlValue *forks = toml_get(package, "resolution-markers");
    FOR_EACH (fork, *forks)
        if (pin_list_wants(list, fork->text))
            return true;
    return !forks->count;
}

static const TomlValue *target_of(const LockWalk *walk, const TomlValue *edge) {
    Str name = toml_text(edge, "name");
    const TomlValue *first = name ? map_get(&walk->first_named, name) : NULL;
    const TomlValue *end = walk->packages->items + walk->packages->count;
    for (const TomlValue *each = first; each && each < end && toml_text(each, "name") == name;
         each++)
        if (fits_edge(walk->list, each, edge))
            return each;
    return toml_text(edge, "version") ? NULL : first;
}

static void follow(LockWalk *walk, const TomlValue *edge) {
    if (!pin_list_wants(walk->list, toml_text(edge, "marker")))
        return;
    const TomlValue *package = target_of(walk, edge);
    if (!package) {
        pin_list_skip(walk->list, place_of(walk->list, edge), toml_text(edge, "name"),
                      "is needed but not locked; run `uv lock`");
        return;
    }
    visit(walk, package, false);
    FOR_EACH (extra, *toml_get(edge, toml_get(edge, "extras")->count ? "extras" : "extra"))
        FOR_EACH (edges, *toml_get(package, "optional-dependencies"))
            if (edges->key == extra->text)
                follow_later(walk, edges);
}

static void read_uv_lock(PinList *list, const TomlValue *lock) {
    AUTO(walk_free) LockWalk walk = {.list = list, .packages = toml_get(lock, "package")};
    FOR_EACH (package, *walk.packages) {
        Str name = toml_text(package, "name");
        if (name && !map_has(&walk.first_named, name))
            map_put(&walk.first_named, name, package);
        if (is_project_folder(folder_of(package)) ||
            (folder_of(package) && is_member(lock, package))) {
            visit(&walk, package, true);
            follow_later(&walk, toml_get(package, "dev-dependencies.dev"));
        }
    }
    /* A script, or a workspace without a project of its own. */
    follow_later(&walk, toml_get(lock, "manifest.requirements"));
    follow_later(&walk, toml_get(lock, "manifest.dependency-groups.dev"));
    for (size_t i = 0; i < walk.pending.count; i++) {
        const TomlValue *edges = walk.pending.items[i];
        FOR_EACH (edge, *edges)
            follow(&walk, edge);
    }
}

Error *lock_pins_read(PinList *list, const char *text) {
    AUTO(arena_free) Arena arena = {0};
    TomlValue lock;
    TRY(toml_parse(text, &arena, &lock));
    Str standard = toml_text(&lock, "lock-version");
    Str version = standard ? standard : toml_text(&lock, "version");
    if (!version)
        return error_new("not a lock file: it has neither `lock-version` nor `version`");
    if (!str_equal(str_before(version, "."), "1"))
        return error_new("the lock's format is %s, and only 1 is known", version);
    pin_list_choose_python(list, NULL, toml_text(&lock, "requires-python"));
    if (standard)
        read_pylock(list, &lock);
    else
        read_uv_lock(list, &lock);
    return NULL;
}
