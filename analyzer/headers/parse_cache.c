/*
 * An entry's key holds what is known before the parse: libclang, the options, and the headers that
 * the batch's #include lines lead to. Its stamp lists what only the parse can tell (parse_trace.h),
 * with a digest of what was found there. The entry is current if the same questions give the same
 * digest now, so a header that appears, goes or hides another is noticed.
 *
 * Whatever else a worker reads of a Batch, Header or HeaderSet must be added here.
 */
#include "analyzer/headers/parse_cache.h"

#include "analyzer/common/analysis_cache.h"
#include "analyzer/headers/portable_paths.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { OPENED = 'o', LOOKED_FOR = 'l' };

struct ParseCache {
    const HeaderSet *set;
    StrVec bases;
    Text shared_facts; /* the part of the key that all batches have */
    Map header_hashes;
    Map findings; /* a lookup, as a stamp spells it -> its Finding */
    Arena arena;
};

/* A stamp starts with this. Each lookup follows, as OPENED or LOOKED_FOR and a portable path. */
typedef struct StampHead {
    XXH128_hash_t digest;
    uint64_t is_pinned; /* a file or the result names a base, so it holds only there */
    MacroFilter macros;
} StampHead;

/* What a lookup finds now. */
typedef struct Finding {
    uint64_t hash;
    Str identity;         /* see file_identity; NULL if nothing is there */
    const Header *header; /* the one that it opens, if any */
} Finding;

static void add_number(Text *facts, uint64_t number) {
    text_add_n(facts, (const char *)&number, sizeof number);
}

static void add_string(Text *facts, const char *string) {
    text_add_n(facts, string ? string : "", string ? strlen(string) + 1 : 1);
}

static uint64_t hash_of(const Text *text) {
    return XXH3_64bits(text_string(text), text->length);
}

static void add_arguments(const ParseCache *cache, const StrVec *arguments, Text *facts) {
    add_number(facts, arguments->count);
    FOR_EACH (argument, *arguments) {
        size_t length = strcspn(*argument, "/");
        text_add_n(facts, *argument, length);
        text_add_n(facts, "", 1);
        portable_path_write(&cache->bases, *argument + length, facts);
    }
}

static uint64_t header_hash(ParseCache *cache, const Header *header) {
    size_t *known = map_counter(&cache->header_hashes, header);
    if (*known)
        return *known;
    AUTO(text_free) Text facts = {0};
    portable_path_write(&cache->bases, header->path, &facts);
    add_string(&facts, header->name);
    add_number(&facts, header->content_hash);
    add_number(&facts, hash_of(&header->recoded));
    add_number(&facts, header->is_private);
    add_number(&facts, header->uses_cuda);
    FOR_EACH (include, header->includes)
        add_string(&facts, include->target ? include->target->name : NULL);
    return *known = (size_t)hash_of(&facts);
}

/* Describes the header and all that it includes, apart from those that are `described` already. */
static void add_reach(const Batch *batch, const Header *header, Map *described, Text *facts) {
    AUTO_VEC VEC(const Header *) queue = {0};
    if (map_add(described, header))
        VEC_PUSH(&queue, header);
    for (size_t i = 0; i < queue.count; i++) {
        add_number(facts, header_hash(batch->cache, queue.items[i]));
        text_add_char(facts, map_has(&batch->ignored, queue.items[i]) ? 'i' : '-');
        text_add_char(facts, map_has(&batch->read_elsewhere, queue.items[i]) ? 'e' : '-');
        FOR_EACH (include, queue.items[i]->includes)
            if (include->target && map_add(described, include->target))
                VEC_PUSH(&queue, include->target);
    }
}

static void add_batch_headers(const Batch *batch, Map *described, Text *facts) {
    FOR_EACH (header, batch->headers) {
        add_string(facts, (*header)->name);
        add_reach(batch, *header, described, facts);
    }
}

