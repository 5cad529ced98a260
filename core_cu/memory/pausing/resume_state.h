// What a lane needs to know about an interpreter that may leave it and be resumed later. See runtime/waiting/waiting.h.
#pragma once

#include "memory/value.h"

namespace snek {

// Why the host gives an interpreter to a lane.
enum class ResumeKind : u8 {
  Command,   // A member of a group begins a command.
  Answer,    // The host has answered its request.
  Continue,  // It was preempted, and goes on.
  Subtask,   // A subtask begins.
  Arrival,   // It comes from another device.
};

// Why an interpreter stops. The host always answers Import and Call before the next slice.
enum class Reason : u8 { Import, Call, Sleep, Barrier, Reduce, Folded, Subtasks, Preempted, Returned, Raised };

// A request for Reason::Subtasks gives the number of the subtask to wait for, or one of these.
constexpr i32 ANY_SUBTASK = -1, ALL_SUBTASKS = -2;

// The objects that a value from elsewhere refers to, laid out as they would be at the start of a heap.
struct WordSpan {
  const u64* words;
  u64 count;
};

struct ResumeState {
  u64 id;     // A task's place in the batch. Subtasks are numbered from FIRST_SUBTASK.
  u64* slot;  // Where the interpreter was last saved, or null.
  // What the host has sent: a value, and the objects that it refers to. A subtask also gets its parent's context.
  Value value;
  WordSpan objects, context;
  u32 ticket;  // While it waits on its lane, this is 1 + the index that its answer will have.
  ResumeKind kind;
  Reason reason;
  // Loading and leaving may each be interrupted by a collection or by the end of a slice. These record what is done.
  bool loaded, reported, collected, saved;
  bool is_copying;   // It is part of the way through a copy of a value, whose progress is in Vm::collection.
  bool stays;        // It keeps its lane while it waits. This is decided before its request is copied.
  bool awaits_copy;  // It has left a copy to the host.
};

}  // namespace snek
