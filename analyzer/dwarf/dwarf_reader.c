/*
 * The passes: survey the units for the exports' entries; convert those and the types that they
 * reach; mark the types that users cannot see.
 */
#include "analyzer/dwarf/dwarf_reader.h"

#include "analyzer/dwarf/entities.h"
#include "analyzer/dwarf/hidden_types.h"

/* The reason why the result is incomplete; NULL if it is complete. */
static const char *incomplete_reason(const Survey *survey, const Snapshot *found) {
    if (debug_info_shortfall(survey->info))
        return debug_info_shortfall(survey->info);
    bool untyped = survey->exports.count && !survey->typed_units.count && !found->entities.count;
    return untyped ? "its debug info has no types (-g1 or line tables only)" : NULL;
}

/* Sets `gap` to the reason if something could not be read. */
static Error *read_declarations(const DebugSource *source, Str library, Snapshot *found,
                                const char **gap) {
    AUTO(elf_file_close) ElfFile file = {0};
    AUTO(dynamic_free) Dynamic dynamic = {0};
    AUTO(debug_info_close) DebugInfo *info = NULL;
    TRY(elf_file_open(source->library, &file));
    TRY(dynamic_read(&file, &dynamic));
    TRY(debug_info_open(source, &info));

    AUTO(survey_free) Survey survey = {0};
    survey_run(&survey, info, &file, &dynamic);
    AUTO(converter_free)
    Converter converter = {.info = info,
                           .survey = &survey,
                           .library = library,
                           .out = found,
                           .layouts = {.info = info,
                                       .file = &file,
                                       .definitions = &survey.definitions,
                                       .outlines.info = info}};
    entities_add_all(&converter);
    TRY(debug_info_failure(info));
    snapshot_finish(found);
    hidden_types_mark(found);
    *gap = incomplete_reason(&survey, found);
    return NULL;
}

static Str name_of(const InputFile *library, const Snapshot *symbols) {
    FOR_EACH (entity, symbols->spaces[SPACE_LIBRARY])
        if (entity->file == library->name)
            return entity->name;
    return library->name;
}

Error *dwarf_read_library(const InputFile *library, const DebugSource *source,
                          const Snapshot *symbols, Snapshot *out) {
    AUTO(snapshot_free) Snapshot found = {0};
    const char *gap = NULL;
    TRY(read_declarations(source, name_of(library, symbols), &found, &gap));
    if (gap)
        snapshot_add_gap(out, EVIDENCE_DWARF, library->name, str_intern(gap));
    if (found.entities.count)
        out->release.evidence |= EVIDENCE_DWARF;
    snapshot_absorb(out, &found);
    return NULL;
}
