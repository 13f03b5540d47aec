/* What the loader, the linker and the GPU's driver miss. */
#include "workflows/explain/inquiry.h"

#include "signatures/cxx/demangle.h"
#include "signatures/gpu_target.h"
#include "signatures/library_name.h"
#include "support/path.h"

#include <string.h>

enum { FIRST_CAPABILITY = 20, LAST_CAPABILITY = 159 };

/* As a library's "string-abi" trait spells it; NULL if the symbol does not tell. */
static const char *string_abi_of(Str symbol) {
    static const char *const names[] = {[STRING_ABI_OLD] = "old", [STRING_ABI_CXX11] = "cxx11"};
    if (is_mangled(symbol))
        return names[mangled_string_abi(symbol)];
    if (strstr(symbol, "cxx11"))
        return "cxx11";
    return strstr(symbol, "std::string") || strstr(symbol, "std::basic_string<") ? "old" : NULL;
}

static Str string_abi_in(const ShelvedRelease *shelved, Str library_name) {
    return library_string_abi(shelved_first(shelved, SPACE_LIBRARY, library_name));
}

/* No version helps if every release that has the function has it for the other ABI. */
static void check_string_abi(Suspect *suspect, const char *wanted, Str library) {
    Str offered = NULL;
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        Str abi = string_abi_in(&suspect->shelf->releases.items[i], library);
        if (abi && suspect->trials[i] == TRIAL_FAILS && !str_equal(abi, "dual") &&
            !str_equal(abi, wanted))
            offered = abi;
    }
    if (offered) {
        suspect->diagnosis.reason = REASON_STRING_ABI;
        suspect->diagnosis.before = str_intern(wanted);
        suspect->diagnosis.after = offered;
    }
}

static bool is_suspected(const Inquiry *inquiry, const Match *match) {
    FOR_EACH (suspect, inquiry->suspects)
        if ((*suspect)->shelf->package == match->package &&
            (*suspect)->shelf->variant == match->variant)
            return true;
    return false;
}

/* Histories that never have the very symbol, but have others of its name. */
static void suspect_namesakes(Inquiry *inquiry, Str name) {
    const char *wanted = string_abi_of(inquiry->failure->name);
    const Answer *answer = inquiry_show(inquiry, name);
    FOR_EACH (match, answer->matches) {
        if (!match_is_in(match, SPACE_SYMBOL) || match->name != name ||
            is_suspected(inquiry, match))
            continue;
        Suspect *suspect = suspect_of_match(inquiry, match, TRIAL_FAILS, TRIAL_FAILS_OTHERWISE);
        suspect->diagnosis.hint.kind = HINT_REBUILD;
        if (wanted && match->declarations.count && match->declarations.items[0].entity.owner)
            check_string_abi(suspect, wanted, match->declarations.items[0].entity.owner);
    }
}

void suspect_symbol(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    Demangled demangled;
    if (!demangle(failure->name, &demangled) && strchr(failure->name, '('))
        demangled = demangled_from_text(failure->name);
    Str symbol =
        failure->member ? str_format("%s@%s", failure->name, failure->member) : failure->name;
    const Answer *answer = inquiry_when(inquiry, symbol);
    FOR_EACH (match, answer->matches) {
        /* A plain symbol is not the C++ function whose name ends in it. */
        if (!match_is_in(match, SPACE_SYMBOL) || (is_identifier(symbol) && match->name != symbol))
            continue;
        Suspect *suspect = suspect_of_match(inquiry, match, TRIAL_WORKS, TRIAL_FAILS);
        suspect->diagnosis.name = demangled.name;
    }
    if (!inquiry->suspects.count || string_abi_of(failure->name))
        suspect_namesakes(inquiry, demangled.name);
}

void suspect_library(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    Str file = str_intern(path_basename(failure->name)), name = library_name(file);
    const Answer *answer = inquiry_when(inquiry, name);
    FOR_EACH (match, answer->matches) {
        if (!match_is_in(match, SPACE_LIBRARY))
            continue;
        Suspect *suspect = suspect_of_match(inquiry, match, TRIAL_UNKNOWN, TRIAL_FAILS);
        suspect->match = NULL;
        suspect->diagnosis.name =
            failure->member ? str_format("%s@%s", file, failure->member) : file;
        for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
            const Entity *library =
                shelved_first(&suspect->shelf->releases.items[i], SPACE_LIBRARY, name);
            if (!library || HAS(library, UNREADABLE))
                continue;
            bool works = failure->member
                             ? entity_member(library, MEMBER_VERSION_NODE, failure->member) != NULL
                             : library->value == file || file == name;
            suspect->trials[i] = works ? TRIAL_WORKS : TRIAL_FAILS;
            suspect->spellings[i] = failure->member ? NULL : library->value;
        }
    }
}

static Trial try_gpu(const ShelvedRelease *shelved, unsigned capability) {
    Trial trial = TRIAL_UNKNOWN;
    for (unsigned built = FIRST_CAPABILITY; built <= LAST_CAPABILITY; built++) {
        for (unsigned form = 0; form < 2 * (GPU_ONE_ARCHITECTURE + 1); form++) {
            GpuTarget code = {form % 2 != 0, built, (GpuReach)(form / 2)};
            bool runs = gpu_target_runs_on(code, capability);
            if ((!runs && trial == TRIAL_FAILS) ||
                !shelved_first(shelved, SPACE_GPU, gpu_target_name(code)))
                continue;
            if (runs)
                return TRIAL_WORKS;
            trial = TRIAL_FAILS;
        }
    }
    return shelved_first(shelved, SPACE_GPU, gpu_unknown_target()) ? TRIAL_UNKNOWN : trial;
}

void suspect_gpu_code(Inquiry *inquiry) {
    Str gpu = inquiry->failure->name;
    FOR_EACH (shelf, *inquiry->shelves) {
        Suspect *suspect = suspect_on_shelf(inquiry, shelf, gpu);
        suspect->diagnosis.is_guess = true;
        for (size_t i = 0; i < shelf->releases.count; i++)
            if (shelved_has(&shelf->releases.items[i], EVIDENCE_SYMBOLS))
                suspect->trials[i] =
                    try_gpu(&shelf->releases.items[i], gpu_target_parse(gpu).capability);
        if (!suspect_has(suspect, TRIAL_FAILS))
            inquiry->suspects.count--;
    }
}
