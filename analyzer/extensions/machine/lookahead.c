#include "analyzer/extensions/machine/lookahead.h"

enum { BLOCKS_AHEAD = 48, BLOCKS_OF_CALLEE = 24, MOST_BLOCKS_LISTED = 4096 };

static void forget_registers(Registers *registers) {
    for (size_t i = 0; i < FIRST_TEMPORARY; i++)
        registers->values[i] = unknown();
}

/* Where a jump or call leads whatever the registers hold, as one through the GOT does; else 0. */
static Address fixed_target(const Machine *machine, const Block *block) {
    static Registers registers;
    if (block->target)
        return block->target;
    forget_registers(&registers);
    FOR_EACH (operation, block->operations)
        operation_preview(operation, &registers, &machine->memory);
    return value_or_zero(registers.values[REGISTER_EXIT]);
}

Address block_function_end(const Machine *machine, Block *block) {
    if (!block->function_end)
        block->function_end =
            images_function_end(&machine->images, &machine->memory, block->start) + 1;
    return block->function_end - 1;
}

typedef struct Search {
    Machine *machine;
    unsigned blocks_left;
    bool enters_callees;
} Search;

/* These return OUTLOOK_PENDING if the search gave up, which is not remembered. */
static Outlook search_from(Search *search, Block *block);

static Outlook search_at(Search *search, Address address) {
    Machine *machine = search->machine;
    const Region *region = memory_region(&machine->memory, address);
    if (region && region->symbol)
        return machine->client->outlook_of_import(region->symbol);
    return search_from(search, block_at(&machine->blocks, &machine->memory, address));
}

static Outlook outlook_of_callee(const Search *search, const Block *block) {
    enum { STUB_AND_IMPORT = 1 };
    Machine *machine = search->machine;
    Address callee = fixed_target(machine, block);
    Search inner = {machine, search->enters_callees ? BLOCKS_OF_CALLEE : STUB_AND_IMPORT, false};
    Outlook outlook = search_at(&inner, callee);
    if (outlook == OUTLOOK_PENDING && search->enters_callees)
        block_at(&machine->blocks, &machine->memory, callee)->outlook = OUTLOOK_RETURNS;
    return outlook;
}

static Outlook search_successors(Search *search, Block *block) {
    Machine *machine = search->machine;
    if (block->exit == EXIT_TRAP)
        return OUTLOOK_ABORTS;
    if (block->exit == EXIT_RETURN || block->exit == EXIT_UNDECODED)
        return OUTLOOK_RETURNS;
    if (block->exit == EXIT_JUMP)
        return search_at(search, fixed_target(machine, block));
    if (block->exit == EXIT_CALL) {
        Outlook callee =
            block_ends_function(machine, block) ? OUTLOOK_ABORTS : outlook_of_callee(search, block);
        if (callee > OUTLOOK_RETURNS)
            return callee;
    }
    Outlook first = search_at(search, block->end);
    if (!block_branches(block) || first <= OUTLOOK_RETURNS)
        return first;
    Outlook second = search_at(search, block->target);
    return second < first ? second : first;
}

static Outlook search_from(Search *search, Block *block) {
    if (block->outlook)
        return block->outlook;
    if (!search->blocks_left)
        return OUTLOOK_PENDING;
    search->blocks_left--;
    search->machine->chores += 1 + block->operations.count / 16;
    block->outlook = OUTLOOK_PENDING;
    Outlook outlook = search_successors(search, block);
    block->outlook = outlook == OUTLOOK_PENDING ? OUTLOOK_UNEXAMINED : outlook;
    return outlook;
}

Outlook block_outlook(Machine *machine, Block *block) {
    if (!block->outlook &&
        search_from(&(Search){machine, BLOCKS_AHEAD, true}, block) == OUTLOOK_PENDING)
        block->outlook = OUTLOOK_RETURNS;
    return block->outlook;
}

static void list_constants(const Machine *machine, const Block *block, Registers *registers,
                           Addresses *constants) {
    FOR_EACH (operation, block->operations) {
        operation_preview(operation, registers, &machine->memory);
        Address value = value_or_zero(registers->values[operation->to]);
        bool has_result = operation->code < OP_STORE || operation->code > OP_FILL;
        if (has_result && images_contain(&machine->images, value))
            VEC_PUSH(constants, value);
    }
}

/* Registers carry over from whichever block came before. On AArch64 the two halves of an address
 * may lie in different blocks, and this finds most of those. */
void function_list_constants(Machine *machine, Address function, Addresses *constants) {
    static Registers registers;
    AUTO(map_free) Map seen = {0};
    AUTO_VEC Addresses pending = {0};
    forget_registers(&registers);
    VEC_PUSH(&pending, function);
    while (pending.count && seen.count < MOST_BLOCKS_LISTED) {
        Block *block = block_at(&machine->blocks, &machine->memory, pending.items[--pending.count]);
        if (!map_add(&seen, block))
            continue;
        list_constants(machine, block, &registers, constants);
        machine->chores += 1 + block->operations.count;
        if (block->target && block->exit != EXIT_CALL)
            VEC_PUSH(&pending, block->target);
        if (block->exit == EXIT_NONE || block_branches(block) ||
            (block->exit == EXIT_CALL && !block_ends_function(machine, block)))
            VEC_PUSH(&pending, block->end);
    }
}
