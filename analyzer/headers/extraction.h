/* Turns a parsed unit into entities. Internal to this folder. */
#pragma once

#include "analyzer/headers/unit.h"

/* In a batch's result, the scope of a plain declaration is this and its header. */
#define REPEAT_SCOPE "in "

typedef struct MacroFacts {
    Place place;  /* of its last definition */
    bool defined; /* at the end of the unit */
    Str expansion, value;
} MacroFacts;

typedef struct Extraction {
    Unit *unit;
    Snapshot *out;
    Map tag_names; /* a tag's identity -> its name, once it is recorded */
    Map foreign_typedefs;
    Map macros; /* name -> MacroFacts */
    StrVec macro_names;
    Map declared; /* names of functions, variables, typedefs and enumerators -> their Header */
    bool guessed; /* set when a type cannot be converted */
} Extraction;

/* extract_unit.c: parses a Batch, and adds a header entity for each header that was read. */
MUST_CHECK Error *extract_batch(const void *batch, Snapshot *out);

/* extract_declarations.c */
void extract_declarations(Extraction *extraction);
/* An entity with the cursor's place and deprecation. */
Entity entity_at(Extraction *extraction, CXCursor cursor, EntityKind kind, Str name);
/* Adds it; as UNREADABLE, without details, if the compiler or we had to guess. */
void add_declaration(Extraction *extraction, CXCursor cursor, Entity entity);
/* The constant that initializes a variable, as text; NULL if it is no number. */
Str evaluate_number(CXCursor variable);

/* extract_types.c. `use` names an anonymous struct, union or enum that the type brings along. */
const Type *convert_type(Extraction *extraction, CXType type, Str use);
/* NULL for the default. */
Str calling_convention(CXType function);

/* extract_tags.c: records a struct, union or enum, once, and returns its name. */
Str extract_tag(Extraction *extraction, CXCursor cursor, Str use);
bool tag_is_anonymous(CXCursor cursor);

/* extract_macros.c */
void note_macro_definition(Extraction *extraction, CXCursor cursor, Place place);
void note_macro_probe(Extraction *extraction, CXCursor variable);
void extract_macros(Extraction *extraction);
