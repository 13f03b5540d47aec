#include "packages/git/checkout.h"

#include "packages/file_kind.h"
#include "packages/git/repository.h"
#include "support/file.h"
#include "support/path.h"
#include "support/path_pattern.h"

#include <string.h>

void checkout_free(Checkout *checkout) {
    VEC_FREE(&checkout->parts);
    VEC_FREE(&checkout->built);
    VEC_FREE(&checkout->generated);
    map_free(&checkout->ignored);
}

Str checkout_name(const Checkout *checkout, const char *path) {
    Str rest = str_intern(""), existing = path_normalize(path);
    if (file_exists(path))
        return work_tree_name(checkout->top, path);
    for (; !file_exists(existing) && !word_in(existing, ". /"); existing = path_dirname(existing))
        rest = path_join(path_basename(existing), rest);
    Str name = work_tree_name(checkout->top, existing);
    return name ? path_confine(path_join(name, rest)) : NULL;
}

bool lies_in_part(const char *part, const char *name) {
    if (!*part || str_equal(part, name) || path_below(name, part))
        return true;
    for (; has_wildcard(part) && !word_in(name, ". /"); name = path_dirname(name))
        if (pattern_matches(part, name))
            return true;
    return false;
}

static bool is_source(Str name) {
    return named_like_includable(name) || named_like_python(name) || named_like_binding_file(name);
}

/* A submodule is listed by its name alone. */
static bool could_be_committed(const Checkout *checkout, Str part, const StrVec *files) {
    FOR_EACH (file, *files)
        if (lies_in_part(part, *file) ? is_source(*file) || named_like_library(*file) ||
                                            file_is_folder(path_join(checkout->top, *file))
                                      : lies_in_part(*file, part))
            return true;
    return false;
}

/* git lists a wholly ignored folder once, with a final slash. */
static void note_ignored(Checkout *checkout, const StrVec *source_parts, Str row) {
    Str name = path_normalize(row);
    map_add(&checkout->ignored, path_join(checkout->top, name));
    bool has_headers = ends_with(row, "/") ? below_include_folder(row) && !path_is_hidden(name)
                                           : named_like_header(name);
    FOR_EACH (part, *source_parts)
        if (has_headers && **part && lies_in_part(*part, name))
            VEC_PUSH(&checkout->generated, name);
}

Error *checkout_select(Checkout *checkout, StrList inputs) {
    AUTO_VEC StrVec files = {0}, ignored = {0}, source_parts = {0};
    const Repository *repository = &(Repository){.folder = checkout->top};
    TRY(error_in(checkout->top, GIT_ROWS(repository, &files, "ls-files", "-z", "--cached",
                                         "--others", "--exclude-standard")));
    FOR_EACH (input, inputs) {
        Str part = checkout_name(checkout, *input);
        if (part)
            VEC_PUSH(&checkout->parts, part);
        if (part && could_be_committed(checkout, part, &files))
            VEC_PUSH(&source_parts, part);
        else
            VEC_PUSH(&checkout->built, *input);
    }
    TRY(error_in(checkout->top, GIT_ROWS(repository, &ignored, "ls-files", "-z", "--others",
                                         "--ignored", "--exclude-standard", "--directory")));
    FOR_EACH (row, ignored)
        note_ignored(checkout, &source_parts, *row);
    return NULL;
}

static bool is_document(const char *file) {
    return word_in(path_extension(file), ".md .rst .html .png .jpg .svg .pdf .ipynb") ||
           word_in(str_before(file, "."), "README LICENSE COPYING NOTICE AUTHORS NEWS CHANGELOG");
}

/* Any file may be one, unless it is known to serve another end. */
static bool is_build_input(const Checkout *checkout, Str name) {
    Str package = path_join(checkout->top, path_join(path_dirname(name), "__init__.py"));
    bool is_compiled = named_like_header(name) || named_like_header_part(name) ||
                       named_like_binding_file(name) || str_equal(path_extension(name), ".c");
    return !is_compiled && !is_document(path_basename(name)) && !path_is_hidden(name) &&
           !(named_like_python(name) && file_exists(package)) &&
           !path_has_folder(name, "test tests example examples doc docs");
}

Error *checkout_build_changes(const Checkout *checkout, Str commit, BuildChanges *changes) {
    AUTO_VEC StrVec changed = {0}, all = {0};
    if (!repository_find_commit(&(Repository){.folder = checkout->top}, commit))
        return NULL;
    TRY(work_tree_changes(checkout->top, commit, &changed));
    FOR_EACH (name, changed) {
        StrVec *list = is_build_input(checkout, *name) ? &changes->inputs : &changes->others;
        VEC_PUSH(list, *name);
    }
    TRY(GIT_ROWS(&(Repository){.folder = checkout->top}, &all, "ls-tree", "-r", "-z", "--name-only",
                 commit));
    FOR_EACH (name, all)
        changes->has_inputs = changes->has_inputs || is_build_input(checkout, *name);
    return NULL;
}

void build_changes_free(BuildChanges *changes) {
    VEC_FREE(&changes->inputs);
    VEC_FREE(&changes->others);
}
