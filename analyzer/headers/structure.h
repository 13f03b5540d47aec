/* The shape of a header, found from its tokens alone: the branches of its conditionals, and the
 * bodies of its functions. */
#pragma once

#include "analyzer/common/c_conditions.h"

enum { NO_BRANCH = -1 };

/* A branch that holds just `extern "C" {` or its `}` needs no parse as C++ to be understood. */
typedef enum LinkageMark { LINKAGE_NONE, LINKAGE_OPENS, LINKAGE_CLOSES } LinkageMark;

/* One arm of an #if. Branches are numbered in the order in which they open. */
typedef struct Branch {
    int parent, previous;    /* the branch around it; the arm before it */
    uint32_t line, end_line; /* of its directive, and of the one that ends it */
    uint32_t outer_line;     /* where the declaration or class around it starts */
    CWordList condition;     /* empty for #else */
    bool is_guard;           /* the header's include guard */
    bool is_fallback;        /* #ifndef NAME, around a definition of NAME */
    bool in_body;            /* inside a function, where it declares nothing for users */
    /* What it holds itself, apart from its inner branches. */
    uint32_t tokens;
    LinkageMark linkage;
    bool has_code, has_directive, has_include, has_error;
} Branch;

typedef struct FunctionBody {
    uint32_t line, open_line, end_line; /* of its declaration's start, and of its braces */
} FunctionBody;

typedef struct Structure {
    VEC(Branch) branches;
    VEC(FunctionBody) bodies;
    VEC(uint32_t) c_linkage; /* the lines where such blocks open and close, in turn */
} Structure;

/* Counts lines in a text that is visited from start to end. Set `counted` to its start. */
typedef struct LineCounter {
    const char *counted;
    uint32_t newlines;
} LineCounter;

uint32_t line_counter_at(LineCounter *counter, const char *at);

/* What is known of the declaration that is being scanned. Each arm of an #if starts from the
 * same. */
typedef struct Nesting {
    const char *start; /* NULL between declarations */
    uint32_t line, class_line;
    int parentheses, class_depth, body_depth;
    int words, words_after_tag;
    bool has_call, has_tag, is_namespace, after_body;
    bool is_type; /* a typedef or a class with bases, whatever calls it holds */
} Nesting;

typedef struct StructureScan {
    Structure *out;
    Arena *arena; /* for the conditions */
    LineCounter lines;
    int branch; /* set it to NO_BRANCH */
    Nesting now;
    VEC(Nesting) at_if;
} StructureScan;

/* Takes each token outside directives, with the one before it. */
void structure_add_token(StructureScan *scan, CToken previous, CToken token);

/* Takes each directive, by the word after its #. */
void structure_add_directive(StructureScan *scan, CToken word);

void structure_add_definition(StructureScan *scan, Str macro);

void structure_finish(StructureScan *scan);
void structure_free(Structure *structure);

/* The innermost branch that holds the line, or NO_BRANCH. */
int structure_branch_at(const Structure *structure, uint32_t line);

/* Whether the line is between the two branches that give C++ users C linkage. */
bool structure_has_c_linkage_at(const Structure *structure, uint32_t line);
