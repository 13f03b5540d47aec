/* Each pass aims at the branches that no parse has read yet, and includes only the headers that
 * lead to them. The list of passes is fixed, so their number does not grow with the macros. */
#include "analyzer/headers/extra_passes.h"

#include "analyzer/headers/branch_states.h"
#include "analyzer/headers/placement.h"
#include "signatures/model/conditions.h"

#include <stdlib.h>
#include <string.h>

enum { LOWEST_GPU = 100, HIGHEST_GPU = 9990, USUAL_GPU = 900, MOST_GPUS = 32, MOST_SWITCHES = 4 };

/* Each trial of a feature defines all the others again. This allows for some 2,000 in one set. */
enum { MOST_TRIED_DEFINITIONS = 1 << 21 };

enum { SMALL_SET = 2 << 20 /* bytes */, MANY_CXX_HEADERS = 100 };

/* A branch that holds something, and that no parse has read. */
typedef struct Target {
    Header *header;
    int index;
    Language language; /* in which its header is read */
} Target;

typedef VEC(Target) Targets;

typedef struct Planner {
    Schedule *schedule;
    TaskVec *tasks;
    bool wants_macros; /* a branch with nothing but macros is worth a pass */
    bool is_costly;    /* parsing all of the set takes seconds */
    Targets unread;
    Map seen; /* the headers that some parse has read */
} Planner;

static const Branch *branch_of(const Target *target) {
    return &target->header->structure.branches.items[target->index];
}

static void find_unread(Planner *planner, Header *header) {
    AUTO_VEC StrVec states = {0};
    FOR_EACH (attempt, planner->schedule->attempts) {
        const Entity *read = attempt_header(*attempt, header);
        if (read)
            map_add(&planner->seen, header);
        if (read && read->value)
            VEC_PUSH(&states, read->value);
    }
    if (!states.count || header->is_private)
        return;
    Language language =
        schedule_best_reading(planner->schedule, header).attempt->batch.configuration.language;
    for (int i = 0; i < (int)header->structure.branches.count; i++) {
        const Branch *branch = &header->structure.branches.items[i];
        bool is_unread = !branch->in_body && !branch->has_error &&
                         (branch->has_code || branch->has_include ||
                          (branch->has_directive && planner->wants_macros));
        FOR_EACH (state, states)
            is_unread &= (*state)[i] == BRANCH_SKIPPED;
        if (is_unread)
            VEC_PUSH(&planner->unread, (Target){header, i, language});
    }
}

/* How a pass gets to the headers that it wants. */
typedef struct Routes {
    Map includers;   /* header -> the one through which to include it */
    Map device_only; /* headers that others include only in the device's pass */
} Routes;

static void routes_free(Routes *routes) {
    map_free(&routes->includers);
    map_free(&routes->device_only);
}

/* Of the includes that the configuration may follow, takes the one that brings the least with it.
 */
static void find_routes(const HeaderSet *set, Configuration configuration, Routes *routes) {
    AUTO(forecast_free) Forecast forecast = forecast_new(set, configuration);
    AUTO(forecast_free)
    Forecast device =
        forecast_new(set, (Configuration){LANGUAGE_CXX, COMPILER_DEVICE, .gpu = USUAL_GPU});
    FOR_EACH (header, set->headers) {
        FOR_EACH (include, (*header)->includes) {
            const Header *rival = map_get(&routes->includers, include->target);
            if (!include->target || include->target == *header ||
                (rival && rival->weight <= (*header)->weight) ||
                (configuration.language == LANGUAGE_C && (*header)->needs_cxx))
                continue;
            if (!include->conditional || forecast_branch(&forecast, *header, include->branch, NULL))
                map_put(&routes->includers, include->target, *header);
            else if (configuration.compiler == COMPILER_NVCC &&
                     forecast_branch(&device, *header, include->branch, NULL))
                map_add(&routes->device_only, include->target);
        }
    }
}

