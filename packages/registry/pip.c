/* pip downloads only wheels that fit the Python that runs it, and has no command to list the
 * others, but its log names every wheel that it skipped. Those are asked for by their tags. pip
 * verifies the index's hash itself. */
#include "packages/registry/pip.h"

#include "packages/registry/client.h"
#include "signatures/versions/package_name.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_missing;

bool pip_is_missing(void) {
    return is_missing;
}

static void ask_for_tags(Process *pip, const Wheel *wheel) {
    size_t letters = strcspn(wheel->python, "0123456789");
    PROCESS_ADD(pip, str_format("--implementation=%.*s", (int)letters, wheel->python),
                str_format("--python-version=%s", wheel->python + letters),
                str_format("--abi=%s", wheel->abi), str_format("--platform=%s", wheel->platform));
}

/* Wheels only: pip runs code to download anything else. */
static void ask_for_download(Process *pip, const ReleaseSpec *spec, const Wheel *wheel,
                             Str scratch) {
    PROCESS_ADD(pip, "download", "--no-deps", "--only-binary=:all:", "--quiet", "--dest",
                path_join(scratch, "wheel"));
    if (wheel)
        ask_for_tags(pip, wheel);
    /* Without the parentheses, pip would treat "demo==1.zip" as a local sdist and run its code. */
    PROCESS_ADD(pip, "--ignore-requires-python", "--",
                str_format("%s(==%s)", spec->name, spec->version));
}

