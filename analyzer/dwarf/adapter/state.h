/* Private state and helpers shared by the files that implement debug_info.h over libdwarf. */
#pragma once

#include "analyzer/dwarf/adapter/debug_file.h"
#include "analyzer/dwarf/debug_info.h"
#include "support/arena.h"

/* From the low bits up, a DieRef is a section offset, a bit for .debug_types and a file index. File
 * 0 is the library's main debug file, and file 1 is its dwz file if it has one. */
enum { REF_TYPES_SHIFT = 40, REF_FILE_SHIFT = 41, MAIN_FILE = 0, SUPPLEMENT_FILE = 1 };

static inline DieRef ref_make(size_t file, bool in_types, uint64_t offset) {
    return (DieRef)file << REF_FILE_SHIFT | (DieRef)in_types << REF_TYPES_SHIFT | offset;
}

static inline size_t ref_file(DieRef ref) {
    return ref >> REF_FILE_SHIFT;
}

static inline bool ref_in_types(DieRef ref) {
    return ref >> REF_TYPES_SHIFT & 1;
}

static inline uint64_t ref_offset(DieRef ref) {
    return ref & ((UINT64_C(1) << REF_TYPES_SHIFT) - 1);
}

/* The bases for a unit's addresses and indexes. A split unit takes most from its skeleton. */
typedef struct Bases {
    uint64_t address;
    uint64_t address_table, ranges, range_lists; /* offsets in sections */
} Bases;

/* A cached entry. Referenced entries tend to be referenced again, and libdwarf finds them
 * slowly. */
typedef struct KeptEntry {
    Dwarf_Die entry;
    const Die *die; /* once it has been read */
    struct KeptEntry *previous;
} KeptEntry;

typedef struct SourceFile {
    const char *written;
    Str path; /* computed on first use */
} SourceFile;

typedef struct UnitState {
    Unit unit;
    unsigned tag, version, address_size, offset_size;
    uint64_t id;            /* a type signature, or the DWO id of a skeleton or split unit */
    DieRef type;            /* the type that a type unit defines */
    const char *split_name; /* the .dwo file of a skeleton */
    Bases bases;
    Constant line_table;
    DieRef line_table_owner; /* the root of the unit whose file names apply */
    bool listed, files_read;
    VEC(SourceFile) files; /* by DW_AT_decl_file */
    Map kept;              /* DieRef -> KeptEntry */
    Map shapes;            /* abbreviation code + 1 -> Shape */
} UnitState;

struct DebugInfo {
    VEC(DebugFile *) files;
    VEC(UnitState) units; /* sorted by root */
    VEC(Unit) listed;
    size_t units_entered;
    size_t recent_unit; /* the last result of unit_state_of, tried first */
    Map types;          /* a signature -> its type */
    Dwarf_Error error;
    Error *failure;
    Str incomplete_reason;
    KeptEntry *last_kept;
    Arena arena;
};

static inline DebugFile *file_of(const DebugInfo *info, DieRef ref) {
    return info->files.items[ref_file(ref)];
}

/* One attribute of an entry. */
typedef struct Attribute {
    DebugInfo *info;
    DieRef ref;
    Dwarf_Die entry;
    Dwarf_Attribute raw;
    Dwarf_Half name, form;
} Attribute;

/* entries.c */
void info_fail(DebugInfo *info, const char *cause);
/* Whether a libdwarf call returned DW_DLV_OK. Records DW_DLV_ERROR in `info->failure`. */
bool info_found(DebugInfo *info, int status);
#define CALL(info, function, ...) info_found(info, function(__VA_ARGS__, &(info)->error))
Dwarf_Die entry_at(DebugInfo *info, DieRef ref);
void entry_release(Dwarf_Die *entry);
/* NULL if `ref` is 0, or after a failure. The entry lives as long as `info`. */
KeptEntry *entry_keep(DebugInfo *info, DieRef ref);
void store_in_die(const Attribute *attribute, void *target);

/* attributes.c */
void attributes_read(DebugInfo *info, DieRef ref, Dwarf_Die entry,
                     void (*store)(const Attribute *, void *), void *target);
void attribute_read(const DieCursor *cursor, Dwarf_Half name,
                    void (*store)(const Attribute *, void *), void *target);
const char *as_string(const Attribute *attribute);
bool as_flag(const Attribute *attribute);
Constant as_constant(const Attribute *attribute);
DieRef as_reference(const Attribute *attribute);

/* addresses.c */
uint64_t as_address(const Attribute *attribute);
/* The address or constant of a single-operation location expression; 0 for any other. */
uint64_t as_location(const Attribute *attribute);
/* The start of the first range, which is the entry point of a function split into hot and cold. */
uint64_t as_first_range(const Attribute *attribute);

/* units.c */
/* Appends the units of a file. Files must be read in index order, to keep `units` sorted. */
void units_read(DebugInfo *info, size_t file);
UnitState *unit_state_of(DebugInfo *info, DieRef ref);
