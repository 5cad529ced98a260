// The natives behind re.Pattern and re.Match. patches/stdlib/re/ has the classes, and the bodies that run for keywords.
#include "modules/regex/matcher.h"
#include "modules/regex/reader.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

using namespace regex;

// A Buffer. The start and end of each group follow.
struct Spans : Object {
  static constexpr u32 SIGNATURE = 0xfe9e5ba5;
  u32 signature;
  u32 group_count;
  u32 from, limit;
  i32 last_group;
  u32 unused;
  INLINE const i32* ends() const { return tail_of<const i32>(this); }
};

static_assert(PATTERN_PROGRAM == 0 && MATCH_SPANS == 0 && int(PATTERN_SLOT_COUNT) == MATCH_SLOT_COUNT);

// The slots of a Pattern or Match, whose first holds a Buffer with this signature; or null.
static FN const Value* slots_with(const Vm& vm, Value self, u32 signature) {
  if (!self.is(Kind::Instance)) return nullptr;
  const Instance* instance = read<Instance>(vm, self);
  if (instance->words < WORDS_OF<Instance> + MATCH_SLOT_COUNT || !instance->slots()[0].is(Kind::Buffer)) return nullptr;
  const Buffer* buffer = view<Buffer>(vm, instance->slots()[0]);
  return buffer->size() && *buffer->data<u32>() == signature ? instance->slots() : nullptr;
}

static FN Value refuse_receiver(Vm& vm, Value self) {
  return raise_error(vm, Type::TypeError, "a method of re.Pattern or re.Match doesn't apply to a '%t' object", self);
}

#define SLOTS_OF(self, Contents)                                       \
  ({                                                                   \
    const Value* slots_ = slots_with(vm, (self), Contents::SIGNATURE); \
    if (UNLIKELY(!slots_)) return refuse_receiver(vm, (self));         \
    slots_;                                                            \
  })

static FN Value subject_argument(Vm& vm, Value argument, bool for_bytes) {
  Value subject = unwrap_subclass(vm, argument);
  if (for_bytes ? is_bytes_like(subject) : subject.is(Kind::Str)) return subject;
  if (is_string(subject)) {
    return raise_error(vm, Type::TypeError, "cannot use a %z pattern on a %z object", for_bytes ? "bytes" : "string",
                       for_bytes ? "string-like" : "bytes-like");
  }
  if (TRY(exports_buffer(vm, argument)).as_bool()) return convert_argument(vm, argument, Conversion::Bytes);
  return raise_error(vm, Type::TypeError, "expected string or bytes-like object, got '%t'", argument);
}

// A Matcher, with the arguments that it came from.
struct Scan : Matcher {
  const Value* pattern;
  Value subject;
  u32 from;

  // The bounds are the optional pos and endpos.
  FN Value begin(Vm& vm, Value self, Value string, Args bounds) {
    pattern = SLOTS_OF(self, Program);
    const Program* compiled = view<Program>(vm, pattern[PATTERN_PROGRAM]);
    subject =
        string.is(Kind::Str) && !compiled->for_bytes ? string : TRY(subject_argument(vm, string, compiled->for_bytes));
    Text whole = any_text_of(vm, subject);
    u32 clamped[] = {0, whole.length};
    NO_UNROLL
    for (u32 index = 0; index < bounds.count; index++) {
      clamped[index] = u32(smaller<i64>(larger<i64>(TRY(index_argument(vm, bounds[index])).as_int(), 0), whole.length));
    }
    from = clamped[0], whole.length = clamped[1];
    return start(vm, compiled, whole);
  }

  // Calls `visit` for each match up to the limit, and returns how many there were. `done` is the end of the match
  // before.
  template <class Visit, class... Kept>
  INLINE Value for_each_match(Vm& vm, i64 limit, u32& done, Visit visit, Kept&... kept) {
    u32 count = 0;
    bool was_empty = false;
    done = from;
    auto visit_next = [&] {
      if (count >= limit || !TRY(find(vm, done, Mode::Search, was_empty)).as_bool()) return small_int(count);
      CHECK(visit());
      done = u32(spans[1]), was_empty = spans[0] == spans[1], count++;
      return keep_going();
    };
    return repeat_until_done(vm, visit_next, count, done, was_empty, kept...);
  }
};

