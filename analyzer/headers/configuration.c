#include "analyzer/headers/configuration.h"

#include "analyzer/headers/unit.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 24, MOST_ARMS = 256, MOST_DEFINITIONS = 64, NEWEST_TOOLKIT = 13000 };

static const WordRow *macros_called(const char *row) {
    return word_table_row("headers.txt", row);
}

/* CCCL refuses a compiler whose version is not that of the runtime's headers. */
static long toolkit_version(const HeaderSet *set) {
    const MacroDefinition *version = map_get(&set->first_definitions, str_intern("CUDART_VERSION"));
    long number = version ? strtol(version->text, NULL, 10) : 0;
    return number > 0 ? number : NEWEST_TOOLKIT;
}

static void list_definitions(const Configuration *configuration, const HeaderSet *set,
                             StrVec *definitions) {
    if (configuration_is_cuda(configuration)) {
        long version = toolkit_version(set);
        FOR_EACH (definition, macros_called("nvcc-defines")->words)
            VEC_PUSH(definitions, *definition);
        VEC_PUSH(definitions, str_format("__CUDACC_VER_MAJOR__=%ld", version / 1000));
        VEC_PUSH(definitions, str_format("__CUDACC_VER_MINOR__=%ld", version % 1000 / 10));
        /* Libraries test this, and leave it to their users to include cuda.h first. */
        if (!map_has(&set->first_definitions, str_intern("CUDA_VERSION")))
            VEC_PUSH(definitions, str_format("CUDA_VERSION=%ld", version));
    }
    if (configuration->compiler == COMPILER_DEVICE) {
        VEC_PUSH(definitions, str_format("__CUDA_ARCH__=%u", configuration->gpu));
        VEC_PUSH(definitions, str_format("__CUDA_ARCH_LIST__=%u", configuration->gpu));
        VEC_PUSH(definitions, str_format("__CUDA_ARCH_SPECIFIC__=%u", configuration->gpu));
        VEC_PUSH(definitions, str_format("__CUDA_ARCH_FAMILY_SPECIFIC__=%u", configuration->gpu));
        VEC_PUSH(definitions, str_format("__CUDA_ARCH_FEAT_SM%u_ALL=1", configuration->gpu / 10));
    }
    FOR_EACH (feature, configuration->features)
        VEC_PUSH(definitions, *feature);
}

void configuration_add_arguments(const Configuration *configuration, const HeaderSet *set,
                                 StrVec *arguments) {
    bool cxx = configuration->language == LANGUAGE_CXX;
    Str standard = configuration->standard;
    bool fits = standard && (strstr(standard, "++") != NULL) == cxx;
    VEC_PUSH(arguments, cxx ? "-xc++" : "-xc");
    VEC_PUSH(arguments, str_format("-std=%s", fits ? standard : cxx ? "gnu++17" : "gnu17"));
    AUTO_VEC StrVec definitions = {0};
    list_definitions(configuration, set, &definitions);
    FOR_EACH (definition, definitions)
        VEC_PUSH(arguments, str_format("-D%s", *definition));
    if (configuration_is_cuda(configuration))
        VEC_PUSH(arguments, "-include" VIRTUAL_ROOT "/stand-ins/nvcc.h");
}

typedef struct KnownMacro {
    CMeaning meaning;
    CMacro macro;
    StrList switches; /* the macros that decide its meaning, and that users may define */
} KnownMacro;

/* `text` follows the name in a #define. */
static void give_definition(Forecast *forecast, KnownMacro *known, const char *text) {
    AUTO_VEC CWordVec words = {0};
    AUTO_VEC StrVec parameters = {0};
    c_condition_words(text, &words);
    size_t at = 0;
    for (bool in_list = *text == '('; in_list && at < words.count; at++) {
        if (words.items[at].kind == C_IDENTIFIER)
            VEC_PUSH(&parameters, words.items[at].text);
        in_list = *words.items[at].text != ')';
    }
    size_t count = words.count - at;
    const CWord *body =
        count ? arena_copy(&forecast->arena, words.items + at, count * sizeof(CWord)) : NULL;
    known->macro =
        (CMacro){*text == '(', str_vec_keep(&parameters, &forecast->arena), {body, count}};
    known->meaning = (CMeaning){CERTAIN, &known->macro};
}

static KnownMacro *add_macro(Forecast *forecast, Str name) {
    KnownMacro *known = arena_alloc(&forecast->arena, sizeof *known);
    map_put(&forecast->macros, name, known);
    return known;
}

static void predefine(Forecast *forecast) {
    const Configuration *configuration = &forecast->configuration;
    AUTO_VEC StrVec definitions = {0};
    FOR_EACH (definition, forecast->set->user_definitions)
        VEC_PUSH(&definitions, *definition);
    list_definitions(configuration, forecast->set, &definitions);
    size_t features_end = definitions.count; /* they come last */
    if (configuration->language == LANGUAGE_CXX)
        VEC_PUSH(&definitions, configuration->compiler == COMPILER_NEWER ? "__cplusplus=202302"
                                                                         : "__cplusplus=201703");
    FOR_EACH (definition, definitions) {
        Str name = str_before(*definition, "=");
        const char *value = *definition + str_length(name);
        KnownMacro *known = add_macro(forecast, name);
        give_definition(forecast, known, *value ? str_format(" %s", value + 1) : "1");
        size_t index = (size_t)(definition - definitions.items);
        if (index < features_end && index + configuration->features.count >= features_end)
            known->switches = (StrList){arena_copy(&forecast->arena, &name, sizeof name), 1};
    }
}

