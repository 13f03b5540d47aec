#include "report/compat_report.h"
#include "report/doctor_report.h"
#include "report/gate_wording.h"
#include "report/wording.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/python/path.h"
#include "support/path.h"

#include <string.h>

static Str title_of(StackMember member) {
    Str name = str_equal(member.package, "python") ? "Python" : member.package;
    return member.version ? str_format("%s %s", name, member.version) : name;
}

static Str readable(Str name) {
    Demangled demangled;
    return is_mangled(name) && demangle(name, &demangled) ? demangled.text : name;
}

static Str trait_text(Str key) {
    AUTO(text_free) Text text = {0};
    FOR_EACH (word, module_traits_row(key)->words)
        text_printf(&text, "%s%s", text.length ? " " : "", *word);
    return text_intern(&text);
}

static Str word_python_need(const StackProblem *shown, Str provider) {
    const Problem *problem = &shown->problem;
    Str name = problem->name, subject = problem->subject;
    switch (problem->cause) {
    case CAUSE_NOT_INSTALLED:
        if (shown->provider.version)
            return str_format("needs the module %s, which %s does not have", name, provider);
        return provider && provider != name
                   ? str_format("needs the module %s from %s, which is not installed", name,
                                provider)
                   : str_format("needs the module %s, which is not installed", name);
    case CAUSE_NO_METADATA:
        return str_format("asks for the version of %s, which is not installed", name);
    case CAUSE_FILE_MISSING:
        return str_format("needs the module %s, whose file was installed and is gone", name);
    case CAUSE_OTHER_PYTHON:
        return str_format("needs the module %s, but %s is not built for %s", name,
                          path_basename(subject), provider);
    case CAUSE_PYTHON_OLD:
    case CAUSE_NEWER_SYNTAX:
    case CAUSE_NEWER_TYPES:
        return str_format("needs %s, which %s does not have; it came with %s", name, provider,
                          subject);
    case CAUSE_PYTHON_NEW:
        return str_format("needs %s, which %s does not have; it left with %s", name, provider,
                          subject);
    case CAUSE_LEFT_OUT:
        return str_format("needs the module %s, which this %s was installed without", name,
                          provider);
    case CAUSE_NOT_GENERIC:
        return str_format("subscripts %s, which is not generic in %s", subject, provider);
    case CAUSE_REFUSED:
        return provider ? str_format("refuses to be imported with %s", provider)
                        : str_intern("refuses to be imported");
    case CAUSE_BASE_MISSING:
        return str_format("needs %s, whose base class %s is not in %s", name, subject, provider);
    default:
        if (problem_kind(problem->cause) == PROBLEM_CALL)
            return str_format("calls %s%s%s, but %s", name, provider ? " of " : "",
                              provider ? provider : "", word_problem(problem));
        return str_format("needs %s%s, which %s does not %s",
                          problem->cause == CAUSE_MODULE_MISSING ? "the module " : "", name,
                          provider, cause_status(problem->cause) == USE_FAILS ? "have" : "show");
    }
}

