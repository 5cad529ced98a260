// What a lane knows of the interpreter that is visiting it: see tasks/visits.h.
#pragma once

#include "memory/value.h"

namespace snek {

#define ARRIVALS(ARRIVAL)                                  \
  ARRIVAL(Fresh)    /* to begin a task or a command */     \
  ARRIVAL(Answered) /* with the answer to its request */   \
  ARRIVAL(Resumed)  /* after it made way for the others */ \
  ARRIVAL(Subtask)
enum class Arrival : u8 {
#define ARRIVAL(name) name,
  ARRIVALS(ARRIVAL)
#undef ARRIVAL
};

// Why an interpreter stops. patches/prelude/requests.py repeats the numbers of those that Python code gives.
// The host answers the first two before the next slice.
// clang-format off
#define REASONS(REASON) \
  REASON(Import) REASON(Call) REASON(Sleep) REASON(Barrier) REASON(Reduce) REASON(Folded) \
  REASON(Subtasks) REASON(Yield) REASON(Returned) REASON(Raised)
// clang-format on
enum class Reason : u8 {
#define REASON(name) name,
  REASONS(REASON)
#undef REASON
};

// The words that a value from the host refers to, laid out as the start of a heap.
struct Message {
  const u64* words;
  u64 count;
};

struct Errand {
  u64 who;     // a task of the batch, or from FIRST_SUBTASK on a subtask
  u64* place;  // where it was last saved, or null
  Value value;
  Message message, surroundings;  // the second is a subtask's
  u32 ticket;                     // 1 + the place of its answer, while it waits on its lane
  Arrival arrival;
  Reason reason;
  bool loaded, reported, tidied, saved;  // the stages that need not be repeated after a wait
};

}  // namespace snek
