#include "analyzer/extensions/probe.h"

#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/parameters.h"
#include "analyzer/extensions/torch_parser.h"
#include "analyzer/extensions/type_layout.h"

#include <string.h>

enum { TOO_MANY = 200 };

typedef struct Probe {
    Object *function;
    const Object *arguments, *keywords; /* as the function got them */
    uint64_t guesses;                   /* the machine's, at the start */
    bool is_cython;
    bool is_unclear; /* a parser was reached only on some condition */
    /* What Cython's errors and its keyword parser showed: */
    Value count;
    bool is_exact, refuses_keywords, takes_other_keywords;
    StrVec names;
} Probe;

/* `count` positional arguments, and perhaps a keyword. If `count` is not known, code that looks at
 * it has to guess. */
static void call_with(Runtime *runtime, const Object *scope, Probe *probe, Value count,
                      bool has_keyword) {
    Memory *memory = memory_of(runtime);
    Object *tuple = sequence_new(runtime, OBJECT_TUPLE, count.bits + 1),
           *item = object_new(runtime, OBJECT_OTHER);
    Address array = sequence_slot(runtime, tuple, 0);
    memory_fill(memory, array, value_of(item), WORD * (count.bits + 1));
    memory_store(memory, tuple->address + OB_SIZE, WORD, count);
    unsigned convention = probe->function->method.convention;
    Object *keywords = !has_keyword                 ? NULL
                       : convention & METH_FASTCALL ? sequence_new(runtime, OBJECT_TUPLE, 1)
                                                    : object_new(runtime, OBJECT_OTHER);
    memory_store(memory, sequence_slot(runtime, keywords, 0), WORD,
                 value_of(string_new(runtime, NULL)));
    probe->arguments = tuple;
    probe->keywords = keywords;
    probe->guesses = runtime->machine.guesses;
    probe->count = unknown();
    Value self = value_of(scope->kind == OBJECT_MODULE ? scope : item), ignored;
    ValueList arguments =
        convention & METH_METHOD
            ? ARGUMENTS(self, value_of(scope), known(array), count, value_of(keywords))
        : convention & METH_FASTCALL ? ARGUMENTS(self, known(array), count, value_of(keywords))
                                     : ARGUMENTS(self, value_of(tuple), value_of(keywords));
    machine_forget_free_stack(&runtime->machine);
    runtime->probe = probe;
    runtime->machine.expects_failure = true;
    machine_call(&runtime->machine, probe->function->method.code, arguments,
                 probe->is_cython ? SMALL_ALLOWANCE : PROBE_ALLOWANCE, FOR_EFFECT, &ignored);
    runtime->machine.expects_failure = runtime->machine.is_halted = false;
    runtime->probe = NULL;
}

/* Cython says how many arguments a function takes when it gets too many or too few, and hands the
 * names to its keyword parser. */
static void probe_cython(Runtime *runtime, const Object *scope, Probe *probe) {
    call_with(runtime, scope, probe, known(TOO_MANY), false);
    if (probe->count.unknown || probe->count.bits >= TOO_MANY)
        return;
    size_t most = probe->count.bits, least = most;
    if (!probe->is_exact) {
        call_with(runtime, scope, probe, known(0), false);
        least = value_or_zero(probe->count);
    }
    call_with(runtime, scope, probe, known(most), true);
    if (probe->names.count < most || (!probe->names.count && !probe->refuses_keywords))
        return;
    Overload overload = {.has_self =
                             probe->names.count && word_in(probe->names.items[0], "self cls")};
    for (size_t i = 0; i < probe->names.count; i++)
        VEC_PUSH(&overload.parameters, (Member){.kind = MEMBER_PARAMETER,
                                                .name = probe->names.items[i],
                                                .flags = flag_if(FLAG_KEYWORD_ONLY, i >= most),
                                                .value = i >= least ? spell_default(NULL) : NULL});
    if (probe->takes_other_keywords)
        VEC_PUSH(&overload.parameters, (Member){.kind = MEMBER_PARAMETER,
                                                .name = str_intern("kwargs"),
                                                .flags = FLAGS(FLAG_VAR_KEYWORD)});
    function_add_overload(probe->function, &overload);
}

static bool imports_a_parser(const Runtime *runtime) {
    for (const Model *model = parser_models; model[1].symbols; model++)
        for (const char *at = model->symbols; *at; at += strcspn(at, " "), at += *at == ' ')
            if (map_has(&runtime->machine.images.symbols, str_before(at, " ")))
                return true;
    return false;
}

void probe_function(Runtime *runtime, const Object *scope, Object *function) {
    Probe probe = {.function = function,
                   .is_cython = entry_find(runtime->modules, str_intern("cython_runtime"))};
    if (probe.is_cython)
        probe_cython(runtime, scope, &probe);
    else if (imports_a_parser(runtime))
        call_with(runtime, scope, &probe, likely(1), function->method.convention & METH_KEYWORDS);
    for (; probe.is_unclear && function->overloads.count; function->overloads.count--)
        VEC_FREE(&VEC_LAST(function->overloads).parameters);
    VEC_FREE(&probe.names);
}

/* A null-terminated array of pointers to the variables that hold the names. */
static bool read_cython_names(const Runtime *runtime, Address array, StrVec *names) {
    for (names->count = 0; names->count < TOO_MANY; array += WORD) {
        Value variable = memory_load(&runtime->machine.memory, array, WORD);
        const Object *name = object_in_word(runtime, value_or_zero(variable));
        if (!variable.bits && !variable.unknown)
            return names->count;
        if (!object_is(name, OBJECT_STRING) || !name->text)
            break;
        VEC_PUSH(names, name->text);
    }
    names->count = 0;
    return false;
}

