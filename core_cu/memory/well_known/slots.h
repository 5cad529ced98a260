// The classes whose instances the core reads by position. Each list has the first __slots__ of a class, as
// SLOT(the index in C++, the attribute in Python). A builtin class gets the attributes in types.def, and a class of
// patches/stdlib/ from tools/generate_shared.py.
#pragma once

namespace snek {

// clang-format off
#define EXCEPTION_SLOTS(SLOT) \
  SLOT(EXCEPTION_ARGS, __given_args__) SLOT(EXCEPTION_TRACE, __trace__) SLOT(EXCEPTION_CONTEXT, __context__) \
  SLOT(EXCEPTION_CAUSE, __given_cause__) SLOT(EXCEPTION_SUPPRESS, __suppress_context__)
#define DEQUE_SLOTS(SLOT) \
  SLOT(DEQUE_RING, _ring_) SLOT(DEQUE_HEAD, _head_) SLOT(DEQUE_COUNT, _count_) SLOT(DEQUE_MAXLEN, _maxlen_) \
  SLOT(DEQUE_VERSION, _version_)
#define ARRAY_SLOTS(SLOT) SLOT(ARRAY_DATA, _data_) SLOT(ARRAY_TYPECODE, typecode)
#define DATE_SLOTS(SLOT) \
  SLOT(DATE_TICKS, _ticks_) SLOT(DATE_YEAR, _year_) SLOT(DATE_MONTH, _month_) SLOT(DATE_DAY, _day_)
#define DATETIME_SLOTS(SLOT) SLOT(DATETIME_ZONE, _tzinfo_) SLOT(DATETIME_FOLD, _fold_)  // after those of a date
#define VIEW_SLOTS(SLOT) \
  SLOT(VIEW_SOURCE, _source) SLOT(VIEW_PLACES, _places) SLOT(VIEW_READONLY, _readonly) SLOT(VIEW_FORMAT, _format) \
  SLOT(VIEW_SHAPE, _shape) SLOT(VIEW_EXPORT, _export)
#define EXPORT_SLOTS(SLOT) SLOT(EXPORT_LENGTH, length) SLOT(EXPORT_UNRELEASED, unreleased)
#define STRUCT_SLOTS(SLOT) SLOT(STRUCT_FORMAT, format)
#define RANDOM_SLOTS(SLOT) SLOT(RANDOM_STATE, _state_)
#define PATTERN_SLOTS(SLOT) \
  SLOT(PATTERN_PROGRAM, _program) SLOT(PATTERN_NAMES, _names) SLOT(PATTERN_MATCH_CLASS, _match_class)
#define MATCH_SLOTS(SLOT) SLOT(MATCH_SPANS, _spans) SLOT(MATCH_PATTERN, re) SLOT(MATCH_STRING, string)
// clang-format on

#define SLOT_INDEX(index, attribute) index,
#define SLOT_ATTRIBUTE(index, attribute) #attribute " "

enum ExceptionSlot { EXCEPTION_SLOTS(SLOT_INDEX) };
enum DequeSlot { DEQUE_SLOTS(SLOT_INDEX) };
enum ArraySlot { ARRAY_SLOTS(SLOT_INDEX) ARRAY_SLOT_COUNT };
enum DateSlot { DATE_SLOTS(SLOT_INDEX) DATETIME_SLOTS(SLOT_INDEX) };
enum ViewSlot { VIEW_SLOTS(SLOT_INDEX) VIEW_SLOT_COUNT };
enum ExportSlot { EXPORT_SLOTS(SLOT_INDEX) EXPORT_SLOT_COUNT };
enum StructSlot { STRUCT_SLOTS(SLOT_INDEX) STRUCT_SLOT_COUNT };
enum RandomSlot { RANDOM_SLOTS(SLOT_INDEX) };
enum PatternSlot { PATTERN_SLOTS(SLOT_INDEX) PATTERN_SLOT_COUNT };
enum MatchSlot { MATCH_SLOTS(SLOT_INDEX) MATCH_SLOT_COUNT };

}  // namespace snek
