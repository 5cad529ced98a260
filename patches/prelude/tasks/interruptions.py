"""What interrupts a task from within: os._exit(), and the alarm of `signal`."""


def outermost_code() -> code | None:
    found = frame_at(frame_count() - 1)
    return found and found[0].__code__


def exit_at_once(status: int) -> None:
    """Does the work of os._exit(). As with sys.exit(), a status of 0 is no error in a script."""
    running = outermost_code()
    is_script = running is not None and running.co_name == "<module>"
    end_task(None if is_script and not status else SystemExit(status))


@body
def end_task(error: BaseException | None) -> None:
    if is_on_lane():
        end_task(SystemExit(0))  # A subtask has to give its parent a value or an error.
    raise Unsupported("os._exit() in a top level that runs before the tasks")


def deliver_alarm() -> None:
    modules["signal"]._deliver()
