/* Reads a Cython module: its .pxd, then its .pyx, with the files that they include. The parser has
 * turned most of Cython into Python; this gives the rest its meaning. */
#include "analyzer/common/unread_files.h"
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"

#include <string.h>

/* Bounds the work, since includes may form cycles or multiply. */
enum { DEEPEST_INCLUDE = 16, MOST_INCLUDES = 1024 };

typedef struct CVariable {
    Scope *scope;
    Str name;
} CVariable;

struct CythonReading {
    const CythonFiles *files;
    Snapshot *release;
    const InputFile *current;
    VEC(CVariable) variables;
    VEC(Scope *) types; /* the bodies of the cdef classes */
    unsigned depth, includes;
};

static void cut_short(Module *module, const Scope *scope) {
    module->is_open = module->is_cut_short = true;
    if (scope->class)
        flags_add(&scope->class->flags, FLAGS(FLAG_OPEN, FLAG_UNREADABLE));
}

static bool read_part(ModuleParser *reading, Scope *scope, const InputFile *file, Str name) {
    CythonReading *cython = reading->cython;
    AUTO(text_free) Text text = {0};
    Error *error = cython_read_source(file, &text);
    /* The trees of all parts live until the module is read, and point into their source. */
    const char *source = arena_copy(reading->syntax, text_string(&text), text.length + 1);
    PyModule tree = error ? (PyModule){0} : py_parse_cython(source, reading->syntax);
    const InputFile *outer = cython->current;
    Str outer_name = reading->file;
    cython->current = file;
    reading->file = name;
    read_block(reading, scope, tree.statements);
    cython->current = outer;
    reading->file = outer_name;
    if (!error && !tree.error)
        return true;
    cut_short(reading->module, scope);
    open_last_class(scope, tree.statements);
    Unread part = {EVIDENCE_PYTHON, name, .reason = error ? error->cause : tree.error};
    snapshot_add_gap(cython->release, part.evidence, part.file, part.reason);
    unread_file_add(file->path, part, cython->release);
    return false;
}

static void read_include(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    CythonReading *cython = reading->cython;
    bool is_allowed = cython->depth < DEEPEST_INCLUDE && cython->includes++ < MOST_INCLUDES;
    const ImportPath *included =
        is_allowed ? cython_included(cython->files, cython->current, statement->text) : NULL;
    if (included) {
        cython->depth++;
        read_part(reading, scope, included->file, included->path);
        cython->depth--;
        return;
    }
    cut_short(reading->module, scope);
    Unread part = {EVIDENCE_PYTHON, reading->file,
                   .reason = is_allowed
                                 ? str_format("it includes %s, which is missing", statement->text)
                                 : str_intern("it includes too many files")};
    snapshot_add_gap(cython->release, part.evidence, part.file, part.reason);
    if (is_allowed) /* the source itself is read, so an edit to it hides nothing */
        snapshot_add_unread(cython->release, part, UNREAD_DEPENDENCY);
    else
        unread_file_add(cython->current->path, part, cython->release);
}

static void read_enum(ModuleParser *reading, Scope *scope, const PyNode *node) {
    if (!node->text) {
        read_block(reading, scope, node->body);
        return;
    }
    read_class(reading, scope, node);
    /* Cython before 3.1 also copies the members to the module, so they may exist but do not
     * count. */
    FOR_EACH_NODE (item, node->body)
        if (!scope_find(scope, item->target->text)) {
            Binding *copy =
                reading_bind(reading, scope, item->target->text, BINDING_VALUE, item->line);
            flags_set(&copy->flags, FLAG_PRIVATE);
        }
}

static bool is_decorated(const PyNode *definition, const char *directive) {
    FOR_EACH_NODE (decorator, definition->target)
        if (str_equal(leaf_name(decorator), directive))
            return true;
    return false;
}

static void read_extension_type(ModuleParser *reading, Scope *scope, const PyNode *class) {
    read_class(reading, scope, class);
    Binding *binding = scope_find(scope, class->text);
    if (!binding || binding->kind != BINDING_CLASS)
        return;
    if (!binding->is_extension_type)
        VEC_PUSH(&reading->cython->types, binding->body);
    binding->is_extension_type = true;
    binding->file = reading->file;
    binding->line = class->line;
    flags_set_if(&binding->flags, FLAG_PRIVATE, is_decorated(class, "internal"));
}

