// What compiled/segment.h needs on a GPU, where the segments are linked with the core.
#pragma once

#define CORE(name) name
#define PORT_PROLOGUE __builtin_assume(__isLocal(&vm))

namespace snek {

extern "C" __constant__ u64 constants[];

template <class T>
INLINE T* in_device_memory(T* address) {
  __builtin_assume(__isGlobal(address));
  return address;
}

INLINE bool fails_on_purpose() { return u32(clock()) * 0x9e3779b1u >> 26 == 0; }

}  // namespace snek

#define DEFINE_CONSTANTS(count)      \
  extern "C" {                       \
  __constant__ u64 constants[count]; \
  }                                  \
  static_assert(true)
#define DEFINE_SEGMENTS(...)       \
  extern TABLE Segment segments[]; \
  TABLE Segment segments[] = {nullptr, __VA_ARGS__}
