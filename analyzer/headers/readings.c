/* Two parses mean the same declaration if they find it on the same line. A later parse adds what
 * stands on other lines, and tells more about the rest, such as its execution space. */
#include "analyzer/headers/readings.h"

#include "analyzer/headers/branch_states.h"
#include "analyzer/headers/extra_passes.h"
#include "analyzer/headers/extraction.h"
#include "signatures/model/conditions.h"

#include <string.h>

typedef struct Joined {
    const Header *header;
    size_t number;
    const Attempt *best;
    const Entity *best_header;
    Str default_states; /* of its branches in its first parse */
    bool *was_read;     /* by branch: some parse that was joined has read it */
} Joined;

typedef struct Joiner {
    const Schedule *schedule;
    Snapshot *out;
    Map headers; /* name -> Joined */
    Map places;  /* place_key() -> 1 + the number of the attempt that first had a declaration there
                  */
    Map latest;  /* name -> 1 + the index of its latest entity */
    VEC(size_t) earlier; /* by entity: 1 + the index of the previous one with its name */
    Arena arena;

    const Attempt *attempt; /* the one being joined */
    size_t attempt_number;
    Forecast forecast;
} Joiner;

static uintptr_t place_key(const Joined *joined, const Entity *entity) {
    return (uintptr_t)((uint64_t)(joined->number + 1) * 1000003U * 1021U + entity->line);
}

static Entity without_repeat_mark(Entity entity) {
    if (entity.scope && *entity.scope == REPEAT_MARK) {
        const char *scope = entity.scope + str_length(entity.file) + 2;
        entity.scope = *scope ? str_intern(scope) : NULL;
    }
    return entity;
}

static void add(Joiner *joiner, const Joined *joined, const Entity *entity) {
    snapshot_add(joiner->out, entity);
    bool is_declaration = joined && entity->space == SPACE_SOURCE;
    VEC_PUSH(&joiner->earlier, is_declaration ? map_number(&joiner->latest, entity->name) : 0);
    if (!is_declaration)
        return;
    *map_counter(&joiner->latest, entity->name) = joiner->out->entities.count;
    map_slot(&joiner->places, place_key(joined, entity))->number = joiner->attempt_number + 1;
}

static bool is_on(const Configuration *configuration, Str macro) {
    FOR_EACH (feature, configuration->features)
        if (str_before(*feature, "=") == macro)
            return true;
    return false;
}

static Str join_features(StrVec *names) {
    AUTO(text_free) Text text = {0};
    str_sort_unique(names);
    FOR_EACH (name, *names)
        text_printf(&text, "%s%s", text.length ? " && " : "", *name);
    return text_intern(&text);
}

static void list_features(Joiner *joiner, const Header *header, int branch, StrVec *names) {
    AUTO_VEC StrVec switches = {0};
    forecast_branch(&joiner->forecast, header, branch, &switches);
    FOR_EACH (name, switches)
        if (is_on(&joiner->forecast.configuration, *name))
            VEC_PUSH(names, *name);
}

/* The condition under which the current attempt reads the branch. */
static Str condition_at(Joiner *joiner, const Header *header, int branch) {
    const Attempt *attempt = joiner->attempt;
    const Configuration *configuration = &attempt->batch.configuration;
    if (!attempt->condition)
        return configuration->language == LANGUAGE_CXX ? str_intern(CONDITION_CXX) : NULL;
    if (!configuration->features.count)
        return attempt->condition;
    AUTO_VEC StrVec names = {0};
    list_features(joiner, header, branch, &names);
    /* The whole header may be included under a feature. */
    if (!names.count)
        FOR_EACH (includer, joiner->schedule->set.headers)
            FOR_EACH (include, (*includer)->includes)
                if (include->target == header && include->conditional)
                    list_features(joiner, *includer, include->branch, &names);
    return names.count ? join_features(&names) : attempt->condition;
}

static void add_best(Joiner *joiner, const Joined *joined, Entity entity) {
    int branch = structure_branch_at(&joined->header->structure, entity.line);
    Str states = joined->default_states;
    if (!states ? joiner->attempt->condition != NULL
                : branch != NO_BRANCH && *states && states[branch] == BRANCH_SKIPPED)
        entity.condition = condition_at(joiner, joined->header, branch);
    add(joiner, joined, &entity);
}

