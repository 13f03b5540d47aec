#include "consumers/python/program.h"

#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/walk.h"
#include "consumers/python/notebook.h"
#include "signatures/model/python/path.h"
#include "signatures/resolve/python_known.h"
#include "support/path.h"

#include <string.h>

static void survey(Program *program, ProgramFile *file, const PyNode *statements) {
    FOR_EACH_NODE (node, statements) {
        if ((node->kind == PY_FROM || node->kind == PY_IMPORT) && node->flags & PY_CDEF)
            continue;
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

/* Cython's bodies are parsed one by one, so that one with C syntax costs only itself. */
static void parse_bodies(Program *program, const ConsumerFile *source, const PyNode *statements,
                         GapVec *gaps) {
    AUTO_VEC PyNodes functions = {0};
    py_find(statements, PY_FUNCTION, true, &functions);
    FOR_EACH (slot, functions) {
        PyNode *function = (PyNode *)*slot;
        const PyNode *body = py_function_body(function, &program->arena);
        if (function->body && !body)
            VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, source->name,
                                 str_format("line %u: the body of %s is not understood",
                                            function->line, function->text)});
        function->body = (PyNode *)body;
    }
}

static void note_definitions(Program *program, ProgramFile *file) {
    FOR_EACH_NODE (node, file->statements) {
        if (node->kind == PY_FUNCTION || node->kind == PY_CLASS) {
            Definer definer = {file, map_get(&program->definers, node->text)};
            map_put(&program->definers, node->text,
                    arena_copy(&program->arena, &definer, sizeof definer));
        }
    }
    AUTO_VEC PyNodes nodes = {0};
    py_find(file->is_package ? file->statements : NULL, PY_ASSIGN, false, &nodes);
    py_find(file->is_package ? file->statements : NULL, PY_FUNCTION, false, &nodes);
    FOR_EACH (node, nodes)
        file->is_lazy |= (*node)->kind == PY_FUNCTION
                             ? str_equal((*node)->text, "__getattr__")
                             : str_equal(leaf_name((*node)->target), "modules") ||
                                   py_count_name((*node)->target, str_intern("__getattr__"));
}

static void read_file(Program *program, const ConsumerFile *source, GapVec *gaps) {
    AUTO(text_free) Text text = {0};
    bool is_notebook = source->kind == CONSUMER_NOTEBOOK,
         is_cython = source->kind == CONSUMER_CYTHON;
    Error *error = (is_notebook ? notebook_read : py_read_source)(source->path, &text);
    if (error) {
        VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, source->name,
                             is_notebook ? error->cause : str_intern("it cannot be read")});
        return;
    }
    PyModule module = is_cython ? py_parse_cython(text_string(&text), &program->arena)
                                : py_parse(text_string(&text), PY_PARSE_BODIES, &program->arena);
    if (module.error)
        VEC_PUSH(gaps, (Gap){EVIDENCE_PYTHON, source->name, module.error});
    if (is_cython)
        parse_bodies(program, source, module.statements, gaps);
    Str path = path_normalize(source->path);
    ProgramFile *file = arena_alloc(&program->arena, sizeof *file);
    bool is_package = str_equal(path_basename(path), "__init__.py");
    *file = (ProgramFile){
        .name = source->name,
        .folder = path_dirname(path),
        .statements = module.statements,
        .is_package = is_package,
        .stage = source->is_optional ? STAGE_OPTIONAL : STAGE_CALL,
        .is_private = python_name_is_private(path_stem(is_package ? path_dirname(path) : path))};
    if (is_package) {
        map_add(&program->packages, file->folder);
        map_put(&program->by_path, file->folder, file);
    } else if (word_in(path_extension(path), ".py .pyx")) {
        map_put(&program->by_path, str_intern_n(path, strlen(path) - strlen(path_extension(path))),
                file);
    }
    VEC_PUSH(&program->files, file);
    survey(program, file, file->statements);
    note_definitions(program, file);
}

/* The nearest __init__.py above the file. A folder between the two needs none. */
static ProgramFile *package_above(const Program *program, const ProgramFile *file) {
    for (Str folder = file->folder, last = NULL; folder != last;
         last = folder, folder = path_dirname(folder)) {
        ProgramFile *package =
            map_has(&program->packages, folder) ? map_get(&program->by_path, folder) : NULL;
        if (package && package != file)
            return package;
    }
    return NULL;
}

/* Files beside a package are its scripts. Without a package, each is a program of its own. */
static void find_stages(Program *program) {
    bool has_package = false;
    FOR_EACH (file, program->files) {
        (*file)->package = package_above(program, *file);
        has_package |= (*file)->is_package && (*file)->stage != STAGE_OPTIONAL;
    }
    FOR_EACH (slot, program->files) {
        ProgramFile *file = *slot;
        if (!file->package && file->stage != STAGE_OPTIONAL)
            file->stage = file->is_package || !has_package ? STAGE_IMPORT : STAGE_OPTIONAL;
        for (const ProgramFile *above = file->package; above && above->package;
             above = above->package)
            file->is_private |= above->is_private;
    }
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
        if (source->kind <= CONSUMER_CYTHON)
            read_file(program, source, gaps);
    FOR_EACH (file, program->files) {
        Str folder = (*file)->folder, parent = path_dirname(folder);
        if (map_has(&program->packages, folder) && !map_has(&program->packages, parent))
            map_put(&program->roots, str_intern(path_basename(folder)), parent);
    }
    find_stages(program);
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
    map_free(&program->definers);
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

ProgramFile *program_submodule(const Program *program, const ProgramFile *package, Str name) {
    return package->is_package ? file_below(program, package->folder, name) : NULL;
}

ProgramFile *program_lazy_source(const Program *program, const ProgramFile *package, Str name) {
    enum { MOST_DEFINERS = 256 };
    ProgramFile *found = NULL;
    const Definer *definer = package->is_lazy ? map_get(&program->definers, name) : NULL;
    for (int i = 0; definer && i < MOST_DEFINERS; definer = definer->next, i++) {
        const ProgramFile *above = definer->file->package;
        while (above && above != package)
            above = above->package;
        /* Placeholders for missing dependencies have the same names. */
        if (!above || strstr(path_basename(definer->file->name), "dummy") || definer->file == found)
            continue;
        if (found)
            return NULL;
        found = definer->file;
    }
    return found;
}
