/* libclang, loaded on first use: linking it would cost every command 25 ms and 56 MB. */
#pragma once

#include "support/dynlib.h"

#include <clang-c/Index.h>

// clang-format off
#define LIBCLANG_FUNCTIONS(X) \
    X(CXXConstructor_isCopyConstructor) X(CXXConstructor_isMoveConstructor) X(CXXField_isMutable) \
    X(CXXMethod_isConst) X(CXXMethod_isDefaulted) X(CXXMethod_isPureVirtual) X(CXXMethod_isStatic) \
    X(CXXMethod_isVirtual) X(Cursor_Evaluate) X(Cursor_getArgument) X(Cursor_getMangling) \
    X(Cursor_getNumArguments) X(Cursor_getOffsetOfField) X(Cursor_getStorageClass) \
    X(Cursor_getTemplateArgumentKind) X(Cursor_getTemplateArgumentUnsignedValue) \
    X(Cursor_getTemplateArgumentValue) X(Cursor_hasAttrs) X(Cursor_isBitField) \
    X(Cursor_isFunctionInlined) X(Cursor_isInlineNamespace) X(Cursor_isNull) X(EnumDecl_isScoped) \
    X(EvalResult_dispose) X(EvalResult_getAsDouble) X(EvalResult_getAsLongLong) \
    X(EvalResult_getAsStr) X(EvalResult_getAsUnsigned) X(EvalResult_getKind) \
    X(EvalResult_isUnsignedInt) X(Type_getAlignOf) X(Type_getCXXRefQualifier) X(Type_getNamedType) \
    X(Type_getNumTemplateArguments) X(Type_getSizeOf) X(Type_getTemplateArgumentAsType) \
    X(Type_getValueType) X(Type_visitFields) X(createIndex) X(disposeDiagnostic) \
    X(disposeOverriddenCursors) X(disposeString) X(disposeTranslationUnit) X(equalLocations) \
    X(equalTypes) X(getAllSkippedRanges) X(getArgType) X(getCString) X(getCXXAccessSpecifier) \
    X(getCanonicalCursor) X(getCanonicalType) X(getChildDiagnostics) X(getClangVersion) \
    X(getCursorAvailability) X(getCursorDefinition) X(getCursorDisplayName) X(getCursorExtent) \
    X(getCursorLinkage) X(getCursorLocation) X(getCursorPlatformAvailability) \
    X(getCursorPrettyPrinted) X(getCursorReferenced) X(getCursorResultType) \
    X(getCursorSemanticParent) X(getCursorSpelling) X(getCursorTLSKind) X(getCursorType) \
    X(getDiagnostic) X(getDiagnosticInSet) X(getDiagnosticLocation) X(getDiagnosticSeverity) \
    X(getDiagnosticSpelling) X(getElementType) X(getEnumConstantDeclUnsignedValue) \
    X(getEnumConstantDeclValue) X(getEnumDeclIntegerType) X(getExceptionSpecificationType) \
    X(getExpansionLocation) X(getFieldDeclBitWidth) X(getFile) X(getFileContents) X(getFileName) \
    X(getFunctionTypeCallingConv) X(getInclusions) X(getNumArgTypes) X(getNumDiagnostics) \
    X(getNumDiagnosticsInSet) X(getNumElements) X(getNumOverloadedDecls) X(getOverloadedDecl) \
    X(getOverriddenCursors) X(getPointeeType) X(getRangeEnd) X(getRangeStart) X(getResultType) \
    X(getSpecializedCursorTemplate) X(getTemplateCursorKind) X(getTranslationUnitCursor) \
    X(getTypeDeclaration) X(getTypeSpelling) X(getTypedefDeclUnderlyingType) X(isAttribute) \
    X(isConstQualifiedType) X(isCursorDefinition) X(isDeclaration) X(isFunctionTypeVariadic) \
    X(isInvalidDeclaration) X(isPODType) X(isVirtualBase) X(isVolatileQualifiedType) \
    X(parseTranslationUnit2) X(visitChildren)
// clang-format on

/* clang.getCursorType(...) is clang_getCursorType(...). */
#define LIBCLANG_POINTER(name) __typeof__(clang_##name) *name;
extern struct Libclang { LIBCLANG_FUNCTIONS(LIBCLANG_POINTER) } clang;

typedef struct LibclangInfo {
    Str version;         /* "clang 14" */
    Str build;           /* its file and full version */
    Str resource_folder; /* holds include/stddef.h; NULL if libclang must find it itself */
} LibclangInfo;

/* Loads $SIGTRAIL_LIBCLANG, else the bundled one, else the newest one installed. Later calls cost
 * nothing. */
MUST_CHECK Error *libclang_load(LibclangInfo *info);

/* Interns and disposes of a CXString. Never returns NULL. */
Str take_string(CXString string);

static inline Str cursor_name(CXCursor cursor) {
    return take_string(clang.getCursorSpelling(cursor));
}

/* A Map key shared by all redeclarations of an entity. */
static inline const void *cursor_identity(CXCursor cursor) {
    return clang.getCanonicalCursor(cursor).data[0];
}
