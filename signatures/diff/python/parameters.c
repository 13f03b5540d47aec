/* Records a change for each parameter that differs. python_binding_lost decides the severity: if
 * every old call still binds, only a change of order is a break. */
#include "signatures/diff/python/parameters.h"

#include "signatures/diff/pairing.h"
#include "signatures/model/python/spell.h"
#include "signatures/resolve/python_calls.h"

#include <assert.h>
#include <string.h>

typedef struct Calls {
    Comparison *comparison;
    Subject subject;
    Pairing pairing;
    bool is_generated; /* both are dataclasses: show single fields, not the long signatures */
    Str spelled[2];
    const Member *blamed; /* the parameter that stops an old call from binding, or NULL */
    Flags offered;        /* the union of the new parameters' flags */
    size_t shifts_end[2]; /* by side: 1 + the index of the last parameter that shifted */
} Calls;

Change *subject_record(Comparison *comparison, ChangeKind kind, Subject subject) {
    const Entity *latest = subject.new ? subject.new : subject.old;
    ChangeVec *changes = &comparison->diff->changes;
    VEC_PUSH(changes,
             (Change){.kind = kind,
                      .space = latest ? latest->space : SPACE_PYTHON,
                      .is_public = subject.is_public,
                      .name = subject.name,
                      .owner = latest && latest->name != subject.name ? latest->name : NULL,
                      .file = latest ? latest->file : NULL,
                      .line = latest ? latest->line : 0});
    return &VEC_LAST(*changes);
}

static Str spell_call(const Calls *calls, MemberList parameters, bool annotated) {
    return str_format("%s%s", python_leaf(calls->subject.name),
                      spell_python_parameters(parameters, annotated));
}

static Change *record(Calls *calls, ChangeKind kind, const Member *old, const Member *new,
                      Circumstances given) {
    if (calls->is_generated && kind == CHANGE_PARAMETER_REMOVED)
        kind = CHANGE_FIELD_REMOVED;
    Change *change = subject_record(calls->comparison, kind, calls->subject);
    assert(old || new);
    change->member = (old ? old : new)->name;
    change->circumstances = given;
    bool is_unseen = HAS(old ? old : new, LEGACY) || HAS(old ? old : new, CONSUMED);
    if (calls->is_generated || is_unseen || kind == CHANGE_ANNOTATION_CHANGED ||
        kind == CHANGE_CHOICE_REMOVED) {
        change->before = old ? spell_python_member(old, true) : NULL;
        change->after = new ? spell_python_member(new, true) : NULL;
        return change;
    }
    if (!calls->spelled[SIDE_OLD]) {
        calls->spelled[SIDE_OLD] = spell_call(calls, calls->pairing.old, false);
        calls->spelled[SIDE_NEW] = spell_call(calls, calls->pairing.new, false);
    }
    change->before = calls->spelled[SIDE_OLD];
    change->after = calls->spelled[SIDE_NEW];
    return change;
}

static bool is_shown(const Member *parameter) {
    return !flags_overlap(parameter->flags, FLAGS(FLAG_LEGACY, FLAG_CONSUMED, FLAG_INHERITED));
}

static bool agree_in(const Member *old, const Member *new, Flags kinds) {
    return flags_equal(flags_among(old->flags, kinds), flags_among(new->flags, kinds));
}

static bool could_be_renamed(const Member *old, const Member *new) {
    Flags kinds = FLAGS(FLAG_VAR_POSITIONAL, FLAG_VAR_KEYWORD, FLAG_KEYWORD_ONLY);
    return agree_in(old, new, kinds) && is_shown(old) && is_shown(new) &&
           parameter_looks_renamed(old, new);
}

