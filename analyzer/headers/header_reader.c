/* A header may be parsed several times (see schedule.c), and readings.c joins the results. */
#include "analyzer/headers/header_reader.h"

#include "analyzer/headers/allowlist.h"
#include "analyzer/headers/branch_states.h"
#include "analyzer/headers/details.h"
#include "analyzer/headers/exported_definitions.h"
#include "analyzer/headers/generated.h"
#include "analyzer/headers/inline_uses.h"
#include "analyzer/headers/parse_cache.h"
#include "analyzer/headers/readings.h"
#include "analyzer/headers/stale_copies.h"
#include "analyzer/headers/system_headers.h"
#include "analyzer/headers/target.h"
#include "analyzer/headers/uncalled.h"
#include "analyzer/headers/unread_parts.h"
#include "signatures/model/cxx/names.h"
#include "support/console.h"

#include <stdlib.h>
#include <string.h>

struct HeaderReader {
    Schedule schedule;
    Str parser;
};

/* Whether to parse all headers as C++: over 90% of them need it, or every export is mangled. */
static bool is_cxx_release(const HeaderSet *set, const Snapshot *release) {
    size_t cxx_headers = 0, mangled = 0, plain = 0;
    FOR_EACH (header, set->headers)
        cxx_headers += (*header)->needs_cxx;
    FOR_EACH (symbol, release->spaces[SPACE_SYMBOL])
        ++*(starts_with(symbol->name, "_Z") ? &mangled : &plain);
    return (mangled && !plain) || 10 * cxx_headers > 9 * set->headers.count;
}

/* NULL if the environment names include folders, which no key would hold. */
static ParseCache *cache_for(const Schedule *schedule, const HeaderOptions *options,
                             LibclangInfo libclang) {
    AUTO_VEC StrVec from_environment = environment_include_folders();
    if (options->skip_cache || from_environment.count || !is_worth_caching(&schedule->set))
        return NULL;
    /* A commit has its own copy of these folders, and keys do not cover what they hold. So its
     * entries and the work tree's would replace each other in every check. */
    bool has_folders = options->include_folders.count || options->compile_commands;
    return parse_cache_new(&schedule->set, &schedule->arguments.list, libclang,
                           has_folders ? schedule->set.commit->id : NULL);
}

void header_reader_preload(const Inventory *inventory) {
    LibclangInfo libclang = {0};
    FOR_EACH (file, inventory->files)
        if (file->role == FILE_HEADER && (libclang_load(&libclang) || libclang.version))
            return;
}

Error *header_reader_new(const Inventory *inventory, const HeaderOptions *options,
                         Snapshot *release, HeaderReader **out) {
    TRY(generated_files_note(inventory, options, release));
    HeaderReader *reader = memory_zeroed(1, sizeof *reader);
    Schedule *schedule = &reader->schedule;
    LibclangInfo libclang = {0};
    Error *error = header_set_build(&schedule->set, inventory, options, release);
    if (!error && schedule->set.headers.count) {
        Error *missing = libclang_load(&libclang);
        snapshot_note_failure(release, EVIDENCE_HEADERS, error_as(ERROR_SYSTEM, missing));
        if (missing)
            snapshot_add_gap(
                release, EVIDENCE_HEADERS, str_intern("libclang"),
                str_format("headers need it; install libclang-dev (%s)", missing->message));
        else
            error =
                compiler_arguments_build(&schedule->arguments, &schedule->set, options, libclang);
    }
    if (!error && libclang.version)
        target_add_arguments(release, options->variant, &schedule->arguments.list);
    if (error || !libclang.version) {
        header_reader_free(reader);
        return error;
    }
    bool has_cxx_standard = options->standard && strstr(options->standard, "++");
    schedule->forced = options->language  ? options->language
                       : has_cxx_standard ? LANGUAGE_CXX
                                          : LANGUAGE_AUTO;
    schedule->all_are_cxx = is_cxx_release(&schedule->set, release);
    reader->parser = libclang.version;
    schedule->cache = cache_for(schedule, options, libclang);
    *out = reader;
    return NULL;
}

void header_reader_plan(HeaderReader *reader, TaskVec *tasks) {
    schedule_plan(&reader->schedule, tasks);
}

