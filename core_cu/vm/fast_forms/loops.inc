// The fast forms of `for` loops.

case Op::GetIterator:
  if (!is_plain_generator(heap, step.b())) GENERIC;
  STORE(step.b())

case Op::OpenCursor: {
  Cursor cursor = {none(), none(), none()};
  if (!try_open_cursor(heap, step.b(), cursor)) GENERIC;
  store_cursor(&step.a(), cursor);
  NEXT
}

case Op::NextPair:
case Op::Next: {
  Value source = step.b(0), position = step.b(1), item = none(), other = none();
  if (LIKELY(is_range_cursor(source))) {
    if (!has_range_item(source, position, step.b(2))) JUMPED;
    step.b(1) = next_in_range(source, position), step.a() = position;
    JUMP_IF(true)
  }
  if (source.is_private(Kind::Generator)) RESUME(source, Next)
  if (is_dict_view(source)) {
    Cursor cursor = {source, position, step.b(2)};
    DictEntry entry = {none(), none(), none()};
    Answer answer = source.is(Kind::DictItems) && op == Op::Next ? UNKNOWN : try_next_entry(heap, cursor, entry);
    if (answer != YES) return answer == NO ? Exit::Jumped : Exit::Generic;
    step.b(1) = cursor.position, step.b(2) = cursor.limit;
    if (!source.is(Kind::DictItems)) {
      step.a() = source.is(Kind::DictKeys) ? entry.key : entry.value;
      JUMP_IF(true)
    }
    item = entry.key, other = entry.value;
  } else if (!source.is_private(Kind::Iterator) || op == Op::Next) {
    Answer answer = try_item_at(heap, source, position.as_int(), item);
    if (answer == UNKNOWN) GENERIC;
    if (answer == YES) step.b(1) = next_index(position), step.a() = item;
    JUMP_IF(answer == YES)
  } else {
    Answer answer = try_next_pair(heap, source, item, other);
    if (answer != YES) return answer == NO ? Exit::Jumped : Exit::Generic;
  }
  // There is a pair, so this also does the Unpack that the jump leads to, and counts its step.
  step.jump_if(true);
  u32 target = hot.fetch().a();
  step.reg(target) = item, step.reg(target + 1) = other;
  JUMPED;
}
