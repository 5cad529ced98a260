"""What can go wrong with CUDA, each with its remedy."""

FORKED = (
    "CUDA cannot be used in a process that was forked after CUDA had started; "
    'start it with multiprocessing.get_context("spawn"), or pass backend="cpu"'
)
STALE_CODE = (
    "pysnek's code for the GPU was built from other source than its extension; "
    "install pysnek again, or in a clone run `python -m buildtools extension cubins`"
)


def cannot_import(problem: ImportError) -> str:
    if "libcuda" in str(problem):
        return f'the NVIDIA driver is missing ({problem}); install it, or pass backend="cpu"'
    return f"PyCUDA cannot be imported ({problem}); install pysnek with its [cuda] extra"


def cannot_start(problem: Exception) -> str:
    # This is all that CUDA says in a child process when another library had started it in the parent.
    hint = f". {FORKED}" if "initialization error" in str(problem) else ""
    return f'CUDA cannot start ({problem}); check the driver with nvidia-smi, or pass backend="cpu"{hint}'


def no_code(major: int, minor: int, problem: object = "there is no cubin for it") -> str:
    return (
        f"pysnek was built with no code that this GPU (sm_{major}{minor}) and its driver can run ({problem}); "
        f"install it again with nvcc on PATH and PYSNEK_CUDA_ARCHS={major}{minor}, or update the driver"
    )


def no_memory(problem: Exception) -> str:
    return (
        f"the GPU has too little free memory for pysnek's context and stacks ({problem}); "
        'free some, as with torch.cuda.empty_cache(), or pass backend="cpu"'
    )


def lost_context(problem: Exception) -> str:
    return (
        f"the CUDA context was lost ({problem}), which a fault or a reset in any library of the process can cause; "
        'restart the process, or pass backend="cpu"'
    )
