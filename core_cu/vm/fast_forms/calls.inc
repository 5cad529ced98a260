// The fast forms of calls and returns.

case Op::CallKeywords:
case Op::CallMethod:
case Op::Call: {
  Value callee = step.b(-1), self = empty();
  u32 base = step.instruction.b(), count = step.instruction.c();
  if (op == Op::CallMethod && step.b().is_empty()) base++, count--;
  Continuation continuation = Continuation::Store;
  if (UNLIKELY(!callee.is(Kind::Function))) {
    bool constructs = callee.is(Kind::Class) && heap.is_current(callee);
    if (constructs) {
      View<Class> cls = heap.view<Class>(callee);
      Value initializer = cls.load(&Class::initializer);
      if (initializer.is(Kind::Function)) self = callee, continuation = Continuation::Initialize;
      callee = initializer.is(Kind::Function) ? initializer : cls.load(&Class::constructor);
    }
    if (callee.is(Kind::Method)) {
      View<Method> method = heap.view<Method>(callee);
      self = method.load(&Method::self), callee = method.load(&Method::function);
      if (!callee.is(Kind::Function)) return op == Op::CallKeywords || constructs ? Exit::Generic : Exit::Native;
    }
    if (callee.is(Kind::Builtin) && op != Op::CallKeywords) {
      View<Builtin> builtin = heap.view<Builtin>(callee);
      Intrinsic intrinsic = Intrinsic(builtin.load(&Builtin::intrinsic));
      if (intrinsic == Intrinsic::None || count < builtin.load(&Builtin::min_args) || count > builtin.load(&Builtin::max_args))
        NATIVE;
      if ((intrinsic == Intrinsic::Get || intrinsic == Intrinsic::Add) && base == step.instruction.b()) {
        Value table = container_in(heap, step.reg(base));
        if (!table.is(builtin.load(&Builtin::receiver))) NATIVE;
        if (intrinsic == Intrinsic::Get) SEARCH(LoadOrDefault, table, step.reg(base + 1))
        SEARCH(AddByCall, table, step.reg(base + 1))
      }
      Value result = none();
      if (!try_intrinsic(heap, intrinsic, &step.reg(base), count, result)) NATIVE;
      STORE(result)
    }
    if (!callee.is(Kind::Function)) GENERIC;
  }
  if (UNLIKELY(op == Op::CallKeywords) && !has_keywords_in_order(heap, callee, step.constant(), count + !self.is_empty()))
    GENERIC;
  ENTER(callee, self, base, count, step.into_a(continuation))
}

enter_function:
  if (!try_enter(step, call)) GENERIC;
  JUMPED;

case Op::Return:
  if (!try_return(step, step.a())) GENERIC;
  JUMPED;
