#include "workflows/compat/c_regions.h"

#include "analyzer/common/c_conditions.h"
#include "signatures/model/conditions.h"
#include "support/path.h"

#include <string.h>

enum { DEEPEST_INCLUDE = 200 };

typedef VEC(const CFile *) CFileRefs;

bool history_has_header(const History *history, Str name) {
    FOR_EACH (release, history->releases)
        if (view_first(release, SPACE_HEADER, name))
            return true;
    return false;
}

Str c_implicit_header(const CFile *file) {
    return word_in(path_extension(file->name), ".cu .cuh") ? str_intern("cuda_runtime.h") : NULL;
}

/* The compiler supplies <cmath>, even if a package holds a file of that name, as CCCL did. */
static bool is_standard_cxx_header(const char *name) {
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")];
}

static bool note_header(CUnits *units, Str name) {
    if (is_standard_cxx_header(name) || !history_has_header(units->history, name))
        return false;
    if (map_add(&units->headers, name))
        VEC_PUSH(&units->titles, name);
    return true;
}

/* Adds the unit if it includes any of the package's headers, whatever the conditions. */
static void consider_root(CUnits *units, const CFile *root, Map *reached) {
    AUTO_VEC CFileRefs files = {0};
    AUTO(map_free) Map seen = {0};
    bool uses_package = c_implicit_header(root) && note_header(units, c_implicit_header(root));
    VEC_PUSH(&files, root);
    for (size_t i = 0; i < files.count; i++) {
        const CFile *file = files.items[i];
        map_add(reached, file);
        FOR_EACH (directive, file->directives) {
            if (directive->own && map_add(&seen, directive->own))
                VEC_PUSH(&files, directive->own);
            if (directive->kind == DIRECTIVE_INCLUDE && !directive->is_surely_own)
                uses_package |= note_header(units, directive->name);
        }
    }
    if (!uses_package)
        return;
    VEC_PUSH(&units->roots, root);
    FOR_EACH (file, files)
        map_add(&units->files, *file);
}

CUnits c_units_find(const CSources *sources, const History *history) {
    CUnits units = {.sources = sources, .history = history};
    AUTO(map_free) Map included = {0};
    AUTO(map_free) Map reached = {0};
    VEC_PUSH(&units.titles, history->package);
    FOR_EACH (file, sources->files)
        FOR_EACH (directive, file->directives)
            if (directive->own)
                map_add(&included, directive->own);
    FOR_EACH (file, sources->files)
        if (!map_has(&included, file))
            consider_root(&units, file, &reached);
    FOR_EACH (file, sources->files) /* headers that only include each other */
        if (!map_has(&reached, file))
            consider_root(&units, file, &reached);
    return units;
}

bool c_units_mention(const CUnits *units, Str word) {
    FOR_EACH (title, units->titles)
        if (strcasestr(*title, word))
            return true;
    return false;
}

void c_units_free(CUnits *units) {
    VEC_FREE(&units->roots);
    VEC_FREE(&units->titles);
    map_free(&units->files);
    map_free(&units->headers);
}

/* Preprocessing with one release. */
typedef struct Pass {
    const CUnits *units;
    const ReleaseView *release;
    CReach *reach;
    Map theirs; /* name -> CMeaning, apart from the consumer's definitions */
    Arena arena;
    /* The fields below are reset for each translation unit. */
    Map own;     /* name -> its last #define or #undef */
    Map unsure;  /* own macros that may have another value */
    Map skipped; /* macros with a #define that is not compiled */
    Map entered;
} Pass;

typedef struct Branch {
    CReach outer, rest; /* of the code around the #if, and of the branches still to come */
} Branch;

static const Entity *macro_in(const ReleaseView *release, Str name) {
    AUTO_VEC EntityRefs found = {0};
    view_named(release, SPACE_SOURCE, name, &found);
    FOR_EACH (entity, found)
        if ((*entity)->kind == ENTITY_MACRO)
            return *entity;
    return NULL;
}

static const CMacro *macro_of(Arena *arena, const Entity *entity) {
    AUTO_VEC CWordVec body = {0};
    AUTO_VEC StrVec parameters = {0};
    Str value = entity->value ? entity->value : entity->target;
    c_condition_words(value ? value : "", &body);
    FOR_EACH (member, entity->members)
        VEC_PUSH(&parameters, member->name);
    CMacro macro = {HAS(entity, FUNCTION_LIKE),
                    str_vec_keep(&parameters, arena),
                    {arena_copy(arena, body.items, body.count * sizeof(CWord)), body.count}};
    return arena_copy(arena, &macro, sizeof macro);
}

/* Whether a macro seems to state the package's version, as __CUDACC_VER_MAJOR__ does for cuda.h. */
static bool concerns_version(const CUnits *units, const char *name) {
    enum { STEM = 4 };
    if (!strstr(name, "VERSION") && !strstr(name, "_VER") && !strstr(name, "MAJOR") &&
        !strstr(name, "MINOR"))
        return false;
    name += strspn(name, "_");
    size_t length = strcspn(name, "_");
    return c_units_mention(units, str_intern_n(name, length < STEM ? length : STEM));
}

