/* Most changes of a byte only spoil a snapshot's syntax; one of a word or a line reaches the diff.
 */
#include "signatures/model/entity.h"
#include "support/text.h"
#include "tests/fuzz/mutator.h"

#include <stdlib.h>
#include <string.h>

typedef struct Piece {
    size_t start, end;
} Piece;

/* A random word or line, with the mark before it. */
static Piece pick_piece(const char *text, size_t size, const char *marks, unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size, end = start + 1;
    while (start && !strchr(marks, text[start]))
        start--;
    while (end < size && !strchr(marks, text[end]))
        end++;
    return (Piece){start, end};
}

/* Another of the word's own sort if it is a space or a kind; else a flag. */
static const char *pick_name(Str word, unsigned *seed) {
    size_t choice = (size_t)rand_r(seed);
    if (name_index(member_kind_names, MEMBER_KIND_COUNT, word) >= 0)
        return member_kind_names[choice % MEMBER_KIND_COUNT];
    if (name_index(entity_kind_names, ENTITY_KIND_COUNT, word) >= 0)
        return entity_kind_names[choice % ENTITY_KIND_COUNT];
    if (name_index(space_names, SPACE_COUNT, word) >= 0)
        return space_names[choice % SPACE_COUNT];
    return flag_names[choice % FLAG_COUNT];
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    enum { DROP, COPY, REPLACE, RENAME, CHANGE_BYTES, EDIT_COUNT };
    int edit = rand_r(&seed) % EDIT_COUNT;
    if (edit == CHANGE_BYTES || !size)
        return LLVMFuzzerMutate(bytes, size, capacity);
    const char *text = (const char *)bytes;
    const char *marks = edit == RENAME || rand_r(&seed) % 2 ? " \n"
                        : rand_r(&seed) % 2                 ? "\n"
                                                            : " \n=";
    Piece piece = pick_piece(text, size, marks, &seed),
          other = pick_piece(text, size, marks, &seed);
    AUTO(text_free) Text out = {0};
    text_add_n(&out, text, edit == COPY ? piece.end : piece.start);
    if (edit == RENAME)
        text_printf(
            &out, "%c%s", text[piece.start],
            pick_name(str_intern_n(text + piece.start + 1, piece.end - piece.start - 1), &seed));
    else if (edit != DROP)
        text_add_n(&out, text + other.start, other.end - other.start);
    text_add_n(&out, text + piece.end, size - piece.end);
    size = out.length < capacity ? out.length : capacity;
    memcpy(bytes, text_string(&out), size);
    return size;
}
