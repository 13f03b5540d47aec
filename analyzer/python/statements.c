/* The statements of a module or class body, read for the names that they bind. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/conditions.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/path.h"

#include <string.h>

enum { LONGEST_LITERAL = 80 };

/* Whether `earlier` wins over a new binding. Stubs, TYPE_CHECKING blocks and conditional fallbacks
 * only refine what is otherwise unclear. */
static bool yields_to(const ModuleParser *reading, const Binding *earlier, BindingKind kind) {
    if (earlier->is_cimport)
        return false;
    if (reading->is_stub && !earlier->in_stub)
        return earlier->kind >= BINDING_FUNCTION || kind < BINDING_FUNCTION;
    if (reading->typing_only && !HAS(earlier, TYPING_ONLY))
        return earlier->kind != BINDING_VALUE || kind == BINDING_VALUE;
    return reading->conditional && kind <= BINDING_REFERENCE && earlier->kind > kind;
}

Binding *reading_bind(ModuleParser *reading, Scope *scope, Str name, BindingKind kind,
                      uint32_t line) {
    const Binding *earlier = scope_find(scope, name);
    if (earlier && yields_to(reading, earlier, kind))
        return NULL;
    /* In a class, a TYPE_CHECKING block describes members that are created at run time. */
    bool typing_only = reading->typing_only && !scope->class && !reading->is_stub &&
                       (!earlier || HAS(earlier, TYPING_ONLY));
    Binding *hidden = earlier ? earlier->hidden : NULL;
    if (earlier && reading->is_stub && !earlier->in_stub && !scope->class &&
        (earlier->kind == BINDING_IMPORT || earlier->kind == BINDING_REFERENCE))
        hidden = arena_copy(&reading->codebase->arena, earlier, sizeof *earlier);
    bool is_confirmed = earlier && (!earlier->in_stub || earlier->is_confirmed);
    Binding *binding = scope_bind(reading->codebase, scope, name, kind, line);
    binding->hidden = hidden;
    binding->is_confirmed = is_confirmed;
    binding->in_branch = reading->in_if && !reading->typing_only && !reading->in_handler;
    binding->is_declared_only = reading->typing_only && scope->class && !reading->is_stub;
    binding->in_stub = reading->is_stub;
    binding->file = reading->file;
    binding->flags = flag_if(FLAG_TYPING_ONLY, typing_only);
    return binding;
}

/* Notes the modules that an import cannot do without. */
static void note_needed(ModuleParser *reading, const PyNode *statement, Str from) {
    if (reading->conditional || reading->is_stub || reading->cython)
        return;
    Str top = python_top(reading->module->files.name);
    if (from && python_top(from) == top)
        VEC_PUSH(&reading->module->needed, from);
    FOR_EACH_NODE (alias, from ? NULL : statement->items)
        if (python_top(alias->text) == top)
            VEC_PUSH(&reading->module->needed, alias->text);
}

