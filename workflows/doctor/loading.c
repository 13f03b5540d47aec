/* Whether each shipped library loads: its sonames, version nodes and symbols. A failure is a
 * problem if another package or the system is to blame, and is unchecked otherwise. */
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/library_name.h"
#include "signatures/model/string_abi.h"
#include "support/path.h"
#include "support/word_table.h"
#include "workflows/compat/checkers.h"
#include "workflows/doctor/libraries.h"

#include <string.h>

/* One library that is being checked. */
typedef struct Load {
    Libraries *libraries;
    Library *library;
    LibraryRefs loaded;
    StackFinding finding; /* its cause is CAUSE_NONE if the library loads */
} Load;

typedef VEC(Load) Loads;

static void loads_free(Loads *loads) {
    FOR_EACH (load, *loads) {
        VEC_FREE(&load->loaded);
        stack_problem_free(&load->finding.shown);
    }
    VEC_FREE(loads);
}

static bool fails(const Load *load) {
    return cause_status(load->finding.shown.problem.cause) == USE_FAILS;
}

/* The first failure stands for the library, and those like it add their names. */
static void note(Load *load, Cause cause, Str name, Str subject, const Library *blamed) {
    StackFinding *finding = &load->finding;
    Cause known = finding->shown.problem.cause;
    if (known && (fails(load) || cause_status(cause) != USE_FAILS)) {
        bool is_alike = problem_kind(known) == problem_kind(cause) &&
                        finding->provider == (blamed ? blamed->package : NULL);
        if (is_alike && name != finding->shown.problem.name)
            VEC_PUSH(&finding->shown.other_names, name);
        return;
    }
    stack_problem_free(&finding->shown);
    *finding = finding_about(load->library, cause, name, subject);
    if (!blamed)
        return;
    finding->provider = blamed->package;
    finding->soname = library_soname(blamed);
    Str file = library_name(blamed->path);
    const WordRow *system = word_table_row("platforms.txt", str_format("%s/package", file));
    finding->shown.provider.package = system ? system->words.items[0] : file;
}

static bool is_foreign(const Load *load, const Library *other) {
    return other->package && other->package != load->library->package &&
           !library_is_bundled(other->file);
}

/* Another package's library of the same name, preferably of one that is required. */
static const Library *other_version_of(const Load *load, Str soname) {
    const Library *found = NULL;
    for (const Namesake *each = map_get(&load->libraries->by_name, library_name(soname)); each;
         each = each->next)
        if (is_foreign(load, each->library) && !library_is_bundled(soname) &&
            (!found || declares_a_way_to(load->libraries->exam, load->library->package,
                                         each->library->package)))
            found = each->library;
    return found;
}

/* The linked library that the missing one is a part of, as libc10_cuda.so is of libc10.so. */
static const Library *sibling_of(const Load *load, Str soname) {
    FOR_EACH (need, load->library->needs)
        if (need->found && is_foreign(load, need->found) &&
            starts_with(soname, str_format("%s_", path_stem(need->soname))))
            return need->found;
    return NULL;
}

static void miss_library(Load *load, Str soname) {
    const Library *other = other_version_of(load, soname), *sibling = sibling_of(load, soname);
    const InstalledPackage *owner = map_get(&load->libraries->lost, soname);
    if (owner)
        note(load, CAUSE_FILE_MISSING, soname, NULL, &(Library){soname, .package = owner});
    else if (other && other->architecture != load->library->architecture)
        note(load, CAUSE_ARCHITECTURE, soname, other->architecture, other);
    else if (other)
        note(load, CAUSE_SONAME_MISSING, soname,
             library_soname(other) ? library_soname(other) : other->file, other);
    else if (sibling)
        note(load, CAUSE_LIBRARY_MISSING, soname, library_soname(sibling), sibling);
    else
        note(load, CAUSE_NOT_OFFERED, soname, NULL, NULL);
}

static Library *found_for(const Load *load, Str soname) {
    FOR_EACH (need, load->library->needs)
        if (need->soname == soname)
            return need->found;
    return NULL;
}

/* The newest node of the same family that the library does define, or NULL. */
static Str newest_node(const Library *library, Str node) {
    size_t family = strcspn(node, "0123456789");
    Str newest = NULL;
    FOR_EACH (member, library->dynamic.members)
        if (member->kind == MEMBER_VERSION_NODE && strncmp(member->name, node, family) == 0 &&
            is_digit(member->name[family]) && (!newest || strverscmp(member->name, newest) > 0))
            newest = member->name;
    return newest;
}

