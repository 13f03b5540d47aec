#include "workflows/compat/compat.h"
#include "workflows/compat/docket.h"

/* To use a class is to call its constructor. */
static bool uses(const Docket *docket, Str name) {
    return map_has(&docket->names, name) ||
           (name && ends_with(name, ".__init__") && map_has(&docket->names, python_parent(name)));
}

/* A change to a field matters to those who name it, or whose compiled code knows the layout. */
static bool concerns_only_a_member(const Change *change) {
    return change->member && !(change->impact & IMPACT_BINARY) &&
           (starts_with(rules[change->kind].kind, "attribute-") ||
            change->kind == CHANGE_NAME_OBSCURED || change->kind == CHANGE_VALUE_CHANGED ||
            (starts_with(rules[change->kind].kind, "field-") && change->space != SPACE_PYTHON));
}

static bool touches(const Docket *docket, const Change *change) {
    if (concerns_only_a_member(change))
        return docket_has_member(docket, change->name, change->member) ||
               (change->owner && docket_has_member(docket, change->owner, change->member)) ||
               map_has(&docket->names, python_join(change->name, change->member));
    /* Only in Python is the owner another name for the same thing. */
    bool by_owner =
        change->space == SPACE_PYTHON || starts_with(rules[change->kind].kind, "field-");
    if (uses(docket, change->name) || (by_owner && uses(docket, change->owner)))
        return true;
    FOR_EACH (name, change->affects)
        if (uses(docket, *name))
            return true;
    FOR_EACH (detail, change->details)
        if (detail->kind == DETAIL_SYMBOL && uses(docket, detail->before))
            return true;
    return false;
}

Error *compat_keep_used(StrList paths, const Snapshot *old, const Snapshot *new, Diff *diff) {
    AUTO(hearing_close) Hearing hearing = {0};
    AUTO_VEC GapVec gaps = {0};
    TRY(hearing_open(&hearing, paths, &gaps));
    FOR_EACH (gap, gaps)
        VEC_PUSH(&diff->gaps, (DiffGap){SIDE_OLD,
                                        {gap->evidence, gap->subject,
                                         str_format("in the consumer: %s", gap->reason)}});
    AUTO(python_view_free) PythonView old_python = python_view_of(old);
    AUTO(python_view_free) PythonView new_python = python_view_of(new);
    ShelvedRelease releases[] = {shelve_snapshot(old, &old_python),
                                 shelve_snapshot(new, &new_python)};
    Shelf shelf = {new->release.package ? new->release.package : str_intern(""),
                   new->release.variant,
                   {releases, 2, 2}};
    AUTO(docket_free) Docket docket = hearing_judge(&hearing, &shelf);
    size_t kept = 0;
    FOR_EACH (change, diff->changes) {
        change->is_public = true;
        if (touches(&docket, change))
            diff->changes.items[kept++] = *change;
    }
    diff->changes.count = kept;
    return NULL;
}
