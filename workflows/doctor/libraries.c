#include "workflows/doctor/libraries.h"

#include "analyzer/libraries/library_file.h"
#include "packages/file_kind.h"
#include "packages/stack/root.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/library_name.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

/* Reads the file once, whichever links lead to it. `path` holds none. */
static Library *library_at(Libraries *libraries, Str path) {
    Library *library = map_get(&libraries->by_path, path);
    if (library)
        return library;
    library = memory_zeroed(1, sizeof *library);
    VEC_PUSH(&libraries->all, library);
    map_put(&libraries->by_path, path, library);
    library->path = path;
    library->file = root_inner_path(libraries->exam->stack->root, path);
    FOR_EACH (package, libraries->exam->installation.packages)
        if (package->distribution->folders.count && path_below(path, package->distribution->root))
            library->package = package;
    AUTO(elf_file_close) ElfFile file = {0};
    library->failure = elf_file_open(path, &file);
    if (!library->failure)
        library->failure = dynamic_read(&file, &library->dynamic);
    if (!library->failure)
        library->architecture = elf_file_architecture(&file);
    Str stem = path_stem(path);
    FOR_EACH (symbol, library->dynamic.symbols)
        library->is_module |=
            !symbol->imported && str_equal(module_of_entry_point(symbol->name), stem);
    return library;
}

static void add_namesake(Libraries *libraries, Str name, Library *library) {
    const Namesake **end =
        (const Namesake **)&map_slot(&libraries->by_name, (uintptr_t)name)->constant;
    while (*end && (*end)->library != library)
        end = (const Namesake **)&(*end)->next;
    if (!*end)
        *end = arena_copy(&libraries->exam->arena, &(Namesake){library, NULL}, sizeof(Namesake));
}

/* Stubs and sysroots are for the linker alone. */
static void add_shipped(Libraries *libraries, const InstalledPackage *package, Str listed) {
    const Distribution *distribution = package->distribution;
    Exam *exam = libraries->exam;
    if (!named_like_library(listed) || path_has_folder(listed, "stubs sysroot"))
        return;
    Str written = path_from(distribution->root, listed);
    Str path = root_follow(exam->stack->root, written);
    if (!path)
        map_put(&libraries->lost, str_intern(path_basename(listed)), package);
    FileKind kind = KIND_FOREIGN;
    if (!path || map_has(&libraries->by_path, path) || !file_is_regular(path) ||
        file_kind_of(path, &kind) || kind != KIND_SHARED_OBJECT)
        return;
    Library *library = library_at(libraries, path);
    const char *below = package->site ? path_below(written, package->site) : NULL;
    library->file = below ? str_intern(below) : root_inner_path(exam->stack->root, listed);
    library->package = package;
    library->listed = written;
    if (library->failure) {
        VEC_PUSH(&exam->gaps, (Gap){EVIDENCE_SYMBOLS, library->file, library->failure->message});
        return;
    }
    VEC_PUSH(&libraries->shipped, library);
    if (!library->is_module || library_soname(library))
        add_namesake(libraries,
                     library_name(library_soname(library) ? library_soname(library) : path),
                     library);
}

/* The folders of /etc/ld.so.conf, which ldconfig turns into the loader's cache. */
static void read_configuration(Libraries *libraries, Str file, unsigned depth) {
    enum { MOST_INCLUDES = 4 };
    Str root = libraries->exam->stack->root, top = root ? root : str_intern("/");
    AUTO(text_free) Text content = {0};
    if (depth > MOST_INCLUDES ||
        !root_read(root, path_dirname(file), path_basename(file), &content))
        return;
    for (const char *at = text_string(&content); *at; at += strcspn(at, "\n"), at += *at != 0) {
        Str line = str_trimmed(at, at + strcspn(at, "#\n"));
        AUTO_VEC StrVec included = {0};
        if (*line == '/')
            VEC_PUSH(&libraries->system_folders, line);
        if (!starts_with(line, "include "))
            continue;
        const char *pattern = line + strlen("include ") + strspn(line + strlen("include "), " ");
        root_expand(root, *pattern == '/' ? top : path_dirname(file), pattern + (*pattern == '/'),
                    &included);
        FOR_EACH (other, included)
            read_configuration(libraries, *other, depth + 1);
    }
}

