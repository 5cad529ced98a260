#include "tasks/visits.h"

#include "objects/class.h"
#include "objects/sequence.h"
#include "tasks/transfer.h"

namespace snek {

// Far from the serial numbers that the image will give out as it grows.
constexpr u32 FIRST_VISITING_SERIAL = 1u << 24;

// An interpreter with more live data than this is slow to move, so it stays on its lane where it may.
constexpr u32 SMALL_HEAP_WORDS = 4096;

INLINE Message message_at(u64 words, u64 span) {
  return {reinterpret_cast<const u64*>(words) + high_half(span), low_half(span)};
}

FN void start_visit(Vm& vm, const Job& job, u64 number) {
  Errand& errand = vm.errand = {};
  Visit visit = {job.first_fresh + number, 0, none(), 0};
  if (number >= job.fresh_count) visit = reinterpret_cast<const Visit*>(job.visits)[number - job.fresh_count];
  errand.who = visit.who << 8 >> 8, errand.arrival = Arrival(visit.who >> 56);
  errand.value = visit.value, errand.message = message_at(job.visit_words, visit.span);
  i64 steps = i64(job.max_steps);
  if (errand.arrival == Arrival::Subtask) {
    errand.surroundings = message_at(job.visit_words, visit.place), steps = visit.value.as_int();
  } else {
    errand.place = reinterpret_cast<u64*>(visit.place);
  }
  reset_interpreter(vm, {steps, u32(job.max_heap_words - job.heap_slack)});
  vm.root_count = KEPT_ROOTS, vm.root_stack[KEPT_NAMESPACE] = vm.root_stack[KEPT_DUTIES] = none();
  vm.next_serial = FIRST_VISITING_SERIAL, vm.seed = job.seed, vm.final_steps = 0;
  vm.task = errand.who, vm.status = Status::NeedsInput;
  if (errand.arrival != Arrival::Fresh) return;
  vm.input_index = job.places ? job.first_member + vm.task * job.member_step : input_of_task(job, vm.task);
  if (job.places) errand.place = member_place(vm, job);
}

INLINE void depart(Vm& vm, Reason reason) {
  vm.errand.reason = reason, vm.status = Status::Leaving;
  vm.errand.reported = vm.errand.tidied = vm.errand.saved = false;
}

// The image grows when a module or a class is added, and may then lie elsewhere. A collection saves the pc itself.
INLINE void follow_image(Vm& vm, const u64* image) {
  const u64* old = vm.image;
  vm.image = image;
  if (image != old && vm.frame && vm.status != Status::Collecting && function_of(vm, vm.frame)->code.is_image())
    vm.pc = reinterpret_cast<const Instruction*>(image + (reinterpret_cast<const u64*>(vm.pc) - old));
}

FN void resume_visit(Vm& vm, const Job& job) {
  Errand& errand = vm.errand;
  follow_image(vm, reinterpret_cast<const u64*>(job.image));
  if (vm.status == Status::Waiting && !errand.ticket) {
    vm.status = Status::Leaving;
  } else if (vm.status == Status::Waiting) {
    vm.status = job.answers ? Status::NeedsInput : Status::Running;
    if (job.answers) {
      const Visit& answer = reinterpret_cast<const Visit*>(job.answers)[errand.ticket - 1];
      errand.value = answer.value, errand.message = message_at(job.answer_words, answer.span);
    }
    errand.arrival = Arrival::Answered, errand.ticket = 0;
  }
  Yielding yielding = Yielding(job.yielding);
  bool yields = yielding >= Yielding::All || (yielding == Yielding::Small && vm.live <= SMALL_HEAP_WORDS);
  if (yields && vm.status == Status::Running) depart(vm, Reason::Yield);
}

static FN Value receive_input(Vm& vm, const Job& job) {
  u64 index = job.places ? (job.input_count == 1 ? 0 : vm.task) : vm.input_index;
  if (InputForm(job.input_form) != InputForm::Packed) return load_input(vm, job, index);
  PackedInput input = reinterpret_cast<const PackedInput*>(job.inputs)[index - job.first_input];
  return copy_in(vm, input.value, {reinterpret_cast<const u64*>(job.input_detail) + input.first_word, input.words});
}

// Each of a subtask's messages is one Bytes.
static FN Value deliver_message(Vm& vm, const Job& job) {
  Errand& errand = vm.errand;
  if (errand.arrival == Arrival::Fresh) {
    Value input = TRY(receive_input(vm, job));
    start_frames(vm, Value{job.starter}, job.places ? Value{job.command} : program_of_task(vm, job), input);
  } else if (errand.arrival == Arrival::Subtask) {
    Value parcel = reference(Kind::Bytes, Space::Private, 0);
    CHECK(reserve_words(vm, errand.surroundings.count + errand.message.count));
    Value surroundings = TRY(copy_in(vm, parcel, errand.surroundings));
    Value call = TRY(copy_in(vm, parcel, errand.message));
    start_frames(vm, Value{job.subtask_starter}, surroundings, call);
  } else {
    if (errand.arrival == Arrival::Answered)
      vm.result = TRY(copy_in(vm, errand.value, errand.message)), vm.answered = true;
    vm.status = Status::Running;
  }
  return none();
}

static FN void arrive(Vm& vm, const Job& job) {
  Errand& errand = vm.errand;
  if (!errand.loaded && errand.place && !load_interpreter(vm, job)) return;
  errand.loaded = true;
  if (deliver_message(vm, job).failed()) return request_collection(vm);
  errand.message.count = errand.surroundings.count = 0, errand.reason = Reason::Import;
  vm.steps_at_collection = -1;
}

struct Arena {
  u64 address, words, drained, top, wanted;
};

// Where even the largest heap has no room to copy the result and the output, MemoryError stands for both.
static FN void make_room_to_send(Vm& vm) {
  if (vm.limit < vm.heap_limit) return vm.wanted = vm.limit + 1 - vm.live, request_collection(vm);
  vm.result = vm.type(Type::MemoryError), vm.message = vm.output = none(), vm.status = Status::Raised;
}

// Gives the Ending and the outcome of Vm::result, or Unfinished if the interpreter needs something first.
static FN Ending send(Vm& vm, Arena& arena, bool with_output, u64& outcome) {
  bool raised = vm.errand.reason == Reason::Raised;
  Value output = with_output ? vm.output : none();
  if (!raised && output.is_none() && !vm.result.is_private() && vm.result.kind() <= Kind::Bytes)
    return outcome = vm.result.bits, Ending::Immediate;
  if (atomic_read(&arena.top) > arena.words) return wait_for_room(vm), Ending::Unfinished;
  bool irregular;
  const PackedResult* packed = copy_for_host(vm, vm.result, raised ? vm.message : none(), output, irregular);
  if (!packed) return make_room_to_send(vm), Ending::Unfinished;
  if (with_output) raised |= drop_if_too_large(vm, *const_cast<PackedResult*>(packed));
  u64 words = packed->words, place = atomic_add(&arena.top, words);
  if (place + words > arena.words) {
    if (words > atomic_read(&arena.wanted)) atomic_exchange(&arena.wanted, words);
    return wait_for_room(vm), Ending::Unfinished;
  }
  copy_words(reinterpret_cast<u64*>(arena.address) + place, packed, words);
  outcome = arena.drained + place;
  return raised ? Ending::Raised : irregular ? Ending::Irregular : Ending::Plain;
}

static FN bool report_result(Vm& vm, Job& job) {
  u64 outcome;
  Ending ending = send(vm, reinterpret_cast<Arena&>(job.arena), true, outcome);
  if (ending == Ending::Unfinished) return false;
  reinterpret_cast<u64*>(job.outcomes)[vm.errand.who] = outcome;
  reinterpret_cast<u64*>(job.summaries)[vm.errand.who] = u64(vm.final_steps) << 3 | u64(ending);
  vm.exception = vm.output = vm.result = vm.message = none();
  return true;
}

static FN bool post_event(Vm& vm, Job& job, bool stays) {
  Errand& errand = vm.errand;
  u64 outcome = 0, ending = u64(Ending::Immediate), place = reinterpret_cast<u64>(errand.place);
  if (errand.reason != Reason::Yield) ending = u64(send(vm, reinterpret_cast<Arena&>(job.outbox), false, outcome));
  if (Ending(ending) == Ending::Unfinished) return false;
  if (stays) place = atomic_add(&job.tickets, 1), errand.ticket = u32(place) + 1, ending |= HAS_TICKET;
  reinterpret_cast<Event*>(job.events)[atomic_add(&job.event_count, 1)] = {
      u64(errand.reason) << 56 | ending << 48 | errand.who, place, outcome, u64(larger(vm.fuel + vm.reserve, i64(0)))};
  return true;
}

INLINE bool stays_on_lane(const Vm& vm, const Job& job) {
  if (vm.errand.reason > Reason::Call || !vm.frame || Yielding(job.yielding) >= Yielding::All) return false;
  return vm.live > SMALL_HEAP_WORDS || atomic_read(&job.next_task) >= job.task_count;
}

// The host must not hear of an interpreter before it is saved, and a result must not be saved with it.
static FN void leave(Vm& vm, Job& job) {
  Errand& errand = vm.errand;
  if (stays_on_lane(vm, job)) {
    if (post_event(vm, job, true)) vm.status = Status::Waiting;
    return;
  }
  bool ended = has_ended(vm);
  if (ended && !errand.reported) {
    errand.reported = errand.who < FIRST_SUBTASK ? report_result(vm, job) : post_event(vm, job, false);
    if (!errand.reported) return;
  }
  if (!errand.saved && (!ended || (is_member(vm, job) && errand.loaded))) {
    if (!(errand.saved = save_interpreter(vm, job))) return;
  }
  if (!ended && !post_event(vm, job, false)) return;
  if (ended) free_place(vm, job);
  leave_block(vm, job.tiers);
  vm.status = Status::Idle;
}

FN void serve_visit(Vm& vm, Job& job) {
  if (vm.status == Status::NeedsInput) arrive(vm, job);
  if ((vm.status == Status::Returned || vm.status == Status::Raised) &&
      settle_result(vm, is_member(vm, job) ? AtEnd::Garbage : AtEnd::AllButResult))
    depart(vm, vm.status == Status::Returned ? Reason::Returned : Reason::Raised);
  if (vm.status == Status::NeedsHost) depart(vm, vm.errand.reason);
  if (vm.status == Status::Leaving) leave(vm, job);
  maintain(vm, job.tiers);
  if (vm.status == Status::Running && Yielding(job.yielding) == Yielding::ForGood) depart(vm, Reason::Yield);
  if (vm.status == Status::Leaving) leave(vm, job);
}

}  // namespace snek
