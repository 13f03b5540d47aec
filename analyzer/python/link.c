/* Links the modules: expands star imports and lazy tables, resolves each name to its definition,
 * and decides what is public. */
#include "analyzer/python/compiled.h"
#include "analyzer/python/evaluate/evaluate.h"
#include "signatures/model/python/path.h"

#include <string.h>

/* Bounds recursion over chains of imports, which can be of any length in a generated package. */
enum { LONGEST_CHAIN = 200 };

static Module *module_named(const Codebase *codebase, Str name) {
    return map_get(&codebase->by_name, name);
}

bool module_is_test(const Module *module) {
    const char *name = module->files.name;
    return strstr(name, ".tests.") || ends_with(name, ".tests") || ends_with(name, ".conftest");
}

bool module_is_public(const Module *module) {
    const char *name = module->files.name;
    return *name != '_' && !strstr(name, "._") && !module_is_test(module);
}

static bool is_own(const Codebase *codebase, Str module) {
    return module_named(codebase, str_find(module, strcspn(module, ".")));
}

/* Whether __all__ has every public name that the source shows. In an open module, its unknown part
 * stands for the names that are not shown. */
static bool lists_all(const Module *module) {
    return module->has_all &&
           (!module->all_is_partial || (module->all.count && module_is_open(module)));
}

static Target target_of(Codebase *codebase, Binding *binding, unsigned depth);
static void expand(Codebase *codebase, Module *module, unsigned depth);

static Target module_target(Codebase *codebase, Str path) {
    return (Target){.path = path, .module = module_named(codebase, path)};
}

static Target attribute_of(Codebase *codebase, Target owner, Str name, unsigned depth) {
    Scope *scope = owner.module ? &owner.module->scope : owner.binding ? owner.binding->body : NULL;
    if (owner.module)
        expand(codebase, owner.module, depth + 1);
    Binding *binding = scope ? scope_find(scope, name) : NULL;
    if (binding && !binding->is_resolving)
        return target_of(codebase, binding, depth + 1);
    Target target = module_target(codebase, python_join(owner.path, name));
    target.is_conditional = owner.is_conditional;
    return target;
}

/* The cdef class that `from ... cimport *` brings in under this name, or NULL. */
static Binding *cimported_class(const Codebase *codebase, const Module *module, Str name) {
    FOR_EACH (path, module->cimported) {
        const Module *source = module_named(codebase, *path);
        Binding *binding = source ? scope_find(&source->scope, name) : NULL;
        if (binding && binding->is_extension_type)
            return binding;
    }
    return NULL;
}

static Target resolve_dotted(Codebase *codebase, const Scope *scope, Str dotted,
                             const Binding *user, unsigned depth) {
    Str first = strchr(dotted, '.') ? str_before(dotted, ".") : dotted;
    Binding *binding = scope_find(scope, first);
    if (!binding || binding == user)
        binding = scope_find(&scope->module->scope, first);
    if (!binding)
        binding = cimported_class(codebase, scope->module, first);
    Target target = {.path = first};
    if (binding && binding != user && !binding->is_resolving)
        target = target_of(codebase, binding, depth + 1);
    for (const char *at = dotted + str_length(first); *at == '.';) {
        Str name = str_intern_n(at + 1, strcspn(at + 1, "."));
        target = attribute_of(codebase, target, name, depth);
        at += 1 + str_length(name);
    }
    return target;
}

Target codebase_resolve(Codebase *codebase, const Scope *scope, Str dotted, const Binding *user) {
    return resolve_dotted(codebase, scope, dotted, user, 0);
}

/* Whether `name = other` is an alias. It is not if `other` is a constant or an object's
 * attribute. */
static bool is_aliasable(Target target, const Binding *reference) {
    if (target.binding)
        return target.binding->kind == BINDING_FUNCTION ||
               (target.binding->kind == BINDING_CLASS && !reference->parent->class);
    Str root = str_find(reference->from, strcspn(reference->from, "."));
    const Binding *import = scope_find(&reference->parent->module->scope, root);
    return !reference->parent->class && !(import && import->is_cimport) &&
           (target.module || (import && import->kind == BINDING_IMPORT && !import->target.binding));
}

/* A package's stub may restate what its source imports. */
static void prefer_definition(Codebase *codebase, Binding *described, unsigned depth) {
    Binding *import = described->hidden;
    described->hidden = NULL;
    described->is_resolving = true;
    Binding *real = target_of(codebase, import, depth + 1).binding;
    described->is_resolving = false;
    if (!real || real->in_stub || real->kind < BINDING_FUNCTION)
        return;
    compiled_describe(real, described);
    *described = *import;
    described->is_offered = true;
}