/* Pairs unpaired parameters between the same neighbours as renames, if they look alike. */
static void pair_renamed(Pairing *pairing) {
    for (size_t i = 0, j = 0; i < pairing->old.count;) {
        size_t gone = 0, come = 0;
        while (i + gone < pairing->old.count && !pairing->successors[i + gone] &&
               !parameter_is_variadic(&pairing->old.items[i + gone]))
            gone++;
        while (j + come < pairing->new.count && !pairing->predecessors[j + come] &&
               !parameter_is_variadic(&pairing->new.items[j + come]))
            come++;
        for (size_t k = 0; k < gone && k < come && (gone == come || i == j); k++)
            if (could_be_renamed(&pairing->old.items[i + k], &pairing->new.items[j + k]))
                pairing_link(pairing, &pairing->old.items[i + k], &pairing->new.items[j + k]);
        i += gone;
        if (i < pairing->old.count && pairing->successors[i])
            j = (size_t)(pairing->successors[i] - pairing->new.items) + 1;
        i++;
    }
}

static Pairing pair_parameters(MemberList old, MemberList new) {
    Pairing pairing = pairing_by_name(old, new);
    static const Flag variadics[] = {FLAG_VAR_POSITIONAL, FLAG_VAR_KEYWORD};
    for (size_t i = 0; i < COUNT_OF(variadics); i++) {
        Flag kind = variadics[i];
        const Member *before = parameter_flagged(old, kind), *after = parameter_flagged(new, kind);
        if (before && after && !successor_of(&pairing, before) && !predecessor_of(&pairing, after))
            pairing_link(&pairing, before, after);
    }
    pair_renamed(&pairing);
    return pairing;
}

static ptrdiff_t shift_of(const Pairing *pairing, const Member *old) {
    const Member *new = successor_of(pairing, old);
    if (!new || !parameter_has_position(old) || !parameter_has_position(new) ||
        (HAS(old, POSITIONAL_ONLY) && HAS(new, POSITIONAL_ONLY) && old->name != new->name))
        return 0;
    return (new - pairing->new.items) - (old - pairing->old.items);
}

static void survey(Calls *calls) {
    const Pairing *pairing = &calls->pairing;
    FOR_EACH (new, pairing->new) {
        flags_add(&calls->offered, new->flags);
        const Member *old = predecessor_of(pairing, new);
        if (!old || !shift_of(pairing, old))
            continue;
        size_t old_end = (size_t)(old - pairing->old.items) + 1;
        if (old_end > calls->shifts_end[SIDE_OLD])
            calls->shifts_end[SIDE_OLD] = old_end;
        calls->shifts_end[SIDE_NEW] = (size_t)(new - pairing->new.items) + 1;
    }
}

/* Whether `parameter` or a later positional parameter of `side` changed position. */
static bool later_ones_shift(const Calls *calls, Side side, const Member *parameter) {
    MemberList list = side == SIDE_OLD ? calls->pairing.old : calls->pairing.new;
    return parameter_has_position(parameter) &&
           (size_t)(parameter - list.items) < calls->shifts_end[side];
}

static void record_removed(Calls *calls, const Member *old) {
    MemberList new = calls->pairing.new;
    size_t position = (size_t)(old - calls->pairing.old.items);
    bool takes_position = flags_has(calls->offered, FLAG_VAR_POSITIONAL) ||
                          (position < new.count &&parameter_has_position(&new.items[position]));
    bool swallowed = !parameter_is_variadic(old) &&
                     (!parameter_has_keyword(old) || flags_has(calls->offered, FLAG_VAR_KEYWORD)) &&
                     (!parameter_has_position(old) || takes_position);
    Circumstances given = swallowed || !calls->blamed ? GIVEN(SWALLOWED) : 0;
    if (later_ones_shift(calls, SIDE_OLD, old))
        given = GIVEN(SHIFTS_POSITIONS);
    Change *change = record(calls, CHANGE_PARAMETER_REMOVED, old, NULL, given);
    if (HAS(old, LEGACY) && old->value && *old->value)
        change->hint = (Hint){HINT_USE, old->value};
}

