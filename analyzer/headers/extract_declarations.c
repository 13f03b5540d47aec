/* Walks a translation unit, and converts its variables, typedefs and using-declarations. */
#include "analyzer/headers/cursors.h"
#include "analyzer/headers/extract_usings.h"
#include "analyzer/headers/extraction.h"
#include "analyzer/headers/type_spelling.h"
#include "signatures/model/conditions.h"
#include "signatures/model/cxx/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct Walk {
    Extraction *extraction;
    VEC(CXCursor) anonymous_enums, friends;
} Walk;

static Str spell_real(double value) {
    Str text = str_format("%.15g", value);
    if (strtod(text, NULL) != value)
        text = str_format("%.17g", value);
    return strpbrk(text, ".en") ? text : str_format("%s.0", text);
}

Str evaluate_number(CXCursor variable) {
    CXEvalResult result =
        clang.isInvalidDeclaration(variable) ? NULL : clang.Cursor_Evaluate(variable);
    if (!result)
        return NULL;
    Str text = NULL;
    if (clang.EvalResult_getKind(result) == CXEval_Float)
        text = spell_real(clang.EvalResult_getAsDouble(result));
    else if (clang.EvalResult_getKind(result) == CXEval_Int)
        text = clang.EvalResult_isUnsignedInt(result)
                   ? str_format("%llu", clang.EvalResult_getAsUnsigned(result))
                   : str_format("%lld", clang.EvalResult_getAsLongLong(result));
    clang.EvalResult_dispose(result);
    return text;
}

Str name_of(Extraction *extraction, CXCursor cursor) {
    return extraction->is_cxx ? cursor_qualified_name(cursor, &extraction->scopes)
                              : cursor_name(cursor);
}

/* A member is no more accessible than the classes around it. */
static Flags membership(CXCursor cursor) {
    CXCursor parent = clang.getCursorSemanticParent(cursor);
    if (parent.kind == CXCursor_EnumDecl)
        return membership(parent);
    if (!cursor_is_class(parent))
        return NO_FLAGS;
    bool is_hidden = flags_has(membership(parent), FLAG_ACCESS_PRIVATE);
    return FLAGS_UNION(FLAGS(FLAG_CLASS_MEMBER),
                       is_hidden ? FLAGS(FLAG_ACCESS_PRIVATE) : cursor_access(cursor));
}

/* Checks only namespaces, not classes: the members of a class named __half are public. */
static bool is_in_detail_namespace(Extraction *extraction, CXCursor cursor) {
    CXCursor scope = clang.getCursorSemanticParent(cursor);
    while (clang.isDeclaration(scope.kind) &&
           (scope.kind != CXCursor_Namespace || clang.Cursor_isInlineNamespace(scope)))
        scope = clang.getCursorSemanticParent(scope);
    if (scope.kind != CXCursor_Namespace)
        return false;
    if (map_add(&extraction->detail_namespaces, scope.data[0]))
        *map_counter(&extraction->detail_namespaces, scope.data[0]) =
            cxx_is_detail(str_format("%s::", name_of(extraction, scope)));
    return map_number(&extraction->detail_namespaces, scope.data[0]);
}

Entity entity_at(Extraction *extraction, CXCursor cursor, EntityKind kind, Str name) {
    Place place = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    Entity entity = {.space = SPACE_SOURCE, .kind = kind, .name = name};
    if (!place.header)
        return entity;
    entity.file = place.header->name;
    entity.line = place.line;
    entity.flags = flag_if(FLAG_PRIVATE, place.header->is_private);
    if (extraction->is_cxx) {
        flags_add(&entity.flags, membership(cursor));
        flags_set_if(&entity.flags, FLAG_PRIVATE, is_in_detail_namespace(extraction, cursor));
    }
    if (clang.Cursor_hasAttrs(cursor)) {
        int deprecated = 0;
        CXString message;
        clang.getCursorPlatformAvailability(cursor, &deprecated, &message, NULL, NULL, NULL, 0);
        Str note = take_string(message);
        flags_set_if(&entity.flags, FLAG_DEPRECATED, deprecated);
        entity.note = *note ? note : NULL;
    }
    if (configuration_is_cuda(&extraction->unit->batch->configuration) &&
        (kind == ENTITY_FUNCTION || kind == ENTITY_VARIABLE)) {
        flags_add(&entity.flags, cursor_cuda_spaces(cursor));
    }
    return entity;
}