static Finding look_up(const ParseCache *cache, Str path, bool is_opened) {
    Finding found = {0};
    AUTO(text_free) Text facts = {0};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    add_number(&facts, exists ? status.st_mode & S_IFMT : errno == EACCES);
    if (exists)
        found.identity = str_format("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (is_opened) {
        found.header = map_get(&cache->set->by_path, path_normalize(path));
        add_string(&facts, found.header ? found.header->name : NULL);
        bool is_admitted = exists && header_set_admits(cache->set, path);
        add_number(&facts, is_admitted);
        /* The scan has hashed the package's own headers. */
        if (is_admitted && !(found.header && found.header->path == path))
            add_number(&facts, !file_read(path, &facts));
    }
    found.hash = hash_of(&facts);
    return found;
}

/* The parses of a set share most of their lookups. NULL if the spelling makes no sense. */
static const Finding *finding_of(ParseCache *cache, const char *spelling) {
    MapValue *known = map_slot(&cache->findings, (uintptr_t)str_intern(spelling));
    Str path =
        known->pointer || !*spelling ? NULL : portable_path_read(&cache->bases, spelling + 1);
    if (path) {
        known->pointer = arena_alloc(&cache->arena, sizeof(Finding));
        *(Finding *)known->pointer = look_up(cache, path, *spelling == OPENED);
    }
    return known->pointer;
}

/* The probe of a macro that the unit never defines has no effect. */
static void add_probes(const Batch *batch, const MacroFilter *defined, Text *facts) {
    FOR_EACH (macro, batch->set->macros) {
        if (!macro_filter_has(defined, *macro) || !batch_probes_macro(batch, *macro))
            continue;
        add_string(facts, *macro);
        add_number(facts, map_has(&batch->set->unsafe_macros, *macro));
    }
}

/* Covers the stamp itself too, apart from the digest in its head, and so reveals damage. */
static XXH128_hash_t digest_now(const Batch *batch, const StampHead *head, const Text *lookups) {
    ParseCache *cache = batch->cache;
    AUTO(text_free) Text facts = {0};
    AUTO(map_free) Map described = {0};
    AUTO(map_free) Map numbers = {0};
    add_batch_headers(batch, &described, &facts);
    text_truncate(&facts, 0); /* the key holds those */
    add_number(&facts, XXH3_64bits_withSeed(&head->macros, sizeof head->macros, head->is_pinned));
    add_number(&facts, hash_of(lookups));
    for (size_t i = 0; head->is_pinned && i < cache->bases.count; i++)
        add_string(&facts, cache->bases.items[i]);
    for (size_t at = 0; at < lookups->length; at += strlen(lookups->bytes + at) + 1) {
        const Finding *found = finding_of(cache, lookups->bytes + at);
        if (!found)
            continue;
        add_number(&facts, found->hash);
        /* To `#pragma once` and the include path, two links to a file differ from two copies. */
        if (found->identity && map_add(&numbers, found->identity))
            *map_counter(&numbers, found->identity) = at;
        add_number(&facts, map_number(&numbers, found->identity));
        if (found->header)
            add_reach(batch, found->header, &described, &facts);
    }
    add_probes(batch, &head->macros, &facts);
    return XXH3_128bits(facts.bytes, facts.length);
}

static bool is_current(const void *batch, const Text *stamp) {
    StampHead head;
    if (stamp->length <= sizeof head || stamp->bytes[stamp->length - 1])
        return false;
    memcpy(&head, stamp->bytes, sizeof head);
    Text lookups = {.bytes = stamp->bytes + sizeof head, .length = stamp->length - sizeof head};
    return XXH128_isEqual(head.digest, digest_now(batch, &head, &lookups));
}

/* libclang also looks at the working folder, and at the folders above a file in memory. */
static bool is_incidental(const ParseCache *cache, const Lookup *lookup) {
    if (lookup->is_opened)
        return false;
    FOR_EACH (base, cache->bases)
        if (path_below(*base, lookup->path))
            return true;
    return str_equal(lookup->path, ".") || str_equal(lookup->path, getenv("PWD"));
}

