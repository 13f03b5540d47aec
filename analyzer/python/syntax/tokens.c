#include "analyzer/python/syntax/tokens.h"

#include <stdint.h>
#include <string.h>

static const struct {
    const char *spelling;
    PyLevel level;
} TOKENS[TOKEN_COUNT] = {
#define X(name, spelling, level) [TOKEN_##name] = {spelling, LEVEL_##level},
    PY_FIXED_TOKENS(X)
#undef X
};

/* No spelling is longer than eight bytes, so each packs into a 64-bit hash key. */
enum { SLOT_BITS = 9, SLOT_COUNT = 1 << SLOT_BITS };

typedef struct Slot {
    uint64_t key;
    PyToken token;
} Slot;

static Slot *find_slot(Slot *slots, const char *text, size_t length, uint64_t *key) {
    uint64_t packed = 0;
    for (size_t i = 0; i < length; i++)
        packed = packed << 8 | (unsigned char)text[i];
    size_t index = (size_t)(packed * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS));
    while (slots[index].key && slots[index].key != packed)
        index = (index + 1) % SLOT_COUNT;
    *key = packed;
    return &slots[index];
}

PyToken py_token_find(const char *text, size_t length) {
    static Slot slots[SLOT_COUNT];
    static bool filled;
    uint64_t key;
    for (PyToken token = TOKEN_FALSE; !filled; filled = ++token == TOKEN_COUNT) {
        Slot *slot = find_slot(slots, TOKENS[token].spelling, strlen(TOKENS[token].spelling), &key);
        *slot = (Slot){key, token};
    }
    return length > sizeof key ? TOKEN_INVALID : find_slot(slots, text, length, &key)->token;
}

Str py_token_spelling(PyToken token) {
    static Str interned[TOKEN_COUNT];
    if (!interned[token])
        interned[token] = str_intern(TOKENS[token].spelling);
    return interned[token];
}

PyLevel py_token_level(PyToken token) {
    return TOKENS[token].level;
}
