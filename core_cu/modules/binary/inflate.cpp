// Decodes the blocks of a DEFLATE stream (RFC 1951). patches/stdlib/zlib reads the framing, and waits for input.
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

// Why inflate() stopped. patches/stdlib/zlib/_inflate.py lists them in the same order.
enum class Stop : u8 {
  Full,
  EndOfBlock,
  EndOfStream,
  NeedsInput,
  BadBlockType,
  BadStoredLength,
  TooManySymbols,
  BadSizeSet,
  BadRepeat,
  NoEndOfBlock,
  BadLiteralSet,
  BadDistanceSet,
  BadLiteral,
  BadDistance,
  TooFarBack
};

constexpr u32 END_OF_BLOCK = 256, LONGEST_MATCH = 285, LITERAL_SYMBOLS = 286, DISTANCE_SYMBOLS = 30;

struct BitReader {
  Text input;
  u64 place;  // in bits

  INLINE bool has_overrun() const { return place > 8 * u64(input.length); }

  // At least the next 17 bits, with zeros beyond the end of the input.
  INLINE u32 peek() const {
    u64 at = place / 8;
    auto byte = [&](u32 index) { return at + index < input.length ? u32(input.data[at + index]) << 8 * index : 0; };
    return (byte(0) | byte(1) | byte(2)) >> place % 8;
  }
  INLINE u32 take(u32 count) {
    u32 number = peek() & ((1 << count) - 1);
    return place += count, number;
  }

  // The same for up to 8 bits of a Huffman code, whose first bit is the highest.
  INLINE u32 take_reversed(u32 count) {
    u32 bits = take(count);
    bits = (bits & 0x55) << 1 | (bits >> 1 & 0x55), bits = (bits & 0x33) << 2 | (bits >> 2 & 0x33);
    return ((bits & 15) << 4 | bits >> 4) >> (8 - count);
  }
};

// A canonical Huffman code: the symbols in the order of their codes, and how many codes each length has.
struct HuffmanCode {
  static constexpr u32 LONGEST = 15;
  u16 counts[LONGEST + 1], starts[LONGEST + 1], symbols[LITERAL_SYMBOLS], longest;

  // Returns false if the lengths allow fewer codes or more than there are. As in zlib, there may be none at all.
  FN bool build(const u8* sizes, u32 count, bool allows_lone_code) {
    NO_UNROLL
    for (u32 size = 0; size <= LONGEST; size++) counts[size] = 0;
    NO_UNROLL
    for (u32 symbol = 0; symbol < count; symbol++) {
      if (u32 size = sizes[symbol] & LONGEST) counts[size]++;
    }
    u32 used = 0, start = 0;
    longest = 1;
    NO_UNROLL
    for (u32 size = 1; size <= LONGEST; start += counts[size++]) {
      starts[size] = u16(start), used += u32(counts[size]) << (LONGEST - size);
      if (counts[size]) longest = u16(size);
    }
    NO_UNROLL
    for (u32 symbol = 0; symbol < count; symbol++) {
      if (u32 size = sizes[symbol] & LONGEST) symbols[starts[size]++] = u16(symbol);
    }
    return !used || used == 1 << LONGEST || (allows_lone_code && longest == 1 && start == 1);
  }

  // Returns LITERAL_SYMBOLS if the bits are no code.
  INLINE u32 decode(BitReader& bits) const {
    u32 rank = 0, start = 0, ahead = bits.peek();
    NO_UNROLL
    for (u32 size = 1; size <= longest; size++, ahead >>= 1) {
      rank = 2 * rank + (ahead & 1);
      if (rank < counts[size]) return bits.place += size, symbols[start + rank];
      rank -= counts[size], start += counts[size];
    }
    return bits.place += longest, LITERAL_SYMBOLS;
  }
};

