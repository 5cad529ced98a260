#include "memory/copy_on_write/guards.h"

namespace snek {

FN Value find_guard(const Vm& vm, Value object) {
  if (!object.is_image()) return empty();
  return find_copy(view<Array>(vm, guard_table(vm)), u32(image_identity(vm, object)))->copy;
}

}  // namespace snek
