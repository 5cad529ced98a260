// Turns a pattern into steps in one pass. Jumps are relative, so a quantifier can insert steps before its atom.
#include "modules/regex/reader.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"
#include "objects/text/unicode.h"

namespace snek::regex {

// How many characters a part of the pattern can match.
struct Width {
  u32 min, max;
};

INLINE u32 saturated(u64 number) { return u32(smaller(number, u64(UNBOUNDED))); }
constexpr u32 STILL_OPEN = UNBOUNDED;  // as Width::min, with a `max` of 0

enum class Bracket : u8 { Plain, Capture, Atomic, Ahead, Behind, Condition };

// A group whose closing parenthesis is yet to come. The whole pattern is one.
struct OpenGroup {
  Bracket bracket;
  bool negated;
  u32 outer_flags;
  u32 position;
  u32 number;        // of its capture, or the slot of its Mark
  u32 start;         // its first step
  u32 branch_start;  // the first step of its last alternative
  // The Jump that ends the previous alternative, or 0. Until the group closes, these Jumps form a linked list.
  u32 last_exit;
  Width earlier, branch;
};

enum class Atom : u8 { None, Anchor, Repeated, Repeatable };

struct Compiler : Reader {
  u32 flags;
  Value names;
  ScratchStack<Step> steps = {};
  ScratchStack<OpenGroup> open = {};
  ScratchStack<Width> groups = {};
  SetWriter sets = {};
  u32 slot_count = 0;
  u32 highest_condition = 0, condition_position = 0;  // a condition may name a group that comes later

  // The last atom, whose width is not yet part of its branch's.
  Atom atom = Atom::None;
  u32 atom_start = 0;
  Width atom_width = {0, 0};

  INLINE bool unicode() const { return !for_bytes && !(flags & ASCII); }
  INLINE Folding folding() const { return Folding(flags & IGNORECASE ? 1 + unicode() : 0); }
  INLINE u32 new_slot() { return (slot_count += 2) - 2; }