static void record_added(Calls *calls, const Member *new) {
    Circumstances given = parameter_is_required(new) && calls->blamed ? 0 : GIVEN(OPTIONAL);
    size_t position = (size_t)(new - calls->pairing.new.items);
    MemberList old = calls->pairing.old;
    if (later_ones_shift(calls, SIDE_NEW, new) && position < old.count &&
        !HAS(&old.items[position], KEYWORD_ONLY) && !HAS(&old.items[position], VAR_KEYWORD))
        given |= GIVEN(SHIFTS_POSITIONS);
    record(calls, CHANGE_PARAMETER_ADDED, NULL, new, given);
}

static void compare_kinds(Calls *calls, const Member *old, const Member *new) {
    Flags kinds =
        FLAGS(FLAG_POSITIONAL_ONLY, FLAG_KEYWORD_ONLY, FLAG_VAR_POSITIONAL, FLAG_VAR_KEYWORD);
    /* A keyword that **kwargs took is new to the signature, and may push others along. */
    if (!is_shown(old) && !parameter_has_position(old) && later_ones_shift(calls, SIDE_NEW, new))
        record_added(calls, new);
    if (agree_in(old, new, kinds) || !is_shown(old))
        return;
    bool narrowed = (parameter_has_position(old) && !parameter_has_position(new)) ||
                    (parameter_has_keyword(old) && !parameter_has_keyword(new)) ||
                    parameter_is_variadic(old);
    size_t position = (size_t)(old - calls->pairing.old.items);
    const Member *taker =
        position < calls->pairing.new.count ? &calls->pairing.new.items[position] : new;
    bool is_taken = parameter_has_position(old) && parameter_has_position(taker) && taker != new &&
                    !parameter_looks_renamed(old, taker);
    record(calls, CHANGE_PARAMETER_KIND_CHANGED, old, new,
           !narrowed       ? GIVEN(WIDENED)
           : calls->blamed ? 0
           : is_taken      ? GIVEN(SHIFTS_POSITIONS)
                           : GIVEN(SWALLOWED));
}

static void compare_defaults(Calls *calls, const Member *old, const Member *new) {
    if (old->value == new->value || parameter_is_variadic(old) || parameter_is_variadic(new))
        return;
    if (!old->value || !new->value)
        record(calls, new->value ? CHANGE_DEFAULT_ADDED : CHANGE_DEFAULT_REMOVED, old, new, 0);
    /* A stub's "..." stands for any default. */
    else if (!HAS(old, LEGACY) && !HAS(new, LEGACY) && !str_equal(old->value, "...") &&
             !str_equal(new->value, "..."))
        record(calls, CHANGE_DEFAULT_CHANGED, old, new, 0);
}

static void compare_choices(Calls *calls, const Member *old, const Member *new) {
    AUTO_VEC StrVec before = {0}, after = {0};
    AUTO(map_free) Map kept = {0};
    bool loses = false;
    if (parameter_choices(old, &before) && parameter_choices(new, &after)) {
        FOR_EACH (choice, after)
            map_add(&kept, *choice);
        FOR_EACH (choice, before)
            loses |= !map_has(&kept, *choice) && !str_equal(*choice, "None");
    }
    record(calls, loses ? CHANGE_CHOICE_REMOVED : CHANGE_ANNOTATION_CHANGED, old, new, 0);
}

static void compare_kept(Calls *calls, const Member *old, const Member *new) {
    if (old->name != new->name && parameter_has_keyword(old) && !HAS(new, POSITIONAL_ONLY)) {
        bool swallowed = flags_has(calls->offered, FLAG_VAR_KEYWORD) && new->value;
        record(calls, CHANGE_PARAMETER_RENAMED, old, new,
               swallowed || !calls->blamed ? GIVEN(SWALLOWED) : GIVEN(KEYWORD))
            ->hint = (Hint){HINT_USE, new->name};
        /* Record an addition too, to start the new name's history. */
        const Change *added = record(calls, CHANGE_PARAMETER_ADDED, NULL, new, GIVEN(OPTIONAL));
        fold_under(calls->comparison, added, added - 1);
    }
    compare_kinds(calls, old, new);
    compare_defaults(calls, old, new);
    if (!HAS(old, DEPRECATED) && HAS(new, DEPRECATED))
        record(calls, CHANGE_DEPRECATION_ADDED, old, new, 0);
    if (old->type && new->type && old->type != new->type && old->name == new->name)
        compare_choices(calls, old, new);
}

