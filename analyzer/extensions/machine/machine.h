/* Propagates constants through a library's functions. It has no effect outside its own Memory: a
 * function of another library is a name, and its client says what that returns. */
#pragma once

#include "analyzer/extensions/machine/blocks.h"
#include "analyzer/extensions/machine/image.h"
#include "analyzer/extensions/machine/processor.h"

typedef struct Machine Machine;

/* How much work a call may do without progress, in about 50 ns each. Each call that it makes gets
 * a share. */
typedef struct Allowance {
    uint64_t own, of_callees;
} Allowance;

typedef struct Client {
    /* Sets what a call of another library's function returns. False if that is not known. */
    bool (*call_import)(Machine *machine, Str symbol, Value *result);
    /* Sees each call of the images' own code first. True if it stood in for the function. */
    bool (*intercept)(Machine *machine, Address function, Value *result);
    /* May give more than is usual to a call that looks promising. */
    Allowance (*allowance_for)(Machine *machine, Allowance usual);
    /* The call whose arguments are in the registers was not followed to its end.
     * `findings` is the machine's count from before it. */
    void (*note_unfollowed)(Machine *machine, uint64_t findings);
    Outlook (*outlook_of_import)(Str symbol);
} Client;

/* The other side of a branch on an unknown value. */
typedef struct Fork {
    Block *block;
    size_t journal_length;
    uint64_t findings;
    Reach reach;
    Value registers[FIRST_TEMPORARY];
} Fork;

struct Machine {
    const Client *client;
    const Processor *processor;
    Memory memory;
    Images images;
    Blocks blocks;
    Registers registers;
    Address stack; /* its region */
    VEC(Fork) forks;
    struct Call *call; /* the innermost */
    uint32_t paths;
    unsigned patience;      /* doubles each allowance so many times; the client may set it */
    uint64_t overruns;      /* how many calls were given up for taking too long */
    uint64_t effort;        /* see paths.c */
    uint64_t chores;        /* effort that counts toward the total, but toward no Allowance */
    size_t first_str_work;  /* str_work() when it was opened */
    uint64_t guesses;       /* how many branches depended on unknown values */
    uint64_t failures;      /* how many errors were raised or avoided */
    uint64_t raises;        /* how many of those were raised, and are not yet made good */
    uint64_t useful_effort; /* `effort` when the client last saw progress; the client sets it */
    uint64_t findings;      /* how many names the client has found; the client counts */
    bool expects_failure;   /* follow a known branch even into an error */
    bool is_halted;         /* the client has seen enough; it sets and clears this */
    bool is_exhausted;
};

/* `file` chooses the processor. Close the machine even on failure. */
MUST_CHECK Error *machine_open(Machine *machine, const Client *client, const ElfFile *file);
void machine_close(Machine *machine);

/* An argument of the call that is being made, counted from 0. */
Value machine_argument(const Machine *machine, unsigned index);

/* Makes unknown what earlier calls left just below the stack pointer. */
void machine_forget_free_stack(Machine *machine);

/* Updates and returns `is_exhausted`. For a client's loop that could do much in one call. */
bool machine_is_spent(Machine *machine);

bool machine_is_code(const Machine *machine, Address address);

static inline bool machine_is_on_stack(const Machine *machine, Address address) {
    return address >> REGION_SHIFT == machine->stack >> REGION_SHIFT;
}

typedef struct ValueList {
    const Value *items;
    size_t count;
} ValueList;

#define ARGUMENTS(...)                                                                             \
    ((ValueList){(const Value[]){__VA_ARGS__}, COUNT_OF(((const Value[]){__VA_ARGS__}))})

/* The allowance for a function that the present import calls back. */
Allowance machine_allowance(const Machine *machine);

/* Why a function is called. For the last two, other paths are tried until one succeeds. */
typedef enum Purpose {
    FOR_CODE, /* the images' own code calls it */
    FOR_EFFECT,
    FOR_STATUS, /* it returns 0 on success */
    FOR_OBJECT, /* it returns 0 on failure */
} Purpose;

/* Follows a function, also from within a Client's function. False if it was not followed to a
 * return; `result` is unknown then. The registers stay as they were. */
bool machine_call(Machine *machine, Address function, ValueList arguments, Allowance allowance,
                  Purpose purpose, Value *result);
