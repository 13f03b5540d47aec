/* Would the loader accept the consumer's binaries with each release? */
#include "consumers/binaries.h"
#include "signatures/model/architecture.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/library_name.h"
#include "support/word_table.h"
#include "workflows/compat/checkers.h"

#include <stdlib.h>

/* A process that loads one of the consumer's binaries, with one release. */
typedef struct Loading {
    ReleaseSet set;
    Loader loader;
} Loading;

/* The needs of that binary, or of another package's library that it loads, against one history. */
typedef struct NeedsCheck {
    Check *check;
    const Loading *loadings; /* one for each release */
    const BinaryNeeds *needs;
    Str through;    /* the other package, or NULL */
    Map sonames;    /* those it needs that are the package's */
    Map prefixes;   /* that the package's names are seen to have */
    bool is_plugin; /* it links to nothing, and finds its imports in the program that loads it */
} NeedsCheck;

static void report(const NeedsCheck *it, size_t index, Str name, Verdict verdict) {
    if (verdict.cause)
        usage_add_problem(it->check->usage, index,
                          (Problem){name, it->needs->file, 0, verdict.cause, verdict.subject,
                                    it->through, STAGE_IMPORT});
}

static UsedName *note_use(const NeedsCheck *it, Str name) {
    return usage_add_name(
        it->check->usage,
        (UsedName){.name = name, .kind = CONSUMER_BINARY, .file = it->needs->file});
}

static bool is_runtime_library(Str soname) {
    return word_row_matches(word_table_row("runtime-libraries.txt", "names"), library_name(soname));
}

static Str qualified_name(Str symbol) {
    bool is_instance;
    Str name = demangle_name(symbol, &is_instance);
    return name ? name : symbol;
}

static bool is_runtime_name(Str name) {
    return starts_with(name, "std::") || starts_with(name, "operator") ||
           starts_with(name, "__gnu_") || starts_with(name, "__cxa_") ||
           starts_with(name, "__cxxabiv1::");
}

/* `architecture` NULL: for any. */
static bool ever_ships(const History *history, Str soname, Str architecture) {
    FOR_EACH (release, history->releases) {
        const Entity *library = loader_find_library(release, soname);
        if (library && (!architecture || library->architecture == architecture))
            return true;
    }
    return false;
}

/* As when a library was split off into a package of its own. */
static bool is_shipped_by_stated(const Check *check, Str soname) {
    FOR_EACH (companion, *check->companions)
        if (companion->is_stated && companion->history->package != check->history->package &&
            !loader_check_library(companion_release(companion), soname, NULL).cause)
            return true;
    return false;
}

static void check_library(NeedsCheck *it, Str soname) {
    Str name = library_name(soname);
    map_add(&it->sonames, soname);
    map_add(&it->prefixes, name_prefix(starts_with(name, "lib") ? name + 3 : name));
    UsedName *use = note_use(it, name);
    if (!it->through && !it->check->usage->first_library)
        it->check->usage->first_library = use;
    for (size_t i = 0; i < it->check->history->releases.count; i++) {
        const ReleaseView *release = &it->check->history->releases.items[i];
        Verdict verdict = loader_check_library(release, soname, it->needs->architecture);
        use->works[i] |= !verdict.cause;
        if (verdict.cause == CAUSE_NAME_MISSING && is_shipped_by_stated(it->check, soname))
            continue;
        report(it, i, soname, verdict);
        FOR_EACH (node, it->needs->nodes)
            if (!verdict.cause && node->soname == soname)
                report(it, i, soname,
                       loader_check_node(loader_find_library(release, soname), node->name));
    }
}

static bool is_ever_exported(const History *history, Str symbol) {
    FOR_EACH (release, history->releases)
        if (loader_sees_symbol(release, symbol))
            return true;
    FOR_EACH (release, history->releases)
        if (loader_other_string_abi(release, symbol))
            return true;
    return false;
}

static Verdict bind_import(const NeedsCheck *it, size_t index, const BinaryImport *import) {
    const ReleaseView *release = &it->check->history->releases.items[index];
    Verdict verdict = it->is_plugin ? loader_bind_in_any(release, import->use).verdict
                                    : loader_bind(&it->loadings[index].loader, import->use).verdict;
    if (verdict.cause != CAUSE_SYMBOL_MISSING)
        return verdict;
    /* Another soname explains all of a library's versioned symbols at once. */
    if (import->provider && loader_sees_symbol(release, import->use.symbol) &&
        loader_check_library(release, import->provider, NULL).cause == CAUSE_SONAME_MISSING)
        return (Verdict){0};
    Str abi = loader_other_string_abi(release, import->use.symbol);
    return abi ? (Verdict){CAUSE_STRING_ABI, abi} : verdict;
}

