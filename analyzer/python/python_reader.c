/*
 * Three passes:
 *
 *   1. read   each file's tree into the names that it binds (reading.h); the tree is then freed.
 *             No module depends on another yet, so this is what the cache keeps (module_cache.h)
 *   2. link   follow imports, stars and lazy tables across modules (link.c), and work out the
 *             names that code computes (evaluate/)
 *   3. emit   entities (emit.c)
 */
#include "analyzer/python/python_reader.h"

#include "analyzer/common/unread_files.h"
#include "analyzer/python/compiled.h"
#include "analyzer/python/module_cache.h"
#include "analyzer/python/module_pack.h"
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "signatures/model/python/path.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static void add_gap(const ModuleFiles *module, const InputFile *file, Str reason,
                    Snapshot *release) {
    snapshot_add_gap(release, EVIDENCE_PYTHON, module->file, reason);
    unread_file_add(file->path, (Unread){EVIDENCE_PYTHON, module->file, .reason = reason}, release);
}

/* What lasts from one module to the next. */
typedef struct Reader {
    Codebase codebase;
    const PythonOptions *options;
    CacheLog *cache; /* may be NULL */
    Text source, stub, packed;
    Arena syntax;
} Reader;

static void reader_free(Reader *reader) {
    codebase_free(&reader->codebase);
    cache_log_close(&reader->cache);
    text_free(&reader->source);
    text_free(&reader->stub);
    text_free(&reader->packed);
    arena_free(&reader->syntax);
}

/* `source` holds the file's bytes, unless reading them gave `error`. */
static void read_file(Reader *reader, Module *module, const InputFile *file, Text *source,
                      Error *error, Snapshot *release) {
    error = error ? error : py_decode_source(file->path, source);
    PyModule tree =
        error ? (PyModule){0} : py_parse(text_string(source), PY_SKIP_BODIES, &reader->syntax);
    ModuleParser reading = {.codebase = &reader->codebase,
                            .module = module,
                            .syntax = &reader->syntax,
                            .is_stub = file == module->files.stub};
    read_block(&reading, &module->scope, tree.statements);
    read_dynamic_signs(&reading, text_string(source));
    if (module->is_lazy && !reading.is_stub)
        read_lazy_exports(&reading, tree.statements);
    map_free(&reading.assignments);
    module->has_text = source->length > 0;
    if (error || tree.error) {
        module->is_open = module->is_cut_short = true;
        open_last_class(&module->scope, tree.statements);
        add_gap(&module->files, file, error ? error->cause : tree.error, release);
    }
    arena_clear(&reader->syntax);
}

/* `file` may be NULL. */
static Error *load_file(const Reader *reader, const InputFile *file, Text *bytes) {
    text_truncate(bytes, 0);
    if (!file)
        return NULL;
    TRY(file_read(file->path, bytes));
    const PythonOptions *options = reader->options;
    /* UTF-16 spells the text with other bytes. */
    if (options->sought && (unsigned char)*text_string(bytes) < 0xFE &&
        !memmem(text_string(bytes), bytes->length, options->sought, strlen(options->sought)))
        map_add(options->lacking, file);
    return NULL;
}

/* Reads the module's source, unless that is Cython, and then its stub. */
static void read_python_files(Reader *reader, Module *module, Snapshot *release) {
    const ModuleFiles *files = &module->files;
    const InputFile *source = files->is_cython ? NULL : files->source;
    Error *source_error = load_file(reader, source, &reader->source);
    Error *stub_error = load_file(reader, files->stub, &reader->stub);
    bool is_cached = reader->cache && !files->is_cython && !source_error && !stub_error;
    CacheKey key =
        is_cached ? module_cache_key(files, &reader->source, &reader->stub) : (CacheKey){0};
    if (is_cached && cache_log_read(reader->cache, key, &reader->packed)) {
        module_unpack(&reader->codebase, module, &reader->packed);
        return;
    }
    size_t first_class = reader->codebase.class_scopes.count;
    if (source)
        read_file(reader, module, source, &reader->source, source_error, release);
    if (files->stub)
        read_file(reader, module, files->stub, &reader->stub, stub_error, release);
    /* One that has an error is read each time, for its gap. */
    if (is_cached && !module->is_cut_short) {
        module_pack(&reader->codebase, module, first_class, &reader->packed);
        cache_log_write(reader->cache, key, &reader->packed);
    }
}

static void count_functions(Codebase *codebase, Module *module) {
    FOR_EACH (name, module->methods)
        ++*map_counter(&codebase->method_counts, *name);
    FOR_EACH (name, module->name_writers)
        map_add(&codebase->name_writers, *name);
    VEC_FREE(&module->methods);
    VEC_FREE(&module->name_writers);
}

