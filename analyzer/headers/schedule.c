/*
 * Headers are parsed in batches, so that what they share is parsed once:
 *
 *   1. for each language, the entries that no other header includes
 *   2. the entries that those did not reach, as through a false #if
 *   3. the headers with errors that a neighbour or the language may have caused: alone where that
 *      is cheap, else together without the rest
 *
 * Then extra_passes.c reads what users can turn on. Batches depend on the headers alone, never on
 * the number of workers.
 */
#include "analyzer/headers/schedule.h"

#include "analyzer/headers/extra_passes.h"
#include "analyzer/headers/extraction.h"
#include "analyzer/headers/parse_cache.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

/* In bytes of the package's own source. Only quick parses get repairs and lone retries. */
enum { CHEAP_SIZE = 6 << 20, LONE_RETRY_BUDGET = 24 << 20, LEAST_LONE_SIZE = 256 << 10 };

/* Smaller sets parse about as fast as the cache would answer, unless they use the C++ library. */
enum { LEAST_CACHED_SIZE = 512 << 10 };

/* The extra cost of a C++ header, which pulls in the standard library. */
enum { STANDARD_LIBRARY_SIZE = 2 << 20 };

static Language schedule_language_of(const Schedule *schedule, const Header *header) {
    if (schedule->forced)
        return schedule->forced;
    return header->needs_cxx || schedule->all_are_cxx ? LANGUAGE_CXX : LANGUAGE_C;
}

const Entity *attempt_header(const Attempt *attempt, const Header *header) {
    return snapshot_find(&attempt->found, SPACE_HEADER, header->name, NULL);
}

HeaderParse schedule_reading_in(const Schedule *schedule, const Header *header, Language language) {
    FOR_EACH (attempt, schedule->attempts)
        if ((*attempt)->batch.configuration.language == language && !(*attempt)->condition &&
            attempt_header(*attempt, header))
            return (HeaderParse){*attempt, attempt_header(*attempt, header)};
    return (HeaderParse){0};
}

HeaderParse schedule_best_reading(const Schedule *schedule, const Header *header) {
    HeaderParse best =
        schedule_reading_in(schedule, header, schedule_language_of(schedule, header));
    FOR_EACH (attempt, schedule->attempts) {
        const Entity *read = attempt_header(*attempt, header);
        const Configuration *configuration = &(*attempt)->batch.configuration;
        if (!read)
            continue;
        /* A GPU's pass stands for the header only if nothing else compiles it. */
        bool is_special = (configuration->gpu && read->size) || configuration->features.count ||
                          map_has(&(*attempt)->batch.read_elsewhere, header);
        if (!best.header || (!is_special && read->size < best.header->size))
            best = (HeaderParse){*attempt, read};
    }
    return best;
}

static size_t add_reach(const Header *header, Map *reached, unsigned depth) {
    if (depth > LONGEST_CHAIN || !map_add(reached, header))
        return 0;
    size_t size = header->size;
    FOR_EACH (include, header->includes)
        if (include->target)
            size += add_reach(include->target, reached, depth + 1);
    return size;
}

static size_t size_with_includes(const HeaderVec *headers) {
    AUTO(map_free) Map reached = {0};
    size_t size = 0;
    FOR_EACH (header, *headers)
        size += add_reach(*header, &reached, 0);
    return size;
}

bool is_worth_caching(const HeaderSet *set) {
    FOR_EACH (header, set->headers)
        FOR_EACH (include, (*header)->includes)
            if (!include->target && !*path_extension(include->spelling))
                return true;
    return size_with_includes(&set->headers) > LEAST_CACHED_SIZE;
}

Attempt *schedule_add(Schedule *schedule, Configuration configuration, HeaderVec headers,
                      TaskVec *tasks) {
    if (!headers.count)
        return NULL;
    Attempt *attempt = memory_zeroed(1, sizeof *attempt);
    attempt->batch = (Batch){.set = &schedule->set,
                             .arguments = &schedule->arguments.list,
                             .configuration = configuration,
                             .headers = headers,
                             .may_repair = size_with_includes(&headers) <= CHEAP_SIZE};
    VEC_PUSH(&schedule->attempts, attempt);
    Str label = str_format("parsing %s%s", headers.items[0]->name,
                           headers.count > 1 ? str_format(" and %zu more", headers.count - 1) : "");
    VEC_PUSH(tasks, (Task){label, extract_batch, &attempt->batch, &attempt->found,
                           &attempt->failure, NULL});
    return attempt;
}

