#include "analyzer/python/syntax/tokens.h"

#include <assert.h>
#include <string.h>

static const char *const SPELLINGS[TOKEN_COUNT] = {
#define X(name, spelling, level) [TOKEN_##name] = spelling,
    PY_FIXED_TOKENS(X)
#undef X
};

const uint8_t py_token_levels[TOKEN_COUNT] = {
#define X(name, spelling, level) [TOKEN_##name] = LEVEL_##level,
    PY_FIXED_TOKENS(X)
#undef X
};

PyTokenTable py_token_table;

void py_tokens_prepare(void) {
    if (py_token_table.by_character['('])
        return;
    for (PyToken token = TOKEN_FALSE; token < TOKEN_COUNT; token++) {
        const char *spelling = SPELLINGS[token];
        uint64_t key = py_token_key(spelling, strlen(spelling));
        uint8_t *slot = py_token_slot(key);
        assert(!*slot);
        *slot = (uint8_t)token;
        py_token_table.keys[token] = key;
        if (!spelling[1])
            py_token_table.by_character[(unsigned char)*spelling] = (uint8_t)token;
    }
}

Str py_token_spelling(PyToken token) {
    static Str interned[TOKEN_COUNT];
    if (!interned[token])
        interned[token] = str_intern(SPELLINGS[token]);
    return interned[token];
}
