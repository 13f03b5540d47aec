/* Would the consumer's C, C++ and CUDA source compile with each release's headers? */
#include "signatures/model/cxx/names.h"
#include "signatures/resolve/c_scopes.h"
#include "signatures/resolve/presence.h"
#include "support/word_table.h"
#include "workflows/compat/c_trace.h"
#include "workflows/compat/c_unstored.h"
#include "workflows/compat/checkers.h"

#include <stdlib.h>
#include <string.h>

/* A use that is, or looks like, one of the package. */
typedef struct Reference {
    const CFile *file;
    const CUse *use;
    const Entity *example; /* from a release that has it; NULL if none does */
    const Entity *callee;  /* from a release in which the call works; NULL if there is none */
    bool is_default;       /* some release has it without a feature macro */
    bool is_unseen;        /* it is only named like the package's names */
} Reference;

/* The consumer's source against one history. */
typedef struct SourceCheck {
    const CSources *sources;
    const History *history;
    Usage *usage;
    CNames names;
    VEC(CProvider) others; /* the other packages that the source includes */
    const Companions *companions;
    Absence absence;
    CTrace *traces;          /* one for each release */
    StrVec outer_namespaces; /* of the package's names that are used */
    VEC(Reference) references;
    VEC(const CUse *) expansions; /* uses of the consumer's own macros */
    Arena arena;
} SourceCheck;

/* The same, against one release. */
typedef struct ReleaseCheck {
    const SourceCheck *source;
    size_t index;
    const ReleaseView *release;
    const CReach *regions;
    Map macros; /* the consumer's -> the best reach of their uses */
} ReleaseCheck;

/* NULL unless the use is of this package in the release at `index`. */
static const CAnswer *answer_in(const SourceCheck *source, size_t index, const CFile *file,
                                const CUse *use) {
    CTrace *trace = &source->traces[index];
    const CAnswer *answer = c_trace_use(trace, file, use);
    return answer && answer->release == trace->own.release ? answer : NULL;
}

/* Adds the use if it is of the package in any release, and returns a name that it has there. */
static Str add_reference(SourceCheck *source, const CFile *file, const CUse *use) {
    Reference reference = {.file = file, .use = use};
    Str name = NULL;
    bool is_traced = true;
    for (size_t i = 0; i < source->history->releases.count; i++) {
        const CAnswer *answer = answer_in(source, i, file, use);
        is_traced &= answer != NULL;
        if (!answer)
            continue;
        name = answer->reference.name;
        reference.example = answer->found.entity ? answer->found.entity : reference.example;
        reference.is_default |= answer->found.entity && !answer->found.needs_feature;
        if (answer->found.callee && !answer->found.verdict.cause)
            reference.callee = answer->found.callee;
    }
    if (use->member && !is_traced)
        map_add(&source->usage->untraced, use->member);
    if (name)
        VEC_PUSH(&source->references, reference);
    return name;
}

/* Whether a name that no release has might be meant for one. */
static bool is_unexplained(const SourceCheck *source, const CFile *file, const CUse *use) {
    FOR_EACH (other, source->others)
        if (c_candidates(other->names, file, use).count)
            return false;
    return !c_is_common_word(use->name) &&
           !map_has(&source->sources->declared, str_intern(cxx_leaf(use->name))) &&
           !word_row_has(word_table_row("build-scripts.txt", "defined-macros"), use->name);
}

/* No other release tells what this one once had, so go by the names that it has: their prefixes,
 * and for "name_v2" the plain name. */
static void index_own_names(const ReleaseView *release, Map *prefixes, Map *versioned) {
    AUTO_VEC StrVec names = {0};
    release->access->list(release, SPACE_SOURCE, NULL, &names);
    FOR_EACH (name, names) {
        const Entity *entity = view_first(release, SPACE_SOURCE, *name);
        const char *suffix = strrchr(*name, '_');
        if (entity)
            map_add(prefixes, name_prefix(*name));
        if (entity && suffix && suffix[1] == 'v' && suffix[2] &&
            !suffix[2 + strspn(suffix + 2, "0123456789")])
            map_put(versioned, str_intern_n(*name, (size_t)(suffix - *name)), entity);
    }
}

