#include "db/history/filter.h"

#include "db/names.h"
#include "signatures/versions/version.h"

#include <fnmatch.h>
#include <string.h>

bool matches_pattern(const char *pattern, const char *name) {
    return strcasestr(name, pattern) ||
           (strpbrk(pattern, "*?[") && (fnmatch(pattern, name, FNM_CASEFOLD) == 0 ||
                                        fnmatch(pattern, name_leaf(name), FNM_CASEFOLD) == 0));
}

static const char *without_v(const char *version) {
    return version + (*version == 'v' && is_digit(version[1]));
}

/* 13.0.96 extends 13.0; 13.01 does not. */
static bool extends(const char *version, const char *stem) {
    version = without_v(version);
    stem = without_v(stem);
    return starts_with(version, stem) && !is_digit(version[strlen(stem)]);
}

bool filter_takes_version(const EventFilter *filter, Str version) {
    Str since = filter->since, until = filter->until;
    return (!filter->version || extends(version, filter->version)) &&
           (!since || extends(version, since) || version_compare(version, since) > 0) &&
           (!until || extends(version, until) || version_compare(version, until) < 0);
}

static ChangeKind as_typedef(ChangeKind kind) {
    if (kind == CHANGE_MACRO_ADDED)
        return CHANGE_TYPEDEF_ADDED;
    return kind == CHANGE_MACRO_REMOVED ? CHANGE_TYPEDEF_REMOVED : kind;
}

Str filter_kind_words(const EventFilter *filter) {
    AUTO(text_free) Text words = {0};
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (filter->kinds.has[kind] || filter->kinds.has[as_typedef(kind)])
            text_printf(&words, " %s ", rules[kind].kind);
    return filter->kinds.any ? text_intern(&words) : NULL;
}

static bool names_typedef(Lookup *lookup, const StoredRelease *release, const Change *change) {
    enum { LONGEST_CHAIN = 64 }; /* macros may name each other */
    AUTO_VEC EntityRefs named = {0};
    lookup_named(lookup, release, change->space, change->name, &named);
    FOR_EACH (candidate, named) {
        const Entity *entity = *candidate;
        for (int step = 0; step < LONGEST_CHAIN && entity && entity->kind == ENTITY_MACRO; step++)
            entity = lookup_target(lookup, release, entity);
        if (entity && entity->kind == ENTITY_TYPEDEF)
            return true;
    }
    return false;
}

bool filter_takes_change(Lookup *lookup, const StoredRelease *old, const StoredRelease *new,
                         const Change *change) {
    const EventFilter *filter = &lookup->query->filter;
    if (filter->severities && !(filter->severities & (1U << change_severity(change))))
        return false;
    if (!filter->kinds.any || filter->kinds.has[change->kind])
        return true;
    return filter->kinds.has[as_typedef(change->kind)] &&
           names_typedef(lookup, change->kind == CHANGE_MACRO_ADDED ? new : old, change);
}
