import asyncio
import importlib.util
import inspect
import io
import math
from unittest.mock import AsyncMock, MagicMock, call, create_autospec, patch

double = MagicMock(return_value=3)
print(double(1, flag=2), double.call_args, len(double), double.inner.part is double.inner.part)
print(double.mock_calls[0] == call(1, flag=2))
print(asyncio.run(AsyncMock(return_value=2)()))

with patch("builtins.input", side_effect=["1", "2"]), patch("sys.stdout", new_callable=io.StringIO) as captured:
    print(input(), input())
print(repr(captured.getvalue()))
with patch.object(math, "sqrt", return_value=1):
    print(math.sqrt(9))
print(math.sqrt(9))


class Shape:
    def scale(self, factor, *rest, about=0):
        pass


shape = create_autospec(Shape)()
shape.scale(2)
shape.scale.assert_called_once_with(2)
print(inspect.getcallargs(Shape.scale, None, 2, 3), inspect.formatannotation(list[int]))
print([inspect.ismethoddescriptor(each) for each in (str.upper, len, Shape.scale, staticmethod(len))])

print(importlib.util.find_spec("no_such_module"), importlib.util.find_spec("json.decoder").parent)
print(importlib.util.resolve_name("..c", "a.b"))
print(importlib.util.module_from_spec(importlib.util.spec_from_loader("fresh", None)).__name__)


class Disguised:
    __class__ = property(lambda self: int)


class Heir(Disguised):
    pass


for subject in (Disguised(), Heir(), __import__("unittest.mock").mock.Mock(spec=int)):
    print([isinstance(subject, wanted) for wanted in (int, str, Disguised, (str, int), str | int)])
