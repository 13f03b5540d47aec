/* Models of the parts of std::map, std::set and std::list that libstdc++ exports. A tree is left
 * unbalanced, which changes no lookup. */
#include "analyzer/extensions/models/models.h"

/* Offsets in a tree's node. The header's are the root, the first node and the last. */
enum { COLOR = 0, PARENT = 8, LEFT = 16, RIGHT = 24, BLACK = 1, DEEPEST = 1 << 14 };

static Address linked(Runtime *runtime, Address node, unsigned side) {
    runtime->machine.effort++;
    return node ? memory_word(memory_of(runtime), node + side) : 0;
}

static Value insert_node(Runtime *runtime, unsigned header_index) {
    Memory *memory = memory_of(runtime);
    Address node = known_argument(runtime, 1), parent = known_argument(runtime, 2),
            header = known_argument(runtime, header_index);
    unsigned side = argument(runtime, 0).bits & 1 ? LEFT : RIGHT;
    memory_store(memory, node + COLOR, 4, known(BLACK));
    memory_store(memory, node + PARENT, WORD, argument(runtime, 2));
    memory_fill(memory, node + LEFT, known(0), WORDS(2));
    if (parent == header) {
        memory_fill(memory, header + PARENT, known(node), WORDS(3));
        return known(0);
    }
    memory_set_word(memory, parent + side, node);
    if (linked(runtime, header, side) == parent)
        memory_set_word(memory, header + side, node);
    return known(0);
}

/* Only the header is red. */
static bool is_header(Runtime *runtime, Address node) {
    return !memory_load(memory_of(runtime), node + COLOR, 4).bits;
}

/* The next node on the side `towards`. */
static Value step(Runtime *runtime, unsigned towards) {
    Address node = known_argument(runtime, 0), next = linked(runtime, node, towards);
    if (next && is_header(runtime, node))
        return known(linked(runtime, node, RIGHT));
    for (size_t i = 0; next && i < DEEPEST; i++) {
        node = next;
        if (!(next = linked(runtime, node, LEFT + RIGHT - towards)))
            return known(node);
    }
    for (size_t i = 0; node && i < DEEPEST; i++, node = next) {
        next = linked(runtime, node, PARENT);
        if (next && (is_header(runtime, next) || linked(runtime, next, towards) != node))
            return known(next);
    }
    return unknown();
}

static Value hook_into_list(Runtime *runtime, unsigned previous_offset) {
    Memory *memory = memory_of(runtime);
    Address node = known_argument(runtime, 0), next = known_argument(runtime, 1);
    Value previous = memory_load(memory, next + previous_offset, WORD);
    memory_store(memory, node, WORD, argument(runtime, 1));
    memory_store(memory, node + previous_offset, WORD, previous);
    memory_set_word(memory, value_or_zero(previous), node);
    memory_set_word(memory, next + previous_offset, node);
    return known(0);
}

const Model cxx_container_models[] = {
    {"_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_", insert_node, 3},
    {"_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base "
     "_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base",
     step, RIGHT},
    {"_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base "
     "_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base",
     step, LEFT},
    {"_ZNSt8__detail15_List_node_base7_M_hookEPS0_", hook_into_list, WORD},
    /* An unordered_map stays at its first size, where it works all the same. */
    {"_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm", model_constant, 0},
    {"_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm", model_constant, 1},
    {0},
};