  FN Value insert(u32 place, Op op, i32 operand = 0, u32 slot = 0);
  FN Value emit(Op op, i32 operand = 0, u32 slot = 0) { return insert(steps.count, op, operand, slot); }
  FN void begin_atom(Atom kind, Width width);
  FN Value emit_anchor(Op op);
  FN Value emit_set(bool negated);
  FN Value emit_character(u32 character);
  FN Value emit_reference(i64 group, u32 position);
  FN Value read_member();
  FN Value read_set();
  FN Value read_escape();
  FN Value make_atomic();
  FN Value repeat(u32 position, u32 min_count, u32 max_count);
  FN Value read_braces();
  FN Value open_group(Bracket bracket, u32 position, bool negated = false);
  FN Value group_named(Value name, u32 position);
  FN Value read_named(u32 position);
  FN Value read_condition(u32 position);
  FN Value read_flag_letters(bool turning_on);
  FN Value read_flags(u32 position);
  FN Value read_group();
  FN void end_branch();
  FN Value next_branch();
  FN Value close_group();
  FN Value read_item();
  FN Value finish();
};

FN Value Compiler::insert(u32 place, Op op, i32 operand, u32 slot) {
  CHECK(charge(vm, 1 + (steps.count - place) / 4));
  CHECK(steps.push(vm, {}));
  NO_UNROLL
  for (u32 index = steps.count - 1; index > place; index--) steps[index] = steps[index - 1];
  steps[place] = {slot << 8 | u32(op), operand, 0, 0};
  return none();
}

FN void Compiler::begin_atom(Atom kind, Width width) {
  Width& branch = open.last().branch;
  branch = {saturated(u64(branch.min) + atom_width.min), saturated(u64(branch.max) + atom_width.max)};
  atom = kind, atom_start = steps.count, atom_width = width;
}

FN Value Compiler::emit_anchor(Op op) {
  begin_atom(Atom::Anchor, {0, 0});
  return emit(op, unicode());
}

FN Value Compiler::emit_set(bool negated) {
  begin_atom(Atom::Repeatable, {1, 1});
  return emit(Op::Set, sets.close(negated));
}

FN Value Compiler::emit_character(u32 character) {
  if (!(flags & IGNORECASE) || (character < 128 && !is_letter(character))) {
    begin_atom(Atom::Repeatable, {1, 1});
    return emit(Op::Character, i32(character));
  }
  CHECK(sets.open(vm, folding(), unicode()));
  CHECK(sets.add_range(vm, character, character));
  return emit_set(false);
}

FN Value Compiler::emit_reference(i64 group, u32 position) {
  if (groups[u32(group)].min > groups[u32(group)].max) return fail(position, "cannot refer to an open group");
  begin_atom(Atom::Repeatable, groups[u32(group)]);
  return emit(Op::Reference, i32(folding()), u32(group));
}

INLINE bool is_category(u32 letter) { return (letter | 32) == 'd' || (letter | 32) == 's' || (letter | 32) == 'w'; }

// A character, or None for a category, which goes straight into the set.
FN Value Compiler::read_member() {
  if (!take('\\')) return small_int(next());
  if (!is_category(peek())) return read_character_escape(true);
  sets.add_category(next());
  return none();
}

FN Value Compiler::read_set() {
  u32 position = at - 1;
  bool negated = take('^');
  CHECK(sets.open(vm, folding(), unicode()));
  do {
    if (peek() == END) return fail(position, "unterminated character set");
    u32 start = at;
    Value first = TRY(read_member()), last = first;
    if (peek() == '-' && peek(1) != ']' && peek(1) != END) {
      at++;
      last = TRY(read_member());
      if (first.is_none() || last.is_none() || last.bits < first.bits) return fail(start, "bad character range %s");
    }
    if (first.is_int()) CHECK(sets.add_range(vm, u32(first.as_int()), u32(last.as_int())));
  } while (!take(']'));
  return emit_set(negated);
}

FN Value Compiler::read_escape() {
  u32 position = at - 1, letter = peek();
  if (take('A') || take('Z') || take('z')) return emit_anchor(letter == 'A' ? Op::TextStart : Op::TextEnd);
  if (take('b') || take('B')) {
    CHECK(emit_anchor(Op::Boundary));
    steps.last().min_count = letter == 'B';
    return none();
  }
  if (is_category(letter)) {
    CHECK(sets.open(vm, Folding::None, unicode()));
    sets.add_category(next());
    return emit_set(false);
  }
  Value character = TRY(read_character_escape(false));
  if (character.is_int()) return emit_character(u32(character.as_int()));
  i64 group = read_number(10, 2);
  return group < groups.count ? emit_reference(group, position)
                              : fail(position + 1, "invalid group reference %d", group);
}

FN Value Compiler::make_atomic() {
  u32 slot = new_slot();
  CHECK(insert(atom_start, Op::Mark, 0, slot));
  return emit(Op::Commit, false, slot);
}

FN Value Compiler::repeat(u32 position, u32 min_count, u32 max_count) {
  if (atom != Atom::Repeatable) return fail(position, atom == Atom::Repeated ? "multiple repeat" : "nothing to repeat");
  bool lazy = take('?'), possessive = !lazy && take('+');
  atom = Atom::Repeated;
  atom_width = {saturated(u64(atom_width.min) * min_count), saturated(u64(atom_width.max) * max_count)};
  if (steps.count == atom_start + 1 && steps.last().op() <= Op::Set) {
    Step& run = steps.last();
    if (run.op() == Op::Character) {
      CHECK(sets.open(vm, Folding::None, false));
      CHECK(sets.add_range(vm, run.operand, run.operand));
      run.operand = sets.close(false);
    }
    run = {u32(lazy ? Op::LazyRun : possessive ? Op::PossessiveRun : Op::GreedyRun), run.operand, min_count, max_count};
    return none();
  }
  if (possessive) CHECK(make_atomic());
  i32 length = i32(steps.count - atom_start);
  if (min_count == 0 && max_count == 1 && !lazy) {
    CHECK(insert(atom_start, Op::Split, length + 1));
  } else {
    u32 slot = new_slot();
    CHECK(insert(atom_start, Op::LoopStart, length + 1, slot));
    CHECK(emit(lazy ? Op::LazyLoop : Op::GreedyLoop, -length, slot));
    steps.last().min_count = min_count, steps.last().max_count = max_count;
  }
  return possessive ? make_atomic() : none();
}

// A brace that does not begin a repeat count is a literal character.
FN Value Compiler::read_braces() {
  u32 start = at;
  i64 min_count = read_number(10, UNBOUNDED), max_count = min_count;
  if (take(',')) max_count = is_digit(peek()) ? read_number(10, UNBOUNDED) : -1;
  if (at == start || !take('}')) {
    at = start;
    return emit_character('{');
  }
  if (larger(min_count, max_count) >= UNBOUNDED)
    return raise_error(vm, Type::OverflowError, "the repetition number is too large");
  if (u64(max_count) < u64(min_count)) return fail(start, "min repeat greater than max repeat");
  return repeat(start - 1, u32(min_count), u32(max_count));
}

FN Value Compiler::open_group(Bracket bracket, u32 position, bool negated) {
  if (open.count) begin_atom(Atom::None, {0, 0});
  u32 start = steps.count, number = groups.count;
  if (bracket == Bracket::Capture) {
    CHECK(groups.push(vm, {STILL_OPEN, 0}));
    CHECK(emit(Op::Save, 0, 2 * number));
  } else if (bracket == Bracket::Condition) {
    CHECK(emit(Op::IfGroup));
  } else if (bracket != Bracket::Plain) {
    CHECK(emit(Op::Mark, 0, number = new_slot()));
    if (negated) CHECK(emit(Op::Split));
    if (bracket == Bracket::Behind) CHECK(emit(Op::Back));
  }
  return open.push(vm, {bracket, negated, flags, position, number, start, steps.count, 0, {UNBOUNDED, 0}, {0, 0}});
}

FN Value Compiler::group_named(Value name, u32 position) {
  Value number = dict_get_name(vm, names, TRY(check_group_name(name, position)));
  return number.is_empty() ? fail(position, "unknown group name %r", name) : number;
}

// Reads what follows "(?P": a named group, or a reference to one.
FN Value Compiler::read_named(u32 position) {
  u32 sign = next(), start = at;
  if (sign == END) return fail(at, "unexpected end of pattern");
  if (sign != '<' && sign != '=') return fail(position + 1, "unknown extension %s");
  Value name = TRY(read_name(sign == '<' ? '>' : ')', "group name"));
  if (sign == '=') return emit_reference(TRY(group_named(name, start)).as_int(), start);
  Value earlier = dict_get_name(vm, names, TRY(check_group_name(name, start)));
  if (earlier.is_int()) {
    const char* format = "redefinition of group name %r as group %d; was group %d";
    return fail(start, "%s", TRY(format_message(vm, format, name, groups.count, earlier.as_int())));
  }
  CHECK(dict_set(vm, names, name, small_int(groups.count)));
  return open_group(Bracket::Capture, position);
}

FN Value Compiler::read_condition(u32 position) {
  u32 start = at;
  Value name = TRY(read_name(')', "group name"));
  i64 group = number_in(vm, name);
  if (group < 0) group = TRY(group_named(name, start)).as_int();
  if (group == 0) return fail(start, "bad group number");
  if (group > LONGEST_PATTERN) return fail(start, "invalid group reference %d", group);
  if (group > highest_condition) highest_condition = u32(group), condition_position = start;
  CHECK(open_group(Bracket::Condition, position));
  steps.last().head |= u32(group) << 8;
  return none();
}

constexpr u32 TYPE_FLAGS = ASCII | LOCALE | UNICODE;

static FN u32 flag_of(u32 letter) {
  NO_UNROLL
  for (u32 bit = 1; bit < 9; bit++) {
    if (letter == u32("?iLmsux?a"[bit]) && letter != '?') return 1 << bit;
  }
  return 0;
}

// Reads up to and including the sign that ends them.
FN Value Compiler::read_flag_letters(bool turning_on) {
  u32 found = 0, letter;
  while (u32 flag = flag_of(letter = next())) {
    found |= flag;
    if (!(flag & TYPE_FLAGS)) continue;
    if (!turning_on) return fail(at, "bad inline flags: cannot turn off flags 'a', 'u' and 'L'");
    if (flag == LOCALE && !for_bytes) return fail(at, "bad inline flags: cannot use 'L' flag with a str pattern");
    if (flag == UNICODE && for_bytes) return fail(at, "bad inline flags: cannot use 'u' flag with a bytes pattern");
    if ((found & TYPE_FLAGS) != flag) return fail(at, "bad inline flags: flags 'a', 'u' and 'L' are incompatible");
  }
  if (turning_on ? letter == ':' || letter == '-' || letter == ')' : letter == ':' && found) return small_int(found);
  const char* missing = turning_on ? "missing -, : or )" : found ? "missing :" : "missing flag";
  return fail(at - (letter != END), letter != END && traits_of(letter) & ALPHABETIC ? "unknown flag" : missing);
}

FN Value Compiler::read_flags(u32 position) {
  u32 on = u32(TRY(read_flag_letters(true)).as_int()), sign = text[at - 1];
  if (sign == ')') {
    if (open.count > 1 || steps.count || atom != Atom::None) {
      return fail(position, "global flags not at the start of the expression");
    }
    open.last().outer_flags = flags |= on;
    return none();
  }
  u32 off = sign == '-' ? u32(TRY(read_flag_letters(false)).as_int()) : 0;
  if (on & off) return fail(at - 1, "bad inline flags: flag turned on and off");
  CHECK(open_group(Bracket::Plain, position));
  flags = ((on & TYPE_FLAGS ? flags & ~TYPE_FLAGS : flags) | on) & ~off;
  return none();
}

FN Value Compiler::read_group() {
  u32 position = at - 1;
  if (!take('?')) return open_group(Bracket::Capture, position);
  if (flag_of(peek()) || peek() == '-') return read_flags(position);
  bool behind = take('<');
  u32 sign = next();
  if (sign == END) return fail(at, "unexpected end of pattern");
  if (sign == '=' || sign == '!') return open_group(behind ? Bracket::Behind : Bracket::Ahead, position, sign == '!');
  switch (behind ? 0 : sign) {
    case ':': return open_group(Bracket::Plain, position);
    case '>': return open_group(Bracket::Atomic, position);
    case 'P': return read_named(position);
    case '(': return read_condition(position);
    case '#':
      while ((sign = next()) != ')') {
        if (sign == END) return fail(position, "missing ), unterminated comment");
        if (sign == '\\') next();
      }
      return none();
    default: return fail(position + 1, "unknown extension %s");
  }
}

FN void Compiler::end_branch() {
  begin_atom(Atom::None, {0, 0});
  OpenGroup& group = open.last();
  group.earlier = {smaller(group.earlier.min, group.branch.min), larger(group.earlier.max, group.branch.max)};
  group.branch = {0, 0};
}

FN Value Compiler::next_branch() {
  end_branch();
  OpenGroup& group = open.last();
  u32 fork = group.start;
  if (group.bracket != Bracket::Condition) {
    CHECK(insert(fork = group.branch_start, Op::Split));
  } else if (group.last_exit) {
    return fail(at - 1, "conditional backref with more than two branches");
  }
  CHECK(emit(Op::Jump, i32(group.last_exit)));
  steps[fork].operand = i32(steps.count - fork);
  group.last_exit = steps.count - 1, group.branch_start = steps.count;
  return none();
}

// The group becomes the last atom.
FN Value Compiler::close_group() {
  end_branch();
  const OpenGroup& group = open[--open.count];
  for (u32 exit = group.last_exit, before; exit; exit = before) {
    before = u32(steps[exit].operand);
    steps[exit].operand = i32(steps.count - exit);
  }
  flags = group.outer_flags;
  atom = Atom::Repeatable, atom_start = group.start, atom_width = group.earlier;
  switch (group.bracket) {
    case Bracket::Plain: return none();
    case Bracket::Capture: groups[group.number] = atom_width; return emit(Op::Save, 0, 2 * group.number + 1);
    case Bracket::Atomic: return emit(Op::Commit, false, group.number);
    case Bracket::Condition:
      if (!group.last_exit) steps[group.start].operand = i32(steps.count - group.start), atom_width.min = 0;
      return none();
    case Bracket::Behind:
      if (atom_width.min != atom_width.max) return fail(END, "look-behind requires fixed-width pattern");
      steps[group.start + 1 + group.negated].operand = i32(atom_width.min);
      break;
    case Bracket::Ahead: break;
  }
  atom_width = {0, 0};
  if (group.negated) steps[group.start + 1].operand = i32(steps.count - group.start);
  return emit(group.negated ? Op::Reject : Op::Commit, true, group.number);
}

FN Value Compiler::read_item() {
  u32 character = next();
  if (flags & VERBOSE && (character == '#' || is_ascii_space(character))) {
    while (character == '#' && peek() != END && next() != '\n') continue;
    return none();
  }
  switch (character) {
    case '\\': return read_escape();
    case '[': return read_set();
    case '(': return read_group();
    case ')': return open.count > 1 ? close_group() : fail(at - 1, "unbalanced parenthesis");
    case '|': return next_branch();
    case '*':
    case '+':
    case '?': return repeat(at - 1, character == '+', character == '?' ? 1 : UNBOUNDED);
    case '{': return read_braces();
    case '^': return emit_anchor(flags & MULTILINE ? Op::LineStart : Op::TextStart);
    case '$': return emit_anchor(flags & MULTILINE ? Op::LineEnd : Op::LastLineEnd);
    case '.':
      CHECK(sets.open(vm, Folding::None, false));
      if (!(flags & DOTALL)) CHECK(sets.add_range(vm, '\n', '\n'));
      return emit_set(true);
    default: return emit_character(character);
  }
}

FN Value Compiler::finish() {
  if (open.count > 1) return fail(open.last().position, "missing ), unterminated subpattern");
  if (highest_condition >= groups.count)
    return fail(condition_position, "invalid group reference %d", highest_condition);
  CHECK(close_group());
  CHECK(emit(Op::Accept));
  u64 step_words = u64(steps.count) * WORDS_OF<Step>;
  Program* program = NEED(allocate<Program>(vm, Kind::Buffer, step_words + sets.words.count));
  program->signature = Program::SIGNATURE, program->for_bytes = for_bytes, program->shortest = atom_width.min;
  program->step_count = steps.count, program->group_count = groups.count, program->slot_count = slot_count;
  copy_words(program->steps(), steps.items, step_words);
  copy_words(program->steps() + steps.count, sets.words.items, sets.words.count);
  CHECK(optimize(vm, program));
  Value parts[] = {reference_to(vm, program, Kind::Buffer), small_int(flags), small_int(groups.count - 1), names};
  return make_tuple(vm, parts, 4);
}

FN Value compile(Vm& vm, Value pattern, u32 flags) {
  Compiler compiler = {{vm, text_of(vm, pattern), pattern.is(Kind::Bytes)}, flags, TRY(new_dict(vm))};
  if (compiler.text.length > LONGEST_PATTERN) return raise_error(vm, Type::OverflowError, "the pattern is too long");
  CHECK(charge(vm, compiler.text.length));
  CHECK(compiler.groups.push(vm, {STILL_OPEN, 0}));
  Value result = compiler.open_group(Bracket::Plain, 0);
  while (!result.failed() && compiler.peek() != Reader::END) result = compiler.read_item();
  if (!result.failed()) result = compiler.finish();
  return result == defer() ? compiler.problem : result;
}

}  // namespace snek::regex