static Target target_of(Codebase *codebase, Binding *binding, unsigned depth) {
    if (binding->hidden && !binding->target.path)
        prefer_definition(codebase, binding, depth);
    if (binding->target.path)
        return binding->target;
    bool refers = binding->kind == BINDING_IMPORT || binding->kind == BINDING_REFERENCE;
    if (refers && depth > LONGEST_CHAIN)
        return (Target){.path = binding->from};
    Target target = {0};
    binding->is_resolving = true;
    if (binding->kind == BINDING_IMPORT) {
        target = module_target(codebase, binding->from);
        target =
            binding->attribute ? attribute_of(codebase, target, binding->attribute, depth) : target;
    } else if (binding->kind == BINDING_REFERENCE) {
        target = resolve_dotted(codebase, binding->parent, binding->from, binding, depth);
        if (!is_aliasable(target, binding))
            binding->kind = BINDING_VALUE;
    }
    binding->is_resolving = false;
    target.is_conditional |= binding->is_conditional;
    if (binding->kind != BINDING_IMPORT && binding->kind != BINDING_REFERENCE)
        target =
            (Target){.path = python_join(binding->parent->path, binding->name), .binding = binding};
    return binding->target = target;
}

static void import_name(Codebase *codebase, Module *module, const Module *source, Str name,
                        Star star, bool is_deliberate) {
    Binding *own = scope_find(&module->scope, name);
    const Binding *offered = scope_find(&source->scope, name);
    if (own && own->in_stub && offered)
        own->is_confirmed = true;
    if (own && own->in_stub && own->kind >= BINDING_FUNCTION && offered && !offered->in_stub) {
        Binding import = {.kind = BINDING_IMPORT,
                          .name = name,
                          .parent = &module->scope,
                          .line = star.line,
                          .from = source->files.name,
                          .attribute = name};
        own->hidden = arena_copy(&codebase->arena, &import, sizeof import);
        return;
    }
    /* A lazy module's table wins: its star imports are only for type checkers. */
    if (own && (own->line >= star.line || (module->is_lazy && own->is_offered) ||
                own->target.path || own->is_resolving))
        return;
    Binding *binding = scope_bind(codebase, &module->scope, name, BINDING_IMPORT, star.line);
    binding->from = source->files.name;
    binding->attribute = name;
    binding->is_offered = is_deliberate && module->is_lazy;
    binding->is_starred = true;
    binding->by_star = is_deliberate;
    binding->is_conditional = star.is_conditional;
    binding->flags = flag_if(FLAG_TYPING_ONLY, star.typing_only);
}

static void add_foreign_star(Module *module, Star star) {
    enum { MOST_FOLLOWED = 64 };
    FOR_EACH (known, module->foreign_stars)
        if (known->module == star.module)
            return;
    if (module->foreign_stars.count < MOST_FOLLOWED)
        VEC_PUSH(&module->foreign_stars, star);
    else
        module->is_open = true;
}

/* Compiled code can set attributes of its top-level package. Their stubs are then in the compiled
 * module's, for type checkers to find through the star. */
static void import_stub_constants(Codebase *codebase, Module *module, const Module *source) {
    FOR_EACH (name, source->scope.stub_only) {
        const Binding *described = map_get(&source->scope.by_name, *name);
        bool is_constant = described && described->is_constant;
        if (is_constant && **name != '_' && !scope_find(&module->scope, *name)) {
            Binding *constant = scope_bind(codebase, &module->scope, *name, BINDING_VALUE, 0);
            constant->flags = FLAGS(FLAG_OPEN);
            constant->is_made = true;
        }
    }
}

static void expand_star(Codebase *codebase, Module *module, Star star, unsigned depth) {
    Module *source = module_named(codebase, star.module);
    if (!source || source == module) {
        if (star.typing_only || source || module->is_lazy)
            return;
        /* A module of this package that has no source is presumably compiled. */
        if (is_own(codebase, star.module) || *star.module == '.')
            module->is_open = true;
        else
            add_foreign_star(module, star);
        return;
    }
    expand(codebase, source, depth + 1);
    if (!python_parent(module->files.name))
        import_stub_constants(codebase, module, source);
    FOR_EACH (name, source->all)
        import_name(codebase, module, source, *name, star, true);
    if (source->has_all && !source->all_is_partial)
        return;
    /* An unread binary brings names that the importer's own list leaves out. */
    module->serves_unknown |= source->is_cut_short && source->files.binary;
    if (!module->is_lazy && (source->is_open || source->has_unseen))
        *(module_is_listed(source) ? &module->has_unseen : &module->is_open) = true;
    for (size_t i = 0; !module->is_lazy && i < source->patterns.count; i++)
        if (!str_vec_contains(&module->patterns, source->patterns.items[i]))
            VEC_PUSH(&module->patterns, source->patterns.items[i]);
    for (size_t i = 0; !module->is_lazy && i < source->foreign_stars.count; i++) {
        Star inherited = source->foreign_stars.items[i];
        inherited.is_conditional |= star.is_conditional;
        add_foreign_star(module, inherited);
    }
    for (size_t i = 0; i < source->scope.bindings.count; i++) {
        const Binding *binding = source->scope.bindings.items[i];
        if (binding->kind != BINDING_DELETED && *binding->name != '_' &&
            !HAS(binding, TYPING_ONLY) && !binding->is_served &&
            (binding->is_offered || !(module->is_lazy || source->has_all)))
            import_name(codebase, module, source, binding->name, star,
                        binding->is_offered || binding->by_star);
    }
}

