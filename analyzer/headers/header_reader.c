/*
 * Headers are parsed in batches, so that what they share is parsed once:
 *
 *   1. for each language, the entries that no other header includes
 *   2. the entries that those did not reach, as through a false #if
 *   3. alone, each header that had errors which a neighbour or the language may have caused
 *
 * A header may be read several times. Its reading with the fewest errors counts.
 */
#include "analyzer/headers/header_reader.h"

#include "analyzer/headers/compiler_arguments.h"
#include "analyzer/headers/extraction.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RETRIES = 64 };

typedef struct Attempt {
    Batch batch;
    Snapshot found;
    Error *failure;
} Attempt;

typedef struct Reading {
    const Attempt *attempt;
    const Entity *header; /* in the attempt's result */
} Reading;

struct HeaderReader {
    HeaderSet set;
    CompilerArguments arguments;
    Language language;
    Str parser;
    VEC(Attempt *) attempts;
    Map tried[LANGUAGE_CXX + 1]; /* headers that were a batch of their own */
    int round;
};

Error *header_reader_new(const Inventory *inventory, const HeaderOptions *options,
                         Snapshot *release, HeaderReader **out) {
    HeaderReader *reader = memory_zeroed(1, sizeof *reader);
    LibclangInfo libclang = {0};
    Error *error = header_set_build(&reader->set, inventory, options, release);
    if (!error && reader->set.headers.count) {
        Error *missing = libclang_load(&libclang);
        if (missing)
            snapshot_add_gap(
                release, EVIDENCE_HEADERS, str_intern("libclang"),
                str_format("headers need it; install libclang-dev (%s)", missing->message));
        else
            error = compiler_arguments_build(&reader->arguments, &reader->set, options, libclang);
    }
    reader->language = options->language;
    if (!reader->language && options->standard)
        reader->language = strstr(options->standard, "++") ? LANGUAGE_CXX : LANGUAGE_AUTO;
    reader->parser = libclang.version;
    if (error || !libclang.version)
        header_reader_free(reader);
    else
        *out = reader;
    return error;
}

static Language language_of(const HeaderReader *reader, const Header *header) {
    return reader->language ? reader->language : header->needs_cxx ? LANGUAGE_CXX : LANGUAGE_C;
}

static Reading best_reading(const HeaderReader *reader, const Header *header) {
    Reading best = {0};
    FOR_EACH (attempt, reader->attempts) {
        const Entity *read = snapshot_find(&(*attempt)->found, SPACE_HEADER, header->name, NULL);
        /* A C header's declarations come from C where they can, whoever includes it. */
        bool native = (*attempt)->batch.language == language_of(reader, header);
        if (read && (!best.header || read->size < best.header->size ||
                     (read->size == best.header->size && native &&
                      best.attempt->batch.language != language_of(reader, header))))
            best = (Reading){*attempt, read};
    }
    return best;
}

static void add_attempt(HeaderReader *reader, Language language, HeaderVec headers,
                        TaskVec *tasks) {
    if (!headers.count)
        return;
    Attempt *attempt = memory_zeroed(1, sizeof *attempt);
    attempt->batch = (Batch){&reader->set, &reader->arguments.list, reader->arguments.standard,
                             language, headers};
    VEC_PUSH(&reader->attempts, attempt);
    if (headers.count == 1)
        map_add(&reader->tried[language], headers.items[0]);
    Str label = str_format("parsing %s%s", headers.items[0]->name,
                           headers.count > 1 ? str_format(" and %zu more", headers.count - 1) : "");
    VEC_PUSH(tasks,
             (Task){label, extract_batch, &attempt->batch, &attempt->found, &attempt->failure});
}

static bool was_read_in(const HeaderReader *reader, const Header *header, Language language) {
    FOR_EACH (attempt, reader->attempts)
        if ((*attempt)->batch.language == language &&
            snapshot_find(&(*attempt)->found, SPACE_HEADER, header->name, NULL))
            return true;
    return false;
}

static void list_included(const HeaderReader *reader, Language language, Map *included) {
    FOR_EACH (header, reader->set.headers)
        if (language_of(reader, *header) == language)
            FOR_EACH (include, (*header)->includes)
                if (include->target && include->target != *header)
                    map_add(included, include->target);
}

