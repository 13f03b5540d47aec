#include "workflows/installs/installs.h"

#include "packages/file_kind.h"
#include "packages/git/repository.h"
#include "support/encoding.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "workflows/installs/folders.h"

#include <string.h>
#include <sys/stat.h>

enum { LONGEST_COPY_CHAIN = 4, LARGEST_SCRIPT = 4 << 20 };

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { MOST_STEPS = 500 * 1000 };
#else
enum { MOST_STEPS = 50 * 1000 * 1000 };
#endif

bool installs_spend(Installs *installs, size_t steps) {
    installs->steps += steps;
    installs->is_partial |= installs->steps > MOST_STEPS;
    return installs->steps <= MOST_STEPS;
}

static bool is_own(const Installs *installs, Str name) {
    Omission omission = omission_by_folder(installs->top, name, false).omission;
    return !omission || omission == OMIT_TOOLS;
}

bool installs_open(Installs *installs, Str script, Text *text) {
    Str name = str_intern(path_below(script, SOURCE_ROOT));
    if (!name || !map_has(&installs->files, name) || !map_add(&installs->scripts, script) ||
        !is_own(installs, name))
        return false;
    Str path = path_join(installs->top, name);
    struct stat status;
    if (!installs->commit)
        return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
               status.st_size <= LARGEST_SCRIPT && !file_read_text(path, text);
    AUTO(process_free) Process git = git_command(&(Repository){.folder = installs->top});
    git.most_output = LARGEST_SCRIPT;
    PROCESS_ADD(&git, "cat-file", "blob", str_format("%s:./%s", installs->commit, name));
    if (git_run(&git))
        return false;
    text_add_n(text, text_string(&git.output), git.output.length);
    encoding_clean(text);
    return true;
}

Str installs_path(Str folder, const char *path) {
    return path_normalize(path_from(folder, path));
}

bool installs_is_inside(Str path, Str folder) {
    return path != folder && path_below(path, folder);
}

Str percent_replace(const char *word, const char *from, const char *to) {
    const char *gap = strchr(from, '%'), *slot = strchr(to, '%');
    if (!gap)
        return str_equal(word, from) ? str_intern(to) : NULL;
    size_t lead = (size_t)(gap - from), fixed = strlen(from) - 1, length = strlen(word);
    if (length < fixed || strncmp(word, from, lead) != 0 || !ends_with(word, gap + 1))
        return NULL;
    return slot ? str_format("%.*s%.*s%s", (int)(slot - to), to, (int)(length - fixed), word + lead,
                             slot + 1)
                : str_intern(to);
}

static void add_matches(Installs *installs, Str pattern, const StrVec *paths, StrVec *found) {
    Str base = pattern_base(pattern);
    bool is_pattern = has_wildcard(pattern);
    if (installs_spend(installs, paths->count))
        FOR_EACH (path, *paths)
            if (*path == pattern ||
                (is_pattern && starts_with(*path, base) && pattern_matches(pattern, *path)))
                VEC_PUSH(found, *path);
}

void installs_glob(Installs *installs, Str pattern, StrVec *found) {
    add_matches(installs, pattern, &installs->headers, found);
    add_matches(installs, pattern, &installs->built, found);
}

void installs_add(Installs *installs, Str pattern, const char *destination) {
    static const char *const for_reading[] = {"share", "doc", "datadir", "dataroot", "example"};
    bool is_for_headers = strcasestr(destination, "inc") || strcasestr(destination, "header");
    for (size_t i = 0; i < COUNT_OF(for_reading) && !is_for_headers; i++)
        if (strcasestr(destination, for_reading[i]))
            return;
    VEC_PUSH(&installs->wanted, pattern);
    installs->is_partial |= is_for_headers && strstr(path_basename(pattern), UNKNOWN);
}

static Str built_name(Str name) {
    return named_like_header_template(name)
               ? str_intern_n(name, str_length(name) - strlen(path_extension(name)))
               : name;
}

void installs_add_copy(Installs *installs, Str target, Str source) {
    source = built_name(source);
    if (!named_like_header(target) || target == source)
        return;
    VEC_PUSH(&installs->copies, (Copy){target, source});
    if (!strchr(target, '%'))
        VEC_PUSH(&installs->built, target);
}

