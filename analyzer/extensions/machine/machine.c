#include "analyzer/extensions/machine/machine.h"

enum { STACK_SIZE = 8 << 20, ROOM_ABOVE_STACK = 4096 };

Error *machine_open(Machine *machine, const Client *client, const ElfFile *file) {
    machine->client = client;
    machine->first_str_work = str_work();
    machine->processor = file->header.e_machine == EM_AARCH64 ? &arm64_processor : &x86_processor;
    machine->stack = memory_allocate(&machine->memory, STACK_SIZE, FILL_ZERO);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        machine->registers.values[i] = unknown();
    machine->registers.values[machine->processor->stack_pointer] =
        known(machine->stack + STACK_SIZE - ROOM_ABOVE_STACK);
    return blocks_open(&machine->blocks, file->header.e_machine);
}

void machine_close(Machine *machine) {
    blocks_close(&machine->blocks);
    images_free(&machine->images);
    memory_free(&machine->memory);
    VEC_FREE(&machine->forks);
}

Value machine_argument(const Machine *machine, unsigned index) {
    const Processor *processor = machine->processor;
    const Value *registers = machine->registers.values;
    if (index < processor->argument_count)
        return registers[processor->arguments[index]];
    Address first =
        value_or_zero(registers[processor->stack_pointer]) + processor->return_address_size;
    return memory_load(&machine->memory,
                       first + (Address)WORD * (index - processor->argument_count), WORD);
}

bool machine_is_code(const Machine *machine, Address address) {
    const Span *span = memory_span(&machine->memory, address);
    return span && span->is_code;
}

void machine_forget_free_stack(Machine *machine) {
    enum { USUAL_FRAMES = 8192 };
    Address top = value_or_zero(machine->registers.values[machine->processor->stack_pointer]);
    memory_fill(&machine->memory, top - USUAL_FRAMES, unknown(), USUAL_FRAMES);
}
