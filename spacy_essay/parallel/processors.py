"""How many cores this process may use."""


def usable_processors() -> int:
    """Unlike `os.cpu_count`, it respects a container's CPU limit and the process's affinity."""
    from joblib import cpu_count

    return int(cpu_count())