/* The last failure of a parse that had the header, or NULL. */
static const Error *why_unread(const HeaderReader *reader, const Header *header) {
    const Error *failure = NULL;
    FOR_EACH (attempt, reader->schedule.attempts)
        FOR_EACH (member, (*attempt)->batch.headers)
            if (*member == header && (*attempt)->failure)
                failure = (*attempt)->failure;
    return failure;
}

/* Whether the include was read, and only a macro that users would have to define skips it. */
static bool is_on_by_default(const Header *header, const Include *include, const Entity *read) {
    if (include->branch == NO_BRANCH || !read || !read->value ||
        read->value[include->branch] == BRANCH_SKIPPED)
        return false;
    const Branch *branches = header->structure.branches.items;
    for (int at = include->branch; at != NO_BRANCH; at = branches[at].parent) {
        CWordList words = branches[at].condition;
        if (!branches[at].is_guard &&
            (!str_equal(c_word_at(words, 0), "!") || !str_equal(c_word_at(words, 1), "defined")))
            return false;
    }
    return true;
}

static void add_header(const HeaderReader *reader, const Header *header, const StrVec *repeats,
                       Snapshot *release) {
    HeaderParse best = schedule_best_reading(&reader->schedule, header);
    const Entity *read = best.header;
    AUTO_VEC MemberVec members = {0};
    AUTO_VEC StrVec includes = {0};
    AUTO(map_free) Map always = {0};
    FOR_EACH (include, header->includes) {
        if (include->target)
            VEC_PUSH(&includes, include->target->name);
        if (include->target && (!include->conditional || is_on_by_default(header, include, read)))
            map_add(&always, include->target->name);
    }
    str_sort_unique(&includes);
    FOR_EACH (name, includes)
        VEC_PUSH(&members, (Member){.kind = MEMBER_INCLUDE,
                                    .name = *name,
                                    .flags = flag_if(FLAG_GUARDED, !map_has(&always, *name))});
    for (size_t i = 0; repeats && i < repeats->count; i++)
        VEC_PUSH(&members, (Member){.kind = MEMBER_REPEAT, .name = repeats->items[i]});
    for (size_t i = 0; read && i < read->members.count; i++)
        VEC_PUSH(&members, read->members.items[i]);
    Entity entity = {.space = SPACE_HEADER,
                     .kind = ENTITY_HEADER,
                     .name = header->name,
                     .value = str_format("%016llx", (unsigned long long)header->token_hash),
                     .flags = FLAGS_UNION(
                         flag_if(FLAG_PRIVATE, !header_is_for_users(header)),
                         flag_if(FLAG_LONE, header->named_by_user), flag_if(FLAG_UNREADABLE, !read),
                         flag_if(FLAG_READ_AS_C,
                                 read && best.attempt->batch.configuration.language == LANGUAGE_C)),
                     .members = {members.items, members.count}};
    flags_set_if(&entity.flags, FLAG_REFUSES, header_only_refuses(header));
    snapshot_add(release, &entity);
    const Error *failure = read ? NULL : why_unread(reader, header);
    snapshot_note_failure(release, EVIDENCE_HEADERS, failure);
    Str problem = read ? read->note : failure ? failure->message : NULL;
    if (problem && !header->is_private)
        snapshot_add_gap(release, EVIDENCE_HEADERS, header->name, problem);
    if (!header->is_private)
        add_unread_parts(&reader->schedule, header, problem, release);
    if (read && !read->size)
        release->release.evidence |= EVIDENCE_HEADERS;
}

static bool is_declared_extern(const HeaderSet *set, const Entity *symbol) {
    bool is_possible = set->extern_templates.count && HAS(symbol, INLINE) && !HAS(symbol, PRIVATE);
    for (Str name = is_possible ? symbol->qualified_name : NULL; name; name = cxx_parent(name))
        if (map_has(&set->extern_templates, str_intern(cxx_leaf(name))))
            return true;
    return false;
}