static void plan_batch(HeaderReader *reader, Language language, TaskVec *tasks) {
    AUTO(map_free) Map included = {0};
    if (reader->round == 1)
        list_included(reader, language, &included);
    HeaderVec headers = {0};
    /* Private headers go last, where what they define cannot alter the public ones. */
    for (int is_private = 0; is_private <= 1; is_private++)
        FOR_EACH (header, reader->set.headers)
            if ((*header)->is_entry && header_is_for_users(*header) != is_private &&
                language_of(reader, *header) == language && !map_has(&included, *header) &&
                !was_read_in(reader, *header, language) &&
                !(reader->round > 1 && best_reading(reader, *header).header))
                VEC_PUSH(&headers, *header);
    add_attempt(reader, language, headers, tasks);
}

static void retry_alone(HeaderReader *reader, Header *header, Language language, TaskVec *tasks) {
    HeaderVec alone = {0};
    if (!map_has(&reader->tried[language], header))
        VEC_PUSH(&alone, header);
    add_attempt(reader, language, alone, tasks);
}

/* No other way of parsing cures a missing file, or a header that says it is not to be used. */
static bool is_hopeless(const Entity *read) {
    return read->note && read->size == 1 && strstr(read->note, "file not found");
}

static void plan_retries(HeaderReader *reader, TaskVec *tasks) {
    size_t retries = 0;
    FOR_EACH (slot, reader->set.headers) {
        Header *header = *slot;
        const Entity *read = best_reading(reader, header).header;
        if (!header->is_entry || (read && (!read->size || is_hopeless(read))) ||
            retries++ >= MOST_RETRIES)
            continue;
        bool clashes = !read || strstr(read->note, "redefinition") ||
                       strstr(read->note, "conflicting") || strstr(read->note, "redeclar");
        bool may_be_cxx = read && !reader->language && !header->needs_cxx &&
                          !strstr(read->note, "file not found");
        if (clashes || may_be_cxx)
            retry_alone(reader, header, language_of(reader, header), tasks);
        if (may_be_cxx && !clashes)
            retry_alone(reader, header, LANGUAGE_CXX, tasks);
    }
}

void header_reader_plan(HeaderReader *reader, TaskVec *tasks) {
    for (size_t before = tasks->count; tasks->count == before && reader->round < 3;) {
        if (++reader->round == 3) {
            plan_retries(reader, tasks);
        } else {
            plan_batch(reader, LANGUAGE_CXX, tasks);
            plan_batch(reader, LANGUAGE_C, tasks);
        }
    }
}

static Str why_unread(const HeaderReader *reader, const Header *header) {
    Str reason = NULL;
    FOR_EACH (attempt, reader->attempts)
        FOR_EACH (member, (*attempt)->batch.headers)
            if (*member == header && (*attempt)->failure)
                reason = (*attempt)->failure->message;
    return reason;
}

static void add_header(const HeaderReader *reader, const Header *header, const Entity *read,
                       const StrVec *repeats, Snapshot *release) {
    AUTO_VEC MemberVec members = {0};
    AUTO_VEC StrVec includes = {0};
    FOR_EACH (include, header->includes)
        if (include->target)
            VEC_PUSH(&includes, include->target->name);
    str_sort_unique(&includes);
    FOR_EACH (name, includes)
        VEC_PUSH(&members, (Member){.kind = MEMBER_INCLUDE, .name = *name});
    for (size_t i = 0; repeats && i < repeats->count; i++)
        VEC_PUSH(&members, (Member){.kind = MEMBER_REPEAT, .name = repeats->items[i]});
    for (size_t i = 0; read && i < read->members.count; i++)
        VEC_PUSH(&members, read->members.items[i]);
    Entity entity = {.space = SPACE_HEADER,
                     .kind = ENTITY_HEADER,
                     .name = header->name,
                     .flags = (header_is_for_users(header) ? 0 : FLAG(PRIVATE)) |
                              (header->named_by_user ? FLAG(LONE) : 0) |
                              (read ? 0 : FLAG(UNREADABLE)),
                     .members = {members.items, members.count}};
    snapshot_add(release, &entity);
    Str problem = read ? read->note : why_unread(reader, header);
    if (problem && !header->is_private)
        snapshot_add_gap(release, EVIDENCE_HEADERS, header->name, problem);
    if (read && !read->size)
        release->release.evidence |= EVIDENCE_HEADERS;
}

