/* Models of the C and C++ runtimes: allocation, memory and strings, locks and static objects. */
#include "analyzer/extensions/models/models.h"

#include <string.h>

enum { BYTES_PER_EFFORT = 32 };

static void charge(Runtime *runtime, uint64_t bytes) {
    runtime->machine.effort += bytes / BYTES_PER_EFFORT;
}

static Value allocated(Runtime *runtime, Value size, Fill fill) {
    Address block = memory_allocate(memory_of(runtime), value_or_zero(size), fill);
    charge(runtime, memory_region(memory_of(runtime), block)->span.size / WORD);
    return known(block);
}

static Value allocate(Runtime *runtime, unsigned size_index) {
    return allocated(runtime, argument(runtime, size_index), FILL_UNKNOWN);
}

static Value allocate_zeroed(Runtime *runtime, unsigned has_count) {
    return allocated(
        runtime, known((has_count ? known_argument(runtime, 0) : 1) * known_argument(runtime, 1)),
        FILL_ZERO);
}

static Value allocate_through_pointer(Runtime *runtime, unsigned size_index) {
    memory_store(memory_of(runtime), known_argument(runtime, 0), WORD,
                 allocate(runtime, size_index));
    return known(0);
}

static Value reallocate(Runtime *runtime, unsigned size_index) {
    Value block = allocate(runtime, size_index);
    const Span *old = memory_span(memory_of(runtime), known_argument(runtime, 0));
    charge(runtime, memory_copy(memory_of(runtime), block.bits, known_argument(runtime, 0),
                                old ? old->size : 0));
    return block;
}

/* Of a copy whose length is not known, only the first bytes are surely written. */
static Value copy(Runtime *runtime, unsigned returns_end) {
    Address to = known_argument(runtime, 0);
    Value size = argument(runtime, 2);
    if (size.unknown)
        memory_store(memory_of(runtime), to, 1, unknown());
    charge(runtime,
           memory_copy(memory_of(runtime), to, known_argument(runtime, 1), value_or_zero(size)));
    return !returns_end          ? argument(runtime, 0)
           : to && !size.unknown ? known(to + size.bits)
                                 : unknown();
}

static Value fill(Runtime *runtime, unsigned size_index) {
    Value byte = value_truncate(argument(runtime, 1), 1);
    uint64_t every_byte = UINT64_MAX / UINT8_MAX;
    charge(runtime, memory_fill(memory_of(runtime), known_argument(runtime, 0),
                                (Value){byte.bits * every_byte, byte.unknown * every_byte},
                                known_argument(runtime, size_index)));
    return argument(runtime, 0);
}

static const char *string_argument(Runtime *runtime, unsigned index) {
    const char *string = memory_string(memory_of(runtime), known_argument(runtime, index));
    charge(runtime, string ? strlen(string) : 0);
    return string;
}

static Value length_of(Runtime *runtime, unsigned index) {
    const char *string = string_argument(runtime, index);
    return string ? known(strlen(string)) : unknown();
}

enum { STOPS_AT_NUL = 1, HAS_LIMIT = 2, BACKWARDS = 4, LONGEST_SCAN = 1 << 16 };

static Value compare(Runtime *runtime, unsigned how) {
    Value limit = how & HAS_LIMIT ? argument(runtime, 2) : known(LONGEST_SCAN);
    Address left = known_argument(runtime, 0), right = known_argument(runtime, 1);
    for (uint64_t i = 0; i < limit.bits && !limit.unknown; i++, runtime->machine.effort += i % 2) {
        Value first = memory_load(memory_of(runtime), left + i, 1),
              second = memory_load(memory_of(runtime), right + i, 1);
        if (first.unknown || second.unknown)
            return likely(0);
        if (first.bits != second.bits || (how & STOPS_AT_NUL && !first.bits))
            return known(first.bits - second.bits);
    }
    return limit.unknown ? likely(0) : known(0);
}

static Value find_byte(Runtime *runtime, unsigned how) {
    Value size = how & HAS_LIMIT ? argument(runtime, 2) : length_of(runtime, 0);
    Value wanted = value_truncate(argument(runtime, 1), 1);
    size.bits += !(how & HAS_LIMIT);
    const char *bytes =
        size.unknown || size.bits > LONGEST_SCAN
            ? NULL
            : memory_bytes(memory_of(runtime), known_argument(runtime, 0), size.bits);
    if (!bytes || wanted.unknown)
        return likely(0);
    charge(runtime, size.bits);
    const char *found = how & BACKWARDS ? memrchr(bytes, (int)wanted.bits, size.bits)
                                        : memchr(bytes, (int)wanted.bits, size.bits);
    return known(found ? known_argument(runtime, 0) + (uint64_t)(found - bytes) : 0);
}

