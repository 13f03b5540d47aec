/*
 * A build script in any language, reduced to its literals and the variables that they flow through.
 * Nothing is evaluated. A word is "guarded" if a condition that may depend on a version decides
 * whether it counts.
 */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "support/word_table.h"

typedef enum ScriptWordKind {
    WORD_LITERAL,
    WORD_REFERENCE, /* reads the variable or calls the function `text` */
    WORD_REMOVAL,   /* the variable `text` may lose what it held */
} ScriptWordKind;

/* Toolkit versions, each as 100 * major + minor. A zeroed range has them all. */
typedef struct ToolkitRange {
    unsigned long since, before;
} ToolkitRange;

bool toolkit_range_has(ToolkitRange range, const char *version);

/* Where a word stands. */
typedef struct ScriptPlace {
    Str holder;   /* the variable that it goes into, or NULL */
    Str function; /* the one whose body it is in, or NULL */
    uint32_t line;
    bool is_guarded;
    ToolkitRange toolkits; /* with any other, the guards evidently keep it out */
} ScriptPlace;

typedef struct ScriptWord {
    ScriptWordKind kind;
    Str text;
    ScriptPlace place;
} ScriptWord;

typedef struct Script {
    VEC(ScriptWord) words; /* in the order of the text */
    Map versioned;         /* variables and functions whose value may depend on a version */
} Script;

void script_free(Script *script);

/* A row of data/build-scripts.txt. */
const WordRow *script_knowledge(const char *key);

void script_add(Script *script, ScriptWordKind kind, Str text, ScriptPlace place);

/* Adds a literal, and a reference for each ${NAME}, $(NAME) or $NAME in it. */
void script_add_text(Script *script, Str text, ScriptPlace place);

/* Notes that `place.holder` was given a new value, which consists of the words from `first` on. */
void script_note_overwrite(Script *script, size_t first, ScriptPlace place);

/* Whether a name in the text may stand for a version, or for something that depends on one. */
bool script_mentions_version(const Script *script, const char *text);

/* Whether a condition with this word in it is a guard: it names a version or an architecture. */
bool script_is_guard_word(const Script *script, const char *text);

/* A comparison such as `cuda_version >= 11.8`. */
typedef struct ScriptComparison {
    const char *name, *sign, *version;
} ScriptComparison;

/* Narrows the place to where the comparison is `outcome`, if it is of the toolkit's version. */
void script_narrow(ScriptPlace *place, ScriptComparison comparison, bool outcome);

/* A reader for each language. `text` has \n line ends. */
void script_read_python(Script *script, const PyNode *statements);
void script_read_cmake(Script *script, const char *text);
void script_read_shell(Script *script, const char *text); /* also make, Dockerfiles and TOML */