static void record_reordering(Calls *calls) {
    const Pairing *pairing = &calls->pairing;
    const Member *latest = NULL;
    FOR_EACH (old, pairing->old) {
        const Member *new = successor_of(pairing, old);
        if (!new || !parameter_has_position(old) || !parameter_has_position(new))
            continue;
        bool is_the_bases = latest && HAS(latest, INHERITED) && HAS(new, INHERITED);
        if (latest && new < latest && !is_the_bases && shift_of(pairing, old)) {
            record(calls, CHANGE_PARAMETER_REORDERED, old, new, 0);
            return;
        }
        latest = latest && latest > new ? latest : new;
    }
}

/* Ensures that one change from index `first` on is a break, since an old call no longer binds. */
static void record_blame(Calls *calls, size_t first) {
    ChangeVec *changes = &calls->comparison->diff->changes;
    Change *culprit = NULL;
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        if (rules_classify(change->kind, change->circumstances) & IMPACT_SOURCE)
            return;
        if (!is_explained(calls->comparison, change) && change->kind != CHANGE_ANNOTATION_CHANGED &&
            (!culprit || change->member == calls->blamed->name))
            culprit = change;
    }
    if (culprit)
        culprit->circumstances = GIVEN(CAN_COLLIDE);
    else if (!HAS(calls->blamed, INHERITED) && !HAS(calls->blamed, FORWARDED))
        record(calls, CHANGE_PARAMETER_KIND_CHANGED, calls->blamed, calls->blamed,
               GIVEN(CAN_COLLIDE));
}

/* Where a decorator maps an old keyword to a new one, records a deprecation and gives the new
 * parameter its old name, so that the two are paired. */
static void apply_legacy_keywords(Calls *calls, MemberList old, MemberVec *new) {
    size_t kept = 0;
    FOR_EACH (legacy, *new) {
        const Member *before =
            HAS(legacy, LEGACY) ? parameter_for_keyword(old, legacy->name) : NULL;
        if (!before || HAS(before, LEGACY) || parameter_for_keyword(old, legacy->value))
            continue;
        FOR_EACH (successor, *new) {
            if (successor->name != legacy->value || HAS(successor, LEGACY))
                continue;
            record(calls, CHANGE_DEPRECATION_ADDED, before, NULL, 0)->hint =
                (Hint){HINT_USE, successor->name};
            record(calls, CHANGE_PARAMETER_ADDED, NULL, successor, GIVEN(OPTIONAL));
            successor->name = legacy->name;
            legacy->name = NULL;
            break;
        }
    }
    FOR_EACH (parameter, *new)
        if (parameter->name)
            new->items[kept++] = *parameter;
    new->count = kept;
}

static bool same_parameters(const MemberVec *old, const MemberVec *new) {
    return members_equal(MEMBERS_OF(*old), MEMBERS_OF(*new));
}

static bool is_dataclass(const Signature *signature) {
    return signature->declarer && signature->declarer->kind == ENTITY_CLASS;
}

/* C++ binding source may leave a function's parameters unnamed. */
static bool is_unstated(const Signature *signature) {
    return signature->declarer && HAS(signature->declarer, OPAQUE);
}

/* Whether arguments may still reach a base's constructor, as fields or through **kwargs. */
static bool is_open_to_bases(const Signature *signature) {
    return is_dataclass(signature) ||
           (signature->declarer &&
            parameter_flagged(signature->declarer->members, FLAG_VAR_KEYWORD));
}

