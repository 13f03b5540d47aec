#include "analyzer/input/registry/client.h"

#include "analyzer/input/credentials.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

enum { QUOTED_LINES = 6, VERSIONS_EACH_SIDE = 4 };

typedef struct Progress {
    const ReleaseSpec *spec;
    Str scratch;
} Progress;

Str target_architecture(BuildTarget target) {
    if (target.architecture)
        return target.architecture;
    struct utsname system;
    return str_intern(uname(&system) == 0 ? system.machine : "unknown");
}

/* Breadth first, and not into what a client has extracted. */
static void list_files(Str folder, StrVec *files) {
    AUTO_VEC StrVec folders = {0};
    VEC_PUSH(&folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        AUTO_VEC StrVec names = {0};
        if (!folder_list(folders.items[i], &names) || str_vec_contains(&names, str_intern("info")))
            continue;
        FOR_EACH (name, names) {
            Str path = path_join(folders.items[i], *name);
            struct stat status;
            if (lstat(path, &status) != 0)
                continue;
            StrVec *list = S_ISDIR(status.st_mode) ? &folders : files;
            VEC_PUSH(list, path);
        }
    }
}

Str client_find_file(Str folder, const char *ending) {
    AUTO_VEC StrVec files = {0};
    list_files(folder, &files);
    FOR_EACH (file, files)
        if (ends_with(*file, ending))
            return *file;
    return NULL;
}

/* The clients report no progress to a pipe, but the largest file that they wrote tells it. */
static void show_progress(const void *context) {
    const Progress *progress = context;
    if (!progress->spec->version) {
        console_progress("listing the versions of %s", progress->spec->name);
        return;
    }
    AUTO_VEC StrVec files = {0};
    list_files(progress->scratch, &files);
    off_t largest = 0;
    struct stat status;
    FOR_EACH (file, files)
        if (lstat(*file, &status) == 0 && status.st_size > largest)
            largest = status.st_size;
    console_progress("fetching %s %s: %.1f MB", progress->spec->name, progress->spec->version,
                     (double)largest / 1e6);
}

void client_speak_english(Process *client) {
    VEC_PUSH(&client->environment, str_intern("LANGUAGE=C"));
}

static bool mentions(const Process *client, const char *phrase) {
    return strstr(text_string(&client->errors), phrase) ||
           (client->status && strstr(text_string(&client->output), phrase));
}

/* Even a success may be partial: pip carries on when its log, which we read, is cut short. */
Error *client_check_room(const Process *client, Str folder) {
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (mentions(client, strerror(causes[i])) ||
            mentions(client, str_format("\"errno\": %d,", causes[i])))
            return error_new("no room for the download in %s: %s", folder, strerror(causes[i]));
    return NULL;
}

Error *client_check_survived(const Process *client) {
    int signal = client->status - 128;
    if (signal <= 0 || signal >= SIGRTMIN)
        return NULL;
    return error_new("%s was ended by a signal (%s)", client->arguments.items[0],
                     strsignal(signal));
}

Error *client_run(Process *client, const ReleaseSpec *spec, Str scratch) {
    Progress progress = {spec, scratch};
    VEC_PUSH(&client->environment, str_format("TMPDIR=%s", scratch));
    client_speak_english(client);
    client->on_wait = show_progress;
    client->context = &progress;
    Error *error = process_run(client);
    client->context = NULL;
    console_progress_clear();
    TRY(error);
    TRY(client_check_room(client, path_dirname(scratch)));
    return client_check_survived(client);
}

Str client_find_line(const char *text, const char *const *phrases) {
    for (; *phrases; phrases++) {
        const char *found = strstr(text, *phrases);
        if (found)
            return str_before(found, "\n");
    }
    return NULL;
}

Str client_quote(const char *message) {
    const char *end = message + strlen(message);
    while (end > message && strchr(" \r\n", end[-1]))
        end--;
    const char *start = end;
    for (int lines = 0; start > message; start--)
        if (start[-1] == '\n' && ++lines == QUOTED_LINES)
            break;
    return credentials_drop_loosely(str_intern_n(start, (size_t)(end - start)));
}

static int compare_versions(const void *left, const void *right) {
    return strverscmp(*(const Str *)left, *(const Str *)right);
}

Error *no_such_version(const ReleaseSpec *spec, StrVec *versions) {
    if (!versions->count)
        return error_new("the registry has no package %s for this platform", spec->name);
    str_sort_unique(versions);
    VEC_SORT(versions, compare_versions);
    size_t place = 0;
    while (place < versions->count && strverscmp(versions->items[place], spec->version) < 0)
        place++;
    AUTO(text_free) Text nearest = {0};
    for (size_t i = place > VERSIONS_EACH_SIDE ? place - VERSIONS_EACH_SIDE : 0;
         i < versions->count && i < place + VERSIONS_EACH_SIDE; i++)
        text_printf(&nearest, "%s%s", nearest.length ? ", " : "", versions->items[i]);
    return error_new("version %s does not exist for this platform; the nearest are %s",
                     spec->version, text_string(&nearest));
}
