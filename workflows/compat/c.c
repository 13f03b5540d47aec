/* Would the consumer's C, C++ and CUDA source compile with each release's headers? */
#include "signatures/cxx/names.h"
#include "signatures/spell.h"
#include "workflows/compat/c_lookup.h"
#include "workflows/compat/c_regions.h"
#include "workflows/compat/family.h"
#include "workflows/compat/judge.h"

#include <stdlib.h>
#include <string.h>

/* A use, and what it means in the package. */
typedef struct Claim {
    const CFile *file;
    const CUse *use;
    Str name;
    const Entity *witness; /* from a release that has it; NULL if none does */
} Claim;

typedef struct Trial {
    const CSources *sources;
    const Shelf *shelf;
    Docket *docket;
    CUnits units;
    StrVec used_namespaces;
    StrVec outer_namespaces; /* of the package's names that are used */
    Map witnesses;           /* name, or "type.member" -> entity or NULL */
    VEC(Claim) claims;
    VEC(const CUse *) expansions; /* uses of the consumer's own macros */
} Trial;

/* One release's part of a trial. */
typedef struct Sitting {
    const Trial *trial;
    size_t index;
    const ShelvedRelease *release;
    const CReach *regions;
    Map macros; /* the consumer's -> the best reach of their uses */
} Sitting;

static const Entity *witness_of(Trial *trial, Str name, Str member) {
    Str key = member ? str_format("%s.%s", name, member) : name;
    if (map_add(&trial->witnesses, key))
        FOR_EACH (release, trial->shelf->releases) {
            const Entity *entity = c_look_up(release, name, member, NOT_COUNTED).entity;
            if (entity)
                map_put(&trial->witnesses, key, entity);
        }
    return map_get(&trial->witnesses, key);
}

/* Such as `min`, `size_t` or a compiler's `__builtin`, which may well come from elsewhere. */
static bool is_common_word(const char *name) {
    const char *rest = name + 1 + strspn(name + 1, "abcdefghijklmnopqrstuvwxyz0123456789");
    return *name == '_' || !*rest || str_equal(rest, "_t");
}

static bool is_packages(Trial *trial, Str name) {
    const Entity *witness = witness_of(trial, name, NULL);
    return witness && !map_has(&trial->sources->declared, name) &&
           (!is_common_word(name) || map_has(&trial->units.headers, witness->file));
}

/* The package's name that the use means, or NULL. */
static Str resolve(Trial *trial, const CUse *use) {
    if (map_has(&trial->sources->declared, use->name))
        return NULL;
    for (Str scope = use->scope; scope; scope = cxx_parent(scope)) {
        Str name = str_format("%s::%s", scope, use->name);
        if (is_packages(trial, name))
            return name;
    }
    if (is_packages(trial, use->name))
        return use->name;
    FOR_EACH (scope, trial->used_namespaces) {
        Str name = str_format("%s::%s", *scope, use->name);
        if (is_packages(trial, name))
            return name;
    }
    return NULL;
}

/* A file's using-directives, and those of the headers that it includes directly. */
static void gather_namespaces(Trial *trial, const CFile *file) {
    trial->used_namespaces.count = 0;
    FOR_EACH (scope, file->used_namespaces)
        VEC_PUSH(&trial->used_namespaces, *scope);
    FOR_EACH (directive, file->directives)
        if (directive->own)
            FOR_EACH (scope, directive->own->used_namespaces)
                VEC_PUSH(&trial->used_namespaces, *scope);
    str_sort_unique(&trial->used_namespaces);
}

static void gather_claims(Trial *trial) {
    AUTO_VEC VEC(Claim) unseen = {0};
    AUTO(map_free) Map families = {0};
    FOR_EACH (file, trial->sources->files) {
        if (!map_has(&trial->units.files, file))
            continue;
        gather_namespaces(trial, file);
        FOR_EACH (use, file->uses) {
            Str name = resolve(trial, use);
            if (name) {
                if (map_add(&families, family_of(name)) && cxx_parent(name))
                    VEC_PUSH(&trial->outer_namespaces, family_of(name));
                VEC_PUSH(&trial->claims,
                         (Claim){file, use, name, witness_of(trial, name, use->member)});
            } else if (map_has(&trial->sources->macros, use->name)) {
                VEC_PUSH(&trial->expansions, use);
            } else if (!use->member && !is_common_word(use->name) &&
                       !map_has(&trial->sources->declared, str_intern(cxx_leaf(use->name)))) {
                VEC_PUSH(&unseen, (Claim){file, use, use->name, NULL});
            }
        }
    }
    FOR_EACH (claim, unseen)
        if (map_has(&families, family_of(claim->name)) &&
            c_units_mention(&trial->units, family_of(claim->name)))
            VEC_PUSH(&trial->claims, *claim);
}

/* A macro's body is compiled only where the macro is used. */
static CReach reach_of(const Sitting *sitting, const CUse *use) {
    CReach reach = sitting->regions[use->region];
    CReach expanded = use->macro ? (CReach)map_number(&sitting->macros, use->macro) : reach;
    return expanded < reach ? expanded : reach;
}

static void follow_expansions(Sitting *sitting) {
    for (bool grew = true; grew;) {
        grew = false;
        FOR_EACH (use, sitting->trial->expansions) {
            CReach reach = reach_of(sitting, *use);
            if (reach > map_number(&sitting->macros, (*use)->name)) {
                *map_counter(&sitting->macros, (*use)->name) = reach;
                grew = true;
            }
        }
    }
}

