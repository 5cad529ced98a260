// Changing a ByteArray.
#include "memory/collection/watched.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/probe.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

FN Value byte_of(Vm& vm, Value value, const char* out_of_range) {
  if (!value.is_int() && !unwrap_subclass(vm, value).is_integer() &&
      !find_special(vm, value, Name::index_).is_empty()) {
    return defer();
  }
  Value byte = TRY(index_argument(vm, value));
  return u64(byte.as_int()) < 256 ? byte : raise_error(vm, Type::ValueError, out_of_range);
}

FN Value bytes_of_items(Vm& vm, Value sequence, const char* out_of_range) {
  Items items = items_of(vm, TRY(flatten(vm, sequence)));
  CHECK(charge(vm, items.length));
  Value bytes = TRY(allocate_text_once(vm, Kind::Bytes, items.length, false));
  u8* data = own<Str>(vm, bytes)->data();
  CHECK(for_each_index(vm, items.length, [&](u32 index) {
    data[index] = u8(TRY(byte_of(vm, items[index], out_of_range)).as_int());
    return none();
  }));
  return bytes;
}

// Fails as an allocation does if the array may have a memoryview. The VM then has the prelude find out, which either
// raises BufferError or forgets the array's views: see patches/prelude/builtins/buffer_exports.py.
static FN Value stop_if_exported(Vm& vm, Value array) {
  Value exports = watched(vm, WATCHED_EXPORTS);
  if (exports.is_none() || (array.is_private() && !view<Object>(vm, array)->serial())) return none();
  Value key = small_int(i64(identity_of(vm, array) << 4));
  auto accepts = [&](Value stored) { return boolean(stored == key); };
  if (probe_dict(vm, own<Dict>(vm, exports), key.as_int(), accepts).as_int() < 0) return none();
  watched(vm, WATCHED_RESIZED) = key;
  return retry();
}

INLINE Value allow_resize(Vm& vm, Value array) {
  return UNLIKELY(has_finalizers(vm)) ? stop_if_exported(vm, array) : none();
}

static FN Value grow(Vm& vm, ByteArray* array, u64 length) {
  u64 capacity = smaller<u64>(larger<u64>(length, array->length + array->length / 2), MAX_TEXT_LENGTH);
  u64 words = length > MAX_TEXT_LENGTH ? u64(1) << 60 : words_for_bytes(capacity);
  const u8* bytes = array->length ? writable_bytes(vm, array) : nullptr;
  array->storage = TRY(enlarged_copy(vm, Kind::Buffer, words, bytes, array->length));
  array->capacity = u32(words * 8);
  return none();
}

// Splices a ByteArray that has an overlay. Returns a Bool that says whether it could.
static FN Value splice_overlay(Vm& vm, Overlay* overlay, u32 start, u32 stop, Text replacement, bool drops_front) {
  ByteArray* array = own<ByteArray>(vm, overlay->fields);
  u32 dropped = drops_front ? stop - replacement.length : 0;
  if (dropped > array->capacity) return boolean(false);
  CHECK(overlaid_splice(vm, overlay, start + dropped, stop, replacement.data, replacement.length));
  array->capacity -= dropped, array->length -= dropped;
  return boolean(true);
}

