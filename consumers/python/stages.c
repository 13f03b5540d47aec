/* When each use runs: with the import of a top-level package, on demand, or only in tests and
 * scripts. Also which code does not run at all with this release. */
#include "consumers/python/tracer.h"

/* Chains of modules that only guarded ones import are short. */
enum { MOST_ROUNDS = 8 };

static void add_import(Frame *frame, const ProgramFile *file, bool is_guarded, bool is_dead) {
    const ProgramFile *from = frame->importer ? frame->importer : frame->scope->file;
    for (; file && !frame->in_script; file = file->package)
        if (file != from)
            VEC_PUSH(&frame->tracer->imports,
                     (Import){from, file, frame->importer != NULL, is_guarded, is_dead});
}

void note_import(Frame *frame, const ProgramFile *file) {
    bool is_guarded = false;
    for (const Attempt *attempt = frame->attempt; attempt; attempt = attempt->outer)
        is_guarded |= (attempt->catches & EXCEPTION_IMPORT) != 0;
    if (frame->scope && !frame->ended && (frame->importer || !frame->is_call))
        add_import(frame, file, is_guarded, false);
}

void note_live_name(Frame *frame, Str name) {
    if (*name == '_' && !frame->ended && !frame->tracer->interpreter)
        map_add(&frame->tracer->live_names, name);
}

static void note_dead_import(Frame *frame, const PyNode *statement) {
    const Program *program = frame->tracer->program;
    ProgramFile *home = frame->scope->file;
    ProgramFile *from =
        statement->kind == PY_FROM ? program_import(program, home, statement->text) : NULL;
    add_import(frame, from, true, true);
    FOR_EACH_NODE (alias, statement->items)
        add_import(frame,
                   statement->kind == PY_IMPORT ? program_import(program, home, alias->text)
                   : from                       ? program_submodule(program, from, alias->text)
                                                : NULL,
                   true, true);
}

void note_dead_code(Frame *frame, const PyNode *statements) {
    static const PyKind kinds[] = {PY_IMPORT, PY_FROM, PY_NAME, PY_ATTRIBUTE};
    AUTO_VEC PyNodes nodes = {0};
    bool matters = statements && !frame->is_call && !frame->tracer->interpreter;
    for (size_t i = 0; matters && i < COUNT_OF(kinds); i++)
        py_find(statements, kinds[i], true, &nodes);
    FOR_EACH (node, nodes) {
        if ((*node)->kind >= PY_FUNCTION)
            note_dead_import(frame, *node);
        else if (*(*node)->text == '_')
            map_add(&frame->tracer->dead_names, (*node)->text);
    }
}

typedef struct Link {
    const Import *import;
    const struct Link *next;
} Link;

/* Gives `stage` to the files that have it of their own, and to those that they import. */
static void spread_stage(Tracer *tracer, const Map *links, Stage stage, Map *stages) {
    AUTO_VEC VEC(const ProgramFile *) reached = {0};
    FOR_EACH (file, tracer->program->files)
        if ((*file)->stage <= stage)
            VEC_PUSH(&reached, *file);
    AUTO(map_free) Map seen = {0};
    for (size_t i = 0; i < reached.count; i++) {
        const ProgramFile *file = reached.items[i];
        if (!map_add(&seen, file))
            continue;
        if (!map_has(stages, file))
            *map_counter(stages, file) = stage;
        for (const Link *link = map_get(links, file); link; link = link->next)
            if (stage > STAGE_IMPORT || (link->import->is_eager && !link->import->is_guarded))
                VEC_PUSH(&reached, link->import->to);
    }
}

static bool is_inside(const ProgramFile *file, const ProgramFile *package) {
    while (file && file != package)
        file = file->package;
    return file != NULL;
}

/* The files that are imported, but never so that their failure would matter. */
static Map guarded_files(const Tracer *tracer, const Map *stages) {
    Map guarded = {0};
    for (size_t round = 0, count = SIZE_MAX; round < MOST_ROUNDS && count != guarded.count;
         round++) {
        count = guarded.count;
        AUTO(map_free) Map needed = {0};
        FOR_EACH (import, tracer->imports)
            if (!import->is_guarded && !map_has(&guarded, import->from) &&
                !is_inside(import->from, import->to) &&
                map_number(stages, import->from) < STAGE_OPTIONAL)
                map_add(&needed, import->to);
        FOR_EACH (import, tracer->imports)
            if ((import->is_guarded || map_has(&guarded, import->from)) &&
                !map_has(&needed, import->to) && !is_inside(import->from, import->to) &&
                (import->to->package || !import->to->is_package))
                map_add(&guarded, import->to);
    }
    return guarded;
}

/* A private function runs only if code that runs names it. */
static void settle_function(const Tracer *tracer, PythonUse *use) {
    const PyNode *function = use->function;
    if (!function || !function->text || !python_name_is_private(function->text) ||
        map_has(&tracer->live_names, function->text))
        return;
    const Definer *definer = map_get(&tracer->program->definers, function->text);
    if (map_has(&tracer->dead_names, function->text))
        use->fails = false;
    else if (definer && !function->target)
        use->problem.stage = STAGE_OPTIONAL;
}

static void settle_stage(const Tracer *tracer, const Map *stages, PythonUse *use) {
    Stage of_file = (Stage)map_number(stages, use->file);
    const ProgramFile *caller = map_get(&tracer->importers, use->node);
    if (use->problem.stage == STAGE_CALL && caller && map_number(stages, caller) == STAGE_IMPORT)
        use->problem.stage = STAGE_IMPORT;
    else if (of_file > use->problem.stage)
        use->problem.stage = of_file;
    settle_function(tracer, use);
}

void settle_stages(Tracer *tracer) {
    AUTO(map_free) Map links = {0}, stages = {0}, broken = {0};
    FOR_EACH (import, tracer->imports)
        map_put(&links, import->from,
                arena_copy(&tracer->arena, &(Link){import, map_get(&links, import->from)},
                           sizeof(Link)));
    for (Stage stage = STAGE_IMPORT; stage < STAGE_COUNT; stage++)
        spread_stage(tracer, &links, stage, &stages);
    AUTO(map_free) Map guarded = guarded_files(tracer, &stages);
    FOR_EACH (use, *tracer->uses)
        if (use->fails && !use->function && map_has(&guarded, use->file) &&
            cause_status(use->problem.cause) == USE_FAILS)
            map_add(&broken, use->file);
    FOR_EACH (import, tracer->imports)
        if (map_has(&guarded, import->to) && import->is_dead)
            map_add(&broken, import->to);
    FOR_EACH (use, *tracer->uses) {
        settle_stage(tracer, &stages, use);
        /* Users may still import a public one themselves. */
        use->fails &= !(map_has(&broken, use->file) && use->file->is_private);
        use->doubtful |= map_has(&broken, use->file);
    }
}
