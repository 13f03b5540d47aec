/*
 * Chooses the paths through a function.
 *
 * The import is assumed to succeed, so a branch into certain failure is not taken. At any other
 * branch on an unknown value the likelier side goes first, and its state is what the caller gets.
 * The other side is followed afterwards, on the state of that moment, until it joins code that
 * this call has seen. So the work is linear, and a name that either side defines is found.
 */
#include "analyzer/extensions/machine/lookahead.h"

#include <string.h>

/* Effort counts blocks. Other work counts as the number of blocks that take as long. */
enum { EFFORT_OF_GUESS = 8, EFFORT_OF_DECODING = 8, BYTES_PER_EFFORT = 32 };

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { MOST_EFFORT = 400000, MOST_MEMORY = 128 << 20, MOST_STR_WORK = 16 << 20 };
#else
enum { MOST_EFFORT = 50000000, MOST_MEMORY = 1 << 30, MOST_STR_WORK = 1 << 30 };
#endif

enum {
    DEEPEST_CALL = 96,
    MOST_FORKS = 1 << 15,
    MOST_STORES = 1 << 23,
    LEAST_SHARE = 50000,
    GENEROUS_SHARE = 1000000
};
enum {
    FRUITLESS_TRIES = 3,
    MOST_PARDONS = 32,
    MOST_IDLE_ROUNDS = 256,
    RETRIED_FINDINGS = 2,
    SUSPECT_BRANCHES = 4,
    RED_ZONE = 128
};

typedef enum Ending { ENDS_RETURNED, ENDS_JOINED, ENDS_ABORTED, ENDS_LOST } Ending;

typedef struct Call {
    struct Call *caller;
    unsigned depth;
    uint32_t first_path, path;
    size_t first_fork;
    uint64_t effort_at_start, raises; /* the machine's, on entry */
    Allowance allowance;
    Value stack_pointer; /* on entry */
    Purpose purpose;
    const Block *entry;
    uint64_t idle_rounds, useful_effort; /* see choose_side */
    unsigned suspect_branches; /* how many of the next may test what a lost callee left half done */
    bool has_forked, is_lost;
    bool is_retrying; /* it returned an error, so a path that joins it may still do better */
} Call;

static Value *register_at(Machine *machine, unsigned number) {
    return &machine->registers.values[number];
}

bool machine_is_spent(Machine *machine) {
    machine->is_exhausted |= machine->effort + machine->chores > MOST_EFFORT ||
                             str_work() - machine->first_str_work > MOST_STR_WORK ||
                             machine->memory.allocated > MOST_MEMORY ||
                             machine->memory.journal.count > MOST_STORES;
    return machine->is_exhausted;
}

static bool is_out_of_effort(Machine *machine, const Call *call) {
    uint64_t since = machine->useful_effort > call->effort_at_start ? machine->useful_effort
                                                                    : call->effort_at_start;
    return machine_is_spent(machine) || machine->is_halted ||
           machine->effort - since > call->allowance.own << machine->patience;
}

static void fork_at(Machine *machine, Call *call, Block *site, Block *other) {
    call->has_forked = true;
    if (site->forked_in == call->first_path ||
        (other->barren_visits >= FRUITLESS_TRIES && call->purpose < FOR_STATUS))
        return;
    site->forked_in = call->first_path;
    if (machine->forks.count == MOST_FORKS) {
        call->is_lost = true;
        return;
    }
    Memory *memory = &machine->memory;
    Address stack = value_or_zero(*register_at(machine, machine->processor->stack_pointer));
    memory->reach =
        (Reach){memory->regions.count,
                machine_is_on_stack(machine, stack - RED_ZONE) ? stack - RED_ZONE : machine->stack};
    Fork fork = {.block = other,
                 .journal_length = memory->journal.count,
                 .findings = machine->findings,
                 .reach = memory->reach};
    memcpy(fork.registers, machine->registers.values, sizeof fork.registers);
    VEC_PUSH(&machine->forks, fork);
}

