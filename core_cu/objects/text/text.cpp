#include "objects/text/text.h"

#include "objects/text/narrow.h"

namespace snek {

FN Text ascii_text(const char* literal) {
  u32 length = 0;
  while (literal[length]) length++;
  return {reinterpret_cast<const u8*>(literal), length, 0};
}

INLINE void start_text(Str* str, Kind kind, u64 content_words, u32 length, bool wide) {
  store_words(str, header_word(kind, WORDS_OF<Str> + content_words), u64(length | u32(wide) << 31));
}

FN Str* allocate_text(Vm& vm, Kind kind, u64 length, bool wide) {
  u64 words = length > MAX_TEXT_LENGTH ? u64(1) << 60 : words_for_bytes(length << 2 * wide);
  Str* str = reinterpret_cast<Str*>(allocate_words(vm, WORDS_OF<Str> + words));
  if (!str) return nullptr;
  reinterpret_cast<u64*>(str)[words + 1] = 0;
  start_text(str, kind, words, u32(length), wide);
  return str;
}

FN Value allocate_text_once(Vm& vm, Kind kind, u64 length, bool wide) {
  CHECK(expect_work(vm, length / (2 * CHARACTERS_A_UNIT)));
  return once(vm, [&] { return reference_to(vm, NEED(allocate_text(vm, kind, length, wide)), kind); });
}

FN Value make_decimal(Vm& vm, i64 number) {
  u64 rest = number < 0 ? -u64(number) : u64(number);
  u32 length = 1 + (number < 0);
  NO_UNROLL
  for (u64 tenth = rest / 10, power = 1; power <= tenth; power *= 10) length++;
  if (length == 1) return make_character(vm, u32('0' + rest));
  Str* str = NEED(allocate_narrow(vm, length));
  // Whole words are stored, since a word that is loaded soon after its bytes were stored must wait for them.
  u64 word = 0;
  NO_UNROLL
  for (u32 index = length; index--; rest /= 10) {
    word = word << 8 | (rest ? '0' + rest % 10 : '-');
    if (index % 8 == 0) tail_of<u64>(str)[index / 8] = word;
  }
  return reference_to(vm, str, Kind::Str);
}

static FN bool needs_wide(Text text) {
  for (u32 index = 0; index < text.length; index++) {
    if (text[index] > 255) return true;
  }
  return false;
}

FN void convert_characters(u8* destination, bool wide, Text text) {
  u32 index = 0;
  if (wide && !text.wide && (reinterpret_cast<u64>(destination) | reinterpret_cast<u64>(text.data)) % 8 == 0) {
    NO_UNROLL
    for (u64* pairs = reinterpret_cast<u64*>(destination); index + 8 <= text.length; index += 8) {
      u64 word = words_of(text)[index / 8];
      for (u32 shift = 0; shift < 64; shift += 16) *pairs++ = (word >> shift & 255) | (word >> (shift + 8) & 255) << 32;
    }
  }
  NO_UNROLL
  for (; index < text.length; index++) {
    if (wide) {
      reinterpret_cast<u32*>(destination)[index] = text[index];
    } else {
      destination[index] = u8(text[index]);
    }
  }
}

static FN Value make_long_text(Vm& vm, Kind kind, Text text) {
  auto is_narrow = [=](u32 index) { return text[index] < 256; };
  bool wide =
      kind == Kind::Str && text.wide && TRY(skip_while(vm, 0, text.length, is_narrow)) != small_int(text.length);
  Value result = TRY(allocate_text_once(vm, kind, text.length, wide));
  CHECK(for_each_range(vm, text.length, 2 * CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
    copy_characters(own<Str>(vm, result)->data() + (u64(first) << 2 * wide), wide, text.slice(first, stop));
  }));
  return result;
}

