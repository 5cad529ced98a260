// Runs a script on the core alone, without Python: for sanitizers, stress tests and debuggers.
//
//   run_script [FLAG]... PATCHES SCRIPT [FOLDER TO IMPORT FROM]...
//
//   --disassemble  lists the script's instructions in place of running it
//   --generic      uses no fast forms, and checks the roles in opcodes.def: each instruction may write only the
//                  registers that it defines, and temporaries that are not live are overwritten
//   --lose-root    in the stress build, hides one root from the collector, to show that the stress build notices
//   --migrate      pauses the script after every instruction, and resumes it at another address
//   --pause        lets every loop that can pause do so after each iteration, and often collects garbage there
//   --stretches    pauses as often as a GPU does. Before each line of output, it prints how often an instruction has
//                  paused since the line before, and the longest time without a chance to suspend, in microseconds
//   --steps        prints the count of steps last
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bytecode/disassembler.h"
#include "bytecode/liveness.h"
#include "image/boot.h"
#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"

using namespace snek;

constexpr u32 INITIAL_HEAP_WORDS = 4096;

static bool read_file(const std::string& path, std::string& text) {
  std::ifstream file(path, std::ios::binary);
  text.assign(std::istreambuf_iterator<char>(file), {});
  return bool(file);
}

static Value from_utf8(Vm& vm, const std::string& bytes) {
  TextBuilder out(vm);
  for (size_t index = 0; index < bytes.size();) {
    u32 character = u8(bytes[index++]);
    int more = (character >= 0xc0) + (character >= 0xe0) + (character >= 0xf0);
    if (more) character &= 0x3f >> more;
    for (; more && index < bytes.size(); more--) character = character << 6 | (bytes[index++] & 63);
    out.put(character);
  }
  return out.finish();
}

// Answers load_module() of the prelude: (source, filename, is_package) or None.
static Value find_module(Vm& vm, const std::vector<std::string>& folders) {
  if (!vm.result.is(Kind::Str)) return none();
  std::string relative = to_utf8(text_of(vm, vm.result)), source;
  for (char& character : relative) character = character == '.' ? '/' : character;
  for (const std::string& folder : folders) {
    for (bool is_package : {true, false}) {
      std::string path = folder + "/" + relative + (is_package ? "/__init__.py" : ".py");
      if (!read_file(path, source)) continue;
      Value found[] = {TRY(from_utf8(vm, source)), TRY(from_utf8(vm, path)), boolean(is_package)};
      return make_tuple(vm, found, 3);
    }
  }
  return none();
}

// Moves a paused interpreter to a new initial heap and window, and frees the old ones.
struct Mover {
  std::unique_ptr<u64[]> initial_heap, window;

  void operator()(Vm& vm) {
    size_t heap_words = 2 * half_block_words(INITIAL_HEAP_WORDS);
    if (park_frames(vm).failed()) return request_collection(vm);
    std::unique_ptr<u64[]> new_heap(new u64[heap_words]), new_window(new u64[WINDOW_WORDS]);
    if (vm.size_class == 0) {
      memcpy(new_heap.get(), vm.heap, vm.top * sizeof(u64));
      vm.heap = vm.block_base = new_heap.get();
    }
    vm.initial_heap = new_heap.get(), vm.window = reinterpret_cast<Value*>(new_window.get());
    initial_heap = std::move(new_heap), window = std::move(new_window);
    unpark_frames(vm);
  }
};

// Compares the running frame's registers before and after each instruction that stays in it.
struct RoleChecker {
  const Instruction* pc = nullptr;
  Value* frame;
  const u64* heap;
  i32 calls_left;
  std::vector<Value> registers;
  std::unordered_map<const Instruction*, std::vector<u32>> dead;

