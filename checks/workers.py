"""Forked processes that run one call at a time, and are killed when a call takes too long.

Each has a pipe of its own and nothing is shared, so the death of one, at any moment, costs only its call.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any


class Failed(Exception):
    """A call passed a limit or crashed. The message says which, as a clause."""


class _Worker:
    def __init__(self, serve: Callable[[Any], Any], others: list[_Worker]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)]
        self.process = multiprocessing.get_context("fork").Process(target=_work, args=(serve, theirs, inherited))
        self.process.start()
        theirs.close()
        self.key: str | None = None
        self.deadline = 0.0

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _work(serve: Callable[[Any], Any], pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    sys.stdout = sys.stderr  # a stray print must not reach the JSON
    gc.freeze()  # or the collector would copy every page that the imports filled
    for other in inherited:
        other.close()  # so that the parent's death ends every worker's input
    with suppress(EOFError, OSError):
        while True:
            pipe.send(serve(pipe.recv()))


class Workers:
    """They are forked as they are needed."""

    def __init__(self, serve: Callable[[Any], Any], most: int, timeout: float) -> None:
        self.serve, self.most, self.timeout = serve, most, timeout
        self._all: list[_Worker] = []
        self._queue: deque[tuple[str, Any]] = deque()

    def submit(self, key: str, request: Any) -> None:
        self._queue.append((key, request))

    def next_answer(self) -> tuple[str, Any]:
        """Wait for any submitted request. Its answer is a Failed if the worker hung or died."""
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
        ready = wait([worker.pipe for worker in busy], max(0.0, busy[0].deadline - time.monotonic()))
        worker = next((worker for worker in busy if worker.pipe in ready), busy[0])
        if ready:
            with suppress(EOFError, OSError):
                return self._finish(worker, worker.pipe.recv())
        worker.kill()
        self._all.remove(worker)
        died = f"its worker stopped with status {worker.process.exitcode}"
        hung = f"it passed the limit of {self.timeout:g} s of work (the `timeout` setting)"
        return self._finish(worker, Failed(died if ready else hung))

    def close(self) -> None:
        while self._all:
            self._all.pop().kill()

    def _idle(self) -> _Worker | None:
        idle = next((worker for worker in self._all if worker.key is None), None)
        if idle is None and len(self._all) < self.most:
            # A Ctrl-C in the middle of a fork would leave a worker that nothing knows of.
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                self._all.append(idle := _Worker(self.serve, self._all))
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        return idle

    @staticmethod
    def _finish(worker: _Worker, answer: Any) -> tuple[str, Any]:
        key, worker.key = worker.key, None
        assert key is not None
        return key, answer
