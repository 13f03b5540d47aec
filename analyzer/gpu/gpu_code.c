#include "analyzer/gpu/gpu_code.h"

#include "analyzer/gpu/cubin.h"
#include "analyzer/gpu/fatbin.h"
#include "analyzer/gpu/ptx.h"
#include "packages/file_kind.h"
#include "support/file.h"
#include "support/limits.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void gpu_code_free(GpuCode *code) {
    VEC_FREE(&code->targets);
    VEC_FREE(&code->kernels);
    map_free(&code->numbers);
    text_free(&code->buffer);
}

/* Replaces each name in a mangled symbol that begins with `start`, and the length before it. */
static Str replace_names(Str symbol, const char *start, const char *replacement) {
    enum { SHORTEST = 30 }; /* with its hashes */
    AUTO(text_free) Text plain = {0};
    const char *rest = symbol, *end = symbol + str_length(symbol);
    for (const char *at; (at = strstr(rest, start));) {
        const char *digits = at; /* the name before may end in digits too */
        size_t length = 0;
        while (length < SHORTEST && digits > rest && at - digits < 3 && is_digit(digits[-1]))
            length = strtoul(--digits, NULL, 10);
        if (length < SHORTEST || length > (size_t)(end - at))
            break;
        text_printf(&plain, "%.*s%s", (int)(digits - rest), rest, replacement);
        rest = at + length;
    }
    return plain.length ? str_format("%s%s", text_string(&plain), rest) : symbol;
}

/* nvcc puts hashes of the source's path and content into the symbols of local kernels. Without
 * them, a kernel keeps its symbol from one build to the next. */
static Str without_hashes(Str symbol) {
    static const char linked[] = "__nv_static_";
    if (starts_with(symbol, linked)) { /* then a length, and a file's id between underscores */
        char *id = NULL;
        size_t length = strtoul(symbol + strlen(linked), &id, 10);
        if (length < strlen(id) && length + 2 < strlen(id))
            symbol = str_intern(id + length + 2);
    }
    symbol = replace_names(symbol, "_GLOBAL__N__", "12_GLOBAL__N_1");
    return replace_names(symbol, "_INTERNAL_", "9_INTERNAL");
}

static void add_kernels(GpuCode *code, const KernelVec *kernels, uint64_t targets) {
    FOR_EACH (kernel, *kernels) {
        Str symbol = without_hashes(kernel->symbol);
        size_t *number = map_counter(&code->numbers, symbol);
        if (!*number || !code->kernels.items) {
            VEC_PUSH(&code->kernels,
                     (BuiltKernel){{symbol, kernel->layout}, 0, symbol != kernel->symbol});
            *number = code->kernels.count;
        }
        code->kernels.items[*number - 1].targets |= targets;
    }
}

static Error *index_target(GpuCode *code, GpuTarget target, size_t *index) {
    Str name = gpu_target_name(target);
    for (*index = 0; *index < code->targets.count; ++*index)
        if (code->targets.items[*index] == name)
            return NULL;
    if (*index == MOST_GPU_TARGETS)
        return error_new("built for more than %d targets", MOST_GPU_TARGETS);
    VEC_PUSH(&code->targets, name);
    return NULL;
}

static Error *read_kernels(GpuCode *code, const FatbinEntry *entry, KernelVec *kernels) {
    TRY(limit_check(LIMIT_FILE_MB, entry->size));
    TRY(limit_check(LIMIT_UNPACKED_MB, code->unpacked += entry->size));
    TRY(fatbin_unpack(entry, &code->buffer));
    /* Relocatable code is mostly device functions, and searching is faster than parsing. */
    if (entry->target.is_ptx && !code->is_module && !strstr(code->buffer.bytes, ".entry"))
        return NULL;
    GpuTarget stated;
    return entry->target.is_ptx ? ptx_read(code->buffer.bytes, &stated, kernels)
                                : cubin_read(&code->buffer, &stated, kernels);
}

static int compare_sizes(const void *left_slot, const void *right_slot) {
    const FatbinEntry *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->size, right->size);
    return order ? order : ORDER_OF(left->stored.start, right->stored.start);
}