FN Value bytearray_splice(Vm& vm, Value value, u32 start, u32 stop, Text replacement) {
  u32 old_length = read_counts<ByteArray>(vm, value)->length, removed = stop - start, after = old_length - stop;
  if (!removed && !replacement.length) return none();
  if (removed != replacement.length) CHECK(allow_resize(vm, value));
  bool drops_front = !start && after && replacement.length < removed;
  CHECK(charge(vm, (u64(replacement.length) + (removed == replacement.length || drops_front ? 0 : after)) / 8));
  u64 length = u64(old_length) - removed + replacement.length;
  if (UNLIKELY(!value.is_private())) {
    u64 changed = u64(replacement.length) + (drops_front ? 0 : removed + (removed == replacement.length ? 0 : after));
    if (is_small_change(changed, old_length) && length <= MAX_TEXT_LENGTH) {
      Value copy = TRY(copy_or_overlay(vm, value));
      if (is_overlay(copy) &&
          TRY(splice_overlay(vm, own<Overlay>(vm, copy), start, stop, replacement, drops_front)).as_bool())
        return none();
    }
  }
  ByteArray* array = NEED(writable<ByteArray>(vm, value));
  CHECK(expect_work(
      vm, (u64(replacement.length) + (removed == replacement.length || drops_front ? 0 : after)) / WORDS_A_UNIT));
  // The array's own bytes stay as they are only if they are added at its end.
  if (replacement.data == any_text_of(vm, value).data && replacement.length && start < old_length) {
    replacement = text_of(vm, TRY(once(vm, [&] { return make_bytes(vm, replacement); })));
  }
  if (drops_front) {
    u32 dropped = removed - replacement.length;
    CHECK(copy_many_bytes(vm, writable_bytes(vm, array) + dropped, replacement.data, replacement.length));
    array->capacity -= dropped, array->length = u32(length);
    return none();
  }
  if (length > array->capacity || length > MAX_TEXT_LENGTH) CHECK(grow(vm, array, length));
  u8* data = writable_bytes(vm, array);
  if (replacement.length < removed) CHECK(copy_many_bytes(vm, data + start + replacement.length, data + stop, after));
  if (replacement.length > removed && after) CHECK(move_up(vm, data + stop, after, replacement.length - removed));
  CHECK(copy_many_bytes(vm, data + start, replacement.data, replacement.length));
  array->length = u32(length);
  return none();
}

static FN Value delete_stride(Vm& vm, Value value, Stride picked) {
  CHECK(allow_resize(vm, value));
  ByteArray* array = NEED(writable<ByteArray>(vm, value));
  CHECK(charge(vm, array->length / 8));
  CHECK(delete_items(vm, writable_bytes(vm, array), array->length, picked));
  array->length -= picked.count;
  return none();
}

static FN Value assign_slice(Vm& vm, Value array, Value slice, Value source) {
  source = TRY(flatten(vm, unwrap_subclass(vm, source)));
  if (source.is(Kind::List) || source.is(Kind::Tuple)) source = TRY(bytes_of_items(vm, source));
  if (!source.is_empty() && !is_bytes_like(source)) return defer();
  if (source == array) source = TRY(once(vm, [&] { return make_bytes(vm, any_text_of(vm, array)); }));
  Text text = any_text_of(vm, source.is_empty() ? empty_str() : source);
  Stride picked;
  CHECK(resolve_slice(vm, slice, read_counts<ByteArray>(vm, array)->length, picked));
  if (picked.step == 1) return bytearray_splice(vm, array, u32(picked.start), u32(picked.start) + picked.count, text);
  if (!text.length) return picked.count ? delete_stride(vm, array, picked) : none();
  if (text.length != picked.count) {
    return raise_error(vm, Type::ValueError, "attempt to assign bytes of size %d to extended slice of size %d",
                       text.length, picked.count);
  }
  CHECK(charge(vm, picked.count / 4));
  u8* data = writable_bytes(vm, NEED(writable<ByteArray>(vm, array)));
  return for_each_range(vm, picked.count, 4, [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) data[picked.start + index * picked.step] = text.data[index];
  });
}

FN Value bytearray_set_item(Vm& vm, Value array, Value key, Value item) {
  if (key.is(Kind::Slice)) return assign_slice(vm, array, key, item);
  if (!item.is_empty() && (!item.is_int() || u64(item.as_int()) >= 256)) item = TRY(byte_of(vm, item));
  if (!key.is_int() || u64(key.as_int()) >= read_counts<ByteArray>(vm, array)->length)
    key = TRY(string_position(vm, array, key));
  u32 index = u32(key.as_int());
  if (item.is_empty()) return bytearray_splice(vm, array, index, index + 1, text_of(vm, empty_str()));
  array = TRY(writable_or_overlay(vm, array));
  Overlay* overlay = own<Overlay>(vm, array);
  *(is_overlay(array) ? NEED(overlay_place<u8>(vm, overlay, first_byte(vm, overlay) + index))
                      : writable_bytes(vm, own<ByteArray>(vm, array)) + index) = u8(item.as_int());
  return none();
}

}  // namespace snek
