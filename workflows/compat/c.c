/* Would the consumer's C, C++ and CUDA source compile with each release's headers? */
#include "signatures/model/cxx/names.h"
#include "signatures/resolve/c_lookup.h"
#include "workflows/compat/c_regions.h"
#include "workflows/compat/c_unstored.h"
#include "workflows/compat/checkers.h"

#include <stdlib.h>
#include <string.h>

/* A use, and what it means in the package. */
typedef struct Reference {
    const CFile *file;
    const CUse *use;
    Str name;
    const Entity *example; /* from a release that has it; NULL if none does */
} Reference;

/* The consumer's source against one history. */
typedef struct SourceCheck {
    const CSources *sources;
    const History *history;
    Usage *usage;
    CUnits units;
    StrVec used_namespaces;
    StrVec outer_namespaces; /* of the package's names that are used */
    Map examples;            /* name, or "type.member" -> entity or NULL */
    VEC(Reference) references;
    VEC(const CUse *) expansions; /* uses of the consumer's own macros */
} SourceCheck;

/* The same, against one release. */
typedef struct ReleaseCheck {
    const SourceCheck *source;
    size_t index;
    const ReleaseView *release;
    const CReach *regions;
    Map macros; /* the consumer's -> the best reach of their uses */
} ReleaseCheck;

static CReference without_call(Str name, Str member) {
    return (CReference){.name = name, .member = member, .arguments = ANY_ARITY};
}

static CReference as_written(const Reference *reference) {
    int count = reference->use->arguments;
    CReference written = without_call(reference->name, reference->use->member);
    if (count != NOT_COUNTED)
        written.arguments = (Arity){(size_t)count, (size_t)count};
    return written;
}

static const Entity *example_of(SourceCheck *source, Str name, Str member) {
    Str key = member ? str_format("%s.%s", name, member) : name;
    if (map_add(&source->examples, key))
        FOR_EACH (release, source->history->releases) {
            const Entity *entity = c_look_up(release, without_call(name, member), NULL).entity;
            if (entity)
                map_put(&source->examples, key, entity);
        }
    return map_get(&source->examples, key);
}

/* Such as `min`, `size_t` or a compiler's `__builtin`, which may well come from elsewhere. */
static bool is_common_word(const char *name) {
    const char *rest = name + 1 + strspn(name + 1, "abcdefghijklmnopqrstuvwxyz0123456789");
    return *name == '_' || !*rest || str_equal(rest, "_t");
}

static bool includes_declaration(const SourceCheck *source, Str name) {
    FOR_EACH (release, source->history->releases) {
        const Entity *entity = c_look_up(release, without_call(name, NULL), NULL).entity;
        if (entity && map_has(&source->units.headers, entity->file))
            return true;
    }
    return false;
}

static bool belongs_to_package(SourceCheck *source, Str name) {
    return example_of(source, name, NULL) && !map_has(&source->sources->declared, name) &&
           (!is_common_word(name) || includes_declaration(source, name));
}

/* The package's name that the use means, or NULL. */
static Str resolve(SourceCheck *source, const CUse *use) {
    if (map_has(&source->sources->declared, use->name))
        return NULL;
    for (Str scope = use->scope; scope; scope = cxx_parent(scope)) {
        Str name = str_format("%s::%s", scope, use->name);
        if (belongs_to_package(source, name))
            return name;
    }
    if (belongs_to_package(source, use->name))
        return use->name;
    FOR_EACH (scope, source->used_namespaces) {
        Str name = str_format("%s::%s", *scope, use->name);
        if (belongs_to_package(source, name))
            return name;
    }
    return NULL;
}

/* A file's using-directives, and those of the headers that it includes directly. */
static void gather_namespaces(SourceCheck *source, const CFile *file) {
    source->used_namespaces.count = 0;
    FOR_EACH (scope, file->used_namespaces)
        VEC_PUSH(&source->used_namespaces, *scope);
    FOR_EACH (directive, file->directives)
        if (directive->own)
            FOR_EACH (scope, directive->own->used_namespaces)
                VEC_PUSH(&source->used_namespaces, *scope);
    str_sort_unique(&source->used_namespaces);
}

