"""What NumPy has and pysnek lacks. Each such name raises Unsupported when it is used, and not before."""

from _runtime import Absent, Callable, define, lacking_attribute, load_module

from ._release import RELEASE

_SCALAR_METHODS = (
    "data device diagonal dump dumps fill flags getfield nonzero put resize setfield setflags sort swapaxes"
)
ATTRIBUTES = {
    "ndarray": "ctypes dump dumps getfield setfield to_device tofile",
    "generic": f"{_SCALAR_METHODS} to_device tofile trace",
    "dtype": "flags isalignedstruct isbuiltin newbyteorder",
    "ufunc": "ntypes resolve_dtypes types",
    "nditer": """copy debug_print enable_external_loop has_delayed_bufalloc iterationneedsapi iterrange itviews
        remove_axis remove_multi_index""",
}
NAMES = """ScalarType busday_count busday_offset busdaycalendar clongdouble complex256 einsum_path float128 from_dlpack
    fromfile fromregex get_include getbufsize info is_busday load longdouble memmap mintypecode nested_iters save savez
    savez_compressed sctypeDict setbufsize show_config show_runtime test typename""".split()
if RELEASE < (2, 3):
    ATTRIBUTES |= {owner: f"{ATTRIBUTES[owner]} tostring" for owner in ("ndarray", "generic")}
if RELEASE < (2, 4):
    NAMES += ["in1d", "trapz"]
if RELEASE >= (2, 6):
    NAMES += ["minmax", "top_k"]


def mark_attributes(namespace: dict) -> None:
    for owner, names in ATTRIBUTES.items():
        for name in names.split():
            define(namespace[owner], name, lacking_attribute(f"numpy.{owner}", name))


def names_of(module_name: str) -> Callable:
    """The __getattr__ of one of NumPy's modules that has no stand-in. Those of its core hold its public names."""

    def find(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if module_name.split(".")[1] in ("core", "_core") and name in (package := load_module("numpy")).__dict__:
            return getattr(package, name)
        return Absent(f"{module_name}.{name}")

    return find
