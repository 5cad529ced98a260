// Runs a Job's lanes as one warp of a GPU would, an instruction at a time, and counts what each line of source costs.
#include <map>

#include "ports/cpython/functions.h"
#include "ports/cpython/results/decoder.h"
#include "runtime/ranks.h"
#include "vm/dispatch.h"

namespace snek {

struct Place {
  Value code;  // of the image
  u32 line;
  bool operator<(const Place& other) const {
    return std::pair(code.bits, line) < std::pair(other.code.bits, other.line);
  }
};

struct Cost {
  u64 steps, turns, lanes;  // a turn is one instruction, for however many lanes
};

// The prelude's work, and that of code which the task compiled, counts as its caller's.
static Place place_of(Vm& vm) {
  FrameWalk walk(vm);
  walk.pc++;
  do {
    Value code = function_in(vm, walk)->code;
    const Code* object = view<Code>(vm, code);
    if (code.is_image() && !(object->flags & Code::HIDDEN))
      return {code, view<Buffer>(vm, object->lines)->data<u32>()[walk.pc - 1 - code.offset() - object->entry()]};
  } while (walk.go_to_caller(vm));
  return {none(), 0};
}

class Warp {
 public:
  explicit Warp(Job& job) : job_(job), lanes_(job.lanes.count) {
    for (u64 lane = 0; lane < lanes_.size(); lane++) resume_lane(lanes_[lane], job, lane);
  }
  ~Warp() {
    for (u64 lane = 0; lane < lanes_.size(); lane++) suspend_lane(lanes_[lane], job_, lane);
  }

  // Runs one turn of the warp. Returns false if no lane can go on without the host.
  bool take_turn() {
    bool busy = false, idle = true;
    u32 leader = INACTIVE;
    for (Vm& vm : lanes_) {
      if (vm.status != Status::Idle && !can_run(vm)) serve_lane(vm, job_);
      if (can_run(vm)) leader = smaller(leader, rank_of(loaded(vm)));
      idle &= vm.status == Status::Idle;
      busy |= vm.status != Status::Idle && !is_waiting(vm, job_);
    }
    if (idle) return take_tasks();
    group_.clear();
    for (Vm& vm : lanes_) {
      if (can_run(vm) && ((rank_of(loaded(vm)) ^ leader) & RANK_PC) == 0) group_.push_back(&vm);
    }
    while (!group_.empty()) run_instruction();
    return busy;
  }

  std::map<Place, Cost> costs;

 private:
  static HotState loaded(Vm& vm) {
    HotState hot;
    hot.image = vm.image;
    hot.load(vm);
    return hot;
  }

  bool take_tasks() {
    if (job_.queue.next >= job_.queue.end) return false;
    for (Vm& vm : lanes_) {
      if (job_.queue.next < job_.queue.end) start_task(vm, job_, job_.queue.next++);
    }
    return true;
  }

  // Returns whether the lane's block goes on.
  static bool step(Vm& vm) {
    HotState hot = loaded(vm);
    Op op = hot.next()->op();
    u32 next = hot.pc + 1;
    Exit exit = run_block<true>(vm, hot);
    if (exit != Exit::Jumped) finish_block(vm, hot, exit);
    hot.store(vm);
    return exit == Exit::Jumped && hot.pc == next && !jumps(op) && !(hot.next()->bits & Instruction::JOIN);
  }

  void run_instruction() {
    Cost& shared = costs[place_of(*group_[0])];
    shared.turns++, shared.lanes += group_.size();
    size_t staying = 0;
    for (Vm* vm : group_) {
      Cost& own = costs[place_of(*vm)];
      i64 before = vm->steps();
      if (step(*vm)) group_[staying++] = vm;
      own.steps += vm->steps() - before;
    }
    group_.resize(staying);
  }

  Job& job_;
  std::vector<Vm> lanes_;
  std::vector<Vm*> group_;
};

PyObject* profile_slice(PyObject*, PyObject* args) {
  unsigned long long address;
  if (!PyArg_ParseTuple(args, "K", &address)) return nullptr;
  Job& job = *reinterpret_cast<Job*>(address);
  Warp warp(job);
  for (u64 deadline = nanoseconds() + job.slice.duration; warp.take_turn() && nanoseconds() < deadline;) {
  }
  Decoder decoder(job.image, Py_None);
  Reference rows(PyList_New(0));
  for (auto [place, cost] : warp.costs) {
    if (place.code.is_none()) continue;
    Reference row(
        Py_BuildValue("NIKKK", decoder.decode(place.code).release(), place.line, cost.steps, cost.turns, cost.lanes));
    if (!rows || !row || PyList_Append(rows.get(), row.get()) < 0) return nullptr;
  }
  return rows.release();
}

}  // namespace snek
