// The services that every pass of the compiler uses, and the entry point that runs the passes.
#include "compiler/compilation.h"

#include "objects/containers/sequence.h"

namespace snek::compiler {

FN Value Compilation::keep(Value value) {
  if (LIKELY(!value.failed())) return value;
  if (!failed()) failure = value;
  return none();
}

// Returns a line of the source, including its line break.
static FN Text line_of(Text source, u32 line) {
  u32 start = 0, end = 0;
  NO_UNROLL while (end < source.length) {
    u32 character = source[end++];
    if (character == '\r' && end < source.length && source[end] == '\n') continue;
    if (character != '\n' && character != '\r') continue;
    if (--line == 0) break;
    start = end;
  }
  return source.slice(start, end);
}

static FN Value raise_syntax_error(Compilation& shared, Type type, Position where, Value message) {
  Vm& vm = *shared.vm;
  Value place[] = {shared.filename, small_int(where.line), small_int(where.column + 1),
                   TRY(make_str(vm, line_of(shared.source, where.line)))};
  Value args = TRY(make_pair(vm, message, TRY(make_tuple(vm, place, 4))));
  return raise_exception(vm, TRY(new_exception(vm, vm.type(type), args)));
}

FN void Compilation::fail_as(Type type, Position where, const char* format, Detail a, Detail b, Detail c) {
  if (failed()) return;
  Value message = format_message(*vm, format, a, b, c);
  failure = message.failed() ? message : raise_syntax_error(*this, type, where, message);
}

FN void Compilation::fail(Position where, const char* format, Detail a, Detail b) {
  fail_as(Type::SyntaxError, where, format, a, b);
}

FN void Compilation::unsupported(const char* what) {
  if (!failed()) failure = raise_error(*vm, Type::Unsupported, "%z", what);
}

FN void* Compilation::allocate_zeroed(u64 bytes) {
  if (failed()) return nullptr;
  u64 words = words_for_bytes(bytes);
  u64* memory = allocate_words(*vm, words);
  if (memory) {
    fill_words(memory, 0, words);
  } else {
    failure = retry();
  }
  return memory;
}

FN void* Compilation::enlarge(const void* items, u32& capacity, u32 item_size) {
  if (failed()) return nullptr;
  u32 enlarged = capacity ? capacity * 2 : 16;
  u64* moved = allocate_words(*vm, words_for_bytes(u64(enlarged) * item_size));
  if (!moved) {
    failure = retry();
    return nullptr;
  }
  copy_words(moved, items, words_for_bytes(u64(capacity) * item_size));
  capacity = enlarged;
  return moved;
}

FN void Compilation::rehash_strings() {
  u32 count = bucket_count ? bucket_count * 4 : 32;
  InternedString** fresh = create<InternedString*>(count);
  if (!fresh) return;
  NO_UNROLL for (u32 index = 0; index < bucket_count; index++) {
    for (InternedString* interned = buckets[index]; interned;) {
      InternedString* following = interned->next_in_bucket;
      interned->next_in_bucket = fresh[interned->hash & (count - 1)];
      fresh[interned->hash & (count - 1)] = interned;
      interned = following;
    }
  }
  buckets = fresh;
  bucket_count = count;
}

static FN bool same_characters(Text left, Text right) {
  if (left.length != right.length) return false;
  NO_UNROLL for (u32 index = 0; index < left.length; index++) {
    if (left[index] != right[index]) return false;
  }
  return true;
}

FN InternedString* Compilation::interned(Text wanted) {
  if (interned_count >= 2 * bucket_count) rehash_strings();
  if (failed()) return spare_string;
  u32 hash = 0;
  u64 spelling = 0;
  bool spelled = wanted.length <= 8;
  NO_UNROLL for (u32 index = 0; index < wanted.length; index++) {
    u32 character = wanted[index];
    hash = (hash ^ character) * 0x9e3779b1u;
    hash ^= hash >> 15;
    spelling |= u64(character) << 8 * (index & 7);
    spelled = spelled && character - 1 < 127;
  }
  if (!spelled) spelling = 0;
  InternedString*& bucket = buckets[hash & (bucket_count - 1)];
  for (InternedString* known = bucket; known; known = known->next_in_bucket) {
    if (known->hash != hash || known->spelling != spelling) continue;
    if (spelling || same_characters(text(known), wanted)) return known;
  }
  Value str = keep(make_str(*vm, wanted));
  InternedString* fresh = create<InternedString>();
  if (!fresh) return spare_string;
  fresh->text = keep(intern(*vm, str));
  if (failed()) return spare_string;
  fresh->spelling = spelling;
  fresh->hash = hash;
  fresh->next_in_bucket = bucket;
  interned_count++;
  return bucket = fresh;
}

FN InternedString* Compilation::interned(const char* literal) { return interned(ascii_text(literal)); }

FN InternedString* Compilation::interned(TextBuilder& built) {
  if (built.failed() && !failed()) failure = retry();
  return interned(built.text());
}

FN Node* Compilation::make(Form form, Position where, Node* a, Node* b, Node* c, Node* d) {
  Node* node = create<Node>();
  if (!node) return spare_node;
  node->form = form;
  node->line = where.line;
  node->column = u16(smaller(where.column, u32(0xffff)));
  Builder parent = {node, nullptr};
  if (a) add(parent, a);
  if (b) add(parent, b);
  if (c) add(parent, c);
  if (d) add(parent, d);
  return node;
}

FN Node* Compilation::make_constant(Position where, Value value) {
  Node* node = make(Form::Constant, where);
  if (!failed()) node->constant = value;
  return node;
}

FN Node* Compilation::make_with_string(Form form, Position where, InternedString* interned, Node* child) {
  Node* node = make(form, where, child);
  node->interned = interned;
  return node;
}

FN Node* Compilation::make_helper_call(const char* helper, Position where, Node* a, Node* b, Node* c) {
  return make(Form::Call, where, make_with_string(Form::Runtime, where, interned(helper)), a, b, c);
}

FN Builder Compilation::build(Form form, Position where, Node* child) { return {make(form, where, child), child}; }

FN void Compilation::add(Builder& parent, Node* child) {
  if (failed()) return;
  (parent.last ? parent.last->next : parent.node->first) = child;
  parent.last = child;
}

FN Value Compilation::tuple_of_children(const Node* parent) {
  if (failed() || !parent || !parent->first) return empty_tuple();
  Tuple* tuple = allocate<Tuple>(*vm, Kind::Tuple, parent->child_count());
  if (!tuple) return keep(retry());
  Value* item = tuple->items();
  for (const Node* child = parent->first; child; child = child->next) *item++ = child->constant;
  return reference_to(*vm, tuple, Kind::Tuple);
}

FN void Compilation::start_routine(u8 routine, Node* node, u32 argument, const void* context) {
  if (failed()) return;
  if (depth == MAX_DEPTH) {
    failure = raise_error(*vm, Type::RecursionError, "maximum recursion depth exceeded during compilation");
    return;
  }
  Activation* started = unused_activations;
  if (started) {
    unused_activations = started->caller;
  } else if (!(started = allocate_scratch<Activation>(*vm, 1))) {
    failure = retry();
    return;
  }
  started->caller = running;
  started->node = node;
  started->context = context;
  started->argument = argument;
  started->resume_at = 0;
  started->routine = routine;
  running = started;
  depth++;
}

FN void Compilation::end_routine(Activation& ended) {
  running = ended.caller;
  ended.caller = unused_activations;
  unused_activations = &ended;
  depth--;
}

}  // namespace snek::compiler

