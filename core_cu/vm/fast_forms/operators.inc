// The fast forms of arithmetic, truth and comparison.

// The SWAPPED flag can be ignored for numbers, since the compiler only swaps the operands of commutative operators.
#define ARITHMETIC(name) \
  WITH_SECOND_OPERAND(name) { \
    Value left = step.b(), result = none(); \
    if (LIKELY(both_ints(left, second)) && BinaryOp::name != BinaryOp::Divide) { \
      if (LIKELY(integer_operation<BinaryOp::name>(left, second, result))) STORE(result) \
      GENERIC; \
    } \
    if (LIKELY(mixed_operation<BinaryOp::name>(left, second, result))) STORE(result) \
    operation.left = left, operation.right = second; \
    goto binary_method; \
  }
ARITHMETIC(Add)
ARITHMETIC(Subtract)
ARITHMETIC(Multiply)
ARITHMETIC(Divide)
ARITHMETIC(FloorDivide)
ARITHMETIC(Modulo)
ARITHMETIC(And)
ARITHMETIC(Or)
ARITHMETIC(Xor)
ARITHMETIC(ShiftLeft)
ARITHMETIC(ShiftRight)
#undef ARITHMETIC

// Tries the left operand's special method. Swapped and in-place operations use other methods, so they go generic.
binary_method:
  if (!operation.left.is(Kind::Instance)) GENERIC;
  if (has_constant_operand(op) ? step.instruction.c() : u32(step.instruction.wide())) GENERIC;
  operation.method = method_of(operator_of(op));

call_operator_method: {
  Value method = try_operator_method(heap, operation.left, operation.right, operation.method);
  u32 base = step.free_register() + 1;
  if (method.is_empty() || !hot.can_enter(base + 1)) GENERIC;
  step.reg(base) = operation.right;
  ENTER(method, operation.left, base, 1, operator_destination(op, step))
}

case Op::PowerConst: {
  Value result = none();
  if (step.constant() != small_int(2) || !try_square(step.b(), result)) GENERIC;
  STORE(result)
}

case Op::Unary: {
  Value result = none();
  if (UnaryOp(step.instruction.c()) != UnaryOp::Negative || !try_negate(step.b(), result)) GENERIC;
  STORE(result)
}

case Op::Not: {
  Answer truth = try_truth(heap, step.b());
  if (truth == UNKNOWN) GENERIC;
  STORE(boolean(truth == NO))
}

case Op::JumpIf: {
  Answer truth = try_truth(heap, step.a());
  if (truth == UNKNOWN) GENERIC;
  JUMP_IF(truth == step.instruction.c())
}

{
  Value left, right;
  u32 condition;
  case Op::Compare: left = step.b(), right = step.c(), condition = u32(step.instruction.wide()); goto compare;
  case Op::JumpCompareConst: left = step.a(), right = step.near_constant(), condition = step.instruction.c(); goto compare;
  case Op::JumpCompare: left = step.a(), right = step.b(), condition = step.instruction.c();
compare:
  u32 order = order_of_numbers(left, right);
  if (UNLIKELY(!order)) {
    if (left.is(Kind::Instance)) CALL_OPERATOR(method_of(comparison_of(condition)), left, right)
    order = try_order_of_objects(heap, comparison_of(condition), left, right);
    if (!order) GENERIC;
  }
  if (op == Op::Compare) STORE(boolean(order & condition))
  JUMP_IF(order & condition)
}
