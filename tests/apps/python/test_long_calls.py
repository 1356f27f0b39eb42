"""Progress, signals and threads."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal
from numpy_reference import evolved, random_cells

import warplife
from warplife import Simulation

FOR_EVER = 10**15
PATIENCE = 300


class Enough(Exception):
    pass


def give_up(_=None):
    raise Enough


def boiling(**options):
    """It never settles."""
    return Simulation.soup(256, rule="B34/S34", grid="torus", backend="cpu", threads=1, **options)


def assert_whole_generation(life):
    fresh = boiling()
    fresh.advance(life.generation)
    assert life.digest == fresh.digest


@contextlib.contextmanager
def signalled_in_call(number=signal.SIGINT):
    """Sends the signal once a long call has started its thread. This can only happen if the GIL is released."""
    before = set(os.listdir("/proc/self/task"))
    done = threading.Event()

    def send():
        before.add(str(threading.get_native_id()))
        while not done.wait(0.005):
            if set(os.listdir("/proc/self/task")) - before:
                os.kill(os.getpid(), number)
                return

    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield
    finally:
        done.set()
        sender.join()


@pytest.fixture(autouse=True)
def usual_handlers():
    """A shell starts its background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler), signal.getsignal(signal.SIGUSR1)
    yield
    signal.signal(signal.SIGINT, before[0])
    signal.signal(signal.SIGUSR1, before[1])


LONG_CALLS = {
    "advance": lambda life, **more: life.advance(FOR_EVER, **more),
    "go_to": lambda life, **more: life.go_to(FOR_EVER, **more),
    "populations": lambda life, **more: life.populations(10**4, 10**11, **more),
    "run_until_stable": lambda life, **more: life.run_until_stable(**more),
    "identify": lambda life, **more: life.identify(10**8, **more),
    "final_objects": lambda life, **more: life.final_objects(FOR_EVER, **more),
    "animate": lambda life, **more: life.animate(2, FOR_EVER, **more),
    "search": lambda life, **more: warplife.search(FOR_EVER, threads=1, backend="cpu", **more),
}


@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_stops_at_a_whole_generation(call):
    life = boiling()
    with pytest.raises(KeyboardInterrupt), signalled_in_call():
        LONG_CALLS[call](life)
    assert_whole_generation(life)


@pytest.mark.parametrize("call", LONG_CALLS)
def test_a_callback_may_read_and_raise(call):
    life = boiling()
    seen = []

    def watch(reached):
        seen.append((threading.current_thread(), life.to_array().sum() == life.population))
        raise Enough

    with pytest.raises(Enough):
        LONG_CALLS[call](life, progress=watch)
    assert seen == [(threading.main_thread(), True)]
    assert_whole_generation(life)


def test_ctrl_c_stops_a_short_way_on_a_slow_board():
    life = Simulation.soup(4096, rule="R5,C0,M1,S34..58,B34..45,NM", grid="torus", backend="cpu", threads=1)
    with pytest.raises(KeyboardInterrupt), signalled_in_call():
        life.advance(1000)
    assert 0 < life.generation < 1000


def test_ctrl_c_stops_a_generator_within_a_step():
    with pytest.raises(KeyboardInterrupt), signalled_in_call():
        list(boiling().generations(FOR_EVER))


def test_ctrl_c_abandons_a_save(tmp_path):
    file = tmp_path / "a.npy.gz"
    file.write_text("precious")
    with pytest.raises(KeyboardInterrupt), signalled_in_call():
        boiling().save(file, region=(0, 0, 10**5, 10**5))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]


def test_ctrl_c_keeps_what_was_counted():
    def interrupt(reached):
        if reached:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        boiling().populations(10**7, progress=interrupt)
    counts = caught.value.partial
    assert len(counts) > 1
    assert_array_equal(counts, boiling().populations(len(counts) - 1))

    with pytest.raises(KeyboardInterrupt) as caught:
        warplife.search(FOR_EVER, threads=1, backend="cpu", progress=interrupt)
    found = caught.value.partial
    assert found.census == warplife.search(found.soups, root=found.root).census


def test_progress_gives_the_generation_that_the_board_is_at():
    life = boiling()
    seen = []
    life.advance(5000, progress=lambda reached: seen.append((reached, life.generation)))
    assert seen[-1] == (5000, 5000) and all(reached == at for reached, at in seen)


def test_progress_true_keeps_a_line_on_standard_error(capsys):
    boiling().advance(2000, progress=True)
    output, errors = capsys.readouterr()
    assert output == "" and errors.endswith("\rgeneration 2,000 of 2,000\n")


