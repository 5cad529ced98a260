#include "tasks/columns.h"

#include "modules/encodings.h"
#include "modules/packed_item.h"
#include "objects/integer.h"
#include "objects/number.h"
#include "objects/sequence.h"

namespace snek {

INLINE const Chunk& chunk_with(const Column& column, u64 row) {
  const Chunk* chunk = reinterpret_cast<const Chunk*>(column.chunks);
  NO_UNROLL
  for (u64 count = column.chunk_count; count > 1; count -= count / 2) {
    if (chunk[count / 2].first_row <= row) chunk += count / 2;
  }
  return *chunk;
}

INLINE u64 word_at(u64 address, u64 size) {
  return size == 8 ? *reinterpret_cast<const u64*>(address) : *reinterpret_cast<const u32*>(address);
}

static FN Value load_cell(Vm& vm, const Column& column, u64 row) {
  const Chunk& chunk = chunk_with(column, row);
  row -= chunk.first_row;
  u64 address = chunk.values + row * chunk.stride, bit = chunk.first_bit + row;
  if (chunk.validity && !(reinterpret_cast<const u8*>(chunk.validity)[bit / 8] >> bit % 8 & 1))
    return column.missing_is_nan ? make_float(vm, not_a_number()) : none();
  switch (column.code) {
    case 's':
    case 'y': {
      u64 start = word_at(address, column.size), length = word_at(address + column.size, column.size) - start;
      Text bytes = {reinterpret_cast<const u8*>(chunk.data + start), u32(smaller(length, u64(MAX_TEXT_LENGTH))), 0};
      return column.code == 's' ? str_from_utf8(vm, bytes) : make_bytes(vm, bytes);
    }
    case 'r': return make_int(vm, i64(address));
    case 'q': return make_int(vm, i64(word_at(address, 8)));
    case 'd': return make_float(vm, double_from_bits(word_at(address, 8)));
    case 'f': return make_float(vm, float_from_bits(u32(word_at(address, 4))));
    case 'E': return make_float(vm, float_from_bits(u32(*reinterpret_cast<const u16*>(address)) << 16));
    default:
      return load_item(vm, {u8(column.code), u8(column.size), false, true}, reinterpret_cast<const u8*>(address));
  }
}

FN Value load_from_columns(Vm& vm, const Job& job, u64 row) {
  const Column* columns = reinterpret_cast<const Column*>(job.inputs);
  if (job.input_detail == 0) return load_cell(vm, *columns, row);
  u64 count = job.input_detail - 1;
  Tuple* cells = NEED(allocate<Tuple>(vm, Kind::Tuple, count));
  NO_UNROLL
  for (u64 place = 0; place < count; place++) cells->items()[place] = TRY(load_cell(vm, columns[place], row));
  return reference_to(vm, cells, Kind::Tuple);
}

// The host encodes it as UTF-8, which has no surrogates.
INLINE Sort keep_text(const Vm& vm, Job& job, Value value, u64& cell) {
  const Str* str = view<Str>(vm, value);
  NO_UNROLL
  for (u32 index = 0; str->wide && index < str->length; index++) {
    if (text_of(str)[index] - 0xd800 < 0x800) return Sort::Other;
  }
  if (!str->wide && str->length <= 8) {
    if (str->length) cell = *tail_of<const u64>(str);
    return Sort(u32(Sort::ShortText) + str->length);
  }
  if (value.is_image()) return cell = value.offset(), Sort::ImageText;
  // A Str is kept without its header, so its offset is that of the word before.
  u64 words = 1 + content_words(str);
  cell = atomic_add(&job.text_top, words);
  if (cell + 1 + words > job.text_words) return Sort::Other;
  copy_words(reinterpret_cast<u64*>(job.texts) + cell + 1, reinterpret_cast<const u64*>(str) + 1, words);
  return Sort::KeptText;
}

INLINE Sort fill_cell(Vm& vm, Job& job, Value value, u64& cell) {
  constexpr u64 EXACT = u64(1) << 53;
  if (value.is_int()) return cell = u64(value.as_int()), cell + EXACT <= 2 * EXACT ? Sort::Int : Sort::LongInt;
  if (value.is(Kind::Str)) return job.texts ? keep_text(vm, job, value, cell) : Sort::Other;
  if (value.is(Kind::Bool)) return cell = value.as_bool(), Sort(cell);
  if (value.is_float()) {
    double number = float_of(vm, value);
    return cell = bits_of(number), is_nan(number) ? Sort::NaN : Sort::Float;
  }
  if (value.is(Kind::BigInt) && store_item(vm, {'q', 8, false, true}, reinterpret_cast<u8*>(&cell), value).is_none())
    return Sort::LongInt;
  return value.is_none() ? Sort::None : Sort::Other;
}

FN bool write_cell(Vm& vm, Job& job) {
  u64 cell = 0;
  Sort sort = vm.status == Status::Returned && vm.output.is_none() ? fill_cell(vm, job, vm.result, cell) : Sort::Other;
  reinterpret_cast<u64*>(job.cells)[vm.task] = cell;
  reinterpret_cast<Sort*>(job.sorts)[vm.task] = sort;
  if (job.reals)
    reinterpret_cast<double*>(job.reals)[vm.task] = sort <= Sort::Int ? double(i64(cell)) : double_from_bits(cell);
  u8& seen = reinterpret_cast<u8*>(job.sorts_seen)[smaller(u32(sort), u32(Sort::ImageText))];
  if (!seen) seen = 1;
  return sort >= Sort::ImageText;
}

}  // namespace snek