// A bytearray may have shrunk since it was matched.
static FN Value substring(Vm& vm, Value subject, i32 start, i32 stop, Value otherwise) {
  if (start < 0 || stop < start) return otherwise;
  Text text = any_text_of(vm, subject);
  if (u32(stop - start) == text.length && !start && !subject.is(Kind::ByteArray)) return subject;
  if (stop - start >= 8) CHECK(charge(vm, u32(stop - start) / 8));
  text = text.slice(smaller(u32(start), text.length), smaller(u32(stop), text.length));
  return subject.is(Kind::Str) ? make_str(vm, text) : make_bytes(vm, text);
}

// A Tuple of every group but the whole match.
static FN Value group_substrings(Vm& vm, Value subject, const i32* ends, u32 group_count, Value otherwise) {
  Value tuple = TRY(allocate_sequence(vm, Kind::Tuple, group_count - 1));
  NO_UNROLL
  for (u32 group = 1; group < group_count; group++) {
    fresh_items(vm, tuple)[group - 1] = TRY(substring(vm, subject, ends[2 * group], ends[2 * group + 1], otherwise));
  }
  return tuple;
}

static FN Value make_match(Vm& vm, const Scan& scan, Value self, Value string) {
  u32 count = scan.program->group_count;
  Spans* spans = NEED(allocate<Spans>(vm, Kind::Buffer, count));
  spans->signature = Spans::SIGNATURE, spans->group_count = count, spans->unused = 0;
  spans->from = scan.from, spans->limit = scan.text.length, spans->last_group = scan.last_group;
  store_each(spans + 1, count,
             [ends = scan.spans](u32 group) { return word_of(ends[2 * group], ends[2 * group + 1]); });
  Value cls = TRY(kind_argument(vm, scan.pattern[PATTERN_MATCH_CLASS], Kind::Class));
  bool is_fit = !(view<Class>(vm, cls)->flags & Class::HAS_PAYLOAD);
  Value match = is_fit ? new_instance_with(vm, cls, reference_to(vm, spans, Kind::Buffer), self, string) : defer();
  return match == defer() ? refuse_receiver(vm, self) : match;
}

// The arguments are a pattern, a string and bounds. If `previous` is not null, it goes on from the end of that match.
static FN Value find_one(Vm& vm, Args args, Mode mode, const i32* previous) {
  Scan scan;
  CHECK(scan.begin(vm, args[0], args[1], args.from(2)));
  bool found =
      TRY(scan.find(vm, previous ? previous[1] : scan.from, mode, previous && previous[0] == previous[1])).as_bool();
  return found ? make_match(vm, scan, args[0], args[1]) : none();
}

static FN Value search(Vm& vm, Args args) { return find_one(vm, args, Mode::Search, nullptr); }
static FN Value match(Vm& vm, Args args) { return find_one(vm, args, Mode::Match, nullptr); }
static FN Value fullmatch(Vm& vm, Args args) { return find_one(vm, args, Mode::FullMatch, nullptr); }

// following(match, adjoining): the next match of the same pattern.
static FN Value following(Vm& vm, Args args) {
  const Value* slots = SLOTS_OF(args[0], Spans);
  const Spans* spans = view<Spans>(vm, slots[MATCH_SPANS]);
  Value again[] = {slots[MATCH_PATTERN], slots[MATCH_STRING], small_int(spans->from), small_int(spans->limit)};
  return find_one(vm, {again, 4, 1}, args[1] == boolean(true) ? Mode::Match : Mode::Search, spans->ends());
}

static FN Value findall(Vm& vm, Args args) {
  Scan scan;
  CHECK(scan.begin(vm, args[0], args[1], args.from(2)));
  Value list = TRY(once(vm, [&] { return new_list(vm); })), nothing = TRY(substring(vm, scan.subject, 0, 0, none()));
  u32 count = scan.program->group_count, done;
  CHECK(scan.for_each_match(vm, MAX_SMALL_INT, done, [&] {
    const i32* last = scan.spans + 2 * (count - 1);
    return list_append(vm, list,
                       TRY(count > 2 ? group_substrings(vm, scan.subject, scan.spans, count, nothing)
                                     : substring(vm, scan.subject, last[0], last[1], nothing)));
  }));
  return list;
}

// How many matches to use, where 0 stands for all.
static FN Value limit_argument(Vm& vm, Args args, u32 index) {
  Value limit = TRY(index_argument(vm, args.get(index, small_int(0))));
  return limit == small_int(0) ? small_int(MAX_SMALL_INT) : limit;
}

