#include "analyzer/headers/stale_copies.h"

#include "analyzer/headers/placement.h"
#include "signatures/model/unread.h"
#include "support/path.h"

#include <xxhash.h>

typedef struct Tally {
    Map declared; /* a header's name -> the number of its declarations */
    Map repeated; /* the pair_key of two headers -> the number that they share */
} Tally;

static void tally_free(Tally *tally) {
    map_free(&tally->declared);
    map_free(&tally->repeated);
}

static Str pair_key(Str hidden, Str shown) {
    return str_format("%s\n%s", hidden, shown);
}

static void count_declarations(const Snapshot *all, const Snapshot *kept, Tally *tally) {
    FOR_EACH (entity, all->entities) {
        if (entity->space != SPACE_SOURCE || !entity->file || HAS(entity, OPAQUE))
            continue;
        ++*map_counter(&tally->declared, entity->file);
        Str shown = snapshot_find(kept, SPACE_SOURCE, entity->name, entity->scope)->file;
        if (shown && shown != entity->file)
            ++*map_counter(&tally->repeated, pair_key(entity->file, shown));
    }
}

static const char *name_in_input(const Header *header) {
    const char *name = path_below(header->path, header->root);
    return name ? name : header->name;
}

/* The input's own folder counts too, as in an input "build/include". */
static bool lies_in_build_folder(const Header *header) {
    Str input = path_normalize(header->root);
    Str folder = ends_with(input, "/include") ? path_dirname(input) : input;
    return path_has_folder(path_join(path_basename(folder), name_in_input(header)),
                           "build _build builddir out dist install stage");
}

static bool is_mostly_hidden(const Tally *tally, const Header *hidden, const Header *shown) {
    size_t repeated = map_number(&tally->repeated, pair_key(hidden->name, shown->name));
    return repeated && 2 * repeated >= map_number(&tally->declared, hidden->name);
}

static bool includes(const Header *includer, const Header *header) {
    FOR_EACH (include, includer->includes)
        if (include->target == header)
            return true;
    return false;
}

static bool are_copies(const Tally *tally, const Header *left, const Header *right) {
    if (left->token_hash == right->token_hash || includes(left, right) || includes(right, left))
        return false;
    if ((left->guard && left->guard == right->guard) || is_mostly_hidden(tally, left, right) ||
        is_mostly_hidden(tally, right, left))
        return true;
    return lies_in_build_folder(left) != lies_in_build_folder(right) &&
           name_for_users(name_in_input(left)) == name_for_users(name_in_input(right));
}

static int compare_file_names(const void *left_item, const void *right_item) {
    const Header *left = *(Header *const *)left_item, *right = *(Header *const *)right_item;
    int order = str_compare(path_basename(left->path), path_basename(right->path));
    return order ? order : str_compare(left->name, right->name);
}

static void record(const Header *first, const Header *second, Snapshot *release) {
    uint64_t hashes[] = {first->token_hash, second->token_hash};
    Str left = str_intern(name_in_input(first)), right = str_intern(name_in_input(second));
    Str reason = str_format("it has two copies that differ, %s, and one hides the other; remove "
                            "the stale one, or leave it out of the inputs",
                            left == right ? "in two inputs" : str_format("%s and %s", left, right));
    snapshot_add_unread(release, (Unread){EVIDENCE_HEADERS, first->name, .reason = reason},
                        XXH3_64bits(hashes, sizeof hashes));
}

void stale_copies_note(const HeaderSet *set, const Snapshot *all, const Snapshot *kept,
                       Snapshot *release) {
    /* A file name that more headers share is a convention, such as one for each processor. */
    enum { MOST_NAMESAKES = 16 };
    AUTO_VEC HeaderVec headers = {0};
    FOR_EACH (header, set->headers)
        if (!(*header)->is_private)
            VEC_PUSH(&headers, *header);
    VEC_SORT(&headers, compare_file_names);
    AUTO(tally_free) Tally tally = {0};
    for (size_t i = 1; i < headers.count; i++) {
        const Header *second = headers.items[i];
        for (size_t back = 1; back <= i && back < MOST_NAMESAKES; back++) {
            const Header *first = headers.items[i - back];
            if (!str_equal(path_basename(first->path), path_basename(second->path)))
                break;
            if (map_needs_filling(&tally.declared))
                count_declarations(all, kept, &tally);
            if (are_copies(&tally, first, second)) {
                record(first, second, release);
                break;
            }
        }
    }
}
