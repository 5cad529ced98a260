// Hides the differences between the host compiler and nvcc. Outside ports/, no other file tests which one is in use.
#pragma once

// NVRTC, which compiles vm/ops/ at run time, has no system headers.
#ifndef __CUDACC_RTC__
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#else
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
#endif

// Every function of the core is marked FN or INLINE. On the device an FN function is never inlined, which keeps the
// cubin small and quick to build. TABLE marks constant data at namespace scope.
#ifdef __CUDACC__
#define FN __device__ __noinline__
#define INLINE __device__ __forceinline__
#define TABLE __device__ const
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_ON_HOST NO_UNROLL
#define UNROLL_ALWAYS _Pragma("unroll")
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#else
#define FN
#define INLINE inline __attribute__((always_inline))
#define TABLE const
#define NO_UNROLL
#define UNROLL_ON_HOST _Pragma("GCC unroll 80")
#define UNROLL_ALWAYS UNROLL_ON_HOST
#define UNROLL_BY_FOUR
#endif

// The calling convention of compiled code's segments. On a GPU they preserve only the few registers that the kernel's
// loop needs. With the default, most would begin by saving twenty or thirty to memory. The pragma is new in CUDA 13.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && __CUDACC_VER_MAJOR__ >= 13
#define SEGMENT_ABI _Pragma("nv_abi preserve_n_data(10)")
#else
#define SEGMENT_ABI
#endif

#define INLINE_LAMBDA __attribute__((always_inline))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

namespace snek {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using u128 = unsigned __int128;
using i128 = __int128;

#ifdef __CUDACC__

// The distance in words from one VM register to the next. The lanes of a warp interleave their frames word by word.
constexpr int REGISTER_STRIDE = 32;
constexpr bool IS_GPU = true;

// These use inline assembly to hide from the optimizer, which would otherwise turn 32-bit arithmetic on a half back
// into 64-bit arithmetic, at twice the instructions.
#ifdef __CUDACC_RTC__
// Compiled code often knows a value's kind, which is in this half, and the optimizer must see that.
INLINE u32 low_half(u64 word) { return u32(word); }
#else
INLINE u32 low_half(u64 word) {
  u32 low;
  asm("mov.b64 {%0, _}, %1;" : "=r"(low) : "l"(word));
  return low;
}
#endif
INLINE u32 high_half(u64 word) {
  u32 high;
  asm("mov.b64 {_, %0}, %1;" : "=r"(high) : "l"(word));
  return high;
}
INLINE u32 byte_of(u32 word, u32 index) { return __byte_perm(word, 0, 0x4440 + index); }

INLINE u64 bits_of(double number) { return u64(__double_as_longlong(number)); }
INLINE u32 bits_of(float number) { return __float_as_uint(number); }
INLINE float float_from_bits(u32 bits) { return __uint_as_float(bits); }
INLINE double double_from_bits(u64 bits) { return __longlong_as_double(i64(bits)); }
INLINE int leading_zeros(u64 word) { return __clzll(i64(word)); }
INLINE int trailing_zeros(u64 word) { return word ? __ffsll(i64(word)) - 1 : 64; }
INLINE int count_ones(u64 word) { return __popcll(word); }
INLINE u64 multiply_high(u64 left, u64 right) { return __umul64hi(left, right); }

INLINE bool add_overflows(i64 left, i64 right, i64& sum) {
  sum = i64(u64(left) + u64(right));
  return ((left ^ sum) & (right ^ sum)) < 0;
}
INLINE bool subtract_overflows(i64 left, i64 right, i64& difference) {
  difference = i64(u64(left) - u64(right));
  return ((left ^ right) & (left ^ difference)) < 0;
}
INLINE bool multiply_overflows(i64 left, i64 right, i64& product) {
  product = i64(u64(left) * u64(right));
  return __mul64hi(left, right) != product >> 63;
}

// nvcc compiles a division to a function call, which the dispatch loop must avoid. Instead, Newton's method refines the
// hardware's estimate of the reciprocal to full precision. One correction then gives a correctly rounded quotient,
// unless it underflows.
INLINE double reciprocal(double number) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(number));
  estimate = __hiloint2double(__double2hiint(estimate), 1);
  double error = fma(-number, estimate, 1.0);
  estimate = fma(estimate, fma(error, error, error), estimate);
  return fma(estimate, fma(-number, estimate, 1.0), estimate);
}
INLINE double divide_moderate(double dividend, double divisor) {
  double inverse = reciprocal(divisor), quotient = dividend * inverse;
  return dividend == 0 ? quotient : fma(inverse, fma(-divisor, quotient, dividend), quotient);
}
INLINE u64 divide_62_bits(u64 dividend, u64 divisor) {
  if ((high_half(dividend) | high_half(divisor)) == 0) return low_half(dividend) / low_half(divisor);
  double inverse = reciprocal(double(divisor));
  i64 quotient = i64(double(dividend) * inverse);
  quotient += __double2ll_rd(double(i64(dividend - quotient * divisor)) * inverse);
  i64 remainder = i64(dividend - quotient * divisor);
  return quotient + (remainder >= i64(divisor)) - (remainder < 0);
}