/* Whether a host program or an unstored library may load more libraries for the binary. */
static bool has_unseen_loader(const NeedsCheck *it) {
    const Loader *loader = &it->loadings[0].loader;
    FOR_EACH (soname, it->needs->sonames)
        if (!is_runtime_library(*soname) && map_has(&loader->unmatched, library_name(*soname)) &&
            !map_has(&it->sonames, *soname))
            return true;
    return !it->needs->is_program;
}

/* A loaded release of another package that has the symbol in other releases, or NULL. */
static Str other_provider(const NeedsCheck *it, size_t index, Str symbol) {
    const ReleaseView *tried = NULL;
    FOR_EACH (loaded, it->loadings[index].loader.loaded) {
        const Companion *companion =
            loaded->release == tried ? NULL : companion_of(it->check->companions, loaded->release);
        tried = loaded->release;
        if (companion && companion->history != it->check->history &&
            is_ever_exported(companion->history, symbol))
            return release_title(loaded->release);
    }
    return NULL;
}

static void check_import(const NeedsCheck *it, const BinaryImport *import, bool is_known) {
    size_t count = it->check->history->releases.count;
    Demangled demangled;
    demangle(import->use.symbol, &demangled);
    UsedName *use = note_use(it, import->use.symbol);
    if (is_mangled(import->use.symbol))
        usage_add_source_name(it->check->usage, qualified_name(import->use.symbol), use);
    AUTO_FREE Verdict *verdicts = memory_zeroed(count, sizeof *verdicts);
    bool ever_binds = false;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = bind_import(it, i, import);
        ever_binds |= !verdicts[i].cause;
        use->works[i] |= cause_status(verdicts[i].cause) != USE_FAILS;
    }
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].cause && !is_known && it->check->absence != ABSENCE_OF_ANY)
            verdicts[i] = (Verdict){CAUSE_NEVER_SEEN, NULL};
        /* If no release supplies it through needed libraries, the host program must load it. */
        if (verdicts[i].cause == CAUSE_NOT_LOADED && !ever_binds && has_unseen_loader(it))
            verdicts[i].cause = CAUSE_UP_TO_HOST;
        NeedsCheck named = *it;
        if (verdicts[i].cause == CAUSE_SYMBOL_MISSING && !it->through)
            named.through = other_provider(it, i, import->use.symbol);
        report(&named, i, demangled.text, verdicts[i]);
    }
}

/* Whether the binary is, or is loaded by, a program whose other libraries are all known. */
static bool knows_whole_process(const NeedsCheck *it, const Loader *loader) {
    FOR_EACH (soname, loader->unmatched_sonames)
        if (!is_runtime_library(*soname))
            return false;
    return it->needs->is_program;
}

/* An import that the package never exported still depends on which libraries it loads. */
static void check_foreign_import(const NeedsCheck *it, const BinaryImport *import) {
    bool binds = false, fails = false, is_missing = false;
    for (size_t i = 0; i < it->check->history->releases.count; i++) {
        const Loader *loader = &it->loadings[i].loader;
        SymbolBinding binding = loader_bind(loader, import->use);
        binds |= binding.definition != NULL;
        fails |= !binding.definition;
        is_missing |= !binding.definition && knows_whole_process(it, loader);
    }
    if (binds ? fails : is_missing)
        check_import(it, import, binds);
}

static void check_imports(NeedsCheck *it) {
    AUTO_VEC VEC(const BinaryImport *) unseen = {0};
    FOR_EACH (import, it->needs->imports) {
        Str name = qualified_name(import->use.symbol);
        if (import->provider ? !map_has(&it->sonames, import->provider) : is_runtime_name(name))
            continue;
        if (is_ever_exported(it->check->history, import->use.symbol)) {
            map_add(&it->prefixes, name_prefix(name));
            check_import(it, import, true);
        } else {
            VEC_PUSH(&unseen, import);
        }
    }
    FOR_EACH (import, unseen)
        if ((*import)->provider ||
            map_has(&it->prefixes, name_prefix(qualified_name((*import)->use.symbol))))
            check_import(it, *import, false);
        else if (it->sonames.count)
            check_foreign_import(it, *import);
}

static void check_needs(NeedsCheck it, bool is_reached, Str architecture) {
    bool links_to_others = false;
    FOR_EACH (soname, it.needs->sonames) {
        if (ever_ships(it.check->history, *soname, architecture))
            check_library(&it, *soname);
        else
            links_to_others |= !is_runtime_library(*soname);
    }
    it.is_plugin = !it.sonames.count && !is_reached;
    if (!it.is_plugin || !links_to_others)
        check_imports(&it);
    map_free(&it.sonames);
    map_free(&it.prefixes);
}