static void gather_references(SourceCheck *source) {
    AUTO_VEC VEC(Reference) unseen = {0};
    AUTO(map_free) Map prefixes = {0}, versioned = {0};
    if (source->absence)
        index_own_names(source->history->releases.items, &prefixes, &versioned);
    FOR_EACH (file, source->sources->files) {
        if (!map_has(&source->names.units.files, file))
            continue;
        FOR_EACH (use, file->uses) {
            bool may_be_ours = use->member || c_candidates(&source->names, file, use).count;
            Str name = may_be_ours ? add_reference(source, file, use) : NULL;
            if (name && map_add(&prefixes, name_prefix(name)) && cxx_parent(name))
                VEC_PUSH(&source->outer_namespaces, name_prefix(name));
            if (may_be_ours)
                continue;
            if (map_has(&source->sources->macros, use->name))
                VEC_PUSH(&source->expansions, use);
            else
                VEC_PUSH(&unseen, (Reference){.file = file, .use = use, .is_unseen = true});
        }
    }
    FOR_EACH (reference, unseen) {
        Str prefix = name_prefix(reference->use->name);
        reference->example = map_get(&versioned, reference->use->name);
        bool is_alike = map_has(&prefixes, prefix) && c_units_mention(&source->names.units, prefix);
        if ((reference->example || is_alike) &&
            is_unexplained(source, reference->file, reference->use))
            VEC_PUSH(&source->references, *reference);
    }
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

/* For a call that no release takes: whether it may be of an overload that was not seen. */
static bool may_have_overloads(const ReleaseCheck *it, const Reference *reference,
                               const CLookup *found) {
    const Entity *callee = found->callee;
    if (ends_with(reference->file->name, ".c"))
        return false;
    /* Any header may overload `min` or a global function, though hardly one for a C struct. */
    if (found->refusing) {
        Str written = reference->use->name;
        if (written && !cxx_parent(written) && c_is_common_word(written))
            return true;
        const Type *wanted = c_plain_type(it->release, found->refusing);
        return !cxx_parent(callee->name) && (callee->overload || !type_is_tag(wanted));
    }
    /* A header that was read as C may give C++ default arguments and overloads. */
    const Entity *header =
        callee->file ? view_first(it->release, SPACE_HEADER, callee->file) : NULL;
    return header && HAS(header, READ_AS_C);
}

/* Where using-directives are not stored, a name that moved may still be found as before. */
static bool may_have_moved(const ReleaseCheck *it, Str name) {
    const char *rest = c_knows_usings(it->release) ? NULL : strstr(name, "::");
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
                                         reference->use->line, STAGE_IMPORT, NULL, NULL});
    use->works[it->index] |= works;
    if (!member)
        usage_add_type(usage, name, use);
}

/* Changes go by the name of the struct behind a typedef, or of the base that has the member. */
static void note_use(const ReleaseCheck *it, const Reference *reference, Str name, bool works) {
    const Entity *example = reference->example;
    Str member = reference->use->member;
    note_name(it, reference, name, member, works);
    if (example && example->name != name)
        note_name(it, reference, example->name, entity_is_record(example) ? member : NULL, works);
}

static bool has_unread_part(const ReleaseView *release) {
    AUTO_VEC StrVec parts = {0};
    release->access->list(release, SPACE_UNREAD, NULL, &parts);
    return parts.count > 0;
}

static Verdict verdict_of_unseen(const ReleaseCheck *it, const Reference *reference,
                                 const CAnswer *answer) {
    CReference plain = {.name = reference->use->name, .arguments = ANY_ARITY};
    if (reference->is_unseen && reference->example)
        return c_look_up(it->release, plain, reference->example).verdict;
    Absence absence = it->source->absence;
    if (absence && answer && answer->found.verdict.cause == CAUSE_MEMBER_MISSING)
        return answer->found.verdict;
    bool is_missing = absence == ABSENCE_OF_ANY && !answer && !has_unread_part(it->release);
    return (Verdict){is_missing ? CAUSE_NAME_MISSING : CAUSE_NEVER_SEEN, NULL};
}

static Verdict verdict_of(const ReleaseCheck *it, const Reference *reference,
                          const CAnswer *answer) {
    if (!reference->example || !answer)
        return verdict_of_unseen(it, reference, answer);
    /* A name that moved behind a feature macro works only if the build follows. */
    if (!answer->found.verdict.cause)
        return (Verdict){answer->found.needs_feature && reference->is_default ? CAUSE_FEATURE
                                                                              : CAUSE_NONE,
                         NULL};
    /* Without the feature, a global name may be another library's. */
    if (!reference->is_default && !reference->use->member && !cxx_parent(answer->reference.name))
        return (Verdict){CAUSE_FEATURE, NULL};
    CLookup found = c_look_up(it->release, answer->reference,
                              reference->callee ? reference->callee : reference->example);
    if (found.callee ? !reference->callee && may_have_overloads(it, reference, &found)
                     : !reference->use->member && may_have_moved(it, answer->reference.name))
        return (Verdict){CAUSE_NO_EVIDENCE, NULL};
    return found.verdict;
}

