// The part of platform.h that only loops of fma() need. Without it, x86 calls the C library for each one.
#pragma once

#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define USES_FUSED_MULTIPLY_ADD __attribute__((target_clones("fma", "default")))
#else
#define USES_FUSED_MULTIPLY_ADD
#endif
