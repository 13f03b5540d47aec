/* Turns a parsed translation unit into entities. Shared by extract_*.c; internal to this folder. */
#pragma once

#include "analyzer/headers/unit.h"

/* A batch keeps every header's declaration of a name until the best parses are chosen. To keep the
 * keys unique, repeats get the scope "|HEADER|SCOPE". */
#define REPEAT_MARK '|'

typedef struct MacroFacts {
    Place place;  /* of its last definition */
    bool defined; /* still defined at the end of the unit */
    Str expansion, value;
} MacroFacts;

typedef struct Extraction {
    Unit *unit;
    Snapshot *out;
    bool is_cxx, in_c_linkage;
    CXCursor using_declaration; /* the one being converted */
    Map scopes, detail_namespaces, mentions, trivialities, guessed_sizes; /* caches */
    Map positions; /* a declaration's identity -> 1 + the index of its entity */
    Map tag_names; /* a tag's identity -> its name, once it is recorded */
    Map foreign_typedefs;
    Map templates; /* a function template's key -> 1 + the index of its entity */
    Map macros;    /* name -> MacroFacts */
    StrVec macro_names;
    Map declared; /* names of functions, variables, typedefs and enumerators */
    bool guessed; /* set when the current declaration's types are unreliable */
} Extraction;

/* extract_unit.c: parses a Batch, and adds a header entity for each header that was read. */
MUST_CHECK Error *extract_batch(const void *batch, Snapshot *out);

/* extract_declarations.c */
void extract_declarations(Extraction *extraction);
/* An entity with the cursor's location, privacy, access and deprecation filled in. */
Entity entity_at(Extraction *extraction, CXCursor cursor, EntityKind kind, Str name);
/* Whether a compile error affects the declaration. For a C++ class, only its head counts. */
bool has_error(Extraction *extraction, CXCursor cursor);
/* Adds the entity. If `guessed` or has_error(), adds it as UNREADABLE, without its details. */
void add_declaration(Extraction *extraction, CXCursor cursor, Entity entity);
/* Adds the target of the current using-declaration under `name`. */
void add_alias(Extraction *extraction, Entity entity, Str name);
Str name_of(Extraction *extraction, CXCursor cursor);
/* The symbol that C++ or an asm label gives the declaration; NULL if that is `name`. */
Str symbol_of(const Extraction *extraction, CXCursor cursor, Str name);
/* The value of a variable's initialiser, as text; NULL if it is not a numeric constant. */
Str evaluate_number(CXCursor variable);

/* extract_functions.c */
void extract_function(Extraction *extraction, CXCursor cursor, Str alias, Flags flags);
/* Builds a function's entity without adding it. Its members are stored in `members`. */
Entity describe_function(Extraction *extraction, CXCursor cursor, MemberVec *members);
void add_template_parameters(Extraction *extraction, CXCursor cursor, MemberVec *members);

/* extract_constraints.c: what a template's arguments must satisfy; NULL if nothing. */
Str read_constraint(Extraction *extraction, CXCursor cursor, const Entity *entity);
/* Whether the unit's standard is C++20 or later. */
bool has_constraints(const Extraction *extraction);
/* Adds a concept or variable template. False if the cursor is something else. */
bool extract_value_template(Extraction *extraction, CXCursor cursor);

/* extract_types.c. An anonymous struct, union or enum within `type` gets the name `use`. */
const Type *convert_type(Extraction *extraction, CXType type, Str use);
/* NULL for the default convention. */
Str calling_convention(CXType function);

/* extract_tags.c: records a struct, union or enum, once, and returns its name. */
Str extract_tag(Extraction *extraction, CXCursor cursor, Str use);
/* The name by which a type refers to this tag. Extracts the tag, except for the package's named C++
 * tags, which are left to the main walk. */
Str mention_tag(Extraction *extraction, CXCursor cursor, Str use);
bool tag_is_anonymous(CXCursor cursor);

/* extract_macros.c */
void note_macro_definition(Extraction *extraction, CXCursor cursor, Place place);
void note_macro_probe(Extraction *extraction, CXCursor variable);
void extract_macros(Extraction *extraction);
