"""What a user's own CUDA program needs from the package: the header, the library and an image."""

import os
from collections.abc import Iterable

from pysnek import _core
from pysnek._base.limits import SETUP_STEPS, Limits
from pysnek._base.origins import PACKAGE
from pysnek._base.shared import IMAGE_MAGIC, ImageLabel
from pysnek._image.sessions import Imports, Session, base_image
from pysnek._image.sources import as_source, filename_of, text_of

# The first line is what everyday programs import; the second, what the builtins and those modules import late.
_DEFAULT_MODULES = """
bisect collections dataclasses enum functools heapq itertools json math operator random re string sys time typing
_weakref codecs collections._wrappers collections.abc copy encodings keyword
""".split()


def get_include() -> str:
    """The folder with pysnek.cuh and, if pysnek was built with nvcc, libpysnek.a."""
    return os.fspath(PACKAGE.resolve() / "include")


def embedding_image(source: str | os.PathLike[str] = "", *, modules: Iterable[str] = ()) -> bytes:
    """The image from which pysnek::Interpreter::create() starts an interpreter.

    `source` runs now, once, and every interpreter starts with its globals. Interpreters can import what it imports,
    the `modules`, and the commonest standard modules.
    """
    names = [modules] if isinstance(modules, str) else list(modules)
    if not all(isinstance(name, str) for name in names):
        raise TypeError("modules must be the names of modules")
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be a string or a path, not {type(source).__name__}; name modules with modules=")
    program = as_source(source)
    text, filename = text_of(program), filename_of(program)
    session = Session(base_image(), Limits(SETUP_STEPS), Imports(), sources={filename: text})
    session.call("prepare_embedding", (text, filename), [*_DEFAULT_MODULES, *names])
    image = session.freeze()
    label = ImageLabel(magic=IMAGE_MAGIC, build=_core.BUILD, bytes=ImageLabel.SIZE + image.size, unused=0)
    return label.as_bytes().tobytes() + _core.image_memory(image.handle)
