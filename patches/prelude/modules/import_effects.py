"""What the top level of a module prints, and the exit functions that it registers.

The host loads modules ahead of time, for all tasks at once, and not every task imports them. So these effects are
recorded, and replayed where a program first imports the module. An effect is a function and its one argument.
"""

import_effects = {}  # by the module's name, if it or a module that it imports has any
replayed_modules = set()
recordings = []  # a list of effects for each module that is being loaded ahead of time, the innermost last


def perform_effect(action: Callable, argument: object) -> None:
    if recordings:
        record_output()
        recordings[-1].append((action, argument))
    else:
        action(argument)


def record_output() -> None:
    for piece in take_output() or ():
        recordings[-1].append((write_piece, piece))


def write_piece(piece: str | tuple[str]) -> None:
    if system is None:
        write_output(piece)
    elif (stream := system.stderr if type(piece) is tuple else system.stdout) is not None:
        stream.write(piece[0] if type(piece) is tuple else piece)


def replay_import(name: str) -> None:
    if name not in replayed_modules:
        replayed_modules.add(name)
        for action, argument in import_effects[name]:
            action(argument)


def begin_recording() -> None:
    if recordings:
        record_output()
    else:
        setup_printed.extend(take_output() or ())
    recordings.append([])


def end_recording() -> list:
    record_output()
    return recordings.pop()


def run_recorded(name: str, top_level: Callable) -> None:
    begin_recording()
    try:
        if (parent := name.rpartition(".")[0]) in import_effects:
            perform_effect(replay_import, parent)
        top_level()
    finally:
        if effects := end_recording():
            import_effects[name] = effects
            perform_effect(replay_import, name)


def modules_with_effects(_: None, __: None) -> list[str]:
    return list(import_effects)


def settle_imports(skipped: list[str], replayed: list[str]) -> None:
    """Deals with these modules' effects now, so that no task replays them."""
    replayed_modules.update(skipped)
    for name in replayed:
        replay_import(name)
