/* A section is a sequence of containers, each a header followed by entries. An entry is a header
 * and the code for one target. Headers are read with pread: through the mapping, each would fault
 * in its neighbouring pages, and these sections hold hundreds of megabytes. */
#include "analyzer/libraries/fatbin.h"

#include "signatures/model/gpu_target.h"
#include "support/file.h"

#include <fcntl.h>
#include <unistd.h>

static const uint64_t container_magic = 0xBA55ED50;

enum { CONTAINER_HEADER_SIZE = 16, CONTAINER_ALIGNMENT = 8, ENTRY_HEADER_SIZE = 48 };
enum { ENTRY_PTX = 1, ENTRY_SASS = 2 };
enum { ONE_ARCHITECTURE = 1 << 20, ONE_FAMILY = 1 << 21 };

typedef struct Scan {
    const ElfFile *file;
    int descriptor;
    bool ptx_only;
    StrVec *targets;
} Scan;

static bool fetch(const Scan *scan, uint64_t at, uint64_t end, unsigned char *bytes, size_t size) {
    return end - at >= size && pread(scan->descriptor, bytes, size, (off_t)at) == (ssize_t)size;
}

static bool fits(uint64_t header_size, uint64_t least, uint64_t payload_size, uint64_t room) {
    return header_size >= least && header_size <= room && payload_size <= room - header_size;
}

static void note_target(const Scan *scan, const unsigned char *header) {
    uint64_t kind = elf_file_number(scan->file, header, 2);
    uint64_t flags = elf_file_number(scan->file, header + 40, 8);
    if (kind != ENTRY_PTX && (kind != ENTRY_SASS || scan->ptx_only))
        return;
    GpuTarget target = {.is_ptx = kind == ENTRY_PTX,
                        .capability = (unsigned)elf_file_number(scan->file, header + 28, 4),
                        .reach = flags & ONE_ARCHITECTURE ? GPU_ONE_ARCHITECTURE
                                 : flags & ONE_FAMILY     ? GPU_ONE_FAMILY
                                                          : GPU_PORTABLE};
    VEC_PUSH(scan->targets, gpu_target_name(target));
}

static bool scan_entries(const Scan *scan, uint64_t at, uint64_t end) {
    for (unsigned char header[ENTRY_HEADER_SIZE]; at < end;) {
        if (!fetch(scan, at, end, header, sizeof header))
            return false;
        uint64_t header_size = elf_file_number(scan->file, header + 4, 4);
        uint64_t code_size = elf_file_number(scan->file, header + 8, 8);
        if (!fits(header_size, sizeof header, code_size, end - at))
            return false;
        note_target(scan, header);
        at += header_size + code_size;
    }
    return true;
}

static bool scan_containers(const Scan *scan, uint64_t at, uint64_t end) {
    for (unsigned char header[CONTAINER_HEADER_SIZE]; end - at >= sizeof header;) {
        if (!fetch(scan, at, end, header, sizeof header))
            return false;
        uint64_t magic = elf_file_number(scan->file, header, 4);
        if (!magic) { /* the linker's padding */
            at += CONTAINER_ALIGNMENT - at % CONTAINER_ALIGNMENT;
            continue;
        }
        uint64_t header_size = elf_file_number(scan->file, header + 6, 2);
        uint64_t size = elf_file_number(scan->file, header + 8, 8);
        if (magic != container_magic || !fits(header_size, sizeof header, size, end - at) ||
            !scan_entries(scan, at + header_size, at + header_size + size))
            return false;
        at += header_size + size;
    }
    return true;
}

static bool scan_section(Scan scan, const char *path, const char *name) {
    Elf_Scn *section = elf_file_section(scan.file, name);
    GElf_Shdr header;
    if (!section)
        return true;
    if (!gelf_getshdr(section, &header) ||
        !fits(header.sh_offset, 0, header.sh_size, scan.file->size))
        return false;
    AUTO(descriptor_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    scan.descriptor = descriptor;
    return scan_containers(&scan, header.sh_offset, header.sh_offset + header.sh_size);
}

void gpu_read_targets(const InputFile *input, const ElfFile *file, Str library,
                      Snapshot *snapshot) {
    AUTO_VEC StrVec targets = {0};
    Scan linked = {.file = file, .targets = &targets};
    /* For relocatable code, the driver runs the linked SASS or links the PTX, so only PTX
     * counts. */
    Scan relocatable = {.file = file, .targets = &targets, .ptx_only = true};
    Entity entity = {.space = SPACE_GPU, .kind = ENTITY_TARGET, .scope = library, .owner = library};
    if (!scan_section(linked, input->path, ".nv_fatbin") ||
        !scan_section(relocatable, input->path, "__nv_relfatbin")) {
        snapshot_add_gap(snapshot, EVIDENCE_SYMBOLS, input->name,
                         str_intern("its GPU code is damaged or in an unknown format"));
        Entity marker = entity;
        marker.name = gpu_unknown_target();
        marker.flags = FLAGS(FLAG_UNREADABLE, FLAG_PRIVATE);
        snapshot_add(snapshot, &marker);
    }
    str_sort_unique(&targets);
    FOR_EACH (target, targets) {
        entity.name = *target;
        snapshot_add(snapshot, &entity);
    }
}
