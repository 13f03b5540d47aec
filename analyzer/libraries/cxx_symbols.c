#include "analyzer/libraries/cxx_symbols.h"

#include "signatures/cxx/demangle.h"
#include "signatures/cxx/names.h"
#include "support/map.h"

#include <string.h>

typedef struct Survey {
    Map instances;        /* the symbols of templates */
    Map anchored_classes; /* those with a member that only this library defines */
    size_t strong, strong_standard;
    bool is_standard_library;
    bool embeds_runtime; /* it was linked with the standard library's archive */
} Survey;

static bool is_weak(const DynamicSymbol *symbol) {
    return HAS(symbol, WEAK) || HAS(symbol, UNIQUE);
}

static bool is_standard(Str name) {
    return starts_with(name, "std::") || starts_with(name, "__gnu_") ||
           starts_with(name, "__cxxabiv1::");
}

static void name_export(Survey *survey, DynamicSymbol *symbol) {
    bool is_instance;
    survey->embeds_runtime |= str_equal(symbol->name, "__gxx_personality_v0");
    symbol->qualified_name = demangle_name(symbol->name, &is_instance);
    if (!symbol->qualified_name)
        return;
    if (is_weak(symbol)) {
        if (is_instance)
            map_add(&survey->instances, symbol);
        return;
    }
    survey->strong++;
    survey->strong_standard += is_standard(symbol->qualified_name);
    Str parent = cxx_parent(symbol->qualified_name);
    if (parent)
        map_add(&survey->anchored_classes, parent);
}

static Flags weak_symbol_flags(const Survey *survey, const DynamicSymbol *symbol) {
    const Flags copied = FLAG(INLINE) | FLAG(PRIVATE);
    Str name = symbol->qualified_name;
    /* The standard library itself exports the instances that its headers declare extern. */
    if (survey->is_standard_library)
        return 0;
    if (!name || is_standard(name) || mangled_is_local(symbol->name) || strchr(name, '{'))
        return copied;
    bool is_instance = map_has(&survey->instances, symbol);
    if (!role_is_of_class(mangled_role(symbol->name)))
        return is_instance || symbol->kind == ENTITY_VARIABLE ? FLAG(INLINE) : copied;
    if (strpbrk(name, "*(")) /* the typeinfo of a pointer or function */
        return copied;
    /* A class with a key function has its tables here alone, though they are weak. */
    return !is_instance && map_has(&survey->anchored_classes, name) ? 0 : FLAG(INLINE);
}

static bool is_of_runtime(const DynamicSymbol *symbol) {
    static const char *const prefixes[] = {"operator new", "operator delete", "__cxa_",
                                           "__gxx_",       "_txnal_",         "__gcclibcxx_",
                                           "__once_",      "__dynamic_cast"};
    Str raw = symbol->name, name = symbol->qualified_name ? symbol->qualified_name : raw;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    /* The typeinfo of a built-in type: a class's name would start with its length. */
    bool is_typeinfo = starts_with(raw, "_ZTI") || starts_with(raw, "_ZTS");
    return is_standard(name) || (is_typeinfo && !strpbrk(raw, "0123456789"));
}

static void add_string_abi(Dynamic *dynamic) {
    enum { STRAY_SHARE = 20 };
    size_t counts[STRING_ABI_CXX11 + 1] = {0};
    FOR_EACH (symbol, dynamic->symbols)
        if (is_mangled(symbol->name))
            counts[mangled_string_abi(symbol->name)]++;
    size_t old = counts[STRING_ABI_OLD], cxx11 = counts[STRING_ABI_CXX11];
    if (!old && !cxx11)
        return;
    const char *abi = old * STRAY_SHARE < cxx11   ? "cxx11"
                      : cxx11 * STRAY_SHARE < old ? "old"
                                                  : "dual";
    VEC_PUSH(
        &dynamic->members,
        (Member){.kind = MEMBER_TRAIT, .name = str_intern("string-abi"), .value = str_intern(abi)});
}

void describe_cxx_symbols(Dynamic *dynamic) {
    Survey survey = {0};
    FOR_EACH (symbol, dynamic->symbols)
        if (!symbol->imported)
            name_export(&survey, symbol);
    survey.is_standard_library = 2 * survey.strong_standard > survey.strong && dynamic->soname &&
                                 strstr(dynamic->soname, "c++");
    survey.embeds_runtime &= !survey.is_standard_library;
    FOR_EACH (symbol, dynamic->symbols) {
        if (symbol->imported)
            continue;
        if (is_weak(symbol) && is_mangled(symbol->name))
            symbol->flags |= weak_symbol_flags(&survey, symbol);
        if (survey.embeds_runtime && is_of_runtime(symbol))
            symbol->flags |= FLAG(PRIVATE);
    }
    add_string_abi(dynamic);
    map_free(&survey.instances);
    map_free(&survey.anchored_classes);
}