static Block *side_of(Machine *machine, Block *block, bool is_taken) {
    return (is_taken ? block_taken : block_following)(&machine->blocks, &machine->memory, block);
}

static Block *choose_side(Machine *machine, Call *call, Block *block, bool is_repeat) {
    Value test = *register_at(machine, REGISTER_EXIT);
    bool is_known = (!test.unknown || test.bits & ~test.unknown) && !call->suspect_branches;
    call->suspect_branches -= call->suspect_branches > 0;
    is_repeat &= test.unknown != 0;
    bool is_taken = (test.bits != 0) == (block->exit == EXIT_BRANCH);
    Block *first = side_of(machine, block, is_taken);
    if (is_known && (machine->expects_failure || block_outlook(machine, first) == OUTLOOK_RETURNS))
        return first;
    Block *second = side_of(machine, block, !is_taken);
    Outlook of_first = block_outlook(machine, first), of_second = block_outlook(machine, second);
    machine->failures += is_known && of_second < of_first;
    /* A loop that can be left only by failing was entered by a wrong guess. */
    if (!is_known && of_first != of_second && is_repeat) {
        call->idle_rounds =
            call->useful_effort == machine->useful_effort ? call->idle_rounds + 1 : 0;
        call->useful_effort = machine->useful_effort;
        if (call->idle_rounds > MOST_IDLE_ROUNDS)
            return of_second < of_first ? first : second;
    }
    if (is_known || of_first != of_second)
        return of_second < of_first ? second : first;
    machine->guesses++;
    machine->effort += EFFORT_OF_GUESS;
    fork_at(machine, call, block->first_twin, second);
    /* A loop on an unknown value has to end some time. Any fixed pattern could keep step with it.
     */
    return is_repeat && machine->guesses * UINT64_C(0x9e3779b97f4a7c15) >> 62 == 0 ? second : first;
}

static Ending enter(Machine *machine, Address function, Allowance allowance);

static Allowance allowance_of_callee(const Call *call) {
    uint64_t share = call->allowance.of_callees;
    return (Allowance){share, share / 2 > LEAST_SHARE ? share / 2 : share};
}

static Address target_of(Machine *machine, const Block *block) {
    return block->target ? block->target : value_or_zero(*register_at(machine, REGISTER_EXIT));
}

/* What the block's branch would test if the call before it had returned `result`. */
static Value test_given(const Machine *machine, const Block *block, Value result) {
    static Registers preview;
    memcpy(preview.values, machine->registers.values, FIRST_TEMPORARY * sizeof(Value));
    preview.values[machine->processor->result] = result;
    FOR_EACH (operation, block->operations)
        operation_preview(operation, &preview, &machine->memory);
    return preview.values[REGISTER_EXIT];
}

/* A null that leads into an error cannot be. Left as it is, it would be used past that branch. */
static void doubt_null(Machine *machine, Block *next) {
    Value *result = register_at(machine, machine->processor->result);
    if (result->bits || result->unknown || machine->expects_failure || !block_branches(next))
        return;
    Value test = test_given(machine, next, *result);
    Block *side = side_of(machine, next, (test.bits != 0) == (next->exit == EXIT_BRANCH));
    if (!test.unknown && block_outlook(machine, side) != OUTLOOK_RETURNS &&
        test_given(machine, next, unknown()).unknown)
        *result = unknown();
}

static Ending make_call(Machine *machine, Call *call, const Block *block) {
    Value *stack_pointer = register_at(machine, machine->processor->stack_pointer);
    Value before = *stack_pointer;
    uint64_t overruns = machine->overruns;
    stack_pointer->bits -= machine->processor->return_address_size;
    Ending ending = enter(machine, target_of(machine, block), allowance_of_callee(call));
    *stack_pointer = before;
    if (machine->overruns != overruns && call->allowance.own >= LEAST_SHARE)
        call->suspect_branches = SUSPECT_BRANCHES;
    return ending;
}