bool has_error(Extraction *extraction, CXCursor cursor) {
    if (!extraction->is_cxx || !cursor_is_class(cursor))
        return unit_has_error_in(extraction->unit, cursor);
    /* clang drops an unknown base class and reports the error in the class head, so look there. */
    Place head = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    const char *text = map_has(&extraction->unit->error_counts, head.header)
                           ? unit_text_at(extraction->unit, head)
                           : "";
    unsigned last = head.line;
    for (; *text && *text != '{' && *text != ';'; text++)
        last += *text == '\n';
    return clang.isInvalidDeclaration(cursor) ||
           unit_has_error_between(extraction->unit, head, last);
}

/* Overloads that differ only in their constraints share one entity, which takes what any of them
 * does. Returns whether the function has joined an earlier one. */
static bool joins_overload(Extraction *extraction, const Entity *function, Str constraint) {
    Snapshot *out = extraction->out;
    size_t *number =
        map_counter(&extraction->templates, str_format("%s%s", function->name, function->scope));
    if (!*number) {
        *number = out->entities.count + 1;
        return false;
    }
    Entity *first = &out->entities.items[*number - 1];
    Member *known = (Member *)members_of_kind(first, MEMBER_CONSTRAINT).items;
    if (known && !constraint)
        first->members.count--;
    else if (known && known->name != constraint)
        known->name = str_format("%s || %s", known->name, constraint);
    return first->file == function->file && (known || constraint);
}

void add_declaration(Extraction *extraction, CXCursor cursor, Entity entity) {
    AUTO_VEC MemberVec members = {0};
    Str constraint = HAS(&entity, CONCEPT) ? NULL : read_constraint(extraction, cursor, &entity);
    if (constraint) {
        FOR_EACH (member, entity.members)
            VEC_PUSH(&members, *member);
        VEC_PUSH(&members, (Member){.kind = MEMBER_CONSTRAINT, .name = constraint});
        entity.members = (MemberList){members.items, members.count};
    }
    if (extraction->guessed || has_error(extraction, cursor))
        entity = (Entity){
            .space = entity.space,
            .kind = entity.kind,
            .name = entity.name,
            /* An overload's scope would contain the guessed parameter types. */
            .scope = entity_is_tag(&entity) ? entity.scope : NULL,
            .owner = entity.owner,
            .flags = FLAGS_UNION(
                flags_among(entity.flags, FLAGS(FLAG_PRIVATE, FLAG_INLINE, FLAG_CLASS_MEMBER)),
                flags_among(entity.flags, cuda_space_flags()), FLAGS(FLAG_UNREADABLE)),
            .file = entity.file,
            .line = entity.line};
    extraction->guessed = false;
    Snapshot *out = extraction->out;
    if (!entity_is_tag(&entity)) {
        size_t *first = map_counter(&extraction->positions, cursor_identity(cursor));
        if (*first && out->entities.items[*first - 1].file == entity.file)
            return;
        if (!*first && entity.kind == ENTITY_FUNCTION && HAS(&entity, TEMPLATE) &&
            has_constraints(extraction) && joins_overload(extraction, &entity, constraint))
            return;
        if (*first)
            entity.scope = str_format("%c%s%c%s", REPEAT_MARK, entity.file, REPEAT_MARK,
                                      entity.scope ? entity.scope : "");
        else
            *first = out->entities.count + 1;
        map_add(&extraction->declared, entity.name);
    }
    snapshot_add(out, &entity);
}

void add_alias(Extraction *extraction, Entity entity, Str name) {
    Entity place = entity_at(extraction, extraction->using_declaration, entity.kind, name);
    entity.link_name = entity.link_name || HAS(&entity, INLINE) ? entity.link_name : entity.name;
    entity.name = name;
    entity.flags = FLAGS_UNION(flags_without(entity.flags, FLAGS(FLAG_PRIVATE)), place.flags);
    entity.file = place.file;
    entity.line = place.line;
    if (!extraction->guessed)
        snapshot_add(extraction->out, &entity);
    extraction->guessed = false;
}

Str symbol_of(const Extraction *extraction, CXCursor cursor, Str name) {
    if (clang.isInvalidDeclaration(cursor) ||
        (!extraction->is_cxx && !clang.Cursor_hasAttrs(cursor)))
        return NULL;
    Str symbol = take_string(clang.Cursor_getMangling(cursor));
    symbol = *symbol == '\1' ? str_intern(symbol + 1) : symbol;
    return *symbol && symbol != name ? symbol : NULL;
}

