#include "signatures/model/architecture.h"

#include <string.h>

#define X87 "x87 extended precision"
#define DOUBLE "IEEE double precision"
#define QUAD "IEEE quadruple precision"
#define IBM "IBM double-double"

static const Architecture architectures[] = {
    {"x86_64", "amd64", "x86_64-linux-gnu", 8, false, true, X87, 16},
    {"x32", "", "x86_64-linux-gnux32", 4, false, true, X87, 16},
    {"i386", "i486 i586 i686", "i686-linux-gnu", 4, false, true, X87, 12},
    {"aarch64", "arm64 sbsa", "aarch64-linux-gnu", 8, false, false, QUAD, 16},
    {"aarch64_be", "", "aarch64_be-linux-gnu", 8, true, false, QUAD, 16},
    {"arm", "armhf armv7l", "arm-linux-gnueabihf", 4, false, false, DOUBLE, 8},
    {"armeb", "", "armeb-linux-gnueabihf", 4, true, false, DOUBLE, 8},
    {"ppc64le", "ppc64el powerpc64le", "powerpc64le-linux-gnu", 8, false, false, IBM, 16},
    {"ppc64", "powerpc64", "powerpc64-linux-gnu", 8, true, false, IBM, 16},
    {"ppc", "powerpc", "powerpc-linux-gnu", 4, true, false, IBM, 16},
    {"s390x", "", "s390x-linux-gnu", 8, true, false, QUAD, 16},
    {"riscv64", "", "riscv64-linux-gnu", 8, false, false, QUAD, 16},
    {"riscv32", "", "riscv32-linux-gnu", 4, false, false, QUAD, 16},
    {"mips64el", "", "mips64el-linux-gnuabi64", 8, false, true, QUAD, 16},
    {"mips64", "", "mips64-linux-gnuabi64", 8, true, true, QUAD, 16},
    {"mipsel", "", "mipsel-linux-gnu", 4, false, true, DOUBLE, 8},
    {"mips", "", "mips-linux-gnu", 4, true, true, DOUBLE, 8},
    {"sparc64", "", "sparc64-linux-gnu", 8, true, true, QUAD, 16},
    {"loongarch64", "loong64", "loongarch64-linux-gnu", 8, false, true, QUAD, 16},
};

const Architecture *architecture_named(const char *text) {
    static const char separators[] = "-+./ ";
    while (text && *(text += strspn(text, separators))) {
        Str word = str_intern_n(text, strcspn(text, separators));
        for (size_t i = 0; i < COUNT_OF(architectures); i++)
            if (str_equal(word, architectures[i].name) || word_in(word, architectures[i].synonyms))
                return &architectures[i];
        text += str_length(word);
    }
    return NULL;
}