/* Many headers compile only as part of another. In a costly set that takes too long, so a
 * header with a public name is taken to stand alone. */
static Header *entry_for(const Planner *planner, const Routes *routes, Header *header) {
    enum { HIGHEST_CLIMB = 32 };
    for (int step = 0; step < HIGHEST_CLIMB; step++) {
        Header *includer = map_get(&routes->includers, header);
        bool stands_alone = !looks_internal(header->name) && header->is_guarded;
        if (!includer || (stands_alone && planner->is_costly))
            break;
        header = includer;
    }
    return header;
}

static HeaderVec headers_for(const Planner *planner, Configuration configuration,
                             const HeaderVec *wanted) {
    AUTO(routes_free) Routes routes = {0};
    find_routes(&planner->schedule->set, configuration, &routes);
    AUTO(map_free) Map listed = {0};
    HeaderVec headers = {0};
    FOR_EACH (header, *wanted) {
        Header *entry = entry_for(planner, &routes, *header);
        if (!map_has(&routes.device_only, entry) && map_add(&listed, entry))
            VEC_PUSH(&headers, entry);
    }
    schedule_sort(&headers, configuration.language);
    /* In case the forecast was wrong. A guard makes this harmless if it was right. */
    FOR_EACH (header, *wanted)
        if ((*header)->is_guarded && (*header)->is_entry &&
            !map_has(&routes.device_only, *header) && map_add(&listed, *header))
            VEC_PUSH(&headers, *header);
    return headers;
}

static void add_pass(Planner *planner, Configuration configuration, const HeaderVec *wanted,
                     const char *condition) {
    Schedule *schedule = planner->schedule;
    Attempt *attempt =
        wanted->count ? schedule_add(schedule, configuration,
                                     headers_for(planner, configuration, wanted), planner->tasks)
                      : NULL;
    if (!attempt)
        return;
    attempt->condition = str_intern(condition);
    AUTO(map_free) Map is_wanted = {0};
    FOR_EACH (header, *wanted)
        map_add(&is_wanted, *header);
    AUTO(forecast_free) Forecast forecast = forecast_new(&schedule->set, configuration);
    FOR_EACH (target, planner->unread)
        if (!map_has(&is_wanted, target->header) &&
            forecast_branch(&forecast, target->header, target->index, NULL) == CHANCE_SURE)
            map_add(&is_wanted, target->header);
    FOR_EACH (header, schedule->set.headers) {
        const Entity *best = schedule_best_reading(schedule, *header).header;
        bool may_compile_now = best && HAS(best, UNREADABLE) && configuration.gpu;
        if (best && !map_has(&is_wanted, *header) && !may_compile_now)
            map_add(&attempt->batch.ignored, *header);
        if (best && !HAS(best, UNREADABLE))
            map_add(&attempt->batch.read_elsewhere, *header);
    }
}

static Configuration configuration_for(const Planner *planner, Language language,
                                       Compiler compiler) {
    Str standard = compiler == COMPILER_NEWER ? str_intern("gnu++2b") : planner->schedule->standard;
    return (Configuration){language, compiler, .standard = standard};
}

/* Appends the header of each unread branch that `configuration` makes likelier than `before`
 * does. */
static void list_reached(const Planner *planner, Configuration configuration, Configuration before,
                         HeaderVec *wanted) {
    AUTO(forecast_free) Forecast with = forecast_new(&planner->schedule->set, configuration);
    AUTO(forecast_free) Forecast without = forecast_new(&planner->schedule->set, before);
    FOR_EACH (target, planner->unread) {
        Chance chance = forecast_branch(&with, target->header, target->index, NULL);
        if (chance && chance > forecast_branch(&without, target->header, target->index, NULL))
            VEC_PUSH(wanted, target->header);
    }
}

static const Entity *failed_reading(const Planner *planner, const Header *header) {
    HeaderParse best = schedule_best_reading(planner->schedule, header);
    bool is_cxx = best.header && best.attempt->batch.configuration.language == LANGUAGE_CXX;
    return is_cxx && HAS(best.header, UNREADABLE) && !header->is_private ? best.header : NULL;
}

