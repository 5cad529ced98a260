// The natives behind patches/prelude/language/finalizers.py.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "vm/finalizers/finalizers.h"
#include "vm/finalizers/reachability.h"

namespace snek {

// After an initial allowance of steps, automatic searches for garbage take at most a fifth of a task's steps.
constexpr i64 STEPS_BETWEEN_FOR_EACH_SPENT = 4, FIRST_ALLOWANCE = 8000;
constexpr u64 STEPS_FOR_A_SEARCH = 32, ITEMS_A_STEP = 4;

static FN Value start_watching(Vm& vm) {
  Marker marker(vm, Marker::Mode::Scrub);
  CHECK(marker.search([&] { marker.enter_roots(); }));
  Value objects = TRY(new_list(vm, 4)), references = TRY(new_list(vm, 4));
  Value fields = TRY(new_array(vm, WATCHED_FIELDS, small_int(vm.steps() - FIRST_ALLOWANCE)));
  vm.watched = fields, watched(vm, WATCHED_OBJECTS) = objects, watched(vm, WATCHED_REFERENCES) = references;
  watched(vm, WATCHED_EXPORTS) = watched(vm, WATCHED_RESIZED) = none();
  vm.limit = larger(vm.top, smaller(vm.limit, usable_heap_limit(vm)));
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0);
#endif
  return none();
}

// watch(object) registers an instance or a generator, and watch(entry) a weak reference. It returns whether a search
// for garbage may be due. watch(None) only makes the task one that has finalizers.
static FN Value watch(Vm& vm, Args args) {
  Value given = args[0];
  if (!has_finalizers(vm)) CHECK(start_watching(vm));
  Value list = watched(vm, given.is(Kind::List) ? WATCHED_REFERENCES : WATCHED_OBJECTS);
  // Reuse the last item if its generator has finished, as a context manager's does, so that the list does not grow.
  Items known = list_items(vm, list);
  if (given.is(Kind::Generator) && known.length && !needs_finalizing(vm, known[known.length - 1])) {
    writable_items(vm, own<List>(vm, list))[known.length - 1] = given;
  } else {
    CHECK(list_append(vm, list, given));
  }
  if (given.is_private(Kind::Generator)) own<Generator>(vm, given)->flags |= Generator::WATCHED;
  return boolean(known.length >= 64 || !given.is(Kind::Generator));
}

// watched_list(True) returns the entries of weak references, and watched_list(False) the objects with finalizers.
static FN Value watched_list(Vm& vm, Args args) {
  if (!has_finalizers(vm)) return none();
  return watched(vm, args[0] == boolean(true) ? WATCHED_REFERENCES : WATCHED_OBJECTS);
}

// Returns the Dict of WATCHED_EXPORTS, which it makes if there is none.
static FN Value watched_exports(Vm& vm, Args) {
  if (!has_finalizers(vm)) CHECK(start_watching(vm));
  if (watched(vm, WATCHED_EXPORTS).is_none()) watched(vm, WATCHED_EXPORTS) = TRY(new_dict(vm));
  return watched(vm, WATCHED_EXPORTS);
}

// begin_finalizing(steps) returns whether a search is due within that many steps and none is under way. If so, it marks
// one as under way.
static FN Value begin_finalizing(Vm& vm, Args args) {
  if (!has_finalizers(vm) || vm.finalizing == Finalizing::Busy || !args[0].is_int()) return boolean(false);
  if (watched(vm, WATCHED_DUE).as_int() - vm.steps() > args[0].as_int()) return boolean(false);
  set_finalizing(vm, Finalizing::Busy);
  return boolean(true);
}

// end_finalizing(fruitless). The argument says that the finalizers ran for lack of memory and freed none.
static FN Value end_finalizing(Vm& vm, Args args) {
  set_finalizing(vm, args[0] == boolean(true) ? Finalizing::FreedNothing : Finalizing::Idle);
  return none();
}

// Returns the items of a private List, or null if a program has replaced or shortened it.
INLINE Value* items_of_own_list(Vm& vm, Value list, u32 min_length) {
  bool is_sound = list.is_private(Kind::List) && own<List>(vm, list)->length >= min_length;
  return is_sound ? writable_items(vm, own<List>(vm, list)) : nullptr;
}

static FN void shorten(Vm& vm, List* list, u32 length) {
  fill_words(writable_items(vm, list) + length, 0, list->length - length);
  list->length = length;
}

// Keeps the objects that were reached, and puts the others after them, in the order in which to finalize them.
static FN void move_objects(Vm& vm, const Marker& marker, Items unreached) {
  List* list = own<List>(vm, watched(vm, WATCHED_OBJECTS));
  Value* items = writable_items(vm, list);
  u32 kept = 0;
  for (u32 index = 0; index < list->length; index++) {
    if (needs_finalizing(vm, items[index]) && !marker.was_unmarked(items[index])) items[kept++] = items[index];
  }
  for (u32 index = unreached.length; index--;) items[kept++] = unreached[index];
  shorten(vm, list, kept);
}