static void find_mentions(const HeaderSet *set, const Snapshot *release, Map *mentioned) {
    FOR_EACH (symbol, release->spaces[SPACE_SYMBOL]) {
        bool found = map_has(&set->mentions, symbol->name) || is_declared_extern(set, symbol);
        FOR_EACH (suffix, set->pasted_suffixes)
            if (!found && ends_with(symbol->name, *suffix))
                found = map_has(&set->mentions, str_find(symbol->name, str_length(symbol->name) -
                                                                           str_length(*suffix)));
        if (found)
            map_add(mentioned, symbol->name);
    }
}

/* Any parse will do: a C header's namespaces are only in its C++ one. */
static void collect_usings(const Schedule *schedule, Snapshot *release) {
    FOR_EACH (attempt, schedule->attempts)
        FOR_EACH (entity, (*attempt)->found.spaces[SPACE_USING])
            snapshot_add(release, entity);
}

#define SYSTEM_HEADERS "system headers"

/* A missing dependency of the package leaves a result complete. Missing system headers do not: they
 * hide most types, and the fault is the installation's. */
static void note_missing_system_headers(const Schedule *schedule, Snapshot *release) {
    AUTO(map_free) Map noted = {0};
    FOR_EACH (attempt, schedule->attempts)
        FOR_EACH (header, (*attempt)->found.spaces[SPACE_HEADER]) {
            Language language = (*attempt)->batch.configuration.language;
            Str advice = header->note ? system_headers_advice(header->note, language) : NULL;
            if (advice && map_add(&noted, advice)) {
                snapshot_add_gap(release, EVIDENCE_HEADERS, str_intern(SYSTEM_HEADERS), advice);
                release->release.unfinished |= EVIDENCE_HEADERS;
            }
        }
}

void header_reader_warn(const Snapshot *release) {
    static Map warned;
    if (release->release.unfinished & EVIDENCE_HEADERS)
        FOR_EACH (gap, release->gaps)
            if (gap->subject == str_intern(SYSTEM_HEADERS) && map_add(&warned, gap->reason))
                console_note("warning: %s", gap->reason);
}

void header_reader_collect(HeaderReader *reader, Snapshot *release, Map *mentioned) {
    find_mentions(&reader->schedule.set, release, mentioned);
    AUTO(snapshot_free) Snapshot all = {0};
    AUTO(snapshot_free) Snapshot distinct = {0};
    join_readings(&reader->schedule, &all);
    snapshot_absorb(&distinct, &all);
    snapshot_finish(&distinct);
    stale_copies_note(&reader->schedule.set, &all, &distinct, release);
    AUTO(map_free) Map repeats = {0};
    FOR_EACH (entity, all.entities) {
        const Entity *kept = snapshot_find(&distinct, SPACE_SOURCE, entity->name, entity->scope);
        if (!entity->file || entity->space != SPACE_SOURCE || kept->file == entity->file)
            continue;
        MapValue *list = map_slot(&repeats, (uintptr_t)entity->file);
        list->pointer = list->pointer ? list->pointer : arena_alloc(&all.arena, sizeof(StrVec));
        VEC_PUSH((StrVec *)list->pointer, entity->name);
    }
    FOR_EACH (entity, distinct.entities) {
        if (entity->file && !HAS(entity, UNREADABLE))
            distinct.release.evidence = EVIDENCE_HEADERS;
        Str leaf = HAS(entity, OPAQUE) ? str_intern(cxx_leaf(entity->name)) : NULL;
        if (map_has(&reader->schedule.set.defined_classes, leaf))
            map_add(mentioned, entity->name);
    }
    publish_exposed_details(&distinct);
    mark_inline_uses(&reader->schedule.set, &distinct);
    mark_uncalled(&reader->schedule.set, &distinct);
    snapshot_absorb(release, &distinct);
    collect_usings(&reader->schedule, release);
    record_exported_definitions(&reader->schedule.set, release);
    FOR_EACH (header, reader->schedule.set.headers) {
        StrVec *repeated = map_get(&repeats, (*header)->name);
        add_header(reader, *header, repeated, release);
        if (repeated)
            VEC_FREE(repeated);
    }
    note_missing_system_headers(&reader->schedule, release);
    release->release.parser = reader->parser;
    release->release.parse_flags = reader->schedule.arguments.user_flags;
}

void header_reader_free(HeaderReader *reader) {
    if (reader)
        schedule_free(&reader->schedule);
    free(reader);
}