static void read_import(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    Str from =
        statement->kind == PY_FROM ? module_absolute(reading->module, statement->text) : NULL;
    if (str_equal(from, "__future__"))
        return;
    note_needed(reading, statement, from);
    FOR_EACH_NODE (alias, statement->items) {
        /* The module "cython" exists only for the compiler. */
        bool is_cimport =
            statement->flags & PY_CDEF ||
            (reading->cython && str_equal(python_top(from ? from : alias->text), "cython"));
        if (*alias->text == '*' && is_cimport) {
            VEC_PUSH(&reading->module->cimported, from);
            continue;
        }
        if (*alias->text == '*' && reading->is_stub && module_has_source(reading->module) &&
            !reading->module->is_dynamic)
            continue;
        if (*alias->text == '*') {
            uint32_t line = reading->else_line ? reading->else_line : statement->line;
            VEC_PUSH(&reading->module->stars,
                     (Star){from, reading->in_handler ? 0 : line,
                            reading->typing_only && !reading->is_stub, reading->conditional});
            continue;
        }
        Str name = alias->target ? alias->target->text : str_before(alias->text, ".");
        bool reexports = alias->target && name == alias->text;
        /* An included file may import from the module that it is part of. */
        if (reading->cython && from == scope->path && name == alias->text)
            continue;
        /* A stub's other imports serve its annotations, and need not exist at run time. */
        const Binding *earlier = scope_find(scope, name);
        Binding *other = earlier && earlier->kind == BINDING_IMPORT &&
                                 (earlier->in_branch || reading->in_if) && !earlier->alternative
                             ? arena_copy(&reading->codebase->arena, earlier, sizeof *earlier)
                             : NULL;
        Binding *binding =
            (is_cimport || (reading->is_stub && !reexports)) && earlier
                ? NULL
                : reading_bind(reading, scope, name, BINDING_IMPORT, statement->line);
        if (!binding)
            continue;
        binding->from = from ? from : alias->target ? alias->text : name;
        binding->attribute = from ? alias->text : NULL;
        binding->is_offered = reexports;
        binding->alternative =
            reading->conditional && !reading->in_handler && !reading->is_stub ? other : NULL;
        binding->is_conditional = reading->conditional;
        binding->is_cimport = is_cimport;
        if (is_cimport) /* as after `del`: it may still name a base class */
            flags_add(&binding->flags, FLAGS(FLAG_TYPING_ONLY, FLAG_PRIVATE));
    }
}

static bool is_literal(const PyNode *value, int *budget) {
    if (--*budget < 0)
        return false;
    if (value->kind == PY_UNARY)
        return value->value && value->value->kind == PY_CONSTANT;
    if (value->kind != PY_TUPLE && value->kind != PY_LIST)
        return value->kind == PY_CONSTANT || value->kind == PY_STRING;
    FOR_EACH_NODE (item, value->items)
        if (!is_literal(item, budget))
            return false;
    return true;
}

static Str short_literal(const PyNode *value) {
    int budget = 12;
    if (!value || !is_literal(value, &budget) ||
        (value->kind == PY_STRING && str_length(value->text) > LONGEST_LITERAL))
        return NULL;
    Str text = py_unparse(value);
    return str_length(text) <= LONGEST_LITERAL && !str_equal(text, "...") ? text : NULL;
}

/* `f = wrap(f)` is equivalent to a decorator, so `f` keeps its definition. */
static bool wraps(const PyNode *value, Str name) {
    FOR_EACH_NODE (argument, value && value->kind == PY_CALL ? value->items : NULL)
        if ((argument->kind == PY_NAME && argument->text == name) || wraps(argument, name))
            return true;
    return false;
}

/* Reads `name = property(getter, setter)`; false for any other value. */
static bool read_property(ModuleParser *reading, Scope *scope, Str name, const PyNode *value) {
    if (!scope->class || !value || value->kind != PY_CALL || !py_is_name(value->value, "property"))
        return false;
    const PyNode *second = value->items ? value->items->next : NULL;
    bool has_setter = keyword_argument(value->items, "fset") ||
                      (second && second->kind != PY_KEYWORD && second->kind != PY_CONSTANT);
    Binding *binding = reading_bind(reading, scope, name, BINDING_FUNCTION, value->line);
    if (binding)
        flags_add(&binding->flags,
                  FLAGS_UNION(FLAGS(FLAG_PROPERTY), flag_if(FLAG_WRITABLE, has_setter)));
    return true;
}

