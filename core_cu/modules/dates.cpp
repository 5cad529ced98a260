// The calendar, and dates as text, for patches/stdlib/datetime. A tick is a microsecond, and 1 January of year 1 is
// day 1. A native defers to its Python body, or returns None, for anything but valid fields that are small ints.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"

namespace snek::dates {

constexpr i64 SECOND = 1000000, MINUTE = 60 * SECOND, DAY = 24 * 60 * MINUTE, END_OF_TIME = 3652060 * DAY;

// The fields of a datetime, in the order of its arguments, and the directive of strftime() for each.
enum Field : u32 { YEAR, MONTH, DATE, HOURS, MINUTES, SECONDS, FRACTION, FIELD_COUNT };
INLINE u32 field_of_directive(u32 letter) {
  switch (letter) {
    case 'Y': return YEAR;
    case 'm': return MONTH;
    case 'd': return DATE;
    case 'H': return HOURS;
    case 'M': return MINUTES;
    case 'S': return SECONDS;
    case 'f': return FRACTION;
    default: return FIELD_COUNT;
  }
}
INLINE u32 digits_in_field(u32 field) { return field == YEAR ? 4 : field == FRACTION ? 6 : 2; }

// These two return -1 if a field is out of range. Years are counted from March, so that a leap day comes last.
INLINE i64 ticks_of_day(u32 year, u32 month, u32 day) {
  bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  u32 length = month == 2 ? 28 + is_leap : 30 + ((month + month / 8) & 1);
  if (year - 1 >= 9999 || month - 1 >= 12 || day - 1 >= length) return -1;
  year -= month < 3;
  return (year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 306) * DAY;
}

INLINE i64 ticks_of_clock(u32 hour, u32 minute, u32 second, u32 microsecond) {
  if (hour >= 24 || minute >= 60 || second >= 60 || microsecond >= SECOND) return -1;
  return ((hour * 60 + minute) * 60 + second) * SECOND + microsecond;
}

// Writes the year, month and day.
INLINE void split_ordinal(u32 ordinal, Value* fields) {
  u32 quarters = 4 * ordinal + 1223, in_century = quarters % 146097 | 3;
  u32 year = quarters / 146097 * 100 + in_century / 1461, day = in_century % 1461 / 4, month = (5 * day + 2) / 153;
  fields[YEAR] = small_int(year + (month >= 10)), fields[MONTH] = small_int((month + 2) % 12 + 1);
  fields[DATE] = small_int(day + 1 - (153 * month + 2) / 5);
}

// Anything but a small int of 32 bits gives a number that is out of range for every field.
INLINE u32 as_field(Value value) { return value.is_int() && !(u64(value.as_int()) >> 32) ? u32(value.as_int()) : ~0u; }

static FN Value fields_of(Vm& vm, Args args) {
  if (as_field(args[0]) >> 29) return defer();
  Value fields[3];
  split_ordinal(as_field(args[0]), fields);
  return make_tuple(vm, fields, 3);
}

// set_day(date, year, month, day)
static FN Value set_day(Vm& vm, Args args) {
  i64 ticks = ticks_of_day(as_field(args[1]), as_field(args[2]), as_field(args[3]));
  if (ticks < 0 || !args[0].is_private(Kind::Instance)) return defer();
  Instance* made = own<Instance>(vm, args[0]);
  if (made->words <= WORDS_OF<Instance> + DATE_DAY) return defer();
  made->slots()[DATE_YEAR] = args[1], made->slots()[DATE_MONTH] = args[2], made->slots()[DATE_DAY] = args[3];
  return small_int(ticks);
}

static FN Value clock_ticks(Vm&, Args args) {
  i64 ticks = ticks_of_clock(as_field(args[0]), as_field(args[1]), as_field(args[2]), as_field(args[3]));
  return ticks < 0 ? defer() : small_int(ticks);
}

// at_ticks(date, ticks) or at_ticks(datetime, ticks, zone) makes an instance of that class.
static FN Value at_ticks(Vm& vm, Args args) {
  constexpr u32 UNSUITABLE = Class::NATIVE_INSTANCES | Class::HAS_PAYLOAD | Class::EXCEPTION;
  if (!args[0].is(Kind::Class) || read<Class>(vm, args[0])->flags & UNSUITABLE) return defer();
  if (!args[1].is_int() || args[1].as_int() < DAY || args[1].as_int() >= END_OF_TIME)
    return raise_error(vm, Type::OverflowError, "date value out of range");
  Value parts[3];
  split_ordinal(u32(args[1].as_int() / DAY), parts);
  if (args.count == 2) return new_instance_with(vm, args[0], args[1], parts[0], parts[1], parts[2]);
  return new_instance_with(vm, args[0], args[1], parts[0], parts[1], parts[2], args[2], small_int(0));
}

INLINE bool is_short_text(const Vm& vm, Value value) {
  return value.is(Kind::Str) && !text_of(vm, value).wide && text_of(vm, value).length <= 64;
}

// Reads fields that are written in full, except that a fraction may be short.
struct Scanner {
  Text text;
  u32 index = 0;
  u32 fields[FIELD_COUNT] = {1900, 1, 1, 0, 0, 0, 0};

  INLINE bool is_done() const { return index == text.length; }
  INLINE bool take(u32 character) { return !is_done() && text.data[index] == character && ++index; }

