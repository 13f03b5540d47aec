/* Lets this machine's C library describe another processor's integer types. */
#define __WORDSIZE (8 * __SIZEOF_LONG__)
#define __WORDSIZE32_SIZE_ULONG 0
#define __WORDSIZE32_PTRDIFF_LONG 0
#define __WORDSIZE_TIME64_COMPAT32 0
