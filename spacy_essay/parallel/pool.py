"""Share tasks between this process and workers, which are given the pipeline once and end with their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

from spacy.tokens.underscore import Underscore

from ..errors import EssayError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Enough that a worker stays busy while this process does a task of its own.
_QUEUED_A_WORKER = 3
# Enough that this process stays busy while a spawned worker starts.
_HELD_A_PROCESS = 16


class Work(Generic[Task, Result]):
    """What to do with each task. A subclass may give tasks and results another form for the journey."""

    def __init__(self, do: Callable[[Task], Result]) -> None:
        self.do = do

    def send(self, task: Task) -> Any:
        return task

    def do_in_worker(self, sent: Any) -> Any:
        return self.do(sent)

    def receive(self, task: Task, answer: Any) -> Result:
        return answer


def map_in_order(work: Work[Task, Result], tasks: Iterable[Task], processes: int) -> Iterator[Result]:
    """This process counts as one of the `processes`. Only some tasks are read ahead, so there may be any number."""
    if processes == 1:
        yield from map(work.do, tasks)
        return
    # A task that was done here is held as None.
    held: deque[tuple[Task | None, Future[Any]]] = deque()

    def oldest() -> Result:
        task, future = held.popleft()
        return future.result() if task is None else work.receive(task, future.result())

    with ProcessPoolExecutor(processes - 1, initializer=_start, initargs=(work, Underscore.get_state())) as pool:
        _widen_pipe(pool)
        try:
            for task in tasks:
                if sum(not future.done() for _, future in held) < _QUEUED_A_WORKER * (processes - 1):
                    held.append((task, pool.submit(_do, work.send(task))))
                else:
                    held.append((None, _done_here(work, task)))
                while held and (held[0][1].done() or len(held) > _HELD_A_PROCESS * processes):
                    yield oldest()
            while held:
                yield oldest()
        except BrokenExecutor as error:
            raise EssayError("A worker process died, perhaps for lack of memory. Try again with fewer.") from error
        finally:
            pool.shutdown(cancel_futures=True)


def _widen_pipe(pool: Any) -> None:
    """Through a narrow pipe, a worker stands idle while this busy process takes its results a little at a time."""
    if sys.platform == "linux":
        import fcntl

        with suppress(AttributeError, OSError):
            fcntl.fcntl(pool._result_queue._writer.fileno(), fcntl.F_SETPIPE_SZ, 2**20)


def _done_here(work: Work[Task, Result], task: Task) -> Future[Result]:
    """An error waits its turn, so that the results before it are not lost."""
    future: Future[Result] = Future()
    try:
        future.set_result(work.do(task))
    except Exception as error:
        future.set_exception(error)
    return future


_work: Work[Any, Any]


def _start(work: Work[Any, Any], extensions: Any) -> None:
    global _work
    _work = work
    # A process that is spawned, not forked, has no extensions registered.
    Underscore.load_state(extensions)
    # Collecting what a fork inherited would copy each page of it.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(sent: Any) -> Any:
    return _work.do_in_worker(sent)
