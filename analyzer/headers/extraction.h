/* Turns a parsed unit into entities. Internal to this folder. */
#pragma once

#include "analyzer/headers/unit.h"

/*
 * A batch's result keeps each header's declaration of a name, until the best readings are chosen.
 * After the first, the scope is this mark, the header, the mark again and the real scope.
 */
#define REPEAT_MARK '|'

typedef struct MacroFacts {
    Place place;  /* of its last definition */
    bool defined; /* at the end of the unit */
    Str expansion, value;
} MacroFacts;

typedef struct Extraction {
    Unit *unit;
    Snapshot *out;
    bool is_cxx, in_c_linkage;
    CXCursor using_declaration;                                           /* the one in hand */
    Map scopes, detail_namespaces, mentions, trivialities, guessed_sizes; /* caches */
    Map positions; /* a declaration's identity -> 1 + the index of its entity */
    Map tag_names; /* a tag's identity -> its name, once it is recorded */
    Map foreign_typedefs;
    Map macros; /* name -> MacroFacts */
    StrVec macro_names;
    Map declared; /* names of functions, variables, typedefs and enumerators */
    bool guessed; /* set when a type cannot be converted */
} Extraction;

/* extract_unit.c: parses a Batch, and adds a header entity for each header that was read. */
MUST_CHECK Error *extract_batch(const void *batch, Snapshot *out);

/* extract_declarations.c */
void extract_declarations(Extraction *extraction);
/* An entity with the cursor's place and deprecation. */
Entity entity_at(Extraction *extraction, CXCursor cursor, EntityKind kind, Str name);
/* Whether the compiler had to guess at it. A C++ class survives an error in a method. */
bool has_error(Extraction *extraction, CXCursor cursor);
/* Adds it; as UNREADABLE, without details, if the compiler or we had to guess. */
void add_declaration(Extraction *extraction, CXCursor cursor, Entity entity);
/* Adds what a using-declaration offers: the entity of its target, under `name`. */
void add_alias(Extraction *extraction, Entity entity, Str name);
Str name_of(Extraction *extraction, CXCursor cursor);
/* The symbol that C++ or an asm label gives the declaration; NULL if that is `name`. */
Str symbol_of(const Extraction *extraction, CXCursor cursor, Str name);
/* The constant that initializes a variable, as text; NULL if it is no number. */
Str evaluate_number(CXCursor variable);

/* extract_functions.c */
void extract_function(Extraction *extraction, CXCursor cursor, Str alias, Flags flags);
/* Its signature alone. The members are left in `members`. */
Entity describe_function(Extraction *extraction, CXCursor cursor, MemberVec *members);
void add_template_parameters(Extraction *extraction, CXCursor cursor, MemberVec *members);

/* extract_types.c. `use` names an anonymous struct, union or enum that the type brings along. */
const Type *convert_type(Extraction *extraction, CXType type, Str use);
/* NULL for the default. */
Str calling_convention(CXType function);

/* extract_tags.c: records a struct, union or enum, once, and returns its name. */
Str extract_tag(Extraction *extraction, CXCursor cursor, Str use);
/* The name for a type that mentions it. What the walk will come to is left for the walk. */
Str mention_tag(Extraction *extraction, CXCursor cursor, Str use);
bool tag_is_anonymous(CXCursor cursor);

/* extract_macros.c */
void note_macro_definition(Extraction *extraction, CXCursor cursor, Place place);
void note_macro_probe(Extraction *extraction, CXCursor variable);
void extract_macros(Extraction *extraction);
