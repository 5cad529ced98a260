// Packs a batch's inputs. Each is built in an empty heap, so that a task takes it by copying the words.
//
// Several threads pack builtin data at once (see host_layout.h). The calling thread then packs what they had to leave.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>

#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/encoder.h"
#include "ports/cpython/inputs/host_layout.h"
#include "ports/cpython/thread_pool.h"

namespace snek {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// What the packers of one call share.
struct Packing {
  const u64* image;
  PyObject *inputs, *known, *classes;
  CommonParts common;
  Py_ssize_t first;
  PackedInput* rows;  // of the inputs from `first` on
  SeenInput* seen;
  u64 seen_count;
  u64* words;
  u64 capacity;
  std::atomic<u64> word_count;  // it may pass the capacity

  SeenInput& seen_entry(PyObject* object) const {
    return seen[(reinterpret_cast<uintptr_t>(object) * 0x9e3779b97f4a7c15 >> 32) * seen_count >> 32];
  }
};

// Packs inputs into a buffer that stays in the processor's cache, and appends that to the call's words when it fills.
class alignas(64) Packer {
 public:
  Packer(Packing& packing, bool is_concurrent)
      : packing_(packing),
        encoder_(packing.known, packing.classes, packing.common, is_concurrent),
        is_concurrent_(is_concurrent) {
    vm_.image = packing.image;
  }

  // If it cannot pack the input, it adds the number to `left`. On the calling thread an exception may then be set.
  void pack(u64 number) {
    PyObject* object = PyList_GetItem(packing_.inputs, packing_.first + number);
    PackedInput& row = packing_.rows[number];
    // An input that may be given many times is packed once. Only the calling thread can ensure that, so it gets the
    // large ones.
    bool may_repeat = Py_REFCNT(object) > (is_concurrent_ ? 2 : 1) && packing_.seen_count;
    if (may_repeat && packing_.seen_entry(object).object == object)
      return void(row = packing_.seen_entry(object).packed);
    Value value = encode(number, may_repeat && is_concurrent_ ? LARGEST_REPEATED_WORDS : LARGEST_HEAP_WORDS);
    if (value.failed()) return row = {none(), 0, 0}, left.push_back(number);
    row = {value, vm_.top ? used_ : 0, vm_.top};
    if (!vm_.top) return;
    buffered_.push_back(number), used_ += vm_.top;
    if (may_repeat) repeated_.emplace_back(object, number);
    if (used_ > BUFFER_WORDS / 2) flush();
  }

  void flush() {
    if (!used_) return;
    u64 first = packing_.word_count.fetch_add(used_), count = std::exchange(used_, 0);
    for (u64 number : buffered_) packing_.rows[number].first_word += first;
    buffered_.clear();
    if (first + count <= packing_.capacity) {
      memcpy(packing_.words + first, buffer_.get(), 8 * count);
    } else {
      overflow_.push_back({std::move(buffer_), first, count}), size_ = 0;
    }
    if (!is_concurrent_) record_repeated();
  }

  // Call it after flush(), while no other packer runs.
  void record_repeated() {
    for (auto [object, number] : repeated_) packing_.seen_entry(object) = {object, packing_.rows[number]};
    repeated_.clear();
  }

  // Call it once the words have room for all that was packed.
  void write_overflow() {
    for (const Overflow& piece : overflow_) memcpy(packing_.words + piece.first, piece.words.get(), 8 * piece.count);
  }

  std::vector<u64> left;

 private:
  struct Overflow {
    std::unique_ptr<u64[]> words;
    u64 first, count;
  };
  // The serial numbers of input objects start far above those that the task itself will assign.
  static constexpr u32 FIRST_SERIAL = 3u << 24;
  static constexpr u64 BUFFER_WORDS = 1 << 13, LARGEST_REPEATED_WORDS = 64;

