#include "objects/errors.h"

#include "objects/classes/class.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "objects/text/strings.h"

namespace snek {

// Writes a simplified repr for messages. The full repr can raise, and raising must not recurse.
static FN void put_quoted(Vm& vm, TextBuilder& out, Value value) {
  if (value.is_int()) return out.put_decimal(value.as_int());
  if (value.is_none()) return out.put("None");
  if (value.is(Kind::Bool)) return out.put(value.as_bool() ? "True" : "False");
  if (!is_string(value)) {
    out.put('<');
    out.put(text_of(vm, read<Class>(vm, class_of(vm, value))->name));
    return out.put(" object>");
  }
  Text text = any_text_of(vm, value);
  bool has_single = false, has_double = false, bytes = !value.is(Kind::Str);
  for (u32 index = 0; index < text.length; index++) has_single |= text[index] == '\'', has_double |= text[index] == '"';
  u32 quote = has_single && !has_double ? '"' : '\'';
  if (bytes) out.put('b');
  out.put(quote);
  NO_UNROLL
  for (u32 index = 0; index < text.length; index++) {
    u32 character = text[index];
    u32 letter = character == '\n' ? 'n' : character == '\t' ? 't' : character == '\r' ? 'r' : 0;
    if (letter || character == quote || character == '\\') {
      out.put('\\');
      out.put(letter ? letter : character);
    } else if (character < 32 || (character >= 127 && (bytes || character <= 160))) {
      out.put("\\x");
      out.put(u32("0123456789abcdef"[character >> 4]));
      out.put(u32("0123456789abcdef"[character & 15]));
    } else {
      out.put(character);
    }
  }
  out.put(quote);
}

FN Value format_message(Vm& vm, const char* format, Detail a, Detail b, Detail c, Detail d) {
  constexpr u32 LONGEST_FREE_MESSAGE = 256;
  TextBuilder out(vm);
  NO_UNROLL
  for (; *format; format++) {
    if (*format != '%' || *++format == '%') {
      out.put(u32(u8(*format)));
      continue;
    }
    Value value = {a.bits};
    if ((*format == 's' || *format == 'r') && is_string(value))
      CHECK(expect_unbroken_work(vm, any_text_of(vm, value).length));
    switch (*format) {
      case 'd': out.put_decimal(i64(a.bits)); break;
      case 'c': out.put(u32(a.bits)); break;
      case 'z': out.put(reinterpret_cast<const char*>(a.bits)); break;
      case 's': out.put(text_of(vm, value)); break;
      case 't': out.put(text_of(vm, read<Class>(vm, class_of(vm, value))->name)); break;
      default: put_quoted(vm, out, value);
    }
    a = b, b = c, c = d;
  }
  // This cannot raise, so the step limit is noticed after the instruction.
  if (out.length() > LONGEST_FREE_MESSAGE) vm.fuel -= out.length() / 8;
  return out.finish();
}

FN Value raise_error(Vm& vm, Type type, const char* format, Detail a, Detail b, Detail c, Detail d) {
  return raise_with(vm, type, TRY(format_message(vm, format, a, b, c, d)));
}

INLINE Value fill_exception(Vm& vm, Value exception, Value args) {
  Value* slots = own<Instance>(vm, exception)->slots();
  slots[EXCEPTION_ARGS] = args;
  slots[EXCEPTION_TRACE] = slots[EXCEPTION_CONTEXT] = slots[EXCEPTION_CAUSE] = none();
  slots[EXCEPTION_SUPPRESS] = boolean(false);
  return exception;
}

FN Value raise_with(Vm& vm, Type type, Value argument) {
  Value args = empty_tuple();
  if (!argument.is_empty()) {
    Tuple* tuple = NEED(allocate<Tuple>(vm, Kind::Tuple, 1));
    tuple->items()[0] = argument;
    args = reference_to(vm, tuple, Kind::Tuple);
  }
  // Booting prepares every builtin class. Nearly any call can end here, so leaving that out shortens the GPU's stack.
#ifndef __CUDA_ARCH__
  if (read<Class>(vm, vm.type(type))->table.is_none()) CHECK(prepare_class(vm, vm.type(type)));
#endif
  return raise_exception(vm, fill_exception(vm, TRY(allocate_instance(vm, vm.type(type))), args));
}

FN Value new_exception(Vm& vm, Value cls, Value args) { return fill_exception(vm, TRY(new_instance(vm, cls)), args); }

// This needs far less of the device's stack than writable(), and raising is at the end of the deepest chains of calls.
INLINE Instance* writable_exception(Vm& vm, Value exception) {
  return exception.is_private() ? own<Instance>(vm, exception)
                                : static_cast<Instance*>(make_small_private_copy(vm, exception));
}

// Makes the exception being handled the context of this one, and cuts the chain where it would become a cycle.
static FN Value chain_context(Vm& vm, Value exception) {
  constexpr u32 LONGEST_CHECKED = 1000;
  Instance* raised = NEED(writable_exception(vm, exception));
  Value link = vm.handling;
  for (u32 walked = 0; walked < LONGEST_CHECKED; walked++) {
    Value next = read<Instance>(vm, link)->slots()[EXCEPTION_CONTEXT];
    if (next == exception) NEED(writable_exception(vm, link))->slots()[EXCEPTION_CONTEXT] = none();
    if (next == exception || !next.is(Kind::Instance) || !has_type(vm, next, Type::BaseException)) break;
    link = next;
  }
  raised->slots()[EXCEPTION_CONTEXT] = vm.handling;
  return none();
}

FN Value raise_exception(Vm& vm, Value exception) {
  if (vm.handling.is(Kind::Instance) && vm.handling != exception) CHECK(chain_context(vm, exception));
  vm.exception = exception;
  return error();
}

// Every charge() may call this, so it avoids raise_error(), which needs more of the device's stack.
FN Value raise_step_limit(Vm& vm) {
  TextBuilder out(vm);
  if (vm.missed_overlay) {
    out.put("this use of a large table that the task changed");
  } else {
    out.put("the task took more than "), out.put_decimal(vm.step_limit), out.put(" steps (max_steps)");
  }
  return raise_with(vm, vm.missed_overlay ? Type::Unsupported : Type::StepLimitExceeded, TRY(out.finish()));
}

FN Value check_limits(Vm& vm) {
  if (vm.fuel + vm.reserve < 0) return raise_step_limit(vm);
  // An instruction with checkpoints pauses instead.
  return vm.pacing.pace != Pace::Checkpointed && vm.alarm.has_expired() ? abandon_instruction(vm) : none();
}

}  // namespace snek