/* A jump to a function's cold part looks the same, but the frame is still there. */
static bool is_tail_call(Machine *machine, const Call *call, Block *block, Block *target) {
    if (register_at(machine, machine->processor->stack_pointer)->bits != call->stack_pointer.bits)
        return false;
    return !machine_is_code(machine, target->start) ||
           block_function_end(machine, block) != block_function_end(machine, target);
}

static Ending follow(Machine *machine, Call *call, Block *block) {
    call->path = ++machine->paths;
    for (size_t decoded = machine->blocks.decoded; !is_out_of_effort(machine, call);) {
        uint32_t last_path = block->first_twin->path;
        if (last_path >= call->first_path && last_path < call->path && !call->is_retrying)
            return ENDS_JOINED;
        block->first_twin->path = call->path;
        uint64_t bytes = operations_apply(block->operations, &machine->registers, &machine->memory);
        machine->effort += 1 + block->operations.count / 16 + bytes / BYTES_PER_EFFORT +
                           (machine->blocks.decoded - decoded) * EFFORT_OF_DECODING;
        decoded = machine->blocks.decoded;
        switch (block->exit) {
        case EXIT_RETURN:
            return ENDS_RETURNED;
        case EXIT_TRAP:
            return ENDS_ABORTED;
        case EXIT_UNDECODED:
            return ENDS_LOST;
        case EXIT_BRANCH:
        case EXIT_BRANCH_IF_ZERO:
            block = choose_side(machine, call, block, last_path >= call->path);
            break;
        case EXIT_JUMP: {
            Block *target = block->target ? side_of(machine, block, true)
                                          : block_at(&machine->blocks, &machine->memory,
                                                     target_of(machine, block));
            if (is_tail_call(machine, call, block, target))
                return enter(machine, target->start, call->allowance) == ENDS_ABORTED
                           ? ENDS_ABORTED
                           : ENDS_RETURNED;
            block = target;
            break;
        }
        case EXIT_CALL:
            if (make_call(machine, call, block) == ENDS_ABORTED ||
                block_ends_function(machine, block))
                return ENDS_ABORTED;
            doubt_null(machine, side_of(machine, block, false));
            decoded = machine->blocks.decoded;
            /* fall through */
        case EXIT_NONE:
            block = side_of(machine, block, false);
        }
    }
    return ENDS_LOST;
}

static void truncate_journal(Memory *memory, size_t length) {
    if (length < memory->journal.count) {
        memory_undo(memory, length, memory->journal.count);
        memory->journal.count = length;
    }
}

/* Follows the latest fork's other side. The caller has put memory back. */
static Ending resume(Machine *machine, Call *call) {
    const Fork *fork = &machine->forks.items[--machine->forks.count];
    Block *block = fork->block;
    uint64_t findings = machine->findings;
    memcpy(machine->registers.values, fork->registers, sizeof fork->registers);
    machine->memory.reach = fork->reach;
    Ending ending = follow(machine, call, block);
    block->barren_visits = machine->findings == findings ? block->barren_visits + 1 : 0;
    call->is_lost |= ending == ENDS_LOST;
    return ending;
}

/* Follows the sides that are left, and then restores the state in which the call returned. */
static void follow_other_sides(Machine *machine, Call *call) {
    Memory *memory = &machine->memory;
    Value registers[FIRST_TEMPORARY];
    memcpy(registers, machine->registers.values, sizeof registers);
    size_t end = memory->journal.count, undone_from = end;
    uint64_t failures = machine->failures, raises = machine->raises;
    while (machine->forks.count > call->first_fork) {
        size_t length = VEC_LAST(machine->forks).journal_length;
        truncate_journal(memory, length > end ? length : end);
        memory_undo(memory, length, undone_from);
        undone_from = length < undone_from ? length : undone_from;
        resume(machine, call);
    }
    truncate_journal(memory, end);
    memory_redo(memory, undone_from, end);
    machine->chores += (end - undone_from) * WORD / BYTES_PER_EFFORT;
    memcpy(machine->registers.values, registers, sizeof registers);
    machine->failures = failures;
    machine->raises = raises;
}

