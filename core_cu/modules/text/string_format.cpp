// str(), format() and str.format(). Fields that need Python code are left to patches/prelude/builtins/formatting.py.
#include "modules/text/string_arguments.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/text/format.h"

namespace snek {

static FN Value construct_str(Vm& vm, Args args) { return args.count ? convert_field(vm, args[0], 's') : empty_str(); }
static FN Value ascii(Vm& vm, Args args) { return convert_field(vm, args[0], 'a'); }

static FN Value escape_beyond_ascii(Vm& vm, Args args) {
  Text text = text_of(vm, TRY(string_argument(vm, empty_str(), args[0])));
  CHECK(charge_for(vm, text));
  TextBuilder out(vm);
  CHECK(write_ascii(vm, out, text));
  return out.finish();
}

static FN Value format(Vm& vm, Args args) {
  Value spec = args.get(1, empty_str());
  spec = TRY(string_argument(vm, empty_str(), spec, "format() argument 2 must be str, not %t"));
  if (args[0].is(Kind::Str) && spec == empty_str()) return args[0];
  TextBuilder out(vm);
  CHECK(write_formatted(vm, out, args[0], text_of(vm, spec)));
  return out.finish();
}

static FN Value format_with_answers(Vm& vm, Args args) {
  return is_string(args[0]) && args[2].is(Kind::Dict) ? percent_format(vm, args[0], args[1], args[2]) : defer();
}

// Some literal text, and maybe a field after it: {name!conversion:spec}.
struct Markup {
  Text literal, name, spec;
  u32 conversion;
  bool has_field, nested;
};

INLINE Value refuse(Vm& vm, const char* message) { return raise_error(vm, Type::ValueError, message); }

static FN Value read_field(Vm& vm, Text text, u32& index, Markup& markup) {
  u32 start = index, end = 0;
  for (bool bracketed = false; index < text.length && !end;) {
    u32 character = text[index++];
    bracketed = bracketed ? character != ']' : character == '[';
    if (!bracketed && character == '{') return refuse(vm, "unexpected '{' in field name");
    if (!bracketed && (character == '}' || character == ':' || character == '!')) end = character;
  }
  if (!end) return refuse(vm, "expected '}' before end of string");
  markup.name = text.slice(start, index - 1);
  if (end == '!') {
    if (index == text.length) return refuse(vm, "end of string while looking for conversion specifier");
    markup.conversion = text[index++];
    end = index < text.length ? text[index++] : ':';
    if (end != '}' && end != ':') return refuse(vm, "expected ':' after conversion specifier");
  }
  start = index;
  for (u32 depth = end == ':'; depth; index++) {
    if (index == text.length) return refuse(vm, "unmatched '{' in format spec");
    markup.nested |= text[index] == '{';
    depth += (text[index] == '{') - (text[index] == '}');
  }
  markup.spec = text.slice(start, index - (end == ':'));
  return none();
}

static FN Value read_markup(Vm& vm, Text text, u32& index, Markup& markup) {
  u32 start = index;
  index =
      u32(TRY(skip_while(vm, start, text.length, [=](u32 at) { return text[at] != '{' && text[at] != '}'; })).as_int());
  markup = {text.slice(start, index), {}, {}, 0, false, false};
  if (index == text.length) return none();
  u32 brace = text[index++];
  if (index < text.length && text[index] == brace) {
    markup.literal = text.slice(start, index++);
    return none();
  }
  if (brace == '}' || index == text.length) {
    return raise_error(vm, Type::ValueError, "Single '%c' encountered in format string", brace);
  }
  markup.has_field = true;
  return read_field(vm, text, index, markup);
}

// A list of (literal, name, spec, conversion), as string.Formatter.parse gives them.
static FN Value parse_format(Vm& vm, Args args) {
  Text text = text_of(vm, TRY(string_argument(vm, empty_str(), args[0], "expected str, got %t")));
  CHECK(charge_for(vm, text));
  Value list = TRY(once(vm, [&] { return new_list(vm); }));
  u32 done = 0;
  auto read_next = [&] {
    if (done == text.length) return list;
    Markup markup;
    u32 index = done;
    CHECK(read_markup(vm, text, index, markup));
    Value parts[] = {TRY(make_str(vm, markup.literal)), markup.has_field ? TRY(make_str(vm, markup.name)) : none(),
                     markup.has_field ? TRY(make_str(vm, markup.spec)) : none(),
                     markup.conversion ? TRY(make_character(vm, markup.conversion)) : none()};
    CHECK(list_append(vm, list, TRY(make_tuple(vm, parts, 4))));
    return done = index, keep_going();
  };
  return run_iterations(vm, 0, 8, read_next, done);
}

// The value of a field with a plain number or name, or Empty. `automatic` is -1 once a field has had a number.
static FN Value simple_field(Vm& vm, Text name, Args values, Value keywords, i32& automatic) {
  u32 digits = 0;
  i64 number = read_count(name, digits);
  if (digits == name.length) {
    if (digits ? automatic > 0 : automatic < 0) return empty();
    if (!digits) number = automatic;
    automatic = digits ? -1 : automatic + 1;
    return number < values.count ? values[u32(number)] : empty();
  }
  for (u32 index = 0; index < name.length; index++) {
    if (name[index] == '.' || name[index] == '[') return empty();
  }
  return keywords.is(Kind::Dict) ? dict_get(vm, keywords, TRY(make_str(vm, name))) : empty();
}

static FN Value format_fields(Vm& vm, Text text, Args values, Value keywords) {
  CHECK(charge_for(vm, text));
  TextBuilder out(vm);
  i32 numbered = 0;
  u32 done = 0;
  auto write_next = [&] {
    Markup markup;
    i32 automatic = numbered;
    u32 index = done;
    CHECK(read_markup(vm, text, index, markup));
    CHECK(out.put_long(markup.literal));
    if (markup.has_field) {
      Value value = TRY(simple_field(vm, markup.name, values, keywords, automatic));
      u32 letter = markup.conversion;
      if (value.is_empty() || markup.nested || (letter && letter != 's' && letter != 'r' && letter != 'a'))
        return defer();
      CHECK(write_formatted(vm, out, letter ? TRY(convert_field(vm, value, letter)) : value, markup.spec));
    }
    numbered = automatic, done = index;
    return done < text.length ? keep_going() : none();
  };
  CHECK(run_iterations(vm, 0, 8, write_next, numbered, done, out));
  return out.finish();
}

static FN Value str_format(Vm& vm, Args args) { return format_fields(vm, text_of(vm, args[0]), args.from(1), none()); }

// (template, values, keywords). None if it takes Python code.
static FN Value format_simply(Vm& vm, Args args) {
  if (!args[0].is(Kind::Str) || !args[1].is(Kind::Tuple)) return none();
  Items values = tuple_items(vm, args[1]);
  Value result = format_fields(vm, text_of(vm, args[0]), {values.data, values.length, 1}, args[2]);
  return result == defer() ? none() : result;
}

// clang-format off
NATIVE_TABLE(string_format,
  {"str", construct_str, 0, 1},
  {"ascii", ascii, 1, 1},
  {"format", format, 1, 2},
  {"str.format", str_format, 1, MANY},
  {"escape_beyond_ascii", escape_beyond_ascii, 1, 1},
  {"format_with_answers", format_with_answers, 3, 3},
  {"format_simply", format_simply, 3, 3},
  {"parse_format", parse_format, 1, 1});
// clang-format on

}  // namespace snek
