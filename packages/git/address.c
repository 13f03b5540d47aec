#include "packages/git/address.h"

#include "packages/credentials.h"
#include "packages/git/git.h"
#include "support/file.h"

#include <string.h>

bool git_is_remote(const char *repository) {
    size_t length = strcspn(repository, ":/");
    return length && repository[length] == ':' && !file_is_folder(repository);
}

static const char *user_of(const char *address) {
    const char *scheme_end = strstr(address, "://");
    return scheme_end ? scheme_end + strlen("://") : address;
}

static const char *host_of(const char *address) {
    const char *user = user_of(address);
    if (user != address)
        return url_host(user);
    const char *at = memrchr(address, '@', (size_t)(strrchr(address, ':') - address));
    return at ? at + 1 : address;
}

const char *address_path(const char *address) {
    return strchrnul(host_of(address), user_of(address) == address ? ':' : '/');
}

Str git_without_credentials(Str repository) {
    if (!git_is_remote(repository) || starts_with(repository, "file://"))
        return repository;
    const char *user = user_of(repository), *host = host_of(repository);
    /* An HTTP user name may be a token. An ssh user name is not secret, and is needed to log in. */
    bool is_ssh = user == repository || memmem(repository, (size_t)(user - repository), "ssh", 3);
    int kept = is_ssh && host > user ? (int)strcspn(user, ":@") : 0;
    return str_format("%.*s%s%.*s", (int)(user - repository) + kept, repository, kept ? "@" : "",
                      (int)strcspn(host, "?"), host);
}

Error *address_check(const char *address) {
    if (*address == '-' || *user_of(address) == '-' || *host_of(address) == '-')
        return error_new("a URL, its user and its host cannot start with '-'");
    Str transport = str_before(address, ":");
    const char *rest = address + str_length(transport);
    if (word_in(transport, "ext fd") && (starts_with(rest, "::") || starts_with(rest, "://")))
        return error_new("git's %s transport names no repository, and is not allowed", transport);
    return NULL;
}