#define FOR_EACH_NAMESAKE(joiner, other, wanted)                                                   \
    for (size_t at_ = map_number(&(joiner)->latest, wanted); at_;                                  \
         at_ = (joiner)->earlier.items[at_ - 1])                                                   \
        for (Entity *other = &(joiner)->out->entities.items[at_ - 1]; other; (other) = NULL)

/* The declaration that an earlier parse found in the same place. */
static Entity *twin_of(const Joiner *joiner, const Entity *entity) {
    Entity *twin = NULL;
    FOR_EACH_NAMESAKE(joiner, other, entity->name)
    if (other->file == entity->file && other->line == entity->line && other->kind == entity->kind &&
        (!twin || other->scope == entity->scope))
        twin = other;
    return twin;
}

/* The declaration that `entity` would collide with or hide. */
static Entity *rival_of(const Joiner *joiner, const Entity *entity) {
    Entity *rival = NULL;
    FOR_EACH_NAMESAKE(joiner, other, entity->name) {
        bool hides = (other->kind == ENTITY_MACRO) != (entity->kind == ENTITY_MACRO) &&
                     !entity_is_tag(other) && !entity_is_tag(entity);
        if ((other->scope == entity->scope || hides) && !HAS(other, OPAQUE) &&
            !HAS(other, UNREADABLE))
            rival = other;
    }
    return rival;
}

/* A C function may have default arguments for its C++ callers, through a macro. */
static void learn_from_cxx(Entity *function, const Entity *in_cxx) {
    if (!HAS(function, INLINE))
        flags_set(&function->flags, in_cxx->overload ? FLAG_MANGLED_IN_CXX : FLAG_EXTERN_C);
    if (in_cxx->members.count == function->members.count && !in_cxx->overload)
        for (size_t i = 0; i < in_cxx->members.count; i++)
            ((Member *)function->members.items)[i].value = in_cxx->members.items[i].value;
}

static void learn(const Joiner *joiner, const Joined *joined, Entity *twin, const Entity *entity) {
    const Attempt *attempt = joiner->attempt;
    const Configuration *configuration = &attempt->batch.configuration;
    if (configuration->compiler == COMPILER_NVCC && HAS(twin, UNKNOWN_SPACE)) {
        flags_clear(&twin->flags, FLAG_UNKNOWN_SPACE);
        flags_add(&twin->flags, flags_among(entity->flags, cuda_space_flags()));
    }
    if (!attempt->condition && configuration->language == LANGUAGE_CXX &&
        twin->kind == ENTITY_FUNCTION && !HAS(entity, UNREADABLE) &&
        joined->best->batch.configuration.language == LANGUAGE_C &&
        !flags_overlap(twin->flags, FLAGS(FLAG_MANGLED_IN_CXX, FLAG_EXTERN_C)))
        learn_from_cxx(twin, entity);
}

static bool is_news(const Joined *joined, const Entity *read, int branch) {
    return branch != NO_BRANCH && read->value[branch] != BRANCH_SKIPPED &&
           !joined->was_read[branch];
}

/* The first branch that only this parse read, and that lies within the declaration at `line`. */
static int new_branch_within(const Joined *joined, const Entity *read, uint32_t line) {
    const Structure *structure = &joined->header->structure;
    size_t low = 0, high = structure->branches.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (structure->branches.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < structure->branches.count && structure->branches.items[low].outer_line <= line;
         low++) {
        const Branch *branch = &structure->branches.items[low];
        if (!branch->in_body && branch->has_code && is_news(joined, read, (int)low))
            return (int)low;
    }
    return NO_BRANCH;
}

static bool same_signature(Entity left, const Entity *right) {
    Flags learned = FLAGS_UNION(cuda_space_flags(), FLAGS(FLAG_UNKNOWN_SPACE, FLAG_EXTERN_C,
                                                          FLAG_MANGLED_IN_CXX, FLAG_UNPROTOTYPED));
    left.flags =
        FLAGS_UNION(flags_without(left.flags, learned), flags_among(right->flags, learned));
    left.condition = right->condition;
    return entity_equal(&left, right);
}

static void add_variant(Joiner *joiner, const Joined *joined, Entity entity, int branch) {
    entity.condition = condition_at(joiner, joined->header, branch);
    entity.space = SPACE_VARIANT;
    if (entity.condition)
        add(joiner, joined, &entity);
}

