#include "runtime/columns.h"

#include "modules/binary/packed_item.h"
#include "modules/text/encodings.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"
#include "objects/numbers/number.h"

namespace snek {

INLINE const Chunk& chunk_with(const Column& column, u64 row) {
  const Chunk* chunk = column.chunks;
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
  if (chunk.validity && !(chunk.validity[bit / 8] >> bit % 8 & 1))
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
    default: return load_item(vm, {column.code, column.size, false, true}, reinterpret_cast<const u8*>(address));
  }
}

FN Value load_from_columns(Vm& vm, const Job& job, u64 row) {
  const Column* columns = job.inputs.columns;
  if (!job.inputs.has_rows) return load_cell(vm, *columns, row);
  u64 count = job.inputs.row_length;
  Tuple* cells = NEED(allocate<Tuple>(vm, Kind::Tuple, count));
  NO_UNROLL
  for (u64 place = 0; place < count; place++) cells->items()[place] = TRY(load_cell(vm, columns[place], row));
  return reference_to(vm, cells, Kind::Tuple);
}

// Stores a string in a cell. The host will encode it as UTF-8, so a string with surrogates is packed as usual instead.
INLINE CellType keep_text(const Vm& vm, Job& job, Value value, u64& cell) {
  const Str* str = view<Str>(vm, value);
  Text text = text_of(vm, value);
  // This cannot pause, but packing can.
  if (text.length > LONGEST_UNBROKEN_WORK) return CellType::Other;
  NO_UNROLL
  for (u32 index = 0; str->wide && index < str->length; index++) {
    if (text[index] - 0xd800 < 0x800) return CellType::Other;
  }
  if (!str->wide && str->length <= 8) {
    if (str->length) cell = *tail_of<const u64>(str);
    return CellType(u32(CellType::ShortText) + str->length);
  }
  if (value.is_image()) return cell = value.offset(), CellType::ImageText;
  // A Str is kept without its header, so its offset is that of the word before.
  u64 words = 1 + content_words(str);
  cell = atomic_add(&job.column.text_top, words);
  if (cell + 1 + words > job.column.text_capacity) return CellType::Other;
  u64* kept = job.column.texts + cell + 1;
  kept[0] = reinterpret_cast<const u64*>(str)[1];
  copy_words(kept + 1, text.data, words - 1);
  if (text.length % (text.wide ? 2 : 8)) kept[words - 1] = partial_word(text);
  return CellType::KeptText;
}

INLINE CellType fill_cell(Vm& vm, Job& job, Value value, u64& cell) {
  constexpr u64 EXACT = u64(1) << 53;
  if (value.is_int()) return cell = u64(value.as_int()), cell + EXACT <= 2 * EXACT ? CellType::Int : CellType::LongInt;
  if (value.is(Kind::Str)) return job.column.texts ? keep_text(vm, job, value, cell) : CellType::Other;
  if (value.is(Kind::Bool)) return cell = value.as_bool(), CellType(cell);
  if (value.is_float()) {
    double number = float_of(vm, value);
    return cell = bits_of(number), is_nan(number) ? CellType::NaN : CellType::Float;
  }
  if (value.is(Kind::BigInt) && store_item(vm, {'q', 8, false, true}, reinterpret_cast<u8*>(&cell), value).is_none())
    return CellType::LongInt;
  return value.is_none() ? CellType::None : CellType::Other;
}

FN bool write_cell(Vm& vm, Job& job) {
  u64 cell = 0;
  CellType type =
      vm.status == Status::Returned && vm.output.is_none() ? fill_cell(vm, job, vm.result, cell) : CellType::Other;
  job.column.cells[vm.task] = cell;
  job.column.types[vm.task] = type;
  if (job.column.reals) job.column.reals[vm.task] = type <= CellType::Int ? double(i64(cell)) : double_from_bits(cell);
  u8& seen = job.column.types_seen[smaller(u32(type), u32(CellType::ImageText))];
  if (!seen) seen = 1;
  return type >= CellType::ImageText;
}

}  // namespace snek