// The address must be aligned to 16 bytes.
INLINE void store_pair(u64* words, u64 first, u64 second) { *reinterpret_cast<ulong2*>(words) = {first, second}; }

INLINE u64 atomic_add(u64* counter, u64 amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(counter), amount);
}
INLINE u64 atomic_exchange(u64* word, u64 value) {
  return atomicExch(reinterpret_cast<unsigned long long*>(word), value);
}
INLINE void atomic_max(u64* word, u64 value) { atomicMax(reinterpret_cast<unsigned long long*>(word), value); }
INLINE u64 atomic_read(const u64* word) { return *static_cast<const volatile u64*>(word); }
INLINE void memory_fence() { __threadfence(); }
INLINE void prefetch(const void* address) { asm volatile("prefetch.L2 [%0];" : : "l"(address)); }

INLINE u32 atomic_add(u32* counter, u32 amount) { return atomicAdd(counter, amount); }
INLINE float atomic_add(float* total, float amount) { return atomicAdd(total, amount); }
INLINE double atomic_add(double* total, double amount) { return atomicAdd(total, amount); }
INLINE u32 atomic_exchange(u32* word, u32 value) { return atomicExch(word, value); }
INLINE u32 atomic_xor(u32* word, u32 bits) { return atomicXor(word, bits); }
INLINE u64 atomic_xor(u64* word, u64 bits) { return atomicXor(reinterpret_cast<unsigned long long*>(word), bits); }
INLINE u32 atomic_compare_exchange(u32* word, u32 expected, u32 value) { return atomicCAS(word, expected, value); }
INLINE u64 atomic_compare_exchange(u64* word, u64 expected, u64 value) {
  return atomicCAS(reinterpret_cast<unsigned long long*>(word), expected, value);
}

INLINE u64 nanoseconds() {
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}
INLINE u64 nanoseconds_of_day() { return nanoseconds(); }

// The lanes of a warp that arrive here together. A loop that runs while any() of them has work makes them meet again
// after each iteration. Otherwise, in a loop with many ways out, lanes that have once parted stay apart.
struct Lockstep {
  u32 lanes = __activemask();
  INLINE bool any(bool condition) const { return __any_sync(lanes, condition); }

  // The rest is for shared_loops.h. A set of lanes has a bit for each one's number.
  INLINE u32 own_lane() const {
    u32 number;
    asm("mov.u32 %0, %%laneid;" : "=r"(number));
    return number;
  }
  INLINE u32 lanes_where(bool condition) const { return __ballot_sync(lanes, condition); }
  INLINE u32 from_lane(u32 word, u32 lane) const { return __shfl_sync(lanes, word, int(lane)); }
  INLINE void meet() const { __syncwarp(lanes); }  // Afterwards each sees what the others have written.
};

INLINE bool is_visible_to_other_lanes(const void* address) { return __isGlobal(address); }

// The optimizer takes the result for a new value each time, so it does not keep what is derived from it in registers.
INLINE u32 afresh(u32 word) {
  asm volatile("" : "+r"(word));
  return word;
}

#else

constexpr int REGISTER_STRIDE = 1;
constexpr bool IS_GPU = false;

INLINE u32 low_half(u64 word) { return u32(word); }
INLINE u32 high_half(u64 word) { return u32(word >> 32); }
INLINE u32 byte_of(u32 word, u32 index) { return word >> 8 * index & 255; }