static FN Value split(Vm& vm, Args args) {
  Scan scan;
  i64 limit = TRY(limit_argument(vm, args, 2)).as_int();
  CHECK(scan.begin(vm, args[0], args[1], {}));
  Value list = TRY(once(vm, [&] { return new_list(vm); }));
  u32 done;
  CHECK(scan.for_each_match(vm, limit, done, [&] {
    return for_each_index(vm, scan.program->group_count, [&](u32 group) {
      i32 start = group ? scan.spans[2 * group] : i32(done), stop = scan.spans[group ? 2 * group + 1 : 0];
      return list_append(vm, list, TRY(substring(vm, scan.subject, start, stop, none())));
    });
  }));
  CHECK(list_append(vm, list, TRY(substring(vm, scan.subject, done, i32(scan.text.length), none()))));
  return list;
}

struct Template {
  Text text;
  ScratchStack<TemplatePiece> pieces;
  u32 rest;

  // If the template is wrong, this gives (message, position).
  FN Value read(Vm& vm, const Value* pattern, Value source) {
    Reader reader = {vm, text = any_text_of(vm, source), !source.is(Kind::Str)};
    Value names = TRY(kind_argument(vm, pattern[PATTERN_NAMES], Kind::Dict));
    Value result = read_template(reader, view<Program>(vm, pattern[PATTERN_PROGRAM])->group_count, names, pieces);
    if (result == defer()) return reader.problem;
    rest = u32(TRY(result).as_int());
    return none();
  }

  FN Value write(Vm& vm, TextBuilder& out, Text subject, const i32* ends) {
    u32 before = out.length();
    NO_UNROLL
    for (u32 index = 0; index < pieces.count && !out.failed(); index++) {
      TemplatePiece piece = pieces[index];
      out.put(text.slice(piece.start, piece.stop));
      if (piece.then >= 0) {
        out.put(u32(piece.then));
      } else if (const i32* span = ends + 2 * ~piece.then; span[0] >= 0 && span[0] < span[1]) {
        CHECK(
            out.put_long(subject.slice(smaller(u32(span[0]), subject.length), smaller(u32(span[1]), subject.length))));
      }
    }
    out.put(text.slice(rest, text.length));
    return out.failed() ? retry() : charge(vm, pieces.count + (out.length() - before) / 8);
  }
};

// Defers unless the replacement is a valid template of the pattern's type.
static FN Value substitute(Vm& vm, Args args, bool counts) {
  Scan scan;
  Template replacement;
  i64 limit = TRY(limit_argument(vm, args, 3)).as_int();
  CHECK(scan.begin(vm, args[0], args[2], {}));
  bool for_bytes = scan.program->for_bytes;
  if (!args[1].is(for_bytes ? Kind::Bytes : Kind::Str)) return defer();
  if (!TRY(replacement.read(vm, scan.pattern, args[1])).is_none()) return defer();
  TextBuilder out(vm);
  u32 done;
  auto replace = [&] {
    CHECK(out.put_long(scan.text.slice(done, u32(scan.spans[0]))));
    return replacement.write(vm, out, scan.text, scan.spans);
  };
  i64 count = TRY(scan.for_each_match(vm, limit, done, replace, out)).as_int();
  Value result = scan.subject;
  if (count || result.is(Kind::ByteArray)) {
    CHECK(charge(vm, scan.text.length / 8));
    CHECK(out.put_long(scan.text.slice(done, scan.text.length)));
    result = TRY(for_bytes ? out.finish_bytes() : out.finish());
  }
  return counts ? make_pair(vm, result, small_int(count)) : result;
}

static FN Value sub(Vm& vm, Args args) { return substitute(vm, args, false); }
static FN Value subn(Vm& vm, Args args) { return substitute(vm, args, true); }

// template_problem(pattern, template): None, or (message, position).
static FN Value template_problem(Vm& vm, Args args) {
  Template replacement;
  return is_string(args[1]) ? replacement.read(vm, SLOTS_OF(args[0], Program), args[1]) : defer();
}

static FN Value matched_string(Vm& vm, const Value* match) {
  Value string = unwrap_subclass(vm, match[MATCH_STRING]);
  return LIKELY(is_string(string)) ? string : refuse_receiver(vm, string);
}

static FN Value expand(Vm& vm, Args args) {
  const Value* slots = SLOTS_OF(args[0], Spans);
  const Value* pattern = SLOTS_OF(slots[MATCH_PATTERN], Program);
  const Spans* spans = view<Spans>(vm, slots[MATCH_SPANS]);
  Value subject = TRY(matched_string(vm, slots));
  Template replacement;
  Kind kind = subject.is(Kind::Str) ? Kind::Str : Kind::Bytes;
  if (view<Program>(vm, pattern[PATTERN_PROGRAM])->group_count != spans->group_count)
    return refuse_receiver(vm, args[0]);
  if (!args[1].is(kind) || !TRY(replacement.read(vm, pattern, args[1])).is_none()) return defer();
  TextBuilder out(vm);
  CHECK(replacement.write(vm, out, any_text_of(vm, subject), spans->ends()));
  return finish_string(vm, kind, out);
}

