#include "analyzer/headers/unit.h"

#include "analyzer/headers/open_guard.h"
#include "analyzer/headers/repairs.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

#include <string.h>

#define MAIN_FILE VIRTUAL_ROOT "/unit"

enum { MOST_PARSES = 3 };

static const Header *header_of(Unit *unit, CXFile file) {
    MapValue *known = map_find(&unit->files, (uintptr_t)file);
    if (known || !file)
        return known ? known->constant : NULL;
    Str path = path_normalize(take_string(clang.getFileName(file)));
    const Header *header = map_get(&unit->batch->set->by_path, path);
    map_put(&unit->files, file, header);
    return header;
}

Place unit_place(Unit *unit, CXSourceLocation location) {
    Place place = {0};
    clang.getExpansionLocation(location, &place.file, &place.line, NULL, &place.offset);
    place.header = header_of(unit, place.file);
    return place;
}

/* Caches file contents: clang_getFileContents searches all files and macro expansions on each
 * call. */
static const Text *content_of(Unit *unit, Place place) {
    MapValue *known = map_slot(&unit->contents, (uintptr_t)place.file);
    if (known->constant)
        return known->constant;
    Text *content = memory_zeroed(1, sizeof *content);
    if (place.header && place.header->recoded.length)
        *content = place.header->recoded;
    else if (!place.header || file_read(place.header->path, content))
        content->bytes = (char *)clang.getFileContents(unit->parsed, place.file, &content->length);
    else /* thousands of small files are kept, so their spare room adds up */
        content->bytes = memory_resize(content->bytes, content->capacity = content->length + 1, 1);
    return known->constant = content;
}

const char *unit_text_at(Unit *unit, Place place) {
    const Text *content = place.file ? content_of(unit, place) : NULL;
    return content && content->bytes && place.offset < content->length
               ? content->bytes + place.offset
               : "";
}

bool unit_has_error_between(const Unit *unit, Place start, unsigned last_line) {
    if (map_has(&unit->error_counts, start.header))
        FOR_EACH (error, unit->errors)
            if (error->header == start.header && error->line >= start.line &&
                error->line <= last_line)
                return true;
    return false;
}

bool unit_has_error_in(Unit *unit, CXCursor declaration) {
    if (clang.isInvalidDeclaration(declaration))
        return true;
    if (!unit->errors.count)
        return false;
    CXSourceRange extent = clang.getCursorExtent(declaration);
    Place start = unit_place(unit, clang.getRangeStart(extent));
    return map_has(&unit->error_counts, start.header) &&
           unit_has_error_between(unit, start, unit_place(unit, clang.getRangeEnd(extent)).line);
}

/* A _Static_assert follows each include, so that a header that ends inside a declaration causes an
 * error there and not in the next header. */
static void write_includes(Unit *unit, const HeaderVec *headers, Map *written, Text *source) {
    FOR_EACH (header, *headers) {
        Str path = (*header)->path;
        if (!map_add(written, *header) || strchr(path, '\n'))
            continue;
        text_printf(source, strchr(path, '"') ? "#include <%s>\n" : "#include \"%s\"\n", path);
        map_slot(&unit->fences, source->length)->constant = *header;
        text_add(source, "_Static_assert(1, \"\");\n");
    }
}

static bool is_wanted_from(const Batch *batch, const Header *header, int branch) {
    bool is_conditional =
        branch != NO_BRANCH && !header->structure.branches.items[branch].is_fallback;
    return !map_has(&batch->ignored, header) &&
           (is_conditional || !map_has(&batch->read_elsewhere, header));
}

bool batch_probes_macro(const Batch *batch, Str macro) {
    const MacroDefinition *definition = map_get(&batch->set->first_definitions, macro);
    while (definition && !is_wanted_from(batch, definition->header, definition->branch))
        definition = definition->next;
    return definition != NULL;
}