/* The entries of a container are one source file, so they nearly always hold the same kernels.
 * Unpacking all of them would take seconds for a library such as cuBLAS. So in a large container,
 * the smallest entry that has any kernels stands for the larger ones. */
static Error *read_container(GpuCode *code, FatbinEntries *entries, bool ptx_only) {
    enum { LARGE = 256 * 1024 };
    uint64_t total = 0;
    bool counts = false;
    FOR_EACH (entry, *entries) {
        total += entry->size;
        counts |= entry->target.is_ptx || !ptx_only;
    }
    if (!counts)
        return NULL;
    VEC_SORT(entries, compare_sizes);
    AUTO_VEC KernelVec kernels = {0};
    uint64_t targets = 0; /* those that `kernels` stand for */
    FOR_EACH (entry, *entries) {
        const Error *failure = NULL;
        /* Machine code that does not count is only a shortcut, and the smallest was none. */
        bool is_idle = ptx_only && !entry->target.is_ptx && entry > entries->items;
        if ((!kernels.count && !is_idle) || code->is_module || total <= LARGE) {
            add_kernels(code, &kernels, targets);
            kernels.count = targets = 0;
            failure = read_kernels(code, entry, &kernels);
        }
        if (failure) {
            kernels.count = 0;
            if (!code->kernel_failure || failure->code == ERROR_SYSTEM)
                code->kernel_failure = (Error *)failure;
        }
        if (ptx_only && !entry->target.is_ptx)
            continue;
        size_t index = 0;
        TRY(index_target(code, entry->target, &index));
        targets |= UINT64_C(1) << index;
        code->unread_entries[index] += failure != NULL;
    }
    add_kernels(code, &kernels, targets);
    return NULL;
}

static Error *read_fatbin(GpuCode *code, FileRange rest, bool ptx_only) {
    AUTO_VEC FatbinEntries entries = {0};
    while (rest.start < rest.end) {
        TRY(fatbin_next_container(&rest, &entries));
        TRY(read_container(code, &entries, ptx_only));
    }
    return NULL;
}

static Error *read_section(GpuCode *code, const ElfFile *file, FileRange whole, const char *name,
                           bool ptx_only) {
    Elf_Scn *section = elf_file_section(file, name);
    GElf_Shdr header;
    if (!section)
        return NULL;
    if (!gelf_getshdr(section, &header) || header.sh_offset > file->size ||
        header.sh_size > file->size - header.sh_offset)
        return error_new("cut short");
    uint64_t start = whole.start + header.sh_offset;
    return read_fatbin(code, (FileRange){whole.descriptor, start, start + header.sh_size},
                       ptx_only);
}

void gpu_code_read_sections(GpuCode *code, const ElfFile *file, int descriptor, uint64_t base) {
    FileRange whole = {descriptor, base, base + file->size};
    /* Once relocatable code is linked, the driver runs the linked machine code or links the PTX,
     * and the relocatable machine code is dead weight. */
    bool is_linked = file->header.e_type != ET_REL;
    Error *failure = read_section(code, file, whole, ".nv_fatbin", false);
    if (!failure)
        failure = read_section(code, file, whole, "__nv_relfatbin", is_linked);
    if (failure)
        code->target_failure = failure;
}

static Error *read_lone_fatbin(GpuCode *code, int descriptor) {
    off_t size = lseek(descriptor, 0, SEEK_END);
    TRY(read_fatbin(code, (FileRange){descriptor, 0, size < 0 ? 0 : (uint64_t)size}, false));
    if (!code->targets.count)
        return error_new("it holds neither PTX nor machine code");
    return code->kernel_failure;
}

