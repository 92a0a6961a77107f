import multiprocessing
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from lemmacheck.language.claim import Claim
from lemmacheck.language.evidence import Shown
from lemmacheck.language.sorts import INTEGER
from lemmacheck.language.terms import symbol
from lemmacheck.runtime.cache import LIBRARIES, Cache, digest
from lemmacheck.runtime.runner import Failed, Inherited, Runner, ask
from lemmacheck.runtime.workers import MOST_KEPT


def doubled(word: str) -> tuple[Shown, ...]:
    return (Shown(word * 2, word),)


def hang() -> None:
    time.sleep(60)


def die() -> None:
    os._exit(3)


def stumble() -> None:
    raise KeyError("lost")


def hoard() -> int:
    return len(bytes(5 << 30))


def touch(path: str) -> None:
    Path(path).touch()


KEPT = []


def keep(count: int) -> int:
    KEPT.extend(map(float, range(count)))
    return os.getpid()


def call(function) -> int:
    return function.value()


def outcome(function, *args):
    try:
        return (yield from ask(function, *args))
    except Failed as failure:
        return str(failure)


def run(*plans, jobs=2, timeout=20, **options):
    with Runner(jobs, timeout, **options) as runner:
        return runner.run(plans)


def never_fork():
    pytest.fail("the cache should have had every answer")


@pytest.mark.parametrize("jobs", [1, 3])
def test_outcomes_come_in_the_order_of_the_plans(jobs):
    assert run(*(outcome(doubled, word) for word in "abcab"), jobs=jobs) == [doubled(word) for word in "abcab"]


def test_a_hang_a_death_and_an_error_each_cost_one_task():
    hung, died, stumbled, fine = run(outcome(hang), outcome(die), outcome(stumble), outcome(doubled, "a"), timeout=1)
    assert "limit of 1 s" in hung
    assert "worker stopped" in died
    assert "KeyError in test_runner.py" in stumbled
    assert fine == doubled("a")
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_task_that_wants_too_much_memory_is_refused():
    refused, fine = run(outcome(hoard), outcome(doubled, "a"), jobs=1)
    assert "limit of 4 GB" in refused
    assert fine == doubled("a")


def test_workers_are_busy_while_a_plan_takes_its_own_step(tmp_path):
    def waits_for_the_file():
        for _ in range(500):
            if (tmp_path / "made").exists():
                return True
            time.sleep(0.01)
        yield from ()

    assert run(outcome(touch, str(tmp_path / "made")), waits_for_the_file())[1]


def test_a_worker_that_keeps_too_much_is_replaced():
    first, second, third = run(*(outcome(keep, count) for count in (1, 2 * MOST_KEPT, 2)), jobs=1)
    assert first == second != third


def test_an_interrupt_ends_busy_workers_at_once():
    def interrupted():
        yield from ask(doubled, "a")
        raise KeyboardInterrupt

    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        run(outcome(hang), interrupted(), jobs=2)
    assert time.monotonic() - start < 10
    assert not multiprocessing.active_children()


STUCK = """
import os, signal, sys
from lemmacheck.runtime.runner import Failed, Runner, ask

def stuck(number: int) -> int:
    os.write(1, b".")
    return sum(range(10**15))  # one call into C, which no Python handler or thread can interrupt

def plan(number):
    try:
        yield from ask(stuck, number)
    except Failed as failure:
        return str(failure)

signal.signal(signal.SIGALRM, signal.SIG_IGN)
with Runner(2, float(sys.argv[1])) as runner:
    print(runner.run([plan(1), plan(2)]))
"""


