/* Every option, once. The parser, --help, the manual and completion all read this table. */
#pragma once

#include "cli/options.h"

#define FIELD(name) offsetof(Options, name)

typedef struct Option Option;
typedef Error *StoreValue(const Option *option, const char *value, void *field);

struct Option {
    const char *name; /* "--format" or "-o" */
    const char *alias;
    /* The value's name; NULL for a switch. FILE, INPUT, PATH and DIR are completed as paths. */
    const char *value;
    OptionGroup group;
    StoreValue *store;
    size_t field;
    const char *help; /* NULL: list the command's formats */
};

typedef struct OptionList {
    const Option *items;
    size_t count;
} OptionList;

extern const OptionList all_options;

/*
 * The option that `argument` spells, or NULL; `*attached` is its value in "--name=value" or
 * "-Ivalue". Commands may give one name different meanings, so an option of `groups` is preferred.
 */
const Option *option_find(const char *argument, unsigned groups, const char **attached);

/* Whether `next` is the value of an option that was given without an attached value. */
bool option_takes_next(const Option *option, const char *next);

/* "-o, --output FILE" */
Str option_usage(const Option *option);
const char *option_help(const Option *option, unsigned formats);
