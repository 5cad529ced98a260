#include "objects/classes/ticks.h"

#include "objects/classes/class.h"
#include "objects/containers/sequence.h"

namespace snek {

enum TicksRule : u32 { OWNER, ZONE_SLOT, DIVISOR, MODULUS, RULE_LENGTH };

// Any class can have the attribute, so its contents are checked. Gives null if it does not apply.
INLINE const Value* rule_for(Vm& vm, const Instance* object) {
  Value found = find_in_class(vm, object->cls, vm.name(Name::_keyed_by_ticks_));
  if (!found.is(Kind::Tuple) || tuple_items(vm, found).length != RULE_LENGTH) return nullptr;
  const Value* rule = tuple_items(vm, found).data;
  bool has_slots = rule[ZONE_SLOT].is_int() && u64(rule[ZONE_SLOT].as_int()) < object->words - WORDS_OF<Instance>;
  return rule[OWNER] == object->cls && has_slots && object->slots()[0].is_int() ? rule : nullptr;
}

FN void reduce_to_ticks(Vm& vm, Value& left, Value& right) {
  const Instance *ours = read<Instance>(vm, left), *theirs = read<Instance>(vm, right);
  const Value* rule = ours->cls == theirs->cls && ours->words == theirs->words ? rule_for(vm, ours) : nullptr;
  if (!rule || !theirs->slots()[0].is_int()) return;
  if (i64 zone = rule[ZONE_SLOT].as_int(); !zone || ours->slots()[zone] == theirs->slots()[zone])
    left = ours->slots()[0], right = theirs->slots()[0];
}

FN Value hash_of_ticks(Vm& vm, Value instance) {
  const Instance* object = read<Instance>(vm, instance);
  const Value* rule = rule_for(vm, object);
  if (!rule || !rule[DIVISOR].is_int() || !rule[MODULUS].is_int()) return empty();
  i64 ticks = object->slots()[0].as_int(), zone = rule[ZONE_SLOT].as_int();
  i64 divisor = rule[DIVISOR].as_int(), modulus = rule[MODULUS].as_int();
  if (ticks < 0 || divisor <= 0 || modulus <= 0 || (zone && !object->slots()[zone].is_none())) return empty();
  return small_int(ticks / divisor % modulus);
}

}  // namespace snek
