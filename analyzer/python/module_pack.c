/* The bytes are the module's strings, and then varints. Strings, bindings and scopes are referred
 * to by number. The move_* functions both pack and unpack, so that each field is listed once;
 * only unpacking changes what they are given. */
#include "analyzer/python/module_pack.h"

#include "analyzer/python/wrapping.h"
#include "support/varint.h"

#include <string.h>

#if UINTPTR_MAX == UINT64_MAX
_Static_assert(sizeof(Binding) == 224 && sizeof(Scope) == 176 && sizeof(Module) == 640 &&
                   sizeof(Wrapping) == 104 && sizeof(Adapter) == 56 && sizeof(Provenance) == 24 &&
                   sizeof(Field) == 24,
               "a new field that reading sets must be packed too");
#endif

typedef struct Packer {
    Codebase *codebase;
    Text *out; /* NULL when unpacking */
    const char *at;
    Map numbers; /* when packing: a string, binding or scope -> its number, from 1 */
    StrVec strings;
    VEC(Binding *) bindings;
    VEC(Scope *) scopes;
} Packer;

static void packer_free(Packer *packer) {
    map_free(&packer->numbers);
    VEC_FREE(&packer->strings);
    VEC_FREE(&packer->bindings);
    VEC_FREE(&packer->scopes);
}

/* Returns `number`, or when unpacking, the one that was packed. */
static inline uint64_t move_number(Packer *packer, uint64_t number) {
    if (!packer->out)
        return varint_take(&packer->at);
    varint_put(packer->out, number);
    return number;
}

#define MOVE(packer, field) ((field) = (__typeof__(field))move_number(packer, field))

static void move_bytes(Packer *packer, void *bytes, size_t length) {
    if (packer->out) {
        text_add_n(packer->out, bytes, length);
        return;
    }
    memcpy(bytes, packer->at, length);
    packer->at += length;
}

/* Moves the plain fields of a struct, from `first` up to but not including `end`. */
#define MOVE_RANGE(packer, object, first, end)                                                     \
    move_bytes(packer, &(object)->first,                                                           \
               (size_t)((char *)&(object)->end - (char *)&(object)->first))

static size_t number_of_string(Packer *packer, Str string) {
    size_t *number = map_counter(&packer->numbers, string);
    if (!*number) {
        VEC_PUSH(&packer->strings, string);
        *number = packer->strings.count;
    }
    return *number;
}

static inline void move_string(Packer *packer, Str *string) {
    size_t number =
        (size_t)move_number(packer, packer->out && *string ? number_of_string(packer, *string) : 0);
    if (!packer->out && number)
        *string = packer->strings.items[number - 1];
}

/* Reading gives no other types than annotations. */
static void move_type(Packer *packer, const Type **type) {
    Str annotation = *type ? (*type)->name : NULL;
    move_string(packer, &annotation);
    if (!packer->out && annotation)
        *type = type_memo_of_spelling(&packer->codebase->types, annotation);
}

/* Moves the length of an array in the arena, and returns the array. */
static void *move_array(Packer *packer, const void *items, size_t *count, size_t item_size) {
    MOVE(packer, *count);
    return packer->out || !*count ? (void *)items
                                  : arena_alloc(&packer->codebase->arena, *count * item_size);
}

/* The same for one object that may be NULL. */
static void *move_optional(Packer *packer, const void *object, size_t size) {
    return move_array(packer, object, &(size_t){object != NULL}, size);
}

/* Moves the length of a VEC. Unpacking leaves its items zeroed. */
#define MOVE_LENGTH(packer, vec)                                                                   \
    do {                                                                                           \
        if (MOVE(packer, (vec)->count) && !(packer)->out) {                                        \
            (vec)->items = memory_zeroed((vec)->count, sizeof(__typeof__(*(vec)->items)));         \
            (vec)->capacity = (vec)->count;                                                        \
        }                                                                                          \
    } while (0)

static void move_string_vec(Packer *packer, StrVec *strings) {
    MOVE_LENGTH(packer, strings);
    FOR_EACH (string, *strings)
        move_string(packer, string);
}

