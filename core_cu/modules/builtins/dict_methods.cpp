// The constructor and methods of dict.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"

namespace snek {

static FN Value update_from(Vm& vm, Value dict, Value source) {
  if (source.is(Kind::Instance)) {
    source = builtin_receiver_for(vm, source, Name::iter_);
    if (!source.is(Kind::Dict)) return defer();
  }
  if (source.is(Kind::Dict)) return dict_update(vm, dict, source);
  return for_each_item(vm, source, [&](Value pair) {
    CHECK(flatten(vm, pair));
    if ((!pair.is(Kind::Tuple) && !pair.is(Kind::List)) || items_of(vm, pair).length != 2) return defer();
    return dict_set(vm, dict, items_of(vm, pair)[0], items_of(vm, pair)[1]);
  });
}

static FN Value construct_dict(Vm& vm, Args args) {
  if (!args.count) return new_dict(vm);
  Value dict = TRY(once(vm, [&] { return new_dict(vm); }));
  CHECK(update_from(vm, dict, args[0]));
  return dict;
}

static FN Value update(Vm& vm, Args args) { return args.count > 1 ? update_from(vm, args[0], args[1]) : none(); }
static FN Value clear(Vm& vm, Args args) { return dict_clear(vm, args[0]); }
static FN Value copy(Vm& vm, Args args) { return dict_copy(vm, args[0]); }
static FN Value keys(Vm&, Args args) { return args[0].viewed_as(Kind::DictKeys); }
static FN Value values(Vm&, Args args) { return args[0].viewed_as(Kind::DictValues); }
static FN Value items(Vm&, Args args) { return args[0].viewed_as(Kind::DictItems); }
static FN Value dict_of_view(Vm&, Args args) { return is_dict_view(args[0]) ? args[0].viewed_as(Kind::Dict) : defer(); }

static FN Value get(Vm& vm, Args args) {
  Value value = dict_get(vm, args[0], args[1]);
  return value.is_empty() ? args.get(2, none()) : value;
}

static FN Value setdefault(Vm& vm, Args args) {
  Key key = TRY_KEY(hashed_key(vm, args[1]));
  i64 number = TRY(dict_find(vm, args[0], key, Match::Equal)).as_int();
  if (number >= 0) return dict_entry(vm, args[0], u32(number)).value;
  CHECK(dict_append(vm, args[0], key, args.get(2, none())));
  return args.get(2, none());
}

static FN Value pop(Vm& vm, Args args) {
  Value value = read_counts<Dict>(vm, args[0])->count ? dict_remove(vm, args[0], args[1]) : empty();
  if (!value.is_empty()) return value;
  return args.count > 2 ? args[2] : raise_with(vm, Type::KeyError, args[1]);
}

static FN Value pop_entry(Vm& vm, Value dict, bool last) {
  u32 used = read_counts<Dict>(vm, dict)->used;
  if (!used) return raise_error(vm, Type::KeyError, "popitem(): dictionary is empty");
  u32 number = last ? used - 1 : dict_first_entry(vm, dict);
  DictEntry entry = dict_entry(vm, dict, number);
  Value pair = TRY(make_pair(vm, entry.key, entry.value));
  CHECK(dict_remove_entry(vm, dict, number));
  return pair;
}

static FN Value popitem(Vm& vm, Args args) { return pop_entry(vm, args[0], true); }

static FN Value pop_oldest(Vm& vm, Args args) {
  Value dict = unwrap_subclass(vm, args[0]);
  return dict.is(Kind::Dict) ? pop_entry(vm, dict, false) : defer();
}

static FN Value move_last_to_front(Vm& vm, Args args) {
  return dict_move_last_to_front(vm, TRY(kind_argument(vm, args[0], Kind::Dict)));
}

// clang-format off
NATIVE_TABLE(dict_methods,
  {"dict", construct_dict, 0, 1},
  {"dict.clear", clear, 1, 1},
  {"dict.copy", copy, 1, 1},
  {"dict.get", get, 2, 3},
  {"dict.items", items, 1, 1},
  {"dict.keys", keys, 1, 1},
  {"dict.pop", pop, 2, 3},
  {"dict.popitem", popitem, 1, 1},
  {"dict.setdefault", setdefault, 2, 3},
  {"dict.update", update, 1, 2},
  {"dict.values", values, 1, 1},
  {"dict_of_view", dict_of_view, 1, 1},
  {"move_last_to_front", move_last_to_front, 1, 1},
  {"pop_oldest", pop_oldest, 1, 1});
// clang-format on

}  // namespace snek
