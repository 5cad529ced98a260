"""Builds the extension module and, if a suitable nvcc is found, the device code. pyproject.toml has the rest."""

import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import CompileError

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

from buildtools import device, host  # noqa: E402
from buildtools.compilation import BuildError  # noqa: E402


class BuildCore(build_ext):
    def build_extension(self, extension: Extension) -> None:
        module = Path(self.get_ext_fullpath(extension.name)).resolve()
        module.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copy(ROOT / host.build_extension(Path("build", "extension", module.name)), module)
        except BuildError as error:
            raise CompileError(str(error)) from None
        package = ROOT / "pysnek" if self.editable_mode else module.parent
        device.remove_device_code(package)
        try:
            device.build_wanted_code(package)
        except BuildError as error:
            device.record_problem(package, str(error))
            self.warn(f"pysnek will run only on the CPU: {error}")


class CopySources(build_py):
    """The patches are source for pysnek's interpreter, and the core's headers are for its compiled tier."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            copy = Path(self.build_lib, "pysnek", "patches")
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(ROOT / "patches", copy, ignore=shutil.ignore_patterns("__pycache__"))
            headers = Path(self.build_lib, "pysnek", "include", "core")
            shutil.rmtree(headers, ignore_errors=True)
            shutil.copytree(ROOT / "core_cu", headers, ignore=shutil.ignore_patterns("*.cpp", "*.cu", "*.inc"))


setup(
    ext_modules=[Extension("pysnek._core", [], py_limited_api=True)],
    cmdclass={"build_ext": BuildCore, "build_py": CopySources},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
