// Inputs that are read from columns as Arrow, NumPy and DLPack lay them out, and values that are written to a column.
#pragma once

#include "tasks/job.h"

namespace snek {

// pysnek/_runtime/transfers/column_uploader.py fills these two.
struct Chunk {
  u64 first_row;
  u64 values, stride;  // in bytes. A text's values are offsets into `data`; a range has its start and its step here.
  u64 data;
  u64 validity, first_bit;  // a bit for each row, which is 0 if its value is missing; or no address
};

struct Column {
  u64 chunks, chunk_count;
  u64 code;  // one of struct's, or 's' for UTF-8, 'y' for bytes, 'r' for a range, 'E' for bfloat16
  u64 size;  // of a value or an offset
  u64 missing_is_nan;
};

// What a cell holds. With the first two, the sorts alone are an array of bools.
#define CELL_SORTS(SORT)                                                                     \
  SORT(False)                                                                                \
  SORT(True)                                                                                 \
  SORT(Int)                                                                                  \
  SORT(LongInt)                                                                              \
  /* which a double would round */ SORT(Float) SORT(NaN) SORT(None) SORT(Other)              \
      SORT(ImageText) /* the offset of a Str in the image */ SORT(KeptText) /* in `texts` */ \
      SORT(ShortText) /* plus its length, up to 8: the cell has its characters */
enum class Sort : u8 {
#define SORT(name) name,
  CELL_SORTS(SORT)
#undef SORT
};

FN Value load_from_columns(Vm& vm, const Job& job, u64 row);

// For a task that has ended. Says whether its value is a text that needs no other record.
FN bool write_cell(Vm& vm, Job& job);

}  // namespace snek
