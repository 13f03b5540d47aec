/* That no header declares anything of a library does not show it to be private: its headers may be
 * in another package, or its users may write another language. So it must also be seen to serve a
 * library that the headers do describe. */
#include "analyzer/libraries/companions.h"

#include "analyzer/elf/elf_file.h"
#include "signatures/model/library_name.h"
#include "support/path.h"

#include <string.h>

/* Internal helpers and copies of inline code turn up in any library that includes the headers. */
static void find_interfaces(const Snapshot *snapshot, const Map *mentioned, Map *interfaces) {
    FOR_EACH (entity, snapshot->spaces[SPACE_SOURCE]) {
        if (!entity_is_function_or_variable(entity))
            continue;
        EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
        size_t exports = 0;
        FOR_EACH (symbol, symbols)
            exports += !HAS(symbol, ARCHIVE);
        FOR_EACH (symbol, symbols)
            if (exports == 1 || (!HAS(entity, PRIVATE) && !HAS(entity, INLINE)))
                map_add(interfaces, symbol->owner);
    }
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL])
        if (map_has(mentioned, symbol->name))
            map_add(interfaces, symbol->owner);
}

/* Fortran routines, as those of BLAS, are called without a header. Their symbols end in `_`. */
static void find_fortran(const Snapshot *snapshot, Map *fortran) {
    AUTO(map_free) Map exports = {0}, routines = {0};
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL]) {
        if (symbol->kind != ENTITY_FUNCTION)
            continue;
        ++*map_counter(&exports, symbol->owner);
        *map_counter(&routines, symbol->owner) +=
            !symbol->qualified_name &&
            (ends_with(symbol->name, "_") || strstr(symbol->name, "_MOD_"));
    }
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (4 * map_number(&routines, library->name) > map_number(&exports, library->name))
            map_add(fortran, library->name);
}

static bool links_to(const Entity *host, const Entity *library) {
    FOR_EACH (member, host->members)
        if (member->kind == MEMBER_NEEDED &&
            (member->name == library->soname || library_name(member->name) == library->name))
            return true;
    return false;
}

/* A plugin lies where no linker looks: in a folder below its host, or under a name that -l cannot
 * find. Stubs and builds for other processors lie in such folders too, but under a taken name. */
static bool is_plugin_of(const Snapshot *snapshot, const Entity *host, const Entity *library) {
    if ((snapshot->release.evidence & EVIDENCE_PYTHON) || HAS(library, LONE) ||
        strchr(library->name, '/'))
        return false;
    Str folder = path_dirname(host->file);
    bool is_below = strchr(host->file, '/') && folder != path_dirname(library->file) &&
                    starts_with(library->file, str_format("%s/", folder));
    return is_below || !starts_with(library->name, "lib");
}

static bool holds_word(const Elf_Data *strings, Str word) {
    const char *at = strings->d_buf, *end = at + strings->d_size;
    while ((at = memmem(at, (size_t)(end - at), word, str_length(word)))) {
        at += str_length(word);
        if (at == end || !is_letter(*at))
            return true;
    }
    return false;
}

typedef struct HostStrings {
    ElfFile file;
    const Elf_Data *data;
} HostStrings;

static void host_strings_close(HostStrings *strings) {
    elf_file_close(&strings->file);
}

static void host_strings_open(const Inventory *inventory, const Entity *host,
                              HostStrings *strings) {
    FOR_EACH (input, inventory->files) {
        if (input->name != host->file)
            continue;
        Elf_Scn *section = elf_file_open(input->path, &strings->file)
                               ? NULL
                               : elf_file_section(&strings->file, ".rodata");
        strings->data = section ? elf_rawdata(section, NULL) : NULL;
        return;
    }
}

/* Whether the host spells the library's file name, as for dlopen. It may add the version later. */
static bool opens_by_name(const HostStrings *strings, const Entity *library) {
    return strings->data && strings->data->d_buf &&
           holds_word(strings->data, str_intern(path_basename(library->name)));
}

void companions_find(const Snapshot *snapshot, const Inventory *inventory, const Map *mentioned,
                     Map *found) {
    if (snapshot->spaces[SPACE_LIBRARY].count < 2 ||
        !(snapshot->release.evidence & EVIDENCE_HEADERS))
        return;
    AUTO(map_free) Map interfaces = {0}, fortran = {0};
    find_interfaces(snapshot, mentioned, &interfaces);
    find_fortran(snapshot, &fortran);
    AUTO_VEC EntityRefs hosts = {0}, candidates = {0};
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY]) {
        if (!library->file || HAS(library, ARCHIVE) || HAS(library, UNREADABLE))
            continue;
        if (map_has(&interfaces, library->name))
            VEC_PUSH(&hosts, library);
        else if (!map_has(&fortran, library->name))
            VEC_PUSH(&candidates, library);
    }
    for (size_t i = 0; i < hosts.count && candidates.count; i++) {
        const Entity *host = hosts.items[i];
        AUTO(host_strings_close) HostStrings strings = {0};
        host_strings_open(inventory, host, &strings);
        size_t left = 0;
        FOR_EACH (candidate, candidates) {
            if (links_to(host, *candidate) || is_plugin_of(snapshot, host, *candidate) ||
                opens_by_name(&strings, *candidate)) {
                map_add(found, (*candidate)->name);
                VEC_PUSH(&hosts, *candidate);
            } else {
                candidates.items[left++] = *candidate;
            }
        }
        candidates.count = left;
    }
}
