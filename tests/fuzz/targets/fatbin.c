/* The parts are the two sections of GPU code, which go into an otherwise empty ELF file. */
#include "analyzer/libraries/library_file.h"
#include "signatures/model/gpu_target.h"
#include "support/file.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <string.h>

typedef struct Head {
    Elf64_Ehdr file;
    Elf64_Shdr sections[4];
    char names[32];
} Head;

static Head head_for(size_t linked, size_t relocatable) {
    return (Head){
        .file = {.e_ident = {0x7F, 'E', 'L', 'F', ELFCLASS64,
                             BYTE_ORDER == BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
                 .e_version = EV_CURRENT,
                 .e_shoff = offsetof(Head, sections),
                 .e_shentsize = sizeof(Elf64_Shdr),
                 .e_shnum = 4,
                 .e_shstrndx = 1},
        .sections = {{0},
                     {0, SHT_STRTAB, .sh_offset = offsetof(Head, names),
                      .sh_size = sizeof(Head) - offsetof(Head, names)},
                     {1, SHT_PROGBITS, .sh_offset = sizeof(Head), .sh_size = linked},
                     {12, SHT_PROGBITS, .sh_offset = sizeof(Head) + linked,
                      .sh_size = relocatable}},
        .names = "\0.nv_fatbin\0__nv_relfatbin"};
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    AUTO(text_free) Text linked = parts_next(&parts), relocatable = parts_next(&parts), whole = {0};
    Head head = head_for(linked.length, relocatable.length);
    text_add_n(&whole, (const char *)&head, sizeof head);
    text_add_n(&whole, linked.bytes, linked.length);
    text_add_n(&whole, relocatable.bytes, relocatable.length);
    InputFile input = fuzz_file(&whole, FILE_LIBRARY, "libkernels.so");
    AUTO(elf_file_close) ElfFile file = {0};
    require_success(elf_file_open(input.path, &file));
    REQUIRE(!linked.length || elf_file_section(&file, ".nv_fatbin"));
    AUTO(snapshot_free) Snapshot release = {0};
    AUTO(gpu_code_free) GpuCode code = {0};
    AUTO(descriptor_close) int descriptor = open(input.path, O_RDONLY | O_CLOEXEC);
    gpu_code_read_sections(&code, &file, descriptor, 0);
    library_add_gpu_code(&(Entity){.name = input.name}, &input, &code, &release);
    snapshot_finish(&release);
    REQUIRE(snapshot_named(&release, SPACE_GPU, gpu_unknown_target()).count == release.gaps.count);
    require_round_trip(&release);
}
