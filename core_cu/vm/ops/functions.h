// Fast paths of cells, functions and generators, as far as they need no frame.
#pragma once

#include "vm/ops/heap.h"

namespace snek {

INLINE Value try_new_cell(const Heap& heap, Value contents) { return heap.try_make(Kind::Cell, 0, contents); }

INLINE Value try_load_cell(const Heap& heap, Value cell) {
  Value contents = heap.view<Cell>(cell).load(&Cell::value);
  return heap.is_current(cell) ? contents : empty();
}

INLINE bool can_store_cell(Value cell) { return cell.is_private(); }
INLINE void store_cell(const Heap& heap, Value cell, Value contents) {
  heap.own<Cell>(cell).store(&Cell::value, contents);
}

INLINE View<Code> code_of(const Heap& heap, View<Function> function) {
  return heap.view<Code>(function.load(&Function::code));
}

// Whether the function's parameters are all positional, and it has defaults for the last `lacking` of them.
INLINE bool has_defaults_for(const Heap& heap, Value callee, u32 lacking) {
  Value defaults = heap.view<Function>(callee).load(&Function::defaults);
  return !defaults.is_none() && heap.is_current(callee) && lacking <= heap.view<Tuple>(defaults).item_count();
}

// For a function whose arity is NOT_SIMPLE: whether *args is its only special parameter, and the call fills all the
// parameters before it. There must be at least one, or a `self` that is not yet in its register would be gathered too.
INLINE bool can_gather(View<Code> code, u32 count) {
  u32 positional = code.load(&Code::positional_count);
  return !code.load(&Code::keyword_only_count) && !(code.load(&Code::flags) & (Code::VAR_KEYWORDS | Code::SPILLS)) &&
         positional && count >= positional;
}

// Whether a call's keyword arguments are in the order of the parameters, so that they can be passed by position.
INLINE bool has_keywords_in_order(const Heap& heap, Value callee, Value names, u32 count) {
  View<Function> function = heap.view<Function>(callee);
  View<Code> code = code_of(heap, function);
  View<Tuple> given = heap.view<Tuple>(names), parameters = heap.view<Tuple>(code.load(&Code::local_names));
  u32 first = count - given.item_count(), arity = function.load(&Function::arity);
  if (arity == Function::NOT_SIMPLE || count > arity || first < code.load(&Code::positional_only_count)) return false;
  bool in_order = heap.is_current(callee) && !function.load(&Function::keyword_defaults).is(Kind::Function);
  NO_UNROLL
  for (u32 index = first; index < count; index++) in_order &= given.item(index - first) == parameters.item(index);
  return in_order;
}

// Coroutines and asynchronous generators are of the same Kind.
INLINE bool is_plain_generator(const Heap& heap, Value value) {
  return value.is(Kind::Generator) && heap.view<Generator>(value).load(&Generator::cls) == heap.type(Type::Generator);
}

// The caller must save the first `live` registers in the generator.
INLINE Value try_new_generator(const Heap& heap, Value function, u32 resume_at, u32 live) {
  u32 size = heap.view<Function>(function).load(&Function::frame_size);
  u64 progress = Generator::progress_word(resume_at, Generator::Fresh, live);
  Value generator = heap.try_make(Kind::Generator, size, progress, function, heap.type(Type::Generator));
  if (!generator.is_empty())
    heap.own<Generator>(generator).set_each_item(live, size - live, [](u32) INLINE_LAMBDA { return small_int(0); });
  return generator;
}

// Likewise.
INLINE void mark_suspended(const Heap& heap, Value generator, u32 resume_at, u32 live) {
  if (JOINS_STORES) {
    Owned<Object> words = heap.own<Object>(generator);
    u64 kept = words.item<u64>(0) & ~Generator::PROGRESS_BITS;
    return words.set_item(0, kept | Generator::progress_word(resume_at, Generator::Suspended, live));
  }
  Owned<Generator> object = heap.own<Generator>(generator);
  object.store(&Generator::resume_at, resume_at);
  object.store(&Generator::state, Generator::Suspended), object.store(&Generator::live, live);
}

}  // namespace snek