bool read_cython_statement(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    switch (statement->kind) {
    case PY_INCLUDE:
        read_include(reading, scope, statement);
        return true;
    case PY_CPDEF_ENUM:
        read_enum(reading, scope, statement);
        return true;
    case PY_C_VARIABLE:
        if (scope->class && statement->body)
            read_block(reading, scope, statement->body);
        else
            VEC_PUSH(&reading->cython->variables, (CVariable){scope, statement->text});
        return true;
    case PY_CLASS:
        if (!(statement->flags & PY_CDEF) && !is_decorated(statement, "cclass"))
            return false;
        read_extension_type(reading, scope, statement);
        return true;
    case PY_FUNCTION:
        return statement->flags & PY_CDEF || is_decorated(statement, "cfunc");
    default:
        return false;
    }
}

/* A property may have the name of the C attribute that it shows. */
static void unbind(const Scope *scope, Str name) {
    Binding *binding = scope_find(scope, name);
    if (binding && (!scope->class || HAS(binding, INSTANCE)))
        binding->kind = BINDING_DELETED;
}

/* Lets a method serve under the name by which Python knows it, unless that is defined too. */
static void copy_method(Codebase *codebase, Scope *body, const Binding *method, const char *name) {
    if (!method || scope_find(body, str_intern(name)))
        return;
    Binding *copy = scope_bind(codebase, body, str_intern(name), method->kind, method->line);
    *copy = *method;
    copy->name = str_intern(name);
}

/* A __cinit__ that names no parameter ignores the arguments, and leaves them to a base. */
static bool constrains_arguments(const Binding *cinit) {
    FOR_EACH (parameter, cinit->members)
        if (!cinit->parent->class->members.count ||
            (!HAS(parameter, VAR_POSITIONAL) && !HAS(parameter, VAR_KEYWORD)))
            return true;
    return false;
}

static void finish_extension_type(Codebase *codebase, Scope *body, bool has_dict) {
    const Binding *cinit = scope_find(body, str_intern("__cinit__"));
    if (cinit && constrains_arguments(cinit))
        copy_method(codebase, body, cinit, "__init__");
    copy_method(codebase, body, scope_find(body, str_intern("__nonzero__")), "__bool__");
    FOR_EACH (member, body->bindings)
        if ((HAS(*member, INSTANCE) && !has_dict) ||
            word_in((*member)->name, "__cinit__ __dealloc__ __nonzero__ __richcmp__ __getbuffer__ "
                                     "__releasebuffer__"))
            (*member)->kind = BINDING_DELETED;
}

/* What is assigned to a C variable, or to an attribute of a cdef class, Python does not see. */
static void hide_c_names(Codebase *codebase, const CythonReading *cython) {
    AUTO(map_free) Map with_dict = {0};
    FOR_EACH (variable, cython->variables) {
        if (str_equal(variable->name, "__dict__"))
            map_add(&with_dict, variable->scope);
        unbind(variable->scope, variable->name);
    }
    FOR_EACH (body, cython->types)
        finish_extension_type(codebase, *body, map_has(&with_dict, *body));
}

void read_cython_module(Codebase *codebase, Module *module, const CythonFiles *files,
                        Snapshot *release) {
    AUTO(arena_free) Arena syntax = {0};
    CythonReading cython = {.files = files, .release = release};
    ModuleParser reading = {
        .codebase = codebase, .module = module, .syntax = &syntax, .cython = &cython};
    const ImportPath *declarations = cython_declarations_of(files, module->files.source);
    bool is_whole = !declarations ||
                    read_part(&reading, &module->scope, declarations->file, declarations->path);
    is_whole &= read_part(&reading, &module->scope, module->files.source, module->files.file);
    /* Each of the two holds members of the same classes. */
    FOR_EACH (body, cython.types)
        if (declarations && !is_whole)
            cut_short(module, *body);
    hide_c_names(codebase, &cython);
    map_free(&reading.assignments);
    VEC_FREE(&cython.variables);
    VEC_FREE(&cython.types);
}