static void read_named_assignment(ModuleParser *reading, Scope *scope, Str name,
                                  const PyNode *statement, const PyNode *value) {
    const Binding *earlier = scope_find(scope, name);
    bool only_annotates = !statement->value && earlier;
    if ((earlier && earlier->kind >= BINDING_IMPORT && wraps(value, name)) || only_annotates ||
        read_named_tuple(reading, scope, name, value) || read_property(reading, scope, name, value))
        return;
    bool was_bound = earlier != NULL;
    Str reference = py_dotted_name(value);
    if (reference == name && earlier)
        return;
    Binding *binding = reading_bind(reading, scope, name,
                                    reference ? BINDING_REFERENCE : BINDING_VALUE, statement->line);
    if (!binding)
        return;
    binding->from = reference;
    binding->type = reading_type(reading, statement->annotation);
    /* A conditional reassignment leaves the constant's value unknown. */
    binding->value = reading->conditional && was_bound ? NULL : short_literal(value);
    if (value && value->kind == PY_CALL &&
        word_in(leaf_name(value), "get_logger getLogger TypeVar ParamSpec TypeVarTuple"))
        flags_set(&binding->flags, FLAG_PRIVATE);
    read_value(reading, binding, value);
    read_partial(reading, binding, value);
    if (scope->class)
        read_field(reading, scope, binding, statement);
    else
        map_put(&reading->assignments, name, reading->conditional && was_bound ? NULL : value);
}

static void read_target(ModuleParser *reading, Scope *scope, const PyNode *target,
                        const PyNode *statement, const PyNode *value) {
    if (target->kind == PY_NAME)
        read_named_assignment(reading, scope, target->text, statement, value);
    else if (target->kind == PY_STARRED)
        read_target(reading, scope, target->value, statement, NULL);
    else if (target->kind == PY_TUPLE || target->kind == PY_LIST)
        FOR_EACH_NODE (item, target->items)
            read_target(reading, scope, item, statement, NULL);
}

static void read_slots(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    FOR_EACH_NODE (slot, statement->value ? statement->value->items : NULL) {
        if (is_word(slot) && !scope_find(scope, slot->text))
            scope_bind(reading->codebase, scope, slot->text, BINDING_VALUE, statement->line)
                ->flags = FLAGS(FLAG_INSTANCE);
    }
}

static void read_assignment(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    FOR_EACH_NODE (target, statement->target) {
        if (scope->class && target->kind == PY_NAME && str_equal(target->text, "__slots__"))
            read_slots(reading, scope, statement);
        else
            read_target(reading, scope, target, statement,
                        statement->kind == PY_TYPE ? NULL : statement->value);
    }
}

/* A branch surely deletes only what it has bound itself. */
static void read_deletion(const ModuleParser *reading, Scope *scope, const PyNode *targets) {
    FOR_EACH_NODE (target, targets) {
        Binding *binding = target->kind == PY_NAME ? scope_find(scope, target->text) : NULL;
        if (binding && reading->conditional && binding->line < reading->branch_line)
            continue;
        /* Keep a deleted import resolvable: the module's own code may use it, as in a base
         * class. */
        if (binding && binding->kind == BINDING_IMPORT)
            flags_add(&binding->flags, FLAGS(FLAG_TYPING_ONLY, FLAG_PRIVATE));
        else if (binding)
            binding->kind = BINDING_DELETED;
        else if (target->kind == PY_TUPLE)
            read_deletion(reading, scope, target->items);
    }
}

/* `if False` is the older spelling. */
static bool tests_type_checking(const PyNode *test) {
    if (test->kind == PY_CONSTANT)
        return word_in(test->text, "False 0");
    if (test->kind == PY_BINARY && str_equal(test->text, "and"))
        return tests_type_checking(test->target) || tests_type_checking(test->value);
    return test->kind != PY_CALL && str_equal(leaf_name(test), "TYPE_CHECKING");
}

static void read_branch(ModuleParser *reading, Scope *scope, const PyNode *body, bool typing_only) {
    bool was_typing_only = reading->typing_only, was_conditional = reading->conditional;
    uint32_t branch_line = reading->branch_line;
    reading->typing_only |= typing_only;
    reading->conditional = true;
    reading->branch_line = body ? body->line : 0;
    read_block(reading, scope, body);
    reading->branch_line = branch_line;
    reading->typing_only = was_typing_only;
    reading->conditional = was_conditional;
}

