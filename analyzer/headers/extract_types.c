/* Converts libclang's types to the model's Types. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extraction.h"
#include "analyzer/headers/type_spelling.h"

#include <string.h>

Str calling_convention(CXType function) {
    static const char *const names[] = {
        [CXCallingConv_X86StdCall] = "stdcall",
        [CXCallingConv_X86FastCall] = "fastcall",
        [CXCallingConv_X86ThisCall] = "thiscall",
        [CXCallingConv_X86RegCall] = "regcall",
        [CXCallingConv_Win64] = "ms_abi",
        [CXCallingConv_X86VectorCall] = "vectorcall",
        [CXCallingConv_Swift] = "swiftcall",
        [CXCallingConv_PreserveMost] = "preserve_most",
        [CXCallingConv_PreserveAll] = "preserve_all",
        [CXCallingConv_AArch64VectorCall] = "aarch64_vector_pcs",
    };
    size_t convention = clang.getFunctionTypeCallingConv(function);
    return convention < COUNT_OF(names) ? str_intern(names[convention]) : NULL;
}

static const Type *convert_builtin(CXType type) {
    static const char *const names[] = {
        [CXType_Void] = "void",
        [CXType_Bool] = "bool",
        [CXType_Char_U] = "char",
        [CXType_UChar] = "unsigned char",
        [CXType_Char16] = "char16_t",
        [CXType_Char32] = "char32_t",
        [CXType_UShort] = "unsigned short",
        [CXType_UInt] = "unsigned int",
        [CXType_ULong] = "unsigned long",
        [CXType_ULongLong] = "unsigned long long",
        [CXType_UInt128] = "unsigned __int128",
        [CXType_Char_S] = "char",
        [CXType_SChar] = "signed char",
        [CXType_WChar] = "wchar_t",
        [CXType_Short] = "short",
        [CXType_Int] = "int",
        [CXType_Long] = "long",
        [CXType_LongLong] = "long long",
        [CXType_Int128] = "__int128",
        [CXType_Float] = "float",
        [CXType_Double] = "double",
        [CXType_LongDouble] = "long double",
        [CXType_Float128] = "__float128",
        [CXType_Float16] = "_Float16",
        [CXType_NullPtr] = "std::nullptr_t",
    };
    static const Type *converted[COUNT_OF(names)];
    size_t kind = type.kind;
    if (kind >= COUNT_OF(names) || !names[kind])
        return NULL;
    return converted[kind] ? converted[kind] : (converted[kind] = type_builtin(names[kind]));
}

static bool rests_on_guess(Extraction *extraction, CXType type) {
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated) {
        CXCursor declaration = clang.getTypeDeclaration(type);
        if (clang.isInvalidDeclaration(declaration) ||
            map_has(&extraction->unit->missing_types, cursor_name(declaration)))
            return true;
        type = clang.getTypedefDeclUnderlyingType(declaration);
    }
    return false;
}

/* A system typedef is recorded with its canonical type, so that its size is known. */
static const Type *convert_typedef(Extraction *extraction, CXType type) {
    CXCursor declaration = clang.getTypeDeclaration(type);
    CXCursor scope = clang.getCursorSemanticParent(declaration);
    /* A typedef in a template instance, such as vector<int>::size_type, is resolved instead. */
    if (extraction->is_cxx && cursor_is_instance(scope))
        return convert_type(extraction, clang.getCanonicalType(type), NULL);
    Str name = name_of(extraction, declaration);
    const Type *named = type_named(TYPE_TYPEDEF, name);
    if (named->kind == TYPE_TYPEDEF && map_add(&extraction->foreign_typedefs, name) &&
        !unit_place(extraction->unit, clang.getCursorLocation(declaration)).header &&
        !rests_on_guess(extraction, type)) {
        CXType underlying = clang.getTypedefDeclUnderlyingType(declaration);
        Entity entity = {.space = SPACE_SOURCE,
                         .kind = ENTITY_TYPEDEF,
                         .name = name,
                         .flags = FLAGS(FLAG_FOREIGN),
                         .type =
                             convert_type(extraction, clang.getCanonicalType(underlying), name)};
        snapshot_add(extraction->out, &entity);
    }
    return named;
}