/* The requirements are sorted, so going backwards meets a library's newest node first. */
static void check_nodes(Load *load) {
    const MemberVec *members = &load->library->dynamic.members;
    for (size_t i = members->count; i-- > 0;) {
        const Member *required = &members->items[i];
        Library *found =
            required->kind == MEMBER_REQUIREMENT ? found_for(load, required->soname) : NULL;
        if (found && loader_check_node(library_loaded(found).library, required->name).cause)
            note(load, CAUSE_NODE_MISSING, required->name, newest_node(found, required->name),
                 found);
    }
}

static Str family_of(Str symbol) {
    bool is_instance;
    Str name = demangle_name(symbol, &is_instance);
    return name_prefix(name ? name : symbol);
}

static bool exports_family(Libraries *libraries, const Library *library, Str family) {
    MapValue *known =
        map_slot(&libraries->families, (uintptr_t)str_format("%s\n%s", library->path, family));
    enum { UNTRIED, LACKS, HAS_IT };
    for (size_t i = 0; !known->number && i < library->dynamic.symbols.count; i++) {
        const DynamicSymbol *symbol = &library->dynamic.symbols.items[i];
        if (!symbol->imported && !HAS(symbol, WEAK) && strstr(symbol->name, family) &&
            family_of(symbol->name) == family)
            known->number = HAS_IT;
    }
    known->number = known->number ? known->number : LACKS;
    return known->number == HAS_IT;
}

/* Whether a library that may be in the process before this one defines the symbol. */
static bool is_defined_elsewhere(Libraries *libraries, Str name) {
    if (map_needs_filling(&libraries->exports))
        FOR_EACH (library, libraries->shipped)
            FOR_EACH (symbol, (*library)->dynamic.symbols)
                if (!symbol->imported && !HAS(symbol, WEAK) && !(*library)->is_module)
                    map_add(&libraries->exports, symbol->name);
    return map_has(&libraries->exports, name);
}

static bool has_all_needs(const Load *load) {
    FOR_EACH (library, load->loaded)
        FOR_EACH (need, (*library)->needs)
            if (!need->found)
                return false;
    return true;
}

/* Which library an import without a version was meant to come from; NULL if nothing tells. */
static Library *expected_in(const Load *load, Str symbol) {
    if (is_defined_elsewhere(load->libraries, symbol))
        return NULL;
    Str family = family_of(symbol);
    bool is_whole = has_all_needs(load);
    FOR_EACH (library, load->loaded)
        if (is_foreign(load, *library) && (is_whole || is_mangled(symbol)) &&
            exports_family(load->libraries, *library, family))
            return *library;
    /* The interpreter supplies an extension module with nothing but its own API. */
    FOR_EACH (need, load->library->needs)
        if (is_whole && load->library->is_module && need->found && is_foreign(load, need->found))
            return need->found;
    return NULL;
}

/* The ABI that a loaded library has the symbol in, if it differs only in that. */
static Str other_string_abi(const Load *load, Str symbol, Library **blamed) {
    FOR_EACH (slot, load->loaded) {
        Library *library = *slot;
        if (!string_abi_of_symbol(symbol) || library->package != (*blamed)->package)
            continue;
        Str abi = loader_other_string_abi(library_with_names(library), symbol);
        *blamed = abi ? library : *blamed;
        if (abi)
            return abi;
    }
    return NULL;
}

typedef VEC(const DynamicSymbol *) SymbolRefs;

/* Whether the library expects symbols of the program that loads it. Any name of C may be such. */
static bool is_plugin(const Load *load, const SymbolRefs *missing) {
    if (load->library->is_module)
        return false;
    FOR_EACH (symbol, *missing)
        if (!(*symbol)->node && !is_defined_elsewhere(load->libraries, (*symbol)->name) &&
            !expected_in(load, (*symbol)->name))
            return true;
    return load->library->package->distribution->is_conda;
}

static void miss_symbol(Load *load, const DynamicSymbol *symbol, bool is_for_host) {
    Library *blamed = symbol->node                               ? found_for(load, symbol->provider)
                      : is_for_host && !is_mangled(symbol->name) ? NULL
                                                                 : expected_in(load, symbol->name);
    if (symbol->node && !blamed)
        return;
    if (!blamed || blamed->package == load->library->package) {
        if (has_all_needs(load) && !is_defined_elsewhere(load->libraries, symbol->name))
            note(load, CAUSE_UP_TO_HOST, symbol->name, NULL, NULL);
        return;
    }
    bool is_first = !fails(load);
    Str abi = is_first ? other_string_abi(load, symbol->name, &blamed) : NULL;
    note(load, abi ? CAUSE_STRING_ABI : CAUSE_SYMBOL_MISSING, symbol->name,
         abi ? abi : symbol->node, blamed);
    if (is_first)
        load->finding.node = symbol->node;
}

