// The interface between the core and compiled code, which docs/compiled-tier.md describes.
//
// Compiled code is a set of segments. Each is a function that starts where the interpreter would be about to run a
// certain instruction. It checks whatever it relies on, and leaves the window as the interpreter would have.
#pragma once

#include "memory/interpreter.h"
#include "objects/operators.h"

namespace snek {

enum class Comparing : u8;

// A segment may overdraw its fuel by SPARE_FUEL and then still run to its end. So that it can never pass the step limit
// unnoticed, a task that has fewer than STEPS_IN_RESERVE left is interpreted.
constexpr i64 SPARE_FUEL = 1 << 12, STEPS_IN_RESERVE = 1 << 15;

// In place of a segment's number: the interpreter goes on from Vm::pc, or from the pc that is added to EXIT_TO.
constexpr u32 INTERPRETER = 0, EXIT_TO = 1u << 31;

// A segment may also ask for one instruction to be run by its generic form. It adds the number of that site to this.
constexpr u32 GENERIC_SITE = 1u << 30;

INLINE bool is_segment(u32 number) { return i32(number) > 0; }

// What a segment is given, and what it gives back.
struct Position {
  Value* frame;
  i64 fuel;
  i32 calls_left;
  u32 segment;
};

using Segment = Position (*)(Vm&, Value* frame, i64 fuel, i32 calls_left);
// One generated function serves all the generic sites, since the linker takes a second for each function that reaches
// the generic forms.
using GenericSites = Position (*)(Vm&, Value* frame, i64 fuel, i32 calls_left, u32 site);

INLINE Position run_segment(Vm& vm, Position position, const Segment* segments, GenericSites run_generic_site) {
  SEGMENT_ABI
  position = segments[position.segment](vm, position.frame, position.fuel, position.calls_left);
  if (LIKELY(i32(position.segment) < i32(GENERIC_SITE))) return position;
  return run_generic_site(vm, position.frame, position.fuel, position.calls_left, position.segment - GENERIC_SITE);
}

// Generated code for a GPU is told how the core's functions are called: see buildtools/conventions.py.
#ifndef CONVENTION_OF
#define CONVENTION_OF(name)
#endif

#define CORE_CALL(result, name, parameters) CONVENTION_OF(name) FN result name parameters;
#include "compiled/core_calls.def"
#undef CORE_CALL

// Code for the CPU is in a library of its own, which reaches the core through these pointers.
struct CoreCalls {
#define CORE_CALL(result, name, parameters) result(*name) parameters;
#include "compiled/core_calls.def"
#undef CORE_CALL
};

// What that library exports.
struct HostModule {
  const Segment* segments;
  GenericSites run_generic_site;
  CoreCalls* core;
};

}  // namespace snek