static Value duplicate(Runtime *runtime, unsigned index) {
    const char *string = string_argument(runtime, index);
    return string ? known(memory_keep(memory_of(runtime), string, strlen(string)))
                  : allocated(runtime, known(0), FILL_UNKNOWN);
}

enum { APPENDS = 1, RETURNS_END = 2 };

/* `string` is NULL if it is not known. Returns where its NUL went. */
static Value write_string(Runtime *runtime, Address to, const char *string) {
    if (!string) {
        memory_store(memory_of(runtime), to, 1, unknown());
        return unknown();
    }
    size_t length = strlen(string);
    memory_copy(memory_of(runtime), to, memory_keep(memory_of(runtime), string, length),
                length + 1);
    return known(to + length);
}

static Value copy_string(Runtime *runtime, unsigned how) {
    Value start = how & APPENDS ? length_of(runtime, 0) : known(0);
    Value end = write_string(runtime, known_argument(runtime, 0) + value_or_zero(start),
                             start.unknown ? NULL : string_argument(runtime, 1));
    return how & RETURNS_END ? end : argument(runtime, 0);
}

static Value print(Runtime *runtime, unsigned format_index) {
    Str text = format_arguments(runtime, text_argument(runtime, format_index), format_index + 1);
    write_string(runtime, known_argument(runtime, 0), text);
    return text ? known(str_length(text)) : unknown();
}

/* Any function of the bytes will do. */
static Value hash_bytes(Runtime *runtime, unsigned index) {
    uint64_t size = known_argument(runtime, index + 1) % LONGEST_SCAN, hash = 0;
    const char *bytes = memory_bytes(memory_of(runtime), known_argument(runtime, index), size);
    for (uint64_t i = 0; bytes && i < size; i++)
        hash = hash * 131 + (unsigned char)bytes[i];
    charge(runtime, size);
    return bytes ? known(hash) : unknown();
}

static Value acquire_guard(Runtime *runtime, unsigned index) {
    return known(!memory_load(memory_of(runtime), known_argument(runtime, index), 1).bits);
}

static Value release_guard(Runtime *runtime, unsigned index) {
    memory_store(memory_of(runtime), known_argument(runtime, index), 1, known(1));
    return known(0);
}

/* std::call_once passes a function of libstdc++, which calls what a thread-local names. */
static Value call_once(Runtime *runtime, unsigned function_index) {
    Machine *machine = &runtime->machine;
    Address function = known_argument(runtime, function_index);
    if (!acquire_guard(runtime, 0).bits)
        return known(0);
    release_guard(runtime, 0);
    if (!machine_is_code(machine, function))
        function = memory_word(&machine->memory, images_symbol(&machine->images, &machine->memory,
                                                               str_intern("_ZSt11__once_call")));
    Value ignored;
    machine_call(machine, function, (ValueList){0}, machine_allowance(machine), FOR_EFFECT,
                 &ignored);
    return known(0);
}

/* The two words are the variable's block and its offset there; see image.c. */
static Value thread_variable(Runtime *runtime, unsigned is_descriptor) {
    const Machine *machine = &runtime->machine;
    Address pair =
        is_descriptor
            ? value_or_zero(machine->registers.values[machine->processor->thread_descriptor])
            : known_argument(runtime, 0);
    return known((is_descriptor ? 0 : memory_word(&machine->memory, pair)) +
                 memory_word(&machine->memory, pair + WORD));
}

/* Fixed bytes are as good a seed as any, and keep hash tables known. */
static Value random_bytes(Runtime *runtime, unsigned buffer_index) {
    uint64_t size = known_argument(runtime, buffer_index + 1);
    charge(runtime,
           memory_fill(memory_of(runtime), known_argument(runtime, buffer_index), known(1), size));
    return known(size);
}

/* There is one thread, so a lock that it waits for was left by a call that was given up. */
static Value system_call(Runtime *runtime, unsigned number_index) {
    enum {
        GETRANDOM_X86 = 318,
        GETRANDOM_ARM64 = 278,
        FUTEX_X86 = 202,
        FUTEX_ARM64 = 98,
        FUTEX_WAKE = 1,
        FUTEX_COMMAND = 0x7f
    };
    uint64_t number = value_or_zero(value_truncate(argument(runtime, number_index), 4));
    bool is_x86 = runtime->machine.processor == &x86_processor;
    if (number == (is_x86 ? FUTEX_X86 : FUTEX_ARM64) &&
        (argument(runtime, 2).bits & FUTEX_COMMAND) != FUTEX_WAKE)
        memory_store(memory_of(runtime), known_argument(runtime, 1), 4, known(0));
    return number == (is_x86 ? GETRANDOM_X86 : GETRANDOM_ARM64) ? random_bytes(runtime, 1)
                                                                : likely(0);
}