/* Marks the header at `path` or the one that it is made from, and returns whether there is one. */
static bool mark_origin(Installs *installs, const Map *headers, Str path, unsigned depth) {
    bool exists = map_has(headers, path), has_origin = false;
    if (exists)
        map_add(&installs->installed, path);
    if (depth < LONGEST_COPY_CHAIN && installs_spend(installs, installs->copies.count))
        FOR_EACH (copy, installs->copies) {
            Str source = percent_replace(path, copy->target, copy->source);
            has_origin |= source && mark_origin(installs, headers, source, depth + 1);
        }
    /* Builds mirror the source's folders, so a template lies where its header is made. */
    const char *in_build = has_origin ? NULL : path_below(path, BUILD_ROOT);
    if (in_build)
        has_origin = mark_origin(installs, headers, path_join(SOURCE_ROOT, in_build), depth + 1);
    return exists || has_origin;
}

static void resolve(Installs *installs) {
    AUTO(map_free) Map headers = {0};
    FOR_EACH (header, installs->headers)
        map_add(&headers, *header);
    str_sort_unique(&installs->wanted);
    str_sort_unique(&installs->built);
    FOR_EACH (pattern, installs->wanted) {
        AUTO_VEC StrVec found = {0};
        VEC_PUSH(&found, *pattern);
        installs_glob(installs, *pattern, &found);
        bool is_found = false;
        FOR_EACH (path, found)
            is_found |= mark_origin(installs, &headers, *path, 0);
        if (is_found)
            continue;
        if (strstr(*pattern, UNKNOWN))
            installs->is_partial |= named_like_header(*pattern) || ends_with(*pattern, "**");
        /* A header that the build writes from nothing, such as foo_export.h, hides no source. */
        else if (!has_wildcard(*pattern) && !path_below(*pattern, BUILD_ROOT))
            installs->names_missing_header |= named_like_header(*pattern);
    }
}

static void read_folder(Installs *installs, Str folder) {
    static const char *const makefiles[] = {"Makefile.am", "Makefile.in", "GNUmakefile", "Makefile",
                                            "makefile"};
    Str root = installs_path(str_intern(SOURCE_ROOT), folder);
    installs_read_cmake(installs, root);
    installs_read_meson(installs, root);
    /* Each of these is made from one before it. */
    for (size_t i = 0; i < COUNT_OF(makefiles); i++) {
        if (map_has(&installs->files, path_join(folder, makefiles[i]))) {
            installs->has_makefile = true;
            installs_read_make(installs, path_join(root, makefiles[i]));
            break;
        }
    }
}

/* A project in a folder that git ignores is read as if there were no repository. */
static Error *list_files(const Installs *installs, StrVec *names) {
    const Repository *repository = &(Repository){.folder = installs->top};
    if (installs->commit)
        return GIT_ROWS(repository, names, "ls-tree", "-r", "-z", "--name-only", installs->commit);
    if (work_tree_top(installs->top))
        TRY(GIT_ROWS(repository, names, "ls-files", "-z", "--cached", "--others",
                     "--exclude-standard"));
    if (!names->count) {
        VEC_FREE(names);
        *names = pattern_expand(installs->top, "**/*");
    }
    return NULL;
}

static bool may_be_header(const Installs *installs, Str name) {
    return (named_like_header(name) || named_like_header_template(name) ||
            placed_like_header(name)) &&
           !file_is_folder(path_join(installs->top, name)) && is_own(installs, name);
}

Error *installs_find(Installs *installs, Str top, Str commit) {
    installs->top = top;
    installs->commit = commit;
    AUTO_VEC StrVec names = {0}, folders = {0};
    TRY(list_files(installs, &names));
    FOR_EACH (name, names) {
        for (Str path = *name; map_add(&installs->files, path);)
            path = path_dirname(path);
        if (!may_be_header(installs, *name))
            continue;
        VEC_PUSH(&installs->headers, path_join(SOURCE_ROOT, built_name(*name)));
        for (Str folder = *name; strchr(folder, '/');)
            VEC_PUSH(&folders, folder = path_dirname(folder));
    }
    str_sort_unique(&installs->headers);
    str_sort_unique(&folders);
    /* Scripts lie at the top or above a header, and the outer ones lead to the inner. */
    read_folder(installs, str_intern("."));
    FOR_EACH (folder, folders)
        read_folder(installs, *folder);
    resolve(installs);
    return NULL;
}

void installs_free(Installs *installs) {
    map_free(&installs->files);
    VEC_FREE(&installs->headers);
    VEC_FREE(&installs->libraries);
    VEC_FREE(&installs->wanted);
    VEC_FREE(&installs->copies);
    VEC_FREE(&installs->built);
    map_free(&installs->installed);
    map_free(&installs->scripts);
}
