#include "modules/binary/item_row.h"

#include "objects/text/strings.h"

namespace snek {

FN ItemFormat format_named(const Vm& vm, Value code) {
  return code.is(Kind::Str) && text_of(vm, code).length == 1 ? item_format(text_of(vm, code)[0]) : ItemFormat{};
}

FN Value ItemRow::open(Vm& vm, Value source, Value code) {
  storage = source, format = format_named(vm, code);
  if (!is_bytes_like(storage) || !format.size) return defer();
  overlay = overlay_of(vm, storage);
  bytes = UNLIKELY(overlay) ? Text{nullptr, view<ByteArray>(vm, overlay->fields)->length, 0} : any_text_of(vm, storage);
  start = 0, step = format.size, count = bytes.length >> trailing_zeros(format.size);
  return none();
}

INLINE void copy_item(const Vm& vm, const ItemRow& row, u8* destination, u64 place) {
  NO_UNROLL
  for (u32 byte = 0; byte < row.format.size; byte++, place++) {
    destination[byte] =
        row.overlay ? overlay_item<u8>(vm, row.overlay, first_byte(vm, row.overlay) + place) : row.bytes.data[place];
  }
}

FN Value ItemRow::load(Vm& vm, Value index) const {
  u64 place = u64(TRY(place_of(index)).as_int());
  if (LIKELY(!overlay)) return load_item(vm, format, bytes.data + place);
  alignas(8) u8 item[8];
  copy_item(vm, *this, item, place);
  return load_item(vm, format, item);
}

FN Value ItemRow::store(Vm& vm, Value index, Value value) const {
  u32 place = u32(TRY(place_of(index)).as_int());
  if (UNLIKELY(!storage.is_private())) {
    alignas(8) u8 item[8];
    if (!TRY(store_item(vm, format, item, value)).is_none()) return defer();
    i64 fuel = vm.fuel;
    CHECK(bytearray_splice(vm, storage, place, place + format.size, {item, format.size, 0}));
    return vm.fuel = fuel, none();
  }
  u8* destination = writable_bytes(vm, own<ByteArray>(vm, storage)) + place;
  return TRY(store_item(vm, format, destination, value)).is_none() ? none() : defer();
}

FN Value ItemRow::copy(Vm& vm, Kind kind) const {
  u32 length = count * format.size;
  CHECK(charge(vm, step == format.size ? length / 8 : count));
  if (!overlay && step == format.size && count)
    return make_string(vm, kind, bytes.slice(u32(start), u32(start) + length));
  Value gathered = TRY(allocate_text_once(vm, Kind::Bytes, length, false));
  u8* destination = own<Str>(vm, gathered)->data();
  CHECK(for_each_range(vm, count, 1, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (; first < stop; first++) copy_item(vm, *this, destination + first * format.size, u64(start + first * step));
  }));
  return make_string(vm, kind, text_of(vm, gathered));
}

}  // namespace snek
