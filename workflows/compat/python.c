/* Judges Python source: traces it with each release, then weighs each failure by the others. */
#include "analyzer/usage/python/trace.h"
#include "workflows/compat/judge.h"

#include <stdlib.h>
#include <string.h>

typedef struct Failure {
    size_t release;
    PythonUse use;
} Failure;

static void *read_program(const Consumer *consumer, GapVec *gaps) {
    Program *program = memory_zeroed(1, sizeof *program);
    program_read(program, consumer, gaps);
    return program;
}

static void free_program(void *program) {
    program_free(program);
    free(program);
}

static bool has_module(PythonView *view, Str path) {
    return view->find(view->source, path, module_scope()) != NULL;
}

static bool has_name(PythonView *view, Str path) {
    Reach reach = python_resolve(view, path).reach;
    return reach == REACH_FOUND || reach == REACH_EXTERNAL;
}

/* Stubs list private names late, if ever. */
static bool has_private_stub(PythonView *view, Str path) {
    const Entity *entity = strstr(path, "._") ? python_resolve(view, path).entity : NULL;
    return entity && entity->file && ends_with(entity->file, ".pyi");
}

static bool any_release(const Shelf *shelf, bool (*has)(PythonView *, Str), Str path) {
    FOR_EACH (release, shelf->releases)
        if (shelved_has(release, EVIDENCE_PYTHON) && has(release->python, path))
            return true;
    return false;
}

/* `bound` holds the calls that some release takes. */
static void object(const Shelf *shelf, const Map *bound, const Failure *failure, Docket *docket) {
    const PythonUse *use = &failure->use;
    Objection objection = use->objection;
    bool is_seen = use->call || (objection.cause == CAUSE_MODULE_MISSING
                                     ? any_release(shelf, has_module, objection.name)
                                     : any_release(shelf, has_name, objection.name) ||
                                           any_release(shelf, has_name, use->definition));
    /* Objects get attributes from subclasses and from whoever holds them. */
    if (!is_seen && use->of_instance)
        return;
    if (use->call ? use->approximate && !map_has(bound, use->call)
                  : any_release(shelf, has_private_stub, objection.name))
        objection.cause = CAUSE_DYNAMIC;
    else if (!is_seen && objection.cause != CAUSE_DYNAMIC)
        objection.cause = CAUSE_NEVER_SEEN;
    else if (use->doubtful && objection.cause != CAUSE_DYNAMIC)
        objection.cause = CAUSE_UNKNOWN_GUARD;
    docket_object(docket, failure->release, objection);
}

static void judge_program(const void *read, const Shelf *shelf, Docket *docket) {
    const Program *program = read;
    AUTO(map_free) Map tops = {0}, bound = {0};
    FOR_EACH (top, program->tops)
        if (any_release(shelf, has_module, *top))
            map_add(&tops, *top);
    AUTO_VEC VEC(Failure) failures = {0};
    Objection first = {0};
    for (size_t i = 0; tops.count && i < shelf->releases.count; i++) {
        AUTO_VEC PythonUses uses = {0};
        if (shelved_has(&shelf->releases.items[i], EVIDENCE_PYTHON))
            python_trace(program, shelf->package, &tops, &shelf->releases.items[i], &uses);
        FOR_EACH (use, uses) {
            first = first.name ? first : use->objection;
            docket_use(docket, use->objection.name, NULL);
            docket_use(docket, use->definition, NULL);
            if (use->fails)
                VEC_PUSH(&failures, (Failure){i, *use});
            else if (use->call)
                map_add(&bound, use->call);
        }
    }
    FOR_EACH (failure, failures)
        object(shelf, &bound, failure, docket);
    first.cause = CAUSE_NO_EVIDENCE;
    for (size_t i = 0; first.name && i < shelf->releases.count; i++)
        if (!shelved_has(&shelf->releases.items[i], EVIDENCE_PYTHON))
            docket_object(docket, i, first);
}

const Judge python_judge = {read_program, judge_program, free_program};