/* Whether it is a function or a pointer to one whose parameters C leaves open. */
static bool lacks_prototype(CXType type) {
    type = clang.getCanonicalType(type);
    return (type.kind == CXType_Pointer ? clang.getPointeeType(type) : type).kind ==
           CXType_FunctionNoProto;
}

static void extract_variable(Extraction *extraction, CXCursor cursor) {
    Entity entity = entity_at(extraction, cursor, ENTITY_VARIABLE, name_of(extraction, cursor));
    entity.type = convert_type(extraction, clang.getCursorType(cursor), entity.name);
    flags_set_if(&entity.flags, FLAG_UNPROTOTYPED, lacks_prototype(clang.getCursorType(cursor)));
    bool is_dependent = cursor_is_in_template(clang.getCursorSemanticParent(cursor));
    if (clang.getCursorTLSKind(cursor) != CXTLS_None)
        flags_set(&entity.flags, FLAG_THREAD_LOCAL);
    if ((entity.type->qualifiers & QUALIFIER_CONST) && !is_dependent)
        entity.value = evaluate_number(cursor);
    if (entity.value)
        flags_set(&entity.flags, FLAG_CONSTANT);
    if (entity.value || is_dependent || clang.getCursorLinkage(cursor) != CXLinkage_External ||
        (extraction->is_cxx && clang.isCursorDefinition(cursor)))
        flags_set(&entity.flags, FLAG_INLINE);
    else
        entity.link_name = symbol_of(extraction, cursor, entity.name);
    add_declaration(extraction, cursor, entity);
}

static void extract_typedef(Extraction *extraction, CXCursor cursor) {
    Entity entity = entity_at(extraction, cursor, ENTITY_TYPEDEF, name_of(extraction, cursor));
    CXType underlying = clang.getTypedefDeclUnderlyingType(cursor);
    entity.type = convert_type(extraction, underlying, entity.name);
    flags_set_if(&entity.flags, FLAG_UNPROTOTYPED, lacks_prototype(underlying));
    if (clang.Cursor_hasAttrs(cursor) && !clang.isInvalidDeclaration(cursor) &&
        !HAS(&entity, CLASS_MEMBER)) {
        long long alignment = clang.Type_getAlignOf(clang.getCursorType(cursor));
        if (alignment > 0 && alignment != clang.Type_getAlignOf(underlying))
            entity.alignment = (uint32_t)alignment;
    }
    add_declaration(extraction, cursor, entity);
}

static enum CXChildVisitResult find_alias(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    *(CXCursor *)found = cursor;
    return cursor.kind == CXCursor_TypeAliasDecl ? CXChildVisit_Break : CXChildVisit_Continue;
}

static void extract_alias_template(Extraction *extraction, CXCursor cursor) {
    CXCursor alias = cursor;
    clang.visitChildren(cursor, find_alias, &alias);
    if (alias.kind != CXCursor_TypeAliasDecl)
        return;
    AUTO_VEC MemberVec parameters = {0};
    add_template_parameters(extraction, cursor, &parameters);
    Entity entity = entity_at(extraction, alias, ENTITY_TYPEDEF, name_of(extraction, cursor));
    flags_set(&entity.flags, FLAG_TEMPLATE);
    entity.type =
        type_named(TYPE_VERBATIM, type_spelling(clang.getTypedefDeclUnderlyingType(alias)));
    entity.members = (MemberList){parameters.items, parameters.count};
    add_declaration(extraction, cursor, entity);
}

static bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction || cursor.kind == CXCursor_FunctionTemplate;
}

/* `using std::optional;` in a namespace declares the name in that namespace. */
static void extract_using(Extraction *extraction, CXCursor cursor) {
    CXCursor targets = clang.getCursorReferenced(cursor);
    Str name = name_of(extraction, cursor);
    extraction->using_declaration = cursor;
    for (unsigned i = 0; i < clang.getNumOverloadedDecls(targets); i++) {
        CXCursor target = clang.getOverloadedDecl(targets, i);
        Entity entity = entity_at(extraction, cursor, ENTITY_TYPEDEF, name);
        if (is_function(target)) {
            extract_function(extraction, target, name, NO_FLAGS);
            continue;
        }
        if (target.kind == CXCursor_ClassTemplate ||
            target.kind == CXCursor_TypeAliasTemplateDecl) {
            flags_set(&entity.flags, FLAG_TEMPLATE);
            entity.type = type_named(TYPE_VERBATIM, name_of(extraction, target));
        } else if (target.kind == CXCursor_VarDecl || target.kind == CXCursor_EnumConstantDecl) {
            entity.kind = ENTITY_VARIABLE;
            flags_add(&entity.flags, FLAGS(FLAG_UNREADABLE, FLAG_INLINE));
        } else {
            entity.type = convert_type(extraction, clang.getCursorType(target), name);
        }
        if (!extraction->guessed && name_of(extraction, target) != name)
            snapshot_add(extraction->out, &entity);
    }
}