// What is known of the block that is being read. Between calls it is kept as a Bytes.
struct BlockHeader {
  enum Coding : u8 { Stored, Fixed, Dynamic };
  u8 is_last, coding, distances;
  u16 literals, stored_left;
  u8 sizes[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
};

static FN Stop read_sizes(BitReader& bits, BlockHeader& block, HuffmanCode& code) {
  constexpr u32 SIZE_SYMBOLS = 19;
  block.literals = u16(257 + bits.take(5)), block.distances = u8(1 + bits.take(5));
  u32 given = 4 + bits.take(4), total = block.literals + block.distances;
  if (block.literals > LITERAL_SYMBOLS || block.distances > DISTANCE_SYMBOLS) return Stop::TooManySymbols;
  NO_UNROLL
  for (u32 index = 0; index < SIZE_SYMBOLS; index++)
    block.sizes["qrsaihjgkflemdncobp"[index] - 'a'] = u8(index < given ? bits.take(3) : 0);
  if (!code.build(block.sizes, SIZE_SYMBOLS, false)) return Stop::BadSizeSet;
  NO_UNROLL
  for (u32 done = 0; done < total;) {
    u32 symbol = code.decode(bits), size = symbol < 16 ? symbol : 0, count = 1;
    if (symbol - 16 < 3) count = symbol == 18 ? 11 + bits.take(7) : 3 + bits.take(symbol - 14);
    if ((symbol == 16 && !done) || done + count > total) return Stop::BadRepeat;
    if (symbol == 16) size = block.sizes[done - 1];
    NO_UNROLL
    while (count--) block.sizes[done++] = u8(size);
  }
  return block.sizes[END_OF_BLOCK] ? Stop::Full : Stop::NoEndOfBlock;
}

// The caller must test for an overrun, which may have caused any error.
INLINE Stop read_header(BitReader& bits, BlockHeader& block, HuffmanCode& scratch) {
  block.is_last = u8(bits.take(1)), block.coding = u8(bits.take(2));
  if (block.coding == BlockHeader::Fixed) return Stop::Full;
  if (block.coding == BlockHeader::Dynamic) return read_sizes(bits, block, scratch);
  if (block.coding != BlockHeader::Stored) return Stop::BadBlockType;
  bits.place += -bits.place % 8, block.stored_left = u16(bits.take(16));
  return (bits.take(16) ^ block.stored_left) == 0xffff ? Stop::Full : Stop::BadStoredLength;
}

// The fixed code has 24 symbols of seven bits, 144 + 8 of eight bits, and 112 of nine bits.
INLINE u32 decode_fixed_literal(BitReader& bits) {
  u32 code = bits.take_reversed(8);
  if (code < 48) return bits.place--, END_OF_BLOCK + code / 2;
  return code < 192 ? code - 48 : code < 200 ? code - 192 + 280 : 2 * code + bits.take(1) - 400 + 144;
}

// Decodes one literal or match. `earlier` is the output that came before `out`, and `codes` is null for the fixed ones.
INLINE Stop decode_one(BitReader& bits, const HuffmanCode* codes, Text earlier, TextBuilder& out) {
  u32 symbol = codes ? codes[0].decode(bits) : decode_fixed_literal(bits);
  if (bits.has_overrun()) return Stop::NeedsInput;
  if (symbol < END_OF_BLOCK) return out.put(symbol), Stop::Full;
  if (symbol == END_OF_BLOCK) return Stop::EndOfBlock;
  if (symbol > LONGEST_MATCH) return Stop::BadLiteral;
  u32 code = symbol - END_OF_BLOCK - 1, length = symbol == LONGEST_MATCH ? 258 : 3 + code;
  if (code >= 8 && symbol < LONGEST_MATCH) length = 3 + ((4 + code % 4) << (code / 4 - 1)) + bits.take(code / 4 - 1);
  code = codes ? codes[1].decode(bits) : bits.take_reversed(5);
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

INLINE Stop copy_stored(BitReader& bits, BlockHeader& block, u32 most, TextBuilder& out) {
  u32 start = u32(bits.place / 8), count = smaller(smaller<u32>(block.stored_left, most), bits.input.length - start);
  out.put(bits.input.slice(start, start + count));
  bits.place += 8 * count, block.stored_left = u16(block.stored_left - count);
  return !block.stored_left ? Stop::EndOfBlock : count == most ? Stop::Full : Stop::NeedsInput;
}

// inflate(input, place, block or None, output so far) returns (more output, place, block or None, Stop). It stops after
// a block or a few thousand bytes, so it need not pause.
static FN Value inflate(Vm& vm, Args args) {
  constexpr u32 ENOUGH = 4096;
  if (!is_bytes_like(args[0]) || !args[1].is_int() || !is_bytes_like(args[3])) return defer();
  BitReader bits = {any_text_of(vm, args[0]), u64(args[1].as_int())};
  if (bits.has_overrun()) return defer();
  HuffmanCode* codes = NEED(allocate_scratch<HuffmanCode>(vm, 2));
  Str* kept = NEED(allocate_text(vm, Kind::Bytes, sizeof(BlockHeader), false));
  BlockHeader& block = *reinterpret_cast<BlockHeader*>(kept->data());
  Stop stop = Stop::Full;
  if (args[2].is(Kind::Bytes) && text_of(vm, args[2]).length == sizeof block) {
    copy_bytes(&block, text_of(vm, args[2]).data, sizeof block);
    if (block.literals > LITERAL_SYMBOLS || block.distances > DISTANCE_SYMBOLS) return defer();
  } else {
    fill_words(&block, 0, words_for_bytes(sizeof block));
    stop = read_header(bits, block, codes[0]);
    if (bits.has_overrun()) stop = Stop::NeedsInput, bits.place = u64(args[1].as_int());
  }
  bool has_header = stop == Stop::Full, is_dynamic = block.coding == BlockHeader::Dynamic;
  if (has_header && is_dynamic) {
    if (!codes[1].build(block.sizes + block.literals, block.distances, true)) stop = Stop::BadDistanceSet;
    if (!codes[0].build(block.sizes, block.literals, true)) stop = Stop::BadLiteralSet;
  }
  TextBuilder out(vm);
  if (has_header && block.coding == BlockHeader::Stored) stop = copy_stored(bits, block, ENOUGH, out);
  Text earlier = any_text_of(vm, args[3]);
  NO_UNROLL
  while (stop == Stop::Full && out.length() < ENOUGH && !out.failed()) {
    u64 before = bits.place;
    stop = decode_one(bits, is_dynamic ? codes : nullptr, earlier, out);
    if (stop == Stop::NeedsInput) bits.place = before;
  }
  u64 work = (is_dynamic ? 128 : 8) + out.length() + (bits.place - u64(args[1].as_int())) / 4;
  Value unfinished = has_header && stop != Stop::EndOfBlock ? reference_to(vm, kept, Kind::Bytes) : none();
  if (stop == Stop::EndOfBlock && block.is_last) stop = Stop::EndOfStream;
  Value parts[] = {TRY(out.finish_bytes()), small_int(i64(bits.place)), unfinished, small_int(i64(stop))};
  CHECK(charge(vm, work));
  return make_tuple(vm, parts, 4);
}

NATIVE_TABLE(inflate, {"_inflate.inflate", inflate, 4, 4});

}  // namespace snek
