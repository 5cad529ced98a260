// Turns `"%s and %r" % (a, b)` into an f-string, if the format has only %s, %r and %a.
//
// CPython does the same, and programs can tell: each item is converted before the next is evaluated. `%` itself is
// quicker, so it stays where no later item can change an earlier one.
#include "compiler/compilation.h"

namespace snek::compiler {

constexpr u32 MAX_FORMAT_LENGTH = 4096, MAX_DIGITS = 3;

struct Directive {
  u32 end;                        // the index after it
  u32 conversion;                 // its last character
  char spec[2 * MAX_DIGITS + 3];  // the same width and precision, as format() takes them
};

INLINE u32 character_at(Text format, u32 index) { return index < format.length ? format[index] : 0; }

INLINE bool is_flag(u32 character) {
  return character == '-' || character == '+' || character == ' ' || character == '#' || character == '0';
}

// Reads the directive that begins at `start`. Returns false if an f-string cannot stand for it.
static FN bool read_directive(Text format, u32 start, Directive& directive) {
  u32 index = start + 1, length = 0;
  bool pads_left = true;
  for (; is_flag(character_at(format, index)); index++) pads_left &= format[index] != '-';
  auto is_at_digit = [&] { return character_at(format, index) - '0' < 10; };
  auto copy_digits = [&] {
    for (u32 count = 0; count < MAX_DIGITS && is_at_digit(); count++) directive.spec[length++] = char(format[index++]);
  };
  if (pads_left && is_at_digit()) directive.spec[length++] = '>';
  copy_digits();
  if (character_at(format, index) == '.') {
    directive.spec[length++] = '.', index++;
    if (!is_at_digit()) directive.spec[length++] = '0';
    copy_digits();
  }
  u32 conversion = character_at(format, index);
  directive.spec[length] = 0, directive.conversion = conversion, directive.end = index + 1;
  return conversion == 's' || conversion == 'r' || conversion == 'a' || (conversion == '%' && index == start + 1);
}

static FN bool can_join(Text format, const Node* item) {
  Directive directive;
  NO_UNROLL
  for (u32 index = 0; index < format.length; index++) {
    if (format[index] != '%') continue;
    if (!read_directive(format, index, directive)) return false;
    index = directive.end - 1;
    if (directive.conversion == '%') continue;
    if (!item || item->is(Form::Starred)) return false;
    item = item->next;
  }
  return !item;
}

static FN bool may_have_effects(const Node* items) {
  for (; items; items = items->next) {
    const Node* item = items->is(Form::Attribute) ? items->first : items;
    if (!item->is(Form::Name) && !item->is(Form::Constant)) return true;
  }
  return false;
}

FN void join_percent_format(Compilation& shared, Node* node) {
  Node *const literal = node->first, *const items = node->second();
  if (!literal->is(Form::Constant) || !literal->constant.is(Kind::Str) || !items->is(Form::Tuple)) return;
  const Text format = text_of(*shared.vm, literal->constant);
  Node* item = items->first;
  if (!item || !may_have_effects(item->next) || format.length > MAX_FORMAT_LENGTH || !can_join(format, item)) return;
  Builder joined = shared.build(Form::Joined, node->position());
  auto constant = [&](InternedString* text) { return shared.make_constant(node->position(), text->text); };
  NO_UNROLL
  for (u32 start = 0, index = 0; start < format.length && !shared.failed(); start = index) {
    while (index < format.length && format[index] != '%') index++;
    if (index > start) shared.add(joined, constant(shared.interned(format.slice(start, index))));
    if (index == format.length) break;
    Directive directive;
    read_directive(format, index, directive);
    index = directive.end;
    if (directive.conversion == '%') {
      shared.add(joined, constant(shared.interned("%")));
      continue;
    }
    Node* value = item;
    item = item->next, value->next = nullptr;
    Node* spec = directive.spec[0] ? constant(shared.interned(directive.spec)) : nullptr;
    Node* field = shared.make(Form::Field, value->position(), value, spec);
    field->op = u8(directive.conversion), field->has_walrus = value->has_walrus, field->suspends = value->suspends;
    shared.add(joined, field);
  }
  if (!shared.failed()) node->form = Form::Joined, node->op = 0, node->first = joined.node->first;
}

}  // namespace snek::compiler
