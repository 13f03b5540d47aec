#include "packages/git/latest.h"

#include "packages/git/tags.h"
#include "signatures/versions/version.h"
#include "support/console.h"
#include "support/map.h"

#include <string.h>

typedef struct History {
    Repository repository;
    Str head;
    GitRevisionVec tags;                 /* oldest version first */
    Map ancestors, descendants, further; /* sets of tag names; see read_history */
} History;

static void history_free(History *history) {
    VEC_FREE(&history->tags);
    map_free(&history->ancestors);
    map_free(&history->descendants);
    map_free(&history->further);
}

static Error *select_tags(const History *history, const char *relation, Str commit, Map *names) {
    AUTO(process_free) Process git = git_command(&history->repository);
    PROCESS_ADD(&git, "for-each-ref", "--format=%(refname:strip=2)", relation, commit, "refs/tags");
    TRY(git_run(&git));
    for (char *rest = git.output.bytes, *line; (line = strsep(&rest, "\n")) && *line;)
        map_add(names, str_intern(line));
    return NULL;
}

/* The oldest commit of the default branch that HEAD lacks; NULL if there is none. */
static Str first_commit_ahead(const History *history) {
    static const char *const branches[] = {"HEAD", "main", "master", "trunk", "develop"};
    const Repository *repository = &history->repository;
    for (size_t i = 0; i < COUNT_OF(branches); i++) {
        Str tip =
            repository_find_commit(repository, str_format("refs/remotes/origin/%s", branches[i]));
        tip = tip ? tip
                  : repository_find_commit(repository, str_format("refs/heads/%s", branches[i]));
        if (tip)
            return GIT_ANSWER(repository, "rev-list", "--first-parent", "--reverse", tip, "--not",
                              history->head, "--");
    }
    return NULL;
}

/* By the graph alone, a release branch looks from the default branch as that looks from a
 * maintenance branch. So `further` has the tags that follow the default branch beyond HEAD. */
static Error *read_history(History *history) {
    TRY(select_tags(history, "--merged", history->head, &history->ancestors));
    TRY(select_tags(history, "--contains", history->head, &history->descendants));
    Str ahead = first_commit_ahead(history);
    return ahead ? select_tags(history, "--contains", ahead, &history->further) : NULL;
}

static Str fork_of(const History *history, Str left, Str right) {
    return GIT_ANSWER(&history->repository, "merge-base", left, right);
}

/* Some projects release by merging into a branch that holds only releases. */
static bool merges_an_ancestor(const History *history, const GitRevision *tag) {
    Str merged = repository_find_commit(&history->repository, str_format("%s^2", tag->commit));
    return merged && fork_of(history, merged, history->head) == merged;
}

static bool forked_after(const History *history, const GitRevision *tag, const GitRevision *base) {
    if (map_has(&history->descendants, tag->ref) ||
        (map_has(&history->further, tag->ref) && !merges_an_ancestor(history, tag)))
        return false;
    Str fork = fork_of(history, tag->commit, history->head);
    return fork && (!base || fork_of(history, fork, base->commit) != fork);
}

/* Looks only at the tags before `end`. */
static const GitRevision *find_followed(const History *history, const GitRevision *end) {
    const GitRevision *base = NULL;
    FOR_EACH (tag, history->tags)
        if (tag < end && tag->commit != history->head && map_has(&history->ancestors, tag->ref))
            base = tag;
    for (const GitRevision *tag = end; tag != history->tags.items && --tag != base;)
        if (forked_after(history, tag, base))
            return tag;
    return base;
}

Error *git_followed_release(Str top, GitRevision *release) {
    AUTO(history_free) History history = {0};
    AUTO_VEC GitRevisionVec all = {0};
    TRY(repository_open_folder(top, &history.repository));
    TRY(tags_list(&history.repository, &all));
    history.head = repository_find_commit(&history.repository, "HEAD");
    FOR_EACH (tag, all)
        if (history.head && !version_is_prerelease(tag->version))
            VEC_PUSH(&history.tags, *tag);
    const GitRevision *own = NULL, *followed = NULL;
    FOR_EACH (tag, history.tags)
        own = tag->commit == history.head ? tag : own;
    AUTO_VEC StrVec edited = {0};
    if (own)
        TRY(work_tree_changes(top, history.head, &edited));
    if (own && edited.count) {
        console_note("the baseline is HEAD's own tag %s, as %s has uncommitted edits", own->ref,
                     edited.items[0]);
        *release = *own;
        return NULL;
    }
    /* Even with a tag in sight, that of a release branch may not have been fetched. */
    if (str_equal(GIT_ANSWER(&history.repository, "rev-parse", "--is-shallow-repository"), "true"))
        return error_new("a shallow clone cannot tell which release this commit follows; run "
                         "'git fetch --unshallow --tags', or name the tag");
    if (!history.tags.count)
        return error_new("there is no release; tag one, or run 'git fetch --tags'");
    TRY(read_history(&history));
    followed = find_followed(&history, own ? own : history.tags.items + history.tags.count);
    if (!followed && !own)
        return error_new("this commit follows no release; name a tag or commit instead");
    if (!followed)
        console_note(
            "warning: no release precedes %s, which is HEAD, so it is compared with itself",
            own->ref);
    *release = followed ? *followed : *own;
    return NULL;
}
