// The % operator of strings: %[(key)][flags][width][.precision][length]type.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"
#include "objects/text/format.h"
#include "objects/text/strings.h"
#include "objects/text/unicode.h"

namespace snek {
namespace {

// A method that needs Python code defers, and leaves its request in `question_`.
class PercentFormatter {
 public:
  INLINE PercentFormatter(Vm& vm, Value format, Value values, Value answers)
      : vm_(vm), out_(vm), text_(any_text_of(vm, format)), values_(values), answers_(answers), kind_(format.kind()) {}

  FN Value run() {
    CHECK(charge(vm_, text_.length / 8));
    Value tuple = unwrap_subclass(vm_, values_);
    items_ = tuple.is(Kind::Tuple) ? tuple_items(vm_, tuple) : Items{&values_, 1};
    auto write_next = [&] {
      if (is_keyed_) items_ = {&found_, 1};
      u32 index = index_, used = used_;
      Value outcome = write_run();
      if (outcome == retry()) index_ = index, used_ = used;
      if (outcome.failed()) return outcome == defer() ? question_ : outcome;
      return index_ < text_.length ? keep_going() : none();
    };
    Value question = TRY(run_iterations(vm_, 0, 8, write_next, index_, used_, is_keyed_, out_));
    if (!question.is_none()) return question;
    if (used_ < items_.length && !has_mapping()) {
      return raise_error(vm_, Type::TypeError, "not all arguments converted during %z formatting",
                         is_str() ? "string" : "bytes");
    }
    return finish_string(vm_, kind_, out_);
  }

 private:
  INLINE bool is_str() const { return kind_ == Kind::Str; }
  FN u32 next() const { return index_ < text_.length ? text_[index_] : 0; }
  INLINE bool accept(u32 character) { return next() == character && ++index_; }
  FN bool has(Value value, Name method) { return !find_special(vm_, value, method).is_empty(); }

  FN bool has_mapping() {
    Value values = unwrap_subclass(vm_, values_);
    if (values.is(Kind::Tuple) || (is_str() ? values.is(Kind::Str) : is_string(values))) return false;
    return values.is(Kind::Dict) || has(values_, Name::getitem_);
  }

  FN Value ask(u32 letter, Value value) {
    if (answers_.is_none()) return defer();
    Value question[] = {small_int(index_), narrow_character(u8(letter)), value};
    Value answer = TRY(dict_get(vm_, answers_, question[0]));
    if (!answer.is_empty()) return answer;
    question_ = TRY(make_tuple(vm_, question, 3));
    return defer();
  }

  FN Value take() {
    if (used_ < items_.length) return items_[used_++];
    return raise_error(vm_, Type::TypeError, "not enough arguments for format string");
  }

  FN Value look_up() {
    if (!has_mapping()) return raise_error(vm_, Type::TypeError, "format requires a mapping");
    u32 start = index_;
    for (u32 depth = 1; depth; index_++) {
      if (index_ == text_.length) return raise_error(vm_, Type::ValueError, "incomplete format key");
      depth += (next() == '(') - (next() == ')');
    }
    Value key = TRY(make_string(vm_, is_str() ? Kind::Str : Kind::Bytes, text_.slice(start, index_ - 1)));
    found_ = values_.is(Kind::Dict) ? dict_get(vm_, values_, key) : empty();
    if (found_.is_empty() || found_ == defer()) found_ = ask('k', key);
    items_ = {&found_, 1};
    used_ = 0, is_keyed_ = true;
    return found_;
  }

  FN Value read_size(i64 otherwise, const char* what) {
    i64 size;
    if (accept('*')) {
      Value value = unwrap_subclass(vm_, TRY(take()));
      if (!value.is_integer()) return raise_error(vm_, Type::TypeError, "* wants int");
      size = TRY(index_argument(vm_, value)).as_int();
    } else if ((size = read_count(text_, index_)) < 0) {
      size = otherwise;
    }
    return magnitude_of(size) > MAX_TEXT_LENGTH ? raise_error(vm_, Type::ValueError, "%z too big", what)
                                                : small_int(size);
  }

  FN Value read_spec() {
    spec_ = {};
    spec_.align = '>';
    for (;; index_++) {
      u32 flag = next();
      if (flag == '-') {
        spec_.align = '<';
      } else if (flag == '0') {
        if (spec_.align == '>') spec_.align = '=';
      } else if (flag == '+' || flag == ' ') {
        if (spec_.sign != '+') spec_.sign = char(flag);
      } else if (flag == '#') {
        spec_.alternate = true;
      } else {
        break;
      }
    }
    i64 width = TRY(read_size(0, "width")).as_int();
    spec_.width = u32(magnitude_of(width));
    if (width < 0) spec_.align = '<';
    if (spec_.align == '=') spec_.fill = '0';
    if (accept('.')) spec_.precision = i32(larger<i64>(TRY(read_size(0, "precision")).as_int(), 0));
    if (next() == 'h' || next() == 'l' || next() == 'L') index_++;
    if (index_ == text_.length) return raise_error(vm_, Type::ValueError, "incomplete format");
    spec_.type = text_[index_++];
    return none();
  }