static void gather_references(SourceCheck *source) {
    AUTO_VEC VEC(Reference) unseen = {0};
    AUTO(map_free) Map prefixes = {0};
    FOR_EACH (file, source->sources->files) {
        if (!map_has(&source->units.files, file))
            continue;
        gather_namespaces(source, file);
        FOR_EACH (use, file->uses) {
            Str name = resolve(source, use);
            if (name) {
                if (map_add(&prefixes, name_prefix(name)) && cxx_parent(name))
                    VEC_PUSH(&source->outer_namespaces, name_prefix(name));
                VEC_PUSH(&source->references,
                         (Reference){file, use, name, example_of(source, name, use->member)});
            } else if (map_has(&source->sources->macros, use->name)) {
                VEC_PUSH(&source->expansions, use);
            } else if (use->member) {
                map_add(&source->usage->untraced,
                        use->member); /* the type may be `auto`, or a subclass */
            } else if (!is_common_word(use->name) &&
                       !map_has(&source->sources->declared, str_intern(cxx_leaf(use->name)))) {
                VEC_PUSH(&unseen, (Reference){file, use, use->name, NULL});
            }
        }
    }
    FOR_EACH (reference, unseen)
        if (map_has(&prefixes, name_prefix(reference->name)) &&
            c_units_mention(&source->units, name_prefix(reference->name)))
            VEC_PUSH(&source->references, *reference);
}

/* A macro's body is compiled only where the macro is used. */
static CReach reach_of(const ReleaseCheck *it, const CUse *use) {
    CReach reach = it->regions[use->region];
    CReach expanded = use->macro ? (CReach)map_number(&it->macros, use->macro) : reach;
    return expanded < reach ? expanded : reach;
}

static void follow_expansions(ReleaseCheck *it) {
    for (bool grew = true; grew;) {
        grew = false;
        FOR_EACH (use, it->source->expansions) {
            CReach reach = reach_of(it, *use);
            if (reach > map_number(&it->macros, (*use)->name)) {
                *map_counter(&it->macros, (*use)->name) = reach;
                grew = true;
            }
        }
    }
}

static void report(const ReleaseCheck *it, CReach reach, Problem problem) {
    if (!view_has(it->release, EVIDENCE_HEADERS))
        problem.cause = CAUSE_NO_EVIDENCE;
    else if (reach == C_REACH_DOUBTFUL && cause_status(problem.cause) == USE_FAILS)
        problem.cause = CAUSE_UNKNOWN_GUARD;
    if (cause_status(problem.cause) == USE_UNKNOWN)
        problem.subject = NULL;
    if (reach != C_REACH_NEVER)
        usage_add_problem(it->source->usage, it->index, problem);
}

/* A header that was read as C may give C++ default arguments and overloads that were not seen. */
static bool may_differ_in_cxx(const ReleaseCheck *it, const Reference *reference,
                              const Entity *callee) {
    const Entity *header =
        callee->file ? view_first(it->release, SPACE_HEADER, callee->file) : NULL;
    if (!header || !HAS(header, READ_AS_C) || ends_with(reference->file->name, ".c"))
        return false;
    FOR_EACH (release, it->source->history->releases) {
        CLookup found = c_look_up(release, as_written(reference), NULL);
        if (!found.verdict.cause)
            return false;
    }
    return true;
}

/* Headers' using-directives are not stored, so a name that moved may still be found as before. */
static bool is_in_other_namespace(const ReleaseCheck *it, Str name) {
    const char *rest = strstr(name, "::");
    FOR_EACH (outer, it->source->outer_namespaces)
        if (rest && view_first(it->release, SPACE_SOURCE, str_format("%s%s", *outer, rest)))
            return true;
    return false;
}

static void note_name(const ReleaseCheck *it, const Reference *reference, Str name, Str member,
                      bool works) {
    Usage *usage = it->source->usage;
    UsedName *use =
        usage_add_name(usage, (UsedName){name, member, CONSUMER_C, reference->file->name,
                                         reference->use->line, NULL, NULL});
    use->works[it->index] |= works;
    if (!member)
        usage_add_type(usage, name, use);
}

