/* Finds what CMake would install, by following its variables, loops, functions and subfolders. */
#include "consumers/scripts/cmake_syntax.h"
#include "packages/file_kind.h"
#include "support/path.h"
#include "support/regex.h"
#include "workflows/installs/folders.h"
#include "workflows/installs/installs.h"

#include <fnmatch.h>
#include <string.h>

enum { DEEPEST = 40, COMMAND_STEPS = 50 };

typedef struct Scope {
    Map variables; /* lists are joined by ";" */
    struct Scope *parent;
} Scope;

typedef struct Routine {
    Str text; /* from its function() or macro() on */
    bool is_macro;
} Routine;

/* An open if(). Only the branches for other systems are skipped. */
typedef struct Branch {
    bool is_skipped;
    bool is_settled; /* so are all that follow */
} Branch;

typedef VEC(Branch) Branches;

typedef struct Reader {
    Installs *installs;
    Arena arena;
    Map routines, output_names;
    StrVec targets; /* installed ones */
    unsigned depth, conditions;
} Reader;

static void run(Reader *reader, Scope *scope, const char *text);

static void scope_free(Scope *scope) {
    map_free(&scope->variables);
}

static Str value_of(const Scope *scope, const char *name) {
    for (Str key = str_intern(name); scope; scope = scope->parent)
        if (map_has(&scope->variables, key))
            return map_get(&scope->variables, key);
    return NULL;
}

static void define(Scope *scope, const char *name, const char *value) {
    map_put(&scope->variables, str_intern(name), str_intern(value));
}

static Str word_at(const StrVec *words, size_t index) {
    return index < words->count ? words->items[index] : str_intern("");
}

/* The position of `keyword`, or the count. */
static size_t position(const StrVec *words, const char *keyword) {
    size_t index = 0;
    while (index < words->count && !str_equal(words->items[index], keyword))
        index++;
    return index;
}

static Str word_after(const StrVec *words, const char *keyword) {
    return word_at(words, position(words, keyword) + 1);
}

static bool has_word(const StrVec *words, const char *keyword) {
    return position(words, keyword) < words->count;
}

static bool is_keyword(Str word) {
    return !word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")];
}

static Str joined(const StrVec *words, size_t first, size_t end) {
    AUTO(text_free) Text list = {0};
    for (size_t i = first; i < end && i < words->count; i++)
        text_printf(&list, "%s%s", list.length ? ";" : "", words->items[i]);
    return text_intern(&list);
}

static void split(const char *list, StrVec *words) {
    for (; *(list += strspn(list, ";")); list += strcspn(list, ";"))
        VEC_PUSH(words, str_before(list, ";"));
}

/* An unknown variable keeps its name, which tells an include folder from another destination. */
static void expand(Reader *reader, const Scope *scope, const char *text, StrVec *words) {
    AUTO(text_free) Text out = {0};
    AUTO_VEC VEC(size_t) openings = {0};
    for (; *text; text++) {
        if (starts_with(text, "${")) {
            VEC_PUSH(&openings, out.length);
            text++;
        } else if (*text == '}' && openings.count) {
            size_t start = openings.items[--openings.count];
            Str name = str_intern(text_string(&out) + start), value = value_of(scope, name);
            text_truncate(&out, start);
            if (!installs_spend(reader->installs, str_length(value ? value : name)))
                text_add(&out, UNKNOWN);
            else if (value)
                text_add(&out, value);
            else
                text_printf(&out, UNKNOWN "%s", name);
        } else if (*text == '\\' && text[1]) {
            text_add_char(&out, *++text);
        } else {
            text_add_char(&out, *text);
        }
    }
    size_t first = words->count;
    split(text_string(&out), words);
    for (size_t i = first; i < words->count; i++) {
        Str *word = &words->items[i];
        if (starts_with(*word, "$<BUILD_INTERFACE:"))
            *word = str_before(strchr(*word, ':') + 1, ">");
        else if (starts_with(*word, "$<") && !starts_with(*word, "$<INSTALL_INTERFACE:"))
            *word = str_intern(UNKNOWN);
    }
}

static Str in_source(const Scope *scope, Str path) {
    return installs_path(value_of(scope, "CMAKE_CURRENT_SOURCE_DIR"), path);
}

static Str in_build(const Scope *scope, Str path) {
    return installs_path(value_of(scope, "CMAKE_CURRENT_BINARY_DIR"), path);
}

