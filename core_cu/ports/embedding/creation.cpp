// Finds an interpreter's place in the memory that the user gave, and checks that memory and the image.
#include "ports/embedding/image_label.h"
#include "ports/embedding/record.h"

namespace snek {

constexpr u64 ALIGNMENT = 32;

constexpr pysnek::Memory WITHOUT_HEAPS = {nullptr, 32, 0};
static_assert(WITHOUT_HEAPS.frames_size() == 32 * WINDOW_WORDS * sizeof(Value) && 32 % REGISTER_STRIDE == 0);
static_assert(WITHOUT_HEAPS.private_size() >= sizeof(Embedded) + 2 * (EMERGENCY_WORDS + GUARD_WORDS + 3) * 8);

INLINE bool is_misplaced(const void* address) { return !address || reinterpret_cast<u64>(address) % ALIGNMENT; }

static FN const char* problem_with(pysnek::Memory memory, size_t index) {
  if (is_misplaced(memory.data)) return "the memory must be aligned to 32 bytes, and not null";
  if (memory.heap_bytes < pysnek::SMALLEST_HEAP_BYTES || memory.heap_bytes > pysnek::LARGEST_HEAP_BYTES)
    return "heap_bytes must be from 16 KB to 4 GB";
  return index < memory.count ? nullptr : "the index must be less than the memory's count";
}

static FN const char* problem_with(pysnek::Image image) {
  const ImageLabel* label = static_cast<const ImageLabel*>(image.data);
  if (is_misplaced(label)) return "the image must be aligned to 32 bytes, and not null";
  if (image.size < sizeof(ImageLabel) || label->magic != IMAGE_MAGIC)
    return "this is not an image: make one with pysnek.embedding_image()";
  if (label->build != SNEK_BUILD)
    return "the image is from another build of pysnek: make it again with the one whose library you linked";
  return image.size < label->bytes ? "the image is cut short" : nullptr;
}

INLINE Embedded* record_in(pysnek::Memory memory, size_t index) {
  return reinterpret_cast<Embedded*>(static_cast<u8*>(memory.data) + memory.frames_size() +
                                     index * memory.private_size());
}

INLINE Value* window_in(pysnek::Memory memory, size_t index) {
  return static_cast<Value*>(memory.data) + index / REGISTER_STRIDE * REGISTER_STRIDE * WINDOW_WORDS +
         index % REGISTER_STRIDE;
}

// A checksum of a record's address and layout. A record holds pointers, so it must be rejected if it was copied
// elsewhere or is opened with another layout.
INLINE u64 mark_of(pysnek::Memory memory, size_t index) {
  return SNEK_BUILD ^ reinterpret_cast<u64>(window_in(memory, index)) ^ u64(memory.heap_bytes) << 32;
}

}  // namespace snek

namespace pysnek {

using namespace snek;

FN Interpreter Interpreter::create(Image image, Memory memory, size_t index, uint64_t seed) {
  if (const char* problem = problem_with(memory, index)) return {nullptr, problem};
  Embedded* record = record_in(memory, index);
  fill_words(record, 0, WORDS_OF<Embedded>);
  if (const char* problem = problem_with(image)) return {nullptr, problem};
  Vm& vm = record->vm;
  vm.job = nullptr;
  vm.image = tail_of<const u64>(static_cast<const ImageLabel*>(image.data));
  vm.initial_heap = tail_of<u64>(record), vm.initial_heap_words = u32(memory.heap_bytes / 32 * 4);
  vm.window = window_in(memory, index);
  vm.seed = seed, vm.input_index = index;
  reset_interpreter(vm, {0, vm.initial_heap_words});
  vm.root_count = EMBEDDED_ROOT_COUNT;
  fill_words(vm.root_stack, none().bits, EMBEDDED_ROOT_COUNT);
  record->mark = mark_of(memory, index);
  return {record, nullptr};
}

FN Interpreter Interpreter::resume(Memory memory, size_t index) {
  if (const char* problem = problem_with(memory, index)) return {nullptr, problem};
  Embedded* record = record_in(memory, index);
  if (record->mark != mark_of(memory, index)) return {nullptr, "create() has made no interpreter in this place"};
  return {record, nullptr};
}

}  // namespace pysnek
