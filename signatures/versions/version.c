/* A version is an epoch, dotted numbers, and suffixes such as "rc1", "-1" or "+cu121". */
#include "signatures/versions/version.h"

#include "support/str.h"

#include <string.h>
#include <strings.h>

/* Where a suffix sorts; RANK_END is the version without one. */
typedef enum Rank {
    RANK_TILDE,
    RANK_DEVELOPMENT,
    RANK_ALPHA,
    RANK_BETA,
    RANK_CANDIDATE,
    RANK_END,
    RANK_LOCAL,
    RANK_WORD,
    RANK_POST,
} Rank;

typedef struct Slice {
    const char *start;
    size_t length;
} Slice;

typedef struct Suffix {
    Rank rank;
    Slice word, number;
} Suffix;

typedef struct Scanner {
    const char *at;
    bool in_local; /* after "+", where words never mark a pre-release */
} Scanner;

/* Returns the digits without leading zeros. Numbers stay text, so that they cannot overflow. */
static Slice take_number(Scanner *scanner) {
    scanner->at += strspn(scanner->at, "0");
    Slice number = {scanner->at, strspn(scanner->at, "0123456789")};
    scanner->at += number.length;
    return number;
}

static int compare_numbers(Slice left, Slice right) {
    int order = ORDER_OF(left.length, right.length);
    return order ? order : memcmp(left.start, right.start, left.length);
}

static int compare_words(Slice left, Slice right) {
    size_t shorter = left.length < right.length ? left.length : right.length;
    int order = strncasecmp(left.start, right.start, shorter);
    return order ? order : ORDER_OF(left.length, right.length);
}

static Slice take_epoch(Scanner *scanner) {
    if ((*scanner->at == 'v' || *scanner->at == 'V') && is_digit(scanner->at[1]))
        scanner->at++;
    Scanner ahead = *scanner;
    Slice epoch = take_number(&ahead);
    if (*ahead.at != '!' && *ahead.at != ':')
        return (Slice){"", 0};
    scanner->at = ahead.at + 1;
    return epoch;
}

static bool at_component(const Scanner *scanner) {
    return scanner->at[0] == '.' && is_digit(scanner->at[1]);
}

/* Zero once the components have run out. */
static Slice take_component(Scanner *scanner) {
    if (at_component(scanner))
        scanner->at++;
    return take_number(scanner);
}

static Rank rank_of(Slice word, bool numbered) {
    static const struct {
        const char *word;
        Rank rank;
    } known[] = {
        {"dev", RANK_DEVELOPMENT}, {"a", RANK_ALPHA},       {"alpha", RANK_ALPHA},
        {"b", RANK_BETA},          {"beta", RANK_BETA},     {"c", RANK_CANDIDATE},
        {"rc", RANK_CANDIDATE},    {"pre", RANK_CANDIDATE}, {"preview", RANK_CANDIDATE},
        {"post", RANK_POST},       {"rev", RANK_POST},      {"r", RANK_POST},
    };
    if (word.length == 1 && !numbered)
        return RANK_WORD; /* 1.1.1a follows 1.1.1 */
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (compare_words(word, (Slice){known[i].word, strlen(known[i].word)}) == 0)
            return known[i].rank;
    return RANK_WORD;
}

static Suffix take_suffix(Scanner *scanner) {
    Suffix suffix = {RANK_END, {"", 0}, {"", 0}};
    while (!is_letter(*scanner->at) && !is_digit(*scanner->at)) {
        if (!*scanner->at)
            return suffix;
        char mark = *scanner->at++;
        if (mark == '~' || mark == '+') {
            scanner->in_local |= mark == '+';
            suffix.rank = mark == '~' ? RANK_TILDE : RANK_LOCAL;
            return suffix;
        }
    }
    Slice word = {scanner->at, 0};
    for (; is_letter(*scanner->at); scanner->at++)
        word.length++;
    if (!word.length)
        suffix.rank = RANK_POST;
    else
        suffix.rank = scanner->in_local ? RANK_WORD : rank_of(word, is_digit(*scanner->at));
    if (suffix.rank == RANK_WORD)
        suffix.word = word;
    suffix.number = take_component(scanner);
    return suffix;
}

static int compare_suffixes(Scanner *left, Scanner *right) {
    int order = 0;
    while (!order && (*left->at || *right->at)) {
        Suffix first = take_suffix(left), second = take_suffix(right);
        order = ORDER_OF(first.rank, second.rank);
        order = order ? order : compare_words(first.word, second.word);
        order = order ? order : compare_numbers(first.number, second.number);
    }
    return order;
}

/* Packs a version of up to four small numbers, as nearly all are, so that it compares as one. */
static bool pack_plain(const char *at, uint64_t *packed) {
    enum { PART_BITS = 16, LARGEST_PART = (1 << PART_BITS) - 1 };
    *packed = 0;
    for (int shift = 3 * PART_BITS; shift >= 0 && is_digit(*at); shift -= PART_BITS, at++) {
        uint64_t part = 0;
        for (; is_digit(*at) && part <= LARGEST_PART; at++)
            part = part * 10 + (uint64_t)(*at - '0');
        *packed |= part << shift;
        if (part > LARGEST_PART || *at != '.')
            return part <= LARGEST_PART && !*at;
    }
    return false;
}

int version_compare(const char *left, const char *right) {
    uint64_t packed_left, packed_right;
    if (pack_plain(left, &packed_left) && pack_plain(right, &packed_right) &&
        packed_left != packed_right)
        return ORDER_OF(packed_left, packed_right);
    Scanner first = {.at = left}, second = {.at = right};
    int order = compare_numbers(take_epoch(&first), take_epoch(&second));
    order = order ? order : compare_numbers(take_number(&first), take_number(&second));
    while (!order && (at_component(&first) || at_component(&second)))
        order = compare_numbers(take_component(&first), take_component(&second));
    order = order ? order : compare_suffixes(&first, &second);
    return order ? order : strcmp(left, right);
}

bool version_is_prerelease(const char *version) {
    Scanner scanner = {.at = version};
    take_epoch(&scanner);
    while (*scanner.at) {
        if (take_suffix(&scanner).rank < RANK_END)
            return true;
    }
    return false;
}