/* False if a header is no longer as it was scanned. Pins the stamp if the file names a base. */
static bool review_file(const ParseCache *cache, Str path, StampHead *head) {
    const Header *header = map_get(&cache->set->by_path, path_normalize(path));
    AUTO(text_free) Text content = {0};
    bool is_read = header ? header_text(header, &content)
                          : header_set_admits(cache->set, path) && !file_read(path, &content);
    head->is_pinned |= names_a_base(&cache->bases, &content);
    return !header ||
           (is_read && (header->recoded.length || hash_of(&content) == header->content_hash));
}

static bool write_stamp(const void *context, const Text *result, Text *stamp) {
    const Batch *batch = context;
    ParseCache *cache = batch->cache;
    const ParseTrace *trace = batch->trace;
    StampHead head = {.is_pinned = names_a_base(&cache->bases, result), .macros = trace->macros};
    AUTO(text_free) Text lookups = {0};
    FOR_EACH (lookup, trace->lookups) {
        if (is_incidental(cache, lookup))
            continue;
        if (lookup->is_opened && !review_file(cache, lookup->path, &head))
            return false;
        text_add_char(&lookups, lookup->is_opened ? OPENED : LOOKED_FOR);
        portable_path_write(&cache->bases, lookup->path, &lookups);
    }
    map_free(&cache->findings); /* they are from before the parse */
    head.digest = digest_now(batch, &head, &lookups);
    /* If a file was saved during the parse, there is no telling which text was read. */
    FOR_EACH (lookup, trace->lookups)
        if (file_revision(lookup->path) != lookup->revision)
            return false;
    text_add_n(stamp, (const char *)&head, sizeof head);
    text_add_n(stamp, text_string(&lookups), lookups.length);
    return trace->saw_stat;
}

/* Files in memory exist for each parse, whether or not it reads them. */
static void add_memory_files(const ParseCache *cache, Text *facts) {
    FOR_EACH (header, cache->set->headers) {
        if ((*header)->recoded.length)
            portable_path_write(&cache->bases, (*header)->path, facts);
        FOR_EACH (include, (*header)->includes)
            if (!include->target && cuda_standard_header(include->spelling))
                add_string(facts, include->spelling);
    }
}

ParseCache *parse_cache_new(const HeaderSet *set, const StrVec *arguments, LibclangInfo libclang,
                            Str owner) {
    ParseCache *cache = memory_zeroed(1, sizeof *cache);
    *cache = (ParseCache){.set = set, .bases = portable_bases(set, arguments)};
    Text *facts = &cache->shared_facts;
    add_string(facts, owner);
    add_string(facts, libclang.build);
    add_number(facts, limit_of(LIMIT_MACRO_TOKENS));
    add_arguments(cache, arguments, facts);
    add_memory_files(cache, facts);
    return cache;
}

const TaskCache *parse_cache_enrol(ParseCache *cache, Batch *batch) {
    batch->cache = cache;
    batch->trace = arena_alloc(&cache->arena, sizeof(ParseTrace));
    AUTO(text_free) Text facts = {0};
    AUTO_VEC StrVec arguments = {0};
    AUTO(map_free) Map described = {0};
    text_add_n(&facts, cache->shared_facts.bytes, cache->shared_facts.length);
    configuration_add_arguments(&batch->configuration, batch->set, &arguments);
    add_arguments(cache, &arguments, &facts);
    add_number(&facts, batch->configuration.compiler);
    add_number(&facts, batch->may_repair);
    add_batch_headers(batch, &described, &facts);
    TaskCache *entry = arena_alloc(&cache->arena, sizeof *entry);
    *entry = (TaskCache){analysis_cache_key(&facts), write_stamp, is_current};
    return entry;
}

void parse_cache_free(ParseCache *cache) {
    if (!cache)
        return;
    VEC_FREE(&cache->bases);
    text_free(&cache->shared_facts);
    map_free(&cache->header_hashes);
    map_free(&cache->findings);
    arena_free(&cache->arena);
    free(cache);
}
