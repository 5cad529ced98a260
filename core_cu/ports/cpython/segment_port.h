// What compiled/segment.h needs on the CPU, where the segments are in a library of their own.
#pragma once

#include "runtime/job.h"

#define CORE(name) core.name
#define PORT_PROLOGUE [[maybe_unused]] const u64* constants = vm.job->compiled.constants

namespace snek {

inline CoreCalls core;

template <class T>
INLINE T* in_device_memory(T* address) {
  return address;
}

inline bool fails_on_purpose() {
  static thread_local u32 state = 1;
  return (state = state * 1664525 + 1013904223) >> 26 == 0;
}

}  // namespace snek

#define DEFINE_CONSTANTS(count) static_assert(true)
#define DEFINE_SEGMENTS(...)                                \
  static const Segment segments[] = {nullptr, __VA_ARGS__}; \
  extern "C" __attribute__((visibility("default"))) const HostModule host_module = {segments, run_generic_site, &core}
