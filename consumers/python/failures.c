/* How a failure travels from an installed module to those that import it, until one handles it. */
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"

#include <string.h>

void note_success(Frame *frame, unsigned exceptions) {
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        attempt->touched |= (attempt->catches & exceptions) != 0;
}

void note_doubt(Frame *frame, unsigned exceptions) {
    for (Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        attempt->unsure |= (attempt->catches & exceptions) != 0;
}

static Attempt *handler_of(const Frame *frame, Exception exception) {
    Attempt *attempt = frame->attempt;
    while (attempt && !(attempt->catches & exception))
        attempt = attempt->outer;
    return attempt;
}

bool is_caught(const Frame *frame, Exception exception) {
    return handler_of(frame, exception) != NULL;
}

/* In a try statement, an earlier line may have raised something else and so left the block. */
static bool is_surely_reached(const Frame *frame) {
    for (const Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        if (attempt->unsure)
            return false;
    return !frame->branches;
}

static void raise_escape(Frame *frame, Escape escape) {
    Attempt *handler = handler_of(frame, escape.exception);
    if (handler && escape.is_certain) {
        const ImportFailure *failure =
            &frame->tracer->interpreter->trace->failures.items[escape.failure];
        /* Only the importer's own use can be to blame for a name that stays unbound. */
        if (failure->module != run_of(frame->scope)->module)
            handler->failure = NULL;
        raise_exception(frame, escape.exception);
    } else if (handler) {
        note_doubt(frame, escape.exception);
    } else {
        ModuleRun *importer = (ModuleRun *)frame->importer;
        escape.is_certain &= is_surely_reached(frame);
        size_t *number = &map_slot(&importer->escape_numbers, escape.failure + 1)->number;
        if (!*number) {
            VEC_PUSH(&importer->escapes, escape);
            *number = importer->escapes.count;
        }
        importer->escapes.items[*number - 1].is_certain |= escape.is_certain;
    }
}

void pass_on_escapes(Frame *frame, const ModuleRun *run) {
    /* A module that is still running is in a cycle with this one, and has yet to fail. */
    for (size_t i = 0; run->is_done && i < run->escapes.count && !frame->ended; i++)
        raise_escape(frame, run->escapes.items[i]);
}

/* A function may be called many times, and fails in one place. */
static size_t failure_index(Frame *frame, const PyNode *at, const PythonUse *use) {
    Interpreter *interpreter = frame->tracer->interpreter;
    ImportTrace *trace = interpreter->trace;
    size_t *number = map_counter(&interpreter->failure_numbers,
                                 str_format("%p %s", (const void *)at, use->problem.name));
    if (*number)
        return *number - 1;
    ImportFailure failure = {.problem = use->problem,
                             .module = run_of(frame->scope)->module,

                             .call = use->call,
                             .access = use->access,
                             .is_statement = at->kind >= PY_IMPORT && at->kind <= PY_ALIAS &&
                                             !frame->scope->outer};
    if (use->provider)
        failure.provider =
            installation_package(interpreter->installation, use->provider->release->package);
    if (use->problem.cause == CAUSE_REFUSED) {
        failure.blames_python = frame->tested == interpreter;
        failure.provider = failure.blames_python ? NULL : frame->tested;
    }
    if (at->kind == PY_NAME && use->access == ACCESS_ATTRIBUTE)
        failure.access = ACCESS_STAR;
    failure.problem.file = frame->scope->file->name;
    failure.problem.line = at->line;
    VEC_PUSH(&trace->failures, failure);
    *number = trace->failures.count;
    return *number - 1;
}

void record_failure(Frame *frame, const PyNode *at, const PythonUse *use, Exception exception) {
    if (!use->fails) {
        note_success(frame, exception);
        return;
    }
    /* A handler that may not run is likely meant for other versions. */
    if (frame->in_fallback && !handler_of(frame, exception)) {
        note_doubt(frame, EXCEPTION_ANY);
        return;
    }
    /* If a fallback for other versions is not there either, the first attempt is to blame. */
    if (frame->handled && use->problem.cause == CAUSE_NOT_INSTALLED && !frame->attempt &&
        frame->handled->problem.cause != CAUSE_NOT_INSTALLED)
        use = frame->handled;
    bool is_certain = cause_status(use->problem.cause) == USE_FAILS && !use->approximate &&
                      !use->doubtful && (!use->of_instance || use->of_new_instance);
    Attempt *handler = handler_of(frame, exception);
    if (handler && is_certain)
        handler->failure = arena_copy(&frame->tracer->arena, use, sizeof *use);
    raise_escape(frame, (Escape){failure_index(frame, at, use), exception, is_certain});
}

void record_miss(Frame *frame, const PyNode *at, Problem problem,
                 const InstalledPackage *provider) {
    PythonUse use = {.problem = problem, .fails = true};
    FOR_EACH (release, frame->tracer->set->releases)
        if ((*release)->release->package == provider->distribution->package)
            use.provider = *release;
    record_use(frame, at, use, at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE);
}

/* The exception's class, and as much of its message as is literal. */
static Str spell_raised(Frame *frame, const char *class, const PyNode *argument) {
    enum { LONGEST = 160 };
    const Value *message = evaluate(frame, argument);
    bool is_whole = message->kind == VALUE_STRING;
    const char *text = is_whole ? message->text : "";
    if (message->node && message->node->kind == PY_FSTRING)
        text = message->node->text + strcspn(message->node->text, "'\"");
    text += strspn(text, is_whole ? " \n" : " \n'\"");
    size_t length = strcspn(text, is_whole ? "\n" : "\n{\\'\"");
    if (!argument)
        return str_intern(class);
    return str_format("%s: %.*s%s", class, (int)(length < LONGEST ? length : LONGEST), text,
                      is_whole && length <= LONGEST ? "" : "...");
}

static void record_refusal(Frame *frame, const PyNode *at, Str error, Exception exception) {
    Problem problem = {.name = ((ModuleRun *)frame->importer)->module->name,
                       .cause = CAUSE_REFUSED,
                       .subject = error};
    record_failure(frame, at, &(PythonUse){.problem = problem, .fails = true}, exception);
}

void record_failed_assertion(Frame *frame, const PyNode *statement) {
    const void *tested = frame->tested;
    note_test(frame, value_unknown(true));
    if (is_surely_reached(frame) && !frame->is_declaring)
        record_refusal(frame, statement,
                       spell_raised(frame, "AssertionError", statement->items->next),
                       EXCEPTION_OTHER);
    frame->tested = tested;
}

void record_raise(Frame *frame, const PyNode *statement) {
    const PyNode *raised = statement->items;
    const PyNode *class = raised && raised->kind == PY_CALL ? raised->value : raised;
    /* What a package's own exception derives from is not known. */
    bool is_builtin = class && class->kind == PY_NAME && python_is_builtin(class->text);
    Exception exception = is_builtin ? (Exception)exceptions_named(class) : EXCEPTION_ANY;
    /* A method that raises may be overridden, so a call fails only for what it has tested. */
    bool is_meant = !frame->is_call || frame->tested ||
                    (is_builtin && exception != EXCEPTION_ANY && exception & EXCEPTION_MODULE);
    if (handler_of(frame, exception) && is_meant) {
        raise_exception(frame, exception);
    } else if (raised && is_meant && !frame->is_declaring && is_surely_reached(frame)) {
        const PyNode *message = raised->kind == PY_CALL ? raised->items : NULL;
        record_refusal(frame, statement, spell_raised(frame, leaf_name(raised), message),
                       exception);
    } else {
        note_doubt(frame, exception);
    }
}
