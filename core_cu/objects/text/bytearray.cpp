// Changing a ByteArray.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/overlaid.h"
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
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, items.length, false));
  for (u32 index = 0; index < items.length; index++) {
    bytes->data()[index] = u8(TRY(byte_of(vm, items[index], out_of_range)).as_int());
  }
  return reference_to(vm, bytes, Kind::Bytes);
}

static FN Value grow(Vm& vm, ByteArray* array, u64 length) {
  u64 capacity = smaller<u64>(larger<u64>(length, array->length + array->length / 2), MAX_TEXT_LENGTH);
  u64 words = length > MAX_TEXT_LENGTH ? u64(1) << 60 : words_for_bytes(capacity);
  Buffer* storage = NEED(allocate<Buffer>(vm, Kind::Buffer, words));
  fill_words(storage->data(), 0, words);
  if (array->length) copy_bytes(storage->data(), writable_bytes(vm, array), array->length);
  array->storage = reference_to(vm, storage, Kind::Buffer);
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
  if (replacement.data == any_text_of(vm, value).data) {
    replacement = text_of(vm, TRY(make_bytes(vm, replacement)));
  }
  if (drops_front) {
    array->capacity -= removed - replacement.length, array->length = u32(length);
    copy_bytes(writable_bytes(vm, array), replacement.data, replacement.length);
    return none();
  }
  if (length > array->capacity || length > MAX_TEXT_LENGTH) CHECK(grow(vm, array, length));
  u8* data = writable_bytes(vm, array);
  u8* moved = data + start + replacement.length;
  if (replacement.length < removed) copy_bytes(moved, data + stop, after);
  if (replacement.length > removed) {
    for (u32 index = after; index--;) moved[index] = data[stop + index];
  }
  copy_bytes(data + start, replacement.data, replacement.length);
  array->length = u32(length);
  return none();
}

static FN Value delete_stride(Vm& vm, Value value, Stride picked) {
  ByteArray* array = NEED(writable<ByteArray>(vm, value));
  CHECK(charge(vm, array->length / 8));
  if (picked.step < 0) picked = {picked.start + picked.step * (picked.count - 1), -picked.step, picked.count};
  u8* data = writable_bytes(vm, array);
  u32 kept = u32(picked.start);
  for (u32 index = kept; index < array->length; index++) {
    if (picked.count && index == picked.start) {
      picked.start += picked.step;
      picked.count--;
    } else {
      data[kept++] = data[index];
    }
  }
  array->length = kept;
  return none();
}

static FN Value assign_slice(Vm& vm, Value array, Value slice, Value source) {
  source = TRY(flatten(vm, unwrap_subclass(vm, source)));
  if (source.is(Kind::List) || source.is(Kind::Tuple)) source = TRY(bytes_of_items(vm, source));
  if (!source.is_empty() && !is_bytes_like(source)) return defer();
  if (source == array) source = TRY(make_bytes(vm, any_text_of(vm, array)));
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
  for (u32 index = 0; index < picked.count; index++) data[picked.start + index * picked.step] = text.data[index];
  return none();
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
