// Writes one block of a DEFLATE stream (RFC 1951), in the form and with the codes that the zlib library would choose.
#include "modules/binary/deflate.h"

#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

constexpr u32 END_OF_BLOCK = 256, MOST_SYMBOLS = 288, LONGEST_CODE = 15;

struct Alphabet {
  u32 counts[MOST_SYMBOLS];
  u16 codes[MOST_SYMBOLS];  // with the first bit lowest
  u8 sizes[MOST_SYMBOLS];
  u32 length, unused;  // Symbols from `length` on have no code.

  FN u32 cost() const {
    u32 bits = 0;
    NO_UNROLL
    for (u32 symbol = 0; symbol < length; symbol++) bits += counts[symbol] * sizes[symbol];
    return bits;
  }

  // Gives the symbols their canonical codes.
  FN void assign_codes() {
    u16 next[LONGEST_CODE + 1] = {};
    NO_UNROLL
    for (u32 symbol = 0; symbol < length; symbol++) next[sizes[symbol]]++;
    NO_UNROLL
    for (u32 size = 1, code = 0; size <= LONGEST_CODE; size++) {
      u32 count = next[size];
      next[size] = u16(code), code = 2 * (code + count);
    }
    NO_UNROLL
    for (u32 symbol = 0; symbol < length; symbol++) {
      if (!sizes[symbol]) continue;
      u32 code = next[sizes[symbol]]++;
      code = (code & 0x5555) << 1 | (code >> 1 & 0x5555), code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
      code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f), code = (code & 0xff) << 8 | code >> 8;
      codes[symbol] = u16(code >> (16 - sizes[symbol]));
    }
  }
};

// Nodes are numbered from the symbols up. A rank is a node's count, with its height below that to break ties.
struct HuffmanTree {
  u32 ranks[2 * MOST_SYMBOLS];
  u16 parents[2 * MOST_SYMBOLS], order[2 * MOST_SYMBOLS], heap[MOST_SYMBOLS];
  u32 waiting, joined;  // the lengths of `heap` and of `order`, which lists the nodes from the rarest

  FN void sift_down(u32 place) {
    u16 node = heap[place];
    NO_UNROLL
    for (u32 child; (child = 2 * place + 1) < waiting; place = child) {
      child += child + 1 < waiting && ranks[heap[child + 1]] <= ranks[heap[child]];
      if (ranks[node] <= ranks[heap[child]]) break;
      heap[place] = heap[child];
    }
    heap[place] = node;
  }

  INLINE void build(const u32* counts, u32 symbols) {
    waiting = joined = 0;
    NO_UNROLL
    for (u32 symbol = 0; symbol < symbols; symbol++) {
      if (counts[symbol]) ranks[symbol] = counts[symbol] << 8, heap[waiting++] = u16(symbol);
    }
    NO_UNROLL
    while (waiting < 2) {
      u32 added = waiting && heap[0] < 2 ? heap[0] + 1 : 0;
      ranks[added] = 1 << 8, heap[waiting++] = u16(added);
    }
    NO_UNROLL
    for (u32 place = waiting / 2; place--;) sift_down(place);
    NO_UNROLL
    for (u32 node = symbols; waiting > 1; node++) {
      u32 first = order[joined++] = heap[0];
      heap[0] = heap[--waiting], sift_down(0);
      u32 second = order[joined++] = heap[0];
      parents[first] = parents[second] = heap[0] = u16(node);
      ranks[node] =
          (ranks[first] & ~255u) + (ranks[second] & ~255u) + larger(ranks[first] & 255, ranks[second] & 255) + 1;
      sift_down(0);
    }
  }

