/* Finds classes and their bases. */
#include "signatures/diff/cxx/passes.h"

/* More than any real hierarchy has; it keeps the work on each class from growing with depth. */
enum { MOST_ANCESTORS = 256 };

const Entity *find_class(const Comparison *comparison, Side side, Str name) {
    const Snapshot *release = comparison_side(comparison, side);
    const Entity *found = snapshot_find(release, comparison->space, name, tag_scope());
    return found || !name ? found
                          : snapshot_find(release, comparison->space, cxx_without_arguments(name),
                                          tag_scope());
}

const Entity *class_of_member(const Comparison *comparison, Side side, const Entity *member) {
    return HAS(member, CLASS_MEMBER) ? find_class(comparison, side, cxx_parent(member->name))
                                     : NULL;
}

const Entity *class_of_base(const Comparison *comparison, Side side, const Member *base) {
    const Entity *found = type_embedded_tag(comparison, side, base->type);
    found = found ? found : find_class(comparison, side, base->name);
    return found && !HAS(found, OPAQUE) ? found : NULL;
}

/* Of an instance, headers give only the size. Its bases and members are in its template. */
static const Entity *own_template_of(const Comparison *comparison, Side side,
                                     const Entity *instance) {
    if (!HAS(instance, FOREIGN) || instance->members.count)
        return NULL;
    const Entity *found = find_class(comparison, side, cxx_without_arguments(instance->name));
    return found && HAS(found, TEMPLATE) && !HAS(found, FOREIGN) ? found : NULL;
}

static EntityRefs collect_bases(const Comparison *comparison, Side side, const Entity *record,
                                Flags barred) {
    EntityRefs found = {0};
    AUTO(map_free) Map seen = {0};
    for (size_t next = 0; record && next < MOST_ANCESTORS;
         record = next < found.count ? found.items[next++] : NULL) {
        MemberList bases = members_of_kind(record, MEMBER_BASE);
        FOR_EACH (base, bases) {
            const Entity *ancestor = class_of_base(comparison, side, base);
            if (!ancestor || (base->flags & barred) || !map_add(&seen, ancestor))
                continue;
            VEC_PUSH(&found, ancestor);
            const Entity *pattern = own_template_of(comparison, side, ancestor);
            if (pattern && map_add(&seen, pattern))
                VEC_PUSH(&found, pattern);
        }
    }
    return found;
}

EntityRefs ancestors_of(const Comparison *comparison, Side side, const Entity *record) {
    return collect_bases(comparison, side, record, 0);
}

bool derives_from(const Comparison *comparison, const Entity *record, Str name) {
    if (!record || !name)
        return false;
    Flags barred = FLAG(ACCESS_PRIVATE) | FLAG(ACCESS_PROTECTED);
    AUTO_VEC EntityRefs classes = collect_bases(comparison, SIDE_NEW, record, barred);
    VEC_PUSH(&classes, record);
    FOR_EACH (each, classes) {
        const Member *base = comparison_member(comparison, *each, MEMBER_BASE, name);
        if (base && !(base->flags & barred))
            return true;
    }
    return false;
}