static void append(Scope *scope, Str name, Str list) {
    Str old = value_of(scope, name);
    define(scope, name, old && *old ? str_format("%s;%s", old, list) : list);
}

static void run_set(Reader *reader, Scope *scope, const StrVec *words) {
    Str name = word_at(words, 0), itself = str_format(UNKNOWN "%s", name);
    bool is_outward = has_word(words, "PARENT_SCOPE"), is_cached = has_word(words, "CACHE");
    if (is_cached && value_of(scope, name))
        return;
    AUTO_VEC StrVec values = {0};
    bool has_header = false;
    for (size_t i = 1; i < words->count && !word_in(words->items[i], "CACHE PARENT_SCOPE"); i++) {
        has_header |= named_like_header(words->items[i]);
        if (words->items[i] != itself)
            VEC_PUSH(&values, words->items[i]);
    }
    while (scope->parent && (is_outward || is_cached)) {
        scope = scope->parent;
        is_outward = false;
    }
    /* The headers of each branch count. */
    Str old = has_header && reader->conditions ? value_of(scope, name) : NULL;
    if (old) {
        split(old, &values);
        str_sort_unique(&values);
    }
    define(scope, name, joined(&values, 0, values.count));
}

/* Drops the items that match, or those that do not. Drops none if the expression is refused. */
static void filter(StrVec *items, Str expression, bool keeps_matches) {
    AUTO(regex_free) regex_t *regex = NULL;
    if (regex_compile(expression, &regex))
        return;
    size_t kept = 0;
    FOR_EACH (item, *items)
        if ((regexec(regex, *item, 0, NULL, 0) == 0) == keeps_matches)
            items->items[kept++] = *item;
    items->count = kept;
}

static void run_list(Reader *reader, Scope *scope, const StrVec *words) {
    Str verb = word_at(words, 0), name = word_at(words, 1), old = value_of(scope, name);
    if (word_in(verb, "APPEND PREPEND INSERT")) {
        append(scope, name, joined(words, 2 + str_equal(verb, "INSERT"), words->count));
        return;
    }
    bool removes = !reader->conditions, prepends = str_equal(word_at(words, 2), "PREPEND");
    AUTO_VEC StrVec items = {0};
    AUTO_VEC StrVec kept = {0};
    if (!old || !installs_spend(reader->installs, str_length(old)))
        return;
    split(old, &items);
    if (prepends && !installs_spend(reader->installs, items.count * str_length(word_at(words, 3))))
        return;
    if (removes && str_equal(verb, "FILTER"))
        filter(&items, word_after(words, "REGEX"), has_word(words, "INCLUDE"));
    FOR_EACH (item, items)
        if (prepends)
            VEC_PUSH(&kept, str_format("%s%s", word_at(words, 3), *item));
        else if (!removes || !str_equal(verb, "REMOVE_ITEM") || !has_word(words, *item))
            VEC_PUSH(&kept, *item);
    define(scope, has_word(words, "OUTPUT_VARIABLE") ? word_after(words, "OUTPUT_VARIABLE") : name,
           joined(&kept, 0, kept.count));
}

static void run_glob(Reader *reader, Scope *scope, const StrVec *words) {
    AUTO_VEC StrVec found = {0};
    for (size_t i = 2; i < words->count; i++) {
        Str pattern = in_source(scope, words->items[i]);
        if (str_equal(words->items[0], "GLOB_RECURSE"))
            pattern = str_format("%s/**/%s", path_dirname(pattern), path_basename(pattern));
        if (strstr(pattern, UNKNOWN))
            VEC_PUSH(&found, str_intern(UNKNOWN));
        else if (!str_equal(words->items[i - 1], "RELATIVE"))
            installs_glob(reader->installs, pattern, &found);
    }
    Str base = in_source(scope, word_after(words, "RELATIVE"));
    FOR_EACH (path, found)
        if (has_word(words, "RELATIVE") && path_below(*path, base))
            *path = str_intern(path_below(*path, base));
    define(scope, word_at(words, 1), joined(&found, 0, found.count));
}

