#include "workflows/compat/docket.h"

static const Judge *const judges[] = {&python_judge, &c_judge, &binary_judge};

Error *hearing_open(Hearing *hearing, StrList paths, GapVec *gaps) {
    FOR_EACH (path, paths)
        TRY(consumer_add(&hearing->consumer, *path));
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        VEC_PUSH(&hearing->uses, judges[i]->read(&hearing->consumer, gaps));
    return NULL;
}

void hearing_close(Hearing *hearing) {
    for (size_t i = 0; i < hearing->uses.count && i < COUNT_OF(judges); i++)
        judges[i]->free(hearing->uses.items[i]);
    VEC_FREE(&hearing->uses);
    consumer_free(&hearing->consumer);
}

static int compare_entries(const void *left_slot, const void *right_slot) {
    const Objection *left = left_slot, *right = right_slot;
    int order = str_compare(left->file, right->file);
    order = order ? order : ORDER_OF(left->line, right->line);
    order = order ? order : str_compare(left->name, right->name);
    order = order ? order : ORDER_OF(left->cause, right->cause);
    return order ? order : str_compare(left->subject, right->subject);
}

Docket hearing_judge(const Hearing *hearing, const Shelf *shelf) {
    Docket docket = {.release_count = shelf->releases.count};
    for (size_t i = 0; i < hearing->uses.count && i < COUNT_OF(judges); i++)
        judges[i]->judge(hearing->uses.items[i], shelf, &docket);
    VEC_SORT(&docket.entries, compare_entries);
    return docket;
}

static Str member_key(Str name, Str member) {
    return str_format("%s\n%s", name, member);
}

void docket_use(Docket *docket, Str name, Str member) {
    map_add(&docket->names, name);
    if (member)
        map_add(&docket->members, member_key(name, member));
}

bool docket_has_member(const Docket *docket, Str name, Str member) {
    return map_has(&docket->members, member_key(name, member));
}

void docket_object(Docket *docket, size_t index, Objection objection) {
    Str key = str_format("%s\n%u\n%s\n%d\n%s", objection.file, objection.line, objection.name,
                         objection.cause, objection.subject ? objection.subject : "");
    size_t *number = map_counter(&docket->entry_numbers, key);
    if (!*number || !docket->entries.items) {
        VEC_PUSH(
            &docket->entries,
            (Entry){objection, arena_alloc(&docket->arena, docket->release_count * sizeof(bool))});
        *number = docket->entries.count;
    }
    docket->entries.items[*number - 1].releases[index] = true;
}

void docket_free(Docket *docket) {
    map_free(&docket->names);
    map_free(&docket->members);
    map_free(&docket->entry_numbers);
    VEC_FREE(&docket->entries);
    arena_free(&docket->arena);
}
