#include "analyzer/libraries/modules.h"

#include "analyzer/headers/placement.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/library_name.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

typedef VEC(Entity *) Exports;

/* What the Python source shows of calls through ctypes or cffi. */
typedef struct ForeignCalls {
    Map wanted;         /* the names of the exports in question, and of their modules */
    Map beside_opening; /* those that stand in a file which opens a library */
    Map anywhere;
} ForeignCalls;

static void foreign_calls_free(ForeignCalls *calls) {
    map_free(&calls->wanted);
    map_free(&calls->beside_opening);
    map_free(&calls->anywhere);
}

/* As in "_C.abi3.so". */
static bool has_python_tag(const Entity *library) {
    const char *name = path_basename(library->file);
    return count_char(name, '.') == 2 && ends_with(name, ".so") &&
           library_name(name) == str_format("%s.so", path_stem(name));
}

/* The library that Python enters through this export; NULL if it enters none that way. */
static const Entity *module_entered_by(const Snapshot *snapshot, const Entity *symbol) {
    const char *module = module_of_entry_point(symbol->name);
    const Entity *library =
        module ? snapshot_find(snapshot, SPACE_LIBRARY, symbol->owner, NULL) : NULL;
    if (!library || !library->file || HAS(library, ARCHIVE))
        return NULL;
    return has_python_tag(library) || str_equal(module, path_stem(library->file)) ? library : NULL;
}

/* Whether a module is also built for programs to link against. */
static bool is_linkable(const Entity *module) {
    if (!ends_with(module->file, ".so") || (module->soname && !ends_with(module->soname, ".so")))
        return true;
    return module->soname && starts_with(module->soname, "lib") && !has_python_tag(module);
}

/* A plugin, such as a library of operators, has a name that -l cannot find. */
static bool is_plugin(const Entity *library) {
    return library->file && !HAS(library, ARCHIVE) &&
           !starts_with(path_basename(library->file), "lib");
}

/* A plugin that is built against a framework is entered through that, and not by its exports. */
static bool extends_framework(const Entity *plugin) {
    FOR_EACH (trait, module_traits_row("traits")->words)
        if (entity_member(plugin, MEMBER_TRAIT, *trait))
            return true;
    return false;
}

/* A module that links one of the release's static libraries exports a copy of its symbols. The
 * headers that declare them are that library's. */
static bool is_from_archive(const Snapshot *snapshot, const Entity *symbol) {
    EntityList namesakes = snapshot_named(snapshot, SPACE_SYMBOL, symbol->name);
    FOR_EACH (other, namesakes)
        if (HAS(other, ARCHIVE))
            return true;
    return false;
}

/* Whether a library counts on this export though it does not link to its owner, as it may after a
 * dlopen with RTLD_GLOBAL. */
static bool is_imported(const Snapshot *snapshot, const Entity *symbol) {
    EntityList imports = snapshot_named(snapshot, SPACE_IMPORT, symbol->name);
    FOR_EACH (import, imports)
        if (!import->version_node && !HAS(import, ARCHIVE))
            return snapshot_named(snapshot, SPACE_SYMBOL, symbol->name).count == 1;
    return false;
}

static void hide(Entity *symbol) {
    flags_clear(&symbol->flags, FLAG_INLINE);
    flags_set(&symbol->flags, FLAG_PRIVATE);
}

static void note_words(const char *text, const Map *wanted, Map *found) {
    for (size_t length; *text; text += length ? length : 1) {
        length = identifier_length(text);
        Str word = length ? str_find(text, length) : NULL;
        if (word && map_has(wanted, word))
            map_add(found, word);
    }
}

static bool opens_library(const char *text) {
    FOR_EACH (word, word_table_row("platforms.txt", "openers")->words)
        if (strstr(text, *word))
            return true;
    return false;
}

static void scan_python(const Inventory *inventory, bool openers_only, ForeignCalls *calls) {
    AUTO(text_free) Text text = {0};
    FOR_EACH (file, inventory->files) {
        text_truncate(&text, 0);
        if (file->role != FILE_PYTHON || ends_with(file->name, ".pyi") ||
            is_auxiliary(file->name) || file_read(file->path, &text) ||
            (openers_only && !opens_library(text_string(&text))))
            continue;
        note_words(text_string(&text), &calls->wanted,
                   openers_only ? &calls->beside_opening : &calls->anywhere);
    }
}

/* A C export stays public if a file that opens a library spells its name, or if such a file names
 * its module and any file spells it. */