static FN Value make_any_str(Vm& vm, Text text) {
  if (UNLIKELY(text.length >= FEW_ITEMS)) return make_long_text(vm, Kind::Str, text);
  bool wide = text.wide && needs_wide(text);
  if (text.length == 1 && !wide) return narrow_character(u8(text[0]));
  Str* str = NEED(allocate_text(vm, Kind::Str, text.length, wide));
  copy_characters(str->data(), wide, text);
  return reference_to(vm, str, Kind::Str);
}

FN Value make_str(Vm& vm, Text text) {
  constexpr u32 LONGEST_BY_BYTES = 24;
  if (text.length == 0) return empty_str();
  if (text.wide || text.length > LONGEST_BY_BYTES) return make_any_str(vm, text);
  if (text.length == 1) return narrow_character(text.data[0]);
  return make_narrow(vm, text.length, [=](u32 index) {
    u64 word = 0;
    NO_UNROLL
    for (u32 place = smaller(8 * index + 8, text.length); place-- > 8 * index;) word = word << 8 | text.data[place];
    return word;
  });
}

FN Value make_character(Vm& vm, u32 character) {
  if (character < 256) return narrow_character(u8(character));
  Str* str = NEED(allocate_text(vm, Kind::Str, 1, true));
  *reinterpret_cast<u32*>(str->data()) = character;
  return reference_to(vm, str, Kind::Str);
}

FN Value make_bytes(Vm& vm, Text text) {
  if (UNLIKELY(text.length >= FEW_ITEMS)) return make_long_text(vm, Kind::Bytes, text);
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, text.length, false));
  copy_characters(bytes->data(), false, text);
  return reference_to(vm, bytes, Kind::Bytes);
}

FN Value intern(Vm& vm, Value str) {
  if (str.is_image()) return str;
  const Buffer* table = view<Buffer>(vm, vm.header().strings);
  u32 hash = str_hash(vm, str), mask = u32(table->size() / 4) - 1;
  for (u32 index = hash & mask; u32 offset = table->data<u32>()[index]; index = (index + 1) & mask) {
    Value known = reference(Kind::Str, Space::Image, offset);
    if (view<Str>(vm, known)->hash == hash && same_text(vm, known, str)) return known;
  }
  return str;
}

FN u32 compute_hash(const Str* str) { return hash_contents(str); }
FN bool same_contents(const Str* left, const Str* right) { return contents_match(left, right); }

FN bool same_text(const Vm& vm, Value left, Value right) {
  if (LIKELY(view<Str>(vm, left)->length < Str::SHORTEST_PREFIX))
    return contents_match(view<Str>(vm, left), view<Str>(vm, right));
  Text ours = text_of(vm, left), theirs = text_of(vm, right);
  if (ours.length != theirs.length || ours.wide != theirs.wide) return false;
  u32 index = 0, count = ours.length / (ours.wide ? 2 : 8);
  NO_UNROLL
  while (index < count && words_of(ours)[index] == words_of(theirs)[index]) index++;
  return index == count && partial_word(ours) == partial_word(theirs);
}

static FN Value hash_in_pieces(Vm& vm, Str* str) {
  TextHasher hasher;
  auto add_words = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) hasher.add(tail_of<u64>(str)[index]);
  };
  CHECK(leaving_no_checkpoint(
      vm, [&] { return for_each_range(vm, content_words(str), 2, add_words, hasher.state, hasher.bits); }));
  str->hash = hasher.result(str->length);
  return none();
}

FN Key hash_text(Vm& vm, Value value) {
  Str* str = own<Str>(vm, value);
  if (LIKELY(str->length < FEW_ITEMS)) return {value, str->hash = hash_contents(str)};
  Value outcome = hash_in_pieces(vm, str);
  return {outcome.failed() ? outcome : value, str->hash};
}

FN bool text_equals(Text text, const char* literal) {
  for (u32 index = 0; index < text.length; index++) {
    if (!literal[index] || text[index] != u8(literal[index])) return false;
  }
  return !literal[text.length];
}