static Str likeness(const Star *star) {
    return str_format("%s %d %d", star->module, star->typing_only, !star->line);
}

/* Of equivalent star imports from one module, expands only the last, which overrides the others. */
static void expand_stars(Codebase *codebase, Module *module, unsigned depth) {
    AUTO(map_free) Map last = {0};
    FOR_EACH (star, module->stars)
        map_put(&last, likeness(star), star);
    FOR_EACH (star, module->stars)
        if (map_get(&last, likeness(star)) == star &&
            (!module->is_lazy || (!star->typing_only && star->line)))
            expand_star(codebase, module, *star, depth);
}

/* Imports the __all__ of each file in `package`, as a lazy module that scans the folder does. */
static void gather(Codebase *codebase, Module *module, Module *package, unsigned depth) {
    Star fallback = {.line = 0};
    FOR_EACH (slot, package->children) {
        Module *child = *slot;
        expand(codebase, child, depth + 1);
        if (child->is_lazy)
            expand_star(codebase, module, (Star){.module = child->files.name}, depth);
        else if (child->files.is_package)
            gather(codebase, module, child, depth + 1);
        else
            FOR_EACH (name, child->all)
                import_name(codebase, module, child, *name, fallback, true);
    }
}

/* A lazy module replaces itself in sys.modules, so only its table's names and dunders survive. */
static void settle_lazy(Module *module) {
    bool has_table = module->gathered.count > 0;
    FOR_EACH (binding, module->scope.bindings)
        has_table |= module->is_lazy && (*binding)->is_offered && !HAS(*binding, TYPING_ONLY);
    module->is_open |= module->is_lazy && !has_table;
    module->is_lazy &= has_table;
    FOR_EACH (binding, module->scope.bindings)
        if (module->is_lazy && !(*binding)->is_offered && !starts_with((*binding)->name, "__"))
            flags_add(&(*binding)->flags, FLAGS(FLAG_TYPING_ONLY, FLAG_PRIVATE));
    FOR_EACH (star, module->stars)
        star->typing_only &= !module->gathered.count;
}

/* What a module declares for type checkers, and may make, it does make. */
static void settle_typing_only(Module *module) {
    if (!module->is_open && !module->is_dynamic)
        return;
    AUTO(map_free) Map refused = {0};
    FOR_EACH (absent, module->scope.absent)
        map_add(&refused, absent->name);
    FOR_EACH (slot, module->scope.bindings) {
        Binding *binding = *slot;
        if (!HAS(binding, TYPING_ONLY) || HAS(binding, PRIVATE) || map_has(&refused, binding->name))
            continue;
        if (module->is_open)
            flags_clear(&binding->flags, FLAG_TYPING_ONLY);
        else if (scope_find(&module->scope, str_intern("__getattr__")))
            scope_note_absent(&module->scope, binding->name, NULL);
    }
}

/* `_fs` is that of `fs`. */
static bool is_compiled_twin(const Codebase *codebase, const Module *module, Str name) {
    const Module *twin = module_named(codebase, name);
    const char *leaf = python_leaf(name);
    return twin && (twin->files.binary || twin->files.is_cython) && *leaf == '_' &&
           str_equal(leaf + 1, python_leaf(module->files.name));
}

