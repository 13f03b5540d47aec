#include "signatures/versions/pep440.h"

#include <string.h>

static const char digits[] = "0123456789", separators[] = "-_.";

static bool is_separator(char c) {
    return c && strchr(separators, c);
}

static Str take_number(const char **at) {
    *at += strspn(*at, "0");
    Str number = str_intern_n(*at, strspn(*at, digits));
    *at += str_length(number);
    return number;
}

/* Takes "-word.N" or the like, and returns N; NULL if none of the space-separated words is here. */
static Str take_suffix(const char **at, const char *words) {
    const char *start = *at + is_separator(**at);
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strncmp(start, words, length) == 0) {
            *at = start + length + is_separator(start[length]);
            return take_number(at);
        }
    }
    return NULL;
}

static bool is_local_label(const char *label) {
    bool needs_word = true;
    for (; *label; label++) {
        if (is_separator(*label) ? needs_word : !is_lower(*label) && !is_digit(*label))
            return false;
        needs_word = is_separator(*label);
    }
    return !needs_word;
}

bool pep440_parse(const char *text, Pep440 *version) {
    /* A word comes before those that it starts with. */
    static const char *const phases[] = {"alpha a", "beta b", "preview pre rc c"};
    const char *at = str_lower(str_trimmed(text, text + strlen(text)));
    at += *at == 'v';
    *version = (Pep440){.epoch = str_intern("")};
    if (is_digit(*at) && at[strspn(at, digits)] == '!') {
        version->epoch = take_number(&at);
        at++;
    }
    if (!is_digit(*at))
        return false;
    const char *start = at;
    while (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        at++;
    version->release = str_intern_n(start, (size_t)(at - start));
    while (version->phase < PHASE_FINAL &&
           !(version->pre = take_suffix(&at, phases[version->phase])))
        version->phase++;
    if (*at == '-' && is_digit(at[1])) {
        at++;
        version->post = take_number(&at);
    } else {
        version->post = take_suffix(&at, "post rev r");
    }
    version->dev = take_suffix(&at, "dev");
    if (*at != '+')
        return !*at;
    version->local = str_intern(at + 1);
    return is_local_label(version->local);
}

/* NULL comes first. */
static int compare_numbers(Str left, Str right) {
    if (!left || !right)
        return ORDER_OF(left != NULL, right != NULL);
    int order = ORDER_OF(str_length(left), str_length(right));
    return order ? order : strcmp(left, right);
}

/* Missing numbers count as zero. With `is_prefix`, only as many as `right` has are compared. */
static int compare_releases(const char *left, const char *right, bool is_prefix) {
    int order = 0;
    while (!order && (*right || (*left && !is_prefix))) {
        order = compare_numbers(take_number(&left), take_number(&right));
        left += *left == '.';
        right += *right == '.';
    }
    return order;
}

/* Numbers follow words, and a label follows those that it starts with. */
static int compare_labels(const char *left, const char *right) {
    while (*left && *right) {
        const char *first = str_before(left, separators), *second = str_before(right, separators);
        left += strlen(first);
        right += strlen(second);
        bool is_number = !first[strspn(first, digits)];
        int order = ORDER_OF(is_number, !second[strspn(second, digits)]);
        if (!order)
            order = is_number ? compare_numbers(take_number(&first), take_number(&second))
                              : strcmp(first, second);
        if (order)
            return order;
        left += is_separator(*left);
        right += is_separator(*right);
    }
    return ORDER_OF(*left != '\0', *right != '\0');
}

/* 1.0.dev1 comes before every pre-release of 1.0. */
static int phase_rank(const Pep440 *version) {
    return version->dev && !version->pre && !version->post ? -1 : (int)version->phase;
}

int pep440_compare(const Pep440 *left, const Pep440 *right) {
    int order = compare_numbers(left->epoch, right->epoch);
    order = order ? order : compare_releases(left->release, right->release, false);
    order = order ? order : ORDER_OF(phase_rank(left), phase_rank(right));
    order = order ? order : compare_numbers(left->pre, right->pre);
    order = order ? order : compare_numbers(left->post, right->post);
    order = order ? order : ORDER_OF(!left->dev, !right->dev);
    order = order ? order : compare_numbers(left->dev, right->dev);
    return order ? order
                 : compare_labels(left->local ? left->local : "", right->local ? right->local : "");
}

bool pep440_has_prefix(const Pep440 *version, const Pep440 *prefix) {
    return version->epoch == prefix->epoch &&
           compare_releases(version->release, prefix->release, true) == 0;
}
