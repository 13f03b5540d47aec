#include "workflows/compat/c_trace.h"

#include "signatures/model/cxx/names.h"
#include "signatures/resolve/c_scopes.h"

enum { DEEPEST = 200 };

/* A type, and the release in which its typedefs have a meaning. */
typedef struct Typed {
    const Type *type;
    const ReleaseView *home;
} Typed;

static Typed type_of(CTrace *trace, const CFile *file, const CExpression *expression);

static size_t provider_count(const CTrace *trace) {
    return 1 + trace->others.count;
}

static const CProvider *provider_at(const CTrace *trace, size_t index) {
    return index ? &trace->others.items[index - 1] : &trace->own;
}

/* The release that defines a named type, or NULL. */
static const ReleaseView *owner_of(const CTrace *trace, const Type *type) {
    bool is_named = type && (type_is_tag(type) || type->kind == TYPE_TYPEDEF);
    for (size_t i = 0; is_named && i < provider_count(trace); i++) {
        const ReleaseView *release = provider_at(trace, i)->release;
        const Entity *entity = view_first(release, SPACE_SOURCE, cxx_without_arguments(type->name));
        if (entity && !HAS(entity, OPAQUE))
            return release;
    }
    return NULL;
}

/* A typedef that its home only mentions is followed in the package that defines it. */
static Typed plain(const CTrace *trace, Typed typed) {
    typed.type = typed.home ? c_plain_type(typed.home, typed.type) : NULL;
    const ReleaseView *owner = owner_of(trace, typed.type);
    return owner ? (Typed){c_plain_type(owner, typed.type), owner} : typed;
}

static bool is_in_scope(const ReleaseView *release, const CCandidate *candidate) {
    return !candidate->opened || !c_knows_usings(release) ||
           view_find(release, SPACE_USING, str_intern("*"), candidate->opened);
}

static Typed named_type(const CTrace *trace, const CFile *file, const CUse *use) {
    for (size_t i = 0; i < provider_count(trace); i++) {
        const CProvider *provider = provider_at(trace, i);
        CCandidates candidates = c_candidates(provider->names, file, use);
        FOR_EACH (candidate, candidates) {
            const Type *type = is_in_scope(provider->release, candidate)
                                   ? c_type_named(provider->release, candidate->name)
                                   : NULL;
            if (type)
                return (Typed){type, provider->release};
        }
    }
    /* The C library's, such as size_t. */
    bool is_standard = c_is_common_word(cxx_leaf(use->name)) && ends_with(use->name, "_t") &&
                       !map_has(&trace->own.names->units.sources->declared, use->name);
    return (Typed){is_standard ? c_type_named(trace->own.release, use->name) : NULL,
                   trace->own.release};
}

/* What `*`, `[]` or `->` gives: a pointer's target, or the result of a class's operator. */
static Typed through(const CTrace *trace, Typed object, const char *operator_name, size_t count) {
    object = plain(trace, object);
    if (object.type && object.type->kind == TYPE_POINTER)
        return (Typed){object.type->inner, object.home};
    if (!object.type || !type_is_tag(object.type))
        return (Typed){0};
    CReference call = {.name = object.type->name,
                       .member = str_intern(operator_name),
                       .arguments = {count, count},
                       .is_call = true};
    return (Typed){c_look_up(object.home, call, NULL).type, object.home};
}

static Typed evaluate(CTrace *trace, const CFile *file, const CExpression *expression) {
    Typed inner = type_of(trace, file, expression->inner);
    const CAnswer *answer = NULL;
    switch (expression->kind) {
    case C_BUILTIN:
        return (Typed){expression->type, trace->own.release};
    case C_OBJECT_OF:
        return named_type(trace, file, &file->uses.items[expression->use]);
    case C_VALUE_OF:
        answer = c_trace_use(trace, file, &file->uses.items[expression->use]);
        return answer ? (Typed){answer->found.type, answer->release} : (Typed){0};
    case C_ADDRESS:
        return (Typed){inner.type ? type_indirect(TYPE_POINTER, inner.type) : NULL, inner.home};
    case C_POINTEE:
        return through(trace, inner, "operator*", 0);
    case C_ELEMENT:
        return through(trace, inner, "operator[]", 1);
    case C_ARITHMETIC:
        inner = plain(trace, inner);
        inner.type = c_arithmetic_result(
            inner.type, plain(trace, type_of(trace, file, expression->other)).type);
        return inner;
    case C_AUTO:
        break;
    }
    return inner;
}

static Typed type_of(CTrace *trace, const CFile *file, const CExpression *expression) {
    if (!expression || trace->depth > DEEPEST)
        return (Typed){0};
    /* The empty entry also ends `auto a = a + a`. */
    if (map_add(&trace->types, expression)) {
        trace->depth++;
        Typed typed = evaluate(trace, file, expression);
        trace->depth--;
        map_put(&trace->types, expression, arena_copy(&trace->arena, &typed, sizeof typed));
    }
    const Typed *known = map_get(&trace->types, expression);
    return known ? *known : (Typed){0};
}