/* Overrides settings meant for installs, which here would reject the download or add packages. */
static void lift_install_settings(Process *pip) {
    static const char *const settings[] = {"PIP_REQUIRE_VIRTUALENV=0", "PIP_REQUIRE_HASHES=0",
                                           "PIP_CONSTRAINT=/dev/null", "PIP_REQUIREMENT=/dev/null"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        VEC_PUSH(&pip->environment, str_intern(settings[i]));
}

/* The pip that installed this program, for an environment that is not activated. */
static Str pip_beside_program(void) {
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    return path_join(program ? path_dirname(program) : "/usr/bin", "pip");
}

/* Downloads `wheel`, or pip's own choice if NULL. If `spec` has no version, lists versions
 * instead. */
static Error *run_pip(Process *pip, const ReleaseSpec *spec, const Wheel *wheel, Str scratch) {
    const char *const programs[] = {"pip", "pip3", "python3", pip_beside_program()};
    const char *too_old = NULL;
    for (size_t i = 0; i < COUNT_OF(programs) && !is_missing; i++) {
        process_free(pip);
        PROCESS_ADD(pip, programs[i]);
        if (starts_with(programs[i], "python")) {
            PROCESS_ADD(pip, "-m", "pip");
            pip->folder = scratch; /* "-m" would prefer a pip.py in the working folder */
        }
        lift_install_settings(pip);
        PROCESS_ADD(pip, "--no-cache-dir", "--no-input", "--no-color",
                    "--disable-pip-version-check", "--log", path_join(scratch, "log"));
        if (spec->version)
            ask_for_download(pip, spec, wheel, scratch);
        else
            PROCESS_ADD(pip, "index", "versions", "--pre", "--ignore-requires-python", "--",
                        spec->name);
        TRY(client_run(pip, spec, scratch));
        const char *errors = text_string(&pip->errors);
        if (strstr(errors, "unknown command \"index\"") || strstr(errors, "no such option: --"))
            too_old = too_old ? too_old : programs[i];
        else if (pip->status != PROCESS_NOT_FOUND && !strstr(errors, "No module named pip") &&
                 !strstr(errors, "No module named 'pip'"))
            return NULL;
    }
    if (too_old)
        return error_coded(ERROR_SYSTEM, "pip 21.2 or newer is needed, and is not installed as %s",
                           too_old);
    is_missing = true;
    return error_coded(ERROR_SYSTEM, "pip is not installed");
}

/* The log line that reports a network failure, or NULL. A 404 is not one: the index was reached. */
static Str network_failure(const char *log) {
    static const char *const page_failed[] = {"Could not fetch URL", NULL};
    static const char *const download_failed[] = {
        "Max retries exceeded", "Read timed out",        "Connection broken",
        "HTTP error 5",         "HTTP error 401",        "HTTP error 403",
        "HTTP error 429",       "not enough bytes were", NULL};
    for (const char *at = log; (at = strstr(at, page_failed[0])); at++) {
        Str line = tool_find_line(at, page_failed);
        if (!strstr(line, ": 404 "))
            return line;
    }
    return tool_find_line(log, download_failed);
}

static bool found_no_candidate(const Process *pip) {
    return strstr(text_string(&pip->errors), "No matching distribution");
}

static Error *pip_failed(const Process *pip) {
    const char *errors = text_string(&pip->errors);
    bool is_damaged = strstr(errors, "DO NOT MATCH THE HASHES") != NULL;
    return error_coded(is_damaged ? ERROR_NETWORK : tool_failure_code(errors), "pip failed: %s",
                       tool_quote(errors));
}

/* The name of the file that ends in `extension` on this line, without that; NULL if none does. */
static Str logged_stem(const char *line, const char *extension) {
    const char *end = strstr(line, extension), *start = end;
    while (start && start > line && !strchr("/ ", start[-1]))
        start--;
    return end ? str_intern_n(start, (size_t)(end - start)) : NULL;
}

static void read_link(const char *line, Str name, bool is_yanked, WheelIndex *index) {
    Str stem = logged_stem(line, ".whl");
    Wheel wheel;
    if (stem && wheel_parse(stem, &wheel) && wheel.name == name) {
        wheel.is_native = strstr(line, "Found link ") != NULL;
        wheel.is_yanked = is_yanked;
        VEC_PUSH(&index->wheels, wheel);
    }
    stem = logged_stem(line, ".tar.gz");
    const char *dash = stem ? strrchr(stem, '-') : NULL;
    if (dash && pypi_normal_name(str_intern_n(stem, (size_t)(dash - stem))) == name)
        VEC_PUSH(&index->sources, str_intern(dash + 1));
}

/* The log names the wheels of every Python and platform, and the versions that pip would take. */
static void read_log(Text *log, Str name, WheelIndex *index) {
    static const char heading[] = "Available versions: ";
    char *available = NULL;
    bool is_yanked = false; /* pip logs a yanked link after the reason, which may span lines */
    for (char *rest = log->bytes, *line; (line = strsep(&rest, "\n"));) {
        char *found = strstr(line, heading);
        is_yanked |= strstr(line, "yanked for reason") != NULL;
        if (found)
            available = found + strlen(heading);
        else
            read_link(line, name, is_yanked, index);
        is_yanked &= !strstr(line, " (from ");
    }
    for (const char *version; (version = strsep(&available, ", "));)
        if (*version)
            VEC_PUSH(&index->versions, str_intern(version));
}

/* Reads the log of a run that succeeded or found no candidate. Any other run is an error. */
static Error *read_outcome(const Process *pip, Str name, Str scratch, WheelIndex *index) {
    AUTO(text_free) Text log = {0};
    Str path = path_join(scratch, "log");
    Error *unread = file_read(path, &log);
    unlink(path); /* the next run would append to it */
    Str failure = network_failure(text_string(&log));
    if (failure && pip->status != 0)
        return error_coded(ERROR_NETWORK, "cannot reach the package index: %s",
                           tool_quote(failure));
    if (pip->status != 0 && !found_no_candidate(pip))
        return pip_failed(pip);
    read_log(&log, name, index);
    return unread;
}

Error *pip_list(Str name, Str scratch, WheelIndex *index) {
    AUTO(process_free) Process pip = {0};
    TRY(run_pip(&pip, &(ReleaseSpec){.name = name}, NULL, scratch));
    return read_outcome(&pip, name, scratch, index);
}

Error *pip_download(const ReleaseSpec *spec, const Wheel *wheel, Str scratch, WheelIndex *index,
                    Str *path) {
    AUTO(process_free) Process pip = {0};
    TRY(run_pip(&pip, spec, wheel, scratch));
    if (pip.status != 0) {
        TRY(read_outcome(&pip, spec->name, scratch, index));
        return wheel ? pip_failed(&pip) : NULL;
    }
    *path = client_find_file(path_join(scratch, "wheel"), ".whl");
    return *path ? NULL : error_new("pip succeeded but left no wheel");
}
