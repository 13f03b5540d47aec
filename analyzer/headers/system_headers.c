#include "analyzer/headers/system_headers.h"

#include "analyzer/headers/branch_states.h"
#include "analyzer/headers/unit.h"
#include "packages/registry/build_target.h"
#include "signatures/versions/version.h"
#include "support/bundle.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

#define MACHINE_HEADERS "/usr/include"

static bool is_listed(const char *row, const char *spelling) {
    return word_row_matches(word_table_row("system-headers.txt", row), spelling);
}

bool is_system_header(const char *spelling) {
    return !strpbrk(spelling, "./") || is_listed("c", spelling) || is_listed("others", spelling);
}

Str system_include_folder(void) {
    static Str folder;
    if (!folder && !file_exists(MACHINE_HEADERS "/stdio.h"))
        folder = bundle_path("usr/include");
    folder = folder ? folder : str_intern(MACHINE_HEADERS);
    return folder;
}

static void add_folder(StrVec *arguments, const char *option, Str folder) {
    if (file_is_folder(folder)) {
        VEC_PUSH(arguments, str_intern(option));
        VEC_PUSH(arguments, folder);
    }
}

/* The newest release of libstdc++ below an include folder; NULL if there is none. */
static Str newest_cxx_library(const char *include) {
    AUTO_VEC StrVec versions = {0};
    Str newest = NULL;
    if (folder_list(path_join(include, "c++"), &versions))
        FOR_EACH (version, versions)
            if (is_digit(**version) && (!newest || version_compare(*version, newest) > 0))
                newest = *version;
    return newest;
}

static void add_cxx_library(StrVec *arguments, const char *option, Str include,
                            const char *triple) {
    Str version = newest_cxx_library(include);
    if (!version)
        return;
    Str folder = str_format("%s/c++/%s", include, version);
    add_folder(arguments, option, folder);
    add_folder(arguments, option, path_join(folder, triple));
    add_folder(arguments, option, str_format("%s/%s/c++/%s", include, triple, version));
    add_folder(arguments, option, path_join(folder, "backward"));
}

const Architecture *architecture_of_this_machine(void) {
    return architecture_named(target_architecture((BuildTarget){0}));
}

static const char *host_triple(void) {
    const Architecture *host = architecture_of_this_machine();
    return host ? host->triple : "";
}

/* The bundled C++ library always serves, since an old system's cannot compile today's packages.
 * The C library is the machine's where it has one, since its other headers are written for that. */
void system_headers_add_own(StrVec *arguments) {
    Str bundled = bundle_path("usr/include");
    if (!bundled)
        return;
    add_cxx_library(arguments, "-stdlib++-isystem", bundled, host_triple());
    if (system_include_folder() == bundled) {
        VEC_PUSH(arguments, str_format("--sysroot=%s", path_dirname(path_dirname(bundled))));
        add_folder(arguments, "-idirafter", str_intern("/usr/local/include"));
        add_folder(arguments, "-idirafter", str_intern(MACHINE_HEADERS));
    }
}

bool system_headers_add_foreign(StrVec *arguments, const Architecture *target) {
    Str own = str_format("/usr/%s/include", target->triple), shared = system_include_folder();
    Str bundled = bundle_path("usr/include");
    bool installed = file_exists(path_join(own, "stdio.h"));
    VEC_PUSH(arguments, str_intern("-nostdlibinc"));
    /* libstdc++'s headers are the same on every target, so the host's serve if it has none. */
    if (newest_cxx_library(own))
        add_cxx_library(arguments, "-cxx-isystem", own, target->triple);
    else
        add_cxx_library(arguments, "-cxx-isystem", bundled ? bundled : shared, host_triple());
    if (!installed)
        VEC_PUSH(arguments, str_intern("-isystem" VIRTUAL_ROOT "/stand-ins/other-processor"));
    add_folder(arguments, "-idirafter", installed ? own : path_join(shared, host_triple()));
    add_folder(arguments, "-idirafter", shared);
    return installed;
}

Str system_headers_advice(const char *message, Language language) {
    if (!is_missing_include(message))
        return NULL;
    Str spelling = str_before(strchr(message, '\'') + 1, "'");
    if (is_listed("c", spelling))
        return str_intern("the C library's headers are not installed "
                          "(apt install libc6-dev, or dnf install glibc-devel)");
    if (language == LANGUAGE_CXX && is_listed("c++", spelling))
        return str_intern("the C++ library's headers are not installed "
                          "(apt install g++, or dnf install gcc-c++)");
    return NULL;
}
