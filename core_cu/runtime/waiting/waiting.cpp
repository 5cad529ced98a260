#include "runtime/waiting/waiting.h"

#include "objects/classes/class.h"
#include "objects/containers/sequence.h"
#include "runtime/columns.h"
#include "runtime/migration.h"
#include "runtime/waiting/transfer.h"

namespace snek {

// An interpreter with more live data than this is slow to move, so it stays on its lane where it may.
constexpr u32 SMALL_HEAP_WORDS = 4096;

INLINE WordSpan span_at(const u64* words, u64 span) { return {words + (span >> SPAN_SHIFT), low_half(span)}; }

INLINE void begin_resumable(Vm& vm) {
  vm.is_resumable = true;
  vm.root_count = KEPT_ROOTS, vm.root_stack[KEPT_NAMESPACE] = vm.root_stack[KEPT_EXIT_HOOKS] = none();
#ifdef SNEK_STRESS
  vm.stressed = false, vm.allocation_quota = ~u32(0);
#endif
}

FN void make_resumable(Vm& vm) {
  if (vm.is_resumable) return;
  Reason reason = vm.status == Status::NeedsHost ? vm.resume.reason : Reason::Import;
  vm.resume = {};
  vm.resume.id = vm.task, vm.resume.reason = reason, vm.resume.loaded = true;
  begin_resumable(vm);
}

FN void end_after_copy(Vm& vm) {
  make_resumable(vm);
  vm.resume.reason = Reason::Returned, vm.resume.reported = vm.resume.awaits_copy = true;
  wait_for_room(vm);
}

// A new task comes here only if it is a command for a member of a group.
FN void start_resumable(Vm& vm, const Job& job, u64 entry) {
  const RunQueue& queue = job.queue;
  Resumption order = {queue.first_new + entry, 0, none(), 0};
  if (entry >= queue.new_count) order = queue.resumptions[entry - queue.new_count];
  ResumeState& resume = vm.resume = {};
  resume.id = order.id & ((u64(1) << ID_BITS) - 1), resume.kind = ResumeKind(order.id >> TOP_BYTE_SHIFT);
  resume.value = order.value, resume.objects = span_at(queue.resumption_words, order.span);
  i64 steps = job.limits.steps;
  if (resume.kind == ResumeKind::Subtask) {
    resume.context = span_at(queue.resumption_words, order.slot), steps = order.value.as_int();
  } else {
    resume.slot = reinterpret_cast<u64*>(order.slot);
  }
  reset_interpreter(vm, {steps, job.limits.heap_words - job.limits.heap_slack});
  begin_resumable(vm);
  vm.next_serial = FIRST_TASK_SERIAL, vm.seed = job.seed, vm.final_steps = 0;
  vm.task = resume.id, vm.status = Status::NeedsInput, vm.can_move_to_cpu = job.departures.are_possible;
  if (resume.kind != ResumeKind::Command) return;
  clear_result(job, vm.task);
  vm.input_index = job.group.first_member + vm.task * job.group.member_step;
  resume.slot = member_slot(vm, job);
}

INLINE void suspend_task(Vm& vm, Reason reason) {
  vm.resume.reason = reason, vm.status = Status::Leaving;
  vm.resume.reported = vm.resume.collected = vm.resume.saved = false;
}

// The image grows when a module or a class is added, and may then move, so the pc must be adjusted. A collection in
// progress has already saved the pc as an offset.
INLINE void follow_image(Vm& vm, const u64* image) {
  const u64* old = vm.image;
  vm.image = image;
  if (image != old && vm.frame && vm.status != Status::Collecting && function_of(vm, vm.frame)->code.is_image())
    vm.pc = reinterpret_cast<const Instruction*>(image + (reinterpret_cast<const u64*>(vm.pc) - old));
}

FN void resume_after_slice(Vm& vm, const Job& job) {
  ResumeState& resume = vm.resume;
  follow_image(vm, job.image);
  resume.awaits_copy = false;
  if (vm.status == Status::Waiting && !resume.ticket) {
    vm.status = Status::Leaving;
  } else if (vm.status == Status::Waiting) {
    vm.status = job.waiting.answers ? Status::NeedsInput : Status::Running;
    if (job.waiting.answers) {
      const Resumption& answer = job.waiting.answers[resume.ticket - 1];
      resume.value = answer.value, resume.objects = span_at(job.waiting.answer_words, answer.span);
    }
    resume.kind = ResumeKind::Answer, resume.ticket = 0;
  }
  Preemption preemption = job.waiting.preemption;
  bool yields = preemption >= Preemption::All || (preemption == Preemption::SmallHeaps && vm.live <= SMALL_HEAP_WORDS);
  if (preemption == Preemption::Final && is_mid_change(vm)) return;
  if (yields && vm.status == Status::Running) make_resumable(vm), suspend_task(vm, Reason::Preempted);
}

// A member's heap is not empty, so a packed input must be relocated as it is copied in.
static FN Value receive_input(Vm& vm, const Job& job) {
  u64 index = job.inputs.per_program == 1 ? 0 : vm.task;
  if (job.inputs.form != InputForm::Packed) return load_input(vm, job, index);
  PackedInput input = job.inputs.packed[index - job.inputs.first];
  return receive(vm, input.value, {job.inputs.packed_words + input.first_word, input.words});
}

// Copies what the host has sent into the heap. A subtask gets two messages, each of which is one Bytes.
static FN Value deliver(Vm& vm, const Job& job) {
  ResumeState& resume = vm.resume;
  if (resume.kind == ResumeKind::Command) {
    Value input = TRY(receive_input(vm, job));
    start_frames(vm, job.group.starter, job.group.command, input);
  } else if (resume.kind == ResumeKind::Subtask) {
    Value message = reference(Kind::Bytes, Space::Private, 0);
    // The context is kept in a root, since the heap may have to grow for the call.
    if (resume.context.count) vm.result = TRY(receive(vm, message, resume.context)), resume.context.count = 0;
    Value call = TRY(receive(vm, message, resume.objects)), context = vm.result;
    vm.result = none();
    start_frames(vm, job.waiting.subtask_starter, context, call);
  } else {
    if (resume.kind == ResumeKind::Answer)
      vm.result = TRY(receive(vm, resume.value, resume.objects)), vm.answered = true;
    vm.status = Status::Running;
  }
  return none();
}

static FN void resume_task(Vm& vm, const Job& job) {
  ResumeState& resume = vm.resume;
  if (resume.kind == ResumeKind::Arrival) return load_arrival(vm, job);
  if (!resume.loaded && resume.slot && !load_interpreter(vm, job)) return;
  resume.loaded = true;
  if (deliver(vm, job).failed()) return resume.is_copying ? void() : request_collection(vm);
  resume.objects.count = resume.context.count = 0;
  vm.steps_at_collection = -1;
}

// Grows the heap. If even the largest heap has no room to copy the result and the output, MemoryError replaces both.
static FN void make_room_to_send(Vm& vm) {
  if (vm.limit < vm.heap_limit) return vm.wanted = vm.limit + 1 - vm.live, request_collection(vm);
  vm.result = vm.type(Type::MemoryError), vm.message = vm.output = none(), vm.status = Status::Raised;
}

// Copies Vm::result to the outbox. Gives its Ending, or Unfinished if the interpreter needs something first.
static FN Ending send(Vm& vm, Outbox& outbox, bool with_output, u64& outcome) {
  bool raised = vm.resume.reason == Reason::Raised;
  Value output = with_output ? vm.output : none();
  bool has_peak = with_output && vm.peak_words;
  if (!raised && !has_peak && output.is_none() && !vm.result.is_private() && vm.result.kind() <= Kind::Bytes)
    return outcome = vm.result.bits, Ending::Immediate;
  if (!vm.resume.is_copying && atomic_read(&outbox.top) > outbox.capacity) return wait_for_room(vm), Ending::Unfinished;
  const PackedResult* packed = copy_for_host(vm, vm.result, raised ? vm.message : none(), output);
  if (vm.resume.is_copying) return Ending::Unfinished;
  if (!packed) return make_room_to_send(vm), Ending::Unfinished;
  if (with_output) raised |= drop_if_too_large(vm, *const_cast<PackedResult*>(packed));
  u64 words = packed->words, place = atomic_add(&outbox.top, words);
  if (place + words > outbox.capacity) {
    if (words > atomic_read(&outbox.wanted)) atomic_exchange(&outbox.wanted, words);
    return wait_for_room(vm), Ending::Unfinished;
  }
  vm.resume.awaits_copy = copy_or_defer(*vm.job, outbox.words + place, packed, words);
  outcome = outbox.drained + place;
  return raised ? Ending::Raised : vm.collection.has_objects ? Ending::Objects : Ending::Plain;
}

static FN bool report_result(Vm& vm, Job& job) {
  u64 outcome;
  Ending ending = send(vm, job.results, true, outcome);
  if (ending == Ending::Unfinished) return false;
  record_result(vm, job, outcome, ending);
  vm.exception = vm.output = vm.result = vm.message = none();
  return true;
}

static FN bool post_event(Vm& vm, Job& job, bool stays) {
  ResumeState& resume = vm.resume;
  u64 outcome = 0, ending = u64(Ending::Immediate), place = reinterpret_cast<u64>(resume.slot);
  if (resume.reason != Reason::Preempted) ending = u64(send(vm, job.waiting.requests, false, outcome));
  if (Ending(ending) == Ending::Unfinished) return false;
  if (stays) place = atomic_add(&job.waiting.tickets, 1), resume.ticket = u32(place) + 1, ending |= HAS_TICKET;
  job.waiting.events[atomic_add(&job.waiting.event_count, 1)] = {
      u64(resume.reason) << TOP_BYTE_SHIFT | ending << ID_BITS | resume.id, place, outcome,
      u64(larger(vm.fuel + vm.reserve, i64(0)))};
  return true;
}

INLINE bool stays_on_lane(const Vm& vm, const Job& job) {
  if (vm.resume.reason > Reason::Call || !vm.frame || job.waiting.preemption >= Preemption::All) return false;
  return vm.live > SMALL_HEAP_WORDS || atomic_read(&job.queue.next) >= job.queue.end;
}

// The order matters. A result is reported before a member is saved, so that it is not saved too. A request is posted
// after the interpreter is saved, since the event names the slot.
static FN void leave(Vm& vm, Job& job) {
  ResumeState& resume = vm.resume;
  if (!job.waiting.events && !has_ended(vm)) return atomic_exchange(&job.waiting.is_wanted, 1), void(wait_for_room(vm));
  if (!resume.is_copying) resume.stays = !resume.reported && stays_on_lane(vm, job);
  if (resume.stays) {
    if (post_event(vm, job, true)) vm.status = Status::Waiting;
    return;
  }
  // Each step may leave a copy to the host, and the next must then wait for it.
  auto goes_on = [&](bool is_done) { return is_done && (!resume.awaits_copy || wait_for_room(vm)); };
  bool ended = has_ended(vm);
  if (ended && !resume.reported) {
    resume.reported = resume.id < FIRST_SUBTASK ? report_result(vm, job) : post_event(vm, job, false);
    if (!goes_on(resume.reported)) return;
  }
  if (!resume.saved && (!ended || (is_member(vm, job) && resume.loaded))) {
    if (!goes_on(resume.saved = save_interpreter(vm, job))) return;
  }
  if (!resume.reported && !goes_on(resume.reported = post_event(vm, job, false))) return;
  if (ended) free_slot(vm, job);
  leave_block(vm, job.size_classes);
  vm.status = Status::Idle, vm.is_resumable = false;
}

// The prelude's wrappers of commands and of subtasks run the exit hooks themselves. A task has no wrapper.
static FN void finish(Vm& vm, Job& job) {
  bool is_task = !job.group.slots && vm.resume.id < FIRST_SUBTASK;
  bool has_hooks = is_task && !vm.root_stack[KEPT_EXIT_HOOKS].is_none();
  if (!finalize_result(vm, is_member(vm, job) ? AtEnd::Garbage : has_hooks ? AtEnd::HooksAndAll : AtEnd::AllButResult))
    return;
  if (is_task && job.column.cells && write_cell(vm, job)) vm.result = none();
  suspend_task(vm, vm.status == Status::Returned ? Reason::Returned : Reason::Raised);
}

FN void serve_resumable(Vm& vm, Job& job) {
  if (vm.status == Status::NeedsInput) resume_task(vm, job);
  if (!vm.is_resumable || (vm.status == Status::NeedsBlock && is_stranded(vm, job))) return;
  if (vm.status == Status::Returned || vm.status == Status::Raised) finish(vm, job);
  if (vm.status == Status::NeedsHost) suspend_task(vm, vm.resume.reason);
  if (vm.status == Status::Leaving) leave(vm, job);
  // A loop that allocates may end every slice in a collection, where resume_after_slice() cannot preempt it.
  bool collects = vm.status == Status::NeedsMemory || vm.status == Status::Collecting;
  maintain(vm, job.size_classes);
  Preemption preemption = job.waiting.preemption;
  bool yields = preemption == Preemption::Final ||
                (collects && preemption == Preemption::SmallHeaps && vm.live <= SMALL_HEAP_WORDS);
  if (vm.status == Status::Running && yields && !is_mid_change(vm)) suspend_task(vm, Reason::Preempted);
  if (vm.status == Status::Leaving) leave(vm, job);
}

}  // namespace snek
