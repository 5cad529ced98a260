// Concatenation of a long Str and a shorter one, which gives a Prefix: see memory/layout.h.
#include "objects/errors.h"
#include "objects/text/strings.h"

namespace snek {

static FN Value copy_into(Vm& vm, AppendBuffer* buffer, u32 start, bool wide, Text text) {
  return for_each_range(vm, text.length, 2 * CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
    copy_characters(tail_of<u8>(buffer) + (u64(start + first) << 2 * wide), wide, text.slice(first, stop));
  });
}

// The spare room is zeroed, so that old contents of the heap do not leak to whoever is sent the buffer.
static FN Value new_append_buffer(Vm& vm, Text text, u64 capacity, bool wide) {
  u64 words = capacity > MAX_TEXT_LENGTH ? u64(1) << 60 : words_for_bytes(capacity << 2 * wide);
  u64 filled = (u64(text.length) << 2 * wide) / 8;
  Value fresh = TRY(allocate_unset(vm, Kind::Buffer, WORDS_OF<AppendBuffer> - 1 + words));
  AppendBuffer* buffer = own<AppendBuffer>(vm, fresh);
  CHECK(fill_many(vm, tail_of<u64>(buffer) + filled, 0, u32(words - filled)));
  CHECK(copy_into(vm, buffer, 0, wide, text));
  buffer->length = text.length, buffer->hashed_words = 0;
  buffer->hash_state = TextHasher().state, buffer->hashed_bits = 0;
  return fresh;
}

// Only the words that were added are hashed, so that hashing a Prefix costs no more than making it did.
static FN Value extend_buffer(Vm& vm, AppendBuffer* buffer, Text added, bool wide) {
  CHECK(copy_into(vm, buffer, buffer->length, wide, added));
  Text text = {tail_of<u8>(buffer), buffer->length + added.length, wide};
  TextHasher hasher = {buffer->hash_state, buffer->hashed_bits};
  u32 per_word = wide ? 2 : 8;
  const u64* words = words_of(text) + buffer->hashed_words;
  auto add_words = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) hasher.add(words[index]);
  };
  CHECK(for_each_range(vm, text.length / per_word - buffer->hashed_words, 2, add_words, hasher.state, hasher.bits));
  buffer->length = text.length, buffer->hashed_words = text.length / per_word;
  buffer->hash_state = hasher.state, buffer->hashed_bits = hasher.bits;
  if (text.length % per_word) hasher.add(partial_word(text));
  return small_int(hasher.result(text.length));
}

FN Value append_to_str(Vm& vm, Value left, Value right) {
  Text first = text_of(vm, left), second = text_of(vm, right);
  if (!second.length) return left;
  const Prefix* known = view<Prefix>(vm, left);
  bool wide = first.wide | second.wide;
  bool extends =
      known->is_prefix() && wide == bool(first.wide) && view<AppendBuffer>(vm, known->buffer)->length == first.length;
  u64 length = u64(first.length) + second.length;
  CHECK(charge(vm, steps_to_join(extends ? second.length : length, wide, 2)));
  Value buffer = extends ? known->buffer : none();
  if (!extends || length << 2 * wide > u64(view<Object>(vm, buffer)->words - WORDS_OF<AppendBuffer>) * 8) {
    u64 grown = larger(length, smaller(length + length / 4, u64(MAX_TEXT_LENGTH)));
    buffer = TRY(new_append_buffer(vm, first, extends ? grown : length, wide));
  }
  Prefix* result = NEED(allocate<Prefix>(vm, Kind::Str));
  result->hash = u32(TRY(extend_buffer(vm, own<AppendBuffer>(vm, buffer), second, wide)).as_int());
  result->length = u32(length), result->wide = wide, result->buffer = buffer;
  return reference_to(vm, result, Kind::Str);
}

}  // namespace snek