static void add_other(Joiner *joiner, const Joined *joined, const Entity *read, Entity entity) {
    const MapValue *taken = map_find(&joiner->places, place_key(joined, &entity));
    if (taken && taken->number != joiner->attempt_number + 1) {
        Entity *twin = twin_of(joiner, &entity);
        if (!twin)
            return;
        learn(joiner, joined, twin, &entity);
        int inner = new_branch_within(joined, read, entity.line);
        if (inner != NO_BRANCH && !same_signature(entity, twin))
            add_variant(joiner, joined, entity, inner);
        return;
    }
    int branch = structure_branch_at(&joined->header->structure, entity.line);
    Entity *rival = rival_of(joiner, &entity);
    if (rival && rival->kind == entity.kind && rival->file == entity.file)
        learn(joiner, joined, rival, &entity);
    if (!is_news(joined, read, branch) && (read->size || HAS(joined->best_header, UNREADABLE)))
        return;
    if (rival &&
        (rival->file == entity.file || rival->kind != entity.kind || entity.kind == ENTITY_MACRO)) {
        bool completes = entity.kind == ENTITY_FUNCTION && rival->kind == ENTITY_FUNCTION &&
                         HAS(&entity, INLINE) && !HAS(rival, INLINE);
        if (!completes && !HAS(&entity, OPAQUE))
            add_variant(joiner, joined, entity, branch);
        return;
    }
    entity.condition = condition_at(joiner, joined->header, branch);
    add(joiner, joined, &entity);
}

/* Of the default parses in one language only the best counts, since the others are retries. */
static bool adds_to(const Joiner *joiner, const Joined *joined) {
    const Attempt *attempt = joiner->attempt;
    Language language = attempt->batch.configuration.language;
    if (attempt == joined->best || attempt->condition)
        return attempt != joined->best;
    return (joined->best->condition || joined->best->batch.configuration.language != language) &&
           schedule_reading_in(joiner->schedule, joined->header, language).attempt == attempt;
}

static void note_read(Joined *joined, const Entity *read) {
    for (size_t i = 0; read->value && read->value[i]; i++)
        joined->was_read[i] |= read->value[i] != BRANCH_SKIPPED;
}

static void mark_unknown_spaces(const Joiner *joiner, size_t first) {
    if (configuration_is_cuda(&joiner->attempt->batch.configuration))
        return;
    for (size_t i = first; i < joiner->out->entities.count; i++) {
        Entity *entity = &joiner->out->entities.items[i];
        const Joined *joined = map_get(&joiner->headers, entity->file);
        if (joined && joined->header->uses_cuda && entity->space == SPACE_SOURCE &&
            entity_is_function_or_variable(entity))
            flags_set(&entity->flags, FLAG_UNKNOWN_SPACE);
    }
}

static void join_attempt(Joiner *joiner, size_t number, bool as_best) {
    const Attempt *attempt = joiner->attempt = joiner->schedule->attempts.items[number];
    joiner->attempt_number = number;
    joiner->forecast = forecast_new(&joiner->schedule->set, attempt->batch.configuration);
    AUTO(map_free) Map readings = {0};
    FOR_EACH (read, attempt->found.spaces[SPACE_HEADER]) {
        const Joined *joined = map_get(&joiner->headers, read->name);
        if (as_best ? joined->best == attempt : adds_to(joiner, joined))
            map_put(&readings, read->name, read);
    }
    size_t first = joiner->out->entities.count;
    FOR_EACH (entity, attempt->found.spaces[SPACE_SOURCE]) {
        const Entity *read = map_get(&readings, entity->file);
        const Joined *joined = map_get(&joiner->headers, entity->file);
        if (!entity->file && as_best)
            add(joiner, NULL, entity);
        else if (read && as_best)
            add_best(joiner, joined, without_repeat_mark(*entity));
        else if (read)
            add_other(joiner, joined, read, without_repeat_mark(*entity));
    }
    mark_unknown_spaces(joiner, first);
    FOR_EACH (read, attempt->found.spaces[SPACE_HEADER])
        if (map_has(&readings, read->name))
            note_read(map_get(&joiner->headers, read->name), read);
    forecast_free(&joiner->forecast);
}

