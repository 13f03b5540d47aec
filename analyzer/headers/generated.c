#include "analyzer/headers/generated.h"

#include "analyzer/headers/compile_commands.h"
#include "analyzer/headers/header_set.h"
#include "signatures/model/unread.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct Search {
    const CommitTree *tree;
    HeaderSet set;        /* gains each file that is scanned */
    CompileFlags flags;   /* with the -I options */
    HeaderVec queue;      /* all that the public headers reach */
    Map seen;             /* paths */
    StrVec generated;     /* their names for the user */
    Map outside;          /* those of them that are not in the work tree -> their paths */
    BuildChanges changes; /* see find_changes */
    bool has_asked_git;
    Error *failure; /* of that */
} Search;

static void search_free(Search *search) {
    header_set_free(&search->set);
    compile_flags_free(&search->flags);
    VEC_FREE(&search->queue);
    map_free(&search->seen);
    map_free(&search->outside);
    VEC_FREE(&search->generated);
    build_changes_free(&search->changes);
}

/* Asking git takes as long as the rest of the search, and most projects generate nothing. */
static const BuildChanges *find_changes(Search *search) {
    if (!search->has_asked_git)
        search->failure =
            checkout_build_changes(search->tree->checkout, search->tree->id, &search->changes);
    search->has_asked_git = true;
    return &search->changes;
}

static Str in_work_tree(const Search *search, const char *name) {
    Str outside = map_get(&search->outside, str_intern(name));
    return outside ? outside : path_join(search->tree->checkout->top, name);
}

static void enqueue(Search *search, Str path) {
    Header *header = arena_alloc(&search->set.arena, sizeof *header);
    *header = (Header){.path = path, .name = path};
    VEC_PUSH(&search->set.headers, header);
    if (!header_scan(&search->set, header))
        VEC_PUSH(&search->queue, header);
}

static bool stand_in(Str source, Str copy) {
    AUTO(text_free) Text content = {0};
    return !file_read(source, &content) && !folder_create(path_dirname(copy)) &&
           !file_write(copy, &content);
}

/* The path from the build folder that holds it, as "build/config.h"; NULL if none does. */
static Str name_in_build_folder(const Search *search, Str path) {
    static const char *const marks[] = {"CMakeCache.txt", "build.ninja", "config.status",
                                        "compile_commands.json"};
    AUTO_FREE char *real = realpath(path, NULL);
    for (Str folder = real ? path_dirname(real) : "/";
         !path_below(search->tree->checkout->top, folder); folder = path_dirname(folder)) {
        bool is_build = word_in(path_basename(folder), "build _build builddir");
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            is_build = is_build || file_exists(path_join(folder, marks[i]));
        if (is_build)
            return str_intern(path_below(real, path_dirname(folder)));
        if (str_equal(folder, "/"))
            break;
    }
    return NULL;
}

static bool has_changed_template(Search *search, Str path) {
    const BuildChanges *changes = find_changes(search);
    FOR_EACH (name, changes->inputs)
        if (starts_with(path_basename(*name), str_format("%s.", path_basename(path))))
            return true;
    return false;
}

/* A file outside the work tree is a dependency's, unless it is from a build beside that. */
static bool visit_outside(Search *search, Str path) {
    if (!file_exists(path))
        return false;
    Str name = name_in_build_folder(search, path);
    if (!name && has_changed_template(search, path))
        name = str_intern(path_basename(path));
    if (name && allowlist_holds(&search->set.allowlist, path) && !map_has(&search->outside, name)) {
        map_put(&search->outside, name, path);
        VEC_PUSH(&search->generated, name);
        enqueue(search, path);
    }
    return true;
}

/* Whether the compiler finds a file at `path`, in the commit's tree or anywhere else. */
static bool visit(Search *search, Str path) {
    const CommitTree *tree = search->tree;
    const char *exported = path_below(path, tree->root);
    Str name = exported ? str_intern(exported) : commit_tree_name(tree, path);
    if (!name)
        return visit_outside(search, path);
    Str own = commit_tree_file(tree, path_join(tree->checkout->top, name));
    bool is_generated = !path_below(own, tree->root);
    if (is_generated ? !allowlist_holds(&search->set.allowlist, own) : file_is_folder(own))
        return false;
    if (!map_add(&search->seen, name))
        return true;
    if (is_generated)
        VEC_PUSH(&search->generated, name);
    enqueue(search, is_generated && exported && stand_in(own, path) ? path : own);
    return true;
}

/* Besides the -I folders, tries each folder above the includer, as any may be an include root. */
static void follow(Search *search, const Header *includer, Str spelling) {
    Str folder = path_dirname(includer->path), root = search->tree->root;
    if (visit(search, path_normalize(path_join(folder, spelling))))
        return;
    FOR_EACH (flag, search->flags.list)
        if (flag->kind == FLAG_OF_FOLDER &&
            visit(search, path_normalize(path_join(flag->value, spelling))))
            return;
    while (path_below(folder, root) &&
           !visit(search, path_normalize(path_join(path_dirname(folder), spelling))))
        folder = path_dirname(folder);
}