/* That **kwargs are now known to go to one function takes nothing away from callers. */
static void ignore_resolved_kwargs(Signature *before, const Signature *after) {
    MemberVec *old = &before->parameters;
    MemberList now = MEMBERS_OF(after->parameters);
    if (!after->declarer || !parameter_flagged(after->declarer->members, FLAG_HANDED_ON) ||
        parameter_flagged(now, FLAG_VAR_KEYWORD))
        return;
    size_t kept = 0;
    FOR_EACH (parameter, *old)
        if (!HAS(parameter, VAR_KEYWORD))
            old->items[kept++] = *parameter;
    old->count = kept;
}

/* A constructor that is now generated, and takes its own fields only by keyword, has changed once
 * and not in each of its parameters. Records that, and makes the old ones keyword-only too. */
static void record_keywords_only(Calls *calls, Signature *before, const Signature *after) {
    MemberVec *old = &before->parameters;
    if (!is_dataclass(after) || old->count < 2 || !parameter_has_position(&old->items[1]) ||
        HAS(&old->items[1], INHERITED))
        return;
    bool has_keywords = false;
    FOR_EACH (parameter, after->parameters) {
        if (parameter_has_position(parameter) && !HAS(parameter, INHERITED))
            return;
        has_keywords |= HAS(parameter, KEYWORD_ONLY);
    }
    if (!has_keywords || HAS(after->parameters.items, VAR_POSITIONAL))
        return;
    Change *change =
        subject_record(calls->comparison, CHANGE_PARAMETER_KIND_CHANGED, calls->subject);
    const char *name = python_leaf(calls->subject.name);
    change->before = str_format("%s(%s, ...)", name, old->items[0].name);
    change->after = str_format("%s(*, ...)", name);
    FOR_EACH (parameter, *old)
        flags_set_if(&parameter->flags, FLAG_KEYWORD_ONLY, parameter_has_position(parameter));
}

/* Changes to inherited parameters are skipped here, and reported for the base. */
void compare_parameter_lists(Comparison *comparison, Subject subject, Signature *before,
                             Signature *after) {
    MemberVec *old_list = &before->parameters, *new_list = &after->parameters;
    if (same_parameters(old_list, new_list) || is_unstated(before) || is_unstated(after))
        return;
    Calls calls = {.comparison = comparison,
                   .subject = subject,
                   .is_generated = is_dataclass(before) && is_dataclass(after)};
    /* Fields that moved to a base are still this class's to compare. */
    if (calls.is_generated && !parameter_flagged(MEMBERS_OF(*old_list), FLAG_INHERITED))
        FOR_EACH (parameter, *new_list)
            if (parameter_has_position(parameter))
                flags_clear(&parameter->flags, FLAG_INHERITED);
    ignore_resolved_kwargs(before, after);
    record_keywords_only(&calls, before, after);
    size_t first = comparison->diff->changes.count;
    MemberList old = calls.pairing.old = (MemberList){old_list->items, old_list->count};
    calls.pairing.new = (MemberList){new_list->items, new_list->count};
    apply_legacy_keywords(&calls, old, new_list);
    MemberList new = {new_list->items, new_list->count};
    calls.pairing = pair_parameters(old, new);
    calls.blamed = python_binding_lost(old, new);
    survey(&calls);
    bool inherits_alike = true, is_open = is_open_to_bases(after);
    FOR_EACH (parameter, old) {
        const Member *successor = successor_of(&calls.pairing, parameter);
        if (HAS(parameter, INHERITED) && (successor ? HAS(successor, INHERITED) : is_open))
            inherits_alike &= successor && successor->value == parameter->value;
        else if (successor)
            compare_kept(&calls, parameter, successor);
        else if (!HAS(parameter, FORWARDED) || !flags_has(calls.offered, FLAG_INHERITED))
            record_removed(&calls, parameter);
    }
    FOR_EACH (parameter, new) {
        bool is_added = !predecessor_of(&calls.pairing, parameter);
        inherits_alike &= !(is_added && HAS(parameter, INHERITED));
        if (is_added && !HAS(parameter, INHERITED))
            record_added(&calls, parameter);
    }
    if (inherits_alike)
        record_reordering(&calls);
    if (calls.blamed && inherits_alike)
        record_blame(&calls, first);
    pairing_free(&calls.pairing);
}
