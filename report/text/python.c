#include "report/text/python.h"

#include "report/wording.h"
#include "signatures/model/python/spell.h"
#include "signatures/resolve/python_calls.h"

#include <inttypes.h>
#include <string.h>

enum { MARGIN = 2, INDENT = 4, LINE_WIDTH = 100 };

static void write_remarks(Terminal *terminal, const Entity *entity) {
    if (!entity->file)
        return;
    terminal_print(terminal, STYLE_DIM, "%*s# %s", MARGIN, "", entity->file);
    if (entity->line)
        terminal_print(terminal, STYLE_DIM, ":%" PRIu32, entity->line);
    if (entity->owner)
        terminal_print(terminal, STYLE_DIM, "; in %s", entity->owner);
    Flags worth_saying =
        FLAGS(FLAG_PRIVATE, FLAG_UNREADABLE, FLAG_DEPRECATED, FLAG_TYPING_ONLY, FLAG_WRITABLE);
    Flags left = flags_among(entity->flags, worth_saying);
    for (const char *name; (name = flags_take_name(&left));)
        terminal_print(terminal, STYLE_DIM, "; %s", name);
    if (entity->note)
        terminal_print(terminal, STYLE_DIM, "; %s", entity->note);
    terminal_newline(terminal);
}

/* The end of the parameter that starts at `text`: the next comma or bracket at its own depth. */
static const char *end_of_parameter(const char *text) {
    char quote = 0;
    for (int depth = 0; *text; text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote)
            quote = (char)(*text == quote ? 0 : quote);
        else if (*text == '"' || *text == '\'')
            quote = *text;
        else if (strchr("([{", *text))
            depth++;
        else if (strchr(")]}", *text) ? depth-- == 0 : *text == ',' && !depth)
            break;
    }
    return text;
}

/* A long signature takes a line for each parameter. */
static void write_signature(Terminal *terminal, const char *signature, int margin) {
    const char *rest = strchr(signature, '(');
    if (!rest || rest[1] == ')' || (size_t)margin + strlen(signature) <= LINE_WIDTH) {
        terminal_line(terminal, STYLE_PLAIN, "%*s%s", margin, "", signature);
        return;
    }
    terminal_line(terminal, STYLE_PLAIN, "%*s%.*s", margin, "", (int)(rest + 1 - signature),
                  signature);
    do {
        const char *start = rest + 1 + (rest[1] == ' ');
        rest = end_of_parameter(start);
        terminal_line(terminal, STYLE_PLAIN, "%*s%.*s,", margin + INDENT, "", (int)(rest - start),
                      start);
    } while (*rest == ',');
    terminal_line(terminal, STYLE_PLAIN, "%*s%s", margin, "", rest);
}

/* The keywords that a call may pass although the signature does not show them. */
static void write_keywords(Terminal *terminal, const Entity *function, Str wanted, int margin) {
    AUTO_VEC StrVec others = {0};
    FOR_EACH (parameter, function->members) {
        bool is_passed_on =
            HAS(parameter, CONSUMED) || (HAS(parameter, INHERITED) && HAS(parameter, KEYWORD_ONLY));
        if (HAS(parameter, LEGACY))
            terminal_line(terminal, STYLE_DIM, "%*s# still accepts %s=%s%s", margin, "",
                          parameter->name, parameter->value && *parameter->value ? ", now " : "",
                          parameter->value ? parameter->value : "");
        else if (is_passed_on && (!wanted || parameter->name == wanted))
            VEC_PUSH(&others, parameter->name);
    }
    if (others.count)
        terminal_line(terminal, STYLE_DIM, "%*s# also accepts %s", margin, "",
                      word_list((StrList){others.items, others.count},
                                terminal->verbose ? SIZE_MAX : LINE_WIDTH));
}

static void write_function(Terminal *terminal, const Entity *function, Str parameter, int margin) {
    Entity shown = *function;
    AUTO_VEC MemberVec parameters = {0};
    if (function->owner && !HAS(function, STATIC))
        VEC_PUSH(&parameters, (Member){.name = HAS(function, CLASS_METHOD) ? "cls" : "self"});
    FOR_EACH (member, function->members) {
        VEC_PUSH(&parameters, *member);
        if (HAS(function, GENERATED_INIT))
            flags_clear(&VEC_LAST(parameters).flags, FLAG_INHERITED);
    }
    shown.members = (MemberList){parameters.items, parameters.count};
    write_signature(terminal, spell_python_entity(&shown, true), margin);
    write_keywords(terminal, &shown, parameter, margin);
}

static void write_child(Terminal *terminal, const Entity *parent, const Entity *child, int margin) {
    if (child->owner && child->owner != parent->name)
        terminal_line(terminal, STYLE_DIM, "%*s# from %s", margin, "", child->owner);
    if (child->kind == ENTITY_FUNCTION)
        write_function(terminal, child, NULL, margin);
    else
        terminal_line(terminal, STYLE_PLAIN, "%*s%s", margin, "", spell_python_entity(child, true));
}

/* A dataclass's fields are shown in its constructor, so are not listed again. */
static bool is_listed_field(const Declaration *class, const Member *field, Str wanted) {
    if (field->kind != MEMBER_FIELD || wanted)
        return field->name == wanted;
    return !HAS(field, PRIVATE) && !(HAS(field, INIT_FIELD) && class->children.count &&
                                     HAS(class->children.items, GENERATED_INIT));
}

static void write_declaration(Terminal *terminal, const Declaration *declaration, Str member) {
    const Entity *entity = &declaration->entity;
    write_remarks(terminal, entity);
    if (entity->kind == ENTITY_FUNCTION) {
        write_function(terminal, entity, member, MARGIN);
        return;
    }
    bool is_class = entity->kind == ENTITY_CLASS;
    int margin = is_class ? MARGIN + INDENT : MARGIN;
    if (entity->kind != ENTITY_MODULE)
        terminal_line(terminal, STYLE_PLAIN, "%*s%s%s", MARGIN, "",
                      spell_python_entity(entity, true), is_class ? ":" : "");
    FOR_EACH (field, entity->members)
        if (is_listed_field(declaration, field, member))
            terminal_line(terminal, STYLE_PLAIN, "%*s%s%s", margin, "",
                          HAS(field, INSTANCE) ? "self." : "", spell_python_member(field, true));
    FOR_EACH (child, declaration->children)
        write_child(terminal, entity, child, margin);
}

void text_python_declarations(Terminal *terminal, const Match *match) {
    FOR_EACH (declaration, match->declarations)
        write_declaration(terminal, declaration, match->member);
    bool has_field = match->member && match->member_kind == MEMBER_FIELD;
    Str own = has_field ? python_join(match->name, match->member) : match->name;
    FOR_EACH (path, match->import_paths)
        if (*path != own)
            terminal_line(terminal, STYLE_DIM, "%*s# also %s", MARGIN, "", *path);
}
