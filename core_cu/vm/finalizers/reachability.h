// Finds which objects a program can still reach, for finalizers (vm/finalizers/finalizers.h). It moves nothing.
//
// Unlike the collector, it must give the same answer on every backend, so it ignores stale registers. A temporary is a
// root only while it is live. A variable is a root until its function returns, as in CPython. For that reason, once a
// task has finalizers, every new frame is cleared.
#pragma once

#include "bytecode/liveness.h"
#include "objects/containers/sequence.h"
#include "vm/frames/frames.h"

namespace snek {

// A depth-first search. It keeps its marks and its stack in the half of the heap's block that is not in use.
class Marker {
 public:
  enum class Mode : u8 {
    Program,  // follows whatever the program could
    Scrub,    // the same, and first clears the stale variables of frames that began before there were finalizers
    Data,     // skips classes and functions, as packing a result does
  };

  // Its loops can pause, so it must be made before any other loop of the native.
  FN Marker(Vm& vm, Mode mode);

  INLINE bool is_marked(Value value) const { return !value.is_private() || test(marks_, value); }

  // Marks an object but not what it holds.
  INLINE void mark_alone(Value value) {
    if (value.is_private()) set(marks_, value);
  }

  // Begins the search: clears the marks and calls `choose_roots`, which calls the two functions that follow. Then marks
  // all that the roots reach.
  template <class ChooseRoots>
  INLINE Value search(ChooseRoots choose_roots) {
    CHECK(once(vm_, [&] { return clear(), choose_roots(), none(); }, *this));
    return mark_entered();
  }
  FN void enter(Value value);
  FN void enter_roots();

  // Has the search list, in sorted(), the instances of this class that it reaches. Call it before search().
  INLINE void list_instances_of(Value cls) { wanted_ = cls; }

  INLINE void keep(Keeper& keeper) { keeper(depth_), keeper(sorted_count_), keeper(work_); }

  // Lists the objects that are not marked, and marks them. Each comes after all those that it holds, barring cycles.
  FN Value sort_unmarked(Items objects);
  INLINE Items sorted() const { return {sorted_, sorted_count_}; }
  INLINE bool was_unmarked(Value value) const { return value.is_private() && test(chosen_, value); }

  // Scratch space with one Value for every three words of the heap. It is not free once sort_unmarked() has listed any.
  INLINE Value* scratch_values() const { return sorted_; }

  // Counts the items that were looked at. It does not depend on spare capacity.
  INLINE u64 work() const { return work_; }

 private:
  struct Place {
    u32 offset, next_word;
  };

  static INLINE bool test(const u32* bits, Value value) { return bits[value.offset() / 32] >> value.offset() % 32 & 1; }
  static INLINE void set(u32* bits, Value value) { bits[value.offset() / 32] |= 1u << value.offset() % 32; }

  FN u64 stamp() const;
  FN void clear();
  FN Value mark_entered();
  FN bool is_root(WaitingFrame frame, u32 index, const Value& held);
  FN bool is_traced(const Object* object, u32 word);

  Vm& vm_;
  Mode mode_;
  Value wanted_ = none();
  u32 *marks_, *chosen_;  // a bit for each word of the heap
  Value* sorted_;
  Place* stack_;
  u64 *spare_, *end_;
  u32 depth_ = 0, sorted_count_ = 0;
  u64 work_ = 0;
};

}  // namespace snek
