/* pip downloads only wheels that fit the Python that runs it, and has no command to list the
 * others, but its log names every wheel that it skipped. If the first attempt finds nothing, a
 * second asks for the best skipped wheel by its tags. pip verifies the index's hash itself. */
#include "packages/registry/pypi.h"

#include "packages/metadata.h"
#include "packages/registry/client.h"
#include "support/file.h"
#include "support/map.h"
#include "support/path.h"

#include <string.h>

/* Parsed from NAME-VERSION[-BUILD]-PYTHON-ABI-PLATFORM.whl. Of a tag set, only the first is
 * kept. */
typedef struct Wheel {
    Str name, version, python, abi, platform;
} Wheel;

typedef VEC(Wheel) WheelVec;

static Str first_tag(const char *tags) {
    return str_before(tags, ".");
}

static Str decode(const char *text, const char *escape, char meaning) {
    const char *found = strcasestr(text, escape);
    return found
               ? str_format("%.*s%c%s", (int)(found - text), text, meaning, found + strlen(escape))
               : str_intern(text);
}

/* URLs percent-encode the '!' of an epoch and the '+' of a local version. */
static Str decode_version(const char *version) {
    return decode(decode(version, "%21", '!'), "%2B", '+');
}

static bool parse_wheel_name(const char *file_name, Wheel *wheel) {
    AUTO(text_free) Text copy = {0};
    text_add(&copy, file_name);
    const char *parts[6];
    size_t count = 0;
    char *rest = copy.bytes;
    while (rest && count < COUNT_OF(parts))
        parts[count++] = strsep(&rest, "-");
    if (rest || count < 5)
        return false;
    *wheel =
        (Wheel){pypi_normal_name(parts[0]), decode_version(parts[1]), first_tag(parts[count - 3]),
                first_tag(parts[count - 2]), first_tag(parts[count - 1])};
    return true;
}

static bool fits_python(const Wheel *wheel, Str python) {
    if (!python || starts_with(wheel->python, "py"))
        return true;
    int order = strverscmp(wheel->python, str_format("cp%s", python));
    return order == 0 || (order < 0 && str_equal(wheel->abi, "abi3"));
}

static bool fits_target(const Wheel *wheel, const ReleaseSpec *spec) {
    return fits_python(wheel, spec->target.python) &&
           (str_equal(wheel->platform, "any") ||
            (strstr(wheel->platform, "linux") &&
             ends_with(wheel->platform, target_architecture(spec->target))));
}

static void find_logged_wheels(const char *log, const ReleaseSpec *spec, WheelVec *wheels) {
    for (const char *end = log; (end = strstr(end, ".whl")); end++) {
        const char *start = end;
        while (start > log && !strchr("/ \n", start[-1]))
            start--;
        Wheel wheel;
        if (parse_wheel_name(str_intern_n(start, (size_t)(end - start)), &wheel) &&
            wheel.name == spec->name && fits_target(&wheel, spec))
            VEC_PUSH(wheels, wheel);
    }
}

/* Normalises a version for "==" matching, in which 2.0 matches 2.0.0 and 2.0.0+cpu. */
static Str comparable_version(const char *version, bool keep_local) {
    size_t length = strcspn(version, "+");
    const char *local = keep_local ? version + length : "";
    while (length > 2 && starts_with(version + length - 2, ".0"))
        length -= 2;
    return str_format("%.*s%s", (int)length, version, local);
}

/* glibc before musl, CPython before others, the usual ABI before free-threaded, then the newest. */
static bool is_better(const Wheel *wheel, const Wheel *other) {
    int order = starts_with(other->platform, "musl") - starts_with(wheel->platform, "musl");
    if (!order)
        order = starts_with(wheel->python, "cp") - starts_with(other->python, "cp");
    if (!order)
        order = ends_with(other->abi, "t") - ends_with(wheel->abi, "t");
    return (order ? order : strverscmp(wheel->python, other->python)) > 0;
}