static void add_attempt(Schedule *schedule, Language language, HeaderVec headers, TaskVec *tasks) {
    if (headers.count == 1)
        map_add(&schedule->tried_alone[language], headers.items[0]);
    Attempt *attempt = schedule_add(
        schedule, (Configuration){language, .standard = schedule->standard}, headers, tasks);
    if (attempt && language == LANGUAGE_CXX && schedule->round < 3)
        FOR_EACH (header, schedule->set.headers)
            if ((*header)->is_entry && schedule_language_of(schedule, *header) == LANGUAGE_C)
                map_add(&attempt->batch.read_elsewhere, *header);
}

static bool is_read_as(const Schedule *schedule, const Header *header, Language language) {
    Language own = schedule_language_of(schedule, header);
    return own == language || (language == LANGUAGE_CXX && header->offers_cxx && !schedule->forced);
}

/* Early headers suffer least from the others' errors. So headers that lack a dependency go last,
 * after the private ones. In C++, where `using namespace` leaks, umbrella headers go first. */
static int compare_for_cxx(const void *left_slot, const void *right_slot) {
    const Header *left = *(Header *const *)left_slot, *right = *(Header *const *)right_slot;
    int order = ORDER_OF(left->lacks_dependency, right->lacks_dependency);
    order = order ? order : ORDER_OF(header_is_for_users(right), header_is_for_users(left));
    order = order ? order : ORDER_OF(right->weight, left->weight);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_for_c(const void *left_slot, const void *right_slot) {
    const Header *left = *(Header *const *)left_slot, *right = *(Header *const *)right_slot;
    int order = ORDER_OF(header_is_for_users(right), header_is_for_users(left));
    return order ? order : strcmp(left->name, right->name);
}

static bool is_read(const Schedule *schedule, const Header *header) {
    HeaderParse best = schedule_best_reading(schedule, header);
    return best.header && !map_has(&best.attempt->batch.read_elsewhere, header);
}

void schedule_sort(HeaderVec *headers, Language language) {
    VEC_SORT(headers, language == LANGUAGE_CXX ? compare_for_cxx : compare_for_c);
}

static void plan_batch(Schedule *schedule, Language language, TaskVec *tasks) {
    AUTO(map_free) Map included = {0};
    FOR_EACH (header, schedule->set.headers)
        if (schedule->round == 1 && is_read_as(schedule, *header, language))
            FOR_EACH (include, (*header)->includes)
                if (include->target && include->target != *header &&
                    include->target->lacks_dependency >= (*header)->lacks_dependency)
                    map_add(&included, include->target);
    HeaderVec headers = {0};
    FOR_EACH (header, schedule->set.headers)
        if ((*header)->is_entry && is_read_as(schedule, *header, language) &&
            !map_has(&included, *header) && !map_has(&schedule->tried_alone[language], *header) &&
            !is_read(schedule, *header))
            VEC_PUSH(&headers, *header);
    schedule_sort(&headers, language);
    /* If a second round would be expensive, append the guarded headers that the first may not
     * reach. */
    if (size_with_includes(&headers) > CHEAP_SIZE)
        FOR_EACH (header, schedule->set.headers)
            if ((*header)->is_entry && (*header)->is_guarded && map_has(&included, *header) &&
                is_read_as(schedule, *header, language))
                VEC_PUSH(&headers, *header);
    add_attempt(schedule, language, headers, tasks);
}

/* Schedules the header on its own. Returns false if that would exceed the remaining budget. */
static bool retry_alone(Schedule *schedule, Header *header, Language language, size_t *budget,
                        TaskVec *tasks) {
    if (map_has(&schedule->tried_alone[language], header))
        return true;
    HeaderVec alone = {&header, 1, 1};
    size_t cost =
        size_with_includes(&alone) +
        (language == LANGUAGE_CXX && header->needs_cxx ? STANDARD_LIBRARY_SIZE : LEAST_LONE_SIZE);
    if (cost > *budget)
        return false;
    *budget -= cost;
    alone = (HeaderVec){0};
    VEC_PUSH(&alone, header);
    add_attempt(schedule, language, alone, tasks);
    return true;
}

static bool is_clash(const Entity *read) {
    return !read || strstr(read->note, "redefinition") || strstr(read->note, "conflicting") ||
           strstr(read->note, "redeclar") || strstr(read->note, "ambiguous") ||
           strstr(read->note, " both ");
}

static void plan_retries(Schedule *schedule, TaskVec *tasks) {
    size_t budget = schedule->is_large ? 0 : LONE_RETRY_BUDGET;
    HeaderVec together[LANGUAGE_CXX + 1] = {{0}};
    FOR_EACH (slot, schedule->set.headers) {
        Header *header = *slot;
        const Entity *read = schedule_best_reading(schedule, header).header;
        bool may_need_nvcc = header->uses_cuda && schedule->forced != LANGUAGE_C;
        if (!header->is_entry || (read && (!read->size || header->lacks_dependency ||
                                           (may_need_nvcc && !is_clash(read)))))
            continue;
        Language own = schedule_language_of(schedule, header);
        bool may_be_other = read && !schedule->forced && !header->needs_cxx &&
                            !strstr(read->note, "file not found");
        if ((is_clash(read) || may_be_other) &&
            !retry_alone(schedule, header, own, &budget, tasks) && is_clash(read))
            VEC_PUSH(&together[own], header);
        if (may_be_other) /* overloads clash in C */
            retry_alone(schedule, header, own == LANGUAGE_C ? LANGUAGE_CXX : LANGUAGE_C, &budget,
                        tasks);
    }
    add_attempt(schedule, LANGUAGE_CXX, together[LANGUAGE_CXX], tasks);
    add_attempt(schedule, LANGUAGE_C, together[LANGUAGE_C], tasks);
}

/* Bisects each batch that crashed or hung, so that in the end only one header is lost. */
static void split_failures(Schedule *schedule, TaskVec *tasks) {
    enum { MOST_SPLITS = 32 };
    for (size_t count = schedule->attempts.count; schedule->checked < count; schedule->checked++) {
        const Attempt *attempt = schedule->attempts.items[schedule->checked];
        const HeaderVec *headers = &attempt->batch.headers;
        if (!attempt->failure || attempt->condition || headers->count < 2 ||
            schedule->splits++ >= MOST_SPLITS)
            continue;
        HeaderVec halves[2] = {{0}};
        for (size_t i = 0; i < headers->count; i++)
            VEC_PUSH(&halves[2 * i >= headers->count], headers->items[i]);
        add_attempt(schedule, attempt->batch.configuration.language, halves[0], tasks);
        add_attempt(schedule, attempt->batch.configuration.language, halves[1], tasks);
    }
}

static Str standard_for(const Schedule *schedule) {
    FOR_EACH (header, schedule->set.headers)
        if ((*header)->needs_cxx20 && header_is_for_users(*header) && !schedule->arguments.standard)
            return str_intern("gnu++20");
    return schedule->arguments.standard;
}

void schedule_plan(Schedule *schedule, TaskVec *tasks) {
    size_t before = tasks->count;
    if (!schedule->round) {
        schedule->is_large = size_with_includes(&schedule->set.headers) > CHEAP_SIZE;
        schedule->standard = standard_for(schedule);
    }
    split_failures(schedule, tasks);
    while (tasks->count == before && schedule->round < 3) {
        if (++schedule->round == 3) {
            plan_retries(schedule, tasks);
        } else {
            plan_batch(schedule, LANGUAGE_CXX, tasks);
            plan_batch(schedule, LANGUAGE_C, tasks);
        }
    }
    if (tasks->count == before)
        plan_extra_passes(schedule, tasks);
    for (size_t i = before; schedule->cache && i < tasks->count; i++)
        tasks->items[i].cache =
            parse_cache_enrol(schedule->cache, (Batch *)tasks->items[i].context);
}

void schedule_free(Schedule *schedule) {
    FOR_EACH (attempt, schedule->attempts) {
        VEC_FREE(&(*attempt)->batch.headers);
        map_free(&(*attempt)->batch.ignored);
        map_free(&(*attempt)->batch.read_elsewhere);
        snapshot_free(&(*attempt)->found);
        free(*attempt);
    }
    VEC_FREE(&schedule->attempts);
    VEC_FREE(&schedule->arguments.list);
    map_free(&schedule->tried_alone[LANGUAGE_C]);
    map_free(&schedule->tried_alone[LANGUAGE_CXX]);
    for (size_t i = 0; i < COUNT_OF(schedule->tried); i++)
        map_free(&schedule->tried[i]);
    parse_cache_free(schedule->cache);
    header_set_free(&schedule->set);
}