static void move_string_list(Packer *packer, StrList *strings) {
    strings->items = move_array(packer, strings->items, &strings->count, sizeof(Str));
    FOR_EACH (string, *strings)
        move_string(packer, (Str *)string);
}

static void move_flags(Packer *packer, Flags *flags) {
    for (size_t i = 0; i < FLAG_WORDS; i++)
        MOVE(packer, flags->words[i]);
}

static void move_member(Packer *packer, Member *member) {
    MOVE(packer, member->kind);
    move_flags(packer, &member->flags);
    move_string(packer, &member->name);
    move_string(packer, &member->value);
    move_type(packer, &member->type);
}

static void move_members(Packer *packer, MemberList *members) {
    members->items = move_array(packer, members->items, &members->count, sizeof(Member));
    FOR_EACH (member, *members)
        move_member(packer, (Member *)member);
}

static void move_adapter(Packer *packer, const Adapter **slot) {
    Adapter *adapter = move_optional(packer, *slot, sizeof *adapter);
    if (!(*slot = adapter))
        return;
    move_string(packer, &adapter->callee);
    move_members(packer, &adapter->parameters);
    move_members(packer, &adapter->keywords);
    MOVE(packer, adapter->supplied);
    MOVE(packer, adapter->lifts_keywords);
    MOVE(packer, adapter->is_method);
}

static void move_wrapping(Packer *packer, const Wrapping **slot) {
    Wrapping *wrapping = move_optional(packer, *slot, sizeof *wrapping);
    if (!(*slot = wrapping))
        return;
    move_string_list(packer, &wrapping->decorators);
    move_string_list(packer, &wrapping->keywords);
    move_string_list(packer, &wrapping->helpers);
    move_members(packer, &wrapping->renamed);
    move_members(packer, &wrapping->told);
    move_adapter(packer, &wrapping->adapter);
    MOVE(packer, wrapping->called);
    MOVE(packer, wrapping->renames_as_told);
}

static void move_provenance(Packer *packer, const Provenance **slot) {
    for (Provenance *source; (source = move_optional(packer, *slot, sizeof *source));
         slot = &source->next) {
        *slot = source;
        MOVE(packer, source->way);
        MOVE(packer, source->form);
        move_string(packer, &source->name);
    }
}

static void move_field(Packer *packer, const Field **slot) {
    Field *field = move_optional(packer, *slot, sizeof *field);
    if (!(*slot = field))
        return;
    move_string(packer, &field->keyword);
    move_string(packer, &field->default_value);
    MOVE(packer, field->is_keyword_only);
    MOVE(packer, field->is_positional);
}

static void move_scope_reference(Packer *packer, Scope **scope) {
    size_t number = (size_t)move_number(
        packer, packer->out && *scope ? map_number(&packer->numbers, *scope) : 0);
    *scope = number ? packer->scopes.items[number - 1] : NULL;
}

/* A binding joins `bindings` when it is first referred to, and is moved in its turn. Recursion
 * would be as deep as a chain of overloads is long. */
static void move_binding_reference(Packer *packer, Binding **binding) {
    size_t *known = packer->out && *binding ? map_counter(&packer->numbers, *binding) : NULL;
    if (known && !*known)
        *known = packer->bindings.count + 1;
    size_t number = (size_t)move_number(packer, known ? *known : 0);
    if (number > packer->bindings.count)
        VEC_PUSH(&packer->bindings,
                 known ? *binding : arena_alloc(&packer->codebase->arena, sizeof(Binding)));
    *binding = number ? packer->bindings.items[number - 1] : NULL;
}

