#include "signatures/model/flags.h"

#define AS_NAME(id, name, since) name,

const Flag all_flags[] = {FLAG_TABLE(AS_FLAG, AS_FLAG, AS_FLAG, AS_FLAG)};
const char *const flag_names[] = {FLAG_TABLE(AS_NAME, AS_NAME, AS_NAME, AS_NAME)};

const char *flags_take_name(Flags *flags) {
    if (flags_equal(*flags, NO_FLAGS))
        return NULL;
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (flags_has(*flags, all_flags[i])) {
            flags_clear(flags, all_flags[i]);
            return flag_names[i];
        }
    }
    return NULL;
}
