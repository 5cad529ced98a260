// An interpreter on the host, which prepares what tasks will share, and is then frozen into an image.
//
// This folder is built for the host alone, so it may use the C++ library.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/lifecycle.h"

namespace snek {

using Image = std::vector<u64>;

constexpr i64 UNLIMITED_STEPS = i64(1) << 59;
constexpr u32 LARGEST_HEAP_WORDS = 1u << 30;

// Runs instructions until the fuel is gone or the status changes.
void run_on_host(Vm& vm);
// Runs one instruction.
void step_on_host(Vm& vm);

class Session {
 public:
  Session(std::shared_ptr<const Image> image, u32 heap_words = LARGEST_HEAP_WORDS, u32 initial_heap_words = 1 << 18);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Calls `make`, collecting and retrying for as long as it runs out of memory, as the VM does with a native. Any other
  // failure sets the status to Raised.
  Value retrying(const std::function<Value()>& make);

  // Calls a function of two parameters, and leaves the status Returned or Raised. Returns false if `interrupted`
  // stopped it first. If `heap_words` is not 0, it limits the live data that the call may add to the heap.
  bool call(Value function, Value first, Value second, i64 steps, u64 heap_words = 0);
  Value runtime_function(const char* name);

  // Returns a new image with everything that the old image or `programs` now reaches, or null if memory runs out. The
  // session cannot be used afterwards.
  std::shared_ptr<Image> freeze(Value programs);

  Vm vm;
  std::function<Value(Vm&)> answer;     // gives the answer to the request in Vm::result; it may retry
  std::function<bool()> interrupted;    // polled regularly; true stops the call
  std::function<void(Vm&)> after_step;  // if set, the interpreter pauses after each instruction
  AtEnd finalized_at_end = AtEnd::Nothing;
  bool uses_fast_forms = true;  // false is for tests, and needs an after_step

 private:
  // Limits what one call may add to a heap that also holds the data of earlier calls. The ceiling is lowered as garbage
  // from before the call is freed, but it stays at least `words` above what was last known to be live.
  struct Quota {
    u64 words, lowest_ceiling, ceiling;
    u32 thrashing_collections;
  };

  bool run_until_finished();
  void maintain_with_blocks();
  void apply_quota(u32 top_before);

  std::shared_ptr<const Image> image_;
  Quota quota_ = {};
  std::unique_ptr<u64[]> initial_heap_, window_, blocks_[SIZE_CLASS_COUNT];
  u64 block_addresses_[SIZE_CLASS_COUNT] = {};
  SizeClass size_classes_[SIZE_CLASS_COUNT] = {};
  std::unordered_map<std::string, Value> found_functions_;  // only the image's, which do not move
};

}  // namespace snek