static void find_folders(Libraries *libraries) {
    const Stack *stack = libraries->exam->stack;
    FOR_EACH (folder, stack->library_path)
        VEC_PUSH(&libraries->library_path, *folder);
    const char *variable = stack->kind == STACK_FOLDER ? getenv("LD_LIBRARY_PATH") : NULL;
    for (const char *at = variable; at && *at; at += strcspn(at, ":"), at += *at != 0)
        if (*at == '/')
            VEC_PUSH(&libraries->library_path, str_before(at, ":"));
    read_configuration(libraries, path_join(stack->root ? stack->root : "/", "etc/ld.so.conf"), 0);
    static const char *const defaults[] = {"/lib", "/usr/lib"};
    for (size_t i = 0; libraries->architecture && i < COUNT_OF(defaults); i++) {
        VEC_PUSH(&libraries->system_folders,
                 str_format("%s/%s-linux-gnu", defaults[i], libraries->architecture));
        VEC_PUSH(&libraries->system_folders, str_format("%s64", defaults[i]));
        VEC_PUSH(&libraries->system_folders, str_intern(defaults[i]));
    }
}

/* `folder` is as seen inside the root. The loader passes over a file for another processor. */
static Library *find_in(Libraries *libraries, Str folder, Str soname) {
    Str wanted = path_from(folder, soname);
    if (!map_has(&libraries->lookups, wanted)) {
        Str path = *wanted == '/' ? root_resolve(libraries->exam->stack->root, wanted) : NULL;
        Library *library = path && file_is_regular(path) ? library_at(libraries, path) : NULL;
        map_put(&libraries->lookups, wanted,
                library && library->architecture == libraries->architecture ? library : NULL);
    }
    return map_get(&libraries->lookups, wanted);
}

static Library *find_in_any(Libraries *libraries, const StrVec *folders, Str soname) {
    Library *found = NULL;
    for (size_t i = 0; !found && i < folders->count; i++)
        found = find_in(libraries, folders->items[i], soname);
    return found;
}

void libraries_index(Libraries *libraries) {
    FOR_EACH (package, libraries->exam->installation.packages) {
        FOR_EACH (file, package->distribution->files)
            add_shipped(libraries, package, *file);
        FOR_EACH (path, package->distribution->outside_libraries)
            add_shipped(libraries, package, *path);
    }
    AUTO(map_free) Map counts = {0};
    size_t most = 0, kept = 0;
    FOR_EACH (library, libraries->shipped) {
        if (++*map_counter(&counts, (*library)->architecture) > most) {
            libraries->architecture = (*library)->architecture;
            most++;
        }
    }
    /* Some packages ship a library for each processor. */
    FOR_EACH (library, libraries->shipped)
        if ((*library)->architecture == libraries->architecture)
            libraries->shipped.items[kept++] = *library;
    libraries->shipped.count = kept;
    find_folders(libraries);
    FOR_EACH (soname, word_table_row("platforms.txt", "interpreter")->words) {
        Library *library =
            kept ? find_in_any(libraries, &libraries->system_folders, *soname) : NULL;
        if (library)
            VEC_PUSH(&libraries->ambient, library);
    }
}

void libraries_free(Libraries *libraries) {
    FOR_EACH (library, libraries->all) {
        dynamic_free(&(*library)->dynamic);
        VEC_FREE(&(*library)->needs);
        view_cache_free(&(*library)->cache);
        snapshot_free(&(*library)->snapshot);
        free(*library);
    }
    VEC_FREE(&libraries->all);
    VEC_FREE(&libraries->ambient);
    VEC_FREE(&libraries->shipped);
    VEC_FREE(&libraries->library_path);
    VEC_FREE(&libraries->system_folders);
    map_free(&libraries->by_path);
    map_free(&libraries->by_name);
    map_free(&libraries->lookups);
    map_free(&libraries->lost);
    map_free(&libraries->families);
    map_free(&libraries->exports);
}

static Str with_origin(const Libraries *libraries, const Library *library, Str written) {
    const char *rest = starts_with(written, "$ORIGIN")     ? written + strlen("$ORIGIN")
                       : starts_with(written, "${ORIGIN}") ? written + strlen("${ORIGIN}")
                                                           : NULL;
    Str origin = root_inner_path(libraries->exam->stack->root, path_dirname(library->path));
    return rest ? str_format("%s%s", origin, rest) : written;
}

static Library *find_by_run_path(Libraries *libraries, const Library *library, Str soname) {
    Library *found = strchr(soname, '/') ? find_in(libraries, str_intern(""),
                                                   with_origin(libraries, library, soname))
                                         : NULL;
    FOR_EACH (member, library->dynamic.members)
        if (!found && member->kind == MEMBER_RUN_PATH)
            found = find_in(libraries, with_origin(libraries, library, member->name), soname);
    return found;
}

