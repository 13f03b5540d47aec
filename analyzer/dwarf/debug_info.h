/*
 * The entries of a library's debug info as plain values, whichever files hold them. Only adapter/
 * knows libdwarf, and that there are type units, partial units and split units.
 *
 * The first failure is kept, and from then on every entry reads as empty and has no children. So
 * walks end by themselves, and only the outermost caller needs to check.
 */
#pragma once

#include "analyzer/dwarf/debug_search.h"

#include <dwarf.h>

typedef struct DebugInfo DebugInfo;

/* Names an entry; 0 is none, which as a type means void. Within a unit, refs grow in file order. */
typedef uint64_t DieRef;

/* An attribute that may be absent, or computed at run time. */
typedef struct Constant {
    bool known, negative;
    uint64_t bits; /* two's complement */
} Constant;

/* Strings live as long as the DebugInfo. What an entry does not say is zero. */
typedef struct Die {
    DieRef ref;
    unsigned tag;
    const char *name, *linkage_name;
    DieRef type, abstract_origin, specification;
    DieRef containing_type; /* the class of a pointer to member */
    DieRef file_holder;     /* the entry in whose unit `file` is an index */
    uint64_t file, line;
    uint64_t address; /* of a function's entry point or a static variable */
    uint64_t byte_size, alignment, encoding, convention;
    uint64_t byte_offset, bit_size, data_bit_offset;
    uint64_t access, virtuality, defaulted;
    uint64_t slot; /* of a virtual function in its table */
    Constant bit_offset, value, count, upper_bound;
    bool declaration, external, prototyped, artificial, vector, enum_class;
    bool exports_names, is_explicit, deleted, lvalue_this, rvalue_this;
} Die;

typedef struct Unit {
    DieRef root;
    unsigned language;
    const char *folder, *producer;
} Unit;

typedef struct UnitList {
    const Unit *items;
    size_t count;
} UnitList;

/* Steps through an entry's children without entering them. */
typedef struct DieCursor {
    DieRef ref;
    unsigned tag;
    DebugInfo *info;
    struct Dwarf_Die_s *entry;
    bool started; /* until then `entry` is the parent's, and only lent */
} DieCursor;

/* Visits each child of `parent` as the DieCursor `child`. */
#define FOR_EACH_CHILD(child, info, parent)                                                        \
    for (AUTO(die_cursor_free) DieCursor child = die_children(info, parent); die_next(&child);)

/* Close the result even on failure. */
MUST_CHECK Error *debug_info_open(const DebugSource *source, DebugInfo **result);
void debug_info_close(DebugInfo **pointer);

MUST_CHECK Error *debug_info_failure(const DebugInfo *info);

/* Why some units are missing; NULL if none is. */
Str debug_info_shortfall(const DebugInfo *info);

/* Whether a walk `depth` entries deep may go on. Only a loop in damaged input gets too deep. */
bool debug_info_may_descend(DebugInfo *info, unsigned depth);

UnitList debug_info_units(const DebugInfo *info);

/* Speeds up references into a unit, if units are entered in the order of their list. */
void debug_info_enter(DebugInfo *info, const Unit *unit);

/* The unit that holds an entry which has been read. */
const Unit *debug_info_unit_of(DebugInfo *info, DieRef ref);

/* The path of the file that declares an entry, or NULL. */
Str debug_info_file(DebugInfo *info, const Die *die);

/* The stub of a type that is in a type unit reads as that type, so `ref` may differ. */
Die die_read(DebugInfo *info, DieRef ref);

DieCursor die_children(DebugInfo *info, DieRef parent);
bool die_next(DieCursor *cursor);
Die die_at(const DieCursor *cursor);
void die_cursor_free(DieCursor *cursor);

/* What can be learnt of an entry without reading all of it. */
typedef enum Aspect {
    ASPECT_NAME = 1 << 0,
    ASPECT_LINKAGE_NAME = 1 << 1,
    ASPECT_ORIGIN = 1 << 2, /* abstract_origin and specification */
    ASPECT_ADDRESS = 1 << 3,
    ASPECT_DECLARATION = 1 << 4,
    ASPECT_VIRTUALITY = 1 << 5,
    ASPECT_ENUM_CLASS = 1 << 6,
    ASPECT_SIGNATURE = 1 << 7, /* it is the stub of a type in a type unit */
} Aspect;

/* Whether the entry has such an attribute, of whatever value. This costs next to nothing. */
bool die_has(const DieCursor *cursor, Aspect aspect);

/* The entry's ref, its tag and these aspects. Other fields may be left zero. */
Die die_skim(const DieCursor *cursor, unsigned aspects);
Die die_skim_ref(DebugInfo *info, DieRef ref, unsigned aspects);

static inline bool tag_is_record(unsigned tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}
