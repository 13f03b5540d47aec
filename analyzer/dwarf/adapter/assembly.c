/* Builds one list of units from all the debug files. The steps: open the main file and its dwz
 * file; replace each skeleton by its split unit; index the type units; and follow imports to the
 * partial units. Type and partial units inherit language, folder and producer from the units that
 * use them. */
#include "analyzer/dwarf/adapter/state.h"
#include "support/path.h"

static Error *add_file(DebugInfo *info, const char *path, bool split) {
    DebugFile *file = NULL;
    Error *error = debug_file_open(path, split, &file);
    if (error)
        debug_file_close(file);
    else
        VEC_PUSH(&info->files, file);
    return error;
}

static Error *open_main(DebugInfo *info, const DebugSource *source) {
    Str supplement = NULL;
    TRY(add_file(info, source->path, false));
    DebugFile *main = info->files.items[MAIN_FILE];
    main->used = true;
    TRY(debug_search_supplement(source->search, source->path, &main->sections.elf, &supplement));
    if (supplement) {
        TRY(error_in(path_basename(supplement), add_file(info, supplement, false)));
        /* libdwarf resolves strings in the dwz file through the tied handle. */
        CALL(info, dwarf_set_tied_dbg, main->dwarf, VEC_LAST(info->files)->dwarf);
    }
    for (size_t file = 0; file < info->files.count; file++)
        units_read(info, file);
    return info->failure;
}

static void inherit(Unit *unit, const Unit *user) {
    unit->language = unit->language ? unit->language : user->language;
    unit->folder = unit->folder ? unit->folder : user->folder;
    unit->producer = unit->producer ? unit->producer : user->producer;
}

typedef struct SplitUnits {
    Map opened; /* the paths already tried */
    Map by_id;  /* DWO id -> the index of its split unit */
} SplitUnits;

static void split_units_free(SplitUnits *split) {
    map_free(&split->opened);
    map_free(&split->by_id);
}

/* Opens candidates until one has the unit. Returns its index, or 0. */
static size_t find_split_unit(DebugInfo *info, SplitUnits *split, const StrVec *candidates,
                              uint64_t id) {
    FOR_EACH (path, *candidates) {
        size_t first = info->units.count;
        if (map_find(&split->by_id, id) || !map_add(&split->opened, *path) ||
            add_file(info, *path, true))
            continue;
        units_read(info, info->files.count - 1);
        if (info->failure) { /* a damaged file loses only its own units */
            info->failure = NULL;
            info->units.count = first;
        }
        for (size_t i = first; i < info->units.count; i++)
            if (!info->units.items[i].type && info->units.items[i].id)
                map_slot(&split->by_id, info->units.items[i].id)->number = i;
    }
    const MapValue *found = map_find(&split->by_id, id);
    return found ? found->number : 0;
}

static void join(DebugInfo *info, UnitState *skeleton, UnitState *unit) {
    inherit(&unit->unit, &skeleton->unit);
    unit->bases.address = skeleton->bases.address;
    unit->bases.address_table = skeleton->bases.address_table;
    unit->bases.ranges = skeleton->bases.ranges;
    unit->line_table_owner = skeleton->unit.root;
    unit->listed = file_of(info, unit->unit.root)->used = true;
}

static void list_compile_units(DebugInfo *info, const DebugSource *source) {
    AUTO(split_units_free) SplitUnits split = {0};
    AUTO_VEC StrVec packages = {0}, missing = {0};
    debug_search_packages(source->search, source->library, &packages);
    for (size_t i = 0, count = info->units.count; i < count; i++) {
        UnitState state = info->units.items[i];
        if (!state.split_name || !state.id) {
            info->units.items[i].listed = state.tag == DW_TAG_compile_unit;
            continue;
        }
        size_t found = find_split_unit(info, &split, &packages, state.id);
        if (!found) {
            AUTO_VEC StrVec files = {0};
            debug_search_split(source->search, source->library, state.unit.folder, state.split_name,
                               &files);
            found = find_split_unit(info, &split, &files, state.id);
        }
        if (found)
            join(info, &info->units.items[i], &info->units.items[found]);
        else
            VEC_PUSH(&missing, path_basename(state.split_name));
    }
    if (missing.count)
        info->incomplete_reason = str_format(
            "split debug info is missing, damaged or from another build: %s%s", missing.items[0],
            missing.count > 1 ? str_format(" and %zu more", missing.count - 1) : "");
}