  // Sets the sizes of the alphabet's codes, which must start as zeros.
  FN void choose_sizes(Alphabet& alphabet, u32 symbols, u32 longest) {
    build(alphabet.counts, symbols);
    u32 *depths = ranks, too_deep = 0;
    u16 leaves[LONGEST_CODE + 1] = {};  // by their size
    depths[heap[0]] = 0;
    NO_UNROLL
    for (u32 index = joined; index--;) {
      u32 node = order[index], depth = depths[node] = depths[parents[node]] + 1;
      too_deep += depth > longest;
      if (node < symbols) leaves[smaller(depth, longest)]++, alphabet.length = larger(alphabet.length, node + 1);
    }
    NO_UNROLL
    for (u32 moved = 0; moved < too_deep; moved += 2) {
      u32 shorter = longest - 1;
      NO_UNROLL
      while (shorter > 1 && !leaves[shorter]) shorter--;
      leaves[shorter]--, leaves[longest]--, leaves[shorter + 1] += 2;
    }
    NO_UNROLL
    for (u32 index = 0, size = longest; index < joined; index++) {
      if (order[index] >= symbols) continue;
      NO_UNROLL
      while (size > 1 && !leaves[size]) size--;
      leaves[size]--, alphabet.sizes[order[index]] = u8(too_deep ? size : depths[order[index]]);
    }
  }
};

struct Block {
  Alphabet literals, distances, runs;  // The last is for the sizes of the other two's codes.
  HuffmanTree tree;
};

// Receives the symbols of a block. It counts them, or writes them once it has a TextBuilder.
struct Coder {
  TextBuilder* out;
  u32 pending, pending_count, extra_bits;

  FN void put(u32 bits, u32 count) {
    pending |= bits << pending_count;
    NO_UNROLL
    for (pending_count += count; pending_count >= 8; pending_count -= 8, pending >>= 8) out->put(pending & 255);
  }

  FN void take(Alphabet& alphabet, u32 symbol, u32 extra = 0, u32 count = 0) {
    if (!out) return void((alphabet.counts[symbol]++, extra_bits += count));
    put(alphabet.codes[symbol], alphabet.sizes[symbol]);
    if (count) put(extra, count);
  }

  // Lengths and distances are coded as their highest few bits, and the count of the others.
  INLINE void take_scaled(Alphabet& alphabet, u32 first_symbol, u32 number, u32 kept) {
    u32 count = larger(u32(64 - leading_zeros(number | 1)), kept + 1) - kept - 1;
    take(alphabet, first_symbol + (count << kept) + (number >> count), number & ((1 << count) - 1), count);
  }

  FN void take_repeats(Block& block, const u8* data, const Repeat* repeats, u32 count) {
    NO_UNROLL
    for (u32 index = 0; index < count; data += repeats[index++].length) {
      Repeat repeat = repeats[index];
      if (!repeat.distance) {
        take(block.literals, *data);
        continue;
      }
      if (repeat.length == LONGEST_REPEAT) {
        take(block.literals, 285);
      } else {
        take_scaled(block.literals, END_OF_BLOCK + 1, repeat.length - 3, 2);
      }
      take_scaled(block.distances, 0, repeat.distance - 1, 1);
    }
    take(block.literals, END_OF_BLOCK);
  }

  FN void take_sizes(Alphabet& runs, const Alphabet& described) {
    NO_UNROLL
    for (u32 start = 0, end = 0; start < described.length; start = end) {
      u32 size = described.sizes[start];
      NO_UNROLL
      while (end < described.length && described.sizes[end] == size) end++;
      if (size) take(runs, size), start++;
      NO_UNROLL
      for (u32 taken; (taken = smaller(end - start, size ? 6u : 138u)) >= 3; start += taken) {
        size          ? take(runs, 16, taken - 3, 2)
        : taken <= 10 ? take(runs, 17, taken - 3, 3)
                      : take(runs, 18, taken - 11, 7);
      }
      NO_UNROLL
      for (; start < end; start++) take(runs, size);
    }
  }
};

static TABLE u8 HEADER_ORDER[19] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

INLINE u32 fixed_size(u32 literal) { return literal < 144 ? 8 : literal < 256 ? 9 : literal < 280 ? 7 : 8; }