static void check_reference(const ReleaseCheck *it, const Reference *reference) {
    const CUse *use = reference->use;
    const CAnswer *answer = answer_in(it->source, it->index, reference->file, use);
    if (!answer && !reference->is_unseen)
        return; /* here it is another package's, or its object's type is not evident */
    Str name = answer ? answer->reference.name : use->name;
    Verdict verdict = verdict_of(it, reference, answer);
    note_use(it, reference, name, !verdict.cause && reach_of(it, use) != C_REACH_NEVER);
    if (use->member && verdict.cause != CAUSE_MEMBER_MISSING)
        name = str_format("%s::%s", name, use->member);
    if (verdict.cause)
        report(it, reach_of(it, use),
               (Problem){name, reference->file->name, use->line, verdict.cause, verdict.subject,
                         NULL, STAGE_IMPORT});
}

static Cause cause_of_missing_header(const ReleaseCheck *it, Str name) {
    FOR_EACH (release, it->source->history->releases) {
        const Entity *elsewhere = view_first(release, SPACE_HEADER, name);
        if (elsewhere && presence_of_missing(it->release, elsewhere) == PRESENCE_ABSENT)
            return CAUSE_HEADER_MISSING;
    }
    return CAUSE_NO_EVIDENCE;
}

static void check_includes(const ReleaseCheck *it, const CFile *file) {
    FOR_EACH (include, file->directives) {
        if (include->kind != DIRECTIVE_INCLUDE || include->own ||
            !map_has(&it->source->names.units.headers, include->name))
            continue;
        usage_add_name(it->source->usage, (UsedName){.name = include->name,
                                                     .kind = CONSUMER_C,
                                                     .file = file->name,
                                                     .line = include->line});
        const Entity *header = view_first(it->release, SPACE_HEADER, include->name);
        if (!header || HAS(header, REFUSES))
            report(it, it->regions[include->region],
                   (Problem){include->name, file->name, include->line,
                             header ? CAUSE_HEADER_MISSING
                                    : cause_of_missing_header(it, include->name),
                             NULL, NULL, STAGE_IMPORT});
    }
}

static void check_release(const SourceCheck *source, size_t index) {
    const ReleaseView *release = &source->history->releases.items[index];
    AUTO_FREE CReach *regions = c_units_reach(&source->names.units, release);
    ReleaseCheck it = {.source = source, .index = index, .release = release, .regions = regions};
    follow_expansions(&it);
    FOR_EACH (file, source->sources->files)
        check_includes(&it, file);
    FOR_EACH (reference, source->references)
        check_reference(&it, reference);
    map_free(&it.macros);
}

static void find_other_providers(SourceCheck *source) {
    const Companions *companions = source->companions;
    AUTO(release_set_free) ReleaseSet set = companions_with(companions, source->history, 0);
    FOR_EACH (release, set.releases) {
        const Companion *companion = companion_of(companions, *release);
        if (!companion || companion->history == source->history ||
            !view_has(*release, EVIDENCE_HEADERS))
            continue;
        CNames names = c_names_of(source->sources, companion->history);
        if (names.units.roots.count)
            VEC_PUSH(&source->others,
                     (CProvider){arena_copy(&source->arena, &names, sizeof names), *release});
        else
            c_names_free(&names);
    }
}

static const CProvider *others_beside(SourceCheck *source, size_t index) {
    CProvider *others =
        arena_copy(&source->arena, source->others.items, source->others.count * sizeof *others);
    for (size_t i = 0; i < source->others.count; i++)
        others[i].release =
            companion_beside(companion_of(source->companions, others[i].release), index);
    return others;
}

static void check_releases(SourceCheck *source) {
    size_t count = source->history->releases.count;
    source->traces = arena_alloc(&source->arena, count * sizeof *source->traces);
    for (size_t i = 0; i < count; i++)
        source->traces[i] = (CTrace){.own = {&source->names, &source->history->releases.items[i]},
                                     .others = {others_beside(source, i), source->others.count}};
    gather_references(source);
    for (size_t i = 0; i < count; i++) {
        check_release(source, i);
        c_trace_free(&source->traces[i]);
    }
}

static void check_sources(void *uses, Check *check) {
    SourceCheck source = {.sources = uses,
                          .history = check->history,
                          .usage = check->usage,
                          .companions = check->companions,
                          .absence = check->absence,
                          .names = c_names_of(uses, check->history)};
    if (source.names.units.roots.count) {
        find_other_providers(&source);
        check_releases(&source);
    }
    c_names_free(&source.names);
    FOR_EACH (other, source.others)
        c_names_free(other->names);
    VEC_FREE(&source.others);
    VEC_FREE(&source.outer_namespaces);
    VEC_FREE(&source.references);
    VEC_FREE(&source.expansions);
    arena_free(&source.arena);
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