static void object(const Sitting *sitting, CReach reach, Objection objection) {
    if (!shelved_has(sitting->release, EVIDENCE_HEADERS))
        objection.cause = CAUSE_NO_EVIDENCE;
    else if (reach == C_REACH_DOUBTFUL && objection.cause < CAUSE_NEVER_SEEN)
        objection.cause = CAUSE_UNKNOWN_GUARD;
    if (objection.cause >= CAUSE_NEVER_SEEN)
        objection.subject = NULL;
    if (reach != C_REACH_NEVER)
        docket_object(sitting->trial->docket, sitting->index, objection);
}

static bool is_in_doubt(const ShelvedRelease *release, const Entity *witness, Str word) {
    const Entity *header =
        witness->file ? shelved_first(release, SPACE_HEADER, witness->file) : NULL;
    return header && (HAS(header, UNREADABLE) || entity_member(header, MEMBER_DOUBT, word));
}

/* A header that was read as C may give C++ default arguments and overloads that were not seen. */
static bool may_differ_in_cxx(const Sitting *sitting, const Claim *claim, const Entity *callee) {
    const Entity *header =
        callee->file ? shelved_first(sitting->release, SPACE_HEADER, callee->file) : NULL;
    if (!header || !HAS(header, READ_AS_C) || ends_with(claim->file->name, ".c"))
        return false;
    FOR_EACH (release, sitting->trial->shelf->releases) {
        CFinding finding =
            c_look_up(release, claim->name, claim->use->member, claim->use->arguments);
        if (finding.entity && !finding.refuser)
            return false;
    }
    return true;
}

/* Headers' using-directives are not stored, so a name that moved may still be found as before. */
static bool is_in_other_namespace(const Sitting *sitting, Str name) {
    const char *rest = strstr(name, "::");
    FOR_EACH (outer, sitting->trial->outer_namespaces)
        if (rest && shelved_first(sitting->release, SPACE_SOURCE, str_format("%s%s", *outer, rest)))
            return true;
    return false;
}

static void judge_claim(const Sitting *sitting, const Claim *claim) {
    const CUse *use = claim->use;
    const ShelvedRelease *release = sitting->release;
    Objection objection = {claim->name, claim->file->name, use->line, CAUSE_NEVER_SEEN, NULL};
    if (claim->witness) {
        CFinding finding = c_look_up(release, claim->name, use->member, use->arguments);
        if (finding.entity && !finding.refuser)
            return;
        if (use->member && !c_look_up(release, claim->name, NULL, NOT_COUNTED).entity)
            return; /* the variable's declaration is to blame */
        Str word = use->member ? use->member : str_intern(cxx_leaf(claim->name));
        objection.cause = use->member ? CAUSE_MEMBER_MISSING : CAUSE_NAME_MISSING;
        objection.subject = use->member;
        if (finding.refuser) {
            objection.cause = CAUSE_ARGUMENT_COUNT;
            objection.subject = spell_entity(finding.refuser);
        }
        if (finding.is_uncertain ||
            (objection.cause == CAUSE_NAME_MISSING &&
             is_in_other_namespace(sitting, claim->name)) ||
            is_in_doubt(release, claim->witness, word) ||
            (finding.refuser && may_differ_in_cxx(sitting, claim, finding.refuser)))
            objection.cause = CAUSE_NO_EVIDENCE;
    }
    if (use->member && objection.cause != CAUSE_MEMBER_MISSING)
        objection.name = str_format("%s::%s", claim->name, use->member);
    object(sitting, reach_of(sitting, use), objection);
}

static void judge_includes(const Sitting *sitting, const CFile *file) {
    FOR_EACH (include, file->directives) {
        if (include->kind != DIRECTIVE_INCLUDE || include->own ||
            !map_has(&sitting->trial->units.headers, include->name))
            continue;
        if (!sitting->index)
            docket_use(sitting->trial->docket, include->name, NULL);
        if (!shelved_first(sitting->release, SPACE_HEADER, include->name))
            object(
                sitting, sitting->regions[include->region],
                (Objection){include->name, file->name, include->line, CAUSE_HEADER_MISSING, NULL});
    }
}

static void judge_release(const Trial *trial, size_t index) {
    const ShelvedRelease *release = &trial->shelf->releases.items[index];
    AUTO_FREE CReach *regions = c_units_reach(&trial->units, release);
    Sitting sitting = {.trial = trial, .index = index, .release = release, .regions = regions};
    follow_expansions(&sitting);
    FOR_EACH (file, trial->sources->files)
        judge_includes(&sitting, file);
    FOR_EACH (claim, trial->claims)
        judge_claim(&sitting, claim);
    map_free(&sitting.macros);
}

/* Changes go by the name of the struct behind a typedef, or of the base that has the member. */
static void note_use(const Trial *trial, const Claim *claim) {
    const Entity *witness = claim->witness;
    docket_use(trial->docket, claim->name, claim->use->member);
    if (witness && witness->name != claim->name)
        docket_use(trial->docket, witness->name,
                   entity_is_record(witness) ? claim->use->member : NULL);
}

static void judge_sources(const void *uses, const Shelf *shelf, Docket *docket) {
    Trial trial = {
        .sources = uses, .shelf = shelf, .docket = docket, .units = c_units_find(uses, shelf)};
    gather_claims(&trial);
    FOR_EACH (claim, trial.claims)
        note_use(&trial, claim);
    for (size_t i = 0; trial.units.roots.count && i < shelf->releases.count; i++)
        judge_release(&trial, i);
    c_units_free(&trial.units);
    map_free(&trial.witnesses);
    VEC_FREE(&trial.used_namespaces);
    VEC_FREE(&trial.outer_namespaces);
    VEC_FREE(&trial.claims);
    VEC_FREE(&trial.expansions);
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

const Judge c_judge = {read_sources, judge_sources, free_sources};
