#include "ports/cpython/results/arenas.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>

#include "image/pages.h"

namespace snek {
namespace {

// CPython's PyObjectArenaAllocator. It is public, but not in the stable interface, so its functions are looked up at
// run time. Nothing is prefetched if they are missing.
struct ArenaAllocator {
  void* context;
  void* (*allocate)(void* context, size_t size);
  void (*free)(void* context, void* arena, size_t size);
};
using Accessor = void (*)(ArenaAllocator*);
const auto get_allocator = reinterpret_cast<Accessor>(dlsym(RTLD_DEFAULT, "PyObject_GetArenaAllocator"));
const auto set_allocator = reinterpret_cast<Accessor>(dlsym(RTLD_DEFAULT, "PyObject_SetArenaAllocator"));

constexpr size_t ARENA_BYTES = 1 << 20, PAGE_BYTES = 4096, MAX_ARENAS_AHEAD = 16;

ArenaAllocator usual;
std::atomic<bool> is_installed = false;
thread_local ArenaPrefetch* prefetch_of_thread = nullptr;

}  // namespace

ArenaPrefetch::ArenaPrefetch() {
  if (!get_allocator || !set_allocator || is_installed.exchange(true)) return;
  get_allocator(&usual);
  ArenaAllocator ours = {usual.context, allocate, usual.free};
  set_allocator(&ours);
  prefetch_of_thread = this;
}

ArenaPrefetch::~ArenaPrefetch() {
  if (prefetch_of_thread != this) return;
  prefetch_of_thread = nullptr;
  ArenaAllocator current;
  get_allocator(&current);
  // Another library may have put its allocator on top of ours, which then stays and only passes requests on.
  if (current.allocate == allocate) set_allocator(&usual), is_installed = false;
  touching_.reset();
  for (auto* arenas : {&ready_, &coming_}) {
    for (char* arena : *arenas) usual.free(usual.context, arena, ARENA_BYTES);
  }
}

void* ArenaPrefetch::allocate(void* context, size_t size) {
  void* arena = prefetch_of_thread && size == ARENA_BYTES ? prefetch_of_thread->next_arena() : nullptr;
  return arena ? arena : usual.allocate(context, size);
}

// Null if none is ready.
void* ArenaPrefetch::next_arena() {
  used_++;
  if (ready_.empty()) {
    touching_.reset();
    ready_.swap(coming_);
    try {
      prefetch();
    } catch (const std::exception&) {
      // No exception may pass through CPython. The arenas in coming_ can be used untouched.
    }
  }
  if (ready_.empty()) return nullptr;
  char* arena = ready_.back();
  return ready_.pop_back(), arena;
}

// The more arenas have been used, the more are fetched ahead, so that few are wasted at the end.
void ArenaPrefetch::prefetch() {
  size_t count = smaller(used_ / 2 + 2, MAX_ARENAS_AHEAD) / 2 * 2;
  u32 cores = usable_threads();
  if (cores == 1) return;
  coming_.reserve(count);
  while (coming_.size() < count) {
    char* arena = static_cast<char*>(usual.allocate(usual.context, ARENA_BYTES));
    if (!arena) return;
    coming_.push_back(arena);
  }
  std::sort(coming_.begin(), coming_.end());
  if (coming_.back() == coming_.front() + (count - 1) * ARENA_BYTES)
    prefer_huge_pages(reinterpret_cast<u64*>(coming_.front()), count * ARENA_BYTES / 8);
  u32 parts = u32(smaller(count / 2, size_t(cores - 1)));
  touching_ = std::make_unique<ParallelWork>(parts, false, [this, parts, count](u32 part) {
    for (size_t number = count * part / parts; number < count * (part + 1) / parts; number++) {
      for (size_t byte = 0; byte < ARENA_BYTES; byte += PAGE_BYTES)
        static_cast<volatile char*>(coming_[number])[byte] = 0;
    }
  });
}

}  // namespace snek
