#include "consumers/c/words.h"

static const char STATEMENT_WORDS[] =
    "return else case do goto throw new delete sizeof if while for switch using namespace operator "
    "and or not co_return co_await co_yield typedef public private protected";

bool c_word_is_name(CWordList words, size_t index) {
    return index < words.count && words.items[index].kind == C_IDENTIFIER &&
           !c_word_in(words, index, STATEMENT_WORDS);
}

size_t c_skip_angles(CWordList words, size_t at) {
    int angles = 0, parentheses = 0;
    for (size_t i = at; c_word_in(words, at, "<") && i < at + LONGEST_TEMPLATE; i++) {
        parentheses += c_word_in(words, i, "( [") - c_word_in(words, i, ") ]");
        if (parentheses < 0 || c_word_in(words, i, "; { } || ?"))
            break;
        angles += parentheses ? 0 : c_word_in(words, i, "<") - c_word_in(words, i, ">");
        if (!angles)
            return i + 1;
    }
    return at;
}

size_t c_expression_end(CWordList words, size_t first) {
    int depth = 0;
    for (size_t i = first; first && i < words.count && i < first + LONGEST_CALL; i++) {
        if (words.items[i].region != words.items[first - 1].region ||
            c_word_in(words, i, "... __VA_ARGS__"))
            break;
        if (!depth && c_word_in(words, i, ", ; ) ] }"))
            return i;
        depth += c_word_in(words, i, "( [ {") - c_word_in(words, i, ") ] }");
        size_t end = !depth && c_word_is_name(words, i) ? c_skip_angles(words, i + 1) : i + 1;
        if (end > i + 1 &&
            c_word_in(words, end, "( :: { , ) ;")) /* else < and > were comparisons */
            i = end - 1;
    }
    return SIZE_MAX;
}
