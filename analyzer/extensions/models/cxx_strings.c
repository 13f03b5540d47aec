/* Models of the methods of std::string that libstdc++ exports, for both of its ABIs. In each the
 * first word points to the characters. The new one has the length next and then either the
 * capacity or the characters. The old one has the length, capacity and a count before them. */
#include "analyzer/extensions/models/models.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { NEW_LENGTH = 8, NEW_BUFFER = 16, OLD_HEADER = 24, LONGEST = 1 << 14 };

typedef struct StringCall {
    Runtime *runtime;
    Address string;
    bool is_old;
    const char *parameters; /* mangled */
} StringCall;

Str cxx_string_at(const Runtime *runtime, Address string) {
    return text_in_word(runtime, string);
}

static Address data_of(const StringCall *call, Address string) {
    return memory_word(memory_of(call->runtime), string);
}

static Value length_of(const StringCall *call, Address string) {
    return memory_load(memory_of(call->runtime),
                       call->is_old ? data_of(call, string) - OLD_HEADER : string + NEW_LENGTH,
                       WORD);
}

static Str bytes_as_text(const StringCall *call, Address data, Value length) {
    const char *bytes = length.unknown || length.bits > LONGEST
                            ? NULL
                            : memory_bytes(memory_of(call->runtime), data, length.bits);
    return bytes ? str_intern_n(bytes, length.bits) : NULL;
}

static Str contents(const StringCall *call, Address string) {
    return bytes_as_text(call, data_of(call, string), length_of(call, string));
}

/* An old string's count of -1 says that nothing shares it. */
static Address new_buffer(const StringCall *call, Value length, uint64_t capacity) {
    Memory *memory = memory_of(call->runtime);
    Address block = memory_allocate(memory, OLD_HEADER + capacity % LONGEST + 1, FILL_UNKNOWN);
    memory_store(memory, block, WORD, length);
    memory_set_word(memory, block + WORD, capacity);
    memory_set_word(memory, block + WORDS(2), 0);
    return block + OLD_HEADER;
}

/* `text` is NULL if it is not known. */
static Value set_contents(const StringCall *call, Address string, Str text, uint64_t capacity) {
    Memory *memory = memory_of(call->runtime);
    Value length = text ? known(str_length(text)) : unknown();
    capacity = capacity > length.bits ? capacity : length.bits;
    Address data = new_buffer(call, length, capacity);
    if (text)
        memory_copy(memory, data, memory_keep(memory, text, length.bits), length.bits + 1);
    call->runtime->machine.effort += length.bits / WORD;
    memory_set_word(memory, string, data);
    if (!call->is_old) {
        memory_store(memory, string + NEW_LENGTH, WORD, length);
        memory_set_word(memory, string + NEW_BUFFER, capacity);
    }
    return known(string);
}

/* The text that the arguments from `index` on stand for, whose mangled types are `types`. */
static Str text_of_arguments(const StringCall *call, const char *types, unsigned index) {
    Runtime *runtime = call->runtime;
    Value byte = value_truncate(argument(runtime, index + (*types == 'm')), 1);
    if (starts_with(types, "PKcm"))
        return bytes_as_text(call, known_argument(runtime, index), argument(runtime, index + 1));
    if (starts_with(types, "PKc"))
        return text_argument(runtime, index);
    if (word_in(types, "RKSs RKS4_ OSs OS4_"))
        return contents(call, known_argument(runtime, index));
    if (!byte.unknown && (str_equal(types, "c") ||
                          (starts_with(types, "mc") && known_argument(runtime, index) == 1)))
        return str_format("%c", (char)byte.bits);
    return str_equal(types, "v") ? str_intern("") : NULL;
}

static Str spliced(Str text, Value start, Value removed, Str inserted) {
    if (!text || !inserted || start.unknown || removed.unknown || start.bits > str_length(text))
        return NULL;
    uint64_t rest = str_length(text) - start.bits;
    return str_format("%.*s%s%s", (int)start.bits, text, inserted,
                      text + start.bits + (removed.bits < rest ? removed.bits : rest));
}

