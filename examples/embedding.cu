// Python in a kernel of your own: each thread makes an interpreter, defines a function, and calls it from a C++ loop.
// docs/embedding.md has the commands that build it and write the image.
//
//   embedding python.image
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <pysnek.cuh>
#include <string>

constexpr int THREADS = 1000, BLOCK = 128, CALLS = 4;

__device__ const char SOURCE[] = R"(
def collatz(n):
    if n < 1:
        raise ValueError(f"{n} is not positive")
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps
)";

__global__ void count_steps(pysnek::Image image, pysnek::Memory memory, long long* totals) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= THREADS) return;
  auto python = pysnek::Interpreter::create(image, memory, index);
  pysnek::Result result = python.run(SOURCE);
  totals[index] = 0;
  for (int call = 0; call < CALLS && result.ok(); call++) {
    result = python.call("collatz", index * CALLS + call + 1);
    totals[index] += result.integer;
  }
  if (!result.ok() && index == 0) printf("%s: %s\n", result.error.data, result.text.data);
}

// The interpreters are still there in a later kernel.
__global__ void look_inside(pysnek::Memory memory) {
  auto python = pysnek::Interpreter::resume(memory, THREADS - 1);
  printf("%s\n", python.eval("[collatz(n) for n in (6, 7, 27)]").text.data);
  printf("%s", python.run("import math; print(f'{math.pi:.4f}')").output.data);
  pysnek::Result result = python.call("collatz", -1);
  printf("%s: %s\n", result.error.data, result.text.data);
  python.max_steps = 10000;
  printf("%s\n", python.run("while True: pass").error.data);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

static long long collatz_total(int last) {
  long long steps = 0;
  for (int start = 1; start <= last; start++) {
    for (long long n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
  }
  return steps;
}

int main(int count, char** arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "", std::ios::binary);
  if (!file) return fprintf(stderr, "usage: embedding IMAGE, a file with the bytes of pysnek.embedding_image()\n"), 2;
  std::string bytes(std::istreambuf_iterator<char>(file), {});

  check(cudaDeviceSetLimit(cudaLimitStackSize, pysnek::STACK_BYTES));
  void* image;
  check(cudaMalloc(&image, bytes.size()));
  check(cudaMemcpy(image, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  pysnek::Memory memory = {nullptr, THREADS, 64 << 10};
  check(cudaMalloc(&memory.data, memory.size()));
  long long *totals, copied[THREADS];
  check(cudaMalloc(&totals, sizeof copied));

  count_steps<<<(THREADS + BLOCK - 1) / BLOCK, BLOCK>>>({image, bytes.size()}, memory, totals);
  check(cudaGetLastError());
  look_inside<<<1, 1>>>(memory);
  check(cudaGetLastError());
  check(cudaMemcpy(copied, totals, sizeof copied, cudaMemcpyDeviceToHost));

  long long total = 0;
  for (long long steps : copied) total += steps;
  bool agrees = total == collatz_total(THREADS * CALLS);
  printf("%d interpreters counted %lld steps, and C++ %s\n", THREADS, total, agrees ? "agrees" : "disagrees");
  return !agrees;
}
