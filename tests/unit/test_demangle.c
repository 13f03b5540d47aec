#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/cxx/substitution.h"
#include "support/text.h"
#include "tests/unit/unit.h"

static Demangled demangled(const char *symbol) {
    Demangled result;
    assert_true(demangle(str_intern(symbol), &result));
    return result;
}

TEST(names_agree_with_the_demangler) {
    static const char *const cases[][2] = {
        {"_Z1fi", "f"},
        {"_ZN2ns3BoxIiE3getIcEET_v", "ns::Box::get"},
        {"_ZN2ns3BoxINS_1AELi3EEC2Ev", "ns::Box::Box"},
        {"_ZThn16_N2ns1AD1Ev", "ns::A::~A"},
        {"_ZTv0_n24_N2ns1A1fEv", "ns::A::f"},
        {"_ZTVN2ns1AE", "ns::A"},
        {"_ZTC1B0_1A", "B"},
        {"_ZGVN2ns1xE", "ns::x"},
        {"_ZN2ns4nameB5cxx11Ev", "ns::name"},
        {"_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv", "std::string::size"},
        {"_ZN2nslsIiEEvRNS_1AET_", "ns::operator<<"},
        {"_ZNK2ns1AclEi", "ns::A::operator()"},
        {"_ZNK2ns1AcvbEv", "ns::A::operator bool"},
        {"_ZN2ns1AptEv", "ns::A::operator->"},
        {"_ZN2ns3BoxIiElsEi", "ns::Box::operator<<"},
        {"_ZNK2ns3BoxIiEgtERKS1_", "ns::Box::operator>"},
        {"_ZNSt7__cxx1112basic_stringIwSt11char_traitsIwESaIwEEaSEw",
         "std::basic_string::operator="},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool is_instance;
        const char *expected = cases[i][1];
        assert_string_equal(demangle_name(str_intern(cases[i][0]), &is_instance), expected);
        assert_string_equal(cxx_without_arguments(demangled(cases[i][0]).name), expected);
    }
}

TEST(text_is_short_and_split) {
    Demangled method = demangled("_ZNKR2ns1A1fESt6vectorINSt7__cxx1112basic_stringIcSt11char_"
                                 "traitsIcESaIcEEESaIS7_EEPFviiE");
    assert_string_equal(method.text,
                        "ns::A::f(std::vector<std::string>, void (*)(int, int)) const &");
    assert_string_equal(method.qualifiers, "const &");
    AUTO_VEC StrVec types = {0};
    demangled_parameters(&method, &types);
    assert_int_equal(types.count, 2);
    assert_string_equal(types.items[1], "void (*)(int, int)");
    assert_null(demangled("_ZTVN2ns1AE").parameters);
}

TEST(string_abis) {
    assert_int_equal(mangled_string_abi("_ZN5torch3jit17parseSchemaOrNameERKSsb"), STRING_ABI_OLD);
    assert_int_equal(mangled_string_abi("_ZN2ns4nameB5cxx11Ev"), STRING_ABI_CXX11);
    assert_int_equal(mangled_string_abi("_ZN2ns6useSslEv"), STRING_ABI_NONE);
}

TEST(absurd_names_stay_mangled) {
    AUTO(text_free) Text doubling = {0};
    AUTO(text_free) Text deep = {0};
    text_add(&doubling, "_Z1f1AIiiE");
    for (const char *at = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *at; at++)
        text_printf(&doubling, "S_IS%c_S%c_E", *at, *at);
    text_add(&deep, "_Z1f");
    for (int i = 0; i < 100000; i++)
        text_add(&deep, "I1A");
    const char *const symbols[] = {
        text_string(&doubling), text_string(&deep), "_Z", "_ZT", "_ZTh", "_ZN", "_Z99999999999a"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        Str symbol = str_intern(symbols[i]);
        Demangled result;
        bool is_instance;
        assert_false(demangle(symbol, &result));
        assert_ptr_equal(result.text, symbol);
        assert_true(i == 0 || !demangle_name(symbol, &is_instance));
        assert_int_equal(mangled_string_abi(symbol), STRING_ABI_NONE);
    }
}

TEST(substitutions_replace_whole_names) {
    Substitution bump = {str_intern("lib"), str_intern("lib::v2")};
    assert_string_equal(substitution_apply(bump, str_intern("lib::f(lib::v2::A, libs::B, x::lib)")),
                        "lib::v2::f(lib::v2::A, libs::B, x::lib)");
    AUTO_VEC SubstitutionVec found = {0};
    substitutions_between("f(int)", "f(long)", &found);
    assert_int_equal(found.count, 0);
    substitutions_between("f(a::T<int>)", "f(b::T<int>)", &found);
    assert_int_equal(found.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_agree_with_the_demangler),
        cmocka_unit_test(text_is_short_and_split),
        cmocka_unit_test(string_abis),
        cmocka_unit_test(absurd_names_stay_mangled),
        cmocka_unit_test(substitutions_replace_whole_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
