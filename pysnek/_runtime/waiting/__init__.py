"""The host's side of tasks that wait for the host, for the clock or for each other. See core_cu/runtime/waiting/.

None of this is imported until a task first has to wait.
"""
