/*
 * The passes: survey the units for the exports' entries; convert those and the types that they
 * reach; mark the types that users cannot see.
 */
#include "analyzer/dwarf/dwarf_reader.h"

#include "analyzer/dwarf/entities.h"
#include "analyzer/dwarf/hidden_types.h"

#define TYPE_UNITS_REASON "its debug info uses type units (-fdebug-types-section)"

static bool is_zstd(Elf_Scn *section) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    GElf_Chdr header;
    return section && gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_WITH_ZSTD;
}

/* Why the sections cannot be read; NULL if they can. */
static const char *obstacle_in_sections(const ElfFile *file) {
    if (is_zstd(elf_file_section(file, ".debug_info")) ||
        is_zstd(elf_file_section(file, ".debug_str")))
        return "its debug info is compressed with zstd";
    if (elf_file_section(file, ".gnu_debugaltlink") || elf_file_section(file, ".debug_sup"))
        return "part of its debug info is in a separate dwz file";
    return elf_file_section(file, ".debug_types") ? TYPE_UNITS_REASON : NULL;
}

static const char *obstacle_in_units(UnitList units) {
    FOR_EACH (unit, units)
        if (unit->type_unit)
            return TYPE_UNITS_REASON;
    return NULL;
}

/* What is missing from a result; NULL if nothing is. */
static const char *shortfall(const Survey *survey, const Snapshot *found) {
    UnitList units = debug_info_units(survey->info);
    FOR_EACH (unit, units)
        if (unit->split)
            return "its debug info is in separate .dwo files (-gsplit-dwarf)";
    bool untyped = survey->exports.count && !survey->typed_units.count && !found->entities.count;
    return untyped ? "its debug info has no types (-g1 or line tables only)" : NULL;
}

/* Sets `gap` to the reason if something could not be read. */
static Error *read_declarations(const char *path, Str library, Snapshot *found, const char **gap) {
    AUTO(elf_file_close) ElfFile file = {0};
    AUTO(dynamic_free) Dynamic dynamic = {0};
    AUTO(debug_info_close) DebugInfo *info = NULL;
    TRY(elf_file_open(path, &file));
    TRY(dynamic_read(&file, &dynamic));
    *gap = obstacle_in_sections(&file);
    if (*gap)
        return NULL;
    TRY(debug_info_open(path, &file, &info));
    *gap = obstacle_in_units(debug_info_units(info));
    if (*gap)
        return NULL;

    AUTO(survey_free) Survey survey = {0};
    survey_run(&survey, info, &file, &dynamic);
    AUTO(converter_free)
    Converter converter = {.info = info,
                           .survey = &survey,
                           .library = library,
                           .out = found,
                           .layouts = {.info = info, .file = &file}};
    entities_add_all(&converter);
    TRY(debug_info_failure(info));
    snapshot_finish(found);
    hidden_types_mark(found);
    *gap = shortfall(&survey, found);
    return NULL;
}

static Str name_of(const InputFile *library, const Snapshot *symbols) {
    FOR_EACH (entity, symbols->spaces[SPACE_LIBRARY])
        if (entity->file == library->name)
            return entity->name;
    return library->name;
}

Error *dwarf_read_library(const InputFile *library, const Snapshot *symbols, Snapshot *out) {
    AUTO(snapshot_free) Snapshot found = {0};
    const char *gap = NULL;
    TRY(read_declarations(library->path, name_of(library, symbols), &found, &gap));
    if (gap)
        snapshot_add_gap(out, EVIDENCE_DWARF, library->name, str_intern(gap));
    if (found.entities.count)
        out->release.evidence |= EVIDENCE_DWARF;
    snapshot_absorb(out, &found);
    return NULL;
}