  // Python code may run during an attempt and change the list, so each attempt fetches the input anew.
  Value encode(u64 number, u64 max_words) {
    for (u64 size = larger(size_, BUFFER_WORDS);;) {
      if (size > size_) buffer_.reset(), size_ = 0, buffer_.reset(new u64[size]), size_ = size;
      u64 room = smaller(size_ - used_, max_words);
      vm_.initial_heap = buffer_.get() + used_, vm_.initial_heap_words = u32(room);
      reset_interpreter(vm_, {UNLIMITED_STEPS, LARGEST_HEAP_WORDS});
      vm_.next_serial = FIRST_SERIAL;
      PyObject* object = PyList_GetItem(packing_.inputs, packing_.first + number);
      Value value = object ? encoder_.encode(vm_, object) : error();
      if (value != retry()) return value;
      if (room == max_words) return is_concurrent_ ? defer() : (PyErr_NoMemory(), error());
      size = smaller(larger(4 * size, 2 * (vm_.top + vm_.wanted)), u64(LARGEST_HEAP_WORDS));
      flush();
    }
  }

  Packing& packing_;
  Vm vm_ = {};
  Encoder encoder_;
  bool is_concurrent_;
  std::unique_ptr<u64[]> buffer_;
  u64 size_ = 0, used_ = 0;
  std::vector<u64> buffered_;  // the inputs in the buffer, whose rows still count from its start
  std::vector<std::pair<PyObject*, u64>> repeated_;
  std::vector<Overflow> overflow_;
};

class PackingTeam {
 public:
  PackingTeam(Packing& packing, u64 count) : packing_(packing), count_(count), caller_(packing, false) {}

  // Packs at least one more input, and more until the deadline. False, with an exception set, if it fails.
  bool pack_until(Clock::time_point deadline) {
    // The first inputs show how long the others will take, and so how many threads are worth waking.
    constexpr auto TRIAL = 20us, LEAST_FOR_A_THREAD = 150us;
    u64 first = done;
    Clock::time_point start = Clock::now(), now = start;
    for (; done < count_ && now - start < TRIAL; now = Clock::now()) {
      if (!pack_here(smaller(done + (done - first) / 2 + 1, count_))) return false;
    }
    u64 piece = larger(u64((done - first) * TRIAL / (now - start + 1ns)), u64(1));
    bool may_share = is_layout_known() && packing_.seen_count;  // or else the words must be in the order of the inputs
    u64 threads = may_share ? (count_ - done) / piece * TRIAL / LEAST_FOR_A_THREAD : 0;
    if (threads > 1 && (threads = smaller(threads, u64(usable_threads()))) > 1)
      return pack_together(threads, piece, deadline);
    while (done < count_ && Clock::now() < deadline) {
      if (!pack_here(smaller(done + piece, count_))) return false;
    }
    return true;
  }

  void flush() { caller_.flush(); }
  void write_overflow() {
    caller_.write_overflow();
    parallel_for(helpers_.size(), 1, [&](u64 first, u64 end) {
      for (u64 number = first; number < end; number++) helpers_[number].write_overflow();
    });
  }
  const std::vector<u64>& foreign() const { return caller_.left; }

  u64 done = 0;

 private:
  // Python code may have run since the last time, in a signal handler or a finalizer.
  bool has_inputs() const {
    return packing_.first + Py_ssize_t(count_) <= PyList_Size(packing_.inputs) ||
           PyErr_Format(PyExc_RuntimeError, "the inputs changed size");
  }

  void pack_with_lookahead(Packer& packer, u64 number) {
    constexpr u64 LOOK_AHEAD = 8;
    if (number + LOOK_AHEAD < count_) {
      auto* later = reinterpret_cast<char*>(PyList_GetItem(packing_.inputs, packing_.first + number + LOOK_AHEAD));
      __builtin_prefetch(later), __builtin_prefetch(later + 64);
    }
    packer.pack(number);
  }

  bool pack_one_here(u64 number) {
    size_t failures = caller_.left.size();
    return has_inputs() && (pack_with_lookahead(caller_, number), caller_.left.size() == failures || !PyErr_Occurred());
  }

  bool pack_here(u64 end) {
    while (done < end) {
      if (!pack_one_here(done++)) return false;
    }
    return true;
  }

