"""Runs many plans at once. A plan is a generator that yields tasks and is sent their answers.

Plans stay in this process and only decide what to ask next. Tasks run in workers that can be killed, and their
answers depend on their arguments alone, so the outcome is the same for any number of workers, cached or not.
"""

from __future__ import annotations

import os
import traceback
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from ..language.substitution import TooLarge
from .cache import Cache, digest
from .plain_data import decode, encode, hints
from .workers import MEMORY_LIMIT, Failed, Workers

__all__ = ["Failed", "Inherited", "Plan", "Progress", "Runner", "ask", "describe"]

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    args: tuple[Any, ...]


Plan: TypeAlias = Generator[Task, Any, T]
Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told the name of the stage, how many of its plans are done, and how many there are."""


def ask(function: Callable[..., T], *args: Any) -> Plan[T]:
    """`yield from ask(f, x)` is `f(x)`, computed in a worker or recalled from the cache.

    If that hangs or crashes, it raises Failed, which is never cached.
    """
    return (yield Task(function, args))


class Inherited(Generic[T]):
    """An argument that cannot be pickled, and reaches the workers through their fork. Make it before the run.

    A task that takes one is cached only if it has an `identity`, which must settle its value within one version.
    """

    _all: WeakValueDictionary[int, Inherited[Any]] = WeakValueDictionary()

    def __init__(self, value: T, identity: str | None = None) -> None:
        self.value, self.identity = value, identity
        self._all[id(self)] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _inherited, (id(self),)

    def __repr__(self) -> str:
        return f"Inherited({self.identity or id(self)!r})"


def _inherited(address: int) -> Inherited[Any]:
    return Inherited._all[address]


def _attempt(task: Task) -> Any:
    try:
        return task.function(*task.args)
    except Exception as error:
        return Failed(describe(error))  # the error itself might not survive pickling


def describe(error: BaseException) -> str:
    """One line about an error that nothing expected, with enough in it for a bug report."""
    if isinstance(error, TooLarge):
        return str(error)
    if isinstance(error, RecursionError):
        return "the formula is nested too deeply"
    if isinstance(error, MemoryError):
        return f"it passed the limit of {MEMORY_LIMIT >> 30} GB of memory"
    frames = traceback.extract_tb(error.__traceback__)
    place = f" in {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    return f"lemmacheck failed on it ({type(error).__name__}{place}: {error})"


class Runner:
    """A context manager: leaving it, by Ctrl-C too, ends every worker."""

    def __init__(
        self,
        jobs: int,
        timeout: float,
        cache: Cache | None = None,
        prepare: Callable[[], None] = lambda: None,
        progress: Progress | None = None,
    ) -> None:
        """`prepare` runs once before the workers fork, and not at all if the cache has every answer."""
        self.cache, self.progress = cache, progress
        self._prepare: Callable[[], None] | None = prepare
        self._workers = Workers(_attempt, jobs, timeout)
        self._answers: dict[str, Any] = {}

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.close()

    def run(self, plans: Sequence[Plan[T]], label: str = "") -> list[T]:
        outcomes: dict[int, T] = {}
        ready: deque[tuple[int, Any]] = deque((index, None) for index in range(len(plans)))
        waiting: dict[str, tuple[Task, list[int]]] = {}
        while len(outcomes) < len(plans):
            if self.progress:
                self.progress(label, len(outcomes), len(plans))
            # A plan's own step can be slow, so the workers get their next tasks before each one.
            while waiting and (finished := self._workers.next_answer(block=not ready)):
                key, answer = finished
                task, askers = waiting.pop(key)
                self._record(key, task, answer)
                ready.extend((index, answer) for index in askers)
            index, answer = ready.popleft()
            try:
                task = plans[index].throw(answer) if isinstance(answer, Failed) else plans[index].send(answer)
            except StopIteration as end:
                outcomes[index] = end.value
                continue
            try:
                key = digest((task.function.__module__, task.function.__qualname__, *task.args))
            except RecursionError as error:
                ready.append((index, Failed(describe(error))))
                continue
            if key in waiting:
                waiting[key][1].append(index)
            elif self._recall(key, task):
                ready.appendleft((index, self._answers[key]))
            else:
                waiting[key] = task, [index]
                self._submit(key, task)
        return [outcomes[index] for index in range(len(plans))]

    def _recall(self, key: str, task: Task) -> bool:
        if key not in self._answers and self.cache is not None:
            with suppress(KeyError):
                data = self.cache[key]
                self._answers[key] = decode(hints(task.function)["return"], data)
        return key in self._answers

    def _record(self, key: str, task: Task, answer: Any) -> None:
        self._answers[key] = answer
        repeatable = all(arg.identity for arg in task.args if isinstance(arg, Inherited))
        if self.cache is not None and repeatable and not isinstance(answer, Failed):
            self.cache[key] = encode(answer)

    def _submit(self, key: str, task: Task) -> None:
        if self._prepare:
            # The arrays are small and each core has its own worker, so threads in BLAS only compete.
            for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
                os.environ.setdefault(variable, "1")
            self._prepare()
            self._prepare = None
        self._workers.submit(key, task)