// The number of the group that a number or name stands for.
static FN Value group_number(Vm& vm, const Value* match, Value key) {
  Value number = unwrap_subclass(vm, key);
  if (number.is(Kind::Str)) {
    Value names = SLOTS_OF(match[MATCH_PATTERN], Program)[PATTERN_NAMES];
    number = dict_get_name(vm, TRY(kind_argument(vm, names, Kind::Dict)), number);
  } else if (!number.is_int() && !find_special(vm, key, Name::index_).is_empty()) {
    number = TRY(index_argument(vm, key));
  }
  if (number.is_int() && u64(number.as_int()) < view<Spans>(vm, match[MATCH_SPANS])->group_count) return number;
  return raise_error(vm, Type::IndexError, "no such group");
}

static FN Value one_group(Vm& vm, const Value* match, Value key) {
  const i32* span = view<Spans>(vm, match[MATCH_SPANS])->ends() + 2 * TRY(group_number(vm, match, key)).as_int();
  return substring(vm, TRY(matched_string(vm, match)), span[0], span[1], none());
}

static FN Value group(Vm& vm, Args args) {
  const Value* slots = SLOTS_OF(args[0], Spans);
  if (args.count <= 2) return one_group(vm, slots, args.get(1, small_int(0)));
  Value tuple = TRY(allocate_sequence(vm, Kind::Tuple, args.count - 1));
  for (u32 index = 1; index < args.count; index++)
    fresh_items(vm, tuple)[index - 1] = TRY(one_group(vm, slots, args[index]));
  return tuple;
}

static FN Value groups(Vm& vm, Args args) {
  const Value* slots = SLOTS_OF(args[0], Spans);
  const Spans* spans = view<Spans>(vm, slots[MATCH_SPANS]);
  return group_substrings(vm, TRY(matched_string(vm, slots)), spans->ends(), spans->group_count, args.get(1, none()));
}

// The start (0), the end (1), or both (2).
static FN Value span_part(Vm& vm, Args args, u32 part) {
  const Value* slots = SLOTS_OF(args[0], Spans);
  i64 number = TRY(group_number(vm, slots, args.get(1, small_int(0)))).as_int();
  const i32* span = view<Spans>(vm, slots[MATCH_SPANS])->ends() + 2 * number;
  return part < 2 ? small_int(span[part]) : make_pair(vm, small_int(span[0]), small_int(span[1]));
}

static FN Value start(Vm& vm, Args args) { return span_part(vm, args, 0); }
static FN Value end(Vm& vm, Args args) { return span_part(vm, args, 1); }
static FN Value span(Vm& vm, Args args) { return span_part(vm, args, 2); }

// (pos, endpos, lastindex)
static FN Value match_positions(Vm& vm, Args args) {
  const Spans* spans = view<Spans>(vm, SLOTS_OF(args[0], Spans)[MATCH_SPANS]);
  Value parts[] = {small_int(spans->from), small_int(spans->limit), small_int(spans->last_group)};
  if (spans->last_group < 0) parts[2] = none();
  return make_tuple(vm, parts, 3);
}

static FN Value compile_pattern(Vm& vm, Args args) {
  if (!(args[0].is(Kind::Str) || args[0].is(Kind::Bytes)) || !args[1].is_int()) return defer();
  CHECK(expect_unbroken_work(vm, 8 * u64(text_of(vm, args[0]).length)));
  forbid_pauses(vm);
  return compile(vm, args[0], u32(args[1].as_int()));
}

// clang-format off
NATIVE_TABLE(regex,
  {"_re.compile", compile_pattern, 2, 2},
  {"_re.search", search, 2, 4},
  {"_re.match", match, 2, 4},
  {"_re.fullmatch", fullmatch, 2, 4},
  {"_re.following", following, 2, 2},
  {"_re.findall", findall, 2, 4},
  {"_re.split", split, 2, 3},
  {"_re.sub", sub, 3, 4},
  {"_re.subn", subn, 3, 4},
  {"_re.template_problem", template_problem, 2, 2},
  {"_re.expand", expand, 2, 2},
  {"_re.group", group, 1, MANY},
  {"_re.groups", groups, 1, 2},
  {"_re.start", start, 1, 2},
  {"_re.end", end, 1, 2},
  {"_re.span", span, 1, 2},
  {"_re.match_positions", match_positions, 1, 1});
// clang-format on

}  // namespace snek