// Replaces each unreachable target or reference with None, moves those entries to the end, and returns their count.
static FN u32 move_entries(Vm& vm, const Marker& marker, bool keeps_references) {
  List* list = own<List>(vm, watched(vm, WATCHED_REFERENCES));
  Value* items = writable_items(vm, list);
  Value* dead = marker.scratch_values();
  u32 kept = 0, count = 0;
  NO_UNROLL
  for (u32 index = 0; index < list->length; index++) {
    Value* fields = items_of_own_list(vm, items[index], ENTRY_FIELDS);
    Value* target = fields ? items_of_own_list(vm, fields[ENTRY_BOX], 1) : nullptr;
    if (!target) continue;
    if (!marker.is_marked(*target)) *target = none();
    if (!marker.is_marked(fields[ENTRY_REFERENCE]) && !keeps_references) fields[ENTRY_REFERENCE] = none();
    bool is_dead = target->is_none() || fields[ENTRY_REFERENCE].is_none();
    (is_dead && count < vm.top / 3 ? dead[count++] : items[kept++]) = items[index];
  }
  copy_words(items + kept, dead, count);
  shorten(vm, list, kept + count);
  return count;
}

// find_garbage() finds the objects that the program cannot reach, and find_garbage(result) those that the result does
// not reach. It moves the objects to finalize to the end of their list, and returns their count. If there are none, it
// clears weak references instead, moves their entries to the end likewise, and returns minus their count. It allocates
// nothing.
static FN Value find_garbage(Vm& vm, Args args) {
  if (!has_finalizers(vm)) return small_int(0);
  Marker marker(vm, args.count ? Marker::Mode::Data : Marker::Mode::Program);
  Value objects = watched(vm, WATCHED_OBJECTS), references = watched(vm, WATCHED_REFERENCES);
  CHECK(marker.search([&] {
    marker.mark_alone(objects), marker.mark_alone(references);
    for (Value entry : list_items(vm, references)) {
      marker.mark_alone(entry);
      if (const Value* fields = items_of_own_list(vm, entry, ENTRY_FIELDS)) marker.mark_alone(fields[ENTRY_BOX]);
    }
    args.count ? marker.enter(args[0]) : marker.enter_roots();
  }));
  CHECK(marker.sort_unmarked(list_items(vm, objects)));
  Items unreached = marker.sorted();
  u64 steps = STEPS_FOR_A_SEARCH + (marker.work() + list_items(vm, references).length) / ITEMS_A_STEP;
  CHECK(charge(vm, steps));
  i64 due = larger(watched(vm, WATCHED_DUE).as_int(), vm.steps() - FIRST_ALLOWANCE);
  watched(vm, WATCHED_DUE) = small_int(due + (1 + STEPS_BETWEEN_FOR_EACH_SPENT) * i64(steps));
  move_objects(vm, marker, unreached);
  return small_int(unreached.length ? i64(unreached.length) : -i64(move_entries(vm, marker, args.count)));
}

// Returns a List of the instances of a class that the program can reach, other than those of the image.
static FN Value reachable_instances(Vm& vm, Args args) {
  if (!has_finalizers(vm)) return new_list(vm);
  Marker marker(vm, Marker::Mode::Program);
  marker.list_instances_of(TRY(kind_argument(vm, args[0], Kind::Class)));
  CHECK(marker.search([&] { marker.enter_roots(); }));
  CHECK(charge(vm, STEPS_FOR_A_SEARCH + marker.work() / ITEMS_A_STEP));
  return make_list(vm, marker.sorted().data, marker.sorted().length);
}

// Whether an object can ever become unreachable. Classes and image objects never do.
static FN Value is_collectable(Vm&, Args args) { return boolean(args[0].is_private() && !args[0].is(Kind::Class)); }

// Marks a class whose __del__ has nothing to do, so that its instances are not finalized. Those of subclasses still
// are.
static FN Value never_finalized(Vm& vm, Args args) {
  Value cls = TRY(kind_argument(vm, args[0], Kind::Class));
  CHECK(drop_table(vm, cls));
  NEED(writable<Class>(vm, cls))->flags |= Class::NEVER_FINALIZED;
  return cls;
}

NATIVE_TABLE(finalizing, {"watch", watch, 1, 1}, {"watched_list", watched_list, 1, 1},
             {"watched_exports", watched_exports, 0, 0}, {"begin_finalizing", begin_finalizing, 1, 1},
             {"end_finalizing", end_finalizing, 1, 1}, {"find_garbage", find_garbage, 0, 1},
             {"reachable_instances", reachable_instances, 1, 1}, {"is_collectable", is_collectable, 1, 1},
             {"never_finalized", never_finalized, 1, 1});

}  // namespace snek
