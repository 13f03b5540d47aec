/* Making terms, and what is known of their truth, equality and contents. */
#include "analyzer/python/evaluate/evaluator.h"

#include <fnmatch.h>
#include <string.h>

bool evaluator_spend(Evaluator *evaluator, size_t steps) {
    evaluator->steps += steps;
    return evaluator->steps <= evaluator->last_step;
}

Allowance allowance_open(Evaluator *evaluator, size_t steps) {
    Allowance allowance = {evaluator->steps, evaluator->last_step};
    evaluator->last_step =
        evaluator->steps + steps < MOST_STEPS ? evaluator->steps + steps : MOST_STEPS;
    return allowance;
}

bool allowance_close(Evaluator *evaluator, Allowance allowance) {
    bool sufficed = evaluator_spend(evaluator, 0);
    size_t last_step = allowance.outer_last_step + (evaluator->steps - allowance.start);
    evaluator->last_step = !allowance.outer_last_step ? 0
                           : last_step < MOST_STEPS   ? last_step
                                                      : MOST_STEPS;
    return sufficed;
}

Term *term_new(Evaluator *evaluator, Term term) {
    Term *made = arena_copy(&evaluator->arena, &term, sizeof term);
    if (term_is_collection(made))
        VEC_PUSH(&evaluator->collections, made);
    return made;
}

Term *term_unknown(void) {
    static Term unknown;
    return &unknown;
}

Term *term_none(void) {
    static Term none = {.kind = TERM_NONE};
    return &none;
}

Term *term_of_truth(Truth truth) {
    static Term booleans[] = {{.kind = TERM_NUMBER}, {.kind = TERM_NUMBER, .number = 1}};
    return truth == TRUTH_MAYBE ? term_unknown() : &booleans[truth];
}

Term *term_text(Evaluator *evaluator, TermKind kind, Str text) {
    return term_new(evaluator, (Term){.kind = kind, .text = text});
}

Truth term_truth(const Term *term) {
    switch (term->kind) {
    case TERM_NONE:
    case TERM_NUMBER:
        return (Truth)(term->number != 0);
    case TERM_STRING:
        return (Truth)(*term->text != 0);
    case TERM_LIST:
    case TERM_DICT:
        return term->is_partial ? TRUTH_MAYBE : (Truth)(term->items.count > 0);
    case TERM_FUNCTION:
        return TRUTH_YES;
    default:
        return TRUTH_MAYBE;
    }
}

Term *term_either(Evaluator *evaluator, Term *left, Term *right) {
    if (!left || left == right)
        return right;
    if (left->kind != right->kind || left->kind == TERM_FUNCTION)
        return term_unknown();
    if (!term_is_collection(left))
        return left->text == right->text && left->number == right->number ? left : term_unknown();
    Term *both = term_new(evaluator, (Term){.kind = left->kind, .is_partial = true});
    term_put_all(evaluator, both, left);
    term_put_all(evaluator, both, right);
    return both;
}

void term_put(Evaluator *evaluator, Term *collection, Term *key, Term *value) {
    evaluator->steps++;
    size_t *place = key->kind == TERM_STRING ? map_counter(&collection->places, key->text) : NULL;
    if (place && *place && collection->kind == TERM_DICT) {
        collection->values.items[*place - 1] = value;
        return;
    }
    VEC_PUSH(&collection->items, key);
    if (collection->kind == TERM_DICT)
        VEC_PUSH(&collection->values, value);
    if (place)
        *place = collection->items.count;
    collection->has_unknown_item |= key->kind == TERM_UNKNOWN || key->kind == TERM_PATH;
}