static const Wheel *best_wheel(const WheelVec *wheels, Str version) {
    bool local = strchr(version, '+');
    const Wheel *best = NULL;
    FOR_EACH (wheel, *wheels)
        if (comparable_version(wheel->version, local) == comparable_version(version, local) &&
            (!best || is_better(wheel, best)))
            best = wheel;
    return best;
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

/* Downloads `wheel`, or pip's own choice if NULL. If `spec` has no version, lists versions
 * instead. */
static Error *run_pip(Process *pip, const ReleaseSpec *spec, const Wheel *wheel, Str scratch) {
    static const char *const programs[] = {"pip", "pip3", "python3"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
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
            return error_coded(ERROR_SYSTEM,
                               "pip 21.2 or newer is needed, and is not installed as %s",
                               programs[i]);
        if (pip->status != PROCESS_NOT_FOUND && !strstr(errors, "No module named pip") &&
            !strstr(errors, "No module named 'pip'"))
            return NULL;
    }
    return error_coded(ERROR_SYSTEM, "pip is not installed (on Debian: apt install python3-pip)");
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

static Error *explain_failure(const Process *pip, const ReleaseSpec *spec, const char *log,
                              const WheelVec *wheels) {
    Str failure = network_failure(log);
    if (failure)
        return error_coded(ERROR_NETWORK, "cannot reach the package index: %s",
                           tool_quote(failure));
    if (!found_no_candidate(pip) || best_wheel(wheels, spec->version))
        return pip_failed(pip);
    if (strstr(log, str_format("-%s.tar.gz", spec->version)))
        return error_new("version %s has no wheel for this platform, and source packages are not "
                         "fetched because pip would run their code",
                         spec->version);
    AUTO_VEC StrVec versions = {0};
    FOR_EACH (wheel, *wheels)
        VEC_PUSH(&versions, wheel->version);
    return no_such_version(spec, &versions);
}

static Error *retry_for_other_python(Process *pip, const ReleaseSpec *spec, Str scratch) {
    AUTO(text_free) Text log = {0};
    AUTO_VEC WheelVec wheels = {0};
    if (file_read(path_join(scratch, "log"), &log))
        return explain_failure(pip, spec, "", &wheels);
    find_logged_wheels(text_string(&log), spec, &wheels);
    const Wheel *wheel = best_wheel(&wheels, spec->version);
    if (wheel && found_no_candidate(pip)) {
        TRY(run_pip(pip, spec, wheel, scratch));
        text_truncate(&log, 0);
        TRY(file_read(path_join(scratch, "log"), &log));
    }
    return pip->status == 0 ? NULL : explain_failure(pip, spec, text_string(&log), &wheels);
}

/* The log names the wheels of every Python and platform, and the versions that pip would take. */
static Error *read_index(const ReleaseSpec *spec, Str scratch, Text *log) {
    AUTO(process_free) Process pip = {0};
    TRY(run_pip(&pip, &(ReleaseSpec){.name = spec->name}, NULL, scratch));
    Error *unread = file_read(path_join(scratch, "log"), log);
    Str failure = network_failure(text_string(log));
    if (failure && pip.status != 0)
        return error_coded(ERROR_NETWORK, "cannot reach the package index: %s",
                           tool_quote(failure));
    if (pip.status != 0 && !found_no_candidate(&pip))
        return pip_failed(&pip);
    return unread;
}

static Error *download_for_target(Process *pip, const ReleaseSpec *spec, Str scratch) {
    AUTO(text_free) Text log = {0};
    AUTO_VEC WheelVec wheels = {0};
    TRY(read_index(spec, scratch, &log));
    find_logged_wheels(text_string(&log), spec, &wheels);
    const Wheel *wheel = best_wheel(&wheels, spec->version);
    return wheel ? run_pip(pip, spec, wheel, scratch)
                 : error_new("version %s has no wheel for this platform", spec->version);
}

static void add_listed(ListedVersions *listing, Map *seen, Str version, Str input) {
    if (map_add(seen, comparable_version(version, true)))
        VEC_PUSH(listing, (ListedVersion){.version = version, .input = input});
}

Error *pypi_list(const ReleaseSpec *spec, Str scratch, ListedVersions *listing) {
    static const char heading[] = "Available versions: ";
    AUTO(text_free) Text log = {0};
    AUTO_VEC WheelVec wheels = {0};
    AUTO(map_free) Map seen = {0};
    TRY(read_index(spec, scratch, &log));
    char *available = NULL;
    bool is_yanked = false; /* pip logs a yanked link after the reason, which may span lines */
    for (char *rest = log.bytes, *line; (line = strsep(&rest, "\n"));) {
        char *found = strstr(line, heading);
        is_yanked |= strstr(line, "yanked for reason") != NULL;
        if (found)
            available = found + strlen(heading);
        else if (!is_yanked)
            find_logged_wheels(line, spec, &wheels);
        is_yanked &= !strstr(line, " (from ");
    }
    FOR_EACH (wheel, wheels)
        add_listed(listing, &seen, wheel->version,
                   str_format("pypi:%s==%s", spec->name, wheel->version));
    for (const char *version; (version = strsep(&available, ", "));)
        if (*version)
            add_listed(listing, &seen, str_intern(version), NULL);
    return NULL;
}

Error *pypi_fetch(const ReleaseSpec *spec, Str scratch, Download *download) {
    AUTO(process_free) Process pip = {0};
    if (spec->target.architecture || spec->target.python)
        TRY(download_for_target(&pip, spec, scratch));
    else
        TRY(run_pip(&pip, spec, NULL, scratch));
    if (pip.status != 0)
        TRY(retry_for_other_python(&pip, spec, scratch));
    Str path = client_find_file(path_join(scratch, "wheel"), ".whl");
    Wheel wheel;
    if (!path || !parse_wheel_name(path_basename(path), &wheel))
        return error_new("pip succeeded but left no wheel");
    *download = (Download){path, wheel.version};
    return NULL;
}