  INLINE bool take_field(u32 field) {
    u32 number = 0, start = index;
    NO_UNROLL
    for (u32 count = digits_in_field(field); count; count--) {
      bool has_digit = !is_done() && text.data[index] - u32('0') < 10;
      if (!has_digit && (field != FRACTION || index == start)) return false;
      number = number * 10 + (has_digit ? text.data[index++] - u32('0') : 0);
    }
    return fields[field] = number, true;
  }

  INLINE Value ticks() const {
    i64 day = ticks_of_day(fields[YEAR], fields[MONTH], fields[DATE]);
    i64 clock = ticks_of_clock(fields[HOURS], fields[MINUTES], fields[SECONDS], fields[FRACTION]);
    return day < 0 || clock < 0 ? none() : small_int(day + clock);
  }
};

// read_iso(text) returns the ticks of YYYY-MM-DD[THH[:MM[:SS[.ffffff]]]]. If Z or an offset in hours and minutes
// follows the time, it returns the pair (ticks, offset in ticks).
static FN Value read_iso(Vm& vm, Args args) {
  if (!is_short_text(vm, args[0])) return none();
  Scanner scanner = {text_of(vm, args[0])};
  u32 field = YEAR;
  NO_UNROLL
  do {
    if (!scanner.take_field(field++)) return none();
  } while (field < FIELD_COUNT && (scanner.take(u8("--T::."[field - 1])) || (field == HOURS && scanner.take(' '))));
  Value ticks = field < HOURS ? none() : scanner.ticks();
  if (scanner.is_done() || ticks.is_none()) return ticks;
  i64 offset = 0;
  if (!scanner.take('Z')) {
    i64 sign = scanner.take('+') ? 1 : -i64(scanner.take('-'));
    if (!sign || !scanner.take_field(HOURS) || !scanner.take(':') || !scanner.take_field(MINUTES)) return none();
    offset = sign * (scanner.fields[HOURS] * 60 + scanner.fields[MINUTES]) * MINUTE;
  }
  return scanner.is_done() && field > HOURS ? make_pair(vm, ticks, small_int(offset)) : none();
}

// read_numbers(text, layout) returns the ticks for strptime(), if the layout has only the directives of fields.
static FN Value read_numbers(Vm& vm, Args args) {
  if (!is_short_text(vm, args[0]) || !is_short_text(vm, args[1])) return none();
  Scanner scanner = {text_of(vm, args[0])};
  Text layout = text_of(vm, args[1]);
  CHECK(charge(vm, layout.length / 2));
  NO_UNROLL
  for (u32 index = 0, seen = 0; index < layout.length; index++) {
    if (layout.data[index] != '%') {
      if (!scanner.take(layout.data[index])) return none();
      continue;
    }
    u32 field = ++index < layout.length ? field_of_directive(layout.data[index]) : FIELD_COUNT;
    if (field == FIELD_COUNT || seen >> field & 1 || !scanner.take_field(field)) return none();
    seen |= 1 << field;
  }
  return scanner.is_done() ? scanner.ticks() : none();
}

// write_numbers(ticks, layout) does strftime(), if the layout has only the directives of fields. Years before 1000 are
// left out, as strftime() and ISO 8601 pad them differently.
static FN Value write_numbers(Vm& vm, Args args) {
  if (!args[0].is_int() || u64(args[0].as_int()) >= END_OF_TIME || !is_short_text(vm, args[1])) return none();
  Value fields[FIELD_COUNT];
  split_ordinal(u32(args[0].as_int() / DAY), fields);
  u32 seconds = u32(args[0].as_int() % DAY / SECOND);
  fields[HOURS] = small_int(seconds / 3600), fields[MINUTES] = small_int(seconds / 60 % 60);
  fields[SECONDS] = small_int(seconds % 60), fields[FRACTION] = small_int(args[0].as_int() % SECOND);
  Text layout = text_of(vm, args[1]);
  CHECK(charge(vm, layout.length / 2));
  u8 written[3 * 64];
  u32 length = 0;
  NO_UNROLL
  for (u32 index = 0; index < layout.length; index++) {
    if (layout.data[index] != '%') {
      if (!(written[length++] = layout.data[index])) return none();
      continue;
    }
    u32 field = ++index < layout.length ? field_of_directive(layout.data[index]) : FIELD_COUNT;
    if (field == FIELD_COUNT || (field == YEAR && fields[YEAR].as_int() < 1000)) return none();
    NO_UNROLL
    for (u32 place = digits_in_field(field), rest = u32(fields[field].as_int()); place--; rest /= 10)
      written[length + place] = u8('0' + rest % 10);
    length += digits_in_field(field);
  }
  return make_str(vm, Text{written, length, 0});
}

}  // namespace snek::dates

namespace snek {

// clang-format off
#define ROW(name, fewest, most) {"_dates." #name, dates::name, fewest, most}
NATIVE_TABLE(dates,
  ROW(fields_of, 1, 1), ROW(set_day, 4, 4), ROW(clock_ticks, 4, 4), ROW(at_ticks, 2, 3),
  ROW(read_iso, 1, 1), ROW(read_numbers, 2, 2), ROW(write_numbers, 2, 2));
// clang-format on

}  // namespace snek
