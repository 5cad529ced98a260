// The part of a random generator's state that Python code also reads or sets.
#pragma once

#include "platform.h"

namespace snek {

// How a generator was seeded, which decides what a task does with one from the image before its first draw.
enum class Origin : u8 {
  Own,       // nothing: the task has seeded it
  Unseeded,  // it seeds it from the call's seed
  Setup,     // a top level or an initializer seeded it: the first task continues, and the others branch off
  Caller,    // likewise, but the tasks are counted over all the calls that have captured it
};

// Where one number holds both a stream and an Origin, the Origin is in these low bits.
constexpr int ORIGIN_BITS = 2;

// The start of a generator's state. The host reads it when a task returns a generator.
struct RandomHeader {
  u16 position, twisted;
  u8 exact;  // its class is Random itself, so no method is overridden
  Origin origin;
  u8 shared;     // the module's generator, which counts as Unseeded however a top level seeded it
  u8 has_spare;  // gauss() makes its numbers in pairs
  // Distinguishes it from the task's other unseeded generators. For Origin::Caller, it is added to Job::first_stream.
  u32 stream;
  u32 generation;  // of the image under which it was seeded
  double spare;
};

}  // namespace snek
