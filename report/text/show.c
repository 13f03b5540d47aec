#include "report/history.h"
#include "report/history_wording.h"
#include "report/text/answer.h"
#include "report/text/python.h"
#include "report/wording.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/kernel.h"
#include "signatures/model/operator.h"
#include "signatures/model/spell.h"

#include <inttypes.h>
#include <string.h>

enum { FIELD_COLUMN = 44 };

static void add_remark(Text *remarks, const char *remark) {
    text_printf(remarks, "%s%s", remarks->length ? "; " : "", remark);
}

/* A comment with what the declaration itself does not say. */
static void write_remarks(Terminal *terminal, const Entity *entity) {
    AUTO(text_free) Text remarks = {0};
    if (entity->file)
        add_remark(&remarks, entity->line ? str_format("%s:%" PRIu32, entity->file, entity->line)
                                          : entity->file);
    if (entity->owner)
        add_remark(&remarks, str_format("in %s", entity->owner));
    if (entity->space == SPACE_KERNEL && *kernel_targets(entity))
        add_remark(&remarks, str_format("for %s", kernel_targets(entity)));
    if (entity->space == SPACE_DEBUG)
        add_remark(&remarks, "from debug info");
    if (entity->kind == ENTITY_LIBRARY && entity->architecture)
        add_remark(&remarks, entity->architecture);
    else if (entity->qualified_name && entity->space == SPACE_SYMBOL)
        add_remark(&remarks, demangle_with_abi(entity->name));
    else if (entity->target && !entity_has_result(entity))
        add_remark(&remarks, str_format("resolves to %s", entity->target));
    if (entity->size && entity->kind != ENTITY_LIBRARY)
        add_remark(&remarks, str_format("size %" PRIu64, entity->size));
    if (entity->alignment)
        add_remark(&remarks, str_format("alignment %" PRIu32, entity->alignment));
    Flags worth_saying = FLAGS(FLAG_PRIVATE, FLAG_UNREADABLE, FLAG_DEPRECATED, FLAG_OPAQUE,
                               FLAG_WEAK, FLAG_UNKNOWN_LAYOUT, FLAG_STUB);
    Flags left = flags_among(entity->flags, worth_saying);
    for (const char *name; (name = flags_take_name(&left));)
        add_remark(&remarks, name);
    if (entity->note)
        add_remark(&remarks, entity->note);
    if (remarks.length)
        terminal_line(terminal, STYLE_DIM, "  // %s", text_string(&remarks));
    if (HAS(entity, UNEXPORTED))
        terminal_line(terminal, STYLE_YELLOW,
                      "  // declared, but not exported by any shared library of the release");
    if (HAS(entity, UNDECLARED))
        terminal_line(terminal, STYLE_YELLOW,
                      "  // exported, but not declared in any header of the release");
}

static void write_field(Terminal *terminal, const Entity *record, const Member *field) {
    if (HAS(record, UNKNOWN_LAYOUT)) {
        terminal_line(terminal, STYLE_PLAIN, "      %s;", spell_member(field));
        return;
    }
    terminal_print(terminal, STYLE_PLAIN, "      %-*s", FIELD_COLUMN,
                   str_format("%s;", spell_member(field)));
    terminal_print(terminal, STYLE_DIM, " // offset %" PRIu64, field->offset / 8);
    if (field->width)
        terminal_print(terminal, STYLE_DIM, ", bit %" PRIu64, field->offset % 8);
    terminal_newline(terminal);
}

/* If `member` is set, omits the other fields. */
static void write_body(Terminal *terminal, const Declaration *declaration, Str member) {
    terminal_line(terminal, STYLE_PLAIN, "  %s {", spell_entity(&declaration->entity));
    FOR_EACH (field, declaration->entity.members)
        if (!member || field->name == member)
            write_field(terminal, &declaration->entity, field);
    if (member && declaration->entity.members.count > 1)
        terminal_line(terminal, STYLE_DIM, "      // other fields are not shown");
    FOR_EACH (enumerator, declaration->children)
        terminal_line(terminal, STYLE_PLAIN, "      %s,", spell_entity(enumerator));
    terminal_line(terminal, STYLE_PLAIN, "  };");
}

static void write_file(Terminal *terminal, const Entity *file) {
    terminal_line(terminal, STYLE_PLAIN, "  %s", file->soname ? file->soname : file->name);
    FOR_EACH (member, file->members)
        terminal_line(
            terminal, STYLE_PLAIN, "      %s %s%s", member_kind_names[member->kind], member->name,
            (member->kind == MEMBER_TRAIT || member->kind == MEMBER_LOAD_NEED) && member->value
                ? str_format(" %s", member->value)
                : "");
}

static void write_declaration(Terminal *terminal, const Declaration *declaration, Str member) {
    const Entity *entity = &declaration->entity;
    bool is_statement = entity->space != SPACE_SYMBOL && entity->space != SPACE_GPU &&
                        entity->space != SPACE_KERNEL && !space_has_operators(entity->space) &&
                        entity->kind != ENTITY_MACRO && entity->kind != ENTITY_ENUMERATOR;
    write_remarks(terminal, entity);
    if (entity->kind == ENTITY_HEADER || entity->kind == ENTITY_LIBRARY)
        write_file(terminal, entity);
    else if (entity_is_tag(entity) && (entity->members.count || declaration->children.count))
        write_body(terminal, declaration, member);
    else
        terminal_line(terminal, STYLE_PLAIN, "  %s%s", spell_entity(entity),
                      is_statement ? ";" : "");
}

/* Some packages have hundreds of requirements for their extras. */
static void write_required(Terminal *terminal, const Required *required) {
    const ReleaseRequirements *requirements = &required->requirements;
    terminal_line(terminal, STYLE_BOLD, "%s %s%s%s requires%s", required->package,
                  required->version, required->variant ? "/" : "",
                  required->variant ? required->variant : "",
                  requirements->python || requirements->items.count ? "" : " nothing");
    if (requirements->python)
        terminal_line(terminal, STYLE_PLAIN, "  Python %s", requirements->python);
    size_t optional = 0;
    FOR_EACH (item, requirements->items) {
        bool is_optional = strstr(strchrnul(*item, ';'), "extra");
        optional += is_optional;
        if (!is_optional)
            terminal_line(terminal, STYLE_PLAIN, "  %s", *item);
    }
    if (optional)
        terminal_line(terminal, STYLE_DIM, "  --format json adds %s for extras",
                      word_count(optional, "requirement"));
}

void text_show(Terminal *terminal, const Answer *answer) {
    FOR_EACH (match, answer->matches) {
        if (match != answer->matches.items)
            terminal_newline(terminal);
        text_match_heading(terminal, match);
        terminal_line(terminal, STYLE_PLAIN, " %s", match->version);
        if (match->presence == PRESENCE_ABSENT)
            terminal_line(terminal, STYLE_RED, "  not in this version");
        if (match->presence == PRESENCE_UNKNOWN)
            terminal_line(terminal, STYLE_YELLOW, "  unknown: %s", word_unknown(match));
        if (match->periods.count > 1)
            terminal_line(terminal, STYLE_PLAIN, "  present in %s",
                          word_periods(match, PRESENCE_PRESENT));
        if (match_is_python(match))
            text_python_declarations(terminal, match);
        else
            FOR_EACH (declaration, match->declarations)
                write_declaration(terminal, declaration, match->member);
    }
    FOR_EACH (required, answer->required) {
        if (answer->matches.count || required != answer->required.items)
            terminal_newline(terminal);
        write_required(terminal, required);
    }
    if (answer->matches.count || !answer->required.count)
        text_answer_end(terminal, answer);
}