namespace snek {

FN Value compile_source(Vm& vm, Value source, Value filename, CompileOptions options) {
  using namespace compiler;
  struct Start {
    Compilation shared;
    Node spare_node;
    InternedString spare_string;
  };
  Text text = text_of(vm, source);
  constexpr u32 LONGEST_SOURCE = 1 << 25;
  if (text.length > LONGEST_SOURCE)
    return raise_error(vm, Type::SyntaxError, "the source is too long: the limit is %d characters", LONGEST_SOURCE);
  CHECK(charge(vm, text.length));
  CHECK(expect_unbroken_work(vm, text.length));
  restart_if_moved(vm);
  u32 offset = u32(TRY(once(vm, [&] {
                     Start* start = NEED(allocate_scratch<Start>(vm, 1));
                     fill_words(start, 0, WORDS_OF<Start>);
                     Compilation& shared = start->shared;
                     shared.source = text.length && text[0] == 0xfeff ? text.slice(1, text.length) : text;
                     shared.filename = filename;
                     shared.options = options;
                     shared.spare_node = &start->spare_node;
                     shared.spare_string = &start->spare_string;
                     start->spare_node.interned = shared.spare_string;
                     start->spare_string.text = empty_str();
                     return small_int(reinterpret_cast<u64*>(start) - vm.heap);
                   })).as_int());

  Compilation& shared = reinterpret_cast<Start*>(vm.heap + offset)->shared;
  shared.vm = &vm;
  u32 passes = 0;
  auto compile_some = [&] {
    passes += passes == 0 ? parse(shared) : passes == 1 ? resolve_scopes(shared) : generate(shared);
    CHECK(shared.failure);
    return passes < 3 ? keep_going() : shared.code;
  };
  return run_iterations(vm, text.length, 4 * CALLS_AT_A_TIME, [&] { return without_pause(vm, compile_some); }, passes);
}

}  // namespace snek
