/*
 * What pip, uv, conda and git print. No program is started: the first part names a job, and each
 * of the others is what the next program prints, with "|" for each NUL. A "!" first makes it fail.
 */
#include "packages/git/export.h"
#include "packages/git/latest.h"
#include "packages/git/tags.h"
#include "packages/registry/conda.h"
#include "packages/registry/pip.h"
#include "packages/registry/uv.h"
#include "packages/stack/root.h"
#include "signatures/versions/version.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

Error *__wrap_process_run(Process *process);

static Parts answers;

Error *__wrap_process_run(Process *process) {
    AUTO(text_free) Text answer = parts_next(&answers);
    process->status = *answer.bytes == '!';
    for (size_t i = (size_t)process->status; i < answer.length; i++) {
        text_add_n(&process->output, answer.bytes[i] == '|' ? "" : answer.bytes + i, 1);
        /* uv's log names files to read, and these must be the target's own. */
        if (ends_with(process->output.bytes, "file://"))
            text_printf(&process->output, "%s/", fuzz_folder());
    }
    text_add_n(&process->errors, text_string(&process->output), process->output.length);
    if (str_vec_contains(&process->arguments, str_intern("--log")))
        fuzz_file(&process->output, FILE_HEADER, "log");
    return NULL;
}

/* A version becomes part of an argument for the client. */
static void check_wheels(const WheelIndex *index, Str name) {
    FOR_EACH (wheel, index->wheels)
        REQUIRE(wheel->name == name && *wheel->version && wheel->python && wheel->platform);
}

static void ask_pip(void) {
    /* That would be remembered for all later runs. */
    if (memmem(answers.at, (size_t)(answers.end - answers.at), "No module", strlen("No module")))
        return;
    AUTO(wheel_index_free) WheelIndex index = {0};
    ReleaseSpec spec = {.name = str_intern("demo-lib"), .version = str_intern("1.0")};
    if (pip_list(spec.name, fuzz_folder(), &index))
        return;
    check_wheels(&index, spec.name);
    AUTO(wheel_index_free) WheelIndex seen = {0};
    const Wheel *wheel = wheels_choose(&index.wheels, spec.version, spec.target);
    (void)!pip_download(&spec, wheel, fuzz_folder(), &seen, &(Str){0});
}

static void ask_uv(void) {
    AUTO(wheel_index_free) WheelIndex index = {0};
    ReleaseSpec spec = {.name = str_intern("demo-lib"), .version = str_intern("1.0")};
    fuzz_file(&(Text){0}, FILE_HEADER, "uv/archive/demo_lib-1.0.dist-info/WHEEL");
    if (uv_list(spec.name, fuzz_folder(), &index))
        return;
    check_wheels(&index, spec.name);
    AUTO(wheel_index_free) WheelIndex seen = {0};
    Str path = NULL;
    const Wheel *wheel = wheels_choose(&index.wheels, spec.version, spec.target);
    if (uv_download(&spec, wheel, fuzz_folder(), &seen, &path) || !path)
        return;
    REQUIRE(path_dirname(path) == fuzz_folder());
    file_remove_tree(path);
}

static void ask_conda(void) {
    /* A search is remembered by its architecture. */
    static size_t runs;
    ReleaseSpec spec = {.name = str_intern("demo"),
                        .version = str_intern("1.0"),
                        .target = {.architecture = str_format("%zu", runs++)}};
    AUTO_VEC ListedVersions listing = {0};
    AUTO_VEC BuildOffers offers = {0};
    if (conda_list(&spec, &listing))
        return;
    require_success(conda_offers(&spec, &offers));
    FOR_EACH (offer, offers)
        REQUIRE(starts_with(offer->input, "conda:demo=1.0") && !strpbrk(offer->input, " \n/[*"));
    (void)!conda_fetch(&spec, fuzz_folder(), &(Download){0});
}

static void ask_for_tags(void) {
    AUTO_VEC GitRevisionVec tags = {0};
    if (tags_list(&(Repository){.folder = fuzz_folder(), .name = str_intern("demo")}, &tags))
        return;
    for (size_t i = 1; i < tags.count; i++)
        REQUIRE(version_compare(tags.items[i - 1].version, tags.items[i].version) < 0);
    (void)!git_followed_release(fuzz_folder(), &(GitRevision){0});
}

static void ask_for_commits(void) {
    AUTO_VEC GitRevisionVec commits = {0};
    if (!git_list_commits(fuzz_folder(), str_intern("a..b"), (StrList){0}, &commits))
        FOR_EACH (commit, commits)
            REQUIRE(commit->version && commit->commit);
}

static void export(void) {
    Str folder = path_join(root_follow(NULL, fuzz_folder()), "export");
    Str root = path_join(folder, "tree");
    AUTO(inventory_free) Inventory inventory = {.commit = {.id = str_intern("c"), .root = root}};
    AUTO_VEC StrVec files = {0};
    if (!export_commit(&(Repository){.folder = fuzz_folder()},
                       &(InputOptions){.evidence = EVIDENCE_ALL}, &inventory))
        root_list_files(root, root, &files);
    FOR_EACH (file, files) {
        Str real = root_follow(NULL, *file);
        REQUIRE(!real || real == root || path_below(real, root));
    }
    file_remove_tree(folder);
}

void fuzz(const char *bytes, size_t size) {
    static const struct {
        const char *name;
        void (*run)(void);
    } jobs[] = {{"pip\n", ask_pip},       {"uv\n", ask_uv},     {"conda\n", ask_conda},
                {"tags\n", ask_for_tags}, {"export\n", export}, {"commits\n", ask_for_commits}};
    answers = (Parts){bytes, bytes + size};
    AUTO(text_free) Text name = parts_next(&answers);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (str_equal(name.bytes, jobs[i].name))
            jobs[i].run();
}