static void add_header(Joiner *joiner, const Header *header) {
    const Schedule *schedule = joiner->schedule;
    HeaderParse best = schedule_best_reading(schedule, header), usual = best;
    if (best.attempt && best.attempt->condition)
        usual = schedule_reading_in(schedule, header, LANGUAGE_CXX);
    if (!usual.attempt)
        usual = schedule_reading_in(schedule, header, LANGUAGE_C);
    Joined joined = {.header = header,
                     .number = joiner->headers.count,
                     .best = best.attempt,
                     .best_header = best.header,
                     .default_states = !usual.header         ? NULL
                                       : usual.header->value ? usual.header->value
                                                             : "",
                     .was_read = arena_alloc(&joiner->arena, header->structure.branches.count + 1)};
    map_put(&joiner->headers, header->name, arena_copy(&joiner->arena, &joined, sizeof joined));
}

/* 0 if every GPU has the branch, or none does. */
static unsigned least_gpu_for(Forecast *by_gpu, size_t count, const Header *header, int branch) {
    for (size_t i = 0; i < count; i++)
        if (forecast_branch(&by_gpu[i], header, branch, NULL))
            return i ? by_gpu[i].configuration.gpu : 0;
    return 0;
}

static void find_least_gpus(Joiner *joiner) {
    const HeaderSet *set = &joiner->schedule->set;
    AUTO_VEC GpuVec gpus = gpu_thresholds(set);
    AUTO_VEC VEC(Forecast) by_gpu = {0};
    FOR_EACH (gpu, gpus)
        VEC_PUSH(&by_gpu,
                 forecast_new(set, (Configuration){LANGUAGE_CXX, COMPILER_DEVICE, .gpu = *gpu}));
    AUTO(map_free) Map answers = {0};
    FOR_EACH (entity, joiner->out->entities) {
        const Joined *joined = map_get(&joiner->headers, entity->file);
        const Structure *structure = joined ? &joined->header->structure : NULL;
        int branch = joined ? structure_branch_at(structure, entity->line) : NO_BRANCH;
        /* A macro usually has a definition for each range of GPUs. */
        if (branch == NO_BRANCH || (entity->kind == ENTITY_MACRO && !entity->condition))
            continue;
        const Branch *key = &structure->branches.items[branch];
        if (!map_has(&answers, key))
            *map_counter(&answers, key) =
                least_gpu_for(by_gpu.items, by_gpu.count, joined->header, branch);
        entity->least_gpu = (uint32_t)map_number(&answers, key);
    }
    FOR_EACH (forecast, by_gpu)
        forecast_free(forecast);
}

/* For a C header that was not worth a parse as C++. */
static void note_linkage(const Joiner *joiner, Entity *entity) {
    const Joined *joined = map_get(&joiner->headers, entity->file);
    if (entity->kind != ENTITY_FUNCTION || !joined || joined->header->offers_cxx ||
        flags_overlap(entity->flags,
                      FLAGS(FLAG_INLINE, FLAG_EXTERN_C, FLAG_MANGLED_IN_CXX, FLAG_UNREADABLE)) ||
        joined->best->batch.configuration.language != LANGUAGE_C)
        return;
    bool is_plain = joined->header->has_c_linkage ||
                    structure_has_c_linkage_at(&joined->header->structure, entity->line);
    flags_set(&entity->flags, is_plain ? FLAG_EXTERN_C : FLAG_MANGLED_IN_CXX);
}

void join_readings(const Schedule *schedule, Snapshot *joined) {
    Joiner joiner = {.schedule = schedule, .out = joined};
    FOR_EACH (header, schedule->set.headers)
        add_header(&joiner, *header);
    for (size_t i = 0; i < schedule->attempts.count; i++)
        join_attempt(&joiner, i, true);
    for (size_t i = 0; i < schedule->attempts.count; i++)
        join_attempt(&joiner, i, false);
    find_least_gpus(&joiner);
    FOR_EACH (entity, joined->entities) {
        note_linkage(&joiner, entity);
        if (entity->space == SPACE_VARIANT)
            *entity = variant_from_declaration(*entity);
    }
    map_free(&joiner.headers);
    map_free(&joiner.places);
    map_free(&joiner.latest);
    VEC_FREE(&joiner.earlier);
    arena_free(&joiner.arena);
}