static CMeaning their_meaning(Pass *pass, Str name) {
    const Entity *entity = macro_in(pass->release, name);
    if (entity) {
        bool varies = condition_is_feature(entity->condition) ||
                      view_first(pass->release, SPACE_VARIANT, name);
        return (CMeaning){varies ? UP_TO_VERSION : CERTAIN, macro_of(&pass->arena, entity)};
    }
    FOR_EACH (release, pass->units->history->releases)
        if (macro_in(release, name))
            return (CMeaning){view_has(pass->release, EVIDENCE_HEADERS) ? CERTAIN : UP_TO_VERSION,
                              NULL};
    return (CMeaning){concerns_version(pass->units, name) ? UP_TO_VERSION : UP_TO_BUILD, NULL};
}

static CMeaning meaning_of(void *context, Str name) {
    Pass *pass = context;
    const CDirective *own = map_get(&pass->own, name);
    if (own)
        return (CMeaning){map_number(&pass->unsure, name) ? UP_TO_VERSION : CERTAIN,
                          own->kind == DIRECTIVE_DEFINE ? &own->macro : NULL};
    const CMeaning *theirs = map_get(&pass->theirs, name);
    if (!theirs) {
        CMeaning meaning = their_meaning(pass, name);
        theirs = arena_copy(&pass->arena, &meaning, sizeof meaning);
        map_put(&pass->theirs, name, theirs);
    }
    return theirs->certainty && map_has(&pass->skipped, name) ? (CMeaning){CERTAIN, NULL} : *theirs;
}

static CValue has_header(void *context, Str name) {
    const Pass *pass = context;
    return (CValue){history_has_header(pass->units->history, name) ? CERTAIN : UP_TO_BUILD,
                    view_first(pass->release, SPACE_HEADER, name) != NULL};
}

/* Returns the reach of the branch that the condition opens. */
static CReach enter_branch(Pass *pass, Branch *branch, CWordList condition) {
    if (branch->rest == C_REACH_NEVER)
        return C_REACH_NEVER;
    CValue value = c_condition_value(condition, &(CEnvironment){meaning_of, has_header, pass});
    if (value.certainty == UP_TO_VERSION)
        branch->rest = C_REACH_DOUBTFUL;
    if (value.certainty != CERTAIN)
        return branch->rest;
    CReach reach = value.number ? branch->rest : C_REACH_NEVER;
    if (value.number)
        branch->rest = C_REACH_NEVER;
    return reach;
}

static void define(Pass *pass, const CDirective *directive, CReach reach) {
    if (reach == C_REACH_NEVER) {
        map_add(&pass->skipped, directive->name);
        return;
    }
    /* Two definitions with no #undef between them are alternatives, and the build picks one. */
    const CDirective *earlier = map_get(&pass->own, directive->name);
    *map_counter(&pass->unsure, directive->name) =
        reach == C_REACH_DOUBTFUL || (earlier && earlier->kind == directive->kind);
    map_put(&pass->own, directive->name, directive);
}

static void mark(Pass *pass, uint32_t region, CReach reach) {
    if (pass->reach[region] < reach)
        pass->reach[region] = reach;
}

static void walk(Pass *pass, const CFile *file, CReach reach, int depth) {
    if (reach == C_REACH_NEVER || depth > DEEPEST_INCLUDE || !map_add(&pass->entered, file))
        return;
    AUTO_VEC VEC(Branch) open = {0};
    mark(pass, file->region, reach);
    FOR_EACH (directive, file->directives) {
        if (directive->kind == DIRECTIVE_IF)
            VEC_PUSH(&open, (Branch){reach, reach});
        if (directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_UNDEF)
            define(pass, directive, reach);
        else if (directive->own)
            walk(pass, directive->own, reach, depth + 1);
        else if (directive->kind == DIRECTIVE_ENDIF && open.count)
            reach = open.items[--open.count].outer;
        else if (directive->kind != DIRECTIVE_INCLUDE && open.count)
            reach = enter_branch(pass, &VEC_LAST(open), directive->macro.body);
        mark(pass, directive->region, reach);
    }
}

CReach *c_units_reach(const CUnits *units, const ReleaseView *release) {
    Pass pass = {.units = units,
                 .release = release,
                 .reach = memory_zeroed(units->sources->regions, sizeof(CReach))};
    FOR_EACH (root, units->roots) {
        pass.own = pass.unsure = pass.skipped = pass.entered = (Map){0};
        walk(&pass, *root, C_REACH_POSSIBLE, 0);
        map_free(&pass.own);
        map_free(&pass.unsure);
        map_free(&pass.skipped);
        map_free(&pass.entered);
    }
    map_free(&pass.theirs);
    arena_free(&pass.arena);
    return pass.reach;
}