static void plan_host(Planner *planner) {
    Configuration nvcc = configuration_for(planner, LANGUAGE_CXX, COMPILER_NVCC);
    AUTO_VEC HeaderVec wanted = {0};
    list_reached(planner, nvcc, configuration_for(planner, LANGUAGE_CXX, COMPILER_PLAIN), &wanted);
    FOR_EACH (header, planner->schedule->set.headers)
        if ((*header)->uses_cuda && !(*header)->is_private && map_has(&planner->seen, *header))
            VEC_PUSH(&wanted, *header);
    /* A header that failed may only lack what nvcc includes, or what its neighbours hide. */
    if (wanted.count && !planner->schedule->is_large)
        FOR_EACH (header, planner->schedule->set.headers)
            if (failed_reading(planner, *header))
                VEC_PUSH(&wanted, *header);
    add_pass(planner, nvcc, &wanted, CONDITION_NVCC);
}

static int compare_numbers(const void *left, const void *right) {
    return ORDER_OF(*(const unsigned *)left, *(const unsigned *)right);
}

static void add_thresholds(CWordList condition, Map *known, GpuVec *gpus) {
    bool is_about_gpu = false;
    FOR_EACH (word, condition)
        is_about_gpu |= strstr(word->text, "ARCH") != NULL;
    for (size_t i = 0; is_about_gpu && i < condition.count; i++) {
        Str text = condition.items[i].text;
        unsigned long number = starts_with(text, "__CUDA_ARCH_FEAT_SM")
                                   ? 10 * strtoul(text + strlen("__CUDA_ARCH_FEAT_SM"), NULL, 10)
                                   : strtoul(text, NULL, 10);
        number += i && word_in(condition.items[i - 1].text, "> <=") ? 10 : 0;
        if (number >= LOWEST_GPU && number <= HIGHEST_GPU && number % 10 == 0 &&
            gpus->count < MOST_GPUS && !map_slot(known, number)->number++)
            VEC_PUSH(gpus, (unsigned)number);
    }
}

GpuVec gpu_thresholds(const HeaderSet *set) {
    GpuVec gpus = {0};
    AUTO(map_free) Map known = {0};
    VEC_PUSH(&gpus, LOWEST_GPU);
    VEC_PUSH(&gpus, USUAL_GPU);
    FOR_EACH (gpu, gpus)
        map_slot(&known, *gpu)->number++;
    FOR_EACH (header, set->headers)
        FOR_EACH (branch, (*header)->structure.branches)
            if (!branch->in_body)
                add_thresholds(branch->condition, &known, &gpus);
    VEC_SORT(&gpus, compare_numbers);
    return gpus;
}

static bool was_tried(const Planner *planner, unsigned gpu) {
    FOR_EACH (attempt, planner->schedule->attempts)
        if ((*attempt)->batch.configuration.gpu == gpu)
            return true;
    return false;
}

/* Picks the GPU that reads the most, and the newest of equals. */
static void plan_device(Planner *planner) {
    Configuration host = configuration_for(planner, LANGUAGE_CXX, COMPILER_NVCC);
    Configuration device = configuration_for(planner, LANGUAGE_CXX, COMPILER_DEVICE), best = device;
    AUTO_VEC GpuVec gpus = gpu_thresholds(&planner->schedule->set);
    AUTO_VEC HeaderVec most = {0};
    FOR_EACH (gpu, gpus) {
        AUTO_VEC HeaderVec wanted = {0};
        device.gpu = *gpu;
        if (!was_tried(planner, *gpu))
            list_reached(planner, device, host, &wanted);
        if (wanted.count < most.count)
            continue;
        best = device;
        HeaderVec fewer = most;
        most = wanted;
        wanted = fewer;
    }
    add_pass(planner, best, &most, CONDITION_DEVICE);
}

