// The common cases of the mapping patterns of `match`. patches/prelude/language/patterns.py has the other patterns.
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

// Whether the value is of a builtin type that no mapping pattern matches.
INLINE bool is_scalar(Value value) {
  return value.is_number() || value.is_none() || value.is(Kind::Str) || value.is(Kind::Bytes);
}

// match_mapping(subject, keys, wants_rest) handles a dict, if the keys are a few distinct strings.
static FN Value match_mapping(Vm& vm, Args args) {
  constexpr u32 MOST_KEYS = 8;
  Value subject = args[0], values[MOST_KEYS];
  if (is_scalar(subject) || subject.is(Kind::List) || subject.is(Kind::Tuple)) return none();
  if (!subject.is(Kind::Dict) || !args[1].is(Kind::Tuple) || args[2] != boolean(false)) return defer();
  Items keys = tuple_items(vm, args[1]);
  if (keys.length > MOST_KEYS) return defer();
  NO_UNROLL
  for (u32 index = 0; index < keys.length; index++) {
    if (!keys[index].is(Kind::Str)) return defer();
    NO_UNROLL
    for (u32 earlier = 0; earlier < index; earlier++) {
      if (str_equal(vm, keys[earlier], keys[index])) return defer();
    }
    values[index] = TRY(dict_get(vm, subject, keys[index]));
    if (values[index].is_empty()) return none();
  }
  return make_tuple(vm, values, keys.length);
}

NATIVE_TABLE(patterns, {"match_mapping", match_mapping, 3, 3});

}  // namespace snek