void term_put_all(Evaluator *evaluator, Term *collection, const Term *source) {
    bool is_known = term_is_collection(source) && evaluator_spend(evaluator, source->items.count);
    collection->is_partial |= !is_known || source->is_partial;
    if (!is_known)
        term_put(evaluator, collection, term_unknown(), term_unknown());
    for (size_t i = 0, count = is_known ? source->items.count : 0; i < count; i++) {
        Term *item = source->items.items[i];
        if (source->kind == TERM_DICT || collection->kind == TERM_LIST)
            term_put(evaluator, collection, item,
                     source->kind == TERM_DICT ? source->values.items[i] : NULL);
        else if (item->kind == TERM_LIST && item->items.count == 2)
            term_put(evaluator, collection, item->items.items[0], item->items.items[1]);
        else
            term_put(evaluator, collection, term_unknown(), term_unknown());
    }
}

void term_remove(Evaluator *evaluator, Term *collection, const Term *key) {
    if (key->kind != TERM_STRING || !map_number(&collection->places, key->text) ||
        !evaluator_spend(evaluator, collection->items.count / 8))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < collection->items.count; i++) {
        Term *item = collection->items.items[i];
        bool is_string = item->kind == TERM_STRING, stays = !is_string || item->text != key->text;
        collection->items.items[kept] = item;
        if (collection->kind == TERM_DICT)
            collection->values.items[kept] = collection->values.items[i];
        kept += stays;
        if (is_string)
            *map_counter(&collection->places, item->text) = stays ? kept : 0;
    }
    collection->items.count = kept;
    collection->values.count = collection->kind == TERM_DICT ? kept : 0;
}

Term *term_get(const Term *dict, Str key) {
    size_t place = map_number(&dict->places, key);
    return place ? dict->values.items[place - 1] : NULL;
}

Truth term_equals(Evaluator *evaluator, const Term *left, const Term *right) {
    if (left->kind == TERM_STRING && right->kind == TERM_STRING) {
        StrVec *proposals = evaluator->inquiry ? &evaluator->inquiry->proposed : NULL;
        inquiry_propose(evaluator, left->text, right->text, proposals);
        inquiry_propose(evaluator, right->text, left->text, proposals);
        return (Truth)(left->text == right->text);
    }
    if (left->kind == TERM_STRING && right->kind == TERM_UNKNOWN && right->text)
        return fnmatch(right->text, left->text, 0) ? TRUTH_NO : TRUTH_MAYBE;
    const Term *sides[] = {left, right};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i]->kind == TERM_UNKNOWN || sides[i]->kind == TERM_PATH)
            return TRUTH_MAYBE;
    if (left->kind != right->kind)
        return TRUTH_NO;
    return left->kind <= TERM_NUMBER ? (Truth)(left->number == right->number) : TRUTH_MAYBE;
}

Truth term_contains(Evaluator *evaluator, Term *collection, const Term *key) {
    bool is_string = key->kind == TERM_STRING,
         is_other = is_string && strpbrk(key->text, OTHER_TEXT);
    if (collection->kind == TERM_STRING && is_string && !is_other) {
        if (!evaluator_spend(evaluator, str_length(collection->text) / BYTES_PER_STEP))
            return TRUTH_MAYBE;
        if (strstr(collection->text, key->text))
            return TRUTH_YES;
        return strpbrk(collection->text, OTHER_TEXT) && is_identifier(key->text) ? TRUTH_MAYBE
                                                                                 : TRUTH_NO;
    }
    if (!term_is_collection(collection))
        return TRUTH_MAYBE;
    if (is_string && !is_other && map_number(&collection->places, key->text))
        return TRUTH_YES;
    if (is_string && !is_other && !collection->has_unknown_item)
        return TRUTH_NO;
    if (is_other && evaluator->inquiry)
        VEC_PUSH(&evaluator->inquiry->tables, collection);
    if (!evaluator_spend(evaluator, collection->items.count / 8))
        return TRUTH_MAYBE;
    Truth found = TRUTH_NO;
    FOR_EACH (item, collection->items) {
        Truth equal = term_equals(evaluator, key, *item);
        found = found == TRUTH_YES || equal == TRUTH_NO ? found : equal;
    }
    return found;
}