@pytest.fixture
def stuck_run():
    """Starts a run, and gives it once both its workers are busy."""
    started = []

    def start(timeout):
        command = [sys.executable, "-c", STUCK, str(timeout)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True))
        assert started[0].stdout.read(2) == b".."
        return started[0]

    yield start
    with started[0] as process, suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a call into C runs on until the timeout")
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(stuck_run, ending):
    parent = stuck_run(timeout=600)
    parent.send_signal(ending)
    # The pipe ends only when every process that holds it has.
    assert select.select([parent.stdout], [], [], 10)[0]
    assert parent.stdout.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_workers_keep_the_timeout_while_their_parent_cannot(stuck_run):
    parent = stuck_run(timeout=2)
    parent.send_signal(signal.SIGSTOP)
    workers = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()

    def states():
        return [Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()[0] for worker in workers]

    deadline = time.monotonic() + 10
    while states() != ["Z", "Z"] and time.monotonic() < deadline:
        time.sleep(0.05)
    assert states() == ["Z", "Z"]
    parent.send_signal(signal.SIGCONT)
    assert parent.stdout.read().count(b"limit of 2 s") == 2


def test_the_timeout_does_not_run_between_calls():
    def slow_plan():
        first = yield from ask(keep, 1)
        time.sleep(1.5)
        return first, (yield from ask(keep, 2))

    [(first, second)] = run(slow_plan(), jobs=1, timeout=1)
    assert first == second


@pytest.mark.parametrize("library", LIBRARIES)
def test_answers_are_not_shared_between_versions_of_a_library(tmp_path, library):
    def folder():
        script = "import pathlib, sys, lemmacheck.runtime.cache as c; print(c.Cache(pathlib.Path(sys.argv[1])).folder)"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script, tmp_path], env=environment)

    (tmp_path / library).mkdir()
    (tmp_path / library / "__init__.py").write_text("raise SystemExit('importing it would slow the start')")
    (record := tmp_path / f"{library}-7.0.dist-info").mkdir()
    before, again = folder(), folder()
    record.rename(tmp_path / f"{library}-7.1.dist-info")
    assert before == again != folder()


def test_a_cached_run_starts_no_worker(tmp_path):
    first = run(outcome(doubled, "a"), cache=Cache(tmp_path))
    assert run(outcome(doubled, "a"), cache=Cache(tmp_path), prepare=never_fork) == first == [doubled("a")]


def test_failures_and_nameless_closures_are_not_cached(tmp_path):
    cache = Cache(tmp_path)
    assert run(outcome(call, Inherited(lambda: 7)), outcome(stumble), cache=cache)[0] == 7
    assert not list(cache.folder.iterdir())


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-3], lambda data: b"\xff" + data, bytes.upper])
def test_a_damaged_answer_is_computed_again(tmp_path, damage):
    cache = Cache(tmp_path)
    run(outcome(doubled, "a"), cache=cache)
    [file] = cache.folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert run(outcome(doubled, "a"), cache=cache) == [doubled("a")]


def test_an_answer_under_the_wrong_key_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache["one"] = "proved"
    (cache.folder / "one").rename(cache.folder / "other")
    with pytest.raises(KeyError):
        cache["other"]


def test_a_cache_that_cannot_be_written_costs_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert run(outcome(doubled, "a"), cache=Cache(tmp_path / "file")) == [doubled("a")]


def test_only_old_answers_of_other_versions_are_deleted(tmp_path):
    old, recent, foreign = tmp_path / f"answers-{'0' * 32}", tmp_path / f"answers-{'1' * 32}", tmp_path / "answers-mine"
    for folder in (old, recent, foreign):
        folder.mkdir()
    os.utime(old, (0, 0))
    os.utime(foreign, (0, 0))
    Cache(tmp_path)
    assert (old.exists(), recent.exists(), foreign.exists()) == (False, True, True)


def test_keys_tell_apart_claims_that_print_alike():
    real, whole = symbol("n"), symbol("n", INTEGER)
    claims = [Claim((), real**2 >= real), Claim((), whole**2 >= whole), Claim((real >= 1,), real**2 >= real)]
    assert len({digest(claim) for claim in claims}) == 3