static Value edit(const StringCall *call, Value start, Value removed, unsigned skipped) {
    Str inserted = strlen(call->parameters) > skipped
                       ? text_of_arguments(call, call->parameters + skipped, 1 + skipped)
                       : NULL;
    return set_contents(call, call->string,
                        spliced(contents(call, call->string), start, removed, inserted), 0);
}

/* Makes room, which the caller fills if it gives no characters. */
static Value mutate(const StringCall *call) {
    Runtime *runtime = call->runtime;
    Value count = argument(runtime, call->is_old ? 3 : 4);
    Address from = call->is_old ? 0 : known_argument(runtime, 3);
    Str inserted = from                                    ? bytes_as_text(call, from, count)
                   : count.unknown || count.bits > LONGEST ? NULL
                                                           : str_format("%*s", (int)count.bits, "");
    return set_contents(
        call, call->string,
        spliced(contents(call, call->string), argument(runtime, 1), argument(runtime, 2), inserted),
        0);
}

static Value find(const StringCall *call, bool is_backwards) {
    Str text = contents(call, call->string);
    bool is_counted = starts_with(call->parameters, "PKcmm");
    Str wanted = is_counted ? bytes_as_text(call, known_argument(call->runtime, 1),
                                            argument(call->runtime, 3))
                 : str_equal(call->parameters, "cm") ? text_of_arguments(call, "c", 1)
                                                     : NULL;
    Value start = argument(call->runtime, 2);
    if (!text || !wanted || start.unknown)
        return likely(UINT64_MAX);
    uint64_t found = UINT64_MAX;
    for (uint64_t i = is_backwards ? 0 : start.bits;
         i <= str_length(text) && (is_backwards ? i <= start.bits : found == UINT64_MAX); i++)
        found = starts_with(text + i, wanted) ? i : found;
    call->runtime->machine.effort += str_length(text) / WORD;
    call->runtime->machine.chores += str_length(text) * str_length(wanted) / 1024;
    return known(found);
}

/* The result's address comes before `this`, where the convention has no register for it. */
static Value substring(const StringCall *call) {
    const Machine *machine = &call->runtime->machine;
    unsigned first = machine->processor->result_address == machine->processor->arguments[0];
    Str tail = spliced(contents(call, known_argument(call->runtime, first)), known(0),
                       argument(call->runtime, first + 1), str_intern(""));
    Value length = argument(call->runtime, first + 2);
    return set_contents(
        call, value_or_zero(machine->registers.values[machine->processor->result_address]),
        tail && !length.unknown ? str_intern_n(tail, strnlen(tail, length.bits % LONGEST)) : NULL,
        0);
}

static bool apply_query(const StringCall *call, Str method, Value *result) {
    Runtime *runtime = call->runtime;
    Value length = length_of(call, call->string);
    if (word_in(method, "c_str data _M_data begin")) {
        *result = memory_load(memory_of(runtime), call->string, WORD);
    } else if (word_in(method, "size length")) {
        *result = length;
    } else if (str_equal(method, "empty")) {
        *result = length.unknown ? likely(0) : known(!length.bits);
    } else if (str_equal(method, "_M_local_data")) {
        *result = known(call->string + NEW_BUFFER);
    } else if (word_in(method, "find rfind")) {
        *result = find(call, *method == 'r');
    } else if (str_equal(method, "substr")) {
        *result = substring(call);
    } else if (str_equal(method, "compare")) {
        Str left = contents(call, call->string),
            right = text_of_arguments(call, call->parameters, 1);
        int order = str_compare(left, right); /* its size differs between C libraries */
        *result = left && right ? known((uint64_t)ORDER_OF(order, 0)) : unknown();
    } else {
        return false;
    }
    return true;
}

