// The methods of str, bytes and bytearray that test or change each character, and chr() and ord().
#include "modules/text/fast_text.h"
#include "modules/text/string_arguments.h"
#include "objects/containers/dict.h"
#include "objects/text/unicode.h"

namespace snek {

// Bytes know only ASCII.
INLINE u32 traits_in(bool is_str, u32 character) { return is_str || character < 128 ? traits_of(character) : 0; }

enum class CaseConversion : u8 { Lower, Upper, Title, Fold, Capitalize, Swap };

// Whether the nearest character on one side that case does not ignore is cased.
static FN bool borders_cased(Text text, u32 index, i32 step) {
  for (index += step; index < text.length; index += step) {
    u32 traits = traits_of(text[index]);
    if (!(traits & CASE_IGNORABLE)) return traits & CASED;
  }
  return false;
}

static FN void write_in_case(TextBuilder& out, Text text, u32 index, Case wanted) {
  constexpr u32 CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2;
  bool final = text[index] == CAPITAL_SIGMA && wanted == Case::Lower && borders_cased(text, index, -1) &&
               !borders_cased(text, index, 1);
  u64 changed = final ? FINAL_SIGMA : change_case(text[index], wanted);
  do {
    out.put(u32(changed) & ((1 << CHARACTER_BITS) - 1));
  } while (changed >>= CHARACTER_BITS);
}

static FN Value recase_slowly(Vm& vm, Value self, CaseConversion how) {
  Text text = any_text_of(vm, self);
  TextBuilder out(vm);
  bool is_str = self.is(Kind::Str), in_word = false;
  // Gives the case that a character must be changed to, or says that it stays as it is.
  auto changes = [&](u32 index, Case& wanted) {
    u32 traits = traits_in(is_str, text[index]);
    wanted = Case(how);
    if (how == CaseConversion::Title) wanted = in_word ? Case::Lower : Case::Title;
    if (how == CaseConversion::Capitalize) wanted = index ? Case::Lower : Case::Title;
    if (how == CaseConversion::Swap) wanted = traits & UPPERCASE ? Case::Lower : Case::Upper;
    in_word = traits & CASED;
    return how == CaseConversion::Swap ? bool(traits & (UPPERCASE | LOWERCASE)) : in_word;
  };
  auto write = [&](u32 first, u32 stop) {
    Case wanted;
    for (u32 end; first < stop; first = end + 1) {
      for (end = first; end < stop && text[end] < 128;) end++;
      out.put_each(end - first, [&](u32 index) {
        u32 character = text[first + index];
        if (!changes(first + index, wanted)) return character;
        return wanted == Case::Lower || wanted == Case::Fold ? character | 32 : character & ~32u;
      });
      if (end < stop) changes(end, wanted) ? write_in_case(out, text, end, wanted) : out.put(text[end]);
    }
  };
  CHECK(for_each_range(vm, text.length, 1, write, in_word, out));
  return finish_string(vm, self.kind(), out);
}

// Flips the case of the 26 letters from `first` on, in a word of ASCII.
INLINE u64 flip_letters(u64 word, u32 first) {
  u64 reached = word + EACH_BYTE * (128 - first), passed = word + EACH_BYTE * (128 - first - 26);
  return word ^ (reached & ~passed & TOP_BITS) >> 2;
}

static FN Value recase(Vm& vm, Value self, CaseConversion how) {
  Text text = any_text_of(vm, self);
  CHECK(charge_for(vm, text));
  bool uniform = how == CaseConversion::Lower || how == CaseConversion::Upper || how == CaseConversion::Fold;
  if (!uniform || self.is(Kind::ByteArray) || text.wide || !text.length) return recase_slowly(vm, self, how);
  const u64* words = words_of(text);
  u32 first = how == CaseConversion::Upper ? 'a' : 'A';
  if (text.length == 1 && words[0] < 128 && self.is(Kind::Str))
    return narrow_character(u8(flip_letters(words[0], first)));
  Value result = TRY(allocate_text_once(vm, self.kind(), text.length, false));
  u64* flipped = tail_of<u64>(own<Str>(vm, result));
  Value not_ascii = TRY(search_ranges(vm, u32(words_for_bytes(text.length)), 2, [&](u32 index, u32 stop) {
    NO_UNROLL
    for (; index < stop; index++) {
      u64 word = index < text.length / 8 ? words[index] : partial_word(text);
      if (word & TOP_BITS) return boolean(true);
      flipped[index] = flip_letters(word, first);
    }
    return none();
  }));
  return not_ascii.is_none() ? result : recase_slowly(vm, self, how);
}

static FN Value lower(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Lower); }
static FN Value upper(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Upper); }
static FN Value title(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Title); }
static FN Value fold_case(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Fold); }
static FN Value capitalize(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Capitalize); }
static FN Value swap_case(Vm& vm, Args args) { return recase(vm, args[0], CaseConversion::Swap); }

// Returns the result of a test of a string's characters, after charging for as many as it has examined.
INLINE Value verdict_after(Vm& vm, u32 looked_at, bool verdict) {
  CHECK(charge(vm, looked_at / 8));
  return boolean(verdict);
}

static FN Value all_have(Vm& vm, Value self, u32 traits, u32 start = 0) {
  Text text = any_text_of(vm, self);
  bool is_str = self.is(Kind::Str);
  auto has_trait = [=](u32 index) { return traits_in(is_str, text[index]) & traits; };
  u32 passed = u32(TRY(skip_while(vm, start, text.length, has_trait)).as_int());
  return verdict_after(vm, passed, passed && passed == text.length);
}

