// Python interpreters inside your own CUDA kernel, one for each thread. Link with libpysnek.a, which lies beside this.
//
//   FOLDER=$(python -c 'import pysnek; print(pysnek.get_include())')
//   nvcc -std=c++17 -arch=sm_90 -rdc=true -maxrregcount=64 -I$FOLDER mine.cu -L$FOLDER -lpysnek -o mine
//   python -c 'import pysnek, sys; sys.stdout.buffer.write(pysnek.embedding_image())' >python.image
//
// Threads use their interpreters independently: nothing here synchronizes them. docs/embedding.md has the rest.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#ifdef __CUDACC__
#define PYSNEK_DEVICE __device__
#define PYSNEK_ANYWHERE __host__ __device__
#else
#define PYSNEK_DEVICE
#define PYSNEK_ANYWHERE
#endif

namespace pysnek {

constexpr size_t STACK_BYTES = 5120;  // of a thread's stack, more than any call of this library takes
constexpr size_t SMALLEST_HEAP_BYTES = size_t(16) << 10, LARGEST_HEAP_BYTES = size_t(1) << 32;
constexpr int64_t DEFAULT_MAX_STEPS = 100000000;

// The bytes of pysnek.embedding_image(), in device memory. Any number of interpreters share it, and none changes it.
struct Image {
  const void* data;
  size_t size;
};

// Device memory for `count` interpreters, each with a heap of `heap_bytes`. It need not be cleared.
struct Memory {
  void* data;
  size_t count;
  size_t heap_bytes;

  // What is needed at `data`. A heap has two halves, and the frames of each 32 interpreters lie together.
  PYSNEK_ANYWHERE constexpr size_t size() const { return frames_size() + count * private_size(); }

  PYSNEK_ANYWHERE constexpr size_t frames_size() const { return (count + 31) / 32 * 32 * 8192; }
  PYSNEK_ANYWHERE constexpr size_t private_size() const { return 2 * (heap_bytes / 32 * 32) + 2560; }
};

// Other is any other object, or an int that needs more than 64 bits.
enum class Kind { Error, None, Bool, Int, Float, Str, Other };

// UTF-8, with a zero byte after it. It lasts until the interpreter's next run(), eval() or call().
struct Text {
  const char* data;
  size_t size;
};

struct Result {
  Kind kind;
  int64_t integer;    // of an Int or a Bool, else 0
  double real;        // of a Float, an Int or a Bool, else 0
  Text text;          // a Str itself, an error's message, or repr() of any other value
  Text error;         // the name of the exception's class; empty if there was none
  Text output;        // what was printed
  Text error_output;  // what was written to standard error
  int64_t steps;

  PYSNEK_ANYWHERE bool ok() const { return kind != Kind::Error; }
};

// An argument of call(), or a source. Numbers, bools, nullptr (None), C strings and Texts convert to it.
struct Argument {
  Kind kind;  // Other for an unsigned int
  union {
    int64_t integer;
    double real;
    Text text;
  };

  PYSNEK_DEVICE Argument() : kind(Kind::None), integer(0) {}
  PYSNEK_DEVICE Argument(decltype(nullptr)) : Argument() {}
  PYSNEK_DEVICE Argument(double number) : kind(Kind::Float), real(number) {}
  PYSNEK_DEVICE Argument(Text string) : kind(string.data ? Kind::Str : Kind::None), text(string) {}
  PYSNEK_DEVICE Argument(const char* string) : Argument(Text{string, 0}) {
    while (string && string[text.size]) text.size++;
  }
  template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0>
  PYSNEK_DEVICE Argument(T number)
      : kind(std::is_same<T, bool>::value ? Kind::Bool
             : std::is_signed<T>::value   ? Kind::Int
                                          : Kind::Other),
        integer(int64_t(number)) {}
};

// A handle, which is cheap to copy. The interpreter itself lies in the Memory, and needs no freeing.
class Interpreter {
 public:
  // Makes a new interpreter in place `index` of the memory. `random` starts from the seed and the index.
  static PYSNEK_DEVICE Interpreter create(Image image, Memory memory, size_t index, uint64_t seed = 0);

  // The one that create() made there, in this kernel or an earlier one.
  static PYSNEK_DEVICE Interpreter resume(Memory memory, size_t index);

  // Null, or why there is no interpreter. Then each Result is a SetupError with that message.
  PYSNEK_DEVICE const char* problem() const { return problem_; }

  // Runs statements, or evaluates an expression, in the interpreter's globals.
  PYSNEK_DEVICE Result run(Argument source) const;
  PYSNEK_DEVICE Result eval(Argument source) const;

  // Calls a global or a builtin. The name may have dots.
  PYSNEK_DEVICE Result call_with(Argument name, const Argument* arguments, size_t count) const;
  template <class... Arguments>
  PYSNEK_DEVICE Result call(Argument name, Arguments... arguments) const {
    const Argument converted[] = {Argument(arguments)..., Argument()};
    return call_with(name, converted, sizeof...(arguments));
  }

  int64_t max_steps = DEFAULT_MAX_STEPS;  // for each of those, through this handle

 private:
  PYSNEK_DEVICE Interpreter(void* record, const char* problem) : record_(record), problem_(problem) {}

  void* record_;
  const char* problem_;
};

}  // namespace pysnek