/* C++17 removed dynamic exception specifications and `register`. */
static bool needs_older_standard(const Entity *failed) {
    return strstr(failed->note, "C++17 does not allow") != NULL;
}

static void plan_standards(Planner *planner) {
    Configuration usual = configuration_for(planner, LANGUAGE_CXX, COMPILER_PLAIN), older = usual;
    Configuration newer = configuration_for(planner, LANGUAGE_CXX, COMPILER_NEWER);
    if (planner->schedule->arguments.standard)
        return;
    AUTO_VEC HeaderVec for_newer = {0};
    AUTO_VEC HeaderVec for_older = {0};
    list_reached(planner, newer, usual, &for_newer);
    FOR_EACH (header, planner->schedule->set.headers) {
        const Entity *failed = failed_reading(planner, *header);
        if (failed && needs_older_standard(failed))
            VEC_PUSH(&for_older, *header);
        else if (failed && !(*header)->lacks_dependency && !(*header)->uses_cuda &&
                 (!planner->schedule->is_large || (*header)->needs_cxx20))
            VEC_PUSH(&for_newer, *header);
    }
    older.standard = str_intern("gnu++14");
    add_pass(planner, newer, &for_newer, CONDITION_NEWER_CXX);
    add_pass(planner, older, &for_older, CONDITION_CXX " < 201703L");
}

/* A set of features that grows for as long as it turns off no branch that it has turned on. */
typedef struct FeatureSet {
    Forecast forecast;
    StrVec features;
    Map settled; /* macros that a chosen branch needs as they are */
    size_t tried_definitions;
} FeatureSet;

static void feature_set_free(FeatureSet *set) {
    forecast_free(&set->forecast);
    VEC_FREE(&set->features);
    map_free(&set->settled);
}

static Chance chance_with(FeatureSet *set, const Target *target, StrVec *switches) {
    set->tried_definitions += set->features.count;
    forecast_free(&set->forecast);
    set->forecast.configuration.features = LIST_OF(set->features);
    return forecast_branch(&set->forecast, target->header, target->index, switches);
}

/* For a level, as in `#if FOO_API >= 3`: tries each number of the condition, and the next. */
static bool turn_up(FeatureSet *set, const Target *target, Str name) {
    FOR_EACH (word, branch_of(target)->condition) {
        for (unsigned step = 0; is_digit(*word->text) && step < 2; step++) {
            VEC_PUSH(&set->features,
                     str_format("%s=%lu", name, strtoul(word->text, NULL, 0) + step));
            if (chance_with(set, target, NULL))
                return true;
            set->features.count--;
        }
    }
    return false;
}

/* Tries the subsets of the branch's first few switches. */
static bool turn_on(FeatureSet *set, const Target *target, const StrVec *switches) {
    AUTO_VEC StrVec open = {0};
    FOR_EACH (name, *switches)
        if (!map_has(&set->settled, *name) && open.count < MOST_SWITCHES &&
            !str_vec_contains(&open, *name))
            VEC_PUSH(&open, *name);
    if (!open.count || set->tried_definitions > MOST_TRIED_DEFINITIONS)
        return false;
    size_t before = set->features.count;
    for (unsigned subset = 1; subset < 1U << open.count; subset++) {
        for (size_t i = 0; i < open.count; i++)
            if (subset & 1U << i)
                VEC_PUSH(&set->features, str_format("%s=1", open.items[i]));
        if (chance_with(set, target, NULL))
            return true;
        set->features.count = before;
    }
    if (open.count == 1 && turn_up(set, target, open.items[0]))
        return true;
    chance_with(set, target, NULL);
    return false;
}

