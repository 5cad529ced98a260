// Inputs that are read from columns as Arrow, NumPy and DLPack lay them out, and values that are written to a column.
#pragma once

#include "runtime/lane.h"

namespace snek {

// Some of the rows of a column. pysnek/_runtime/transfers/column_uploader.py fills these in.
struct Chunk {
  u64 first_row;
  // The address of the first value, and the bytes from one to the next. The values of a text column are offsets into
  // `data`. A range has no memory, and keeps its start and its step here.
  u64 values, stride;
  u64 data;            // the base address of those offsets, which may lie before the chunk's first string
  const u8* validity;  // a bit for each row, which is 0 if its value is missing; or null
  u64 first_bit;
};

struct Column {
  const Chunk* chunks;
  u64 chunk_count;
  u8 code;  // a format character of Python's struct module, or 's' UTF-8, 'y' bytes, 'r' a range, 'E' bfloat16
  u8 size;  // of a value or an offset, in bytes
  bool missing_is_nan;
};

// The type of a cell of the output column. False and True come first, so that for a column of bools the array of types
// is also the array of values.
enum class CellType : u8 {
  False,
  True,
  Int,
  LongInt,  // an int that a double would round
  Float,
  NaN,
  None,
  Other,      // The value must be read from the task's outcome.
  ImageText,  // The cell is the offset of a Str in the image.
  KeptText,   // The cell is the offset of a Str in ColumnOutput::texts.
  ShortText,  // The cell holds up to 8 characters, and their number is added to this type.
};

FN Value load_from_columns(Vm& vm, const Job& job, u64 row);

// Writes the result of a finished task to the output column. Returns whether the value is a string that the cell fully
// records, so that it need not be packed.
FN bool write_cell(Vm& vm, Job& job);

}  // namespace snek