  bool pack_together(u64 threads, u64 piece, Clock::time_point deadline) {
    if (!has_inputs()) return false;
    caller_.flush();
    while (helpers_.size() < threads) helpers_.emplace_back(packing_, true);
    // What the helpers leave takes the calling thread longer than it took them, so they stop if there is much of it.
    constexpr u64 MAX_PIECES_LEFT = 100;
    std::atomic<u64> next = done, left_count = 0;
    std::atomic<bool> has_memory = true;
    auto work = [&](u32 part) {
      Packer& packer = helpers_[part];
      try {
        for (u64 first; Clock::now() < deadline && left_count < MAX_PIECES_LEFT * piece &&
                        (first = next.fetch_add(piece)) < count_;) {
          size_t left_before = packer.left.size();
          for (u64 number = first; number < smaller(first + piece, count_); number++)
            pack_with_lookahead(packer, number);
          left_count += packer.left.size() - left_before;
        }
        packer.flush();
      } catch (const std::exception&) {
        has_memory = false;
      }
    };
    ParallelWork(u32(threads), true, work).help();
    if (!has_memory) return PyErr_NoMemory();
    done = smaller(next.load(), count_);
    std::vector<u64> left;
    for (Packer& helper : helpers_) {
      helper.record_repeated();
      left.insert(left.end(), helper.left.begin(), helper.left.end()), helper.left.clear();
    }
    std::sort(left.begin(), left.end());
    return std::all_of(left.begin(), left.end(), [&](u64 number) { return pack_one_here(number); });
  }

  Packing& packing_;
  const u64 count_;
  Packer caller_;
  std::deque<Packer> helpers_;
};

// Asks Python for an array that has room for the words of so many inputs.
Reference make_room(Packing& packing, PyObject* room, u64 inputs) {
  using Count = unsigned long long;
  Reference array(call_method(room, "__call__", "KK", Count(packing.word_count), Count(inputs)));
  BufferView view;
  if (!array || PyObject_GetBuffer(array.get(), &view, PyBUF_WRITABLE) < 0) return Reference();
  if (view.size() < packing.word_count) return Reference(PyErr_Format(PyExc_ValueError, "the array is too short"));
  packing.words = static_cast<u64*>(view.buf), packing.capacity = view.size();
  return array;
}

}  // namespace

PyObject* encode_inputs(PyObject*, PyObject* args) {
  constexpr auto BETWEEN_SIGNALS = 20ms;
  PyObject *capsule, *inputs, *known, *classes, *room;
  Py_ssize_t first = 0;
  unsigned long long first_word = 0;
  double seconds = 1e9;
  BufferView common, rows, seen;
  if (!PyArg_ParseTuple(args, "OO!O!O!y*w*O|nKw*d", &capsule, &PyList_Type, &inputs, &PyDict_Type, &known, &PyDict_Type,
                        &classes, &common, &rows, &room, &first, &first_word, &seen, &seconds))
    return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  Packing packing = {(*image)->data(),
                     inputs,
                     known,
                     classes,
                     CommonParts(common),
                     first,
                     static_cast<PackedInput*>(rows.buf),
                     static_cast<SeenInput*>(seen.buf),
                     seen.len / sizeof(SeenInput),
                     nullptr,
                     0,
                     first_word};
  Reference words = make_room(packing, room, 0);
  if (!words) return nullptr;
  u64 count = rows.len / sizeof(PackedInput);
  PackingTeam team(packing, count);
  Clock::time_point now = Clock::now(), deadline = now + std::chrono::nanoseconds(i64(seconds * 1e9));
  do {
    if (PyErr_CheckSignals() < 0 || !team.pack_until(std::min(deadline, now + BETWEEN_SIGNALS))) return nullptr;
  } while (team.done < count && (now = Clock::now()) < deadline);
  team.flush();
  if (packing.word_count > packing.capacity) {
    if (!(words = make_room(packing, room, team.done))) return nullptr;
    team.write_overflow();
  }
  Reference foreign(PyList_New(0));
  for (u64 number : team.foreign()) {
    Reference position(foreign ? PyLong_FromSsize_t(first + number) : nullptr);
    if (!position || PyList_Append(foreign.get(), position.get()) < 0) return nullptr;
  }
  return Py_BuildValue("nOnO", Py_ssize_t(team.done), words.get(), Py_ssize_t(packing.word_count), foreign.get());
}

}  // namespace snek