static void mark_offered(const Codebase *codebase, Module *module) {
    FOR_EACH (slot, module->scope.bindings) {
        Binding *binding = *slot;
        bool may_be_listed = module->all_is_partial && binding->in_stub && !binding->is_confirmed;
        if ((lists_all(module) && !may_be_listed) || module->is_lazy || HAS(binding, TYPING_ONLY))
            continue;
        /* Imports from the same package count as re-exports in an __init__, and in a module that
         * defines nothing itself, and from a module's compiled twin. */
        bool is_front = !binding->in_stub && binding->attribute &&
                        is_own(codebase, binding->from) &&
                        (module->files.is_package || !module->defines_something ||
                         is_compiled_twin(codebase, module, binding->from));
        if (binding->is_starred)
            is_front = binding->by_star && (module->files.is_package || !module->defines_something);
        binding->is_offered |= !binding->is_made && (binding->kind != BINDING_IMPORT || is_front);
    }
    FOR_EACH (name, module->all) {
        Binding *binding = scope_find(&module->scope, *name);
        if (binding)
            binding->is_offered = true;
    }
}

static void expand(Codebase *codebase, Module *module, unsigned depth) {
    if (module->is_linked || depth > LONGEST_CHAIN)
        return;
    module->is_linked = true;
    settle_lazy(module);
    expand_stars(codebase, module, depth);
    FOR_EACH (name, module->gathered)
        if (module_named(codebase, *name))
            gather(codebase, module, module_named(codebase, *name), depth);
    FOR_EACH (callee, module->callees)
        module->is_dynamic |= !module->is_lazy && map_has(&codebase->name_writers, *callee);
    if (module->is_dynamic)
        evaluate_module(codebase, module);
    settle_typing_only(module);
    module_drop_stale_names(module);
    mark_offered(codebase, module);
}

void codebase_expand(Codebase *codebase, Module *module) {
    /* The evaluator's frames are on the stack as well. */
    expand(codebase, module, LONGEST_CHAIN / 2);
}

typedef VEC(Binding *) Classes;

static void mark_public(Binding *definition, bool only_members, Classes *pending) {
    if (!definition || definition->is_public || (only_members && definition->is_inherited))
        return;
    definition->is_public = !only_members;
    definition->is_inherited = true;
    if (definition->kind == BINDING_CLASS)
        VEC_PUSH(pending, definition);
}

/* Marks a definition public, with its nested classes and inherited members. Iterative, since a
 * chain of bases may be of any length. */
static void publish(Codebase *codebase, Binding *definition) {
    AUTO_VEC Classes pending = {0};
    mark_public(definition, false, &pending);
    while (pending.count) {
        Binding *class = pending.items[--pending.count];
        FOR_EACH (base, class->members)
            mark_public(codebase_resolve(codebase, class->parent, base->name, class).binding, true,
                        &pending);
        FOR_EACH (member, class->body->bindings)
            if ((*member)->kind == BINDING_CLASS && !python_name_is_private((*member)->name))
                mark_public(*member, false, &pending);
    }
}

/* The members of a public variable's or function's object are public, whatever its class is. */
static void expose(Codebase *codebase, const Binding *definition) {
    Binding *class = NULL;
    if (definition && definition->kind != BINDING_CLASS)
        codebase_result(codebase, definition->parent, definition, &class);
    for (int depth = 0; class && !class->is_exposed && depth < LONGEST_CHAIN; depth++) {
        class->is_exposed = true;
        class = class->members.count ? codebase_base(codebase, class, class->members.items) : NULL;
    }
}

static void resolve_scope(Codebase *codebase, Scope *scope) {
    FOR_EACH (slot, scope->bindings) {
        Binding *binding = *slot;
        if (binding->kind == BINDING_IMPORT || binding->kind == BINDING_REFERENCE ||
            binding->hidden)
            target_of(codebase, binding, 0);
        if (binding->kind == BINDING_IMPORT && binding->alternative)
            target_of(codebase, binding->alternative, 0);
    }
}

void codebase_link(Codebase *codebase) {
    FOR_EACH (module, codebase->modules)
        expand(codebase, module, 0);
    FOR_EACH (module, codebase->modules) {
        codebase_add_suffix_aliases(codebase, module);
        resolve_scope(codebase, &module->scope);
    }
    codebase_settle_models(codebase);
    FOR_EACH (scope, codebase->class_scopes) {
        class_drop_stale_methods(*scope);
        class_drop_restated_methods(codebase, *scope);
        resolve_scope(codebase, *scope);
    }
    codebase_find_missing_modules(codebase);
    FOR_EACH (module, codebase->modules)
        if (module_is_public(module))
            FOR_EACH (binding, module->scope.bindings)
                if (binding_is_public_path(*binding)) {
                    publish(codebase, target_of(codebase, *binding, 0).binding);
                    expose(codebase, (*binding)->target.binding);
                }
}

bool binding_is_public_path(const Binding *binding) {
    return binding->kind != BINDING_DELETED && binding->is_offered && *binding->name != '_' &&
           !HAS(binding, PRIVATE) && !HAS(binding, TYPING_ONLY);
}
