#include "analyzer/python/cython_files.h"

#include "analyzer/python/syntax/parser.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

/* The file that a build makes of a template; any other path stays as it is. */
static Str made_from(Str path) {
    size_t suffix = named_like_cython_template(path) ? strlen(path_extension(path)) : 0;
    return str_intern_n(path, str_length(path) - suffix);
}

CythonFiles cython_files_of(const Inventory *inventory) {
    CythonFiles files = {0};
    FOR_EACH (file, inventory->files)
        if (file->role == FILE_PYTHON && named_like_cython(file->path))
            VEC_PUSH(&files.items, (ImportPath){.file = file, .path = file->name});
    FOR_EACH (item, files.items)
        if (!map_has(&files.by_path, made_from(item->file->path)) ||
            !named_like_cython_template(item->file->path))
            map_put(&files.by_path, made_from(item->file->path), item);
    AUTO_VEC ImportPaths importable = {0};
    if (files.items.count)
        import_paths_find(inventory, &importable);
    FOR_EACH (import, importable) {
        ImportPath *item = map_get(&files.by_path, made_from(import->file->path));
        if (item && item->file == import->file)
            *item = *import;
    }
    return files;
}

void cython_files_free(CythonFiles *files) {
    VEC_FREE(&files->items);
    map_free(&files->by_path);
}

const ImportPath *cython_declarations_of(const CythonFiles *files, const InputFile *source) {
    int stem = (int)(python_extension(source->path) - source->path);
    return map_get(&files->by_path, str_format("%.*s.pxd", stem, source->path));
}

const ImportPath *cython_included(const CythonFiles *files, const InputFile *from, Str name) {
    const ImportPath *found =
        map_get(&files->by_path, path_normalize(path_join(path_dirname(from->path), name)));
    if (found)
        return found;
    /* Only the build knows the include path, so any folder may be on it. */
    Str ending = str_format("/%s", path_normalize(name)), match = NULL;
    FOR_EACH (item, files->items) {
        Str made = made_from(item->file->path);
        if (!ends_with(str_format("/%s", made_from(item->file->name)), ending))
            continue;
        if (match && match != made)
            return NULL;
        match = made;
    }
    return match ? map_get(&files->by_path, match) : NULL;
}

Map cython_included_sources(const CythonFiles *files) {
    static const char keyword[] = "\ninclude ";
    Map included = {0};
    FOR_EACH (item, files->items) {
        AUTO(text_free) Text text = {0}, lines = {0};
        if (file_read_text(item->file->path, &text))
            continue;
        text_printf(&lines, "\n%s", text_string(&text));
        for (const char *at = text_string(&lines); (at = strstr(at, keyword));) {
            at += strlen(keyword);
            Str name = str_before(at + strspn(at, " \"'"), "\"'\n");
            const ImportPath *source =
                ends_with(name, ".pyx") ? cython_included(files, item->file, name) : NULL;
            if (source && source != item)
                map_add(&included, source->file);
        }
    }
    return included;
}

/* Removes Tempita's conditions and comments, keeping the line numbers. False if it has any other
 * tag. */
static bool keep_all_branches(const char *template, Text *source) {
    for (const char *tag; (tag = strstr(template, "{{"));) {
        const char *end = strstr(tag, "}}"), *word = tag + 2 + strspn(tag + 2, " ");
        if (!end || (*word != '#' &&
                     !word_in(str_intern_n(word, identifier_length(word)), "if elif else endif")))
            return false;
        text_add_n(source, template, (size_t)(tag - template));
        for (; tag < end; tag++)
            if (*tag == '\n')
                text_add_char(source, '\n');
        template = end + 2;
    }
    text_add(source, template);
    return true;
}

Error *cython_read_source(const InputFile *file, Text *source) {
    if (!named_like_cython_template(file->path))
        return py_read_source(file->path, source);
    AUTO(text_free) Text template = {0};
    TRY(py_read_source(file->path, &template));
    if (!keep_all_branches(text_string(&template), source))
        return error_about(file->path, "a template whose text the build computes");
    return NULL;
}
