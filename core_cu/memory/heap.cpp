// Bulk copying, raw storage, object identities, and copy-on-write for image objects.
#include "memory/heap.h"

#include "memory/copy_on_write/guards.h"
#include "memory/copy_on_write/overlay.h"
#include "memory/pausing/bulk.h"
#include "shared_loops.h"

namespace snek {

// Issues four loads before the first store, since on a GPU four loads take no longer than one.
FN void copy_words(void* destination, const void* source, u64 count) {
  u64* to = static_cast<u64*>(destination);
  const u64* from = static_cast<const u64*>(source);
  if (JOINS_STORES && count && !starts_pair(to)) *to++ = *from++, count--;
  auto put_two = [](u64* place, u64 first, u64 second) {
    JOINS_STORES ? store_pair(place, first, second) : store_words(place, first, second);
  };
  NO_UNROLL
  for (; count >= 4; count -= 4, to += 4, from += 4) {
    u64 first = from[0], second = from[1], third = from[2], fourth = from[3];
    put_two(to, first, second), put_two(to + 2, third, fourth);
  }
  if (count == 0) return;
  u64 first = from[0], middle = from[count / 2], last = from[count - 1];
  if (count > 1) put_two(to, first, middle);
  if (count % 2) to[count - 1] = last;
}

// A lane that works alone copies four words at a time.
constexpr u64 FEWEST_SHARED_WORDS = 64;

FN void copy_many_words(void* destination, const void* source, u64 count) {
  struct Copy {
    u64* to;
    const u64* from;
    u64 count;
  } copy = {static_cast<u64*>(destination), static_cast<const u64*>(source), count};
  bool is_shared = count >= FEWEST_SHARED_WORDS && (copy.to + count <= copy.from || copy.from + count <= copy.to) &&
                   is_visible_to_other_lanes(destination) && is_visible_to_other_lanes(source);
  if (is_shared && !SHARES_LOOPS) return void(memcpy(destination, source, 8 * count));
  if (!is_shared || (sharing_lanes() == 1 && !PRETEND_LANES)) return copy_words(destination, source, count);
  share_work(true, copy, [](Copy copy, Share share) {
    return load_ahead<8>(
        u32(copy.count), share, [&](u32 index) { return copy.from[index]; },
        [&](u32 index, u64 word) { return copy.to[index] = word, 0u; });
  });
}

FN void copy_bytes(void* destination, const void* source, u64 count) {
  u8* to = static_cast<u8*>(destination);
  const u8* from = static_cast<const u8*>(source);
  if constexpr (!SHARES_LOOPS) {
    if (count >= 64) return void(memmove(to, from, count));
  }
  if (count >= 64 && (reinterpret_cast<u64>(to) | reinterpret_cast<u64>(from)) & 7) {
    NO_UNROLL
    for (; reinterpret_cast<u64>(to) & 7; count--) *to++ = *from++;
    // Each word of the destination is put together from two of the source.
    if (u32 shift = reinterpret_cast<u64>(from) % 8 * 8) {
      const u64* words = reinterpret_cast<const u64*>(from - shift / 8);
      NO_UNROLL
      for (u64 low = *words; count >= 24; count -= 16, to += 16, from += 16, words += 2) {
        u64 middle = words[1], high = words[2];
        store_words(to, low >> shift | middle << (64 - shift), middle >> shift | high << (64 - shift));
        low = high;
      }
    }
  }
  if (count >= 8 && ((reinterpret_cast<u64>(to) | reinterpret_cast<u64>(from)) & 7) == 0) {
    count < 8 * FEWEST_SHARED_WORDS ? copy_words(to, from, count / 8) : copy_many_words(to, from, count / 8);
    to += count & ~u64(7), from += count & ~u64(7), count &= 7;
  }
  NO_UNROLL
  for (; count >= 4; count -= 4, to += 4, from += 4) {
    u8 first = from[0], second = from[1], third = from[2], fourth = from[3];
    to[0] = first, to[1] = second, to[2] = third, to[3] = fourth;
  }
  if (count == 0) return;
  u8 first = from[0], middle = from[count / 2], last = from[count - 1];
  to[0] = first, to[count / 2] = middle, to[count - 1] = last;
}

FN void fill_words(void* destination, u64 word, u64 count) {
  struct Fill {
    u64 *to, word, count;
  } fill = {static_cast<u64*>(destination), word, count};
  bool is_shared = count >= FEWEST_SHARED_ITERATIONS && is_visible_to_other_lanes(destination);
  if (is_shared && !SHARES_LOOPS && !word) return void(memset(destination, 0, 8 * count));
  if (JOINS_STORES && count && !starts_pair(fill.to)) *fill.to++ = word, fill.count--;
  if (JOINS_STORES && fill.count % 2) fill.to[--fill.count] = word;
  share_work(is_shared, fill, [](Fill fill, Share share) {
    constexpr u32 WIDTH = JOINS_STORES ? 2 : 1;
    NO_UNROLL
    for (u64 index = WIDTH * share.first; index < fill.count; index += WIDTH * share.stride)
      JOINS_STORES ? store_pair(fill.to + index, fill.word, fill.word) : store_words(fill.to + index, fill.word);
    return 0u;
  });
}

FN Value new_array(Vm& vm, u64 length, Value filler) {
  Array* array = NEED(allocate<Array>(vm, Kind::Array, smaller(length, u64(1) << 60)));
  fill_words(array->items(), filler.bits, length);
  return reference_to(vm, array, Kind::Array);
}

FN Value new_buffer(Vm& vm, u64 bytes) {
  Buffer* buffer = NEED(allocate<Buffer>(vm, Kind::Buffer, words_for_bytes(bytes)));
  fill_words(buffer->data(), 0, words_for_bytes(bytes));
  return reference_to(vm, buffer, Kind::Buffer);
}

FN u64 identity_of(Vm& vm, Value value) {
  if (!value.is_reference()) return u64(1) << 60 | (value.bits ^ value.bits >> 60) << 4 >> 4;
  if (u32 serial = view<Object>(vm, value)->serial()) return serial;
  if (value.is_image()) return image_identity(vm, value);
  vm.next_serial = vm.next_serial % (SERIALS - 1) + 1;
  own<Object>(vm, value)->tag |= vm.next_serial << Object::KIND_BITS;
  return vm.next_serial;
}

FN const Object* find_copy_or_original(const Vm& vm, Value value) {
  Value copy = copy_of(vm, value);
  if (UNLIKELY(is_overlay(copy))) {
#ifdef SNEK_STRESS
    __builtin_trap();
#endif
    // The caller forgot to flatten. The original is safe to read but out of date, so the task is stopped by taking away
    // its remaining steps: see raise_step_limit().
    Vm& stopped = const_cast<Vm&>(vm);
    stopped.missed_overlay = true, stopped.fuel = -1, stopped.reserve = -(i64(1) << 40);
    copy = empty();
  }
  return view<Object>(vm, copy.is_empty() ? value : copy);
}

FN Value clone(Vm& vm, Value value) {
  const Object* original = view<Object>(vm, value);
  u64* copy = NEED(allocate_words(vm, original->words));
  copy_words(copy, original, original->words);
  return reference_to(vm, reinterpret_cast<Object*>(copy), original->kind());
}

FN Value with_room_for_copy(Vm& vm, Value table, u32 count) {
  u32 capacity = table.is_none() ? 0 : view<Array>(vm, table)->length() / 2;
  if (count * 2 < capacity) return table;
  Value grown = TRY(new_array(vm, larger(capacity * 4, 16u), empty()));
  for (u32 index = 0; index < capacity; index++) {
    CopyEntry entry = copy_entries(view<Array>(vm, table))[index];
    if (!entry.copy.is_empty()) *find_copy(own<Array>(vm, grown), u32(entry.original.as_int())) = entry;
  }
  return grown;
}

FN Value record_copy(Vm& vm, Value original, Value copy) {
  *find_copy(own<Array>(vm, vm.copies), original.offset()) = {small_int(original.offset()), copy};
  vm.copy_count++;
  vm.dirty |= u64(1) << dirty_bit(original);
  return copy;
}

// Gives a new copy of an object its own Arrays, Buffers and SetTables.
template <bool IS_SMALL>
INLINE Value clone_storage(Vm& vm, Value copy) {
  Value* fields = own<Value>(vm, copy);
  Traced traced = traced_words(own<Object>(vm, copy));
  for (u32 index = traced.first; index < traced.end; index += traced.step) {
    Value field = fields[index];
    if (!field.is(Kind::Array) && !field.is(Kind::Buffer) && !field.is(Kind::SetTable)) continue;
    const Object* original = view<Object>(vm, field);
    fields[index] = TRY(IS_SMALL ? clone(vm, field) : allocate_unset(vm, field.kind(), original->words - 1));
    if (!IS_SMALL) CHECK(copy_many(vm, own<Object>(vm, fields[index]) + 1, original + 1, original->words - 1));
  }
  return none();
}

template <bool IS_SMALL>
INLINE Object* private_copy(Vm& vm, Value value) {
  if (UNLIKELY(stops_at_guard(vm, value))) return nullptr;
  if (may_have_copy(vm, value)) {
    CopyEntry* known = find_copy(view<Array>(vm, vm.copies), value.offset());
    if (!IS_SMALL && UNLIKELY(is_overlay(known->copy)) && replace_overlay(vm, known).failed()) return nullptr;
    if (!known->copy.is_empty()) return own<Object>(vm, known->copy);
  }
  Value copies = with_room_for_copy(vm, vm.copies, vm.copy_count);
  if (copies.failed()) return nullptr;
  vm.copies = copies;
  Value copy = clone(vm, value);
  if (copy.failed()) return nullptr;
  auto clone_all = [&] { return clone_storage<IS_SMALL>(vm, copy); };
  if ((IS_SMALL ? clone_all() : leaving_no_checkpoint(vm, clone_all)).failed()) return nullptr;
  return own<Object>(vm, record_copy(vm, value, copy));
}

FN Object* make_private_copy(Vm& vm, Value value) { return private_copy<false>(vm, value); }
FN Object* make_small_private_copy(Vm& vm, Value value) { return private_copy<true>(vm, value); }

}  // namespace snek