static CReference call_of(CTrace *trace, const CFile *file, const CUse *use,
                          const ReleaseView *release) {
    CReference reference = {
        .member = use->member,
        .arguments = ANY_ARITY,
        .is_call = use->is_call,
        .in_c = ends_with(file->name, ".c") ||
                (ends_with(file->name, ".h") && trace->own.names->units.sources->has_c)};
    if (use->arguments == NOT_COUNTED)
        return reference;
    size_t count = (size_t)use->arguments;
    CArgument *values = arena_alloc(&trace->arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        Typed typed = type_of(trace, file, use->values[i]);
        values[i] = (CArgument){typed.home == release ? typed.type : plain(trace, typed).type,
                                use->values[i] && use->values[i]->is_null};
    }
    reference.arguments = (Arity){count, count};
    reference.values = values;
    return reference;
}

static CAnswer ask(const ReleaseView *release, CReference reference, Str name) {
    reference.name = name;
    return (CAnswer){reference, c_look_up(release, reference, NULL), release};
}

/* An unqualified call also finds the functions in the namespaces of its arguments' types. */
static void try_argument_namespaces(const CUse *use, CAnswer *answer) {
    CReference call = answer->reference;
    for (size_t i = 0; call.values && !cxx_parent(use->name) && i < call.arguments.least; i++) {
        const Type *type = c_plain_type(answer->release, call.values[i].type);
        if (type && type->kind == TYPE_POINTER)
            type = c_plain_type(answer->release, type->inner);
        for (Str scope = type && type_is_tag(type) ? cxx_parent(type->name) : NULL;
             scope && answer->found.verdict.cause; scope = cxx_parent(scope)) {
            CAnswer other = ask(answer->release, call, cxx_join(scope, use->name));
            if (other.found.callee && !other.found.verdict.cause)
                *answer = other;
        }
    }
}

static bool has_evident_arguments(CReference call) {
    for (size_t i = 0; call.values && i < call.arguments.least; i++)
        if (!call.values[i].type)
            return false;
    return call.arguments.least == call.arguments.most;
}

/* The first meaning that works, else the first that the release has, else a missing one. */
static CAnswer ask_about_name(CTrace *trace, const CProvider *provider, const CFile *file,
                              const CUse *use) {
    CCandidates candidates = c_candidates(provider->names, file, use);
    CAnswer best = {0};
    if (!candidates.count)
        return best;
    CReference call = call_of(trace, file, use, provider->release);
    FOR_EACH (candidate, candidates) {
        CAnswer answer =
            ask(provider->release, call,
                is_in_scope(provider->release, candidate) ? candidate->name : use->name);
        if (!best.release || !answer.found.verdict.cause ||
            (!best.found.entity && answer.found.entity))
            best = answer;
        if (!best.found.verdict.cause)
            break;
    }
    try_argument_namespaces(use, &best);
    /* `min(a, b)` may as well be the standard library's. */
    if (!cxx_parent(use->name) && c_is_common_word(use->name) && use->is_call &&
        !has_evident_arguments(call))
        best.found.type = NULL;
    return best;
}

static CAnswer ask_about_member(CTrace *trace, const CFile *file, const CUse *use) {
    Typed object = type_of(trace, file, use->object);
    if (use->is_arrow) {
        const Type *left = plain(trace, object).type;
        if (left && left->kind != TYPE_POINTER)
            object = through(trace, object, "operator->", 0);
        object = through(trace, object, "operator*", 0);
    }
    Typed record = plain(trace, object);
    const ReleaseView *owner = owner_of(trace, record.type);
    if (!owner || !type_is_tag(record.type) ||
        map_has(&trace->own.names->units.sources->macros, use->member))
        return (CAnswer){0};
    /* Reports name the type as it is written, if that name is the same package's. */
    const Type *written = object.type;
    while (written->inner)
        written = written->inner;
    return ask(owner, call_of(trace, file, use, owner),
               (owner_of(trace, written) == owner ? written : record.type)->name);
}

const CAnswer *c_trace_use(CTrace *trace, const CFile *file, const CUse *use) {
    if (!map_add(&trace->answers, use))
        return map_get(&trace->answers, use);
    CAnswer answer = use->member ? ask_about_member(trace, file, use) : (CAnswer){0};
    for (size_t i = 0; !use->member && i < provider_count(trace); i++) {
        /* Another package may overload a function for a call that this one refuses. */
        if (answer.release && !(answer.found.callee && answer.found.verdict.cause))
            break;
        CAnswer next = ask_about_name(trace, provider_at(trace, i), file, use);
        if (!answer.release || (next.found.callee && !next.found.verdict.cause))
            answer = next;
    }
    if (answer.release)
        map_put(&trace->answers, use, arena_copy(&trace->arena, &answer, sizeof answer));
    return map_get(&trace->answers, use);
}

void c_trace_free(CTrace *trace) {
    map_free(&trace->answers);
    map_free(&trace->types);
    arena_free(&trace->arena);
}
