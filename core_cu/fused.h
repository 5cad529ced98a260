// The part of platform.h that only users of fma() need.
#pragma once

// In place of FN, for the definition of a function that uses fma(). With the functions of its file that it calls, it is
// then also compiled for x86 processors that have that instruction, since the plain version calls the C library each
// time. Both give the same bits.
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define FUSED_FN __attribute__((target_clones("fma", "default"), flatten)) FN
#else
#define FUSED_FN FN
#endif