enum { MOST_KEYS = 256 };

/* The first word counts the keys. */
static Address key_slot(Runtime *runtime, uint64_t key) {
    if (!runtime->thread_keys)
        runtime->thread_keys =
            memory_allocate(memory_of(runtime), (uint64_t)WORD * MOST_KEYS, FILL_ZERO);
    return runtime->thread_keys + WORD * (key % MOST_KEYS);
}

static Value create_key(Runtime *runtime, unsigned size) {
    Address count = key_slot(runtime, 0);
    uint64_t key = memory_word(memory_of(runtime), count) + 1;
    memory_set_word(memory_of(runtime), count, key);
    memory_store(memory_of(runtime), known_argument(runtime, 0), size, known(key));
    return known(0);
}

static Value access_key(Runtime *runtime, unsigned sets) {
    uint64_t key = value_or_zero(value_truncate(argument(runtime, 0), 4));
    Address slot = key ? key_slot(runtime, key) : 0;
    if (sets)
        memory_store(memory_of(runtime), slot, WORD, argument(runtime, 1));
    return sets ? known(0) : memory_load(memory_of(runtime), slot, WORD);
}

static Value error_number(Runtime *runtime, unsigned size) {
    return allocated(runtime, known(size), FILL_ZERO);
}

const Model c_library_models[] = {
    {"malloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t "
     "_ZnamSt11align_val_t __cxa_allocate_exception PyMem_Malloc PyMem_RawMalloc PyObject_Malloc",
     allocate, 0},
    {"aligned_alloc memalign", allocate, 1},
    {"calloc PyMem_Calloc PyMem_RawCalloc PyObject_Calloc", allocate_zeroed, true},
    {"mmap mmap64", allocate_zeroed, false},
    {"posix_memalign", allocate_through_pointer, 2},
    {"realloc PyMem_Realloc PyMem_RawRealloc PyObject_Realloc", reallocate, 1},
    {"memcpy memmove __memcpy_chk __memmove_chk strncpy __strncpy_chk", copy, false},
    {"mempcpy", copy, true},
    {"memset __memset_chk", fill, 2},
    {"strlen", length_of, 0},
    {"strcmp", compare, STOPS_AT_NUL},
    {"strncmp", compare, STOPS_AT_NUL | HAS_LIMIT},
    {"memcmp bcmp", compare, HAS_LIMIT},
    {"strchr", find_byte, 0},
    {"strrchr", find_byte, BACKWARDS},
    {"memchr", find_byte, HAS_LIMIT},
    {"memrchr", find_byte, HAS_LIMIT | BACKWARDS},
    {"strdup __strdup", duplicate, 0},
    {"strcpy __strcpy_chk", copy_string, 0},
    {"strcat __strcat_chk", copy_string, APPENDS},
    {"stpcpy __stpcpy_chk", copy_string, RETURNS_END},
    {"sprintf", print, 1},
    {"snprintf PyOS_snprintf", print, 2},
    {"__sprintf_chk", print, 3},
    {"__snprintf_chk", print, 4},
    {"_ZSt11_Hash_bytesPKvmm", hash_bytes, 0},
    {"__cxa_guard_acquire", acquire_guard, 0},
    {"__cxa_guard_release", release_guard, 0},
    {"pthread_once", call_once, 1},
    {"__tls_get_addr", thread_variable, false},
    {THREAD_DESCRIPTOR_FUNCTION, thread_variable, true},
    {"pthread_key_create", create_key, 4},
    {"pthread_getspecific", access_key, false},
    {"pthread_setspecific", access_key, true},
    {"getrandom", random_bytes, 0},
    {"syscall", system_call, 0},
    {"__errno_location", error_number, 4},
    {"sysconf getpagesize", model_constant, 4096},
    {"pthread_self getpid __sched_cpucount", model_constant, 1},
    {"pthread_mutexattr_init pthread_mutexattr_settype pthread_mutexattr_destroy pthread_cond_init "
     "pthread_key_delete clock_gettime sched_getaffinity sched_getcpu sched_yield atexit",
     model_constant, 0},
    {"getenv secure_getenv", model_unknown, 0},
    {"free munmap madvise mprotect _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t "
     "_ZdlPvmSt11align_val_t __cxa_atexit __cxa_thread_atexit __cxa_thread_atexit_impl getauxval "
     "__getauxval pthread_mutex_init pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock "
     "pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock "
     "pthread_atfork __register_atfork _ZNSaIcEC1Ev "
     "_ZNSaIcEC2Ev _ZNSaIcEC1ERKS_ _ZNSaIcEC2ERKS_ _ZNSaIcED1Ev _ZNSaIcED2Ev",
     model_constant, 0},
    {0},
};