/* Adds the declarations of each header's best reading, and what they need of other packages. */
static void choose_declarations(const HeaderReader *reader, Snapshot *chosen) {
    AUTO(map_free) Map best = {0};
    FOR_EACH (header, reader->set.headers)
        map_put(&best, (*header)->name, best_reading(reader, *header).attempt);
    FOR_EACH (attempt, reader->attempts) {
        FOR_EACH (entity, (*attempt)->found.spaces[SPACE_SOURCE]) {
            if (entity->file && map_get(&best, entity->file) != *attempt)
                continue;
            Entity *copy = snapshot_add(chosen, entity);
            if (copy->scope && *copy->scope == REPEAT_MARK) {
                const char *scope = copy->scope + str_length(copy->file) + 2;
                copy->scope = *scope ? str_intern(scope) : NULL;
            }
        }
    }
}

static void find_mentions(const HeaderSet *set, const Snapshot *release, Map *mentioned) {
    bool has_cxx = false;
    FOR_EACH (header, set->headers)
        has_cxx |= (*header)->needs_cxx;
    FOR_EACH (symbol, release->spaces[SPACE_SYMBOL]) {
        bool found =
            map_has(&set->mentions, symbol->name) || (has_cxx && starts_with(symbol->name, "_Z"));
        FOR_EACH (suffix, set->pasted_suffixes)
            if (!found && ends_with(symbol->name, *suffix))
                found = map_has(&set->mentions, str_find(symbol->name, str_length(symbol->name) -
                                                                           str_length(*suffix)));
        if (found)
            map_add(mentioned, symbol->name);
    }
}

void header_reader_collect(HeaderReader *reader, Snapshot *release, Map *mentioned) {
    find_mentions(&reader->set, release, mentioned);
    AUTO(snapshot_free) Snapshot all = {0};
    AUTO(snapshot_free) Snapshot distinct = {0};
    choose_declarations(reader, &all);
    snapshot_absorb(&distinct, &all);
    snapshot_finish(&distinct);
    AUTO(map_free) Map repeats = {0};
    FOR_EACH (entity, all.entities) {
        const Entity *kept = snapshot_find(&distinct, SPACE_SOURCE, entity->name, entity->scope);
        if (!entity->file || kept->file == entity->file)
            continue;
        MapValue *list = map_slot(&repeats, (uintptr_t)entity->file);
        list->pointer = list->pointer ? list->pointer : arena_alloc(&all.arena, sizeof(StrVec));
        VEC_PUSH((StrVec *)list->pointer, entity->name);
    }
    FOR_EACH (entity, distinct.entities)
        if (entity->file && !HAS(entity, UNREADABLE))
            distinct.release.evidence = EVIDENCE_HEADERS;
    snapshot_absorb(release, &distinct);
    FOR_EACH (header, reader->set.headers) {
        StrVec *repeated = map_get(&repeats, (*header)->name);
        add_header(reader, *header, best_reading(reader, *header).header, repeated, release);
        if (repeated)
            VEC_FREE(repeated);
    }
    release->release.parser = reader->parser;
    release->release.parse_flags = reader->arguments.user_flags;
}

void header_reader_free(HeaderReader *reader) {
    if (!reader)
        return;
    FOR_EACH (attempt, reader->attempts) {
        VEC_FREE(&(*attempt)->batch.headers);
        snapshot_free(&(*attempt)->found);
        free(*attempt);
    }
    VEC_FREE(&reader->attempts);
    VEC_FREE(&reader->arguments.list);
    map_free(&reader->tried[LANGUAGE_C]);
    map_free(&reader->tried[LANGUAGE_CXX]);
    header_set_free(&reader->set);
    free(reader);
}
