/* Lays shared libraries out in a Memory and applies their relocations, as the loader would. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "analyzer/extensions/machine/memory.h"
#include "support/map.h"

/* The import that a TLS descriptor calls. It returns the descriptor's second word. */
#define THREAD_DESCRIPTOR_FUNCTION "_dl_tlsdesc_return"

typedef struct Image {
    const ElfFile *file;
    Address base, thread_data;
} Image;

typedef VEC(Address) Addresses;

typedef struct Images {
    VEC(Image) all;
    Map symbols;    /* a name -> the address of its definition, or of the region that stands in */
    StrVec imports; /* the names that no image defines */
} Images;

/* Whether the file is for a processor whose code can be read. */
bool image_is_supported(const ElfFile *file);

/* Of several definitions of a symbol, that of the first image wins. The file must outlive this. */
void images_add(Images *images, Memory *memory, const ElfFile *file, const Dynamic *dynamic);

/* Call once, after adding all. False if a table is damaged or of an unknown form. */
bool images_relocate(Images *images, Memory *memory);

/* The symbol's address. One that no image defines gets a region of unknown bytes. */
Address images_symbol(Images *images, Memory *memory, Str name);

/* Appends the functions that the loader calls first: those of C++'s static objects. */
void image_list_initializers(const Image *image, const Memory *memory, Addresses *functions);

/* Where the function that holds `address` ends, by the unwind table; 0 if it does not say. */
Address images_function_end(const Images *images, const Memory *memory, Address address);

/* Whether the address lies in one of the images. */
bool images_contain(const Images *images, Address address);

void images_free(Images *images);