static Str word_native_need(const StackProblem *shown, Str provider) {
    const Problem *problem = &shown->problem;
    Str name = readable(problem->name), subject = problem->subject;
    switch (problem->cause) {
    case CAUSE_SONAME_MISSING:
        return str_format("needs %s, but %s has %s", name, provider, subject);
    case CAUSE_ARCHITECTURE:
        return str_format("needs %s, which %s has only for %s", name, provider, subject);
    case CAUSE_FILE_MISSING:
        return str_format("needs %s, which %s installed and which is gone", name, provider);
    case CAUSE_LIBRARY_MISSING:
        return str_format("needs %s, which this build of %s does not have", name, provider);
    case CAUSE_NODE_MISSING:
        return subject
                   ? str_format("needs the version %s, but %s has only up to %s", name, provider,
                                subject)
                   : str_format("needs the version %s, which %s does not define", name, provider);
    case CAUSE_STRING_ABI:
        return str_format("needs %s, which %s has only with the %s std::string ABI", name, provider,
                          subject);
    case CAUSE_SYMBOL_MISSING:
        return str_format("needs the symbol %s, which %s does not export", name, provider);
    case CAUSE_MODULE_ABI:
        return str_format("has a module that is %s, but %s is installed",
                          str_before(trait_text(subject), ","), provider);
    case CAUSE_OTHER_BUILD:
        return str_format("was built on the C++ ABI of %s, but %s is installed", subject, provider);
    case CAUSE_NO_GPU_CODE:
        return str_format("has no code for %s, only for %s",
                          spell_gpu(gpu_target_parse(name).capability), subject);
    case CAUSE_SAME_FILE:
        return str_format("and %s both install %s, so one has overwritten the other", provider,
                          name);
    case CAUSE_SAME_LIBRARY:
        return str_format("and %s both ship %s, and a process loads only one", provider, name);
    default:
        return str_format("needs %s%s, which no package or system library here has",
                          problem->cause == CAUSE_UP_TO_HOST ? "the symbol " : "", name);
    }
}

Str word_need(const StackProblem *problem) {
    Str provider = title_of(problem->provider);
    if (problem->access == ACCESS_LOAD && provider && !problem->provider.version)
        provider = str_format("the system's %s", provider);
    if (problem->provider.package == problem->consumer.package &&
        problem->problem.cause == CAUSE_MODULE_MISSING)
        provider = str_intern("it");
    return str_format(
        "%s %s", title_of(problem->consumer),
        (problem->access == ACCESS_LOAD ? word_native_need : word_python_need)(problem, provider));
}

static Str word_call_error(const Problem *problem) {
    const char *callee = python_leaf(problem->name);
    switch (problem->cause) {
    case CAUSE_KEYWORD_UNKNOWN:
        return str_format("TypeError: %s() got an unexpected keyword argument '%s'", callee,
                          problem->subject);
    case CAUSE_ARGUMENT_MISSING:
        return str_format("TypeError: %s() missing 1 required positional argument: '%s'", callee,
                          problem->subject);
    case CAUSE_ARGUMENT_TWICE:
        return str_format("TypeError: %s() got multiple values for argument '%s'", callee,
                          problem->subject);
    case CAUSE_NOT_GENERIC:
        return str_format("TypeError: type '%s' is not subscriptable",
                          python_leaf(problem->subject));
    default:
        return str_format("TypeError: %s() takes ... positional arguments but ... were given",
                          callee);
    }
}

static Str word_load_error(const Problem *problem) {
    switch (problem->cause) {
    case CAUSE_SONAME_MISSING:
    case CAUSE_LIBRARY_MISSING:
    case CAUSE_ARCHITECTURE:
    case CAUSE_FILE_MISSING:
        return str_format("%s: cannot open shared object file: No such file or directory",
                          problem->name);
    case CAUSE_NODE_MISSING:
        return str_format("version `%s' not found (required by %s)", problem->name, problem->file);
    case CAUSE_SYMBOL_MISSING:
    case CAUSE_STRING_ABI:
        return str_format("%s: undefined symbol: %s%s", problem->file, problem->name,
                          problem->cause == CAUSE_SYMBOL_MISSING && problem->subject
                              ? str_format(", version %s", problem->subject)
                              : "");
    case CAUSE_MODULE_ABI:
        return problem->stage ? NULL
                              : str_format("ImportError: %s",
                                           trait_text(str_format("%s/error", problem->subject)));
    case CAUSE_NO_GPU_CODE:
        return str_intern("no kernel image is available for execution on the device");
    default:
        return NULL;
    }
}

