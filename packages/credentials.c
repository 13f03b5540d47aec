#include "packages/credentials.h"

#include "support/text.h"

#include <string.h>

/* Whether `text` is NAME, NAME:PORT or [ADDRESS]:PORT, followed by a path or by nothing. */
static bool is_host(const char *text) {
    const char *end = text + strcspn(text, *text == '[' ? "]" : ":/@");
    end += *end == ']';
    if (*end == ':' && is_digit(end[1]))
        end += 1 + strspn(end + 1, "0123456789");
    return !*end || *end == '/';
}

/* A path may hold an '@', and a password that was not escaped may hold a '/' as well. */
const char *url_host(const char *authority) {
    const char *host = authority;
    for (const char *at; !is_host(host) && (at = strchr(host, '@'));)
        host = at + 1;
    return host;
}

/* Appends the part of `word` before the user name to `shown`. Returns the part after the
 * password. */
static const char *skip_user(Text *shown, const char *word, bool loosely) {
    const char *scheme_end = strstr(word, "://"), *last_at = strrchr(word, '@');
    const char *user = scheme_end ? scheme_end + strlen("://") : word + strspn(word, "'\"(<[");
    text_add_n(shown, word, (size_t)(user - word));
    if (!loosely)
        return url_host(user);
    bool has_user = last_at && last_at > user &&
                    (scheme_end || memchr(user, ':', (size_t)(last_at - user)) != NULL);
    return has_user ? last_at + 1 : user;
}

static void add_word(Text *shown, const char *word, bool loosely) {
    if (!loosely && (!strstr(word, "://") || strstr(word, "file://"))) {
        text_add(shown, word);
        return;
    }
    bool has_path = strchr(word, '/');
    word = skip_user(shown, word, loosely);
    const char *end = has_path ? strchrnul(word, '?') : word + strlen(word);
    const char *token = strstr(word, "/t/");
    if (token && token < end) {
        text_add_n(shown, word, (size_t)(token - word));
        word = token + strlen("/t/");
        word += strcspn(word, "/?");
    }
    text_add_n(shown, word, (size_t)(end - word));
}

static Str drop(const char *text, bool loosely) {
    AUTO(text_free) Text shown = {0};
    while (*text) {
        size_t length = strcspn(text, " \r\n");
        add_word(&shown, str_intern_n(text, length), loosely);
        text += length;
        if (*text)
            text_add_char(&shown, *text++);
    }
    return text_intern(&shown);
}

Str credentials_drop(const char *text) {
    return drop(text, false);
}

Str credentials_drop_loosely(const char *text) {
    return drop(text, true);
}
