"""Keeps a bytearray from being resized while a memoryview of it exists.

There are no reference counts to say whether one does. So the views of an array share an export, to which the task keeps
a weak reference, in watched_exports(). The core calls check_resize() before it resizes an array that is listed there.
If some views were never released, that searches for garbage, to find out whether the export can still be reached.
"""


class buffer_export:
    __slots__ = (*EXPORT_SLOTS, "refusal")


def export_buffer(view: memoryview, exporter: object) -> None:
    """Gives a new view of a bytearray its export."""
    exports, key = watched_exports(), id(payload(view._source))
    if (entry := exports.get(key)) is not None and (export := entry[0][0]) is not None:
        view._export = export
        export.unreleased += 1
        return
    view._export = export = new_object(buffer_export)
    export.length, export.unreleased = len(payload(view._source)), 1
    export.refusal = (
        "Existing exports of data: object cannot be re-sized"
        if isinstance(exporter, bytearray)
        else "cannot resize an array that is exporting buffers"
    )
    # This is the entry of a weak reference, with a key where the reference would be.
    exports[key] = entry = [[export], key]
    watch_object(entry)


def forget_export(entry: list) -> None:
    if (exports := watched_exports()).get(entry[1]) is entry:
        del exports[entry[1]]


def check_resize(key: int) -> None:
    entry = watched_exports()[key]
    box = entry[0]
    if box[0] is not None and box[0].unreleased and begin_finalizing(SOON):
        try:
            run_finalizers(MAX_FINALIZING_ROUNDS)
        finally:
            end_finalizing(False)
        if box[0] is not None and box[0].unreleased:
            raise BufferError(box[0].refusal)
    if box[0] is not None:
        box[0].length = -1  # If there was no search, a view may remain. It must not read the changed array.
    forget_export(entry)