INLINE u64 TextBuilder::words_to_grow(u64 more, bool wide) const {
  u64 needed = length_ + smaller(more, u64(1) << 40);
  if (needed > MAX_TEXT_LENGTH) return u64(1) << 60;
  return words_for_bytes(smaller(larger(needed + length_ / 2, u64(32)), u64(MAX_TEXT_LENGTH)) << 2 * wide);
}

INLINE bool TextBuilder::is_last() const {
  return data_ && reinterpret_cast<u64*>(data_) + words_for_bytes(u64(capacity_) << 2 * wide_) == vm_.heap + vm_.top;
}

// The characters are stored after room for a Str's fields, so that finishing the string copies nothing.
FN bool TextBuilder::make_room(u64 more, bool wide) {
  if (failed_) return false;
  wide |= wide_;
  if (wide == wide_ && more <= capacity_ - length_) return true;
  u64 words = words_to_grow(more, wide), held = words_for_bytes(u64(capacity_) << 2 * wide_);
  bool last = wide == wide_ && is_last();
  bool must_leave = !last && expect_unbroken_work(vm_, length_ / CHARACTERS_A_UNIT).failed();
  u64* memory = must_leave ? nullptr : allocate_words(vm_, last ? words - held : words + WORDS_OF<Str>);
  if (!memory) {
    failed_ = true, capacity_ = 0;
    return false;
  }
  if (!last) {
    u8* moved = reinterpret_cast<u8*>(memory + WORDS_OF<Str>);
    if (length_) copy_characters(moved, wide, text());
    data_ = moved;
  }
  wide_ = wide;
  capacity_ = u32(smaller(words * 8 >> 2 * wide, u64(MAX_TEXT_LENGTH)));
  return true;
}

FN void TextBuilder::repeat_in_general(u32 character, u64 count) {
  if (count == 0 || !make_room(count, character > 255)) return;
  put_each(u32(count), [=](u32) { return character; });
}

// Finds room for a few narrow characters with no call, if the builder has it, is still empty, or can grow in place.
INLINE bool TextBuilder::try_make_room(u64 more) {
  if (wide_ || failed_ || more > SHORT_TEXT) return false;
  if (more <= capacity_ - length_) return true;
  if (length_ > FEW_ITEMS || (data_ && !is_last())) return false;
  u64 words = words_to_grow(more, false);
  u64* memory = allocate_words(vm_, data_ ? words - words_for_bytes(capacity_) : words + WORDS_OF<Str>);
  if (!memory) return false;
  if (!data_) data_ = reinterpret_cast<u8*>(memory + WORDS_OF<Str>);
  return capacity_ = u32(words * 8), true;
}

FN void TextBuilder::put(Text text) {
  if (text.wide || !try_make_room(text.length)) return put_in_general(text);
  append_narrow(text.length, [=](u32 index) { return text.data[index]; });
}

FN void TextBuilder::put_repeated(u32 character, u64 count) {
  if (character > 255 || !try_make_room(count)) return repeat_in_general(character, count);
  append_narrow(u32(count), [=](u32) { return character; });
}

FN void TextBuilder::put_in_general(Text text) {
  if (text.length == 0 || !make_room(text.length, text.wide && !wide_ && needs_wide(text))) return;
  copy_characters(data_ + (u64(length_) << 2 * wide_), wide_, text);
  length_ += text.length;
}

// Growing a long text copies it, unless it is the last thing in the heap and stays as wide as it was.
FN Value TextBuilder::reserve_once(u64 more, bool wide) {
  CHECK(expect_work(vm_, more / (2 * CHARACTERS_A_UNIT)));
  auto reserve = [&] {
    wide |= wide_;
    bool stays = wide == wide_ && (more <= capacity_ - length_ || is_last());
    if (stays || length_ < FEW_ITEMS || failed_) return make_room(more, wide) ? none() : retry();
    u64 words = words_to_grow(more, wide);
    u8* moved = own<Str>(vm_, TRY(allocate_unset(vm_, Kind::Buffer, words + WORDS_OF<Str> - 1)))->data();
    CHECK(for_each_range(vm_, length_, 2 * CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
      copy_characters(moved + (u64(first) << 2 * wide), wide, text().slice(first, stop));
    }));
    data_ = moved, wide_ = wide, capacity_ = u32(smaller(words * 8 >> 2 * wide, u64(MAX_TEXT_LENGTH)));
    return none();
  };
  return once(vm_, reserve, *this);
}