/* The headers of `folder` that pass the command's PATTERN and REGEX options. */
static void select_headers(Reader *reader, Str folder, const StrVec *words, StrVec *chosen) {
    AUTO_VEC StrVec all = {0};
    AUTO(map_free) Map included = {0};
    AUTO(map_free) Map excluded = {0};
    installs_glob(reader->installs, path_join(folder, "**"), &all);
    for (size_t i = 0; i < words->count; i++) {
        if (!word_in(words->items[i], "PATTERN REGEX") ||
            !installs_spend(reader->installs, all.count * COMMAND_STEPS))
            continue;
        bool excludes = str_equal(word_at(words, i + 2), "EXCLUDE");
        Str test = word_at(words, i + 1), ending = str_format("*/%s", test);
        /* An excluded folder takes all that it holds with it. */
        AUTO_VEC StrVec paths = {0};
        FOR_EACH (header, all)
            for (Str path = *header; installs_is_inside(path, folder); path = path_dirname(path))
                if (excludes || path == *header)
                    VEC_PUSH(&paths, path);
        bool is_regex = str_equal(words->items[i], "REGEX");
        if (is_regex)
            filter(&paths, test, true);
        FOR_EACH (path, paths)
            if (is_regex || fnmatch(ending, *path, 0) == 0)
                map_add(excludes ? &excluded : &included, *path);
    }
    FOR_EACH (header, all) {
        Str path = *header;
        while (installs_is_inside(path, folder) && !map_has(&excluded, path))
            path = path_dirname(path);
        if (path == folder && (!has_word(words, "FILES_MATCHING") || map_has(&included, *header)))
            VEC_PUSH(chosen, *header);
    }
}

/* file(COPY) and file(INSTALL) */
static void run_copy(Reader *reader, const Scope *scope, const StrVec *words) {
    Str destination = in_build(scope, word_after(words, "DESTINATION"));
    for (size_t i = 1; i < words->count && !is_keyword(words->items[i]); i++) {
        Str source = in_source(scope, words->items[i]);
        Str base = ends_with(words->items[i], "/") ? source : path_dirname(source);
        AUTO_VEC StrVec headers = {0};
        VEC_PUSH(&headers, source);
        select_headers(reader, source, words, &headers);
        FOR_EACH (header, headers)
            if (path_below(*header, base))
                installs_add_copy(reader->installs,
                                  path_join(destination, path_below(*header, base)), *header);
    }
}

static void run_install(Reader *reader, const Scope *scope, const StrVec *words) {
    Str destination = word_after(words, has_word(words, "TYPE") ? "TYPE" : "DESTINATION");
    Str form = word_at(words, 0);
    for (size_t i = 1; i < words->count && !is_keyword(words->items[i]); i++) {
        Str path = in_source(scope, words->items[i]);
        AUTO_VEC StrVec headers = {0};
        if (str_equal(form, "FILES"))
            VEC_PUSH(&headers, path);
        else if (str_equal(form, "DIRECTORY"))
            select_headers(reader, path, words, &headers);
        if (str_equal(form, "DIRECTORY") && !headers.count && strstr(path, UNKNOWN))
            VEC_PUSH(&headers, str_intern(UNKNOWN));
        FOR_EACH (header, headers)
            installs_add(reader->installs, *header, destination);
    }
    /* A target's name may be all capitals. */
    for (size_t i = 1; str_equal(form, "TARGETS") && i < words->count; i++) {
        if (word_in(words->items[i], "EXPORT ARCHIVE LIBRARY RUNTIME DESTINATION PUBLIC_HEADER"))
            break;
        VEC_PUSH(&reader->targets, words->items[i]);
    }
}

static void add_public_headers(Reader *reader, const Scope *scope, const StrVec *words,
                               size_t first) {
    for (size_t i = first; i < words->count && !is_keyword(words->items[i]); i++)
        installs_add(reader->installs, in_source(scope, words->items[i]), "include");
}

/* set_target_properties and set_property */
static void run_properties(Reader *reader, const Scope *scope, const StrVec *words) {
    add_public_headers(reader, scope, words, position(words, "PUBLIC_HEADER") + 1);
    size_t at = position(words, "OUTPUT_NAME");
    for (size_t i = 0; at < words->count && !starts_with(words->items[i], "PROPERT") && i < at; i++)
        map_put(&reader->output_names, words->items[i], word_at(words, at + 1));
}

static void run_target_sources(Reader *reader, const Scope *scope, const StrVec *words) {
    bool is_public = false;
    for (size_t i = 0; i < words->count; i++)
        if (word_in(words->items[i], "PUBLIC INTERFACE PRIVATE"))
            is_public = !str_equal(words->items[i], "PRIVATE");
        else if (str_equal(words->items[i], "CXX_MODULES"))
            is_public = false;
        else if (is_public && str_equal(words->items[i], "FILES"))
            add_public_headers(reader, scope, words, i + 1);
}

