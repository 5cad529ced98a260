// Lays out the texts in a column of cells as Arrow does, on several cores. See runtime/columns.h.
#include "objects/text/text.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/thread_pool.h"
#include "runtime/columns.h"

namespace snek {

namespace {

struct Cells {
  const u64* image;
  BufferView cells, types, kept;

  bool is_text(u64 row) const { return type(row) >= CellType::ImageText; }
  CellType type(u64 row) const { return static_cast<const CellType*>(types.buf)[row]; }

  // Selects by table lookup, since branches on the type would be mispredicted. Even an empty text has a word to read.
  Text text(u64 row) const {
    static const u64 no_str[WORDS_OF<Str>] = {};
    const u64 *cell = cells.words() + row, *spaces[] = {image, kept.words(), no_str};
    u32 beyond = u32(type(row)) - u32(CellType::ImageText), is_apart = beyond < 2;
    const Str* str = reinterpret_cast<const Str*>(spaces[smaller(beyond, 2u)] + *cell * is_apart);
    const u8* places[] = {reinterpret_cast<const u8*>(cell), str->data()};
    u32 is_short = type(row) >= CellType::ShortText;
    return {places[is_apart], str->length + is_short * (beyond - 2), str->wide};
  }
};

u32 bytes_after_first(u32 character) { return (character >= 0x80) + (character >= 0x800) + (character >= 0x10000); }

// The last word of a text is padded with zeros. Most have one or two, which need no loop.
INLINE bool is_ascii(Text text) {
  u64 joined = words_of(text)[0] | words_of(text)[text.length > 8];
  for (u64 word = 2; word < words_for_bytes(text.length); word++) joined |= words_of(text)[word];
  return !text.wide && !(joined & 0x8080808080808080);
}

INLINE u64 encoded_size(Text text) {
  u64 size = text.length;
  if (is_ascii(text)) return size;
  for (u32 index = 0; index < text.length; index++) size += bytes_after_first(text[index]);
  return size;
}

INLINE u8* encode(Text text, u8* out, const u8* end) {
  if (is_ascii(text) && text.length + u64(16) <= u64(end - out)) {
    memcpy(out, text.data, 8), memcpy(out + 8, words_of(text) + (text.length > 8), 8);
    for (u32 done = 16; done < text.length; done += 8) memcpy(out + done, text.data + done, 8);
    return out + text.length;
  }
  for (u32 index = 0; index < text.length; index++) {
    u32 character = text[index], following = bytes_after_first(character);
    *out++ = u8(following ? 0xff80 >> following | character >> 6 * following : character);
    while (following--) *out++ = u8(0x80 | (character >> 6 * following & 63));
  }
  return out;
}

template <class Offset>
void write_piece(const Cells& cells, u64 first, u64 end, u8* data, const u64* bounds, Offset* offsets, u8* validity) {
  u8* out = data + bounds[0];
  for (u64 row = first; row < end; row++) {
    out = encode(cells.text(row), out, data + bounds[1]);
    offsets[row + 1] = Offset(out - data);
    if (validity) validity[row / 8] = u8((row % 8 ? validity[row / 8] : 0) | cells.is_text(row) << row % 8);
  }
}

}  // namespace

PyObject* measure_texts(PyObject*, PyObject* args) {
  PyObject* capsule;
  Cells cells;
  BufferView sizes;
  unsigned long long piece;
  if (!PyArg_ParseTuple(args, "Oy*y*y*Kw*", &capsule, &cells.cells, &cells.types, &cells.kept, &piece, &sizes))
    return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  cells.image = (*image)->data();
  {
    GilRelease without_gil;
    parallel_for(cells.cells.size(), piece, [&](u64 first, u64 end) {
      u64 size = 0;
      for (u64 row = first; row < end; row++) size += encoded_size(cells.text(row));
      static_cast<u64*>(sizes.buf)[first / piece] = size;
    });
  }
  return Py_NewRef(Py_None);
}

PyObject* write_texts(PyObject*, PyObject* args) {
  PyObject* capsule;
  Cells cells;
  BufferView bounds, offsets, data, validity;
  unsigned long long piece;
  if (!PyArg_ParseTuple(args, "Oy*y*y*Ky*w*w*w*", &capsule, &cells.cells, &cells.types, &cells.kept, &piece, &bounds,
                        &offsets, &data, &validity))
    return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  cells.image = (*image)->data();
  {
    GilRelease without_gil;
    u8 *bytes = static_cast<u8*>(data.buf), *bits = validity.len ? static_cast<u8*>(validity.buf) : nullptr;
    parallel_for(cells.cells.size(), piece, [&](u64 first, u64 end) {
      const u64* own = bounds.words() + first / piece;
      if (offsets.size() > cells.cells.size()) {
        write_piece(cells, first, end, bytes, own, static_cast<i64*>(offsets.buf), bits);
      } else {
        write_piece(cells, first, end, bytes, own, static_cast<i32*>(offsets.buf), bits);
      }
    });
  }
  return Py_NewRef(Py_None);
}

}  // namespace snek