static bool has_succeeded(Machine *machine, Call *call, Ending ending) {
    uint64_t result = register_at(machine, machine->processor->result)->bits;
    bool has_raised = machine->raises != call->raises && !machine->expects_failure;
    bool has_failed = call->purpose == FOR_STATUS ? (uint32_t)result
                      : call->purpose == FOR_OBJECT
                          ? !result
                          : has_raised && (!result || (uint32_t)result == UINT32_MAX);
    machine->raises = has_failed || ending != ENDS_RETURNED ? machine->raises : call->raises;
    call->is_retrying |= ending == ENDS_RETURNED && has_failed;
    return ending == ENDS_RETURNED && !has_failed;
}

static Ending follow_call(Machine *machine, Call *call, Block *entry) {
    Reach reach = machine->memory.reach;
    size_t journal_length = machine->memory.journal.count;
    Ending ending = follow(machine, call, entry);
    call->is_lost = ending == ENDS_LOST;
    while (!has_succeeded(machine, call, ending) && machine->forks.count > call->first_fork) {
        truncate_journal(&machine->memory, VEC_LAST(machine->forks).journal_length);
        machine->raises = call->raises;
        /* From further back it would only make again, on a worse state, what was found since. */
        call->is_retrying &=
            machine->findings - VEC_LAST(machine->forks).findings <= RETRIED_FINDINGS;
        ending = resume(machine, call);
    }
    call->is_retrying = false;
    if (machine->forks.count > call->first_fork)
        follow_other_sides(machine, call);
    machine->memory.reach = reach;
    if (!reach.regions)
        machine->memory.journal.count = journal_length;
    return ending;
}

/* A status that rests on a guess, or on an error that cannot happen, must not decide the caller's
 * path. */
static void doubt_status(Machine *machine, const Call *call, Value *result, bool has_failed) {
    if (memory_region(&machine->memory, result->bits))
        return;
    if (machine->raises != call->raises && !result->bits)
        *result = unknown();
    else
        *result = likely(has_failed && (uint32_t)result->bits == UINT32_MAX ? 0 : result->bits);
    machine->raises = call->raises;
}

static Ending call_import(Machine *machine, Str symbol) {
    Outlook outlook = symbol ? machine->client->outlook_of_import(symbol) : OUTLOOK_RETURNS;
    Value result = unknown();
    if (outlook == OUTLOOK_ABORTS)
        return ENDS_ABORTED;
    machine->failures += outlook == OUTLOOK_RAISES;
    machine->raises += outlook == OUTLOOK_RAISES;
    if (!symbol || !machine->client->call_import(machine, symbol, &result))
        machine->client->note_unfollowed(machine, machine->findings);
    /* This one function preserves all registers. */
    for (unsigned i = 0; i < GENERAL_REGISTERS && !str_equal(symbol, THREAD_DESCRIPTOR_FUNCTION);
         i++)
        if (machine->processor->scratch_mask >> i & 1)
            *register_at(machine, i) = unknown();
    *register_at(machine, machine->processor->result) = result;
    return ENDS_RETURNED;
}

/* As over a tree that is not known, which would take time that is exponential in the depth. */
static bool recurses_blindly(const Call *call) {
    unsigned levels = 0;
    for (const Call *outer = call->caller; outer; outer = outer->caller)
        levels += outer->entry == call->entry && outer->has_forked;
    return levels > 1;
}

