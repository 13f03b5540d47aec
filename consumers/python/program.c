#include "consumers/python/program.h"

#include "analyzer/python/syntax/parser.h"
#include "signatures/model/python/path.h"
#include "signatures/resolve/python_known.h"
#include "support/path.h"

#include <string.h>

static void survey(Program *program, ProgramFile *file, const PyNode *statements) {
    FOR_EACH_NODE (node, statements) {
        if (node->kind == PY_FROM && *node->text != '.')
            VEC_PUSH(&file->imported, node->text);
        FOR_EACH_NODE (item, node->items) {
            if (node->kind == PY_IMPORT)
                VEC_PUSH(&file->imported, item->text);
            if (node->kind == PY_SIMPLE && item->kind == PY_NAME &&
                word_in(node->text, "global nonlocal"))
                map_add(&file->rebound, item->text);
        }
        FOR_EACH_NODE (target, node->kind == PY_ASSIGN ? node->target : NULL)
            if (target->kind == PY_ATTRIBUTE)
                map_add(&program->assigned, target->text);
        if (node->kind == PY_TRY) {
            survey(program, file, node->items);
            survey(program, file, node->target);
        } else if (node->kind == PY_MATCH) {
            survey(program, file, node->items);
        }
        survey(program, file, node->body);
        survey(program, file, node->otherwise);
    }
}

static void read_file(Program *program, const ConsumerFile *source, GapVec *gaps) {
    AUTO(text_free) Text text = {0};
    if (py_read_source(source->path, &text)) {
        VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, source->name, str_intern("it cannot be read")});
        return;
    }
    PyModule module = py_parse(text_string(&text), PY_PARSE_BODIES, &program->arena);
    if (module.error)
        VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, source->name, module.error});
    Str path = path_normalize(source->path);
    ProgramFile *file = arena_alloc(&program->arena, sizeof *file);
    *file = (ProgramFile){
        .name = source->name, .folder = path_dirname(path), .statements = module.statements};
    if (str_equal(path_basename(path), "__init__.py")) {
        map_add(&program->packages, file->folder);
        map_put(&program->by_path, file->folder, file);
    } else {
        map_put(&program->by_path, str_intern_n(path, strlen(path) - strlen(".py")), file);
    }
    VEC_PUSH(&program->files, file);
    survey(program, file, file->statements);
}

static void find_tops(Program *program, const Consumer *consumer) {
    AUTO(map_free) Map compiled = {0}; /* the consumer's extension modules */
    FOR_EACH (file, consumer->files)
        if (file->kind == CONSUMER_BINARY)
            map_add(&compiled, path_stem(file->name));
    FOR_EACH (file, program->files) {
        FOR_EACH (module, (*file)->imported) {
            Str top = python_top(*module);
            VEC_PUSH(&program->tops, top);
            if (!python_is_standard(top) && !map_has(&compiled, top) &&
                !program_import(program, *file, top) && !program_import(program, *file, *module))
                VEC_PUSH(&program->outside_tops, top);
        }
    }
    str_sort_unique(&program->tops);
    str_sort_unique(&program->outside_tops);
}

void program_read(Program *program, const Consumer *consumer, GapVec *gaps) {
    FOR_EACH (source, consumer->files)
        if (source->kind == CONSUMER_PYTHON)
            read_file(program, source, gaps);
    FOR_EACH (file, program->files) {
        Str folder = (*file)->folder, parent = path_dirname(folder);
        if (map_has(&program->packages, folder) && !map_has(&program->packages, parent))
            map_put(&program->roots, str_intern(path_basename(folder)), parent);
    }
    find_tops(program, consumer);
}

void program_free(Program *program) {
    FOR_EACH (file, program->files) {
        map_free(&(*file)->rebound);
        map_free(&(*file)->imports);
        VEC_FREE(&(*file)->imported);
    }
    VEC_FREE(&program->files);
    VEC_FREE(&program->tops);
    VEC_FREE(&program->outside_tops);
    map_free(&program->by_path);
    map_free(&program->packages);
    map_free(&program->roots);
    map_free(&program->assigned);
    arena_free(&program->arena);
}

static ProgramFile *file_below(const Program *program, Str folder, const char *module) {
    AUTO(text_free) Text path = {0};
    for (; *module; module++)
        text_add(&path, *module == '.' ? "/" : (char[]){*module, 0});
    return map_get(&program->by_path, path.length ? path_join(folder, text_string(&path)) : folder);
}

static ProgramFile *find_import(const Program *program, Str folder, Str module) {
    if (*module == '.') {
        while (*++module == '.')
            folder = path_dirname(folder);
        return file_below(program, folder, module);
    }
    /* Any ancestor folder that is not a package may be on sys.path. */
    for (Str last = NULL; folder != last; last = folder, folder = path_dirname(folder)) {
        ProgramFile *file =
            map_has(&program->packages, folder) ? NULL : file_below(program, folder, module);
        if (file)
            return file;
    }
    Str root = map_get(&program->roots, python_top(module));
    return root ? file_below(program, root, module) : NULL;
}

ProgramFile *program_import(const Program *program, ProgramFile *from, Str module) {
    if (!map_has(&from->imports, module))
        map_put(&from->imports, module, find_import(program, from->folder, module));
    return map_get(&from->imports, module);
}
