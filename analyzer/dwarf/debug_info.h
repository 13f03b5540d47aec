/* The entries (DIEs) of a library's debug info as plain values, whichever files hold them. Only
 * adapter/ deals with libdwarf and with type, partial and split units. */
#pragma once

#include "analyzer/dwarf/debug_search.h"

#include <dwarf.h>

/* Failure is sticky: after the first, every entry reads as empty and childless. Walks therefore end
 * by themselves, and only the outermost caller needs to check debug_info_failure. */
typedef struct DebugInfo DebugInfo;

/* Identifies an entry; 0 is none, which as a type means void. Within a unit, refs are ascending. */
typedef uint64_t DieRef;

/* An attribute that may be absent, or computed at run time. */
typedef struct Constant {
    bool known, negative;
    uint64_t bits; /* two's complement */
} Constant;

/* Strings live as long as the DebugInfo. Absent attributes are zero. */
typedef struct Die {
    DieRef ref;
    unsigned tag;
    const char *name, *linkage_name;
    const char *template_name; /* of a template that is a template's argument */
    DieRef type, abstract_origin, specification;
    DieRef containing_type; /* the class of a pointer to member */
    DieRef file_holder;     /* the entry whose unit's file table `file` indexes */
    uint64_t file, line;
    uint64_t address; /* of a function's entry point or a static variable */
    uint64_t byte_size, alignment, encoding, convention;
    uint64_t byte_offset, bit_size, data_bit_offset;
    uint64_t access, virtuality, defaulted;
    uint64_t slot; /* a virtual function's index in the vtable */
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
    bool started; /* while false, `entry` is the parent's and is borrowed */
} DieCursor;

/* Visits each child of `parent` as the DieCursor `child`. */
#define FOR_EACH_CHILD(child, info, parent)                                                        \
    for (AUTO(die_cursor_free) DieCursor child = die_children(info, parent); die_next(&child);)

/* Close the result even on failure. */
MUST_CHECK Error *debug_info_open(const DebugSource *source, DebugInfo **result);
void debug_info_close(DebugInfo **pointer);

MUST_CHECK Error *debug_info_failure(const DebugInfo *info);

/* Why some units are missing; NULL if all were found. */
Str debug_info_shortfall(const DebugInfo *info);

/* False after a failure, or if `depth` exceeds the nesting limit, which records a failure. This
 * guards recursion against cycles in damaged input. */
bool debug_info_may_descend(DebugInfo *info, unsigned depth);

UnitList debug_info_units(const DebugInfo *info);

/* Speeds up lookups in `unit`. Call it for units in the order of debug_info_units. */
void debug_info_enter(DebugInfo *info, const Unit *unit);

/* The unit that contains `ref`, which must have been read already. */
const Unit *debug_info_unit_of(DebugInfo *info, DieRef ref);

/* The path of the file that declares an entry, or NULL. */
Str debug_info_file(DebugInfo *info, const Die *die);

/* Follows DW_AT_signature into the type unit, so the result's `ref` may differ from the
 * argument. */
Die die_read(DebugInfo *info, DieRef ref);

DieCursor die_children(DebugInfo *info, DieRef parent);
bool die_next(DieCursor *cursor);
Die die_at(const DieCursor *cursor);
void die_cursor_free(DieCursor *cursor);

/* Groups of attributes that can be read without decoding the whole entry. */
typedef enum AttributeGroup {
    ATTRIBUTES_NAME = 1 << 0,
    ATTRIBUTES_LINKAGE_NAME = 1 << 1,
    ATTRIBUTES_ORIGIN = 1 << 2, /* abstract_origin and specification */
    ATTRIBUTES_ADDRESS = 1 << 3,
    ATTRIBUTES_DECLARATION = 1 << 4,
    ATTRIBUTES_VIRTUALITY = 1 << 5,
    ATTRIBUTES_ENUM_CLASS = 1 << 6,
    ATTRIBUTES_SIGNATURE = 1 << 7, /* the entry is a stub for a type in a type unit */
} AttributeGroup;

/* Whether the entry has an attribute of this group, whatever its value. Very cheap. */
bool die_has(const DieCursor *cursor, AttributeGroup group);

/* Reads only the entry's ref, its tag and the given AttributeGroup bits. Other fields may be left
 * zero. */
Die die_skim(const DieCursor *cursor, unsigned groups);
Die die_skim_ref(DebugInfo *info, DieRef ref, unsigned groups);

static inline bool tag_is_record(unsigned tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}