static void write_probes(const Batch *batch, Text *source) {
    const HeaderSet *set = batch->set;
    text_add(source, "#define __SIGTRAIL_QUOTE(...) #__VA_ARGS__\n"
                     "#define __SIGTRAIL_EXPAND(...) __SIGTRAIL_QUOTE(__VA_ARGS__)\n");
    FOR_EACH (macro, set->macros) {
        Str name = *macro;
        if (!batch_probes_macro(batch, name))
            continue;
        if (map_has(&set->unsafe_macros, name))
            text_printf(source, "#ifdef %s\nextern int " PROBE_DEFINED "%s;\n#endif\n", name, name);
        else
            text_printf(source,
                        "#ifdef %s\nconst char *" PROBE_TEXT "%s = __SIGTRAIL_EXPAND(%s);\n"
                        "const __auto_type " PROBE_VALUE "%s = (%s);\n#endif\n",
                        name, name, name, name, name);
    }
}

typedef VEC(struct CXUnsavedFile) UnsavedFiles;

/* CCCL has a counterpart of most standard headers, so these stand-ins are made as needed. */
static void list_cuda_standard_headers(const HeaderSet *set, UnsavedFiles *files) {
    AUTO(map_free) Map listed = {0};
    FOR_EACH (header, set->headers) {
        FOR_EACH (include, (*header)->includes) {
            const char *name = include->target ? NULL : cuda_standard_header(include->spelling);
            if (!name || !map_add(&listed, include->spelling))
                continue;
            Str text = str_format("#include <%s>\n#include <cuda/std/__base>\n", name);
            VEC_PUSH(files,
                     (struct CXUnsavedFile){path_join(VIRTUAL_ROOT "/stand-ins", include->spelling),
                                            text, str_length(text)});
        }
    }
}

static void list_unsaved_files(const HeaderSet *set, const Text *source, UnsavedFiles *files) {
    VEC_PUSH(files, (struct CXUnsavedFile){MAIN_FILE, text_string(source), source->length});
    list_cuda_standard_headers(set, files);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (starts_with(file->name, "stand-ins/"))
            VEC_PUSH(files, (struct CXUnsavedFile){path_join(VIRTUAL_ROOT, file->name),
                                                   file->content, file->length});
    FOR_EACH (header, set->headers)
        if ((*header)->recoded.length)
            VEC_PUSH(files, (struct CXUnsavedFile){(*header)->path, (*header)->recoded.bytes,
                                                   (*header)->recoded.length});
}

static void list_arguments(const Batch *batch, StrVec *arguments) {
    configuration_add_arguments(&batch->configuration, batch->set, arguments);
    VEC_PUSH(arguments, "-ferror-limit=0");
    VEC_PUSH(arguments, "-Wno-everything");
    VEC_PUSH(arguments, "-Werror=implicit-int");
    FOR_EACH (argument, *batch->arguments)
        VEC_PUSH(arguments, *argument);
    /* Stand-ins are searched after the package's own headers, but before the system's. */
    VEC_PUSH(arguments, "-isystem" VIRTUAL_ROOT "/stand-ins");
}

/* For an error in the main file, finds the header that left a construct unclosed. */
static Place blame_unfinished(Unit *unit, CXDiagnostic diagnostic, Place place) {
    CXDiagnosticSet notes = clang.getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang.getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang.getDiagnosticInSet(notes, i);
        if (starts_with(take_string(clang.getDiagnosticSpelling(note)), "to match this"))
            return unit_place(unit, clang.getDiagnosticLocation(note));
    }
    MapValue *fence = map_find(&unit->fences, place.offset);
    return (Place){.header = fence ? fence->constant : NULL};
}

