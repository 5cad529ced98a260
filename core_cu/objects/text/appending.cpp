// Concatenation of a long Str and a shorter one, which gives a Prefix: see memory/layout.h.
#include "objects/errors.h"
#include "objects/text/strings.h"

namespace snek {

static FN Value new_append_buffer(Vm& vm, Text text, u64 capacity, bool wide) {
  u64 words = capacity > MAX_TEXT_LENGTH ? u64(1) << 60 : words_for_bytes(capacity << 2 * wide);
  AppendBuffer* buffer = NEED(allocate<AppendBuffer>(vm, Kind::Buffer, words));
  // Zero the spare room, so that old contents of the heap do not leak to whoever is sent the buffer.
  u64 filled = (u64(text.length) << 2 * wide) / 8;
  fill_words(tail_of<u64>(buffer) + filled, 0, words - filled);
  copy_characters(tail_of<u8>(buffer), wide, text);
  buffer->length = text.length, buffer->hashed_words = 0;
  buffer->hash_state = TextHasher().state, buffer->hashed_bits = 0;
  return reference_to(vm, buffer, Kind::Buffer);
}

// Only the words that were added are hashed, so that hashing a Prefix costs no more than making it did.
static FN u32 extend_hash(AppendBuffer* buffer, bool wide) {
  Text text = {tail_of<u8>(buffer), buffer->length, wide};
  TextHasher hasher = {buffer->hash_state, buffer->hashed_bits};
  u32 per_word = wide ? 2 : 8;
  NO_UNROLL
  for (u32 index = buffer->hashed_words; index < text.length / per_word; index++) hasher.add(words_of(text)[index]);
  buffer->hashed_words = text.length / per_word, buffer->hash_state = hasher.state, buffer->hashed_bits = hasher.bits;
  if (text.length % per_word) hasher.add(partial_word(text));
  return hasher.result(text.length);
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
  AppendBuffer* object = own<AppendBuffer>(vm, buffer);
  copy_characters(tail_of<u8>(object) + (u64(first.length) << 2 * wide), wide, second);
  result->length = object->length = u32(length), result->wide = wide, result->buffer = buffer;
  result->hash = extend_hash(object, wide);
  return reference_to(vm, result, Kind::Str);
}

}  // namespace snek