static void check_symbols(Load *load) {
    static const Release nothing = {.evidence = EVIDENCE_SYMBOLS};
    Snapshot empty = {.release = nothing};
    AUTO(view_cache_free) ViewCache cache = {0};
    ReleaseView unblamed = view_of_snapshot(&empty, &cache);
    const ReleaseView *first = &unblamed;
    AUTO(loader_free) Loader loader = {.set = &(ReleaseSet){.releases = {&first, 1, 1}}};
    for (size_t i = 1; i < load->loaded.count; i++)
        VEC_PUSH(&loader.loaded, library_loaded(load->loaded.items[i]));
    FOR_EACH (library, load->libraries->ambient)
        VEC_PUSH(&loader.loaded, library_loaded(*library));
    AUTO_VEC SymbolRefs missing = {0};
    const WordRow *ambient = word_table_row("platforms.txt", "ambient");
    FOR_EACH (symbol, load->library->dynamic.symbols) {
        bool is_interpreters = starts_with(symbol->name + (*symbol->name == '_'), "Py");
        if (symbol->imported && !HAS(symbol, WEAK) && !is_interpreters &&
            !loader_bind(&loader, (SymbolUse){.symbol = symbol->name, .node = symbol->node})
                 .definition &&
            (symbol->node || !word_row_matches(ambient, symbol->name)))
            VEC_PUSH(&missing, symbol);
    }
    bool is_for_host = missing.count && is_plugin(load, &missing);
    FOR_EACH (symbol, missing)
        miss_symbol(load, *symbol, is_for_host);
}

static Load check_library(Libraries *libraries, Library *library) {
    Load load = {.libraries = libraries, .library = library};
    libraries_resolve(libraries, library, &load.loaded);
    FOR_EACH (need, library->needs)
        if (!need->found)
            miss_library(&load, need->soname);
    if (!fails(&load))
        check_nodes(&load);
    if (!fails(&load))
        check_symbols(&load);
    return load;
}

/* Maps each library to its finding's number. Of builds for several toolkits, one has to load. */
static void add_findings(Exam *exam, Loads *loads, Map *numbers) {
    AUTO(map_free) Map best = {0};
    enum { FAILS, MAY_LOAD, LOADS };
    FOR_EACH (load, *loads) {
        size_t *rank = map_counter(&best, library_series(load->library));
        size_t own = fails(load) ? FAILS : load->finding.shown.problem.cause ? MAY_LOAD : LOADS;
        *rank = own > *rank ? own : *rank;
    }
    FOR_EACH (load, *loads) {
        size_t rank = map_number(&best, library_series(load->library));
        if (!load->finding.shown.problem.cause)
            continue;
        /* It still counts where an import names it. */
        if (rank > (fails(load) ? FAILS : MAY_LOAD))
            load->finding.shown.problem.stage = STAGE_COUNT;
        *map_counter(numbers, load->library) = exam_add(exam, load->finding);
        load->finding = (StackFinding){0};
    }
}

/* A module fails with the first library that it brings in and that does not load. */
static LoadFailure failure_of(Exam *exam, const Load *load, const Map *numbers) {
    LoadFailure failure = {0};
    for (size_t i = 0; i < load->loaded.count && !failure.is_certain; i++) {
        size_t number = map_number(numbers, load->loaded.items[i]);
        if (number && (!failure.number || !exam_finding(exam, number)->is_unchecked))
            failure = (LoadFailure){number, !exam_finding(exam, number)->is_unchecked};
    }
    return failure;
}

void check_libraries(Exam *exam) {
    AUTO(libraries_free) Libraries libraries = {.exam = exam};
    libraries_index(&libraries);
    AUTO(loads_free) Loads loads = {0};
    FOR_EACH (library, libraries.shipped)
        VEC_PUSH(&loads, check_library(&libraries, *library));
    AUTO(map_free) Map numbers = {0};
    add_findings(exam, &loads, &numbers);
    FOR_EACH (library, libraries.shipped) {
        size_t number = check_module_abi(exam, *library), *known = map_counter(&numbers, *library);
        if (number && (!*known || exam_finding(exam, *known)->is_unchecked))
            *known = number;
    }
    AUTO_VEC LibraryRefs loadable = {0};
    FOR_EACH (load, loads) {
        LoadFailure failure = failure_of(exam, load, &numbers);
        if (!failure.is_certain) {
            VEC_PUSH(&loadable, load->library);
            check_built_version(exam, load->library);
        }
        if (failure.number && load->library->is_module)
            map_put(&exam->unloadable, load->library->listed,
                    arena_copy(&exam->arena, &failure, sizeof failure));
    }
    check_same_sonames(&libraries);
    if (exam->request->gpu)
        check_gpu_code(&libraries, &loadable);
}