static Ending call_code(Machine *machine, Block *entry, Allowance allowance, Purpose purpose) {
    Value before[GENERAL_REGISTERS], after[GENERAL_REGISTERS];
    Value *registers = machine->registers.values, *result = registers + machine->processor->result;
    memcpy(before, registers, sizeof before);
    uint64_t failures = machine->failures, findings = machine->findings;
    Call call = {.caller = machine->call,
                 .depth = machine->call ? machine->call->depth + 1 : 0,
                 .first_path = machine->paths + 1,
                 .first_fork = machine->forks.count,
                 .effort_at_start = machine->effort,
                 .allowance = allowance,
                 .entry = entry,
                 .raises = machine->raises,
                 .purpose = purpose,
                 .stack_pointer = registers[machine->processor->stack_pointer]};
    Ending ending = ENDS_LOST;
    if (call.depth < DEEPEST_CALL && !recurses_blindly(&call) &&
        (entry->overruns < FRUITLESS_TRIES || allowance.own > GENEROUS_SHARE)) {
        machine->call = &call;
        ending = follow_call(machine, &call, entry);
        machine->call = call.caller;
        bool has_overrun = ending != ENDS_RETURNED && call.is_lost && !machine->is_halted;
        entry->overruns =
            has_overrun && findings == machine->findings && allowance.own >= LEAST_SHARE
                ? entry->overruns + 1
                : 0;
        /* One callee that leads nowhere should not use up its callers' allowances too. */
        if (entry->overruns && machine->overruns++ < MOST_PARDONS)
            machine->useful_effort = machine->effort;
    }
    bool has_failed = machine->failures != failures;
    if (ending == ENDS_RETURNED && purpose == FOR_CODE && (call.has_forked || has_failed) &&
        result->bits != before[machine->processor->result].bits)
        doubt_status(machine, &call, result, has_failed);
    if (ending == ENDS_RETURNED && !call.is_lost)
        return ending;
    if (ending != ENDS_RETURNED && !call.is_lost && block_outlook(machine, entry) == OUTLOOK_ABORTS)
        return ENDS_ABORTED;
    memcpy(after, registers, sizeof after);
    memcpy(registers, before, sizeof before);
    machine->client->note_unfollowed(machine, findings);
    if (ending == ENDS_RETURNED)
        memcpy(registers, after, sizeof after);
    else
        *result = unknown();
    return ENDS_LOST;
}

static Ending enter(Machine *machine, Address function, Allowance allowance) {
    const Region *region = memory_region(&machine->memory, function);
    if (!machine_is_code(machine, function))
        return call_import(machine, region ? region->symbol : NULL);
    Value result = unknown();
    if (!machine->client->intercept(machine, function, &result))
        return call_code(machine, block_at(&machine->blocks, &machine->memory, function),
                         machine->client->allowance_for(machine, allowance), FOR_CODE);
    *register_at(machine, machine->processor->result) = result;
    return ENDS_RETURNED;
}

Allowance machine_allowance(const Machine *machine) {
    return allowance_of_callee(machine->call);
}

bool machine_call(Machine *machine, Address function, ValueList arguments, Allowance allowance,
                  Purpose purpose, Value *result) {
    const Processor *processor = machine->processor;
    Value saved[FIRST_TEMPORARY];
    memcpy(saved, machine->registers.values, sizeof saved);
    for (size_t i = 0; i < processor->argument_count; i++)
        *register_at(machine, processor->arguments[i]) =
            i < arguments.count ? arguments.items[i] : unknown();
    Value *stack_pointer = register_at(machine, processor->stack_pointer);
    stack_pointer->bits =
        ((stack_pointer->bits - RED_ZONE) & ~UINT64_C(15)) - processor->return_address_size;
    bool has_returned = machine_is_code(machine, function) &&
                        call_code(machine, block_at(&machine->blocks, &machine->memory, function),
                                  allowance, purpose) == ENDS_RETURNED;
    *result = has_returned ? *register_at(machine, processor->result) : unknown();
    memcpy(machine->registers.values, saved, sizeof saved);
    return has_returned;
}