static void run_project(Scope *scope, Str name) {
    define(scope, "PROJECT_NAME", name);
    if (!value_of(scope, "CMAKE_PROJECT_NAME"))
        define(scope, "CMAKE_PROJECT_NAME", name);
    for (size_t i = 0; i < 2; i++) {
        const char *kind = i ? "BINARY" : "SOURCE";
        Str folder = value_of(scope, str_format("CMAKE_CURRENT_%s_DIR", kind));
        define(scope, str_format("PROJECT_%s_DIR", kind), folder);
        define(scope, str_format("%s_%s_DIR", name, kind), folder);
    }
}

static void run_file(Reader *reader, Scope *scope, Str script) {
    AUTO(text_free) Text text = {0};
    if (!installs_open(reader->installs, script, &text))
        return;
    Str outer = value_of(scope, "CMAKE_CURRENT_LIST_DIR");
    define(scope, "CMAKE_CURRENT_LIST_DIR", path_dirname(script));
    run(reader, scope, text_string(&text));
    define(scope, "CMAKE_CURRENT_LIST_DIR", outer ? outer : SOURCE_ROOT);
}

static void run_folder(Reader *reader, Scope *parent, Str folder, Str build) {
    AUTO(scope_free) Scope scope = {.parent = parent};
    unsigned conditions = reader->conditions;
    reader->conditions = 0;
    define(&scope, "CMAKE_CURRENT_SOURCE_DIR", folder);
    define(&scope, "CMAKE_CURRENT_BINARY_DIR", build);
    run_file(reader, &scope, path_join(folder, "CMakeLists.txt"));
    reader->conditions = conditions;
}

static void run_include(Reader *reader, Scope *scope, Str name) {
    AUTO_VEC StrVec folders = {0};
    if (value_of(scope, "CMAKE_MODULE_PATH"))
        split(value_of(scope, "CMAKE_MODULE_PATH"), &folders);
    run_file(reader, scope, in_source(scope, name));
    FOR_EACH (folder, folders)
        run_file(reader, scope, in_source(scope, str_format("%s/%s.cmake", *folder, name)));
}

static void run_routine(Reader *reader, Scope *caller, const Routine *routine,
                        const StrVec *words) {
    AUTO(scope_free) Scope own = {.parent = caller};
    Scope *scope = routine->is_macro ? caller : &own;
    AUTO_VEC CMakeArguments head = {0};
    CMakeCursor cursor = {routine->text, 1};
    cmake_next_command(&cursor, &head);
    for (size_t i = 1; i < head.count; i++)
        define(scope, head.items[i].text, word_at(words, i - 1));
    define(scope, "ARGV", joined(words, 0, words->count));
    define(scope, "ARGN", joined(words, head.count ? head.count - 1 : 0, words->count));
    run(reader, scope, cursor.at);
}

static void run_loop(Reader *reader, Scope *scope, const StrVec *words, Str body) {
    AUTO_VEC StrVec items = {0};
    bool names_lists = false;
    for (size_t i = 1; i < words->count; i++) {
        Str word = words->items[i], list = names_lists ? value_of(scope, word) : word;
        if (word_in(word, "IN LISTS ITEMS"))
            names_lists = str_equal(word, "LISTS");
        else
            split(list ? list : UNKNOWN, &items);
    }
    FOR_EACH (item, items) {
        define(scope, word_at(words, 0), *item);
        run(reader, scope, body);
    }
}

static void run_command(Reader *reader, Scope *scope, Str command, const StrVec *words) {
    Str first = word_at(words, 0);
    bool is_file = str_equal(command, "file");
    if (str_equal(command, "set"))
        run_set(reader, scope, words);
    else if (str_equal(command, "list"))
        run_list(reader, scope, words);
    else if (is_file && word_in(first, "GLOB GLOB_RECURSE"))
        run_glob(reader, scope, words);
    else if (is_file && word_in(first, "COPY INSTALL"))
        run_copy(reader, scope, words);
    else if (str_equal(command, "configure_file"))
        installs_add_copy(reader->installs, in_build(scope, word_at(words, 1)),
                          in_source(scope, first));
    else if (str_equal(command, "install"))
        run_install(reader, scope, words);
    else if (word_in(command, "set_target_properties set_property"))
        run_properties(reader, scope, words);
    else if (str_equal(command, "target_sources"))
        run_target_sources(reader, scope, words);
    else if (str_equal(command, "project"))
        run_project(scope, first);
    else if (str_equal(command, "add_subdirectory"))
        run_folder(reader, scope, in_source(scope, first), in_build(scope, first));
    else if (str_equal(command, "include"))
        run_include(reader, scope, first);
    else if (map_has(&reader->routines, command))
        run_routine(reader, scope, map_get(&reader->routines, command), words);
}

