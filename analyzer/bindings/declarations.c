/* A name is looked up in the source that uses it and in what that includes. Only if it is not
 * there does the rest of the release count, since many extensions have a `forward` of their own. */
#include "analyzer/bindings/declarations.h"

#include "support/file.h"
#include "support/path.h"

#include <sys/stat.h>

enum { MOST_STEPS = 1 << 25, DEEPEST_LINK = 6, MOST_BYTES_BEYOND_INCLUDES = 16 << 20 };

struct CxxFile {
    const InputFile *input;
    const Source *source; /* NULL unless it is binding source, which is tokenised already */
    CxxFile *namesake;
    StrVec includes;
    Map namespaces; /* see declarations_scan */
    Map visible;    /* itself and all that it includes; empty until needed */
    bool is_read;
};

void declarations_free(Declarations *declarations) {
    FOR_EACH (file, declarations->files) {
        VEC_FREE(&(*file)->includes);
        map_free(&(*file)->namespaces);
        map_free(&(*file)->visible);
    }
    VEC_FREE(&declarations->files);
    map_free(&declarations->by_path);
    map_free(&declarations->by_basename);
    declaration_index_free(&declarations->index);
}

static void add_file(Declarations *declarations, const InputFile *input, const Source *source) {
    if (map_has(&declarations->by_path, input->path))
        return;
    Str basename = str_intern(path_basename(input->path));
    CxxFile *file = arena_alloc(&declarations->index.arena, sizeof *file);
    *file = (CxxFile){.input = input,
                      .source = source,
                      .namesake = map_get(&declarations->by_basename, basename)};
    map_put(&declarations->by_path, input->path, file);
    map_put(&declarations->by_basename, basename, file);
    VEC_PUSH(&declarations->files, file);
}

static void list_files(Declarations *declarations) {
    if (declarations->is_listed)
        return;
    declarations->is_listed = true;
    FOR_EACH (source, *declarations->sources)
        add_file(declarations, source->input, source);
    FOR_EACH (input, declarations->inventory->cxx_files)
        add_file(declarations, input, NULL);
    FOR_EACH (input, declarations->inventory->files)
        if (input->role == FILE_HEADER)
            add_file(declarations, input, NULL);
}

static void read_file(Declarations *declarations, CxxFile *file) {
    if (file->is_read)
        return;
    file->is_read = true;
    AUTO(source_free) Source own = {0};
    AUTO(text_free) Text text = {0};
    if (!file->source && file_read_text(file->input->path, &text))
        return;
    if (!file->source)
        source_tokenize(&own, text_string(&text));
    const Source *source = file->source ? file->source : &own;
    declarations_scan(source, file, &declarations->index, &file->namespaces);
    FOR_EACH (include, source->includes)
        VEC_PUSH(&file->includes, *include);
}

static bool take_step(Declarations *declarations) {
    return ++declarations->steps <= MOST_STEPS;
}

typedef VEC(CxxFile *) CxxFiles;

/* Only the build knows the include path, so any file whose path ends so may be meant. */
static void find_included(Declarations *declarations, const CxxFile *from, Str name,
                          CxxFiles *found) {
    CxxFile *file = map_get(&declarations->by_path,
                            path_normalize(path_join(path_dirname(from->input->path), name)));
    if (file) {
        VEC_PUSH(found, file);
        return;
    }
    Str ending = str_format("/%s", path_confine(name));
    file = map_get(&declarations->by_basename, str_intern(path_basename(name)));
    for (; file && take_step(declarations); file = file->namesake)
        if (ends_with(file->input->name, ending) || str_equal(file->input->name, ending + 1))
            VEC_PUSH(found, file);
}

