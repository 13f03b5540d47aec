#include "workflows/compat/c_names.h"

#include "signatures/model/cxx/names.h"
#include "signatures/resolve/c_lookup.h"
#include "signatures/resolve/c_scopes.h"

#include <string.h>

typedef struct FileScope {
    StrList namespaces;
    struct {
        const CAlias *items;
        size_t count;
    } aliases;
} FileScope;

typedef VEC(CCandidate) CandidateVec;

CNames c_names_of(const CSources *sources, const History *history) {
    CNames names = {.units = c_units_find(sources, history)};
    if (names.units.roots.count)
        FOR_EACH (release, history->releases)
            c_opened_namespaces(release, LIST_OF(names.units.titles), &names.opened);
    str_sort_unique(&names.opened);
    return names;
}

void c_names_free(CNames *names) {
    c_units_free(&names->units);
    VEC_FREE(&names->opened);
    map_free(&names->scopes);
    map_free(&names->existing);
    map_free(&names->candidates);
    arena_free(&names->arena);
}

bool c_is_common_word(const char *name) {
    const char *rest = name + 1 + strspn(name + 1, "abcdefghijklmnopqrstuvwxyz0123456789");
    return *name == '_' || !*rest || str_equal(rest, "_t");
}

/* A common word counts only if the consumer includes the very header that declares it. */
static bool is_declared(const CNames *names, Str name) {
    if (starts_with(name, "std::"))
        return false; /* a package only adds to what the standard library has there */
    FOR_EACH (release, names->units.history->releases) {
        const Entity *entity =
            c_look_up(release, (CReference){.name = name, .arguments = ANY_ARITY}, NULL).entity;
        if (entity && (!c_is_common_word(name) || map_has(&names->units.headers, entity->file)))
            return true;
    }
    return false;
}

static bool belongs_to_package(CNames *names, Str name) {
    if (map_add(&names->existing, name))
        *map_counter(&names->existing, name) = is_declared(names, name);
    return map_number(&names->existing, name);
}

/* The using-directives and aliases of a file and of the consumer's headers that it reaches. */
static const FileScope *scope_of(CNames *names, const CFile *file) {
    if (map_has(&names->scopes, file))
        return map_get(&names->scopes, file);
    AUTO_VEC VEC(const CFile *) files = {0};
    AUTO_VEC VEC(CAlias) aliases = {0};
    AUTO_VEC StrVec namespaces = {0};
    AUTO(map_free) Map seen = {0};
    VEC_PUSH(&files, file);
    for (size_t i = 0; i < files.count; i++) {
        const CFile *each = files.items[i];
        FOR_EACH (name, each->used_namespaces)
            VEC_PUSH(&namespaces, *name);
        FOR_EACH (alias, each->aliases)
            VEC_PUSH(&aliases, *alias);
        FOR_EACH (directive, each->directives)
            if (directive->own && map_add(&seen, directive->own))
                VEC_PUSH(&files, directive->own);
    }
    str_sort_unique(&namespaces);
    FileScope scope = {
        str_vec_keep(&namespaces, &names->arena),
        {arena_copy(&names->arena, aliases.items, aliases.count * sizeof(CAlias)), aliases.count}};
    map_put(&names->scopes, file, arena_copy(&names->arena, &scope, sizeof scope));
    return map_get(&names->scopes, file);
}

static void list_spellings(CNames *names, const CFile *file, const CUse *use, CandidateVec *all) {
    const FileScope *scope = scope_of(names, file);
    Str head = str_before(use->name, ":");
    for (Str outer = use->scope; outer; outer = cxx_parent(outer))
        VEC_PUSH(all, (CCandidate){cxx_join(outer, use->name), NULL});
    FOR_EACH (alias, scope->aliases)
        if (alias->name == head)
            VEC_PUSH(all,
                     (CCandidate){str_format("%s%s", alias->target, use->name + str_length(head)),
                                  NULL});
    VEC_PUSH(all, (CCandidate){use->name, NULL});
    FOR_EACH (used, scope->namespaces)
        VEC_PUSH(all, (CCandidate){cxx_join(*used, use->name), NULL});
    FOR_EACH (opened, names->opened)
        VEC_PUSH(all, (CCandidate){cxx_join(*opened, use->name), *opened});
}

static CCandidates find_candidates(CNames *names, const CFile *file, const CUse *use) {
    AUTO_VEC CandidateVec all = {0};
    list_spellings(names, file, use, &all);
    size_t kept = 0;
    FOR_EACH (candidate, all) {
        if (map_has(&names->units.sources->declared, candidate->name))
            return (CCandidates){0};
        if (belongs_to_package(names, candidate->name))
            all.items[kept++] = *candidate;
    }
    return (CCandidates){arena_copy(&names->arena, all.items, kept * sizeof *all.items), kept};
}

CCandidates c_candidates(CNames *names, const CFile *file, const CUse *use) {
    if (!map_has(&names->units.files, file) || map_has(&names->units.sources->declared, use->name))
        return (CCandidates){0};
    Str key = str_format("%u %s %s", file->region, use->scope ? use->scope : "", use->name);
    if (!map_has(&names->candidates, key)) {
        CCandidates found = find_candidates(names, file, use);
        map_put(&names->candidates, key, arena_copy(&names->arena, &found, sizeof found));
    }
    return *(const CCandidates *)map_get(&names->candidates, key);
}