/* Changes go by the name of the struct behind a typedef, or of the base that has the member. */
static void note_use(const ReleaseCheck *it, const Reference *reference, bool works) {
    const Entity *example = reference->example;
    Str member = reference->use->member;
    note_name(it, reference, reference->name, member, works);
    if (example && example->name != reference->name)
        note_name(it, reference, example->name, entity_is_record(example) ? member : NULL, works);
}

static Verdict verdict_of(const ReleaseCheck *it, const Reference *reference) {
    if (!reference->example)
        return (Verdict){CAUSE_NEVER_SEEN, NULL};
    CLookup found = c_look_up(it->release, as_written(reference), reference->example);
    Cause cause = found.verdict.cause;
    if ((cause == CAUSE_NAME_MISSING && is_in_other_namespace(it, reference->name)) ||
        (cause == CAUSE_ARGUMENT_COUNT && may_differ_in_cxx(it, reference, found.callee)))
        return (Verdict){CAUSE_NO_EVIDENCE, NULL};
    return found.verdict;
}

static void check_reference(const ReleaseCheck *it, const Reference *reference) {
    const CUse *use = reference->use;
    Verdict verdict = verdict_of(it, reference);
    note_use(it, reference, !verdict.cause && reach_of(it, use) != C_REACH_NEVER);
    if (!verdict.cause)
        return;
    if (use->member && reference->example &&
        !c_look_up(it->release, without_call(reference->name, NULL), NULL).entity)
        return; /* the variable's declaration is to blame */
    Str name = use->member && verdict.cause != CAUSE_MEMBER_MISSING
                   ? str_format("%s::%s", reference->name, use->member)
                   : reference->name;
    report(it, reach_of(it, use),
           (Problem){name, reference->file->name, use->line, verdict.cause, verdict.subject, NULL});
}

static void check_includes(const ReleaseCheck *it, const CFile *file) {
    FOR_EACH (include, file->directives) {
        if (include->kind != DIRECTIVE_INCLUDE || include->own ||
            !map_has(&it->source->units.headers, include->name))
            continue;
        usage_add_name(it->source->usage, (UsedName){.name = include->name,
                                                     .kind = CONSUMER_C,
                                                     .file = file->name,
                                                     .line = include->line});
        if (!view_first(it->release, SPACE_HEADER, include->name))
            report(it, it->regions[include->region],
                   (Problem){include->name, file->name, include->line, CAUSE_HEADER_MISSING, NULL,
                             NULL});
    }
}

static void check_release(const SourceCheck *source, size_t index) {
    const ReleaseView *release = &source->history->releases.items[index];
    AUTO_FREE CReach *regions = c_units_reach(&source->units, release);
    ReleaseCheck it = {.source = source, .index = index, .release = release, .regions = regions};
    follow_expansions(&it);
    FOR_EACH (file, source->sources->files)
        check_includes(&it, file);
    FOR_EACH (reference, source->references)
        check_reference(&it, reference);
    map_free(&it.macros);
}

static void check_sources(void *uses, Check *check) {
    const History *history = check->history;
    SourceCheck source = {.sources = uses,
                          .history = history,
                          .usage = check->usage,
                          .units = c_units_find(uses, history)};
    gather_references(&source);
    if (source.references.count)
        FOR_EACH (member, source.sources->untraced_members)
            map_add(&check->usage->untraced, *member);
    for (size_t i = 0; source.units.roots.count && i < history->releases.count; i++)
        check_release(&source, i);
    c_units_free(&source.units);
    map_free(&source.examples);
    VEC_FREE(&source.used_namespaces);
    VEC_FREE(&source.outer_namespaces);
    VEC_FREE(&source.references);
    VEC_FREE(&source.expansions);
}

static void *read_sources(const Consumer *consumer, GapVec *gaps) {
    CSources *sources = memory_zeroed(1, sizeof *sources);
    c_sources_read(consumer, sources, gaps);
    return sources;
}

static void free_sources(void *uses) {
    c_sources_free(uses);
    free(uses);
}

const Checker c_checker = {read_sources, check_sources, c_list_unstored, free_sources};
