/* Finds classes and their bases. */
#include "signatures/diff/cxx/passes.h"

/* Exceeds any real hierarchy, and bounds the work for each class. */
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

/* Headers give only the size of a template instance; its bases and members are in the template. */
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
            if (!ancestor || flags_overlap(base->flags, barred) || !map_add(&seen, ancestor))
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
    return collect_bases(comparison, side, record, NO_FLAGS);
}

bool derives_from(const Comparison *comparison, const Entity *record, Str name) {
    if (!record || !name)
        return false;
    Flags barred = FLAGS(FLAG_ACCESS_PRIVATE, FLAG_ACCESS_PROTECTED);
    AUTO_VEC EntityRefs classes = collect_bases(comparison, SIDE_NEW, record, barred);
    VEC_PUSH(&classes, record);
    FOR_EACH (each, classes) {
        const Member *base = comparison_member(comparison, *each, MEMBER_BASE, name);
        if (base && !flags_overlap(base->flags, barred))
            return true;
    }
    return false;
}