INLINE u64 bits_of(double number) {
  u64 bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}
INLINE double double_from_bits(u64 bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}
INLINE u32 bits_of(float number) {
  u32 bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}
INLINE float float_from_bits(u32 bits) {
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}
INLINE int leading_zeros(u64 word) { return word ? __builtin_clzll(word) : 64; }
INLINE int trailing_zeros(u64 word) { return word ? __builtin_ctzll(word) : 64; }
INLINE int count_ones(u64 word) { return __builtin_popcountll(word); }
INLINE u64 multiply_high(u64 left, u64 right) { return u64(u128(left) * right >> 64); }

INLINE bool add_overflows(i64 left, i64 right, i64& sum) { return __builtin_add_overflow(left, right, &sum); }
INLINE bool subtract_overflows(i64 left, i64 right, i64& difference) {
  return __builtin_sub_overflow(left, right, &difference);
}
INLINE bool multiply_overflows(i64 left, i64 right, i64& product) {
  return __builtin_mul_overflow(left, right, &product);
}

INLINE double divide_moderate(double dividend, double divisor) { return dividend / divisor; }
INLINE u64 divide_62_bits(u64 dividend, u64 divisor) { return dividend / divisor; }

INLINE void store_pair(u64* words, u64 first, u64 second) {
  if (reinterpret_cast<u64>(words) % 16) __builtin_trap();  // as a GPU would
  words[0] = first, words[1] = second;
}

INLINE u64 atomic_add(u64* counter, u64 amount) { return __atomic_fetch_add(counter, amount, __ATOMIC_SEQ_CST); }
INLINE u64 atomic_exchange(u64* word, u64 value) { return __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST); }
INLINE u64 atomic_read(const u64* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
INLINE void atomic_max(u64* word, u64 value) {
  for (u64 old = atomic_read(word); old < value;) old = __sync_val_compare_and_swap(word, old, value);
}
INLINE void memory_fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
INLINE void prefetch(const void*) {}  // A CPU foresees a run of addresses by itself.

INLINE u32 atomic_add(u32* counter, u32 amount) { return __atomic_fetch_add(counter, amount, __ATOMIC_SEQ_CST); }
INLINE u32 atomic_exchange(u32* word, u32 value) { return __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST); }
template <class Real>
INLINE Real atomic_add(Real* total, Real amount) {
  Real old = 0, sum = amount;
  while (!__atomic_compare_exchange(total, &old, &sum, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) sum = old + amount;
  return old;
}
template <class Word>
INLINE Word atomic_xor(Word* word, Word bits) {
  return __atomic_fetch_xor(word, bits, __ATOMIC_SEQ_CST);
}
template <class Word>
INLINE Word atomic_compare_exchange(Word* word, Word expected, Word value) {
  return __sync_val_compare_and_swap(word, expected, value);
}

INLINE u64 nanoseconds(clockid_t clock = CLOCK_MONOTONIC) {
  timespec now;
  clock_gettime(clock, &now);
  return u64(now.tv_sec) * 1000000000 + u64(now.tv_nsec);
}
INLINE u64 nanoseconds_of_day() { return nanoseconds(CLOCK_REALTIME); }

struct Lockstep {
  static constexpr u32 lanes = 1;
  INLINE bool any(bool condition) const { return condition; }
  INLINE u32 own_lane() const { return 0; }
  INLINE u32 lanes_where(bool condition) const { return condition; }
  INLINE u32 from_lane(u32 word, u32) const { return word; }
  INLINE void meet() const {}
};

INLINE bool is_visible_to_other_lanes(const void*) { return true; }
INLINE u32 afresh(u32 word) { return word; }

#endif

// The time at which the call times out, on the clock of nanoseconds(), or 0 for no timeout. A long-running native
// checks it, since a native cannot be paused.
struct Alarm {
  u64 time;
  INLINE bool has_expired() const { return time && nanoseconds() >= time; }
};

template <class T>
INLINE T smaller(T left, T right) {
  return right < left ? right : left;
}
template <class T>
INLINE void swap(T& left, T& right) {
  T held = left;
  left = right, right = held;
}
template <class T>
INLINE T larger(T left, T right) {
  return left < right ? right : left;
}

}  // namespace snek