/* What inline code calls when it builds a string itself. */
static bool apply_primitive(const StringCall *call, Str method, Value *result) {
    Runtime *runtime = call->runtime;
    Memory *memory = memory_of(runtime);
    Value value = argument(runtime, 1);
    if (str_equal(method, "_M_create")) {
        *result = known(new_buffer(call, unknown(), memory_word(memory, value_or_zero(value))));
    } else if (str_equal(method, "_Rep::_S_create")) {
        *result = known(new_buffer(call, unknown(), call->string) - OLD_HEADER);
    } else if (starts_with(method, "_Alloc_hider") ||
               (str_equal(method, "_M_data") && *call->parameters == 'P')) {
        memory_store(memory, call->string, WORD, value);
    } else if (str_equal(method, "_M_capacity")) {
        memory_store(memory, call->string + NEW_BUFFER, WORD, value);
    } else if (str_equal(method, "_M_set_length")) {
        memory_store(memory, call->string + NEW_LENGTH, WORD, value);
        memory_store(memory, data_of(call, call->string) + value_or_zero(value), 1,
                     value.unknown ? value : known(0));
    } else if (str_equal(method, "_S_copy_chars")) {
        runtime->machine.effort +=
            memory_copy(memory, call->string, value_or_zero(value),
                        (known_argument(runtime, 2) - value.bits) % LONGEST) /
            WORD;
    } else {
        return word_in(method, "~ _M_dispose _Rep::_M_destroy _Rep::_M_dispose _M_leak_hard");
    }
    return true;
}

static bool apply_edit(const StringCall *call, Str method, Value *result) {
    Runtime *runtime = call->runtime;
    if (word_in(method, "construct assign _M_assign operator= _M_construct"))
        *result = set_contents(call, call->string, text_of_arguments(call, call->parameters, 1), 0);
    else if (word_in(method, "append _M_append push_back operator+="))
        *result = edit(call, length_of(call, call->string), known(0), 0);
    else if (str_equal(method, "insert"))
        *result = edit(call, argument(runtime, 1), known(0), 1);
    else if (word_in(method, "replace _M_replace _M_replace_aux _M_replace_safe"))
        *result = edit(call, argument(runtime, 1), argument(runtime, 2), 2);
    else if (str_equal(method, "reserve"))
        *result = set_contents(call, call->string, contents(call, call->string),
                               known_argument(runtime, 1) % LONGEST);
    else if (str_equal(method, "_M_mutate"))
        *result = mutate(call);
    else
        return false;
    return true;
}

/* Reads the mangled name of a method, up to its parameters. */
static Str method_name(const char **at) {
    static const char *const special[][2] = {{"C1", "construct"}, {"C2", "construct"},
                                             {"D1", "~"},         {"D2", "~"},
                                             {"aS", "operator="}, {"pL", "operator+="}};
    Str name = NULL;
    for (size_t i = 0; i < COUNT_OF(special) && !name; i++)
        name = starts_with(*at, special[i][0]) ? str_intern(special[i][1]) : NULL;
    *at += name ? 2 : 0;
    for (char *end; is_digit(**at);) {
        size_t length = strtoul(*at, &end, 10);
        length = strnlen(end, length);
        name = str_format("%s%s%.*s", name ? name : "", name ? "::" : "", (int)length, end);
        *at = end + length;
    }
    *at = strchrnul(*at, 'E');
    *at += **at == 'E';
    return name;
}

bool cxx_string_call(Runtime *runtime, Str symbol, Value *result) {
    static const char new_class[] = "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
                      old_class[] = "Ss";
    if (!starts_with(symbol, "_ZN"))
        return false;
    const char *at = symbol + strlen("_ZN");
    bool is_const = *at == 'K';
    at += is_const;
    StringCall call = {runtime, known_argument(runtime, 0), starts_with(at, old_class), NULL};
    if (!call.is_old && !starts_with(at, new_class))
        return false;
    at += strlen(call.is_old ? old_class : new_class);
    Str method = method_name(&at);
    call.parameters = at;
    if (method && (apply_primitive(&call, method, result) || apply_query(&call, method, result) ||
                   apply_edit(&call, method, result)))
        return true;
    /* Another search changes nothing, and is most useful to its caller if it finds nothing. */
    *result = likely(UINT64_MAX);
    return is_const && method && strstr(method, "find");
}
