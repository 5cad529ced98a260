// Drives the embedding API from a list of commands, in every thread of a kernel or, built as C++, on the CPU.
//
//   embedded IMAGE HEAP_BYTES COMMAND...
//
// A command is a letter and a text: (r)un, (e)val, (c)all with one argument of each type, call with the last
// result's (t)ext, call with the (i)ndex, (s)et the step limit, or (n)ame a place. Each is a launch of its own. For the
// first and the last interpreter, it prints the fields of each Result, each ended by a byte 1.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <memory>
#include <pysnek.cuh>
#include <string>
#include <vector>

constexpr size_t COUNT = 35;

struct Test {
  pysnek::Image image;
  pysnek::Memory memory;
  pysnek::Result results[COUNT];
  const char* command;  // null to create the interpreters
  int64_t max_steps;
  size_t offset;  // of the place that a thread looks in
  char texts[COUNT][3][2048];
};

PYSNEK_DEVICE void keep(char (&copy)[2048], pysnek::Text text) {
  size_t size = text.size < sizeof copy ? text.size : sizeof copy - 1;
  memcpy(copy, text.data, size);
  copy[size] = text.data[text.size];
}

PYSNEK_DEVICE pysnek::Result obey(Test& test, size_t index) {
  if (!test.command) return pysnek::Interpreter::create(test.image, test.memory, index, 7).eval("None");
  auto python = pysnek::Interpreter::resume(test.memory, index + test.offset);
  python.max_steps = test.max_steps;
  const char* text = test.command + 1;
  switch (test.command[0]) {
    case 'r': return python.run(text);
    case 'e': return python.eval(text);
    case 't': return python.call(text, test.results[index].text);
    case 'i': return python.call(text, index);
    default: return python.call(text, -3, INT64_MIN, UINT64_MAX, 0.5f, 1e300, true, nullptr, "\xc3\xa9t\xc3\xa9");
  }
}

PYSNEK_DEVICE void step(Test& test, size_t index) {
  pysnek::Result& result = test.results[index] = obey(test, index);
  keep(test.texts[index][0], result.text), keep(test.texts[index][1], result.error);
  keep(test.texts[index][2], result.output);
}

#ifdef __CUDACC__
// Warps hold parts of several rows, and the threads take the interpreters backwards.
__global__ void step_all(Test* test) { step(*test, COUNT - 1 - (threadIdx.y * blockDim.x + threadIdx.x)); }

static void launch(Test& test) {
  step_all<<<1, dim3(5, COUNT / 5)>>>(&test);
  cudaError_t status = cudaGetLastError();
  if (status || (status = cudaDeviceSynchronize())) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

static void* allocate(size_t size) {
  void* memory = nullptr;
  cudaMallocManaged(&memory, size);
  return memory;
}
#else
static void launch(Test& test) {
  for (size_t index = 0; index < COUNT; index++) step(test, index);
}

static void* allocate(size_t size) {
  static std::vector<std::unique_ptr<void, void (*)(void*)>> owned;
  return owned.emplace_back(aligned_alloc(32, (size + 31) / 32 * 32), free).get();
}
#endif

static void* copy_of(const std::string& bytes) {
  return memcpy(allocate(bytes.size() + 1), bytes.c_str(), bytes.size() + 1);
}

static void report(Test& test) {
  launch(test);
  for (size_t index : {size_t(0), COUNT - 1}) {
    const pysnek::Result& result = test.results[index];
    printf("%d\1%lld\1%.17g\1%lld\1", int(result.kind), (long long)result.integer, result.real,
           (long long)result.steps);
    for (const char* text : test.texts[index]) printf("%s\1", text);
  }
}

int main(int count, char** arguments) {
  std::ifstream file(arguments[1], std::ios::binary);
  std::string image(std::istreambuf_iterator<char>(file), {});
  Test& test = *static_cast<Test*>(allocate(sizeof(Test)));
  test.image = {copy_of(image), image.size()}, test.memory = {nullptr, COUNT, size_t(atoll(arguments[2]))};
  test.memory.data = memset(allocate(test.memory.size()), 0xa5, test.memory.size());
  test.command = nullptr, test.max_steps = pysnek::DEFAULT_MAX_STEPS, test.offset = 0;
  report(test);
  for (int number = 3; number < count; number++) {
    const char* command = arguments[number];
    if (command[0] == 's') test.max_steps = atoll(command + 1);
    if (command[0] == 'n') test.offset = atoll(command + 1);
    if (command[0] != 's' && command[0] != 'n') test.command = static_cast<char*>(copy_of(command)), report(test);
  }
}
