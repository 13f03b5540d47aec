#include "analyzer/dwarf/survey.h"

#include <string.h>

/* By name, with the default version first and then the newest. */
static int compare_exports(const void *left_slot, const void *right_slot) {
    const DynamicSymbol *left = ((const Export *)left_slot)->symbol;
    const DynamicSymbol *right = ((const Export *)right_slot)->symbol;
    int order = str_compare(left->name, right->name);
    if (!order)
        order = HAS(left, OLD_VERSION) - HAS(right, OLD_VERSION);
    return order ? order : strverscmp(right->node ? right->node : "", left->node ? left->node : "");
}

static void list_exports(Survey *survey, const ElfFile *file, const Dynamic *dynamic) {
    FOR_EACH (symbol, dynamic->symbols) {
        if (symbol->imported || starts_with(symbol->name, "_Z"))
            continue;
        Export export = {.symbol = symbol,
                         .address = HAS(symbol, THREAD_LOCAL) ? 0 : symbol->address};
        if (file->header.e_machine == EM_ARM && symbol->kind == ENTITY_FUNCTION)
            export.address &= ~UINT64_C(1); /* the bit marks Thumb code */
        VEC_PUSH(&survey->exports, export);
    }
    VEC_SORT(&survey->exports, compare_exports);
    size_t kept = 0;
    FOR_EACH (export, survey->exports) {
        if (kept && survey->exports.items[kept - 1].symbol->name == export->symbol->name)
            survey->exports.items[kept - 1].several_versions = true;
        else
            survey->exports.items[kept++] = *export;
    }
    survey->exports.count = kept;
    FOR_EACH (export, survey->exports) {
        map_put(&survey->by_name, export->symbol->name, export);
        if (export->address) {
            MapValue *first = map_slot(&survey->by_address, export->address);
            export->alias = first->pointer;
            first->pointer = export;
        }
    }
}

static void offer(Export *export, const Die *die, Match match) {
    EntityKind kind = die->tag == DW_TAG_subprogram ? ENTITY_FUNCTION : ENTITY_VARIABLE;
    if (kind == export->symbol->kind && match > export->match) {
        export->match = match;
        export->die = die->ref;
    }
}

static Match match_by_name(const Survey *survey, const Export *export, const Die *die) {
    if (die->address && die->address == export->address)
        return MATCH_EXACT;
    /* The function of that name may well implement an older version. */
    if (!die->external || export->several_versions)
        return MATCH_NONE;
    if (!die->declaration)
        return die->address ? MATCH_ELSEWHERE : MATCH_NAME;
    bool says_all =
        die->tag == DW_TAG_variable || die->prototyped || !declaration_is_c(survey->info, die->ref);
    return says_all && die->name && !starts_with(die->name, "__builtin_") ? MATCH_DECLARATION
                                                                          : MATCH_NONE;
}

static void consider_definition(Survey *survey, const Die *die) {
    MapValue *first = die->address ? map_find(&survey->by_address, die->address) : NULL;
    for (Export *export = first ? first->pointer : NULL; export; export = export->alias)
        offer(export, die, HAS(export->symbol, INDIRECT) ? MATCH_RESOLVER : MATCH_ADDRESS);

    /* An origin that has the name is offered on its own, so only an export's is worth reading. */
    Die named =
        first || die->tag == DW_TAG_variable ? declaration_complete(survey->info, *die) : *die;
    named.ref = die->ref;
    const char *symbol = named.linkage_name ? named.linkage_name : named.name;
    Export *export = symbol ? map_get(&survey->by_name, str_find(symbol, strlen(symbol))) : NULL;
    if (export)
        offer(export, die, match_by_name(survey, export, &named));
}

static void consider_tag(Survey *survey, const Die *die, Str scope) {
    if (die->name && !die->declaration) {
        Str name = *scope ? str_format("%s%s", scope, die->name) : str_intern(die->name);
        size_t *definition = map_counter(&survey->definitions, name);
        *definition = *definition ? *definition : die->ref;
    }
}

/* It is most of a C++ unit, and defines neither C functions nor the library's own types. */
static bool is_standard_namespace(const char *name) {
    return name && word_in(name, "std __gnu_cxx");
}

/* Returns whether any entry speaks of types. */
static bool walk(Survey *survey, DieRef parent, Str scope, unsigned depth) {
    bool typed = false;
    if (!debug_info_may_descend(survey->info, depth))
        return false;
    FOR_EACH_CHILD (child, survey->info, parent) {
        if (child.tag == DW_TAG_subprogram || child.tag == DW_TAG_variable) {
            Die die = die_at(&child);
            typed |= die.type || die.prototyped;
            consider_definition(survey, &die);
        } else if (tag_is_record(child.tag) || child.tag == DW_TAG_enumeration_type) {
            Die die = die_at(&child);
            consider_tag(survey, &die, scope);
        } else if (child.tag == DW_TAG_namespace) {
            Die die = die_at(&child);
            if (!is_standard_namespace(die.name))
                typed |= walk(survey, child.ref, declaration_inner_scope(scope, &die), depth + 1);
        } else {
            typed |= child.tag == DW_TAG_base_type || child.tag == DW_TAG_pointer_type ||
                     child.tag == DW_TAG_imported_unit;
        }
    }
    return typed;
}

void survey_run(Survey *survey, DebugInfo *info, const ElfFile *file, const Dynamic *dynamic) {
    survey->info = info;
    list_exports(survey, file, dynamic);
    UnitList units = debug_info_units(info);
    FOR_EACH (unit, units)
        if (survey->exports.count && unit->language != DW_LANG_Mips_Assembler &&
            walk(survey, unit->root, str_intern(""), 0))
            map_slot(&survey->typed_units, unit->root);
}

bool survey_has_types(const Survey *survey, DieRef ref) {
    const Unit *unit = debug_info_unit_of(survey->info, ref);
    if (map_find(&survey->typed_units, unit->root))
        return true;
    /* Or all its functions really are void f(). gcc lists its flags; clang drops the lines. */
    const char *producer = unit->producer ? unit->producer : "";
    if (!starts_with(producer, "GNU "))
        return die_read(survey->info, ref).line != 0;
    return strstr(producer, " -g") && !word_in("-g1", producer) && !word_in("-ggdb1", producer);
}

void survey_free(Survey *survey) {
    VEC_FREE(&survey->exports);
    map_free(&survey->by_name);
    map_free(&survey->by_address);
    map_free(&survey->definitions);
    map_free(&survey->typed_units);
}