Error *gpu_code_read_module(GpuCode *code, const char *path) {
    AUTO(descriptor_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char head[SELFMAG] = {0};
    if (descriptor < 0 || pread(descriptor, head, sizeof head, 0) < 0)
        return error_from_errno(NULL);
    code->is_module = true;
    if (starts_like_fatbin(head, sizeof head))
        return read_lone_fatbin(code, descriptor);
    const Error *unreadable = file_read(path, &code->buffer);
    if (unreadable)
        return error_coded(unreadable->code, "%s", unreadable->cause);
    AUTO_VEC KernelVec kernels = {0};
    GpuTarget target;
    TRY(memcmp(head, ELFMAG, SELFMAG) == 0
            ? cubin_read(&code->buffer, &target, &kernels)
            : ptx_read(text_string(&code->buffer), &target, &kernels));
    VEC_PUSH(&code->targets, gpu_target_name(target));
    add_kernels(code, &kernels, 1);
    return NULL;
}

/* Whether `count` kernels are a leftover or a placeholder, beside the `most` of another target. */
static bool is_stub(size_t count, size_t most) {
    enum { HANDFUL = 8, SHARE_OF_HANDFUL = 20, SHARE = 100 };
    return count * (count <= HANDFUL ? SHARE_OF_HANDFUL : SHARE) < most;
}

static void store_targets(const GpuCode *code, Entity entity, Snapshot *snapshot) {
    size_t counts[MOST_GPU_TARGETS] = {0}, most = 0;
    for (size_t i = 0; i < code->targets.count; i++) {
        counts[i] = code->unread_entries[i];
        FOR_EACH (built, code->kernels)
            counts[i] += built->targets >> i & 1;
        most = counts[i] > most ? counts[i] : most;
    }
    for (size_t i = 0; i < code->targets.count; i++) {
        entity.name = code->targets.items[i];
        flags_set_if(&snapshot_add(snapshot, &entity)->flags, FLAG_STUB, is_stub(counts[i], most));
    }
}

static Str list_targets(const GpuCode *code, uint64_t targets) {
    AUTO_VEC StrVec names = {0};
    for (size_t i = 0; i < code->targets.count; i++)
        if (targets >> i & 1)
            VEC_PUSH(&names, code->targets.items[i]);
    str_sort_unique(&names);
    AUTO(text_free) Text list = {0};
    FOR_EACH (name, names)
        text_printf(&list, "%s%s", list.length ? "," : "", *name);
    return text_intern(&list);
}

static void store_marker(Entity entity, Space space, EntityKind kind, Snapshot *snapshot) {
    entity.space = space;
    entity.kind = kind;
    entity.name = gpu_unknown_target();
    flags_add(&entity.flags, FLAGS(FLAG_UNREADABLE, FLAG_PRIVATE));
    snapshot_add(snapshot, &entity);
}

void gpu_code_store(const GpuCode *code, const Entity *library, Snapshot *snapshot) {
    Entity entity = {.space = SPACE_GPU,
                     .kind = ENTITY_TARGET,
                     .scope = library->name,
                     .flags = flag_if(FLAG_ARCHIVE, HAS(library, ARCHIVE)),
                     .owner = library->name};
    store_targets(code, entity, snapshot);
    FOR_EACH (built, code->kernels) {
        Flags flags = entity.flags;
        flags_set_if(&flags, FLAG_PRIVATE, !code->is_module || built->is_local);
        if (built->targets)
            snapshot_add_kernel(snapshot, built->kernel, library->name,
                                list_targets(code, built->targets), flags);
    }
    if (code->target_failure)
        store_marker(entity, SPACE_GPU, ENTITY_TARGET, snapshot);
    if (code->target_failure || code->kernel_failure)
        store_marker(entity, SPACE_KERNEL, ENTITY_FUNCTION, snapshot);
}

Str gpu_code_gap(const GpuCode *code) {
    const Error *failure = code->target_failure;
    if (!failure && code->kernel_failure && code->kernel_failure->code == ERROR_SYSTEM)
        failure = code->kernel_failure;
    if (!failure && limit_is_exceeded(LIMIT_UNPACKED_MB, code->unpacked))
        return str_format("its GPU code is not read whole: %s", limit_refusal(LIMIT_UNPACKED_MB));
    return failure ? str_format("its GPU code is %s", failure->message) : NULL;
}