Str word_error(const StackProblem *shown) {
    const Problem *problem = &shown->problem;
    Str name = problem->cause == CAUSE_BASE_MISSING ? problem->subject : problem->name;
    if (shown->access == ACCESS_LOAD)
        return word_load_error(problem);
    if (problem_kind(problem->cause) == PROBLEM_CALL)
        return word_call_error(problem);
    if (problem->cause == CAUSE_REFUSED)
        return problem->subject;
    if (problem->cause == CAUSE_NEWER_SYNTAX || problem->cause == CAUSE_NEWER_TYPES)
        return str_intern(problem->cause == CAUSE_NEWER_SYNTAX ? "SyntaxError: invalid syntax"
                                                               : "TypeError: ...");
    if (problem->cause == CAUSE_NO_METADATA)
        return str_format("PackageNotFoundError: No package metadata was found for %s", name);
    if (shown->access == ACCESS_MODULE || !python_parent(name))
        return str_format("ModuleNotFoundError: No module named '%s'", name);
    if (shown->access == ACCESS_STAR)
        return str_format("NameError: name '%s' is not defined", python_leaf(name));
    if (shown->access == ACCESS_IMPORT)
        return str_format("ImportError: cannot import name '%s' from '%s'", python_leaf(name),
                          python_parent(name));
    Str owner = python_parent(name);
    return shown->access == ACCESS_MEMBER
               ? str_format("AttributeError: '%s' has no attribute '%s'", python_leaf(owner),
                            python_leaf(name))
               : str_format("AttributeError: module '%s' has no attribute '%s'", owner,
                            python_leaf(name));
}

static Str word_fix(const StackProblem *problem, const Fix *fix) {
    static const char *const reasons[] = {
        [FIX_PROVIDER] = ", the nearest stored release that has it",
        [FIX_CONSUMER] = ", the nearest stored release that does without",
        [FIX_DECLARED] = ", as required by ",
        [FIX_KNOWN] = ""};
    return str_format("'%s'%s%s", fix->requirement, reasons[fix->basis],
                      fix->basis == FIX_DECLARED ? problem->consumer.package : "");
}

/* For a problem that no requirement is known to mend. */
static Str word_next_step(const StackProblem *problem) {
    Str consumer = problem->consumer.package, provider = problem->provider.package;
    switch (problem->problem.cause) {
    case CAUSE_SAME_FILE:
    case CAUSE_SAME_LIBRARY:
        return consumer == provider
                   ? str_format("remove both versions of %s, and install one afresh", consumer)
                   : str_format("uninstall %s and %s, and install one of them again", consumer,
                                provider);
    case CAUSE_FILE_MISSING:
        return str_format("install %s again", provider ? provider : consumer);
    case CAUSE_OTHER_PYTHON:
        return str_format("install %s again with this Python", consumer);
    case CAUSE_PYTHON_OLD:
    case CAUSE_NEWER_SYNTAX:
    case CAUSE_NEWER_TYPES:
        return str_format("use Python %s or later, or an older %s", problem->problem.subject,
                          consumer);
    case CAUSE_PYTHON_NEW:
        return str_format("use a newer %s, or a Python before %s", consumer,
                          problem->problem.subject);
    case CAUSE_LEFT_OUT:
        return str_format("install the system's package for Python's %s",
                          python_top(problem->problem.name));
    case CAUSE_NO_GPU_CODE:
        return str_format("install a build of %s for this GPU", consumer);
    default:
        break;
    }
    if (problem->access == ACCESS_LOAD && !problem->provider.version)
        return str_format("use a system with a newer %s, or a build of %s for an older one",
                          provider, consumer);
    if (!provider || !problem->provider.version)
        return problem->problem.cause == CAUSE_REFUSED
                   ? str_intern("do as its message says")
                   : str_format("install %s", provider ? provider
                                                       : str_format("the package that has %s",
                                                                    problem->problem.name));
    if (provider == consumer)
        return str_format("use another version of %s", consumer);
    if (str_equal(provider, "python") || problem->problem.cause == CAUSE_REFUSED)
        return str_format("use another version of %s or %s", provider, consumer);
    return str_format(
        "use another version of %s or %s; after 'sigtrail track %s:%s', doctor names one", provider,
        consumer, problem->provider.is_conda ? "conda" : "pypi", shell_word(provider, "NAME"));
}

