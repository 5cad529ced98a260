// json.dumps() and json.loads() are natives, which may do the work only while their classes have not been patched.
#pragma once

#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek::json {

// `original` names a List of the prelude, which holds a class and then the values of its attributes when it was made.
INLINE Value defer_if_patched(Vm& vm, Name original) {
  Value list = TRY(runtime_global(vm, original));
  CHECK(flatten(vm, list));
  Items items = list.is(Kind::List) ? list_items(vm, list) : Items{};
  if (!items.length || !items[0].is(Kind::Class)) return defer();
  Value attributes = view<Class>(vm, items[0])->attributes;
  CHECK(flatten(vm, attributes));
  DictEntries entries = entries_of(vm, attributes);
  if (entries.used != items.length - 1) return defer();
  u64 differences = 0;
  for (u32 index = 0; index < entries.used; index++)
    differences |= entries.data[index].value.bits ^ items[index + 1].bits;
  return differences ? defer() : none();
}

}  // namespace snek::json
