// The fast forms of generators.

case Op::StartGenerator:
  if (!try_start_generator(step)) GENERIC;
  JUMPED;

case Op::FinishGenerator:
case Op::Yield:
  if (!try_leave_generator(step, op == Op::Yield ? step.b() : step.a(), op != Op::Yield)) GENERIC;
  JUMPED;

case Op::Send:
  if (!step.b().is_private(Kind::Generator) || !step.c().is_none()) GENERIC;
  RESUME(step.b(), Send)

resume_generator:
  if (!try_resume(step, call.callee, Destination(call.bits))) GENERIC;
  JUMPED;

case Op::TrackGenerator:
  if (!(heap.view<Generator>(at(hot.frame, OWNER_SLOT)).load(&Generator::flags) & Generator::WATCHED)) GENERIC;
  NEXT

case Op::SaveIterator:
  hot.refund_step();
  STORE(step.b())

case Op::DropIterator:
  if (UNLIKELY(heap.has_finalizers()) && (step.instruction.c() || may_hold_generator(step.a()))) GENERIC;
  hot.refund_step();
  NEXT