@pytest.mark.parametrize("change", [lambda life: life.advance(), lambda life: life.set(0, 0),
                                    lambda life: life.place(life), lambda life: list(life.generations(until=FOR_EVER))])
def test_a_callback_cannot_change_its_simulation(change):
    life = boiling()
    with pytest.raises(warplife.BusyError, match="not change"):
        life.advance(100, progress=lambda _: change(life))
    assert_whole_generation(life)


def test_a_callback_may_make_long_reads_and_change_other_simulations():
    life, other = Simulation.open("glider"), Simulation()
    kinds = []

    def watch(_):
        kinds.append(life.identify(progress=lambda _: life.population).kind)
        other.place(life)
        with ThreadPoolExecutor() as pool:
            kinds.append(pool.submit(life.identify).result(PATIENCE).kind)

    life.advance(8, progress=watch)
    assert set(kinds) == {"spaceship"} and other.population == 5


def test_a_signal_handler_may_save_the_running_board(tmp_path):
    life = boiling()

    def save_and_stop(*_):
        with pytest.raises(warplife.BusyError):
            life.clear()
        life.save(tmp_path / "saved.wlife")
        raise Enough

    signal.signal(signal.SIGUSR1, save_and_stop)
    with pytest.raises(Enough), signalled_in_call(signal.SIGUSR1):
        life.advance(FOR_EVER)
    assert_whole_generation(Simulation.open(tmp_path / "saved.wlife"))


@contextlib.contextmanager
def running_in_a_thread(life):
    started, stop = threading.Event(), threading.Event()

    def watch(_):
        started.set()
        if stop.is_set():
            raise Enough

    with ThreadPoolExecutor() as pool:
        run = pool.submit(life.advance, FOR_EVER, progress=watch)
        try:
            assert started.wait(PATIENCE)
            yield
        finally:
            stop.set()
        assert isinstance(run.exception(PATIENCE), Enough)


def test_another_thread_reads_whole_generations_during_a_long_call():
    life, other = boiling(), Simulation()
    with running_in_a_thread(life):
        twin = life.copy()
        other.place(life)
        while life.generation == twin.generation:
            time.sleep(0.01)
    assert_whole_generation(twin)
    assert other.population > 0


def test_ctrl_c_stops_the_wait_for_another_thread():
    life = boiling()
    with running_in_a_thread(life), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        life.clear()
    assert_whole_generation(life)


def test_threads_that_share_a_simulation_lose_no_step():
    cells = random_cells(40, 40)
    life = Simulation.from_array(cells, grid="torus")

    def work():
        for _ in range(15):
            life.advance()
            life.to_array()
            life.advance(2, progress=lambda _: life.census())
            life.identify(5)
            life.populations(2)

    with ThreadPoolExecutor(4) as pool:
        for run in [pool.submit(work) for _ in range(4)]:
            run.result(PATIENCE)
    assert_array_equal(life.to_array(), evolved(cells, 4 * 15 * 5))


def test_threads_that_use_two_simulations_crosswise_do_not_deadlock():
    first, second = Simulation.open("xs4_33"), Simulation.open("xs4_33")
    corner = first.bounding_box[:2]
    both_in_callbacks = threading.Barrier(2, timeout=PATIENCE)

    def work(mine, other):
        def watch(_):
            both_in_callbacks.wait()
            assert other.identify().kind == "still_life"
            with pytest.raises(warplife.BusyError):
                other.advance()
            both_in_callbacks.wait()
            raise Enough

        with pytest.raises(Enough):
            mine.advance(progress=watch)
        for _ in range(300):
            mine.place(other, *corner)

    with ThreadPoolExecutor(2) as pool:
        for run in [pool.submit(work, first, second), pool.submit(work, second, first)]:
            run.result(PATIENCE)
    assert first.population == second.population == 4


def test_python_exits_cleanly_while_daemon_threads_run():
    script = """if True:
        import threading, time, warplife
        boards = [warplife.Simulation.soup(600, rule="B34/S34", grid="torus") for _ in range(3)]
        def short_steps():
            while True:
                boards[0].advance()
        for target in (short_steps, lambda: boards[1].advance(10**15),
                       lambda: boards[2].advance(10**15, progress=lambda _: [time.sleep(0) for _ in range(10**9)])):
            threading.Thread(target=target, daemon=True).start()
        while not all(board.generation for board in boards):
            time.sleep(0.01)
        """
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stderr) == (0, "")