/* `#ifndef NAME`, then `#define NAME 0`. */
static bool is_default(const MacroDefinition *definition) {
    const char *value = definition->text + strspn(definition->text, " \t");
    if (definition->branch == NO_BRANCH || !is_digit(*value))
        return false;
    const Branch *branch = &definition->header->structure.branches.items[definition->branch];
    return branch->is_fallback && !branch->is_guard;
}

static bool may_be_feature(Str name) {
    return *name != '_' && !word_row_matches(macros_called("other-platforms"), name) &&
           !word_row_matches(macros_called("not-features"), name);
}

static void learn_foreign(Forecast *forecast, Str name, KnownMacro *known, StrVec *switches) {
    if (may_be_feature(name))
        VEC_PUSH(switches, name);
    else if (starts_with(name, "__cpp_") && forecast->configuration.compiler == COMPILER_NEWER)
        give_definition(forecast, known, "202302");
    else if (word_row_matches(macros_called("defined-elsewhere"), name))
        known->meaning.certainty = UP_TO_BUILD;
}

/* While a macro is being learned it counts as undefined, which is what its own guard tests. */
static const KnownMacro *learn(Forecast *forecast, Str name) {
    KnownMacro *known = add_macro(forecast, name), found = {0};
    const MacroDefinition *definition = map_get(&forecast->set->first_definitions, name);
    AUTO_VEC StrVec switches = {0};
    if (!definition)
        learn_foreign(forecast, name, &found, &switches);
    else if (is_default(definition) && may_be_feature(name))
        VEC_PUSH(&switches, name);
    for (int tried = 0; definition && !found.meaning.macro && tried < MOST_DEFINITIONS;
         definition = definition->next, tried++) {
        Chance chance =
            forecast_branch(forecast, definition->header, definition->branch, &switches);
        if (chance != CHANCE_NEVER)
            give_definition(forecast, &found, definition->text);
    }
    str_sort_unique(&switches);
    *known = found;
    known->meaning.macro = found.meaning.macro ? &known->macro : NULL;
    known->switches = str_vec_keep(&switches, &forecast->arena);
    return known;
}

static CMeaning meaning_of(void *context, Str name) {
    Forecast *forecast = context;
    const KnownMacro *known = map_get(&forecast->macros, name);
    if (!known && forecast->depth >= DEEPEST)
        return (CMeaning){UP_TO_BUILD, NULL};
    forecast->depth++;
    known = known ? known : learn(forecast, name);
    forecast->depth--;
    if (forecast->switches)
        FOR_EACH (each, known->switches)
            VEC_PUSH(forecast->switches, *each);
    return known->meaning;
}

static CMeaning unknown_meaning(void *context, Str name) {
    (void)context, (void)name;
    return (CMeaning){UP_TO_BUILD, NULL};
}

static CValue unknown_header(void *context, Str name) {
    (void)context, (void)name;
    return (CValue){UP_TO_BUILD, 0};
}

static Chance chance_of(const Branch *branch, const CEnvironment *environment) {
    if (branch->is_guard || !branch->condition.count)
        return CHANCE_SURE;
    if (branch->is_fallback)
        return environment->context ? CHANCE_SURE : CHANCE_MAYBE;
    CValue value = c_condition_value(branch->condition, environment);
    return value.certainty ? CHANCE_MAYBE : value.number ? CHANCE_SURE : CHANCE_NEVER;
}

/* A branch is taken if its condition and those around it hold, and those of earlier arms fail. */
static Chance chance_within(const Header *header, int index, const CEnvironment *environment) {
    const Branch *branches = header->structure.branches.items;
    Chance least = CHANCE_SURE;
    for (int arms = 0; index != NO_BRANCH; index = branches[index].parent) {
        for (int arm = index; arm != NO_BRANCH; arm = branches[arm].previous) {
            if (++arms > MOST_ARMS)
                return least == CHANCE_NEVER ? least : CHANCE_MAYBE;
            Chance chance = chance_of(&branches[arm], environment);
            chance = arm == index ? chance : CHANCE_SURE - chance;
            least = chance < least ? chance : least;
        }
    }
    return least;
}

Chance forecast_branch(Forecast *forecast, const Header *header, int branch, StrVec *switches) {
    if (map_needs_filling(&forecast->macros))
        predefine(forecast);
    StrVec *outer = forecast->switches;
    forecast->switches = switches;
    Chance chance =
        chance_within(header, branch, &(CEnvironment){meaning_of, unknown_header, forecast});
    forecast->switches = outer;
    return chance;
}

void forecast_free(Forecast *forecast) {
    map_free(&forecast->macros);
    arena_free(&forecast->arena);
}

bool branch_is_dead(const Header *header, int branch) {
    return chance_within(header, branch, &(CEnvironment){unknown_meaning, unknown_header, NULL}) ==
           CHANCE_NEVER;
}
