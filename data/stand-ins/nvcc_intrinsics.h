/* The intrinsics that libraries use in constant expressions and deduced return types, which are
 * compiled even though other function bodies are skipped. */
#pragma once
#if defined(__CUDACC__) && defined(__cplusplus)
void __syncthreads();
void __syncwarp(unsigned mask = ~0U);
void __threadfence();
void __threadfence_block();
void __threadfence_system();
int __popc(unsigned);
int __popcll(unsigned long long);
int __clz(int);
int __clzll(long long);
int __ffs(int);
int __ffsll(long long);
unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
#endif