static Error *gather_flags(Search *search, const HeaderOptions *options) {
    FOR_EACH (folder, options->include_folders)
        VEC_PUSH(&search->flags.list, (CompileFlag){FLAG_OF_FOLDER, "-I", *folder});
    if (options->compile_commands)
        TRY(compile_commands_read(options->compile_commands, search->tree, &search->flags));
    allowlist_add(&search->set.allowlist, search->tree->checkout->top, false);
    FOR_EACH (flag, search->flags.list) {
        if (flag->kind == FLAG_OF_FOLDER) {
            allowlist_add(&search->set.allowlist, flag->value, true);
            flag->value = commit_tree_folder(search->tree, flag->value);
        } else if (flag->kind == FLAG_OF_FORCED_FILE) {
            allowlist_add(&search->set.allowlist, path_dirname(flag->value), false);
        }
    }
    return NULL;
}

static void find_generated(Search *search) {
    FOR_EACH (header, search->set.headers) {
        const char *name = path_below((*header)->path, search->tree->root);
        if (!name || (*header)->is_private)
            continue;
        map_add(&search->seen, str_intern(name));
        VEC_PUSH(&search->queue, *header);
        /* A template is read without the values that the build fills in. */
        if ((*header)->template_path && file_exists(in_work_tree(search, name)))
            VEC_PUSH(&search->generated, str_intern(name));
    }
    FOR_EACH (flag, search->flags.list)
        if (flag->kind == FLAG_OF_FORCED_FILE)
            visit(search, flag->value);
    for (size_t i = 0; i < search->queue.count; i++)
        FOR_EACH (include, search->queue.items[i]->includes)
            if (!include->target && *include->spelling != '/')
                follow(search, search->queue.items[i], include->spelling);
    FOR_EACH (name, search->tree->checkout->generated)
        VEC_PUSH(&search->generated, *name);
}

static bool file_mentions(Str path, Str word) {
    AUTO(text_free) Text content = {0};
    const char *text = file_read_text(path, &content) ? "" : text_string(&content);
    for (const char *at = text; (at = strstr(at, word)); at++)
        if (identifier_length(at) == str_length(word) &&
            (at == text || at[-1] == 'D' || !is_identifier_char(at[-1]))) /* as in -DNAME */
            return true;
    return false;
}

static bool headers_mention(const Search *search, Str macro) {
    FOR_EACH (header, search->queue)
        if (file_mentions((*header)->template_path ? (*header)->template_path : (*header)->path,
                          macro))
            return true;
    return false;
}

/* Generated compile commands matter through the macros that both a header and a changed build file
 * name. Returns that file. */
static Str find_changed_definition(const Search *search) {
    FOR_EACH (flag, search->flags.list) {
        Str macro = flag->kind == FLAG_OF_MACRO ? str_before(flag->value, "=(") : NULL;
        FOR_EACH (name, search->changes.inputs)
            if (macro && *macro && file_mentions(in_work_tree(search, *name), macro) &&
                headers_mention(search, macro))
                return *name;
    }
    return NULL;
}

/* A build may copy a header, so a changed file of the same name is its likely source. */
static Str find_changed_namesake(const Search *search, const StrVec *changed, Str *generated) {
    FOR_EACH (name, *changed) {
        FOR_EACH (file, search->generated) {
            if (starts_with(path_basename(*name), path_basename(*file))) {
                *generated = *file;
                return *name;
            }
        }
    }
    return NULL;
}

static uint64_t hash_file(const Search *search, Str name, uint64_t hash) {
    AUTO(text_free) Text content = {0};
    if (file_read_text(in_work_tree(search, name), &content))
        text_add(&content, name);
    return XXH3_64bits_withSeed(text_string(&content), content.length, hash);
}

/* The hash is of what the file is made from, where that is known: it is alike on all machines. */
static void record(const Search *search, Str file, Str cause, Snapshot *release) {
    uint64_t hash = hash_file(search, cause ? cause : file, EVIDENCE_HEADERS);
    FOR_EACH (name, search->changes.inputs)
        hash = hash_file(search, *name, hash);
    Str reason =
        str_format("only a build makes it, and %s; use a snapshot of a build as the baseline",
                   cause ? str_format("%s has changed", cause) : "its source is unknown");
    snapshot_add_unread(release, (Unread){EVIDENCE_HEADERS, file, .reason = reason}, hash);
    snapshot_add_gap(release, EVIDENCE_HEADERS, file, reason);
}

Error *generated_files_note(const Inventory *inventory, const HeaderOptions *options,
                            Snapshot *release) {
    const CommitTree *tree = &inventory->commit;
    if (!tree->checkout || !tree->checkout->is_compared)
        return NULL;
    AUTO(search_free) Search search = {.tree = tree};
    AUTO(snapshot_free) Snapshot unused = {0};
    TRY(header_set_build(&search.set, inventory, options, &unused));
    if (!search.set.headers.count)
        return NULL;
    TRY(gather_flags(&search, options));
    find_generated(&search);
    Str commands = search.flags.generated;
    if (!commands && !search.generated.count)
        return search.failure;
    const BuildChanges *changes = find_changes(&search);
    TRY(search.failure);
    Str cause = commands ? find_changed_definition(&search) : NULL;
    if (cause)
        record(&search, commands, cause, release);
    if (!search.generated.count)
        return NULL;
    Str file = search.generated.items[0];
    cause = find_changed_namesake(&search, &changes->inputs, &file);
    cause = cause ? cause : find_changed_namesake(&search, &changes->others, &file);
    cause = cause || !changes->inputs.count ? cause : changes->inputs.items[0];
    if (cause || !changes->has_inputs)
        record(&search, file, cause, release);
    return NULL;
}