Str word_remedy(const StackProblem *problem) {
    AUTO(text_free) Text text = {0};
    FOR_EACH (fix, problem->fixes)
        text_printf(&text, "%s%s", text.length ? "; or " : "install ", word_fix(problem, fix));
    return text.length ? text_intern(&text) : word_next_step(problem);
}

Str word_doubt(const StackProblem *doubt) {
    Cause cause = doubt->problem.cause;
    if (cause == CAUSE_NOT_PINNED)
        return str_format("%s needs %s, which the pins leave out", title_of(doubt->consumer),
                          doubt->problem.name);
    if (cause == CAUSE_PYTHON_NEW && !doubt->provider.version)
        return str_format(
            "%s needs %s, which left with Python %s; --python says which this stack has",
            title_of(doubt->consumer), doubt->problem.name, doubt->problem.subject);
    const char *why = cause == CAUSE_OTHER_BUILD     ? "; its symbols bind, but layouts may differ"
                      : doubt->access == ACCESS_LOAD ? ""
                      : doubt->problem.stage && problem_kind(cause) == PROBLEM_CALL
                          ? "; that rests on a guess at the object, the parameters or a condition"
                      : cause_status(cause) == USE_FAILS
                          ? "; whether that line runs could not be told"
                          : "; it may be made at run time";
    return str_format("%s%s", word_need(doubt), why);
}

Str word_stale_entry(const Acceptance *entry) {
    return str_format("%s: the accept entry %s", word_place(entry->file, entry->line),
                      entry->has_expired ? str_format("expired on %s", entry->expires)
                                         : "has a placeholder for a reason");
}

static void add_note(ProblemNotes *notes, const char *label, Str text, bool is_code) {
    if (text)
        VEC_PUSH(notes, (ProblemNote){label, text, is_code});
}

ProblemNotes word_problem_notes(const StackProblem *problem, size_t width) {
    ProblemNotes notes = {0};
    AUTO_VEC StrVec places = {0}, names = {0};
    VEC_PUSH(&places, word_place(problem->problem.file, problem->problem.line));
    if (problem->problem.cause == CAUSE_SAME_LIBRARY)
        VEC_PUSH(&places, problem->problem.subject);
    FOR_EACH (place, problem->places)
        VEC_PUSH(&places, *place);
    FOR_EACH (name, problem->other_names)
        VEC_PUSH(&names, readable(*name));
    add_note(&notes, "Where", word_list(LIST_OF(places), width), true);
    add_note(&notes, "When", problem->problem.stage ? word_stage(problem->problem.stage) : NULL,
             false);
    add_note(&notes, "Also", names.count ? word_list(LIST_OF(names), width) : NULL, true);
    add_note(&notes, "Error", word_error(problem), true);
    add_note(&notes, "Breaks",
             problem->imports.count
                 ? str_format("import %s", word_list(LIST_OF(problem->imports), width))
                 : NULL,
             true);
    add_note(&notes, "Requires", problem->declared, true);
    add_note(&notes, "Fix", word_remedy(problem), false);
    add_note(&notes, "Accepted", problem->accepted ? word_acceptance(problem->accepted) : NULL,
             false);
    return notes;
}

Str word_stack_health(const StackHealth *health) {
    static const char *const stages[] = {"at import", "at import or in calls", "at any stage"};
    size_t open = health_open_problems(health), accepted = health->problems.count - open;
    size_t doubts = health->unchecked.count + health->gaps.count;
    AUTO(text_free) Text text = {0};
    text_printf(&text, "%s %s among %s", open ? word_count(open, "problem") : "No problem",
                stages[health->last_stage], word_count(health->packages.count, "package"));
    if (health->python)
        text_printf(&text, " with Python %s", health->python);
    if (health->gpu)
        text_printf(&text, " for %s", health->gpu);
    if (accepted)
        text_printf(&text, "; %zu accepted", accepted);
    if (doubts)
        text_printf(&text, "; %s not checked", word_count(doubts, "thing"));
    return text_intern(&text);
}
