#include "signatures/resolve/presence.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/downgrade.h"
#include "signatures/model/extras.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/operator.h"
#include "signatures/model/unread.h"

static bool is_unreadable(const Entity *entity) {
    return entity && HAS(entity, UNREADABLE);
}

static Str key_in_header(Str header, Str word) {
    return str_format("%s\n%s", header, word);
}

/* The words that stand next to a compile error, each alone and with its header. */
static const Map *unparsed_names_of(const ReleaseView *release) {
    Map *unparsed_names = &release->cache->unparsed_names;
    if (!map_needs_filling(unparsed_names))
        return unparsed_names;
    AUTO_VEC StrVec names = {0};
    release->access->list(release, SPACE_HEADER, &(MemberKind){MEMBER_UNPARSED_NAME}, &names);
    FOR_EACH (name, names) {
        const Entity *header = view_first(release, SPACE_HEADER, *name);
        MemberList words = header ? members_of_kind(header, MEMBER_UNPARSED_NAME) : (MemberList){0};
        FOR_EACH (word, words) {
            map_add(unparsed_names, word->name);
            map_add(unparsed_names, key_in_header(*name, word->name));
        }
    }
    return unparsed_names;
}

/* Whether the release's header may declare `word` in a configuration that was not read. */
static bool may_be_in_unread_part(const ReleaseView *release, Str header, Str word) {
    if (!space_was_collected(SPACE_UNREAD, release->release->extractor))
        return true;
    AUTO_VEC EntityRefs parts = {0};
    if (header)
        view_named(release, SPACE_UNREAD, header, &parts);
    FOR_EACH (part, parts)
        if (!unread_is_dependency(*part) && entity_member(*part, MEMBER_UNPARSED_NAME, word))
            return true;
    return false;
}

static bool headers_may_hide(const ReleaseView *release, const Entity *declaration) {
    if (declaration->file && is_unreadable(view_first(release, SPACE_HEADER, declaration->file)))
        return true;
    const Map *unparsed_names = unparsed_names_of(release);
    if (map_has(unparsed_names, declaration->name))
        return true;
    /* A qualified name's last word is common, so only its own header can make it unknown. */
    const char *leaf = cxx_leaf(declaration->name);
    leaf += *leaf == '~';
    Str word = str_find(leaf, identifier_length(leaf));
    if (declaration->condition && may_be_in_unread_part(release, declaration->file, word))
        return true;
    return declaration->file && map_has(unparsed_names, word) &&
           map_has(unparsed_names, key_in_header(declaration->file, word));
}

static bool library_is_unreadable(const ReleaseView *release, Str library) {
    return library && is_unreadable(view_first(release, SPACE_LIBRARY, library));
}

static bool may_hide(const ReleaseView *release, const Entity *elsewhere) {
    if (HAS(elsewhere, EXTRA) && !view_first(release, SPACE_EXTRAS, extras_marker()))
        return true;
    switch (elsewhere->space) {
    case SPACE_SOURCE:
        return headers_may_hide(release, elsewhere);
    case SPACE_DEBUG: /* what is still exported may come from a part without debug info */
        return !entity_is_tag(elsewhere) &&
               view_first(release, SPACE_SYMBOL, entity_symbol(elsewhere));
    case SPACE_SYMBOL:
        return library_is_unreadable(release, elsewhere->owner);
    case SPACE_GPU:
    case SPACE_KERNEL:
        return library_is_unreadable(release, elsewhere->owner) ||
               view_find(release, elsewhere->space, gpu_unknown_target(), elsewhere->owner);
    case SPACE_OPERATOR: {
        Str home = operator_namespace(elsewhere->name);
        const Entity *namespace =
            home ? view_find(release, SPACE_OPERATOR, home, module_scope()) : NULL;
        return !namespace || HAS(namespace, OPEN);
    }
    case SPACE_BINARY_OPERATOR: /* the linker drops a string that ends another */
        return true;
    default:
        return false;
    }
}

Presence presence_of_missing(const ReleaseView *release, const Entity *elsewhere) {
    return !view_has(release, space_evidence[elsewhere->space]) || may_hide(release, elsewhere)
               ? PRESENCE_UNKNOWN
               : PRESENCE_ABSENT;
}

Presence presence_of_missing_member(const ReleaseView *release, const Entity *holder, Str member) {
    const Entity *header = holder->space == SPACE_SOURCE && holder->file
                               ? view_first(release, SPACE_HEADER, holder->file)
                               : NULL;
    return HAS(holder, UNREADABLE) ||
                   (header && entity_member(header, MEMBER_UNPARSED_NAME, member))
               ? PRESENCE_UNKNOWN
               : PRESENCE_ABSENT;
}
