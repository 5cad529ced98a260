// The natives with which an interpreter waits for the host, and learns where and when it is running.
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "objects/text/text.h"
#include "runtime/waiting/waiting.h"

namespace snek {

constexpr i64 STEPS_FOR_A_REQUEST = 100, NANOSECONDS_A_STEP_ASLEEP = 1000, LONGEST_SLEEP = 1000000000000000000;

// Charges steps for a sleep of `length` nanoseconds, and returns the time on the host's clock at which it ends.
static FN Value waking_time(Vm& vm, Value length) {
  if (!length.is_int() || length.as_int() < 0) return defer();
  CHECK(charge(vm, u64(length.as_int() / NANOSECONDS_A_STEP_ASLEEP)));
  return small_int(i64(nanoseconds() + (vm.job ? vm.clock_offset : 0)) + smaller(length.as_int(), i64(LONGEST_SLEEP)));
}

// ask_for(reason, request) pauses until the host answers.
static FN Value ask_for(Vm& vm, Args args) {
  if (vm.answered) {
    Value answer = vm.result;
    vm.answered = false, vm.result = none(), vm.fuel -= STEPS_FOR_A_REQUEST;
    return answer;
  }
  if (!args[0].is_int() || args[0].as_int() < i64(Reason::Call) || args[0].as_int() > i64(Reason::Subtasks))
    return defer();
  Value request = Reason(args[0].as_int()) == Reason::Sleep ? TRY(waking_time(vm, args[1])) : args[1];
  // A session repeats the request if the answer does not fit in its heap. The step count lets the host recognize a
  // repeat.
  Value parts[] = {args[0], request, small_int(vm.steps())};
  vm.result = vm.job ? request : TRY(make_tuple(vm, parts, 3));
  vm.resume.reason = Reason(args[0].as_int()), vm.status = Status::NeedsHost;
  return signalling(Signal::Pause);
}

// Whether the interpreter runs on a lane, and not in a session on the host.
static FN Value is_on_lane(Vm& vm, Args) { return boolean(vm.job); }

// kept(index) gives a KeptRoot, and kept(index, value) sets it. In a session it always gives None.
static FN Value kept(Vm& vm, Args args) {
  if (vm.job && args.count == 2) make_resumable(vm);
  if (!vm.job || !args[0].is_int() || u64(args[0].as_int()) >= vm.root_count) return none();
  Value& root = vm.root_stack[args[0].as_int()];
  return args.count == 2 ? root = args[1] : root;
}

// image_entry(dict, name) looks the name up in the image's own dict, ignoring this interpreter's private copy of it.
// It gives None if the name is missing.
static FN Value image_entry(Vm& vm, Args args) {
  if (!args[0].is(Kind::Dict) || !args[0].is_image() || !args[1].is(Kind::Str)) return none();
  u64 dirty = vm.dirty;
  vm.dirty = 0;
  Value found = dict_get_name(vm, args[0], args[1]);
  vm.dirty = dirty;
  return found.is_empty() ? none() : found;
}

// read_clock(is_time_of_day), in nanoseconds. A session must first tell the host, and then gives a second argument.
static FN Value read_clock(Vm& vm, Args args) {
  bool of_day = args[0] == boolean(true);
  if (!vm.job && args.count == 1) return defer();
  if (!vm.job) return make_int(vm, i64(of_day ? nanoseconds_of_day() : nanoseconds()));
  return make_int(vm, i64(nanoseconds() + vm.clock_offset + (of_day ? vm.job->slice.clock_epoch : 0)));
}

// job_variable(name) gives the value of one of the caller's environment variables. Both are Bytes. It gives None if
// the variable is not set, and False if the host must be asked.
static FN Value job_variable(Vm& vm, Args args) {
  if (!args[0].is(Kind::Bytes)) return defer();
  if (!vm.job) return boolean(false);
  Text name = text_of(vm, args[0]);
  const u8* entries = vm.job->environment.entries;
  NO_UNROLL
  for (u64 start = 0, end = 0; start < vm.job->environment.bytes; start = ++end) {
    u32 matched = 0;
    while (entries[end] && matched < name.length && entries[end] == name.data[matched]) end++, matched++;
    bool is_found = matched == name.length && (!entries[end] || entries[end] == '=');
    u64 value = end + 1;
    while (entries[end]) end++;
    if (is_found) return value > end ? none() : make_bytes(vm, {entries + value, u32(end - value), 0});
  }
  if (!vm.job->environment.is_partial) return none();
  return atomic_exchange(&vm.job->environment.was_lacking, 1), boolean(false);
}

static FN Value member_index(Vm& vm, Args) {
  return small_int(i64(!vm.job ? 0 : vm.job->group.slots ? vm.input_index : vm.job->batch.first_task + vm.task));
}

static FN Value member_count(Vm& vm, Args) { return small_int(vm.job ? i64(vm.job->member_count) : 1); }

NATIVE_TABLE(requests, {"ask_for", ask_for, 2, 2}, {"is_on_lane", is_on_lane, 0, 0}, {"kept", kept, 1, 2},
             {"image_entry", image_entry, 2, 2}, {"read_clock", read_clock, 1, 2}, {"member_index", member_index, 0, 0},
             {"member_count", member_count, 0, 0}, {"job_variable", job_variable, 1, 1});

}  // namespace snek