static void collect_errors(Unit *unit) {
    unsigned count = clang.getNumDiagnostics(unit->parsed);
    CXFile main_file = clang.getFile(unit->parsed, MAIN_FILE);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang.getDiagnostic(unit->parsed, i);
        Place place = unit_place(unit, clang.getDiagnosticLocation(diagnostic));
        if (!place.header && place.file == main_file)
            place = blame_unfinished(unit, diagnostic, place);
        if (place.header && clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            VEC_PUSH(&unit->errors,
                     (CompileError){place.header, place.line,
                                    take_string(clang.getDiagnosticSpelling(diagnostic)),
                                    unit_text_at(unit, place)});
            ++*map_counter(&unit->error_counts, place.header);
        }
        clang.disposeDiagnostic(diagnostic);
    }
}

static Error *parse_once(Unit *unit, CXIndex index, const Repairs *repairs) {
    const Batch *batch = unit->batch;
    AUTO(text_free) Text source = {0};
    AUTO(map_free) Map written = {0};
    text_add(&source, text_string(&repairs->prelude));
    write_includes(unit, &repairs->first, &written, &source);
    write_includes(unit, &batch->headers, &written, &source);
    write_probes(batch, &source);
    AUTO_VEC UnsavedFiles files = {0};
    AUTO_VEC StrVec arguments = {0};
    list_unsaved_files(batch->set, &source, &files);
    list_arguments(batch, &arguments);
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord |
                       CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing |
                       CXTranslationUnit_Incomplete;
    open_guard_set(batch->set, batch->trace);
    enum CXErrorCode status =
        clang.parseTranslationUnit2(index, MAIN_FILE, arguments.items, (int)arguments.count,
                                    files.items, (unsigned)files.count, options, &unit->parsed);
    open_guard_set(NULL, NULL);
    if (status != CXError_Success)
        return error_new("%s", status == CXError_Crashed ? limit_refusal(LIMIT_WORKER_MB)
                                                         : "libclang refused the compiler options");
    if (batch->trace)
        parse_trace_add_unit(batch->trace, unit->parsed);
    collect_errors(unit);
    return NULL;
}

/* A second check, in case some build of libclang bypasses the open() guard. */
static bool is_admitted(const Unit *unit, Str path) {
    return path_below(path_normalize(path), VIRTUAL_ROOT) ||
           header_set_admits(unit->batch->set, path);
}

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth,
                           CXClientData data) {
    (void)stack, (void)depth;
    Unit *unit = data;
    const Header *header = header_of(unit, file);
    if (header)
        VEC_PUSH(&unit->included, (Header *)header);
    else if (!is_admitted(unit, take_string(clang.getFileName(file))))
        unit->read_outside_allowlist = true;
}

/* Each repair costs a whole parse, so it is left out where another parse does better. */
static bool is_worth_repairs(const Unit *unit) {
    const Batch *batch = unit->batch;
    bool awaits_nvcc = batch->configuration.language == LANGUAGE_CXX &&
                       !configuration_is_cuda(&batch->configuration);
    FOR_EACH (error, unit->errors)
        if (!(awaits_nvcc && error->header->uses_cuda) &&
            is_wanted_from(batch, error->header,
                           structure_branch_at(&error->header->structure, error->line)))
            return batch->may_repair;
    return false;
}

Error *unit_parse(Unit *unit, const Batch *batch) {
    *unit = (Unit){.batch = batch};
    CXIndex index = clang.createIndex(0, 0);
    AUTO(repairs_free) Repairs repairs = {0};
    for (int parses = 1;; parses++) {
        TRY(parse_once(unit, index, &repairs));
        if (parses == MOST_PARSES || !is_worth_repairs(unit) || !repairs_extend(&repairs, unit))
            break;
        clang.disposeTranslationUnit(unit->parsed);
        map_free(&unit->files);
        map_free(&unit->fences);
        map_free(&unit->contents);
        map_free(&unit->error_counts);
        unit->errors.count = 0;
    }
    clang.getInclusions(unit->parsed, note_inclusion, unit);
    return unit->read_outside_allowlist ? error_new("it includes a file from outside the input")
                                        : NULL;
}