static void choose_features(Planner *planner, FeatureSet *set, bool with_code, HeaderVec *wanted) {
    Configuration plain = set->forecast.configuration;
    plain.features = (StrList){0};
    AUTO(forecast_free) Forecast without = forecast_new(set->forecast.set, plain);
    Map *tried = &planner->schedule->tried[plain.compiler];
    FOR_EACH (target, planner->unread) {
        bool fits = configuration_is_cuda(&plain) ? target->header->uses_cuda
                    : plain.language == LANGUAGE_C
                        ? target->language == LANGUAGE_C
                        : target->language == LANGUAGE_CXX || target->header->offers_cxx;
        if (!fits || branch_of(target)->has_code != with_code ||
            map_has(tried, branch_of(target)) ||
            forecast_branch(&without, target->header, target->index, NULL))
            continue;
        AUTO_VEC StrVec switches = {0};
        if (!forecast_branch(&set->forecast, target->header, target->index, &switches) &&
            !turn_on(set, target, &switches))
            continue;
        FOR_EACH (name, switches)
            map_add(&set->settled, *name);
        map_add(tried, branch_of(target));
        VEC_PUSH(wanted, target->header);
    }
}

/* Starts from what the package exports, and gives branches with code the first choice. */
static void plan_features_for(Planner *planner, Language language, Compiler compiler) {
    HeaderSet *headers = &planner->schedule->set;
    AUTO(feature_set_free)
    FeatureSet set = {.forecast =
                          forecast_new(headers, configuration_for(planner, language, compiler))};
    FOR_EACH (definition, headers->exported_definitions) {
        VEC_PUSH(&set.features, *definition);
        map_add(&set.settled, str_before(*definition, "="));
    }
    set.forecast.configuration.features = LIST_OF(set.features);
    AUTO_VEC HeaderVec wanted = {0};
    choose_features(planner, &set, true, &wanted);
    choose_features(planner, &set, false, &wanted);
    Configuration configuration = set.forecast.configuration;
    configuration.features = str_vec_keep(&set.features, &headers->arena);
    add_pass(planner, configuration, &wanted, CONDITION_UNNAMED);
}

static void plan_c_features(Planner *planner) {
    plan_features_for(planner, LANGUAGE_C, COMPILER_PLAIN);
}

static void plan_cxx_features(Planner *planner) {
    plan_features_for(planner, LANGUAGE_CXX, COMPILER_PLAIN);
}

static void plan_cuda_features(Planner *planner) {
    plan_features_for(planner, LANGUAGE_CXX, COMPILER_NVCC);
}

static const struct {
    void (*plan)(Planner *);
    bool is_cxx, is_repeat; /* costly sets skip the repeats */
} passes[] = {
    {plan_host, true, false},         {plan_device, true, false},
    {plan_device, true, true},        {plan_device, true, true},
    {plan_device, true, true},        {plan_device, true, true},
    {plan_standards, true, false},    {plan_c_features, false, false},
    {plan_cxx_features, true, false}, {plan_cuda_features, true, false},
    {plan_c_features, false, true},   {plan_cxx_features, true, true},
};

void plan_extra_passes(Schedule *schedule, TaskVec *tasks) {
    if (schedule->step == COUNT_OF(passes))
        return;
    Planner planner = {.schedule = schedule, .tasks = tasks};
    size_t size = 0, cxx_headers = 0;
    FOR_EACH (header, schedule->set.headers) {
        size += (*header)->size;
        cxx_headers += (*header)->needs_cxx;
    }
    planner.is_costly = schedule->is_large || cxx_headers > MANY_CXX_HEADERS;
    planner.wants_macros = size <= SMALL_SET && !planner.is_costly;
    FOR_EACH (header, schedule->set.headers)
        find_unread(&planner, *header);
    for (size_t before = tasks->count; tasks->count == before && schedule->step < COUNT_OF(passes);
         schedule->step++)
        if (!(passes[schedule->step].is_cxx && schedule->forced == LANGUAGE_C) &&
            !(passes[schedule->step].is_repeat && planner.is_costly))
            passes[schedule->step].plan(&planner);
    VEC_FREE(&planner.unread);
    map_free(&planner.seen);
}