  FN Value integer_for(Value value) {
    Value number = unwrap_subclass(vm_, value);
    bool decimal = spec_.type == 'd' || spec_.type == 'i' || spec_.type == 'u';
    if (number.is_integer()) return number;
    if (decimal && value.is_float()) return integer_from_double(vm_, float_of(vm_, value));
    if (!value.is(Kind::Instance) || !(number = TRY(ask(decimal ? 'd' : 'x', value))).is_integer()) {
      return raise_error(vm_, Type::TypeError, "%%%c format: %z is required, not %t", spec_.type,
                         decimal ? "a real number" : "an integer", value);
    }
    return number;
  }

  FN Value write_float(Value value) {
    if (value.is(Kind::Instance)) value = TRY(ask('f', value));
    if (!value.is_number()) {
      return raise_error(vm_, Type::TypeError,
                         is_str() ? "must be real number, not %t" : "float argument required, not %t", value);
    }
    double number;
    CHECK(number_to_double(vm_, value, number));
    return write_float_field(vm_, out_, number, spec_);
  }

  FN Value character_for(Value value) {
    spec_.precision = -1;
    value = TRY(flatten(vm_, unwrap_subclass(vm_, value)));
    if (is_string(value) && value.is(Kind::Str) == is_str() && any_text_of(vm_, value).length == 1) return value;
    if (value.is(Kind::Instance)) value = TRY(ask('x', value));
    if (!value.is_integer()) {
      return raise_error(vm_, Type::TypeError, "%%c requires %z",
                         is_str() ? "int or char" : "an integer in range(256) or a single byte");
    }
    u64 code = TRY(index_argument(vm_, value)).as_int();
    if (code <= (is_str() ? MAX_CHARACTER : 255)) return make_character(vm_, u32(code));
    return raise_error(vm_, Type::OverflowError, "%%c arg not in range(%z)", is_str() ? "0x110000" : "256");
  }

  FN Value string_for(Value value) {
    u32 letter = is_str() ? spec_.type : spec_.type == 's' || spec_.type == 'b' ? 'b' : 'a';
    if (letter == 'b' && is_bytes_like(unwrap_subclass(vm_, value))) return unwrap_subclass(vm_, value);
    Value string = letter == 'b' ? defer() : convert_field(vm_, value, letter);
    if (string != defer()) return string;
    string = unwrap_subclass(vm_, TRY(ask(letter, value)));
    if (letter == 'b' ? is_bytes_like(string) : string.is(Kind::Str)) return string;
    return raise_error(vm_, Type::TypeError,
                       "%%b requires a bytes-like object, or an object that implements __bytes__, not '%t'", value);
  }

  FN Value write_string(Value string) {
    CHECK(flatten(vm_, string));
    spec_.fill = ' ';
    if (spec_.align == '=') spec_.align = '>';
    return write_text_field(vm_, out_, any_text_of(vm_, string), spec_);
  }

  // Writes some literal text, and the field after it if that is near.
  INLINE Value write_run() {
    NO_UNROLL
    for (u32 stop = index_ + smaller(text_.length - index_, 64u); index_ < stop;) {
      u32 character = text_[index_++];
      if (character == '%' && !accept('%')) return write_field();
      out_.put(character);
    }
    return none();
  }

  FN Value write_field() {
    if (accept('(')) CHECK(look_up());
    CHECK(read_spec());
    Value value = TRY(take());
    u32 type = spec_.type;
    if (type == 's' || type == 'r' || type == 'a' || (type == 'b' && !is_str())) return write_string(string_for(value));
    if (type == 'd' || type == 'i' || type == 'u' || type == 'o' || (type | 32) == 'x') {
      return write_integer_field(vm_, out_, TRY(integer_for(value)), spec_);
    }
    if ((type | 32) - 'e' < 3) return write_float(value);
    if (type == 'c') return write_string(character_for(value));
    TextBuilder code(vm_);
    CHECK(write_magnitude(vm_, code, small_int(type), 16));
    return raise_error(vm_, Type::ValueError, "unsupported format character '%c' (0x%s) at index %d",
                       type - 31 < 96 ? type : u32('?'), TRY(code.finish()), index_ - 1);
  }

  Vm& vm_;
  TextBuilder out_;
  Text text_;
  Items items_ = {};
  Value values_, answers_, found_ = empty(), question_ = defer();
  FormatSpec spec_;
  u32 index_ = 0, used_ = 0;
  Kind kind_;
  bool is_keyed_ = false;  // a field has had a key, so found_ is the only item
};

}  // namespace

FN Value percent_format(Vm& vm, Value format, Value values, Value answers) {
  if (format.is(Kind::Str) && values.is(Kind::Str) && text_equals(text_of(vm, format), "%s")) return values;
  return PercentFormatter(vm, format, values, answers).run();
}

}  // namespace snek
