/* Compares each name as users with a condition see it: its default declarations, with the variants
 * in place of those that they replace. */
#include "signatures/diff/completeness.h"
#include "signatures/diff/conditions.h"
#include "signatures/diff/folding.h"
#include "signatures/model/conditions.h"

typedef struct VariantPass {
    Comparison *comparison;
    Map impacts;       /* name -> 1 + the impacts already reported for it */
    Map conditions[2]; /* by side: those under which something was read */
} VariantPass;

static bool is_replaced(const Entity *usual, EntityList variants, Str condition) {
    FOR_EACH (variant, variants)
        if (condition_of(variant) == condition &&
            (declaration_from_variant(*variant).scope == usual->scope ||
             (variant->kind == usual->kind && variant->file == usual->file &&
              variant->line == usual->line)))
            return true;
    return false;
}

static int compare_keys(const void *left, const void *right) {
    return entity_compare_keys(left, right);
}

static EntityList view_under(Comparison *comparison, Side side, Str name, Str condition,
                             bool *has_variant) {
    const Snapshot *release = comparison_side(comparison, side);
    EntityList usual = snapshot_named(release, SPACE_SOURCE, name);
    EntityList variants = snapshot_named(release, SPACE_VARIANT, name);
    AUTO_VEC VEC(Entity) seen = {0};
    FOR_EACH (variant, variants)
        if (condition_of(variant) == condition)
            VEC_PUSH(&seen, declaration_from_variant(*variant));
    *has_variant = seen.count > 0;
    FOR_EACH (entity, usual)
        if (!is_replaced(entity, variants, condition))
            VEC_PUSH(&seen, *entity);
    VEC_SORT(&seen, compare_keys);
    return (EntityList){arena_copy(&comparison->scratch, seen.items, seen.count * sizeof(Entity)),
                        seen.count};
}

/* Drops the changes from `first` on that say no more than an earlier one about their name. */
static void keep_news(VariantPass *pass, size_t first, Str condition) {
    Comparison *comparison = pass->comparison;
    ChangeVec *changes = &comparison->diff->changes;
    size_t reported =
        first < changes->count ? map_number(&pass->impacts, changes->items[first].name) : 0;
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        if (reported && !(change_impact(change) & ~(reported - 1)))
            drop_as_repeat(comparison, change, (CauseName){SPACE_SOURCE, .name = change->name});
        else if (!change_condition(change))
            comparison_add_detail(comparison, change,
                                  (Detail){DETAIL_CONDITION, .subject = condition});
    }
}

static void note_reported(VariantPass *pass, size_t first) {
    const ChangeVec *changes = &pass->comparison->diff->changes;
    for (size_t i = first; i < changes->count; i++) {
        size_t *impacts = map_counter(&pass->impacts, changes->items[i].name);
        *impacts = 1 + ((*impacts ? *impacts - 1 : 0) | change_impact(&changes->items[i]));
    }
}

/* `#define open open64` also renames the declaration, so calls compile with it and without. */
static bool renames_declaration(const Comparison *comparison, Side side, const Entity *variant) {
    return variant->kind == ENTITY_MACRO && !HAS(variant, FUNCTION_LIKE) &&
           !HAS(variant, CONSTANT) &&
           snapshot_find(comparison_side(comparison, side), SPACE_SOURCE, variant->name, NULL);
}

/* A macro that is 0 or 1 by condition tells what the configuration supports. */
static bool is_switch(EntityList named) {
    return named.count == 1 && named.items->kind == ENTITY_MACRO && HAS(named.items, CONSTANT) &&
           word_in(named.items->value, "0 1");
}

static void compare_variant(VariantPass *pass, Side side, const Entity *variant) {
    Comparison *comparison = pass->comparison;
    Str condition = condition_of(variant);
    bool has_variant[2];
    EntityList old =
        view_under(comparison, SIDE_OLD, variant->name, condition, &has_variant[SIDE_OLD]);
    EntityList new =
        view_under(comparison, SIDE_NEW, variant->name, condition, &has_variant[SIDE_NEW]);
    if (!old.count || !new.count || (side == SIDE_NEW && has_variant[SIDE_OLD]) ||
        (is_switch(old) && is_switch(new)))
        return;
    /* Nobody has yet defined a macro that the old release did not test. */
    bool is_new_switch = side == SIDE_NEW && condition_is_feature(condition) &&
                         !map_has(&pass->conditions[SIDE_OLD], condition);
    /* A branch with nothing but macros may have gone unread without a trace. */
    bool is_untraced = HAS(variant, CONSTANT) && condition_is_feature(condition) &&
                       !map_has(&pass->conditions[!side], condition);
    if (!has_variant[!side] &&
        (is_new_switch || is_untraced || renames_declaration(comparison, side, variant) ||
         header_has_unread_change(comparison, !side, variant->file)))
        return;
    size_t first = comparison->diff->changes.count;
    compare_named(comparison, old, new);
    keep_news(pass, first, condition);
    note_reported(pass, first);
}

void compare_variants(Comparison *comparison, size_t first) {
    if (!comparison->old->spaces[SPACE_VARIANT].count &&
        !comparison->new->spaces[SPACE_VARIANT].count)
        return;
    VariantPass pass = {.comparison = comparison};
    note_reported(&pass, first);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (entity, comparison_side(comparison, side)->entities)
            if (entity->condition)
                map_add(&pass.conditions[side], entity->condition);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        EntityList variants = comparison_side(comparison, side)->spaces[SPACE_VARIANT];
        FOR_EACH (variant, variants)
            if (variant == variants.items || variant[-1].name != variant->name ||
                condition_of(variant - 1) != condition_of(variant))
                compare_variant(&pass, side, variant);
    }
    map_free(&pass.impacts);
    map_free(&pass.conditions[SIDE_OLD]);
    map_free(&pass.conditions[SIDE_NEW]);
}
