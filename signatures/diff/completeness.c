#include "signatures/diff/completeness.h"

#include "signatures/diff/passes.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/downgrade.h"
#include "signatures/model/unread.h"
#include "support/text.h"

/* Whether the part is unread on this side alone, or with other content. */
static bool differs(const Comparison *comparison, Side side, const Entity *part) {
    const Snapshot *other = comparison_side(comparison, !side);
    if (unread_is_dependency(part) || map_has(&comparison->unedited_headers, part->name) ||
        snapshot_find(other, SPACE_UNREAD, part->name, part->scope))
        return false;
    /* Headers that are given as files pair whatever their names. */
    const Entity *header =
        snapshot_find(comparison_side(comparison, side), SPACE_HEADER, part->name, NULL);
    if (header && HAS(header, LONE))
        FOR_EACH (twin, other->spaces[SPACE_UNREAD])
            if (twin->scope == part->scope)
                return false;
    return true;
}

static bool part_may_declare(const Comparison *comparison, Side side, Str header, Str word) {
    EntityList parts = snapshot_named(comparison_side(comparison, side), SPACE_UNREAD, header);
    FOR_EACH (part, parts)
        if (differs(comparison, side, part) &&
            (!part->line ||
             (word ? comparison_member(comparison, part, MEMBER_UNPARSED_NAME, word) != NULL
                   : members_of_kind(part, MEMBER_UNPARSED_NAME).count > 0)))
            return true;
    return false;
}

bool may_be_unread(const Comparison *comparison, Side side, const Entity *declaration) {
    if (!declaration->condition)
        return false;
    const char *leaf = cxx_leaf(declaration->name);
    leaf += *leaf == '~';
    size_t length = identifier_length(leaf);
    return part_may_declare(comparison, side, declaration->file,
                            length ? str_intern_n(leaf, length) : NULL);
}

bool header_has_unread_change(const Comparison *comparison, Side side, Str header) {
    return part_may_declare(comparison, side, header, NULL);
}

static void add_gap(Diff *diff, Side side, Gap gap, bool is_unread) {
    VEC_PUSH(&diff->gaps, (DiffGap){side, gap, .is_unread = is_unread});
}

static void add_remark(Diff *diff, Evidence evidence, const char *reason) {
    add_gap(diff, SIDE_NEW, (Gap){evidence, NULL, str_intern(reason)}, false);
}

static bool has_telling_debug_info(Comparison *comparison, Side side) {
    AUTO(map_free) Map asked = {0};
    FOR_EACH (entity, comparison_side(comparison, side)->spaces[SPACE_DEBUG])
        if (entity->owner && has_symbol(entity) && map_add(&asked, entity->owner) &&
            debug_info_matters(comparison, side, entity->owner))
            return true;
    return false;
}

/* Evidence that only the new release has shows additions. But if nothing else tells of types, the
 * old release's went uncompared. */
static bool lack_hides_changes(Comparison *comparison, Side side, Evidence lacking) {
    const Diff *diff = comparison->diff;
    if (lacking == EVIDENCE_DWARF && diff->evidence && !has_telling_debug_info(comparison, !side))
        return false;
    unsigned of_types = EVIDENCE_DWARF | EVIDENCE_HEADERS;
    return side == SIDE_NEW || !diff->evidence ||
           ((lacking & of_types) && (diff->old.evidence & EVIDENCE_SYMBOLS) &&
            !(diff->evidence & of_types));
}

static void note_missing_evidence(Comparison *comparison, Side side) {
    static const char *const missing[EVIDENCE_COUNT] = {
        "it has no libraries, so symbols were not compared",
        "it has no debug info, so the other release's was not used",
        "it has no headers, so the other release's were not compared",
        "it has no Python source, so the other release's was not compared",
    };
    unsigned lacking = comparison_side(comparison, !side)->release.evidence &
                       ~comparison_side(comparison, side)->release.evidence;
    for (unsigned bit = 0; bit < EVIDENCE_COUNT; bit++)
        if (lacking & (1U << bit))
            add_gap(comparison->diff, side, (Gap){1U << bit, NULL, str_intern(missing[bit])},
                    lack_hides_changes(comparison, side, 1U << bit));
}

static void note_lost_debug_info(Comparison *comparison, Side side) {
    AUTO(map_free) Map described = {0};
    const Snapshot *here = comparison_side(comparison, side);
    Str reason = str_intern("it has no debug info, so its types were not compared");
    FOR_EACH (entity, here->spaces[SPACE_DEBUG])
        if (entity->owner)
            map_add(&described, entity->owner);
    FOR_EACH (entity, comparison_side(comparison, !side)->spaces[SPACE_DEBUG])
        if (entity->owner && snapshot_find(here, SPACE_LIBRARY, entity->owner, NULL) &&
            map_add(&described, entity->owner))
            add_gap(comparison->diff, side, (Gap){EVIDENCE_DWARF, entity->owner, reason},
                    (side == SIDE_NEW || !(comparison->diff->evidence & EVIDENCE_HEADERS)) &&
                        debug_info_matters(comparison, !side, entity->owner));
}

static void note_other_tools(Diff *diff) {
    if (diff->changes.count && diff->old.extractor != diff->new.extractor)
        add_remark(diff, 1U << __builtin_ctz(diff->evidence),
                   "another version of sigtrail read it, which may cause differences");
    if (!(diff->evidence & EVIDENCE_HEADERS))
        return;
    if (diff->old.parse_flags != diff->new.parse_flags)
        add_remark(diff, EVIDENCE_HEADERS,
                   "its headers were read with other flags, which may cause differences");
    if (diff->old.parser != diff->new.parser)
        add_remark(diff, EVIDENCE_HEADERS,
                   "another libclang read its headers, so the types within templates were compared "
                   "only in outline");
}

