// Reading and making strings: what every layer needs of Str, Bytes and ByteArray.
#pragma once

#include "memory/pausing/bulk.h"
#include "objects/hashing.h"
#include "objects/text/scanning.h"

namespace snek {

// A view of characters or bytes. It is valid only until the current native returns.
struct Text {
  const u8* data;
  u32 length;
  u32 wide;

  INLINE u32 operator[](u32 index) const { return wide ? reinterpret_cast<const u32*>(data)[index] : data[index]; }
  INLINE Text slice(u32 start, u32 stop) const { return {data + (u64(start) << 2 * wide), stop - start, wide}; }
};

// The Str must not be a Prefix.
INLINE Text text_of(const Str* str) { return {str->data(), str->length, str->wide}; }

// The text must be aligned to a word, as that of a whole object is.
INLINE const u64* words_of(Text text) { return reinterpret_cast<const u64*>(text.data); }

// The value must be a Str or Bytes.
INLINE Text text_of(const Vm& vm, Value value) {
  const Str* str = view<Str>(vm, value);
  Text text = text_of(str);
  if (UNLIKELY(str->is_prefix()))
    text.data = tail_of<const u8>(view<AppendBuffer>(vm, static_cast<const Prefix*>(str)->buffer));
  return text;
}

// The word that has the text's last bytes, padded with zeros; or 0 if they fill a whole one.
INLINE u64 partial_word(Text text) {
  u64 size = u64(text.length) << 2 * text.wide;
  return size % 8 ? words_of(text)[size / 8] & ~(~u64(0) << size % 8 * 8) : 0;
}

// The value may be a Str, Bytes or ByteArray.
INLINE Text any_text_of(const Vm& vm, Value value) {
  if (!value.is(Kind::ByteArray)) return text_of(vm, value);
  const ByteArray* array = read<ByteArray>(vm, value);
  const Buffer* storage = view<Buffer>(vm, array->storage);
  return {storage->data() + first_byte(array, storage), array->length, 0};
}

// The ByteArray must be one that writable() returned.
INLINE u8* writable_bytes(Vm& vm, ByteArray* array) {
  Buffer* storage = own<Buffer>(vm, array->storage);
  return storage->data() + first_byte(array, storage);
}

FN Text ascii_text(const char* literal);

// A Str or Bytes for the caller to fill, or null. Ask for a wide one only if a character will need it.
FN Str* allocate_text(Vm& vm, Kind kind, u64 length, bool wide);

// The same for a loop that can pause to fill. It returns the object or a failure.
FN Value allocate_text_once(Vm& vm, Kind kind, u64 length, bool wide);

// The destination must be wide if a character needs that.
FN void convert_characters(u8* destination, bool wide, Text text);
INLINE void copy_characters(u8* destination, bool wide, Text text) {
  if (UNLIKELY(wide != bool(text.wide))) return convert_characters(destination, wide, text);
  copy_bytes(destination, text.data, u64(text.length) << 2 * wide);
}

// These narrow the text where they can, and allocate nothing for the empty string or one narrow character.
FN Value make_str(Vm& vm, Text text);
FN Value make_character(Vm& vm, u32 character);
INLINE Value make_str(Vm& vm, const char* literal) { return make_str(vm, ascii_text(literal)); }
FN Value make_decimal(Vm& vm, i64 number);
FN Value make_bytes(Vm& vm, Text text);

// Returns the image's string that equals this Str, or the Str itself if there is none. Interned names compare faster.
FN Value intern(Vm& vm, Value str);

INLINE u32 content_words(const Str* str) { return u32(words_for_bytes(u64(str->length) << 2 * str->wide)); }

INLINE u32 hash_contents(const Str* str) {
  const u64* words = tail_of<const u64>(str);
  TextHasher hasher;
  NO_UNROLL
  for (u32 index = 0, count = content_words(str); index < count; index++) hasher.add(words[index]);
  return hasher.result(str->length);
}

INLINE bool contents_match(const Str* left, const Str* right) {
  if (left->length != right->length || left->wide != right->wide) return false;
  const u64 *ours = tail_of<const u64>(left), *theirs = tail_of<const u64>(right);
  u32 index = 0, count = content_words(left);
  NO_UNROLL
  while (index < count && ours[index] == theirs[index]) index++;
  return index == count;
}

// Out-of-line versions of the two functions above. None of the four accepts a Prefix.
FN u32 compute_hash(const Str* str);
FN bool same_contents(const Str* left, const Str* right);

FN bool same_text(const Vm& vm, Value left, Value right);

// Returns the hash of a Str or Bytes, and caches it. It is never 0.
INLINE u32 str_hash(Vm& vm, Value value) {
  u32 hash = view<Str>(vm, value)->hash;
  return LIKELY(hash) ? hash : own<Str>(vm, value)->hash = compute_hash(own<Str>(vm, value));
}

// Both values must be Strs.
INLINE bool str_equal(const Vm& vm, Value left, Value right) {
  if (left == right) return true;
  if (left.is_image() && right.is_image()) return false;
  return same_text(vm, left, right);
}

// Computes and caches the hash of a Str or Bytes that has none yet. Unlike str_hash(), it can pause.
FN Key hash_text(Vm& vm, Value value);

FN bool text_equals(Text text, const char* literal);

// Builds a Str or Bytes. Running out of memory is remembered and reported by finish(), so appending cannot fail.
class TextBuilder {
 public:
  INLINE explicit TextBuilder(Vm& vm) : vm_(vm) {}