static void move_binding(Packer *packer, Binding *binding) {
    MOVE_RANGE(packer, binding, kind, flags);
    move_flags(packer, &binding->flags);
    move_string(packer, &binding->name);
    move_scope_reference(packer, &binding->parent);
    move_string(packer, &binding->from);
    move_string(packer, &binding->attribute);
    move_string(packer, &binding->value);
    move_type(packer, &binding->type);
    move_members(packer, &binding->members);
    move_provenance(packer, &binding->provenance);
    bool has_more = binding->note || binding->aliased || binding->body || binding->hidden ||
                    binding->next_overload || binding->last_overload || binding->alternative ||
                    binding->wrapping || binding->partial || binding->field;
    if (!MOVE(packer, has_more))
        return;
    move_string(packer, &binding->note);
    move_string(packer, &binding->aliased);
    move_scope_reference(packer, &binding->body);
    move_binding_reference(packer, &binding->hidden);
    move_binding_reference(packer, &binding->next_overload);
    move_binding_reference(packer, &binding->last_overload);
    move_binding_reference(packer, &binding->alternative);
    move_wrapping(packer, &binding->wrapping);
    move_adapter(packer, &binding->partial);
    move_field(packer, &binding->field);
}

static void move_scope(Packer *packer, Scope *scope) {
    move_string(packer, &scope->path);
    move_binding_reference(packer, &scope->class);
    MOVE_LENGTH(packer, &scope->bindings);
    FOR_EACH (binding, scope->bindings)
        move_binding_reference(packer, binding);
    MOVE_LENGTH(packer, &scope->absent);
    FOR_EACH (absent, scope->absent)
        move_member(packer, absent);
    move_string_vec(packer, &scope->makers);
    move_string_vec(packer, &scope->suffixes);
    move_bytes(packer, &scope->model, sizeof scope->model);
    MOVE(packer, scope->is_past_marker);
}

static void move_module(Packer *packer, Module *module) {
    MOVE_LENGTH(packer, &module->stars);
    FOR_EACH (star, module->stars) {
        move_string(packer, &star->module);
        MOVE(packer, star->line);
        MOVE(packer, star->typing_only);
        MOVE(packer, star->is_conditional);
    }
    StrVec *const lists[] = {&module->all,    &module->gathered, &module->callees,
                             &module->needed, &module->methods,  &module->name_writers};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        move_string_vec(packer, lists[i]);
    move_string(packer, &module->lazy_class);
    MOVE_RANGE(packer, module, has_all, is_linked);
    FOR_EACH (scope, packer->scopes)
        move_scope(packer, *scope);
    for (size_t i = 0; i < packer->bindings.count; i++)
        move_binding(packer, packer->bindings.items[i]);
}

void module_pack(Codebase *codebase, Module *module, size_t first_class, Text *packed) {
    AUTO(text_free) Text numbers = {0};
    AUTO(packer_free) Packer packer = {codebase, &numbers, .at = NULL};
    size_t bindings = module->scope.bindings.count;
    VEC_PUSH(&packer.scopes, &module->scope);
    for (size_t i = first_class; i < codebase->class_scopes.count; i++) {
        VEC_PUSH(&packer.scopes, codebase->class_scopes.items[i]);
        bindings += VEC_LAST(packer.scopes)->bindings.count;
    }
    map_reserve(&packer.numbers, 3 * bindings);
    for (size_t i = 0; i < packer.scopes.count; i++)
        *map_counter(&packer.numbers, packer.scopes.items[i]) = i + 1;
    move_module(&packer, module);
    text_truncate(packed, 0);
    varint_put(packed, packer.scopes.count);
    varint_put_strings(packed, LIST_OF(packer.strings));
    text_add_n(packed, numbers.bytes, numbers.length);
}

void module_unpack(Codebase *codebase, Module *module, const Text *packed) {
    AUTO(packer_free) Packer packer = {codebase, .at = packed->bytes};
    VEC_PUSH(&packer.scopes, &module->scope);
    for (uint64_t count = varint_take(&packer.at); packer.scopes.count < count;) {
        Scope *body = arena_alloc(&codebase->arena, sizeof *body);
        body->module = module;
        VEC_PUSH(&packer.scopes, body);
        VEC_PUSH(&codebase->class_scopes, body);
    }
    varint_take_strings(&packer.at, &packer.strings);
    move_module(&packer, module);
    FOR_EACH (scope, packer.scopes) {
        map_reserve(&(*scope)->by_name, (*scope)->bindings.count);
        FOR_EACH (binding, (*scope)->bindings)
            map_put(&(*scope)->by_name, (*binding)->name, *binding);
    }
}