static FN void code_block(Block& block, Coder& coder, TextBuilder& out, Text data, const Repeat* repeats, u32 count,
                          bool is_last) {
  Alphabet &literals = block.literals, &distances = block.distances, &runs = block.runs;
  coder.take_repeats(block, data.data, repeats, count);
  block.tree.choose_sizes(literals, 286, LONGEST_CODE), block.tree.choose_sizes(distances, 30, LONGEST_CODE);
  u32 fixed_bits = coder.extra_bits, listed = 19;
  NO_UNROLL
  for (u32 symbol = 0; symbol < literals.length; symbol++)
    fixed_bits += literals.counts[symbol] * fixed_size(symbol) + distances.counts[symbol] * 5;
  coder.take_sizes(runs, literals), coder.take_sizes(runs, distances);
  block.tree.choose_sizes(runs, 19, 7);
  NO_UNROLL
  while (listed > 4 && !runs.sizes[HEADER_ORDER[listed - 1]]) listed--;
  u32 own_bits = coder.extra_bits + literals.cost() + distances.cost() + runs.cost() + 14 + 3 * listed;
  u32 fixed_bytes = (fixed_bits + 10) / 8, own_bytes = (own_bits + 10) / 8;
  coder.out = &out;
  if (data.length + 4 <= smaller(fixed_bytes, own_bytes) && data.length <= 0xffff) {
    coder.put(is_last, 3), coder.put(0, -coder.pending_count % 8);
    coder.put(data.length, 16), coder.put(data.length ^ 0xffff, 16);
    return out.put(data);
  }
  if (fixed_bytes <= own_bytes) {
    coder.put(2 | is_last, 3);
    literals.length = MOST_SYMBOLS, distances.length = 30;
    NO_UNROLL
    for (u32 symbol = 0; symbol < MOST_SYMBOLS; symbol++)
      literals.sizes[symbol] = u8(fixed_size(symbol)), distances.sizes[symbol] = 5;
  } else {
    coder.put(4 | is_last | (literals.length - 257) << 3 | (distances.length - 1) << 8 | (listed - 4) << 13, 17);
    NO_UNROLL
    for (u32 index = 0; index < listed; index++) coder.put(runs.sizes[HEADER_ORDER[index]], 3);
    runs.assign_codes(), coder.take_sizes(runs, literals), coder.take_sizes(runs, distances);
  }
  literals.assign_codes(), distances.assign_codes();
  coder.take_repeats(block, data.data, repeats, count);
}

// write_block(data, start, repeats, may_be_last, pending bits, their count) returns the whole bytes that it has
// written, where in the data the block ends, and the new pending bits and count.
static FN Value write_block(Vm& vm, Args args) {
  constexpr u32 MOST_REPEATS = 1 << 15;
  if (!is_bytes_like(args[0]) || !args[1].is_int() || !args[2].is(Kind::Bytes)) return defer();
  if (!args[4].is_int() || !args[5].is_int()) return defer();
  Text data = any_text_of(vm, args[0]), listed = text_of(vm, args[2]);
  const Repeat* repeats = reinterpret_cast<const Repeat*>(listed.data);
  u64 start = u64(args[1].as_int()), end = start, count = listed.length / sizeof(Repeat);
  if (start > data.length || count > MOST_REPEATS) return defer();
  NO_UNROLL
  for (u32 index = 0; index < count; end += repeats[index++].length) {
    Repeat repeat = repeats[index];
    if (repeat.distance ? repeat.distance > 1 << 15 || repeat.length - 3u > LONGEST_REPEAT - 3 : repeat.length != 1)
      return defer();
  }
  if (end > data.length) return defer();
  CHECK(expect_unbroken_work(vm, 8 * count));
  CHECK(charge(vm, 512 + 4 * count));
  Block* block = NEED(allocate_scratch<Block>(vm, 1));
  fill_words(block, 0, 3 * sizeof(Alphabet) / 8);
  TextBuilder out(vm);
  Coder coder = {nullptr, u32(args[4].as_int()) & 127, u32(args[5].as_int()) & 7, 0};
  bool is_last = args[3] == boolean(true) && end == data.length;
  code_block(*block, coder, out, data.slice(u32(start), u32(end)), repeats, u32(count), is_last);
  Value parts[] = {TRY(out.finish_bytes()), small_int(i64(end)), small_int(coder.pending),
                   small_int(coder.pending_count)};
  return make_tuple(vm, parts, 4);
}

NATIVE_TABLE(deflate, {"_deflate.write_block", write_block, 6, 6});

}  // namespace snek
