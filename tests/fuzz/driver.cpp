// Lets worker.py drive libFuzzer, and checks each heap as a collection leaves it.
//
// A heap is one allocation, so the address sanitizer cannot see one object overwrite the next. The check can.
#include <cstdio>
#include <cstdlib>

#include "memory/collection/collector.h"

using namespace snek;

using Mutator = size_t (*)(u8* data, size_t size, size_t room, unsigned seed);
static Mutator mutator;

extern "C" int LLVMFuzzerRunDriver(int* count, char*** words, int (*run)(const u8*, size_t));
extern "C" size_t LLVMFuzzerMutate(u8* data, size_t size, size_t room);

// A mutator gives 0 to leave a case to libFuzzer.
extern "C" size_t LLVMFuzzerCustomMutator(u8* data, size_t size, size_t room, unsigned seed) {
  size_t mutated = mutator(data, size, room, seed);
  return mutated ? mutated : LLVMFuzzerMutate(data, size, room);
}

extern "C" int fuzz(int count, char** words, int (*run)(const u8*, size_t), Mutator mutate) {
  mutator = mutate;
  return LLVMFuzzerRunDriver(&count, &words, run);
}

static void expect(bool holds, const char* problem, const Object* object) {
  if (holds) return;
  fprintf(stderr, "ERROR: heap check: %s, in an object of kind %d\n", problem, int(object->kind()));
  abort();
}

static void check_field(const Vm& vm, const Object* holder, Value field) {
  expect(!field.failed(), "a stored signal", holder);
  if (!field.is_reference()) return;
  expect(field.offset() < (field.is_private() ? vm.top : vm.header().words), "a reference out of bounds", holder);
  bool is_view = field.kind() >= Kind::DictKeys;
  expect(is_view || view<Object>(vm, field)->kind() == field.kind(), "a reference of the wrong kind", holder);
}

static void check_heap(const Vm& vm) {
  for (u32 offset = 0; offset < vm.top; offset += u32(vm.heap[offset])) {
    const Object* object = reinterpret_cast<const Object*>(vm.heap + offset);
    expect(object->words && object->words <= vm.top - offset, "a size out of bounds", object);
    expect(object->kind() >= Kind::BigInt && object->kind() <= Kind::Instance, "no such kind", object);
    Traced traced = traced_words(object);
    for (u32 index = traced.first; index < traced.end; index += traced.step)
      check_field(vm, object, {vm.heap[offset + index]});
  }
}

// The linker puts the second in place of continue_collection().
bool collect(Vm& vm, i32 budget) asm("__real__ZN4snek19continue_collectionERNS_2VmEi");
bool collect_and_check(Vm& vm, i32 budget) asm("__wrap__ZN4snek19continue_collectionERNS_2VmEi");
bool collect_and_check(Vm& vm, i32 budget) {
  bool finished = collect(vm, budget);
  if (finished && !vm.collection.packing) check_heap(vm);
  return finished;
}