  INLINE void put(u32 character) {
    if (LIKELY(length_ < capacity_ && !wide_ && character < 256)) {
      data_[length_++] = u8(character);
    } else if (!IS_GPU && length_ < capacity_ && wide_) {  // A GPU's code is better kept short.
      reinterpret_cast<u32*>(data_)[length_++] = character;
    } else {
      put_repeated(character, 1);
    }
  }
  FN void put(Text text);
  FN void put(const char* literal);
  FN void put_repeated(u32 character, u64 count);
  FN void put_decimal(i64 number);

  // Appends character_at(index) for each index below `count`. They must be narrow unless the builder is wide already.
  template <class CharacterAt>
  INLINE void put_each(u32 count, CharacterAt character_at) {
    if (!count || failed_ || !(count <= capacity_ - length_ || make_room(count, false))) return;
    if (!wide_) return append_narrow(count, character_at);
    u32* characters = reinterpret_cast<u32*>(data_) + length_;
    length_ += count;
    NO_UNROLL
    for (u32 index = 0; index < count; index++) characters[index] = character_at(index);
  }

  // The same for a text or a count of any size, in loops that can pause.
  INLINE Value put_long(Text text) {
    return LIKELY(text.length < FEW_ITEMS) ? (put(text), none()) : put_in_pieces(text);
  }
  INLINE Value put_many(u32 character, u64 count) {
    return LIKELY(count < FEW_ITEMS) ? (put_repeated(character, count), none()) : repeat_in_pieces(character, count);
  }

  FN Value reserve_once(u64 more, bool wide);  // `wide` promises a wide character
  INLINE void keep(Keeper& keeper) {
    if (keeper.action == Keeper::Advance) keeper.place[0] = small_int(length_);
    if (keeper.action == Keeper::Save) save(keeper.place);
    if (keeper.action == Keeper::Load) load(keeper.place);
    keeper.place += 3;
  }

  INLINE Text text() const { return {data_, length_, wide_}; }  // the text so far; the next put() invalidates it
  INLINE u32 length() const { return length_; }
  INLINE bool failed() const { return failed_; }  // if so, text() is incomplete

  // The builder cannot be used after either of these.
  FN Value finish();
  FN Value finish_bytes();

 private:
  template <class CharacterAt>
  INLINE void append_narrow(u32 count, CharacterAt character_at) {
    length_ += count;
    // An instruction that is replayed may have written the characters after these already.
    write_bytes(data_ + length_ - count, count, character_at, vm_.pacing.pace != Pace::Direct);
  }

  FN void save(Value* slots);
  FN void load(const Value* slots);
  FN Value put_in_pieces(Text text);
  FN Value repeat_in_pieces(u32 character, u64 count);
  FN void put_in_general(Text text);
  FN void repeat_in_general(u32 character, u64 count);
  INLINE bool try_make_room(u64 more);
  INLINE u64 words_to_grow(u64 more, bool wide) const;
  INLINE bool is_last() const;
  FN bool make_room(u64 more, bool wide);
  FN Value seal(Kind kind);

  Vm& vm_;
  u8* data_ = nullptr;
  u32 length_ = 0, capacity_ = 0;
  bool wide_ = false, failed_ = false;
};

}  // namespace snek