/* Notes the names of a branch that never runs. */
static void note_dead_names(Scope *scope, const PyNode *statements) {
    FOR_EACH_NODE (node, statements) {
        if (node->kind == PY_FUNCTION || node->kind == PY_CLASS) {
            scope_note_absent(scope, node->text, NULL);
            continue;
        }
        if (node->kind == PY_ASSIGN && node->target->kind == PY_NAME)
            scope_note_absent(scope, node->target->text, NULL);
        FOR_EACH_NODE (alias, node->kind == PY_FROM ? node->items : NULL)
            scope_note_absent(scope, alias->target ? alias->target->text : alias->text, NULL);
        note_dead_names(scope, node->kind == PY_TRY ? node->items : NULL);
        note_dead_names(scope, node->body);
        note_dead_names(scope, node->otherwise);
    }
}

/* A later binding wins, so the usual path is read last: the `if` after the `else`. */
static void read_if(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    const PyNode *test = statement->value;
    Truth truth = py_platform_condition(test, &reading->assignments);
    if (truth != TRUTH_MAYBE) {
        note_dead_names(scope, truth ? statement->otherwise : statement->body);
        read_block(reading, scope, truth ? statement->body : statement->otherwise);
        return;
    }
    bool negated = test->kind == PY_UNARY && str_equal(test->text, "not"),
         was_in_if = reading->in_if;
    const PyNode *usual = negated ? statement->otherwise : statement->body;
    reading->in_if = true;
    /* Stars are expanded later, by line. Those under TYPE_CHECKING do not run. */
    uint32_t else_line = reading->else_line;
    if (!else_line && !tests_type_checking(negated ? test->value : test))
        reading->else_line = statement->line;
    read_branch(reading, scope, negated ? statement->body : statement->otherwise, false);
    reading->else_line = else_line;
    if (!py_tests_for_script(test))
        read_branch(reading, scope, usual, tests_type_checking(negated ? test->value : test));
    reading->in_if = was_in_if;
}

static void read_try(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    bool was_in_handler = reading->in_handler;
    reading->in_handler = true;
    FOR_EACH_NODE (handler, statement->items)
        read_branch(reading, scope, handler->body, false);
    reading->in_handler = was_in_handler;
    read_branch(reading, scope, statement->body, false);
    read_branch(reading, scope, statement->otherwise, false);
    read_block(reading, scope, statement->target);
}

static void read_statement(ModuleParser *reading, Scope *scope, const PyNode *statement) {
    switch (statement->kind) {
    case PY_FUNCTION:
        read_function(reading, scope, statement);
        break;
    case PY_CLASS:
        read_class(reading, scope, statement);
        break;
    case PY_IMPORT:
    case PY_FROM:
        read_import(reading, scope, statement);
        break;
    case PY_ASSIGN:
    case PY_TYPE:
        read_assignment(reading, scope, statement);
        break;
    case PY_IF:
        read_if(reading, scope, statement);
        break;
    case PY_TRY:
        read_try(reading, scope, statement);
        break;
    case PY_MATCH:
        FOR_EACH_NODE (branch, statement->items)
            read_branch(reading, scope, branch->body, false);
        break;
    case PY_WITH:
    case PY_FOR:
    case PY_WHILE:
        read_branch(reading, scope, statement->body, false);
        break;
    case PY_SIMPLE:
        if (str_equal(statement->text, "del"))
            read_deletion(reading, scope, statement->items);
        break;
    default:
        break;
    }
}

void read_block(ModuleParser *reading, Scope *scope, const PyNode *statements) {
    FOR_EACH_NODE (statement, statements) {
        if (!scope->class)
            read_export_statement(reading, statement);
        if (!reading->cython || !read_cython_statement(reading, scope, statement))
            read_statement(reading, scope, statement);
    }
}