static void read_includes(Declarations *declarations, CxxFile *user) {
    AUTO_VEC CxxFiles pending = {0};
    VEC_PUSH(&pending, user);
    while (pending.count && take_step(declarations)) {
        CxxFile *file = pending.items[--pending.count];
        if (!map_add(&user->visible, file))
            continue;
        read_file(declarations, file);
        FOR_EACH (include, file->includes)
            if (take_step(declarations))
                find_included(declarations, file, *include, &pending);
    }
}

/* False if the release is too large for that. */
static bool read_the_rest(Declarations *declarations) {
    if (declarations->tried_the_rest)
        return declarations->has_read_all;
    declarations->tried_the_rest = true;
    off_t bytes = 0;
    struct stat status;
    FOR_EACH (file, declarations->files)
        if (stat((*file)->input->path, &status) == 0 &&
            (bytes += status.st_size) > MOST_BYTES_BEYOND_INCLUDES)
            return false;
    FOR_EACH (file, declarations->files)
        read_file(declarations, *file);
    return declarations->has_read_all = true;
}

typedef struct Lookup {
    Declarations *declarations;
    const CxxFile *user;
    bool is_anywhere;
    bool is_found;
    Shape shape; /* NULL once a declaration is unclear, or two disagree */
} Lookup;

static bool is_visible(const Lookup *lookup, const Declaration *declaration) {
    return lookup->is_anywhere || map_has(&lookup->user->visible, declaration->file);
}

static bool is_meant(const Lookup *lookup, const Declaration *function, CxxName name) {
    if (name.overload && function->shape && function->shape != name.overload)
        return false;
    if (!name.scope)
        return !function->scope || map_has(&lookup->user->namespaces, function->scope);
    return !name.outer || !function->outer || name.outer == function->outer ||
           map_has(&lookup->declarations->index.links, name.outer);
}

/* An alias in the user's own file hides the earlier ones of its name. */
static const Declaration *local_alias(Lookup *lookup, CxxName name) {
    const Declaration *link = map_get(&lookup->declarations->index.links, name.scope);
    for (; link && take_step(lookup->declarations); link = link->namesake)
        if (link->is_alias && link->file == lookup->user && link->line <= name.line)
            return link;
    return NULL;
}

static bool note_functions(Lookup *lookup, CxxName name) {
    bool is_found = false;
    const Declaration *function =
        map_get(&lookup->declarations->index.functions, declaration_key(name.scope, name.name));
    for (; function && take_step(lookup->declarations); function = function->namesake) {
        if (!is_visible(lookup, function) || !is_meant(lookup, function, name))
            continue;
        Shape shape = function->has_this ? shape_with_this(function->shape) : function->shape;
        lookup->shape = !lookup->is_found || lookup->shape == shape ? shape : NULL;
        lookup->is_found = is_found = true;
    }
    return is_found;
}

static void look_up(Lookup *lookup, CxxName name, unsigned depth) {
    const Declaration *alias = name.scope && !name.outer ? local_alias(lookup, name) : NULL;
    if ((!alias && note_functions(lookup, name)) || !name.scope || depth == DEEPEST_LINK)
        return;
    const Declaration *link =
        alias ? alias : map_get(&lookup->declarations->index.links, name.scope);
    for (; link && take_step(lookup->declarations); link = alias ? NULL : link->namesake) {
        name.outer = link->outer;
        name.scope = link->scope;
        if (link->scope && is_visible(lookup, link))
            look_up(lookup, name, depth + 1);
    }
}

Shape declarations_find(Declarations *declarations, const Source *source, CxxName name) {
    list_files(declarations);
    CxxFile *user = map_get(&declarations->by_path, source->input->path);
    if (!user->visible.count)
        read_includes(declarations, user);
    Lookup lookup = {.declarations = declarations, .user = user};
    look_up(&lookup, name, 0);
    lookup.is_anywhere = !lookup.is_found && !name.stays_local && read_the_rest(declarations);
    if (lookup.is_anywhere)
        look_up(&lookup, name, 0);
    return take_step(declarations) ? lookup.shape : NULL;
}
