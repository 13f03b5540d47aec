#include "analyzer/dwarf/survey.h"

#include "analyzer/dwarf/mangled.h"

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

static bool is_wanted(const Survey *survey, const DynamicSymbol *symbol) {
    if (symbol->imported || !is_mangled(symbol->name))
        return !symbol->imported;
    return mangled_is_declared(symbol->name) &&
           (survey->is_standard_library || !mangled_is_standard(symbol->name));
}

static void list_exports(Survey *survey, const ElfFile *file, const Dynamic *dynamic) {
    FOR_EACH (symbol, dynamic->symbols) {
        if (!is_wanted(survey, symbol))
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
        const DynamicSymbol *symbol = export->symbol;
        if (kept && survey->exports.items[kept - 1].symbol->name == symbol->name) {
            survey->exports.items[kept - 1].several_versions = export->is_superseded = true;
            /* Only its address leads to an older version, and that is not enough in C++. */
            if (symbol->kind != ENTITY_FUNCTION || !symbol->node || is_mangled(symbol->name))
                continue;
        }
        survey->exports.items[kept++] = *export;
    }
    survey->exports.count = kept;
    FOR_EACH (export, survey->exports) {
        survey->has_mangled |= is_mangled(export->symbol->name);
        if (!export->is_superseded)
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
    /* With several symbol versions, the function of this name may implement an older one. */
    if (!die->external || export->several_versions)
        return MATCH_NONE;
    if (!die->declaration)
        return die->address ? MATCH_ELSEWHERE : MATCH_NAME;
    bool says_all =
        die->tag == DW_TAG_variable || die->prototyped || !declaration_is_c(survey->info, die->ref);
    return says_all && die->name && !starts_with(die->name, "__builtin_") ? MATCH_DECLARATION
                                                                          : MATCH_NONE;
}

/* The head of the list of exports at `address`, or NULL. */
static Export *export_at(const Survey *survey, uint64_t address) {
    const MapValue *first = address ? map_find(&survey->by_address, address) : NULL;
    return first ? first->pointer : NULL;
}

static Export *export_named(const Survey *survey, const Die *die) {
    const char *symbol = die->linkage_name ? die->linkage_name : die->name;
    return symbol ? map_get(&survey->by_name, str_find(symbol, strlen(symbol))) : NULL;
}

/* Whether to follow an entry's origin although no export has its address. Usually the origin is
 * visited on its own. But a method's name is inside its class, and a method that was folded into
 * another has no address. */
static bool goes_by_origin(const Survey *survey, const Die *die) {
    return die->tag == DW_TAG_variable ||
           (survey->has_mangled && die->specification && !die->address);
}

/* The first name, or linkage name, along the entry's chain of origins and specifications. */
static const char *inherited(DebugInfo *info, Die die, AttributeGroup group) {
    for (unsigned depth = 0; debug_info_may_descend(info, depth); depth++) {
        const char *name = group == ATTRIBUTES_NAME ? die.name : die.linkage_name;
        DieRef origin = die.abstract_origin ? die.abstract_origin : die.specification;
        if (name || !origin)
            return name;
        die = die_skim_ref(info, origin, group | ATTRIBUTES_ORIGIN);
    }
    return NULL;
}

/* A cheap filter: false if the entry matches no export, or the export already has as good a
 * match. */
static bool is_candidate(const Survey *survey, const DieCursor *entry) {
    Die die = die_skim(entry, ATTRIBUTES_LINKAGE_NAME | ATTRIBUTES_ADDRESS | ATTRIBUTES_ORIGIN);
    const Export *first = export_at(survey, die.address);
    for (const Export *export = first; export; export = export->alias)
        if (export->match < MATCH_ADDRESS)
            return true;
    if (!first && !goes_by_origin(survey, &die))
        die.abstract_origin = die.specification = 0;
    die.linkage_name = inherited(survey->info, die, ATTRIBUTES_LINKAGE_NAME);
    if (!die.linkage_name) {
        die.name = die_skim(entry, ATTRIBUTES_NAME).name;
        die.name = inherited(survey->info, die, ATTRIBUTES_NAME);
    }
    const Export *export = export_named(survey, &die);
    if (!export || export->match >= (first ? MATCH_EXACT : MATCH_NAME))
        return false;
    return first || !export->match || !die_skim(entry, ATTRIBUTES_DECLARATION).declaration;
}

static void consider_definition(Survey *survey, const Die *die) {
    Export *first = export_at(survey, die->address);
    Die named =
        first || goes_by_origin(survey, die) ? declaration_complete(survey->info, *die) : *die;
    for (Export *export = first; export; export = export->alias) {
        Str name = export->symbol->name;
        /* C++ functions that share their code need not share their signature. */
        if (!is_mangled(name) ||
            (named.linkage_name && mangled_same_function(name, named.linkage_name)))
            offer(export, die, HAS(export->symbol, INDIRECT) ? MATCH_RESOLVER : MATCH_ADDRESS);
    }
    named.ref = die->ref;
    Export *export = export_named(survey, &named);
    if (export)
        offer(export, die, match_by_name(survey, export, &named));
}

/* The namespace that the walk is in. */
typedef struct Namespace {
    Str scope, short_scope; /* with and without inline namespaces */
    bool has_exports;
} Namespace;

static Namespace enter(Survey *survey, Namespace outer, const Die *die) {
    Namespace inner = outer;
    inner.scope = declaration_inner_scope(outer.scope, die);
    if (!die->exports_names)
        inner.short_scope = declaration_inner_scope(outer.short_scope, die);
    else if (die->name)
        spelling_note_inline(&survey->spelling, inner.scope);
    if (word_in(inner.scope, "std:: __gnu_cxx::"))
        inner.has_exports = survey->is_standard_library;
    return inner;
}

static void consider_enumerators(Survey *survey, const Die *die, Str scope) {
    Str name = str_format("%s%s", scope, die->name);
    if (map_number(&survey->definitions.first, name) != die->ref)
        return;
    Str inner = die->enum_class ? str_format("%s::", name) : scope;
    FOR_EACH_CHILD (child, survey->info, die->ref) {
        Die constant = die_at(&child);
        if (constant.name)
            spelling_note_enumerator(&survey->spelling, str_format("%s%s", inner, constant.name),
                                     name, (int64_t)constant.value.bits);
    }
}

static void consider_tag(Survey *survey, const Die *die, Namespace around) {
    definitions_note(&survey->definitions, die, around.scope);
    if (die->name && !die->specification && *around.scope)
        spelling_note_type(&survey->spelling, around.scope, around.short_scope, die->name);
    if (die->name && die->tag == DW_TAG_enumeration_type &&
        !declaration_is_c(survey->info, die->ref))
        consider_enumerators(survey, die, around.scope);
}

static bool speaks_of_types(Die definition) {
    return definition.type || definition.prototyped;
}

/* Returns whether any entry has type information. `typed` says that an earlier entry had some. */
static bool walk(Survey *survey, DieRef parent, Namespace around, bool typed, unsigned depth) {
    if (!debug_info_may_descend(survey->info, depth))
        return false;
    AUTO_VEC VEC(DieRef) children = {0};
    FOR_EACH_CHILD (child, survey->info, parent) {
        VEC_PUSH(&children, child.ref);
        if (child.tag == DW_TAG_subprogram || child.tag == DW_TAG_variable) {
            if (!around.has_exports)
                continue;
            typed = typed || speaks_of_types(die_at(&child));
            if (is_candidate(survey, &child)) {
                Die die = die_read(survey->info, child.ref);
                consider_definition(survey, &die);
            }
        } else if (tag_is_record(child.tag) || child.tag == DW_TAG_enumeration_type) {
            Die die = die_skim(&child, TAG_ATTRIBUTES | ATTRIBUTES_ENUM_CLASS);
            consider_tag(survey, &die, around);
        } else if (child.tag == DW_TAG_namespace) {
            Die die = die_at(&child);
            typed |= walk(survey, child.ref, enter(survey, around, &die), typed, depth + 1);
        } else {
            typed |= child.tag == DW_TAG_base_type || child.tag == DW_TAG_pointer_type ||
                     child.tag == DW_TAG_imported_unit;
        }
    }
    if (!declaration_is_c(survey->info, parent))
        scopes_note_children(&survey->definitions.scopes, parent, children.items, children.count);
    return typed;
}

void survey_run(Survey *survey, DebugInfo *info, const ElfFile *file, const Dynamic *dynamic) {
    survey->info = survey->definitions.info = info;
    survey->is_standard_library = mangled_make_standard_library(dynamic);
    Namespace global = {str_intern(""), str_intern(""), true};
    list_exports(survey, file, dynamic);
    UnitList units = debug_info_units(info);
    FOR_EACH (unit, units) {
        if (!survey->exports.count || unit->language == DW_LANG_Mips_Assembler)
            continue;
        debug_info_enter(info, unit);
        if (walk(survey, unit->root, global, false, 0))
            map_slot(&survey->typed_units, unit->root);
    }
}

bool survey_has_types(const Survey *survey, DieRef ref) {
    const Unit *unit = debug_info_unit_of(survey->info, ref);
    if (map_find(&survey->typed_units, unit->root))
        return true;
    /* The unit's functions may really all be void f(). gcc lists its -g level in the producer
     * string; with line tables only, clang omits declaration lines. */
    const char *producer = unit->producer ? unit->producer : "";
    if (!starts_with(producer, "GNU "))
        return die_read(survey->info, ref).line != 0;
    return strstr(producer, " -g") && !word_in("-g1", producer) && !word_in("-ggdb1", producer);
}

void survey_free(Survey *survey) {
    VEC_FREE(&survey->exports);
    map_free(&survey->by_name);
    map_free(&survey->by_address);
    definitions_free(&survey->definitions);
    spelling_free(&survey->spelling);
    map_free(&survey->typed_units);
}