static const Type *convert_tag(Extraction *extraction, CXType type, Str use) {
    CXCursor declaration = clang.getTypeDeclaration(type);
    TypeKind kind = type.kind == CXType_Enum                 ? TYPE_ENUM
                    : declaration.kind == CXCursor_UnionDecl ? TYPE_UNION
                                                             : TYPE_STRUCT;
    return type_named(kind, mention_tag(extraction, declaration, use));
}

static const Type *convert_function(Extraction *extraction, CXType type, Str use) {
    AUTO_VEC VEC(const Type *) parameters = {0};
    for (int i = 0, count = clang.getNumArgTypes(type); i < count; i++)
        VEC_PUSH(&parameters, type_as_parameter(convert_type(
                                  extraction, clang.getArgType(type, (unsigned)i), use)));
    const Type *result = convert_type(extraction, clang.getResultType(type), use);
    bool variadic = type.kind == CXType_FunctionProto && clang.isFunctionTypeVariadic(type);
    return type_function(type_unqualified(result), (TypeList){parameters.items, parameters.count},
                         variadic, calling_convention(type));
}

static const Type *convert_sequence(Extraction *extraction, TypeKind kind, CXType type, Str use) {
    long long length = clang.getNumElements(type);
    return type_sequence(kind, convert_type(extraction, clang.getElementType(type), use),
                         length > 0 ? (uint64_t)length : 0);
}

static const Type *convert_indirect(Extraction *extraction, TypeKind kind, CXType type, Str use) {
    return type_indirect(kind, convert_type(extraction, clang.getPointeeType(type), use));
}

static const Type *convert_other(Extraction *extraction, CXType type, Str use) {
    const Type *builtin = convert_builtin(type);
    if (builtin)
        return builtin;
    CXType canonical = clang.getCanonicalType(type);
    if (canonical.kind != type.kind && canonical.kind != CXType_Unexposed)
        return convert_type(extraction, canonical, use);
    extraction->guessed |= type.kind == CXType_Invalid;
    Str spelling = type_spelling(type);
    /* convert_type adds the qualifier. */
    bool is_const = clang.isConstQualifiedType(type) && starts_with(spelling, "const ");
    return type_named(TYPE_VERBATIM, is_const ? str_intern(spelling + strlen("const ")) : spelling);
}

static const Type *convert_unqualified(Extraction *extraction, CXType type, Str use) {
    switch (type.kind) {
    case CXType_Elaborated:
        /* A dependent type is kept as it is written, with its scope. */
        return clang.getCanonicalType(type).kind == CXType_Unexposed &&
                       clang.Type_getNamedType(type).kind != CXType_Typedef
                   ? convert_other(extraction, type, use)
                   : convert_type(extraction, clang.Type_getNamedType(type), use);
    case CXType_Typedef:
        return convert_typedef(extraction, type);
    case CXType_Record:
    case CXType_Enum:
        return convert_tag(extraction, type, use);
    case CXType_Pointer:
        return convert_indirect(extraction, TYPE_POINTER, type, use);
    case CXType_LValueReference:
        return convert_indirect(extraction, TYPE_REFERENCE, type, use);
    case CXType_RValueReference:
        return convert_indirect(extraction, TYPE_RVALUE_REFERENCE, type, use);
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return convert_sequence(extraction, TYPE_ARRAY, type, use);
    case CXType_Vector:
    case CXType_ExtVector:
        return convert_sequence(extraction, TYPE_VECTOR, type, use);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return convert_function(extraction, type, use);
    case CXType_Atomic:
        return type_qualified(convert_type(extraction, clang.Type_getValueType(type), use),
                              QUALIFIER_ATOMIC);
    case CXType_Complex:
        return type_builtin(str_format(
            "_Complex %s", convert_type(extraction, clang.getElementType(type), use)->notation));
    default:
        return convert_other(extraction, type, use);
    }
}

const Type *convert_type(Extraction *extraction, CXType type, Str use) {
    unsigned qualifiers = (clang.isConstQualifiedType(type) ? QUALIFIER_CONST : 0U) |
                          (clang.isVolatileQualifiedType(type) ? QUALIFIER_VOLATILE : 0U);
    return type_qualified(convert_unqualified(extraction, type, use), qualifiers);
}
