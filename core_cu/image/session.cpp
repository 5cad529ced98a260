#include "image/session.h"

#include "image/freeze.h"
#include "image/pages.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "vm/dispatch.h"

namespace snek {

void run_on_host(Vm& vm) { run_blocks<false>(vm); }
void step_on_host(Vm& vm) { run_blocks<true>(vm); }

static void run_generically(Vm& vm) { vm.pc++, vm.fuel--, generic_step(vm); }

Session::Session(std::shared_ptr<const Image> image, u32 heap_words, u32 initial_heap_words)
    : vm(),
      image_(std::move(image)),
      initial_heap_(new u64[2 * half_block_words(initial_heap_words)]),
      window_(new u64[WINDOW_WORDS]) {
  vm.image = image_->data();
  vm.initial_heap = initial_heap_.get(), vm.initial_heap_words = initial_heap_words;
  vm.window = reinterpret_cast<Value*>(window_.get());
  reset_interpreter(vm, {UNLIMITED_STEPS, heap_words});
  vm.is_session = true;
}

// A heap only ever moves to a higher size class, so each needs one block, and the lower ones can go.
void Session::maintain_with_blocks() {
  if (vm.status == Status::NeedsBlock) {
    u32 size_class = vm.next_size_class;
    for (u32 lower = 1; lower < vm.size_class; lower++) blocks_[lower].reset();
    u64 words = 2 * half_block_words(capacity_of_class(vm.initial_heap_words, vm.heap_limit, size_class));
    blocks_[size_class].reset(new u64[words]);
    prefer_huge_pages(blocks_[size_class].get(), words);
    block_addresses_[size_class] = reinterpret_cast<u64>(blocks_[size_class].get());
    size_classes_[size_class].blocks = &block_addresses_[size_class];
    size_classes_[size_class].count = size_classes_[size_class].available = 1;
  }
  u32 top = vm.top;
  const u64* heap = vm.heap;
  maintain(vm, size_classes_);
  if (quota_.words && vm.heap != heap) apply_quota(top);
}

// Runs after each collection. As in a task, too many collections that free almost nothing end in a MemoryError.
void Session::apply_quota(u32 top_before) {
  constexpr u32 MAX_THRASHING_COLLECTIONS = 128;
  u64 kept = u64(vm.live) + vm.consumed, freed = top_before - smaller(kept, u64(top_before));
  quota_.ceiling = larger(quota_.ceiling - smaller(freed, quota_.ceiling), quota_.lowest_ceiling);
  u64 needed = kept + vm.wanted;
  bool thrashes =
      needed + quota_.words / 64 > quota_.ceiling && ++quota_.thrashing_collections > MAX_THRASHING_COLLECTIONS;
  bool goes_on = vm.status == vm.resume_status || vm.status == Status::NeedsBlock;
  if (vm.wanted && goes_on && (needed > quota_.ceiling || thrashes)) {
    vm.next_size_class = vm.size_class, vm.fuel -= i64(vm.live / 8);
    raise_memory_error(vm);
  }
  vm.limit = larger(vm.top, u32(smaller(u64(vm.limit), quota_.ceiling)));
}

Value Session::retrying(const std::function<Value()>& make) {
  Status status = vm.status;
  for (;;) {
    u32 top = vm.top;
    i64 fuel = vm.fuel;
    Value made = make();
    if (!made.failed()) {
      vm.steps_at_collection = -1;
      return made;
    }
    if (made != retry()) {
      vm.result = made == error() ? vm.exception : vm.type(Type::Unsupported), vm.status = Status::Raised;
      return error();
    }
    vm.fuel = fuel, vm.consumed = vm.top - smaller(top, vm.top);
    vm.status = Status::NeedsHost;
    request_collection(vm);
    while (vm.status != Status::NeedsHost && vm.status != Status::Raised) maintain_with_blocks();
    if (vm.status == Status::Raised) return error();
    vm.status = status;
  }
}

bool Session::call(Value function, Value first, Value second, i64 steps, u64 heap_words) {
  vm.step_limit = vm.reserve = steps, vm.fuel = -1, vm.reserve++;
  vm.message = none(), vm.has_finalized_at_end = false;
  start_frames(vm, function, first, second);
  if (!heap_words) return run_until_finished();
  if (!vm.live) {
    for (request_optional_collection(vm); vm.status != Status::Running;) maintain_with_blocks();
  }
  quota_ = {heap_words, vm.live + heap_words, vm.top + heap_words, 0};
  vm.limit = u32(smaller(u64(vm.limit), quota_.ceiling));
  bool finished = run_until_finished();
  quota_ = {}, vm.limit = larger(vm.top, capacity_of_class(vm.initial_heap_words, vm.heap_limit, vm.size_class));
  return finished;
}

bool Session::run_until_finished() {
  for (;;) {
    maintain_with_blocks();
    if (vm.status == Status::Running && after_step) {
      uses_fast_forms ? step_on_host(vm) : run_generically(vm);
      if (vm.status == Status::Running) after_step(vm);
    } else if (vm.status == Status::Running) {
      run_on_host(vm);
    } else if (vm.status == Status::NeedsHost) {
      Value reply = retrying([&] { return answer(vm); });
      if (!reply.failed()) vm.result = reply, vm.answered = true, vm.status = Status::Running;
    } else if ((vm.status == Status::Returned || vm.status == Status::Raised) &&
               finalize_result(vm, finalized_at_end)) {
      vm.fuel = 0, vm.step_limit = vm.reserve = UNLIMITED_STEPS;
      return true;
    }
    if (interrupted && interrupted()) return false;
  }
}

Value Session::runtime_function(const char* name) {
  if (auto found = found_functions_.find(name); found != found_functions_.end()) return found->second;
  for (const DictEntry& entry : entries_of(vm, vm.header().runtime)) {
    if (!entry.key.is(Kind::Str) || !text_equals(text_of(vm, entry.key), name)) continue;
    if (!entry.value.is(Kind::Function) || view<Function>(vm, entry.value)->arity != 2) continue;
    if (entry.value.is_image()) found_functions_[name] = entry.value;
    return entry.value;
  }
  return empty();
}

static Value refresh_tables(Vm& vm, Value classes) {
  if (classes.is_none()) return none();
  for (Value cls : list_items(vm, classes)) {
    if (read<Class>(vm, cls)->flags & Class::REASSIGNED) CHECK(drop_table(vm, cls));
    CHECK(prepare_class(vm, cls));
  }
  return none();
}

std::shared_ptr<Image> Session::freeze(Value programs) {
  Root kept(vm, programs);
  Value classes = retrying([&] {
    CHECK(refresh_tables(vm, vm.header().classes));
    CHECK(refresh_tables(vm, vm.classes));
    if (vm.classes.is_none() || vm.header().classes.is_none())
      return vm.classes.is_none() ? vm.header().classes : vm.classes;
    return container_binary(vm, BinaryOp::Add, false, vm.header().classes, vm.classes);
  });
  return classes.failed() ? nullptr : freeze_heap(vm, classes, kept.get());
}

}  // namespace snek