  void check(const Vm& vm) const {
    Instruction instruction = *pc;
    bool jumped = jumps(instruction.op()) && vm.pc == pc + 1 + instruction.jump();
    if (!jumped && (vm.pc != pc + 1 || is_terminator(instruction.op()))) return;
    for (u32 index = 0; index < registers.size(); index++) {
      if (at(frame, i32(index)) == registers[index] || defines(instruction, index, jumped)) continue;
      if (clobbers(instruction, index)) continue;
      std::cerr << name_of(instruction.op()) << " wrote register " << index << ", which its roles do not define\n";
      exit(3);
    }
  }

  void overwrite_dead_temporaries(Vm& vm) {
    const Code* code = code_of(vm, vm.frame);
    if (!function_of(vm, vm.frame)->code.is_image()) return;
    auto [known, is_new] = dead.try_emplace(vm.pc);
    std::vector<u64> scratch(is_new ? liveness_scratch_words(code) : 0);
    for (u32 index = tuple_items(vm, code->local_names).length; is_new && index < code->frame_size; index++) {
      if (!is_live(vm, {code, u32(vm.pc - instructions_of(code)), true}, index, scratch.data()))
        known->second.push_back(index);
    }
    for (u32 index : known->second) at(vm.frame, i32(index)) = ellipsis();
  }

  void operator()(Vm& vm) {
    if (pc && vm.frame == frame && vm.heap == heap && vm.calls_left == calls_left && !is_handler(vm)) check(vm);
    overwrite_dead_temporaries(vm);
    pc = vm.pc, frame = vm.frame, heap = vm.heap, calls_left = vm.calls_left;
    registers.assign(vm.frame, registers_top(vm));
  }

  static bool is_handler(const Vm& vm) {
    const Code* code = code_of(vm, vm.frame);
    for (Handler handler : handlers_of(view<Str>(vm, code->handlers))) {
      if (instructions_of(code) + handler.target == vm.pc) return true;
    }
    return false;
  }
};

// Collects while an instruction is paused, for as long as that takes no more than a share of the time.
struct PauseCollector {
  Vm& vm;
  i64 words_allowed = 0;

  bool operator()() {
    if (vm.checkpoints.is_none() || vm.status != Status::Running) return false;
    words_allowed += 512;
    // An optional collection makes the VM forget that the instruction has run out of memory before.
    if (words_allowed > vm.live && vm.steps_at_collection != vm.steps())
      words_allowed -= vm.live, request_optional_collection(vm);
    return false;
  }
};

// Measures the stretches between the moments at which a lane could be suspended.
struct StretchMeter {
  const Vm& vm;
  u64 last = nanoseconds(CLOCK_THREAD_CPUTIME_ID), longest = 0, count = 0, lines = 0;

  bool operator()() {
    longest = std::max(longest, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - last);
    count += vm.status == Status::Running && !vm.checkpoints.is_none() && vm.fuel < 0;
    for (; vm.status != Status::Collecting && !vm.output.is_none() && lines < list_items(vm, vm.output).length;
         lines++) {
      std::cout << count << " " << longest / 1000 << " " << to_utf8(text_of(vm, list_items(vm, vm.output)[u32(lines)]));
      longest = count = 0;
    }
    last = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    return false;
  }
};

static void list_code(Vm& vm, Value outermost) {
  std::vector<Value> codes = {outermost};
  auto describe = [&](Value constant) {
    if (constant.is(Kind::Code)) codes.push_back(constant), constant = view<Code>(vm, constant)->qualname;
    TextBuilder out(vm);
    return write_repr(vm, out, constant).failed() || out.failed() ? "..." : to_utf8(out.text());
  };
  for (size_t number = 0; number < codes.size(); number++) {
    const Code* code = view<Code>(vm, codes[number]);
    std::cout << to_utf8(text_of(vm, code->qualname)) << ":\n";
    for (u32 index = 0; index < code->instruction_count; index++)
      std::cout << "  " << index << " " << disassemble(code, index, describe) << "\n";
  }
}

static int report(Vm& vm) {
  if (!vm.output.is_none()) {
    for (Value piece : list_items(vm, vm.output)) {
      bool is_error = piece.is(Kind::Tuple);
      (is_error ? std::cerr : std::cout) << to_utf8(text_of(vm, is_error ? tuple_items(vm, piece)[0] : piece));
    }
  }
  if (vm.status == Status::Returned) return 0;
  std::cout.flush();
  std::cerr << describe_error(vm);
  return 1;
}