/* Only the first of two files for one module is read, and it may be the stale one. */
static void note_hidden_copy(const ModuleFiles *module, Snapshot *release) {
    AUTO(text_free) Text shown = {0}, hidden = {0};
    if (file_read_text(module->source->path, &shown) ||
        file_read_text(module->hidden->path, &hidden) ||
        str_equal(text_string(&shown), text_string(&hidden)))
        return;
    Str reason = str_intern("it has two copies that differ, and one hides the other; remove the "
                            "stale one, or leave it out of the inputs");
    unread_file_add(module->hidden->path, (Unread){EVIDENCE_PYTHON, module->file, .reason = reason},
                    release);
}

/* The .py file is what an import finds until the .pyx is built, and that may never happen. */
static void note_unread_cython(const ModuleFiles *module, Snapshot *release) {
    Str reason = str_format("%s is read in its place", path_basename(module->file));
    unread_file_add(module->unread_cython->path,
                    (Unread){EVIDENCE_PYTHON, module->unread_cython_file, .reason = reason},
                    release);
}

static void add_modules(Codebase *codebase, const Inventory *inventory,
                        const Extensions *extensions) {
    AUTO_VEC ModuleList found = {0};
    modules_find(inventory, &found);
    compiled_add_modules(extensions, &found);
    FOR_EACH (files, found)
        VEC_PUSH(&codebase->modules, (Module){.files = *files});
    FOR_EACH (module, codebase->modules) {
        module->scope = (Scope){.path = module->files.name, .module = module};
        map_put(&codebase->by_name, module->files.name, module);
        Module *parent = map_get(&codebase->by_name, python_parent(module->files.name));
        if (parent)
            VEC_PUSH(&parent->children, module);
    }
}

void python_read(const Inventory *inventory, const Extensions *extensions,
                 const PythonOptions *options, Snapshot *release) {
    AUTO(reader_free) Reader reader = {.options = options};
    Codebase *codebase = &reader.codebase;
    AUTO(cython_files_free) CythonFiles cython = cython_files_of(inventory);
    add_modules(codebase, inventory, extensions);
    if (codebase->modules.count)
        memory_expect_churn();
    reader.cache = options->uses_cache ? module_cache_open(codebase) : NULL;
    /* Wheels of native libraries contain empty __init__.py files, which are not a Python API. */
    bool holds_anything = codebase->modules.count > 0;
    FOR_EACH (file, inventory->files)
        holds_anything &= file->role == FILE_PYTHON;
    AUTO(map_free) Map built = {0};
    AUTO(snapshot_free) Snapshot moot = {0}; /* gaps in source whose binary was read */
    FOR_EACH (extension, *extensions)
        if (!extension->failure)
            map_add(&built, extension->name);
    FOR_EACH (module, codebase->modules) {
        if ((module - codebase->modules.items) % 256 == 255)
            console_progress("reading %s", module->files.name);
        if (module->files.is_cython)
            read_cython_module(codebase, module, &cython,
                               map_has(&built, module->files.name) ? &moot : release);
        if (module_has_source(module) || module->files.stub)
            read_python_files(&reader, module, release);
        count_functions(codebase, module);
        if (module->files.source && module->files.hidden)
            note_hidden_copy(&module->files, release);
        if (module->files.unread_cython)
            note_unread_cython(&module->files, release);
        holds_anything |= module->has_text || module->is_cut_short || module->files.is_cython;
    }
    cache_log_close(&reader.cache);
    FOR_EACH (extension, *extensions)
        compiled_merge(codebase, extension, release);
    if (!holds_anything && !extensions->count)
        return;
    codebase_link(codebase);
    FOR_EACH (extension, *extensions)
        compiled_note_unstated(codebase, extension, release);
    codebase_emit(codebase, release);
    release->release.evidence |= EVIDENCE_PYTHON;
}

void python_check_bodies(const Inventory *inventory, Snapshot *release) {
    AUTO_VEC ModuleList modules = {0};
    modules_find(inventory, &modules);
    FOR_EACH (module, modules) {
        AUTO(text_free) Text source = {0};
        AUTO(arena_free) Arena syntax = {0};
        if (!module->source || module->is_cython || py_read_source(module->source->path, &source))
            continue;
        Str error = py_parse(text_string(&source), PY_PARSE_BODIES, &syntax).error;
        if (error && !py_parse(text_string(&source), PY_SKIP_BODIES, &syntax).error)
            add_gap(module, module->source, error, release);
    }
}
