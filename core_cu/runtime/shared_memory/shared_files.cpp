// The files that a group's interpreters share, in the backend's memory. patches/runtime/_files/shared.py makes a file
// system of them.
//
// A file is a name and a log of writes, newest first, so any number of lanes can write at once without a lock. Another
// lane may have written a word during the same slice, so every read bypasses the cache. A native here returns None when
// it must be called again: after the host has supplied more memory, or once a writer has finished linking its Write.
// Between slices, pysnek/_runtime/host/shared_files.py compacts the log by dropping overwritten and removed data.
#include "runtime/shared_memory/shared_files.h"

#include "objects/classes/native.h"
#include "runtime/job.h"

namespace snek {

INLINE FileStore& file_store(Vm& vm) { return reinterpret_cast<FileStore*>(vm.job->group.file_buckets)[-1]; }

INLINE void note_garbage(Vm& vm) {
  if (!atomic_read(&file_store(vm).has_garbage)) atomic_exchange(&file_store(vm).has_garbage, 1);
}

// Returns a new creation number, which distinguishes a file from earlier files of the same name.
INLINE u64 next_creation(Vm& vm) { return atomic_add(&file_store(vm).creations, 1) + 1; }

constexpr u64 LARGEST_FILE = u64(1) << 40;

static FN SharedFile* search(u64 first, u64 end, Text name) {
  for (u64 address = first; address != end;) {
    SharedFile* file = reinterpret_cast<SharedFile*>(address);
    bool same = atomic_read(&file->name_length) == name.length;
    NO_UNROLL
    for (u64 index = 0; same && index < words_for_bytes(name.length); index++)
      same = atomic_read(tail_of<u64>(file) + index) == words_of(name)[index];
    if (same) return file;
    address = atomic_read(&file->next);
  }
  return nullptr;
}

// Gives null if there is no such file, or no room to make it. If two lanes make the same file at once, the second finds
// the first one's.
static FN SharedFile* find_file(Vm& vm, Value bytes, bool makes) {
  Text name = text_of(vm, bytes);
  u64 mixed = str_hash(vm, bytes) * u64(0x9e3779b97f4a7c15) >> 32;
  u64* bucket = vm.job->group.file_buckets + (mixed & (vm.job->group.file_bucket_count - 1));
  SharedFile* fresh = nullptr;
  for (u64 first = atomic_read(bucket), searched = 0;;) {
    memory_fence();
    if (SharedFile* found = search(first, searched, name)) return found;
    if (!fresh && makes) {
      u64 words = words_for_bytes(name.length);
      fresh = reinterpret_cast<SharedFile*>(take_from(file_store(vm).arena, WORDS_OF<SharedFile> + words));
      if (fresh) *fresh = {0, name.length, 0, 0}, copy_words(fresh + 1, name.data, words);
    }
    if (!fresh) return nullptr;
    fresh->next = searched = first;
    memory_fence();
    first = atomic_compare_exchange(bucket, searched, reinterpret_cast<u64>(fresh));
    if (first == searched) return fresh;
  }
}

static FN Value check_name(Vm& vm, Value name) {
  if (!vm.job || !vm.job->group.file_buckets || !name.is(Kind::Bytes)) return defer();
  return charge(vm, text_of(vm, name).length / 8);
}

// shared_exists(name) returns the file's creation number. shared_exists(name, truth) also creates or removes the file.
static FN Value shared_exists(Vm& vm, Args args) {
  CHECK(check_name(vm, args[0]));
  bool wanted = args.get(1, none()) == boolean(true);
  SharedFile* file = find_file(vm, args[0], wanted);
  if (!file) return wanted ? none() : small_int(0);
  u64 creation = atomic_read(&file->creation);
  if (args.count == 1 || bool(creation) == wanted) return small_int(i64(creation));
  if (wanted) return small_int(i64(atomic_compare_exchange(&file->creation, u64(0), next_creation(vm))));
  // Change the creation number first, so that open handles see the removal before the contents vanish. Reset it to 0
  // last, so that a file which another lane creates next starts empty.
  if (atomic_compare_exchange(&file->creation, creation, next_creation(vm)) == 0) return small_int(0);
  memory_fence();
  atomic_exchange(&file->last_write, 0);
  memory_fence();
  note_garbage(vm);
  return small_int(i64(atomic_exchange(&file->creation, 0)));
}

// Makes a Write that is not yet linked to a file. Gives null if there is no room.
static FN Write* new_write(Vm& vm, Write fields, Text data) {
  u64 words = words_for_bytes(data.length);
  Write* write = reinterpret_cast<Write*>(take_from(file_store(vm).arena, WORDS_OF<Write> + words));
  if (write) *write = fields, copy_words(write + 1, data.data, words);
  memory_fence();
  return write;
}

// shared_replace(name, data) atomically replaces a file with a new one, and returns its creation number.
static FN Value shared_replace(Vm& vm, Args args) {
  CHECK(check_name(vm, args[0]));
  if (!args[1].is(Kind::Bytes)) return defer();
  Text data = text_of(vm, args[1]);
  CHECK(charge(vm, words_for_bytes(data.length)));
  SharedFile* file = find_file(vm, args[0], true);
  Write* write = file ? new_write(vm, {0, 0, data.length}, data) : nullptr;
  if (!write) return none();
  u64 creation = next_creation(vm);
  atomic_exchange(&file->creation, creation);
  memory_fence();
  atomic_exchange(&file->last_write, reinterpret_cast<u64>(write));
  note_garbage(vm);
  return small_int(i64(creation));
}

// Whether a write at this offset begins where the last one ended, and so overwrites nothing.
static FN bool continues(const Write* last, u64 offset) {
  if (!last || offset == APPENDS) return true;
  u64 start = atomic_read(&last->offset), length = atomic_read(&last->length);
  return start != APPENDS && length != TRUNCATES && start + length == offset;
}

// shared_write(name, offset, data). An offset of -1 appends, and None for the data makes the offset the file's size.
static FN Value shared_write(Vm& vm, Args args) {
  CHECK(check_name(vm, args[0]));
  bool truncates = args[2].is_none();
  if (!args[1].is_int() || args[1].as_int() < (truncates ? 0 : -1) || !(truncates || args[2].is(Kind::Bytes)))
    return defer();
  if (args[1].as_int() > i64(LARGEST_FILE)) return raise_error(vm, Type::OverflowError, "the file would be too large");
  Text data = truncates ? Text{nullptr, 0, 0} : text_of(vm, args[2]);
  u64 words = words_for_bytes(data.length), offset = u64(args[1].as_int());
  CHECK(charge(vm, words));
  SharedFile* file = find_file(vm, args[0], true);
  if (file && truncates && offset == 0) {
    if (atomic_exchange(&file->last_write, 0)) note_garbage(vm);
    return boolean(true);
  }
  Write* write = file ? new_write(vm, {UNLINKED, offset, truncates ? TRUNCATES : data.length}, data) : nullptr;
  if (!write) return none();
  u64 earlier = atomic_exchange(&file->last_write, reinterpret_cast<u64>(write));
  atomic_exchange(&write->earlier, earlier);
  memory_fence();
  if (truncates || !continues(reinterpret_cast<const Write*>(earlier), offset)) note_garbage(vm);
  return boolean(true);
}

static FN void copy_shared(u8* to, const u64* words, u64 first, u64 count) {
  u64 word = 0;
  NO_UNROLL
  for (u64 index = first; index < first + count; index++) {
    if (index == first || index % 8 == 0) word = atomic_read(words + index / 8);
    *to++ = u8(word >> index % 8 * 8);
  }
}

// Applies the writes, oldest first, to the part of the file from `start` to `end`. Gives the file's size.
static FN u64 replay(ScratchStack<u64>& writes, u8* part, u64 start, u64 end) {
  u64 size = 0;
  NO_UNROLL
  for (u32 index = writes.count; index--;) {
    const Write* write = reinterpret_cast<const Write*>(writes[index]);
    u64 offset = atomic_read(&write->offset), length = atomic_read(&write->length);
    if (length == TRUNCATES) {
      for (u64 place = larger(offset, start); place < smaller(size, end); place++) part[place - start] = 0;
      size = offset;
      continue;
    }
    if (offset == APPENDS) offset = size;
    u64 low = larger(offset, start), high = smaller(offset + length, end);
    if (low < high) copy_shared(part + (low - start), tail_of<const u64>(write), low - offset, high - low);
    size = larger(size, offset + length);
  }
  return size;
}

// shared_read(name, start, count) returns up to `count` bytes, and shared_read(name) returns the file's size.
static FN Value shared_read(Vm& vm, Args args) {
  CHECK(check_name(vm, args[0]));
  SharedFile* file = find_file(vm, args[0], false);
  ScratchStack<u64> writes;
  u64 address = file ? atomic_read(&file->last_write) : 0;
  for (; address > UNLINKED; address = atomic_read(&reinterpret_cast<const Write*>(address)->earlier)) {
    CHECK(charge(vm, 1));
    CHECK(writes.push(vm, address));
  }
  if (address == UNLINKED) return none();
  memory_fence();
  u64 size = replay(writes, nullptr, 0, 0);
  if (args.count == 1) return small_int(i64(size));
  if (args.count != 3 || !args[1].is_int() || !args[2].is_int()) return defer();
  u64 start = smaller(u64(args[1].as_int()), size), count = smaller(u64(args[2].as_int()), size - start);
  CHECK(charge(vm, count / 8));
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, count, false));
  fill_words(bytes->data(), 0, words_for_bytes(count));
  replay(writes, bytes->data(), start, start + count);
  return reference_to(vm, bytes, Kind::Bytes);
}

static FN Value has_shared_files(Vm& vm, Args) { return boolean(vm.job && vm.job->group.file_buckets); }

NATIVE_TABLE(shared_files, {"shared_replace", shared_replace, 2, 2}, {"shared_exists", shared_exists, 1, 2},
             {"shared_write", shared_write, 3, 3}, {"shared_read", shared_read, 1, 3},
             {"has_shared_files", has_shared_files, 0, 0});

}  // namespace snek
