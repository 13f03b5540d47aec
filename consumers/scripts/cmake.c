/* Reduces a CMake file to a Script. */
#include "consumers/scripts/cmake_syntax.h"
#include "consumers/scripts/script.h"

#include <string.h>

typedef struct Block {
    ScriptPlace outer;
    ToolkitRange rest; /* for the branches still to come */
} Block;

typedef struct CMakeReader {
    Script *script;
    CMakeArguments arguments; /* of the current command */
    ScriptPlace place;
    VEC(Block) blocks;
} CMakeReader;

static Str argument(const CMakeReader *reader, size_t index) {
    return index < reader->arguments.count ? reader->arguments.items[index].text : str_intern("");
}

static bool has_argument(const CMakeReader *reader, bool (*test)(const Script *, const char *)) {
    FOR_EACH (each, reader->arguments)
        if (test(reader->script, each->text))
            return true;
    return false;
}

/* Adds the arguments from `first` on. A list's name takes the one after it, as a property does. */
static void add_arguments(CMakeReader *reader, size_t first, ScriptPlace place) {
    Str holder = place.holder;
    bool takes_rest = false; /* set_property has one PROPERTY, with any number of values */
    for (size_t i = first; i < reader->arguments.count; i++) {
        Str text = argument(reader, i);
        if (holder && str_equal(text, "CACHE"))
            return;
        ScriptPlace here = place;
        here.line = reader->arguments.items[i].line;
        here.is_guarded |= strstr(text, "$<") && strstr(text, "VERSION");
        script_add_text(reader->script, text, here);
        if (word_row_has(script_knowledge("lists"), text)) {
            place.holder = text;
            takes_rest = str_equal(argument(reader, i - 1), "PROPERTY");
        } else if (!takes_rest) {
            place.holder = holder;
        }
    }
}

static void read_set(CMakeReader *reader, ScriptPlace place) {
    Str name = argument(reader, 0);
    place.holder = starts_with(name, "ENV{") ? str_before(name + strlen("ENV{"), "}") : name;
    size_t first = reader->script->words.count;
    add_arguments(reader, 1, place);
    script_note_overwrite(reader->script, first, place);
    for (size_t i = first; i < reader->script->words.count; i++) {
        const ScriptWord *word = &reader->script->words.items[i];
        if (word->kind == WORD_REFERENCE && script_mentions_version(reader->script, word->text))
            map_add(&reader->script->versioned, place.holder);
    }
}

/* list() and string() */
static void read_edit(CMakeReader *reader, ScriptPlace place) {
    Str verb = argument(reader, 0);
    place.holder = argument(reader, 1);
    if (word_in(verb, "APPEND PREPEND"))
        add_arguments(reader, 2, place);
    else if (starts_with(verb, "REMOVE_") ? !ends_with(verb, "DUPLICATES")
                                          : word_in(verb, "FILTER POP_FRONT POP_BACK"))
        script_add(reader->script, WORD_REMOVAL, place.holder, place);
    else if (word_in(verb, "REPLACE REGEX"))
        script_add(reader->script, WORD_REMOVAL, argument(reader, str_equal(verb, "REGEX") ? 4 : 3),
                   place);
}

static void read_loop(CMakeReader *reader, ScriptPlace place) {
    place.holder = argument(reader, 0);
    if (!str_equal(argument(reader, 2), "LISTS"))
        add_arguments(reader, 1, place);
    else
        for (size_t i = 3; i < reader->arguments.count; i++)
            script_add(reader->script, WORD_REFERENCE, argument(reader, i), place);
}

/* The sign is "" unless the command's arguments are one comparison. */
static ScriptComparison comparison_of(const CMakeReader *reader) {
    static const char *const signs[][2] = {{"LESS", "<"},
                                           {"LESS_EQUAL", "<="},
                                           {"EQUAL", "=="},
                                           {"GREATER", ">"},
                                           {"GREATER_EQUAL", ">="}};
    const char *test = argument(reader, 1), *sign = "";
    test += starts_with(test, "VERSION_") ? strlen("VERSION_") : 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (reader->arguments.count == 3 && str_equal(test, signs[i][0]))
            sign = signs[i][1];
    return (ScriptComparison){argument(reader, 0), sign, argument(reader, 2)};
}

static void enter_branch(CMakeReader *reader, Block *block) {
    reader->place.is_guarded |= has_argument(reader, script_is_guard_word);
    reader->place.toolkits = block->rest;
    ScriptPlace rest = reader->place;
    script_narrow(&reader->place, comparison_of(reader), true);
    script_narrow(&rest, comparison_of(reader), false);
    block->rest = rest.toolkits;
}

/* Returns false if the command neither opens, closes nor leaves a block. */
static bool read_control(CMakeReader *reader, Str command) {
    if (word_in(command, "if function macro"))
        VEC_PUSH(&reader->blocks, (Block){reader->place, reader->place.toolkits});
    if (word_in(command, "if elseif else") && reader->blocks.count) {
        if (str_equal(command, "else"))
            reader->arguments.count = 0; /* they may repeat those of the if */
        enter_branch(reader, &VEC_LAST(reader->blocks));
    } else if (word_in(command, "function macro")) {
        reader->place.function = str_lower(argument(reader, 0));
    } else if (word_in(command, "endif endfunction endmacro") && reader->blocks.count) {
        reader->place = reader->blocks.items[--reader->blocks.count].outer;
    } else if (word_in(command, "return continue break")) {
        /* What follows a guarded way out is guarded too. */
        FOR_EACH (block, reader->blocks)
            block->outer.is_guarded |=
                reader->place.is_guarded && block->outer.function == reader->place.function;
    } else {
        return false;
    }
    return true;
}

static void read_command(CMakeReader *reader, Str command) {
    ScriptPlace place = reader->place;
    if (read_control(reader, command) || word_in(command, "message option"))
        return;
    if (str_equal(command, "set")) {
        read_set(reader, place);
    } else if (word_in(command, "list string")) {
        read_edit(reader, place);
    } else if (str_equal(command, "foreach")) {
        read_loop(reader, place);
    } else if (starts_with(command, "check_") || starts_with(command, "try_")) {
        /* A probe of the compiler: its result tells one toolkit from another. */
        FOR_EACH (each, reader->arguments)
            map_add(&reader->script->versioned, each->text);
    } else {
        script_add(reader->script, WORD_REFERENCE, command, place);
        add_arguments(reader, 0, place);
    }
}

void script_read_cmake(Script *script, const char *text) {
    CMakeReader reader = {.script = script};
    CMakeCursor cursor = {text, 1};
    for (Str command; (command = cmake_next_command(&cursor, &reader.arguments));)
        read_command(&reader, command);
    VEC_FREE(&reader.arguments);
    VEC_FREE(&reader.blocks);
}