/* What another package's library asks of this one. It needs nothing if it asks for no library. */
static BinaryNeeds needs_of_stored(const History *history, LoadedLibrary loaded,
                                   const BinaryNeeds *consumer) {
    BinaryNeeds needs = {.file = consumer->file,
                         .architecture = consumer->architecture,
                         .is_program = consumer->is_program};
    FOR_EACH (member, loaded.library->members) {
        if (member->kind == MEMBER_NEEDED && !loader_find_library(loaded.release, member->name) &&
            ever_ships(history, member->name, consumer->architecture))
            VEC_PUSH(&needs.sonames, member->name);
        else if (member->kind == MEMBER_REQUIREMENT)
            VEC_PUSH(&needs.nodes, *member);
    }
    AUTO_VEC StrVec names = {0};
    if (needs.sonames.count)
        loaded.release->access->list(loaded.release, SPACE_IMPORT, NULL, &names);
    str_sort_unique(&names);
    FOR_EACH (name, names) {
        AUTO_VEC EntityRefs imports = {0};
        view_named(loaded.release, SPACE_IMPORT, *name, &imports);
        FOR_EACH (import, imports)
            if ((*import)->owner == loaded.library->name && !HAS(*import, WEAK))
                VEC_PUSH(&needs.imports,
                         (BinaryImport){{.symbol = *name, .node = (*import)->version_node},
                                        (*import)->provider});
    }
    return needs;
}

/* Checks the libraries of other packages that are loaded. Returns whether any needs this one. */
static bool check_dependents(Check *check, const Loading *loadings, const BinaryNeeds *binary) {
    const Loading *newest = &loadings[check->history->releases.count - 1];
    bool any = false;
    FOR_EACH (loaded, newest->loader.loaded) {
        if (loaded->release == newest->set.releases.items[0])
            continue;
        check->reaches_others = true;
        AUTO(binary_needs_free) BinaryNeeds needs =
            needs_of_stored(check->history, *loaded, binary);
        if (needs.sonames.count)
            check_needs((NeedsCheck){.check = check,
                                     .loadings = loadings,
                                     .needs = &needs,
                                     .through = release_title(loaded->release)},
                        true, binary->architecture);
        any |= needs.sonames.count > 0;
    }
    return any;
}

static void check_binary(const BinaryNeeds *binary, Check *check, Str architecture) {
    size_t count = check->history->releases.count;
    AUTO_FREE Loading *loadings = memory_zeroed(count, sizeof *loadings);
    for (size_t i = 0; i < count; i++) {
        loadings[i].set = companions_with(check->companions, check->history, i);
        loadings[i].loader.set = &loadings[i].set;
        loader_load(&loadings[i].loader, LIST_OF(binary->sonames));
        loader_load(&loadings[i].loader, LIST_OF(binary->indirect_sonames));
    }
    bool is_reached = check_dependents(check, loadings, binary);
    FOR_EACH (soname, binary->indirect_sonames)
        is_reached |= ever_ships(check->history, *soname, architecture);
    check_needs((NeedsCheck){.check = check, .loadings = loadings, .needs = binary}, is_reached,
                architecture);
    for (size_t i = 0; i < count; i++) {
        loader_free(&loadings[i].loader);
        release_set_free(&loadings[i].set);
    }
}

static bool is_for(const History *history, Str architecture) {
    const Architecture *own = architecture_named(history->variant);
    return !own || str_equal(own->name, architecture);
}

/* Whether the user asked about this package, and only about builds for other processors. */
static bool only_others_are_stated(const Check *check, Str architecture) {
    bool is_stated = false;
    FOR_EACH (companion, *check->companions) {
        if (!companion->is_stated || companion->history->package != check->history->package)
            continue;
        if (is_for(companion->history, architecture))
            return false;
        is_stated = true;
    }
    return is_stated;
}

static void check_binaries(void *uses, Check *check) {
    const BinaryNeedsVec *binaries = uses;
    bool any_suits = false;
    FOR_EACH (binary, *binaries)
        any_suits |= !only_others_are_stated(check, binary->architecture);
    FOR_EACH (binary, *binaries) {
        if (is_for(check->history, binary->architecture))
            check_binary(binary, check, binary->architecture);
        else if (!any_suits)
            check_binary(binary, check, NULL);
    }
}

static void list_unstored(const void *uses, const HistoryVec *histories, StrVec *unstored) {
    const BinaryNeedsVec *binaries = uses;
    FOR_EACH (binary, *binaries) {
        FOR_EACH (soname, binary->sonames) {
            bool is_known = is_runtime_library(*soname);
            FOR_EACH (history, *histories)
                is_known = is_known || ever_ships(history, *soname, binary->architecture);
            if (!is_known)
                VEC_PUSH(unstored, *soname);
        }
    }
}

static void *read_binaries(const Consumer *consumer, GapVec *gaps) {
    BinaryNeedsVec *binaries = memory_zeroed(1, sizeof *binaries);
    binaries_read(consumer, binaries, gaps);
    return binaries;
}

static void free_binaries(void *uses) {
    binaries_free(uses);
    free(uses);
}

const Checker binary_checker = {read_binaries, check_binaries, list_unstored, free_binaries};
