#include "signatures/model/string_abi.h"

Member string_abi_trait(StringAbiCounts counts) {
    enum { STRAY_SHARE = 20 };
    size_t old = counts.of[STRING_ABI_OLD], cxx11 = counts.of[STRING_ABI_CXX11];
    const char *abi = !old && !cxx11              ? NULL
                      : old * STRAY_SHARE < cxx11 ? "cxx11"
                      : cxx11 * STRAY_SHARE < old ? "old"
                                                  : "dual";
    return (Member){
        .kind = MEMBER_TRAIT, .name = str_intern(TRAIT_STRING_ABI), .value = str_intern(abi)};
}

Str library_string_abi(const Entity *library) {
    const Member *trait =
        library ? entity_member(library, MEMBER_TRAIT, str_intern(TRAIT_STRING_ABI)) : NULL;
    return trait ? trait->value : NULL;
}
