/* uv has no command to list or to download. Both use "uv pip install" with a cache of our own and
 * with building turned off, which unpacks a wheel and runs nothing of it. A listing collects the
 * file names that uv saw. A download packs the wheel again from that cache, where it lies as it was
 * published. */
#include "packages/registry/uv.h"

#include "packages/archive/zip_writer.h"
#include "packages/registry/client.h"
#include "packages/url.h"
#include "signatures/versions/package_name.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

static Str own_cache(Str scratch) {
    return path_join(scratch, "uv");
}

static void start_command(Process *uv, Str scratch) {
    /* Names alone unset what is meant for installs. */
    static const char *const settings[] = {
        "UV_CONSTRAINT",
        "UV_OVERRIDE",
        "UV_EXCLUDE",
        "UV_REQUIRE_HASHES",
        "UV_NO_BINARY",
        "UV_NO_CACHE",
        "UV_COMPILE_BYTECODE",
        "UV_PYTHON",
        "UV_LINK_MODE",
        "UV_NO_WRAP=1",
        "RUST_LOG=uv_resolver=trace,uv_client::flat_index=debug,uv_resolver::flat_index=debug"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        VEC_PUSH(&uv->environment, str_intern(settings[i]));
    PROCESS_ADD(uv, "uv", "pip", "install", "--no-deps", "--only-binary=:all:", "--color=never",
                "--no-compile-bytecode", "--no-require-hashes", "--no-python-downloads",
                "--cache-dir", own_cache(scratch), "--target", path_join(scratch, "target"));
    /* uv would otherwise start the Python of a .venv in the working folder, which may be an input.
     */
    Str python = client_on_path("python3");
    PROCESS_ADD(uv, python ? str_format("--python=%s", python) : "--system");
}

/* What uv printed from its error on, without the log. */
static const char *failure_text(const Process *uv) {
    const char *errors = text_string(&uv->errors), *start = errors;
    for (const char *line = errors; *line; line += strcspn(line, "\n"), line += *line == '\n')
        if (starts_with(line, "error: ") || starts_with(line, "  × "))
            start = line;
    return start;
}

/* A run that finds no candidate is no error. */
static Error *run_uv(Process *uv, const ReleaseSpec *spec, Str scratch) {
    static const char *const network_phrases[] = {
        "Failed to fetch", "error sending request", "could not be queried",
        "returned a 403",  "HTTP status",           "network timeout",
        "Hash mismatch",   "network was disabled",  NULL};
    TRY(client_run(uv, spec, scratch));
    const char *failure = failure_text(uv);
    if (uv->status == PROCESS_NOT_FOUND)
        return error_coded(ERROR_SYSTEM,
                           "pip is not installed, nor is uv (on Debian: apt install python3-pip)");
    if (uv->status != 0 && tool_find_line(failure, network_phrases))
        return error_coded(ERROR_NETWORK, "cannot reach the package index: %s",
                           tool_quote(failure));
    /* Only the unpacked wheel is needed, so a flaw such as a missing RECORD does not matter. */
    if (strstr(failure, "Failed to install"))
        uv->status = 0;
    if (uv->status == 0 || strstr(failure, "No solution found"))
        return NULL;
    return error_coded(strstr(failure, "interpreter") ? ERROR_SYSTEM : tool_failure_code(failure),
                       "uv failed: %s", tool_quote(failure));
}

/* The text between `label` and the next of `stops`; NULL if `text` lacks the label. */
static Str text_after(const char *text, const char *label, const char *stops) {
    const char *found = strstr(text, label);
    return found ? str_before(found + strlen(label), stops) : NULL;
}

/* uv's log names the folders of find-links, but not their files. */
static void scan_local_folders(const char *log, Str name, WheelIndex *index) {
    static const char label[] = "entry: file://";
    for (const char *at = log; (at = strstr(at, label)); at++) {
        AUTO_VEC StrVec files = {0};
        AUTO(text_free) Text page = {0};
        Str path = url_decoded(text_after(at, label, "\n"));
        if (!folder_list(path, &files) && file_is_regular(path) && !file_read(path, &page))
            wheel_index_scan(index, name, page.bytes, page.length, false);
        FOR_EACH (file, files)
            wheel_index_scan(index, name, *file, str_length(*file), false);
    }
}

/* An index's page is cached under the package's name, with nothing between its strings. */
static void scan_cache(Str scratch, Str name, WheelIndex *index) {
    AUTO_VEC StrVec files = {0};
    client_list_files(own_cache(scratch), &files);
    FOR_EACH (file, files) {
        AUTO(text_free) Text page = {0};
        if (file_is_regular(*file) && !file_read(*file, &page))
            wheel_index_scan(index, name, page.bytes, page.length, path_stem(*file) == name);
    }
}

static void mark_native(const char *log, WheelIndex *index) {
    Str minor = text_after(log, "installed Python version: 3.", ".\n");
    BuildTarget here = {.python = minor ? str_format("3%s", minor) : NULL};
    FOR_EACH (wheel, index->wheels)
        wheel->is_native = minor && wheel_fits(wheel, here) && wheel_is_ordinary(wheel);
}

/* With a date before every upload, uv names each file as it leaves it out. Older ones do not, and
 * an index may forbid caching, so both places are read. */
Error *uv_list(Str name, Str scratch, WheelIndex *index) {
    AUTO(process_free) Process uv = {0};
    start_command(&uv, scratch);
    PROCESS_ADD(&uv, "--dry-run", "--prerelease=allow", "--exclude-newer=1990-01-01T00:00:00Z",
                "--", str_format("%s(>=0.dev0)", name));
    TRY(run_uv(&uv, &(ReleaseSpec){.name = name}, scratch));
    const char *log = text_string(&uv.errors);
    wheel_index_scan(index, name, log, uv.errors.length, false);
    scan_cache(scratch, name, index);
    scan_local_folders(log, name, index);
    mark_native(log, index);
    FOR_EACH (version, index->sources)
        VEC_PUSH(&index->versions, *version);
    return NULL;
}

/* uv takes no tags, but a Python and a platform that fit them. The highest versions meet any
 * lower bound that the wheel has. */
static void ask_for_tags(Process *uv, const Wheel *wheel) {
    const char *digits = wheel->python + strcspn(wheel->python, "0123456789");
    bool is_for_one =
        !starts_with(wheel->python, "py") && !str_equal(wheel->abi, "abi3") && *digits;
    PROCESS_ADD(uv, "--python-version",
                is_for_one ? str_format("%c.%s.99", *digits, digits + 1) : "3.99");
    if (str_equal(wheel->platform, "any"))
        return;
    const char *processor = ends_with(wheel->platform, "x86_64")     ? "x86_64"
                            : starts_with(wheel->platform, "macosx") ? "aarch64"
                            : strchr(wheel->platform, '_') ? strrchr(wheel->platform, '_') + 1
                                                           : wheel->platform;
    const char *system = starts_with(wheel->platform, "macosx") ? "apple-darwin"
                         : starts_with(wheel->platform, "musl") ? "unknown-linux-musl"
                                                                : "manylinux_2_40";
    PROCESS_ADD(uv, str_format("--python-platform=%s-%s", processor, system));
    VEC_PUSH(&uv->environment, str_intern("MACOSX_DEPLOYMENT_TARGET=99.0"));
}

/* The shallowest is the wheel's own; deeper ones belong to what it bundles. */
static Str find_unpacked(Str scratch) {
    AUTO_VEC StrVec files = {0};
    client_list_files(own_cache(scratch), &files);
    FOR_EACH (file, files)
        if (ends_with(*file, ".dist-info/WHEEL"))
            return path_dirname(path_dirname(*file));
    return NULL;
}

static Error *pack_wheel(const Process *uv, const ReleaseSpec *spec, Str scratch, Str *path) {
    Str line = text_after(text_string(&uv->errors), "Selecting: ", "\n");
    Str file = line ? text_after(line, " (", ")") : NULL, root = find_unpacked(scratch);
    Wheel wheel;
    if (!root || !file || strchr(file, '/') || !ends_with(file, ".whl") ||
        !wheel_parse(file, &wheel))
        return error_coded(ERROR_SYSTEM, "uv succeeded but left no wheel");
    if (!wheels_choose(&(WheelVec){&wheel, 1, 1}, spec->version, spec->target))
        return error_new("uv took %s instead; does the project override it?", file);
    AUTO_VEC StrVec files = {0};
    client_list_files(root, &files);
    *path = path_join(scratch, file);
    return zip_write(*path, root, LIST_OF(files));
}

Error *uv_download(const ReleaseSpec *spec, const Wheel *wheel, Str scratch, WheelIndex *index,
                   Str *path) {
    AUTO(process_free) Process uv = {0};
    start_command(&uv, scratch);
    if (wheel)
        ask_for_tags(&uv, wheel);
    PROCESS_ADD(&uv, "--", str_format("%s(==%s)", spec->name, spec->version));
    TRY(run_uv(&uv, spec, scratch));
    if (uv.status == 0)
        return pack_wheel(&uv, spec, scratch, path);
    return wheel ? error_new("uv failed: %s", tool_quote(failure_text(&uv)))
                 : uv_list(spec->name, scratch, index);
}