/* Moves past the end of the block that `command` just opened, and returns where that end starts. */
static const char *skip_block(Reader *reader, CMakeCursor *cursor, Str command) {
    AUTO_VEC CMakeArguments arguments = {0};
    Str closer = str_format("end%s", command);
    for (size_t open = 1;;) {
        const char *start = cursor->at;
        Str next = cmake_next_command(cursor, &arguments);
        installs_spend(reader->installs, (size_t)(cursor->at - start));
        open += next == command;
        if (!next || (next == closer && !--open))
            return start;
    }
}

static bool names_other_system(Str word) {
    return word_row_matches(project_knowledge("other-systems"), word);
}

/* Follows if(), elseif(), else() and endif(), and returns whether the command was one of them. */
static bool follow_condition(Reader *reader, Branches *open, Str command, const StrVec *words) {
    if (str_equal(command, "if")) {
        VEC_PUSH(open, (Branch){.is_settled = open->count && VEC_LAST(*open).is_skipped});
        reader->conditions++;
    }
    if (!open->count || !word_in(command, "if elseif else endif"))
        return false;
    Branch *branch = &VEC_LAST(*open);
    bool is_test = ends_with(command, "if");
    branch->is_skipped = branch->is_settled || (is_test && !has_word(words, "OR") &&
                                                names_other_system(word_at(words, 0)));
    branch->is_settled |= is_test && words->count == 2 && str_equal(words->items[0], "NOT") &&
                          names_other_system(words->items[1]);
    if (str_equal(command, "endif")) {
        open->count--;
        reader->conditions--;
    }
    return true;
}

static void run(Reader *reader, Scope *scope, const char *text) {
    AUTO_VEC Branches open = {0};
    AUTO_VEC CMakeArguments arguments = {0};
    CMakeCursor cursor = {text, 1};
    reader->depth++;
    for (const char *start = text; reader->depth < DEEPEST; start = cursor.at) {
        Str command = cmake_next_command(&cursor, &arguments);
        if (!command ||
            !installs_spend(reader->installs, COMMAND_STEPS + (size_t)(cursor.at - start)))
            break;
        AUTO_VEC StrVec words = {0};
        FOR_EACH (argument, arguments)
            expand(reader, scope, argument->text, &words);
        if (follow_condition(reader, &open, command, &words) ||
            (open.count && VEC_LAST(open).is_skipped))
            continue;
        if (str_equal(command, "foreach")) {
            const char *body = cursor.at, *end = skip_block(reader, &cursor, command);
            run_loop(reader, scope, &words, str_intern_n(body, (size_t)(end - body)));
        } else if (word_in(command, "function macro")) {
            const char *end = skip_block(reader, &cursor, command);
            Routine routine = {str_intern_n(start, (size_t)(end - start)), *command == 'm'};
            map_put(&reader->routines, str_lower(word_at(&words, 0)),
                    arena_copy(&reader->arena, &routine, sizeof routine));
        } else {
            run_command(reader, scope, command, &words);
        }
    }
    reader->depth--;
}

void installs_read_cmake(Installs *installs, Str folder) {
    Reader reader = {.installs = installs};
    AUTO(scope_free) Scope cache = {0};
    define(&cache, "CMAKE_SOURCE_DIR", folder);
    define(&cache, "CMAKE_BINARY_DIR", BUILD_ROOT);
    run_folder(&reader, &cache, folder, str_intern(BUILD_ROOT));
    FOR_EACH (target, reader.targets) {
        Str name = map_get(&reader.output_names, *target);
        VEC_PUSH(&installs->libraries, name ? name : *target);
    }
    arena_free(&reader.arena);
    map_free(&reader.routines);
    map_free(&reader.output_names);
    VEC_FREE(&reader.targets);
}