static void hide_uncalled(const Inventory *inventory, const Exports *exports) {
    AUTO(foreign_calls_free) ForeignCalls calls = {0};
    FOR_EACH (symbol, *exports) {
        map_add(&calls.wanted, (*symbol)->name);
        map_add(&calls.wanted, path_stem((*symbol)->owner));
    }
    scan_python(inventory, true, &calls);
    FOR_EACH (symbol, *exports) {
        bool is_opened = map_has(&calls.beside_opening, path_stem((*symbol)->owner));
        if (is_opened && map_needs_filling(&calls.anywhere))
            scan_python(inventory, false, &calls);
        if (!map_has(is_opened ? &calls.anywhere : &calls.beside_opening, (*symbol)->name))
            hide(*symbol);
    }
}

/* The headers of a Python package are not compiled unless they lie in an include folder. One beside
 * a module, as Cython writes for `cdef public`, still shows which exports are meant. */
static void keep_those_in_headers(const Snapshot *snapshot, const Inventory *inventory,
                                  Exports *exports) {
    AUTO(map_free) Map folders = {0}, wanted = {0}, spelled = {0};
    FOR_EACH (symbol, *exports) {
        map_add(&wanted, (*symbol)->name);
        map_add(&folders,
                path_dirname(snapshot_find(snapshot, SPACE_LIBRARY, (*symbol)->owner, NULL)->file));
    }
    FOR_EACH (file, inventory->files) {
        AUTO(text_free) Text text = {0};
        if (file->role == FILE_HEADER && map_has(&folders, path_dirname(file->name)) &&
            !looks_internal(file->name) && !file_read(file->path, &text))
            note_words(text_string(&text), &wanted, &spelled);
    }
    size_t left = 0;
    FOR_EACH (symbol, *exports)
        if (!map_has(&spelled, (*symbol)->name) || is_from_archive(snapshot, *symbol))
            exports->items[left++] = *symbol;
    exports->count = left;
}

/* Collects the name of each module, and makes its entry point public. */
static void find_modules(Snapshot *snapshot, Map *modules) {
    FOR_EACH (symbol, snapshot->entities) {
        const Entity *module =
            symbol->space == SPACE_SYMBOL ? module_entered_by(snapshot, symbol) : NULL;
        if (!module)
            continue;
        map_add(modules, module->name);
        symbol->flags = flags_without(symbol->flags, FLAGS(FLAG_UNDECLARED, FLAG_PRIVATE));
    }
}

/* Adds the libraries that nothing links against to `without_cxx`, and to `without_c` those of them
 * that Python has another way into than their C exports. */
static void find_unlinked(const Snapshot *snapshot, const Map *modules, Map *without_cxx,
                          Map *without_c) {
    AUTO(map_free) Map needed = {0};
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        FOR_EACH (member, library->members)
            if (member->kind == MEMBER_NEEDED)
                map_add(&needed, library_name(member->name));
    bool has_python = snapshot->release.evidence & EVIDENCE_PYTHON;
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY]) {
        if (map_has(&needed, library->name))
            continue;
        bool is_module = map_has(modules, library->name);
        bool is_in_package = has_python && (is_module || is_plugin(library));
        if ((is_module || (is_in_package && extends_framework(library))) && !is_linkable(library))
            map_add(without_c, library->name);
        if (is_in_package || map_has(without_c, library->name))
            map_add(without_cxx, library->name);
    }
}

void modules_mark_private(Snapshot *snapshot, const Inventory *inventory, const Map *described) {
    AUTO(map_free) Map modules = {0}, without_cxx = {0}, without_c = {0};
    find_modules(snapshot, &modules);
    find_unlinked(snapshot, &modules, &without_cxx, &without_c);
    AUTO_VEC Exports c_exports = {0};
    FOR_EACH (symbol, snapshot->entities) {
        if (symbol->space != SPACE_SYMBOL || !map_has(&without_cxx, symbol->owner) ||
            module_of_entry_point(symbol->name))
            continue;
        bool is_declared = map_has(described, symbol->owner) && !is_from_archive(snapshot, symbol);
        if (!is_declared && symbol->qualified_name)
            hide(symbol);
        /* A version node shows that someone chose the export. */
        else if (!is_declared && map_has(&without_c, symbol->owner) && !HAS(symbol, PRIVATE) &&
                 !symbol->version_node && !is_imported(snapshot, symbol))
            VEC_PUSH(&c_exports, symbol);
    }
    if (c_exports.count)
        keep_those_in_headers(snapshot, inventory, &c_exports);
    if (c_exports.count)
        hide_uncalled(inventory, &c_exports);
}