static FN Value is_alphabetic(Vm& vm, Args args) { return all_have(vm, args[0], ALPHABETIC); }
static FN Value is_alphanumeric(Vm& vm, Args args) { return all_have(vm, args[0], ALPHABETIC | NUMERIC); }
static FN Value is_decimal(Vm& vm, Args args) { return all_have(vm, args[0], DECIMAL); }
static FN Value is_digit(Vm& vm, Args args) { return all_have(vm, args[0], DIGIT); }
static FN Value is_numeric(Vm& vm, Args args) { return all_have(vm, args[0], NUMERIC); }

static FN Value is_all_printable(Vm& vm, Args args) {
  return text_of(vm, args[0]).length ? all_have(vm, args[0], PRINTABLE) : boolean(true);
}

static FN Value is_identifier(Vm& vm, Args args) {
  Text text = text_of(vm, args[0]);
  return text.length && starts_identifier(text[0]) ? all_have(vm, args[0], CONTINUES_IDENTIFIER, 1) : boolean(false);
}

static FN Value is_all_space(Vm& vm, Args args) {
  Text text = any_text_of(vm, args[0]);
  bool is_str = args[0].is(Kind::Str);
  auto is_blank = [=](u32 index) { return is_str ? is_space(text[index]) : is_ascii_space(text[index]); };
  u32 passed = u32(TRY(skip_while(vm, 0, text.length, is_blank)).as_int());
  return verdict_after(vm, passed, passed && passed == text.length);
}

static FN Value is_ascii(Vm& vm, Args args) {
  Text text = any_text_of(vm, args[0]);
  if (args[0].is(Kind::Str) && text.length >= SHORT_TEXT) {
    if (text.wide) return boolean(false);
    Key key = TRY_KEY(hashed_text(vm, args[0]));
    return boolean(!(key.hash & TextHasher::NOT_ASCII));
  }
  CHECK(charge_for(vm, text));
  return boolean(TRY(ascii_length(vm, text)) == small_int(text.length));
}

// Whether the string has cased characters, and each has the case that its position in a word requires.
static FN Value is_cased(Vm& vm, Value self, u32 at_start, u32 within) {
  Text text = any_text_of(vm, self);
  u32 previous = 0, seen = 0;
  auto check = [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) {
      u32 cased = traits_in(self.is(Kind::Str), text[index]) & CASED;
      if (cased & ~(previous ? within : at_start)) return verdict_after(vm, index, false);
      seen |= previous = cased;
    }
    return none();
  };
  Value verdict = search_ranges(vm, text.length, 4, check, previous, seen);
  return verdict.is_none() ? verdict_after(vm, text.length, seen) : verdict;
}

static FN Value is_lower(Vm& vm, Args args) { return is_cased(vm, args[0], LOWERCASE, LOWERCASE); }
static FN Value is_upper(Vm& vm, Args args) { return is_cased(vm, args[0], UPPERCASE, UPPERCASE); }
static FN Value is_title(Vm& vm, Args args) { return is_cased(vm, args[0], UPPERCASE | TITLECASE, LOWERCASE); }

static FN Value character_of(Vm& vm, Args args) {
  i64 code = TRY(index_argument(vm, args[0])).as_int();
  if (u64(code) <= MAX_CHARACTER) return make_character(vm, u32(code));
  if (code != i32(code)) return raise_error(vm, Type::OverflowError, "Python int too large to convert to C int");
  return raise_error(vm, Type::ValueError, "chr() arg not in range(0x110000)");
}

static FN Value ordinal_of(Vm& vm, Args args) {
  Value string = unwrap_subclass(vm, args[0]);
  if (!is_string(string)) {
    return raise_error(vm, Type::TypeError, "ord() expected string of length 1, but %t found", args[0]);
  }
  Text text = any_text_of(vm, string);
  if (text.length == 1) return small_int(text[0]);
  return raise_error(vm, Type::TypeError, "ord() expected a character, but string of length %d found", text.length);
}

// clang-format off
NATIVE_TABLE(string_characters,
  {"chr", character_of, 1, 1},
  {"ord", ordinal_of, 1, 1},
  {"str|bytes|bytearray.lower", lower, 1, 1},
  {"str|bytes|bytearray.upper", upper, 1, 1},
  {"str|bytes|bytearray.title", title, 1, 1},
  {"str|bytes|bytearray.capitalize", capitalize, 1, 1},
  {"str|bytes|bytearray.swapcase", swap_case, 1, 1},
  {"str|bytes|bytearray.isalpha", fast_path_or<fast_class<false, true>, is_alphabetic>, 1, 1},
  {"str|bytes|bytearray.isalnum", fast_path_or<fast_class<true, true>, is_alphanumeric>, 1, 1},
  {"str|bytes|bytearray.isdigit", fast_path_or<fast_class<true, false>, is_digit>, 1, 1},
  {"str|bytes|bytearray.isspace", fast_path_or<fast_class<false, false, true>, is_all_space>, 1, 1},
  {"str|bytes|bytearray.isascii", is_ascii, 1, 1},
  {"str|bytes|bytearray.islower", is_lower, 1, 1},
  {"str|bytes|bytearray.isupper", is_upper, 1, 1},
  {"str|bytes|bytearray.istitle", is_title, 1, 1},
  {"str.casefold", fold_case, 1, 1},
  {"str.isdecimal", is_decimal, 1, 1},
  {"str.isnumeric", is_numeric, 1, 1},
  {"str.isprintable", is_all_printable, 1, 1},
  {"str.isidentifier", is_identifier, 1, 1});
// clang-format on

}  // namespace snek