typedef enum Closeness { OWN_PACKAGE, REQUIRED_PACKAGE, ANY_PACKAGE } Closeness;

/* The loader also takes a library that is in the process already, as torch's are for those that
 * import it first. */
static Library *find_loaded(const Libraries *libraries, const Library *asker, Str soname,
                            Closeness closeness) {
    const Namesake *each =
        asker->package ? map_get(&libraries->by_name, library_name(soname)) : NULL;
    for (; each; each = each->next) {
        Library *library = each->library;
        bool answers =
            library_soname(library) == soname || str_equal(path_basename(library->file), soname);
        if (answers && library->architecture == libraries->architecture &&
            (closeness == ANY_PACKAGE || library->package == asker->package ||
             (closeness == REQUIRED_PACKAGE &&
              declares_a_way_to(libraries->exam, asker->package, library->package))))
            return library;
    }
    return NULL;
}

static Need find_need(Libraries *libraries, const Library *library, Str soname) {
    const Stack *stack = libraries->exam->stack;
    bool is_rpath = library->dynamic.passes_run_path_on;
    Library *found = is_rpath ? find_by_run_path(libraries, library, soname) : NULL;
    /* Conda's interpreter has a DT_RPATH, which serves all that it loads. */
    if (!found && stack->prefix)
        found = find_in(libraries, path_join(root_inner_path(stack->root, stack->prefix), "lib"),
                        soname);
    found = found ? found : find_in_any(libraries, &libraries->library_path, soname);
    found = found || is_rpath ? found : find_by_run_path(libraries, library, soname);
    if (found)
        return (Need){soname, found, true};
    found = find_loaded(libraries, library, soname, OWN_PACKAGE);
    found = found ? found : find_loaded(libraries, library, soname, REQUIRED_PACKAGE);
    found = found ? found : find_in_any(libraries, &libraries->system_folders, soname);
    return (Need){soname, found ? found : find_loaded(libraries, library, soname, ANY_PACKAGE),
                  false};
}

void libraries_resolve(Libraries *libraries, Library *library, LibraryRefs *loaded) {
    AUTO(map_free) Map seen = {0};
    map_add(&seen, library);
    VEC_PUSH(loaded, library);
    for (size_t i = 0; i < loaded->count; i++) {
        Library *next = loaded->items[i];
        FOR_EACH (member, next->dynamic.members)
            if (!next->is_resolved && member->kind == MEMBER_NEEDED)
                VEC_PUSH(&next->needs, find_need(libraries, next, member->name));
        next->is_resolved = true;
        FOR_EACH (need, next->needs)
            if (need->found && map_add(&seen, need->found))
                VEC_PUSH(loaded, need->found);
    }
}

LoadedLibrary library_loaded(Library *library) {
    if (!library->view.release) {
        Entity entity = {.space = SPACE_LIBRARY,
                         .kind = ENTITY_LIBRARY,
                         .name = library_name(library->path),
                         .soname = library_soname(library),
                         .members = MEMBERS_OF(library->dynamic.members)};
        library_add_symbols(&entity, &library->dynamic, &library->snapshot);
        snapshot_add(&library->snapshot, &entity);
        library->snapshot.release.evidence = EVIDENCE_SYMBOLS;
        snapshot_finish(&library->snapshot);
        library->view = view_of_snapshot(&library->snapshot, &library->cache);
    }
    return (LoadedLibrary){&library->view, library->snapshot.spaces[SPACE_LIBRARY].items};
}

const ReleaseView *library_with_names(Library *library) {
    const ReleaseView *view = library_loaded(library).release;
    EntityList symbols = library->snapshot.spaces[SPACE_SYMBOL];
    for (size_t i = 0; !library->has_names && i < symbols.count; i++)
        ((Entity *)&symbols.items[i])->qualified_name =
            demangle_name(symbols.items[i].name, &(bool){false});
    library->has_names = true;
    return view;
}

Str library_series(const Library *library) {
    AUTO(text_free) Text series = {0};
    for (const char *at = library->file; *at; at++)
        if (!is_digit(*at))
            text_add_char(&series, *at);
    return text_intern(&series);
}

StackFinding finding_about(const Library *library, Cause cause, Str name, Str subject) {
    Problem problem = {.name = name, .file = library->file, .cause = cause, .subject = subject};
    if (is_optional_file(library->file))
        problem.stage = STAGE_OPTIONAL;
    return (StackFinding){.shown = {.problem = problem, .access = ACCESS_LOAD},
                          .consumer = library->package,
                          .is_unchecked = cause_status(cause) == USE_UNKNOWN};
}
