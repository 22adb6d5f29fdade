"""Times contenders side by side, on a machine that may have other work."""

import math
import time
from collections.abc import Callable

Contender = Callable[[int], object]  # makes that many calls


def repeat(call: Callable[[], object], calls: int) -> None:
    for _ in range(calls):
        call()


def seconds_per_call(contender: Contender, calls: int) -> float:
    start = time.perf_counter()
    contender(calls)
    return (time.perf_counter() - start) / calls


def race(contenders: list[Contender], rounds: int, seconds: float, pause: float = 0) -> list[float]:
    """Each one's best time. They take turns of about `seconds`, each after a `pause`."""
    best = [seconds_per_call(contender, 1) for contender in contenders]
    for _ in range(rounds):
        for i, contender in enumerate(contenders):
            if pause:
                time.sleep(pause)
            calls = math.ceil(seconds / best[i])
            turns = 2 if best[i] < 0.004 else 1  # the first warms the caches
            best[i] = min(best[i], *(seconds_per_call(contender, calls) for _ in range(turns)))
    return best
