"""Forked processes that run one call at a time, and end when a call takes too long or their parent is gone.

Each has a pipe of its own and nothing is shared, so the death of one, at any moment, costs only its call.
"""

from __future__ import annotations

import fcntl
import gc
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

MEMORY_LIMIT = 4 << 30
"""Bytes of address space that a worker may add to what it was forked with. Only Linux enforces this."""
MOST_KEPT = 1_500_000
"""Objects that a worker may keep between calls, about 150 MB. Past that, a fresh one takes its place."""
_LONGEST_ALARM = 10**8  # in seconds; the system refuses much more


class Failed(Exception):
    """A call passed a limit or crashed. The message says which, as a clause."""


class _Worker:
    def __init__(self, serve: Callable[[Any], Any], timeout: float, others: list[_Worker]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)]
        arguments = (serve, timeout, theirs, inherited)
        self.process = multiprocessing.get_context("fork").Process(target=_work, args=arguments)
        self.process.start()
        theirs.close()
        self.key: str | None = None
        self.deadline = 0.0

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _work(serve: Callable[[Any], Any], timeout: float, pipe: Connection, inherited: list[Connection]) -> None:
    _become_mortal()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    sys.stdout = sys.stderr  # a stray print must not reach the JSON
    gc.freeze()  # or the collector would copy every page that the imports filled
    gc.set_threshold(700)  # a search leaves large arrays in cycles, so they must not wait
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may hide /proc, and the work can go on without a cap
            _limit_memory()
    for other in inherited:
        other.close()  # so that the parent's death ends every worker's input
    at_first = sys.getallocatedblocks()
    with suppress(EOFError, OSError):
        while True:
            request = pipe.recv()
            signal.setitimer(signal.ITIMER_REAL, min(timeout, _LONGEST_ALARM))
            answer = serve(request)
            signal.setitimer(signal.ITIMER_REAL, 0)
            # What outlives a call sits in caches, which each later collection would walk again.
            gc.collect()
            gc.freeze()
            pipe.send((answer, sys.getallocatedblocks() - at_first > MOST_KEPT))


def _become_mortal() -> None:
    """Have the system end this process at its alarm, or with its parent, even in the middle of a call into C."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    # The parent's end of this pipe closes however it dies, which raises SIGIO here. Only on Linux is that fatal itself.
    signal.signal(signal.SIGIO, signal.SIG_DFL if sys.platform == "linux" else lambda *_: os._exit(1))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGALRM, signal.SIGIO})
    with suppress(OSError):  # where a sandbox refuses, the alarm is left
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    if not parent.is_alive():
        os._exit(1)


def _limit_memory() -> None:
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY_LIMIT, hard))


class Workers:
    """They are forked as they are needed."""

    def __init__(self, serve: Callable[[Any], Any], most: int, timeout: float) -> None:
        self.serve, self.most, self.timeout = serve, most, timeout
        self._all: list[_Worker] = []
        self._queue: deque[tuple[str, Any]] = deque()

    def submit(self, key: str, request: Any) -> None:
        self._queue.append((key, request))

    def next_answer(self, block: bool = True) -> tuple[str, Any] | None:
        """Hand out what is queued, and give any request's answer. That is a Failed if the worker hung or died."""
        while self._queue and (worker := self._idle()):
            worker.key, request = self._queue.popleft()
            worker.deadline = time.monotonic() + self.timeout
            try:
                worker.pipe.send(request)
            except RecursionError:
                return self._finish(worker, Failed("the formula is nested too deeply"))
            except OSError:
                break  # it has died, which the wait below finds
        busy = sorted((worker for worker in self._all if worker.key), key=lambda worker: worker.deadline)
        ready = wait([w.pipe for w in busy], max(0.0, busy[0].deadline - time.monotonic()) if block else 0)
        if not (ready or block):
            return None
        worker = next((worker for worker in busy if worker.pipe in ready), busy[0])
        if ready:
            with suppress(EOFError, OSError):
                answer, is_bloated = worker.pipe.recv()
                if is_bloated:
                    self._retire(worker)
                return self._finish(worker, answer)
        self._retire(worker)
        died = f"its worker stopped with status {worker.process.exitcode}"
        hung = f"it passed the limit of {self.timeout:g} s of work (the `timeout` setting)"
        return self._finish(worker, Failed(died if ready and worker.process.exitcode != -signal.SIGALRM else hung))

    def close(self) -> None:
        while self._all:
            self._all.pop().kill()

    def _retire(self, worker: _Worker) -> None:
        worker.kill()
        self._all.remove(worker)

    def _idle(self) -> _Worker | None:
        idle = next((worker for worker in self._all if worker.key is None), None)
        if idle is None and len(self._all) < self.most:
            # A Ctrl-C in the middle of a fork would leave a worker that nothing knows of.
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                self._all.append(idle := _Worker(self.serve, self.timeout, self._all))
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        return idle

    @staticmethod
    def _finish(worker: _Worker, answer: Any) -> tuple[str, Any]:
        key, worker.key = worker.key, None
        assert key is not None
        return key, answer