/* Pairs a type unit with its compile unit: they share a line table, or else a split file. */
static DieRef origin_key(const DebugInfo *info, const UnitState *state) {
    bool split = file_of(info, state->unit.root)->split;
    return 1 + ref_make(ref_file(state->unit.root), false, split ? 0 : state->line_table.bits);
}

static void list_type_units(DebugInfo *info) {
    AUTO(map_free) Map origins = {0};
    FOR_EACH (state, info->units)
        if (state->listed)
            map_slot(&origins, origin_key(info, state))->pointer = state;
    FOR_EACH (state, info->units) {
        const DebugFile *file = file_of(info, state->unit.root);
        if (!state->type || !state->id || !file->used || map_find(&info->types, state->id))
            continue;
        map_slot(&info->types, state->id)->number = state->type;
        state->listed = true;
        const MapValue *found = map_find(&origins, origin_key(info, state));
        const UnitState *origin = found ? found->pointer : NULL;
        if (origin)
            inherit(&state->unit, &origin->unit);
        if (origin && !file->split)
            state->line_table_owner = origin->unit.root;
    }
}

static void store_import(const Attribute *attribute, void *target) {
    if (attribute->name == DW_AT_import)
        *(DieRef *)target = as_reference(attribute);
}

/* A dwz file serves several libraries, so only what this one imports is part of it. */
static void list_imports(DebugInfo *info, const UnitState *user, unsigned depth) {
    if (!debug_info_may_descend(info, depth))
        return;
    FOR_EACH_CHILD (child, info, user->unit.root) {
        DieRef root = 0;
        if (child.tag == DW_TAG_imported_unit)
            attributes_read(info, child.ref, child.entry, store_import, &root);
        UnitState *imported = root ? unit_state_of(info, root) : NULL;
        if (imported && !imported->listed) {
            imported->listed = true;
            inherit(&imported->unit, &user->unit);
            list_imports(info, imported, depth + 1);
        }
    }
}

static void list_partial_units(DebugInfo *info) {
    bool any = false;
    FOR_EACH (state, info->units)
        any |= state->tag == DW_TAG_partial_unit;
    FOR_EACH (state, info->units)
        if (any && state->listed && state->tag == DW_TAG_compile_unit)
            list_imports(info, state, 0);
}

Error *debug_info_open(const DebugSource *source, DebugInfo **result) {
    DebugInfo *info = *result = memory_zeroed(1, sizeof *info);
    TRY(open_main(info, source));
    list_compile_units(info, source);
    list_type_units(info);
    list_partial_units(info);
    FOR_EACH (state, info->units)
        if (state->listed)
            VEC_PUSH(&info->listed, state->unit);
    return info->failure;
}

void debug_info_close(DebugInfo **pointer) {
    DebugInfo *info = *pointer;
    if (!info)
        return;
    for (KeptEntry *kept = info->last_kept; kept; kept = kept->previous)
        entry_release(&kept->entry);
    FOR_EACH (file, info->files)
        debug_file_close(*file);
    FOR_EACH (state, info->units) {
        VEC_FREE(&state->files);
        map_free(&state->kept);
        map_free(&state->shapes);
    }
    VEC_FREE(&info->files);
    VEC_FREE(&info->units);
    VEC_FREE(&info->listed);
    map_free(&info->types);
    arena_free(&info->arena);
    memory_release(pointer);
}

UnitList debug_info_units(const DebugInfo *info) {
    return (UnitList){info->listed.items, info->listed.count};
}

Str debug_info_shortfall(const DebugInfo *info) {
    return info->incomplete_reason;
}
