#include "analyzer/input/git/reading.h"

#include "analyzer/input/git/address.h"
#include "analyzer/input/git/git.h"
#include "analyzer/input/git/mirror.h"
#include "support/console.h"

static Error *open_location(Str location, Repository *repository) {
    if (!git_is_remote(location))
        return repository_open_folder(location, repository);
    TRY(address_check(location));
    *repository = (Repository){.url = location, .name = git_package_name(location)};
    return mirror_open(repository);
}

/* The everyday failures are not worth a check of the whole mirror. */
static bool casts_doubt(const Error *error) {
    return error && !starts_with(error->message, "cannot reach") &&
           !starts_with(error->message, "no room") && !starts_with(error->message, "there is no");
}

Error *repository_read(Str location, RepositoryReader read, void *context) {
    Repository repository = {0};
    TRY(open_location(location, &repository));
    Error *error = read(&repository, context);
    if (!repository.url || !(casts_doubt(error) || repository.lacks_files) ||
        !mirror_is_damaged(&repository))
        return error;
    console_note("the mirror of %s is damaged; fetching it again", repository.name);
    TRY(mirror_replace(&repository));
    return read(&repository, context);
}