FN Value TextBuilder::put_in_pieces(Text text) {
  auto is_narrow = [=](u32 index) { return text[index] < 256; };
  CHECK(reserve_once(text.length,
                     text.wide && TRY(skip_while(vm_, 0, text.length, is_narrow)) != small_int(text.length)));
  auto put_range = [&](u32 first, u32 stop) {
    copy_characters(data_ + (u64(length_) << 2 * wide_), wide_, text.slice(first, stop));
    length_ += stop - first;
  };
  return for_each_range(vm_, text.length, 2 * CHARACTERS_A_UNIT, put_range, *this);
}

FN Value TextBuilder::repeat_in_pieces(u32 character, u64 count) {
  CHECK(reserve_once(count, character > 255));
  auto put_range = [&](u32 first, u32 stop) { put_repeated(character, stop - first); };
  return for_each_range(vm_, u32(count), CHARACTERS_A_UNIT, put_range, *this);
}

// The slots are the length at the end of the last whole iteration, the storage as a Buffer, and whether it is wide. An
// iteration that runs again writes the same characters in the same places.
FN void TextBuilder::save(Value* slots) {
  slots[1] = none(), slots[2] = boolean(wide_);
  vm_.pacing.is_out_of_memory |= failed_;
  if (!data_ || failed_) return;
  Str* storage = reinterpret_cast<Str*>(data_) - 1;
  storage->words = u32(words_for_bytes(u64(capacity_) << 2 * wide_)) + WORDS_OF<Str>, storage->tag = u32(Kind::Buffer);
  slots[1] = reference_to(vm_, storage, Kind::Buffer);
}

FN void TextBuilder::load(const Value* slots) {
  length_ = u32(slots[0].as_int()), wide_ = slots[2].as_bool();
  data_ = nullptr, capacity_ = 0, failed_ = false;
  if (slots[1].is_none()) return;
  Str* storage = own<Str>(vm_, slots[1]);
  data_ = storage->data();
  capacity_ = u32(smaller(u64(storage->words - WORDS_OF<Str>) * 8 >> 2 * wide_, u64(MAX_TEXT_LENGTH)));
}

FN void TextBuilder::put(const char* literal) { put(ascii_text(literal)); }

FN void TextBuilder::put_decimal(i64 number) {
  u8 digits[20];
  u32 first = sizeof digits;
  u64 rest = number < 0 ? -u64(number) : u64(number);
  NO_UNROLL
  do {
    digits[--first] = u8('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (number < 0) digits[--first] = '-';
  put(Text{digits + first, u32(sizeof digits) - first, 0});
}

FN Value TextBuilder::seal(Kind kind) {
  u64 bytes = u64(length_) << 2 * wide_, words = words_for_bytes(bytes);
  u64* contents = reinterpret_cast<u64*>(data_);
  if (bytes % 8) contents[words - 1] &= ~u64(0) >> (64 - bytes % 8 * 8);
  u64 held = words_for_bytes(u64(capacity_) << 2 * wide_);
  if (contents + held == vm_.heap + vm_.top) vm_.top -= u32(held - words);
  Str* str = reinterpret_cast<Str*>(data_) - 1;
  start_text(str, kind, words, length_, wide_);
  return reference_to(vm_, str, kind);
}

FN Value TextBuilder::finish() {
  if (failed_) return retry();
  return length_ > 1 ? seal(Kind::Str) : length_ ? make_character(vm_, text()[0]) : empty_str();
}

FN Value TextBuilder::finish_bytes() {
  if (failed_) return retry();
  return length_ == 0 || wide_ ? make_bytes(vm_, text()) : seal(Kind::Bytes);
}

}  // namespace snek