/* An anonymous type is extracted with the declaration that uses it, and named after that. */
static enum CXChildVisitResult visit_tag(Walk *walk, CXCursor cursor) {
    if (!tag_is_anonymous(cursor))
        extract_tag(walk->extraction, cursor, NULL);
    else if (cursor.kind == CXCursor_EnumDecl)
        VEC_PUSH(&walk->anonymous_enums, cursor);
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data);

static void visit_linkage(Walk *walk, CXCursor cursor, Place place) {
    Extraction *extraction = walk->extraction;
    bool outer = extraction->in_c_linkage;

    const char *text = unit_text_at(extraction->unit, place);
    extraction->in_c_linkage = !starts_with(text, "\"C++");
    clang.visitChildren(cursor, visit, walk);
    extraction->in_c_linkage = outer;
}

static enum CXChildVisitResult visit_own(Walk *walk, CXCursor cursor, CXCursor parent) {
    Extraction *extraction = walk->extraction;
    if (parent.kind == CXCursor_FriendDecl) {
        /* A friend is hidden unless the namespace declares it too, which may come later. */
        if (cursor.kind == CXCursor_FunctionDecl ||
            (cursor.kind == CXCursor_FunctionTemplate &&
             clang.getTemplateCursorKind(cursor) == CXCursor_FunctionDecl))
            VEC_PUSH(&walk->friends, cursor);
    } else if (cursor.kind == CXCursor_FriendDecl) {
        return CXChildVisit_Recurse;
    } else if (cursor_is_class(cursor) || cursor.kind == CXCursor_EnumDecl) {
        return visit_tag(walk, cursor);
    } else if (is_function(cursor) && !starts_with(cursor_name(cursor), "<")) {
        extract_function(extraction, cursor, NULL, NO_FLAGS);
    } else if (cursor.kind == CXCursor_VarDecl) {
        extract_variable(extraction, cursor);
    } else if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl) {
        extract_typedef(extraction, cursor);
    } else if (cursor.kind == CXCursor_TypeAliasTemplateDecl) {
        extract_alias_template(extraction, cursor);
    } else if (cursor.kind == CXCursor_UsingDeclaration && !cursor_is_class(parent)) {
        extract_using(extraction, cursor);
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
    Walk *walk = data;
    Extraction *extraction = walk->extraction;
    if (cursor.kind != CXCursor_MacroDefinition && !clang.isDeclaration(cursor.kind))
        return CXChildVisit_Continue;
    Place place = unit_place(extraction->unit, clang.getCursorLocation(cursor));
    extraction->guessed = false;
    bool is_wanted = place.header && !map_has(&extraction->unit->batch->ignored, place.header);
    if (is_wanted && extract_value_template(extraction, cursor))
        return CXChildVisit_Continue;
    if (is_wanted)
        extract_usings(extraction, cursor, parent);
    if (cursor.kind == CXCursor_MacroDefinition)
        note_macro_definition(extraction, cursor, place);
    else if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl)
        visit_linkage(walk, cursor, place);
    else if (cursor.kind == CXCursor_Namespace && place.header)
        return CXChildVisit_Recurse;
    else if (is_wanted)
        return visit_own(walk, cursor, parent);
    else if (cursor.kind == CXCursor_VarDecl)
        note_macro_probe(extraction, cursor);
    return CXChildVisit_Continue;
}

void extract_declarations(Extraction *extraction) {
    Walk walk = {.extraction = extraction};
    clang.visitChildren(clang.getTranslationUnitCursor(extraction->unit->parsed), visit, &walk);
    FOR_EACH (cursor, walk.anonymous_enums)
        extract_tag(extraction, *cursor, NULL);
    FOR_EACH (cursor, walk.friends)
        if (!map_has(&extraction->positions, cursor_identity(*cursor)))
            extract_function(extraction, *cursor, NULL, FLAGS(FLAG_HIDDEN_FRIEND));
    VEC_FREE(&walk.anonymous_enums);
    VEC_FREE(&walk.friends);
}