bool probe_intercept(Runtime *runtime) {
    enum { MOST_ARGUMENTS = 4 };
    Probe *probe = runtime->probe;
    bool is_parser = false;
    for (unsigned i = 0; i < MOST_ARGUMENTS && !is_parser; i++) {
        Address address = known_argument(runtime, i);
        is_parser = probe->is_cython
                        ? probe->keywords && object_argument(runtime, 0) == probe->keywords &&
                              read_cython_names(runtime, address, &probe->names)
                        : torch_parser_read(runtime, address, probe->function);
        probe->takes_other_keywords = object_is(object_argument(runtime, i + 1), OBJECT_DICT);
    }
    probe->is_unclear &= !is_parser;
    runtime->machine.is_halted |= is_parser;
    return is_parser;
}

static const char *type_of_unit(const char *unit) {
    static const char *const types[][2] = {
        {"bBhHiIlkLKn", "int"}, {"fd", "float"},     {"D", "complex"}, {"p", "bool"},
        {"sUCe", "str"},        {"z", "str | None"}, {"ySc", "bytes"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strchr(types[i][0], *unit) && !(unit[1] && strchr("*#", unit[1])))
            return types[i][1];
    return NULL;
}

/* Returns the next unit of a format, as "i" after "O!" or after "(ff)". */
static const char *skip_unit(const char *at) {
    for (int depth = 0; *at;) {
        depth += (*at == '(') - (*at == ')');
        at += *at == 'e' && at[1] ? 2 : 1;
        at += strspn(at, "!&*#");
        if (depth <= 0)
            break;
    }
    return at;
}

/* `keywords` is the array of names, or 0. False if one of them is not known. */
static bool read_format(const Runtime *runtime, const char *format, Address keywords,
                        Overload *overload) {
    bool is_optional = false, is_keyword_only = false;
    for (const char *at = format; *at && !strchr(":;", *at); at = skip_unit(at)) {
        is_optional |= *at == '|';
        is_keyword_only |= *at == '$';
        if (strchr("|$", *at))
            continue;
        if (overload->parameters.count == TOO_MANY)
            return false;
        Member parameter = unnamed_parameter(overload->parameters.count);
        Str name = keywords ? text_in_word(runtime, keywords + WORD * overload->parameters.count)
                            : str_intern("");
        if (!name)
            return is_optional && !memory_load(&runtime->machine.memory,
                                               keywords + WORD * overload->parameters.count, WORD)
                                       .unknown;
        if (*name)
            parameter = (Member){.kind = MEMBER_PARAMETER,
                                 .name = name,
                                 .flags = flag_if(FLAG_KEYWORD_ONLY, is_keyword_only)};
        parameter.type = type_from_text(str_intern(type_of_unit(at)));
        parameter.value = is_optional ? spell_default(NULL) : NULL;
        VEC_PUSH(&overload->parameters, parameter);
    }
    return true;
}

/* The parser fails, so that a function which then tries another format shows that too. */
static Value add_parsed(Runtime *runtime, Overload *overload, bool is_whole) {
    Probe *probe = runtime->probe;
    if (probe && !probe->is_cython && object_argument(runtime, 0) == probe->arguments) {
        probe->is_unclear |= !is_whole || runtime->machine.guesses != probe->guesses;
        function_add_overload(probe->function, overload);
    }
    VEC_FREE(&overload->parameters);
    return probe ? known(0) : unknown();
}

static Value parse_by_format(Runtime *runtime, unsigned has_keywords) {
    Overload overload = {0};
    Str format = text_argument(runtime, 1 + has_keywords);
    Address keywords = has_keywords ? known_argument(runtime, 3) : 0;
    /* Keywords that do not go to the parser may be read by other means. */
    bool is_whole = format && (has_keywords ? keywords != 0
                                            : !runtime->probe || !runtime->probe->keywords ||
                                                  runtime->probe->function->is_slot);
    return add_parsed(runtime, &overload,
                      is_whole && read_format(runtime, format, keywords, &overload));
}

static Value unpack_tuple(Runtime *runtime, unsigned least_index) {
    Overload overload = {0};
    Value least = argument(runtime, least_index), most = argument(runtime, least_index + 1);
    bool is_whole = !least.unknown && !most.unknown && most.bits < TOO_MANY && runtime->probe &&
                    !runtime->probe->keywords;
    for (size_t i = 0; is_whole && i < most.bits; i++) {
        VEC_PUSH(&overload.parameters, unnamed_parameter(i));
        VEC_LAST(overload.parameters).value = i >= least.bits ? spell_default(NULL) : NULL;
    }
    return add_parsed(runtime, &overload, is_whole);
}

static Value note_error(Runtime *runtime, unsigned format_index) {
    Probe *probe = runtime->probe;
    Str format = probe && probe->is_cython ? text_argument(runtime, format_index) : NULL;
    if (format && strstr(format, "positional argument") &&
        runtime->machine.guesses == probe->guesses) {
        probe->is_exact = str_equal(text_argument(runtime, format_index + 2), "exactly");
        probe->count = argument(runtime, format_index + 3);
        runtime->machine.is_halted = true;
    } else if (format && strstr(format, "unexpected keyword")) {
        probe->refuses_keywords = runtime->machine.is_halted = true;
    }
    return known(0);
}

/* The last row is no parser. */
const Model parser_models[] = {
    {"PyArg_ParseTuple _PyArg_ParseTuple_SizeT", parse_by_format, false},
    {"PyArg_ParseTupleAndKeywords _PyArg_ParseTupleAndKeywords_SizeT", parse_by_format, true},
    {"PyArg_UnpackTuple", unpack_tuple, 2},
    {"PyErr_Format", note_error, 1},
    {0},
};
