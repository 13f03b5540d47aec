/* A commit's version counts along its first-parent line, from the last release that branched off
 * that line before the commit. Unlike `git describe`, this also uses tags on release branches that
 * were never merged back, which many projects have. */
#include "packages/git/commits.h"

#include "packages/archive/unpack.h"
#include "packages/git/mirror.h"
#include "packages/git/tags.h"
#include "packages/inventory.h"
#include "signatures/model/entity.h"
#include "support/map.h"

#include <string.h>

typedef struct Line {
    GitRevisionVec commits; /* oldest first, without versions; a position is an index plus 1 */
    GitRevisionVec tags;
    Map reach; /* commit -> the highest position among itself and its ancestors */
} Line;

static void line_free(Line *line) {
    VEC_FREE(&line->commits);
    VEC_FREE(&line->tags);
    map_free(&line->reach);
}

static Error *read_first_parents(const Repository *repository, Str tip, Line *line) {
    AUTO(process_free) Process git = git_command(repository);
    PROCESS_ADD(&git, "rev-list", "--first-parent", "--reverse", "--format=%cs", tip, "--");
    TRY(git_run(&git));
    for (char *rest = git.output.bytes; rest && starts_with(rest, "commit ");) {
        Str commit = str_intern(strsep(&rest, "\n") + strlen("commit "));
        Str date = str_intern(strsep(&rest, "\n"));
        VEC_PUSH(&line->commits, (GitRevision){.ref = commit, .date = date, .commit = commit});
        *map_counter(&line->reach, commit) = line->commits.count;
    }
    return line->commits.count ? NULL : error_new("cannot list the history of %s", tip);
}

static Error *read_line(const Repository *repository, Str tip, Line *line) {
    TRY(tags_list(repository, &line->tags));
    TRY(read_first_parents(repository, tip, line));
    AUTO(process_free) Process git = git_command(repository);
    PROCESS_ADD(&git, "rev-list", "--parents", "--topo-order", "--reverse", "--tags", "--");
    TRY(git_run(&git));
    for (char *rest = git.output.bytes, *row; (row = strsep(&rest, "\n")) && *row;) {
        Str commit = str_intern(strsep(&row, " "));
        size_t reach = map_number(&line->reach, commit);
        while (row) {
            size_t of_parent = map_number(&line->reach, str_intern(strsep(&row, " ")));
            reach = of_parent > reach ? of_parent : reach;
        }
        *map_counter(&line->reach, commit) = reach;
    }
    return NULL;
}

/* Ranks tags that branch off at the same commit: 2 for a tag on the line itself, 1 for a final
 * release, otherwise 0. */
static int merit_of(const Line *line, const GitRevision *tag, size_t reach) {
    if (reach && line->commits.items[reach - 1].commit == tag->commit)
        return 2;
    return !tag->version[strspn(tag->version, "0123456789.-")];
}

static GitRevision describe(const Line *line, size_t position) {
    GitRevision revision = line->commits.items[position - 1];
    const GitRevision *own = NULL, *base = NULL;
    FOR_EACH (tag, line->tags)
        own = tag->commit == revision.commit ? tag : own;
    if (own)
        return *own;
    size_t fork = 0;
    FOR_EACH (tag, line->tags) {
        size_t reach = map_number(&line->reach, tag->commit);
        if (reach >= position)
            break; /* this release contains the commit, so the commit sorts before it */
        int merit = merit_of(line, tag, reach);
        if (!base || reach > fork ||
            (reach == fork && (merit == 2 || merit > merit_of(line, base, fork)))) {
            base = tag;
            fork = reach;
        }
    }
    revision.version =
        str_format("%s+%zu.g%.7s", base ? base->version : "0", position - fork, revision.commit);
    return revision;
}

Error *commits_describe(const Repository *repository, Str commit, GitRevision *revision) {
    AUTO(line_free) Line line = {0};
    TRY(read_line(repository, commit, &line));
    *revision = describe(&line, line.commits.count);
    return NULL;
}

/* Adds the first-parent commits of `range` that change a file that would be read. */
static Error *find_relevant(const Repository *repository, Str range, StrList paths, Map *relevant) {
    AUTO(process_free) Process git = git_command(repository);
    PROCESS_ADD(&git, "-c", "log.showRoot=true", "-c", "log.showSignature=false", "-c",
                "diff.relative=false", "-c", "log.diffMerges=first-parent", "log", "--first-parent",
                "-m", "--name-only", "--no-renames", "--no-color", "-z", "--format=/%H", range,
                "--");
    TRY(git_run(&git));
    Str commit = NULL;
    const char *output = text_string(&git.output);
    for (const char *at = output; at < output + git.output.length; at += strlen(at) + 1) {
        const char *name = at + (*at == '\n');
        if (*name == '/')
            commit = str_intern(name + 1);
        else if (commit && narrowed_name(paths, name) && is_worth_unpacking(name, EVIDENCE_ALL))
            map_add(relevant, commit);
    }
    return NULL;
}

static Error *resolve_end(const Repository *repository, const char *ref, Str *commit) {
    ref = *ref ? ref : "HEAD";
    *commit = repository_find_commit(repository, ref);
    return *commit ? NULL
                   : error_coded(ERROR_NOT_FOUND, "there is no tag, branch or commit '%s'", ref);
}

typedef struct Listing {
    Str range;
    StrList paths;
    GitRevisionVec *out;
} Listing;

static Error *list_commits(Repository *repository, void *context) {
    const Listing *listing = context;
    TRY(mirror_refresh(repository));
    const char *range = listing->range, *dots = strstr(range, "..");
    Str base = NULL, tip = NULL;
    GitRevision first = {0};
    TRY(resolve_end(repository, dots ? dots + strlen("..") : range, &tip));
    if (dots) {
        TRY(resolve_end(repository, str_intern_n(range, (size_t)(dots - range)), &base));
        TRY(commits_describe(repository, base, &first));
    }
    AUTO(line_free) Line line = {0};
    AUTO(map_free) Map relevant = {0};
    TRY(read_line(repository, tip, &line));
    TRY(find_relevant(repository, base ? str_format("%s..%s", base, tip) : tip, listing->paths,
                      &relevant));
    if (base)
        VEC_PUSH(listing->out, first);
    for (size_t i = 0; i < line.commits.count; i++)
        if (map_has(&relevant, line.commits.items[i].commit))
            VEC_PUSH(listing->out, describe(&line, i + 1));
    return NULL;
}

Error *git_list_commits(Str repository, Str range, StrList paths, GitRevisionVec *out) {
    return error_in(git_without_credentials(repository),
                    repository_read(repository, list_commits, &(Listing){range, paths, out}));
}
