// The fast forms of `except` clauses.

case Op::JumpIfNotMatch: {
  Answer matches = try_match_exception(heap, step.a(), step.b());
  if (matches == UNKNOWN) GENERIC;
  JUMP_IF(matches == NO)
}
