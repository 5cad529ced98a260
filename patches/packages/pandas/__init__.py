"""The stand-in for pandas: single values, rows, and tables that are only read. docs/pandas.md says what it has."""

from _runtime import Absent, load_module

from . import errors, offsets, tseries
from ._conversions import isna, notna, to_datetime, to_numeric, to_timedelta
from ._missing import NA, NaT
from ._tables import accessors, arithmetic, methods, printing, statistics  # They add to Series.
from ._tables.frame import DataFrame
from ._tables.index import Index
from ._tables.joining import concat
from ._tables.options import refuse_other_options as _refuse_other_options
from ._tables.series import Series
from ._times.timedelta import Timedelta
from ._times.timestamp import Timestamp
from .offsets import DateOffset

# pandas has these. Each is a placeholder here, which raises Unsupported when it is used.
_LACKING = """ArrowDtype BooleanDtype Categorical CategoricalDtype CategoricalIndex DatetimeIndex DatetimeTZDtype
    ExcelFile ExcelWriter Flags Float32Dtype Float64Dtype Grouper HDFStore IndexSlice Int16Dtype Int32Dtype Int64Dtype
    Int8Dtype Interval IntervalDtype IntervalIndex MultiIndex NamedAgg NamedFunc Period PeriodDtype PeriodIndex
    RangeIndex SparseDtype StringDtype TimedeltaIndex UInt16Dtype UInt32Dtype UInt64Dtype UInt8Dtype api array arrays
    bdate_range col core crosstab cut date_range describe_option eval factorize from_dummies get_dummies
    get_option infer_freq interval_range io json_normalize lreshape melt merge merge_asof merge_ordered option_context
    options period_range pivot pivot_table plotting qcut read_clipboard read_csv read_excel read_feather read_fwf
    read_hdf read_html read_iceberg read_json read_orc read_parquet read_pickle read_sas read_spss read_sql
    read_sql_query read_sql_table read_stata read_table read_xml reset_option set_eng_float_format set_option
    show_versions test testing timedelta_range to_pickle unique util wide_to_long""".split()
__all__ = [
    *(
        "NA",
        "DataFrame",
        "DateOffset",
        "Index",
        "NaT",
        "Series",
        "Timedelta",
        "Timestamp",
        "concat",
        "errors",
        "isna",
        "isnull",
    ),
    *("notna", "notnull", "offsets", "to_datetime", "to_numeric", "to_timedelta", "tseries", *_LACKING),
]
isnull, notnull = isna, notna
for _cls, _label in (Series, "Series"), (accessors.Text, "Series.str"), (Index, "Index"), (DataFrame, "DataFrame"):
    _refuse_other_options(_cls, _label)


def __getattr__(name: str) -> object:
    if name in _LACKING:
        return Absent(f"pandas.{name}")
    if name == "__version__":
        return load_module("importlib.metadata").version("pandas")
    raise AttributeError(f"module 'pandas' has no attribute {name!r}")