// No module is in two of these folders, so their order does not matter.
static std::vector<std::string> module_folders(const std::string& patches) {
  std::vector<std::string> folders;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(patches, ignored)) {
    if (entry.is_directory() && entry.path().filename() != "prelude") folders.push_back(entry.path());
  }
  return folders;
}

static std::shared_ptr<Image> boot_from(const std::string& patches) {
  std::vector<SourceFile> prelude;
  std::string order, problem;
  read_file(patches + "/prelude/order.txt", order);
  std::istringstream names(order);
  for (SourceFile file; names >> file.name; prelude.push_back(file))
    read_file(patches + "/prelude/" + file.name, file.text);
  std::shared_ptr<Image> image = boot(prelude, problem);
  if (!image) std::cerr << problem;
  return image;
}

int main(int count, char** words) {
  std::vector<std::string> arguments(words + 1, words + count);
  auto take_flag = [&](const char* flag) {
    auto found = std::find(arguments.begin(), arguments.end(), flag);
    bool given = found != arguments.end();
    if (given) arguments.erase(found);
    return given;
  };
  bool migrates = take_flag("--migrate"), is_generic = take_flag("--generic"), counts = take_flag("--steps");
  bool disassembles = take_flag("--disassemble"), pauses = take_flag("--pause"), measures = take_flag("--stretches");
  [[maybe_unused]] bool loses_root = take_flag("--lose-root");
  std::string source;
  if (arguments.size() < 2 || !read_file(arguments[1], source)) {
    std::cerr << "usage: run_script [FLAG]... PATCHES SCRIPT [FOLDER TO IMPORT FROM]...\n";
    return 2;
  }
  std::string script = arguments[1];
  std::vector<std::string> folders = module_folders(arguments[0]);
  folders.insert(folders.end(), arguments.begin() + 2, arguments.end());
  auto answer = [&](Vm& vm) { return find_module(vm, folders); };
  std::shared_ptr<Image> image = boot_from(arguments[0]);
  if (!image) return 2;

  Session setup(image);
  setup.answer = answer;
  setup.vm.traces_prelude = true;
  Value pair = setup.retrying(
      [&] { return make_pair(setup.vm, TRY(from_utf8(setup.vm, source)), TRY(from_utf8(setup.vm, script))); });
  setup.call(setup.runtime_function("prepare_script"), tuple_items(setup.vm, pair)[0], tuple_items(setup.vm, pair)[1],
             UNLIMITED_STEPS);
  if (report(setup.vm)) return 1;

  Session task(setup.freeze(setup.vm.result), 1 << 25, INITIAL_HEAP_WORDS);
  task.answer = answer;
  task.vm.traces_prelude = true, task.vm.is_session = false;
  task.finalized_at_end = AtEnd::AllButResult;
  Mover mover;
  if (migrates) task.after_step = std::ref(mover);
  if (is_generic) task.after_step = RoleChecker(), task.uses_fast_forms = false;
  if (pauses) task.vm.pacing.piece_on_a_core = 0, task.interrupted = PauseCollector{task.vm};
  if (measures) task.vm.pacing.piece_on_a_core = PIECE_OF_WORK_IN_A_WARP, task.interrupted = StretchMeter{task.vm};
#ifdef SNEK_STRESS
  task.vm.stressed = true;
  if (loses_root) task.vm.lost_root = 1 + offsetof(Roots, output) / sizeof(Value);
#endif
  Items program = tuple_items(task.vm, task.vm.header().programs);
  if (disassembles) return list_code(task.vm, tuple_items(task.vm, program[1])[0]), 0;
  task.call(program[0], program[1], none(), UNLIMITED_STEPS);
  if (measures) task.interrupted(), task.vm.output = none();
  int status = report(task.vm);
  if (counts) std::cout << task.vm.final_steps << " steps\n";
  return status;
}
