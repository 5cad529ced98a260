// Decodes the symbols of a DEFLATE block (RFC 1951). patches/stdlib/zlib reads the headers, and waits for input.
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

// Why decode_symbols() stopped. patches/stdlib/zlib/_inflate.py lists them in the same order.
enum class Stop : u8 {
  Full,
  EndOfBlock,
  NeedsInput,
  BadLiteralSet,
  BadDistanceSet,
  BadLiteral,
  BadDistance,
  TooFarBack
};

struct BitReader {
  Text input;
  u64 place;  // in bits

  INLINE bool has_overrun() const { return place > 8 * u64(input.length); }
  INLINE u32 next() {
    u32 bit = place / 8 < input.length ? input.data[place / 8] >> place % 8 & 1 : 0;
    return place++, bit;
  }
  INLINE u32 take(u32 count) {
    u32 number = 0;
    NO_UNROLL
    for (u32 index = 0; index < count; index++) number |= next() << index;
    return number;
  }
};

// A canonical Huffman code: the symbols in the order of their codes, and how many codes each length has.
struct HuffmanCode {
  static constexpr u32 LONGEST = 15, MOST_SYMBOLS = 288;
  u16 counts[LONGEST + 1], starts[LONGEST + 1], symbols[MOST_SYMBOLS];

  // Returns false if there are more codes than their lengths allow.
  FN bool build(Text sizes) {
    fill_words(counts, 0, sizeof counts / 8);
    NO_UNROLL
    for (u32 symbol = 0; symbol < sizes.length; symbol++) counts[sizes.data[symbol] & LONGEST]++;
    u32 used = 0, start = 0;
    NO_UNROLL
    for (u32 size = 1; size <= LONGEST; start += counts[size++])
      starts[size] = u16(start), used += u32(counts[size]) << (LONGEST - size);
    NO_UNROLL
    for (u32 symbol = 0; symbol < sizes.length; symbol++) {
      if (u32 size = sizes.data[symbol] & LONGEST) symbols[starts[size]++] = u16(symbol);
    }
    return used <= 1 << LONGEST;
  }

  // Returns MOST_SYMBOLS if the bits are no code.
  INLINE u32 decode(BitReader& bits) const {
    u32 rank = 0, start = 0;
    NO_UNROLL
    for (u32 size = 1; size <= LONGEST; size++) {
      rank = 2 * rank + bits.next();
      if (rank < counts[size]) return symbols[start + rank];
      rank -= counts[size], start += counts[size];
    }
    return MOST_SYMBOLS;
  }
};

// Decodes one literal or match. `earlier` is the output that came before `out`.
INLINE Stop decode_one(BitReader& bits, const HuffmanCode* codes, Text earlier, TextBuilder& out) {
  constexpr u32 END_OF_BLOCK = 256, LONGEST_MATCH = 285, DISTANCE_SYMBOLS = 30;
  u32 symbol = codes[0].decode(bits);
  if (bits.has_overrun()) return Stop::NeedsInput;
  if (symbol < END_OF_BLOCK) return out.put(symbol), Stop::Full;
  if (symbol == END_OF_BLOCK) return Stop::EndOfBlock;
  if (symbol > LONGEST_MATCH) return Stop::BadLiteral;
  u32 code = symbol - END_OF_BLOCK - 1, length = symbol == LONGEST_MATCH ? 258 : 3 + code;
  if (code >= 8 && symbol < LONGEST_MATCH) length = 3 + ((4 + code % 4) << (code / 4 - 1)) + bits.take(code / 4 - 1);
  code = codes[1].decode(bits);
  u32 distance = 1 + code;
  if (code >= 4 && code < DISTANCE_SYMBOLS) distance = 1 + ((2 + code % 2) << (code / 2 - 1)) + bits.take(code / 2 - 1);
  if (bits.has_overrun()) return Stop::NeedsInput;
  if (code >= DISTANCE_SYMBOLS) return Stop::BadDistance;
  if (distance > u64(earlier.length) + out.length()) return Stop::TooFarBack;
  NO_UNROLL
  for (; length && !out.failed(); length--) {
    u32 made = out.length();
    out.put(distance <= made ? out.text().data[made - distance] : earlier.data[earlier.length + made - distance]);
  }
  return Stop::Full;
}

// decode_symbols(input, place, literal sizes, distance sizes, output so far) returns (more output, place, Stop). It
// stops after a few thousand bytes, so it need not pause.
static FN Value decode_symbols(Vm& vm, Args args) {
  constexpr u32 ENOUGH = 2048;
  if (!is_bytes_like(args[0]) || !args[1].is_int() || args[1].as_int() < 0 || !is_bytes_like(args[4])) return defer();
  HuffmanCode* codes = NEED(allocate_scratch<HuffmanCode>(vm, 2));
  Stop stop = Stop::Full;
  for (u32 alphabet = 2; alphabet--;) {
    Value sizes = args[2 + alphabet];
    if (!sizes.is(Kind::Bytes) || text_of(vm, sizes).length > HuffmanCode::MOST_SYMBOLS) return defer();
    if (!codes[alphabet].build(text_of(vm, sizes))) stop = alphabet ? Stop::BadDistanceSet : Stop::BadLiteralSet;
  }
  BitReader bits = {any_text_of(vm, args[0]), u64(args[1].as_int())};
  TextBuilder out(vm);
  NO_UNROLL
  while (stop == Stop::Full && out.length() < ENOUGH && !out.failed()) {
    u64 before = bits.place;
    stop = decode_one(bits, codes, any_text_of(vm, args[4]), out);
    if (stop == Stop::NeedsInput) bits.place = before;
  }
  u64 work = 128 + out.length() + (bits.place - u64(args[1].as_int())) / 4;
  Value parts[] = {TRY(out.finish_bytes()), small_int(i64(bits.place)), small_int(i64(stop))};
  CHECK(charge(vm, work));
  return make_tuple(vm, parts, 3);
}

NATIVE_TABLE(inflate, {"_inflate.decode_symbols", decode_symbols, 5, 5});

}  // namespace snek