static bool has_gap(const Snapshot *release, const Gap *wanted) {
    FOR_EACH (gap, release->gaps)
        if (gap->subject == wanted->subject && gap->reason == wanted->reason)
            return true;
    return false;
}

static bool was_unread(const Snapshot *release, Str name) {
    const Entity *header = snapshot_find(release, SPACE_HEADER, name, NULL);
    return header && HAS(header, UNREADABLE);
}

/* A gap is judged by the hash of its whole file. Early extractors kept none, so there a gap counts
 * only if it is on one side. */
static bool gap_hides_changes(Comparison *comparison, Side side, const Gap *gap) {
    const Snapshot *release = comparison_side(comparison, side);
    FOR_EACH (library, release->spaces[SPACE_LIBRARY])
        if (gap->evidence == EVIDENCE_DWARF && library->file == gap->subject &&
            !debug_info_matters(comparison, side, library->name))
            return false;
    if (!space_was_collected(SPACE_UNREAD, release->release.extractor))
        return side == SIDE_NEW && !has_gap(comparison->old, gap) &&
               !was_unread(comparison->old, gap->subject);
    if (side == SIDE_OLD && has_gap(comparison->new, gap))
        return false; /* the new side's speaks for both */
    EntityList parts = snapshot_named(release, SPACE_UNREAD, gap->subject);
    bool has_hash = false;
    FOR_EACH (part, parts) {
        if (part->line || entity_evidence(part) != gap->evidence)
            continue;
        if (differs(comparison, side, part))
            return true;
        has_hash = true;
    }
    return !has_hash;
}

static Str key_of(Str file, Str reason) {
    return str_format("%s\n%s", file, reason);
}

/* A header's branches come and go with it, and that is a finding of its own. */
static bool goes_with_header(const Comparison *comparison, Side side, const Entity *part) {
    const Entity *header =
        snapshot_find(comparison_side(comparison, side), SPACE_HEADER, part->name, NULL);
    return header && !HAS(header, LONE) && (part->line || side == SIDE_OLD) &&
           !snapshot_find(comparison_side(comparison, !side), SPACE_HEADER, part->name, NULL);
}

/* Another compiler's definition of a macro that is new, and was read, takes nothing from anyone. */
static bool only_adds_macros(const Comparison *comparison, const Entity *part) {
    MemberList macros = members_of_kind(part, MEMBER_MACRO);
    FOR_EACH (macro, macros)
        if (snapshot_named(comparison->old, SPACE_SOURCE, macro->name).count ||
            !snapshot_find(comparison->new, SPACE_SOURCE, macro->name, macro_scope()))
            return false;
    return macros.count > 0;
}

/* An edited part differs on both sides, but is listed only for the new one. */
static void note_changed_parts(const Comparison *comparison, Side side, Map *listed) {
    Diff *diff = comparison->diff;
    const Snapshot *release = comparison_side(comparison, side);
    FOR_EACH (gap, release->gaps)
        if (gap->subject)
            map_add(listed, key_of(gap->subject, gap->reason));
    FOR_EACH (entity, release->spaces[SPACE_UNREAD]) {
        Unread part = unread_of(entity);
        bool is_compared = part.evidence != EVIDENCE_HEADERS || (diff->evidence & part.evidence);
        if (!is_compared || !differs(comparison, side, entity) ||
            goes_with_header(comparison, side, entity) ||
            (side == SIDE_NEW && only_adds_macros(comparison, entity)))
            continue;
        if (map_add(listed, key_of(part.file, part.reason)) || (side == SIDE_NEW && part.line))
            VEC_PUSH(&diff->gaps,
                     (DiffGap){side, {part.evidence, part.file, part.reason}, part.line, true});
    }
}

/* Many headers count on their users to include another first. Only a name that no header lacked
 * before is news. */
static void note_undeclared_names(const Comparison *comparison) {
    AUTO(map_free) Map known = {0};
    FOR_EACH (header, comparison->old->spaces[SPACE_HEADER])
        FOR_EACH (member, header->members)
            if (member->kind == MEMBER_UNDECLARED)
                map_add(&known, member->name);
    FOR_EACH (header, comparison->new->spaces[SPACE_HEADER]) {
        AUTO(text_free) Text names = {0};
        FOR_EACH (member, header->members)
            if (member->kind == MEMBER_UNDECLARED && !map_has(&known, member->name))
                text_printf(&names, "%s%s", names.length ? ", " : "", member->name);
        if (names.length)
            add_gap(comparison->diff, SIDE_NEW,
                    (Gap){EVIDENCE_HEADERS, header->name,
                          str_format("nothing declares %.200s; include the header that does",
                                     names.bytes)},
                    true);
    }
}

void collect_gaps(Comparison *comparison) {
    Diff *diff = comparison->diff;
    AUTO(map_free) Map listed = {0};
    note_changed_parts(comparison, SIDE_NEW, &listed);
    note_changed_parts(comparison, SIDE_OLD, &listed);
    if (diff->evidence & EVIDENCE_HEADERS)
        note_undeclared_names(comparison);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        note_missing_evidence(comparison, side);
        if (diff->evidence & EVIDENCE_DWARF)
            note_lost_debug_info(comparison, side);
        note_partial_debug_info(comparison, side);
        if (side == SIDE_NEW)
            note_other_tools(diff);
        FOR_EACH (gap, comparison_side(comparison, side)->gaps)
            add_gap(diff, side, *gap, gap_hides_changes(comparison, side, gap));
    }
}
