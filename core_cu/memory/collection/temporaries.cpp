// The objects to keep are copied above the heap's top, with references to their final places, and are then moved down.
#include "memory/collection/temporaries.h"

namespace snek {

static FN Value forward_recent(Vm& vm, u32 start, u32& filled, Value value) {
  if (!value.is_private() || value.offset() < start) return value;
  Object* source = own<Object>(vm, value);
  if (source->kind() != Kind::Forwarded) {
    u32 words = source->words;
    copy_words(vm.heap + vm.top + filled, source, words);
    *source = {start + filled, u32(Kind::Forwarded)};
    filled += words;
  }
  return value.moved_to(source->words);
}

FN Value compact_since(Vm& vm, u32 start, Value kept) {
  if (vm.top - start > vm.limit - vm.top) return kept;
  u32 filled = 0;
  kept = forward_recent(vm, start, filled, kept);
  u64* copies = vm.heap + vm.top;
  for (u32 scanned = 0; scanned < filled; scanned += u32(copies[scanned])) {
    Traced traced = traced_words(reinterpret_cast<const Object*>(copies + scanned));
    NO_UNROLL
    for (u32 index = scanned + traced.first; index < scanned + traced.end; index += traced.step)
      copies[index] = forward_recent(vm, start, filled, Value{copies[index]}).bits;
  }
  copy_words(vm.heap + start, copies, filled);
  vm.top = start + filled;
  return kept;
}

}  // namespace snek
