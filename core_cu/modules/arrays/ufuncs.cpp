// The natives behind ufuncs, selection and products.
#include "modules/arrays/natives.h"
#include "objects/arrays/planes.h"
#include "objects/text/strings.h"

namespace snek::arrays {

// A ufunc's first two slots are the number of its Operation, and any dtype.
static FN Value call_ufunc(Vm& vm, Args args) {
  Typed ufunc(vm, args[0]);
  Operation operation;
  if (ufunc.type == Element::Unknown) return defer();
  CHECK(read_operation(ufunc.slot(0), Operation::COUNT, operation));
  if (args.count != 3u - is_unary(operation)) return defer();
  Application application = {true, false, 0};
  if (is_unary(operation) && args[1].is(Kind::Instance) && !is_number(Typed(vm, args[1]).type))
    return complex_function(vm, operation, args[1], ufunc.dtype);
  return apply(vm, operation, args[1], args.get(2, empty()), ufunc.dtype, application);
}

// compute(operation, any_dtype, is_operator, first, second) gives the result and its Troubles.
static FN Value compute(Vm& vm, Args args) {
  Operation operation;
  CHECK(read_operation(args[0], Operation::COUNT, operation));
  if (element_of(vm, args[1]) == Element::Unknown) return defer();
  Application application = {false, args[2] == boolean(true), 0};
  Value result = TRY(apply(vm, operation, args[3], args.get(4, empty()), args[1], application));
  return make_pair(vm, result, small_int(application.troubles));
}

static FN Value operation_names(Vm& vm, Args) {
  return make_str(vm,
#define OPERATION(id, name, rule) #name " "
#include "objects/arrays/operations.def"
#undef OPERATION
  );
}

static FN void choose_elements(Strided* operands) {
  auto choose_one = [](int, const Place* places)
                        INLINE_LAMBDA { return places[0].copy_from(u8(places[1].bits()) ? places[2] : places[3]), 0u; };
  if (operands[0].size() > 8) return void(share_planes<4>(operands, 4, 0, each_element(choose_one)));
  share_planes<4>(operands, 4, 0, each_element_ahead<2>(choose_one));
}

// choose_between(condition, first, second)
static FN Value choose_between(Vm& vm, Args args) {
  Strided operands[4];
  Strided &out = operands[0], &first = operands[2], &second = operands[3];
  out.axes = 0;
  NO_UNROLL
  for (u32 which = 1; which < 4; which++) {
    CHECK(open_operand(vm, args[which - 1], operands[which], false));
    if (!broadcast_shape(out, operands[which])) return defer();
  }
  if (!is_number(operands[1].type) || operands[1].is_weak()) return defer();
  Value dtype = first.dtype;
  if (is_number(first.type) && is_number(second.type)) {
    dtype = TRY(dtype_for(vm, operands[1].dtype, promote_operands(first, second)));
  } else if (first.dtype != second.dtype) {
    return defer();
  }
  NO_UNROLL
  for (u32 which = 1; which < 4; which++) {
    Element type = which == 1 ? Element::Bool : element_of(vm, dtype);
    if (operands[which].type != type) CHECK(make_temporary(vm, operands[which], type));
  }
  Value result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, args[0])));
  choose_elements(operands);
  return result;
}

// combine_at(operation, target, indices, values) is ufunc.at() on one axis, for values of the target's dtype.
static FN Value combine_at(Vm& vm, Args args) {
  Strided target, indices, values;
  Loop loop;
  CHECK(read_operation(args[0], Operation::Negative, loop.operation));
  CHECK(open_array(vm, args[1], target, true));
  CHECK(open_numbers(vm, args[3], values));
  loop.input = target.type;
  if (target.axes != 1 || values.type != target.type || !choose_loop(loop) || loop.output != target.type)
    return defer();
  CHECK(open_indices(vm, args[2], target.shape[0], indices));
  if (values.count != 1 && values.count != indices.count) return defer();
  Domain domain = domain_of(target.type);
  CHECK(make_temporary(vm, values, widest(domain)));
  NO_UNROLL
  for (u32 index = 0; index < indices.count; index++) {
    u8* element = target.at(reinterpret_cast<const Lane*>(indices.data)[index].integer * target.strides[0]);
    Lane* value = reinterpret_cast<Lane*>(values.data) + (values.count == 1 ? 0 : index);
    if (loop.operation == Operation::Add && is_native(target.type, domain)) {
      Lane& total = *reinterpret_cast<Lane*>(element);
      total.word = domain == Domain::Real ? bits_of(total.real + value->real) : total.word + value->word;
      continue;
    }
    Lane lane = load_lane(target.type, element, domain);
    run_loop(loop, {&lane, 0}, {&lane, 0}, {value, 0}, 1);
    store_lanes(target.type, element, 0, domain, {&lane, 0}, 1);
  }
  return boolean(true);
}

// combine_complex(operation, left, right, any_dtype)
static FN Value combine_complex(Vm& vm, Args args) {
  Operation operation;
  CHECK(read_operation(args[0], Operation::Less, operation));
  if (element_of(vm, args[3]) == Element::Unknown) return defer();
  return complex_arithmetic(vm, BinaryOp(operation), args[1], args[2], args[3]);
}

static FN Value take_items(Vm& vm, Args args) { return take(vm, args[0], args[1]); }
static FN Value put_items(Vm& vm, Args args) {
  CHECK(put(vm, args[0], args[1], args[2], false));
  return boolean(true);
}
static FN Value flat_nonzero(Vm& vm, Args args) { return nonzero_places(vm, args[0]); }
static FN Value matrix_product(Vm& vm, Args args) { return multiply_matrices(vm, args[0], args[1], false); }
static FN Value stacked_product(Vm& vm, Args args) { return multiply_stacks(vm, args[0], args[1], false); }
static FN Value dot(Vm& vm, Args args) { return multiply_matrices(vm, args[0], args[1], true); }

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

// clang-format off
NATIVE_TABLE(array_ufuncs,
  {"_numpy.__call__", call_ufunc, 2, 3},
  {"_numpy.dot", dot, 2, 2},
  {"_numpy.compute", or_none<compute>, 4, 5},
  {"_numpy.operation_names", operation_names, 0, 0},
  {"_numpy.choose_between", or_none<choose_between>, 3, 3},
  {"_numpy.combine_at", or_none<combine_at>, 4, 4},
  {"_numpy.combine_complex", or_none<combine_complex>, 4, 4},
  {"_numpy.take_items", or_none<take_items>, 2, 2},
  {"_numpy.put_items", or_none<put_items>, 3, 3},
  {"_numpy.flat_nonzero", or_none<flat_nonzero>, 1, 1},
  {"_numpy.stacked_product", or_none<stacked_product>, 2, 2},
  {"_numpy.matrix_product", or_none<matrix_product>, 2, 2});
// clang-format on

}  // namespace snek
