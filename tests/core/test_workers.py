import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import main
from core import workers
from core.data.generate import Design, generate
from core.errors import InputError, WorkerError
from core.fitting import ranking
from core.fitting.exact import estimate_all
from core.fitting.planning import Plan, tell_apart
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import Cancelled, Task, last
from core.workers import as_finished
from tests import worker_jobs
from tests.works import same

ROOT = Path(__file__).parents[2]
DESIGN = Design("reinforcement", groups=5, subjects=2, periods=6)
LONG = dict.fromkeys(range(6), 10.0)
GENERATE = ["generate", "--rule", "reinforcement", "--groups", "3", "--periods", "4"]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These use POSIX signals.")


@pytest.fixture
def cores(monkeypatch):
    """Sets the number of cores, and makes all work worth a pool."""
    monkeypatch.setattr(workers, "WORTH_A_POOL", 0)
    yield lambda count: monkeypatch.setattr(workers, "usable_cores", lambda: count)
    assert not multiprocessing.active_children()


def test_the_numbers_are_the_same_on_any_number_of_cores(cores):
    data = generate(horse := load_game(), DESIGN, 0)
    study = Study(data, data.treatments[0])
    models = ["impulse-response", "reinforcement", "qre"]

    def results(count):
        cores(count)
        parts = list(ranking.rank_models(study, models))
        assert [len(part.scored) for part in parts] == list(range(10))
        power = last(tell_apart(horse, Plan(DESIGN, "payoff-matching", studies=2)))
        fits = estimate_all([study], models, None, "strategic")
        assert all(fit.study is study for fit in fits)
        return parts[-1], repr([(fit.estimates, fit.loss, fit.note) for fit in fits]), power

    assert same(results(1), results(3))


def test_workers_have_a_lower_priority_and_no_qt(cores):
    cores(2)
    for _, (pid, niceness, has_qt) in as_finished(worker_jobs.about_the_process, None, LONG):
        assert pid != os.getpid()
        assert niceness > os.nice(0) or niceness == 19
        assert not has_qt


def test_only_work_that_gains_by_it_leaves_the_process(monkeypatch):
    def stays(seconds):
        found = as_finished(worker_jobs.about_the_process, None, seconds)
        return {pid for _, (pid, *_) in found} == {os.getpid()}

    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    assert stays({0: 0.5, 1: 0.5})
    assert stays({0: 60})
    with ThreadPoolExecutor() as beside_a_window:
        assert not beside_a_window.submit(stays, {0: 60}).result()


def test_progress_comes_from_inside_the_workers_and_cancelling_ends_them(cores):
    cores(2)
    task = Task(lambda: setattr(task, "cancelled", task.done > 0.1))
    with pytest.raises(Cancelled):
        task.run(lambda: as_finished(worker_jobs.endless, None, LONG))
    assert task.done == pytest.approx(2 * 0.5 / len(LONG))


def test_an_error_arrives_as_itself_and_stops_the_other_workers(cores):
    cores(2)
    with pytest.raises(InputError, match="No such thing"):
        list(as_finished(worker_jobs.refuse, None, LONG))


def test_a_dead_worker_is_reported(cores, monkeypatch, capsys, write):
    cores(2)
    with pytest.raises(WorkerError):
        list(as_finished(worker_jobs.die, None, LONG))
    main.main(GENERATE)
    data = write(capsys.readouterr().out)
    monkeypatch.setattr(ranking, "_score_or_why_not", worker_jobs.die)
    assert main.main(["rank", str(data)]) == 1
    assert "A worker process ended" in capsys.readouterr().err


def _script(folder, *lines):
    """A user's, with no `__main__` guard, run from another folder."""
    head = "import sys", f"sys.path.insert(0, {str(ROOT)!r})", "from core import workers"
    pool = "workers.WORTH_A_POOL, workers.usable_cores = 0, lambda: 2"
    (folder / "script.py").write_text("\n".join([*head, pool, *lines]), "utf-8")
    (folder / "elsewhere").mkdir()
    (folder / "elsewhere" / "signal.py").write_text("print('a file of the folder ran')", "utf-8")
    return subprocess.Popen(
        [sys.executable, folder / "script.py"],
        cwd=folder / "elsewhere",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_a_script_without_a_guard_runs_once(tmp_path, capsys, write):
    main.main(GENERATE)
    arguments = ["rank", str(write(capsys.readouterr().out)), "--model", "reinforcement"]
    main.main(arguments)
    table, notes = capsys.readouterr()
    script = _script(tmp_path, "import main", "print('once')", f"main.main({arguments})")
    assert script.communicate(timeout=120) == (f"once\n{table}", notes)


@pytest.mark.parametrize("ending", ["Ctrl+C", "killed"])
def test_no_worker_outlives_its_parent(tmp_path, ending):
    script = _script(
        tmp_path,
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)",
        "from tests.worker_jobs import endless",
        f"try: list(workers.as_finished(endless, None, {LONG}))",
        "except KeyboardInterrupt: sys.exit(130)",
    )
    assert [script.stdout.readline() for _ in range(2)] == ["working\n"] * 2
    if ending == "killed":
        script.kill()
    else:
        os.killpg(script.pid, signal.SIGINT)
    _, errors = script.communicate(timeout=60)  # the workers hold these pipes open while they live
    if ending == "Ctrl+C":
        assert (script.returncode, errors) == (130, "")


def test_numpy_loads_only_after_its_threads_are_limited():
    check = "import sys, main; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)
