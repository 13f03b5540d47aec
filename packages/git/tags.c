#include "packages/git/tags.h"

#include "packages/git/mirror.h"
#include "packages/metadata.h"
#include "signatures/versions/version.h"
#include "support/map.h"

#include <string.h>

typedef struct Tag {
    GitRevision revision;
    Str family; /* the tag's prefix, normalised: "demo" for "Demo_v1.2" */
} Tag;

typedef VEC(Tag) TagVec;

/* Some projects write 7_88_1 for 7.88.1. */
static Str with_dots(const char *version) {
    AUTO(text_free) Text dotted = {0};
    for (const char *at = version; *at; at++)
        text_add_char(&dotted, (char)(*at == '_' && is_digit(at[1]) ? '.' : *at));
    return strchr(version, '.') ? str_intern(version) : text_intern(&dotted);
}

/* Splits a tag into prefix and version; false if it has no version. After a prefix, an undotted
 * number is more likely a ticket or build number, and is rejected. */
static bool split_name(Str name, Tag *tag) {
    for (const char *word = name; *word; word += strcspn(word, "-_/@"), word += *word != '\0') {
        const char *version = word + (*word == 'v' || *word == 'V');
        const char *end = version + strspn(version, "0123456789");
        bool is_dotted = (*end == '.' || *end == '_') && is_digit(end[1]);
        if (end == version || strpbrk(version, "/@") || !(is_dotted || (word == name && !*end)))
            continue;
        tag->revision.version = with_dots(version);
        tag->family = pypi_normal_name(str_intern_n(name, (size_t)(word - name) - (word > name)));
        return true;
    }
    return false;
}

static Error *read_tags(const Repository *repository, TagVec *tags) {
    AUTO(process_free) Process git = git_command(repository);
    PROCESS_ADD(&git, "for-each-ref",
                "--format=%(refname:strip=2) %(creatordate:short) %(if)%(*objectname)%(then)"
                "%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end)",
                "refs/tags");
    TRY(git_run(&git));
    for (char *rest = git.output.bytes, *line; (line = strsep(&rest, "\n")) && *line;) {
        Tag tag = {.revision.ref = str_intern(strsep(&line, " "))};
        const char *date = strsep(&line, " "), *type = strsep(&line, " ");
        if (!line || !split_name(tag.revision.ref, &tag))
            continue;
        tag.revision.date = *date ? str_intern(date) : NULL;
        tag.revision.commit =
            str_equal(type, "commit") ? str_intern(line) : repository_find_commit(repository, line);
        if (tag.revision.commit)
            VEC_PUSH(tags, tag);
    }
    return NULL;
}

static bool is_own_family(const Repository *repository, Str family) {
    Str name = pypi_normal_name(repository->name);
    return !*family || word_in(family, "release releases rel version ver") || family == name ||
           family == str_format("lib%s", name) || name == str_format("lib%s", family);
}

/* The most common prefix; NULL if any tag has a prefix that is_own_family accepts. */
static Str fallback_family(const Repository *repository, const TagVec *tags) {
    AUTO(map_free) Map counts = {0};
    Str commonest = NULL;
    size_t most = 0;
    FOR_EACH (tag, *tags) {
        if (is_own_family(repository, tag->family))
            return NULL;
        size_t count = ++*map_counter(&counts, tag->family);
        if (count > most) {
            most = count;
            commonest = tag->family;
        }
    }
    return commonest;
}

static int compare_tags(const void *left_item, const void *right_item) {
    const Tag *left = left_item, *right = right_item;
    int order = version_compare(left->revision.version, right->revision.version);
    order = order ? order : strcmp(left->family, right->family);
    return order ? order : strcmp(right->revision.ref, left->revision.ref);
}

Error *tags_list(const Repository *repository, GitRevisionVec *out) {
    AUTO_VEC TagVec tags = {0};
    AUTO(map_free) Map versions = {0};
    TRY(read_tags(repository, &tags));
    VEC_SORT(&tags, compare_tags);
    Str fallback = fallback_family(repository, &tags);
    FOR_EACH (tag, tags) {
        /* Use the hash: in "git:URL@demo@1.0", "@demo" would be parsed as part of the URL. */
        if (repository->url && strchr(tag->revision.ref, '@'))
            tag->revision.ref = tag->revision.commit;
        if ((tag->family == fallback || is_own_family(repository, tag->family)) &&
            map_add(&versions, tag->revision.version))
            VEC_PUSH(out, tag->revision);
    }
    return NULL;
}

Error *tags_find(const Repository *repository, Str ref, GitRevision *revision) {
    AUTO_VEC TagVec tags = {0};
    TRY(read_tags(repository, &tags));
    FOR_EACH (tag, tags)
        if (tag->revision.ref == ref || str_format("refs/tags/%s", tag->revision.ref) == ref)
            *revision = tag->revision;
    return NULL;
}

static Error *list_fresh_tags(Repository *repository, void *out) {
    TRY(mirror_refresh(repository));
    return tags_list(repository, out);
}

Error *git_list_tags(Str repository, GitRevisionVec *out) {
    return error_in(git_without_credentials(repository),
                    repository_read(repository, list_fresh_tags, out));
}
