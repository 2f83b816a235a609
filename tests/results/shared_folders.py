"""A folder of results that meets other runs, or the user's own files: nothing is mixed, moved or replaced."""

import fcntl
import json
import os
import shutil
import signal
from pathlib import Path

import launching

SMALL = launching.settings("order=2", "end_time=0.3")
LONG = launching.settings("order=2", "end_time=400", "output.volume=null", "output.surface=null", "output.audio=null")


def run(folder, *options, status=0, ranks=1):
    return launching.finish(launching.start(folder, *SMALL, *options, ranks=ranks), status)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def replaced_under_a_run(replace, ranks):
    """The first run stands still while the second takes its folder's name, and is then told to stop."""
    first = launching.start("out", *LONG, *launching.settings("checkpoint.on_usr1=stop"), ranks=ranks)
    launching.wait_until(first, lambda: launching.time_reached("out") > 0)
    launching.signal_all(first, signal.SIGSTOP)
    replace()
    run("out")
    second = contents("out")
    launching.signal_all(first, signal.SIGCONT)
    first.send_signal(signal.SIGUSR1)
    messages = launching.finish(first, 1)
    assert contents("out") == second and "/proc" not in messages
    shutil.rmtree("out")
    return messages


def a_run_stays_with_its_folder():
    assert "out: the folder was removed" in replaced_under_a_run(lambda: shutil.rmtree("out"), ranks=1)
    assert "/moved/checkpoint.h5; add --restart" in replaced_under_a_run(lambda: os.rename("out", "moved"), ranks=2)
    assert Path("moved/checkpoint.h5").exists() and Path("moved/maps.h5").exists()


def has_open(process, folder):
    descriptors = Path(f"/proc/{process.pid}/fd").iterdir()
    return any(os.path.realpath(path) == os.path.realpath(folder) for path in descriptors)


def a_restart_finds_the_checkpoint_of_the_run_that_it_waits_for():
    """This test holds the lock, as the stopping run would."""
    run("requeued", *launching.settings("checkpoint.at_end=true"))
    os.rename("requeued/checkpoint.h5", "late.h5")
    folder = os.open("requeued", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_SH)
    process = launching.start("requeued", *SMALL, "--restart", *launching.settings("end_time=0.4"))
    launching.wait_until(process, lambda: has_open(process, "requeued"))
    os.rename("late.h5", "requeued/checkpoint.h5")
    os.close(folder)
    assert "from the checkpoint at" in launching.finish(process)
    assert not Path("requeued/previous").exists()


def only_what_a_run_wrote_moves():
    before = ["surface/dem.txt", "receivers/notes.txt", "receivers/other.csv", "misfits.csv", "as_run/remarks.txt"]
    between = ["receivers/deep.BHZ.sac", "receivers/deep_best.csv", "volume/plot.png", "gradient.h5"]
    for name in before:
        write(f"project/{name}")
    skips = launching.settings("receivers.outside=skip", "receivers.points.far=[9000, 0, 0]")
    assert "moved to" not in run("project", *skips, *launching.settings("output.model=true", "checkpoint.at_end=true"))
    written = {name: text for name, text in contents("project").items() if str(name) not in before}
    for name in between:
        write(f"project/{name}")
    run("project", *launching.settings("output={maps: {enabled: false}}"), ranks=2)
    assert contents("project/previous/1") == written
    assert all(Path("project", name).read_text() == "mine" for name in before + between)


def drawn(folder):
    """The report's seismograms and maps."""
    page = Path(folder, "report.html").read_text()
    data = json.JSONDecoder().raw_decode(page, page.index('{"folder"'))[0]
    return data["traces"], data.get("maps")


def another_runs_results_reach_neither_the_sound_nor_the_report():
    run("other", *launching.settings("end_time=0.2"))
    os.makedirs("beside/receivers")
    for name in "receivers.h5", "maps.h5", "receivers/air.csv", "receivers/deep.uz.sac":
        shutil.copy(f"other/{name}", f"beside/{name}")
    less = launching.settings(
        "output.seismograms={formats: [sac], quantities: [pressure]}", "output.maps={enabled: false}"
    )
    for folder in "beside", "alone":
        run(folder, *less)
    assert Path("beside/receivers/air.wav").read_bytes() == Path("alone/receivers/air.wav").read_bytes()
    assert drawn("beside") == drawn("alone")


def a_run_that_left_no_list_is_set_aside_too():
    run("unlisted")
    os.remove("unlisted/as_run/files.csv")
    written = contents("unlisted")
    write("unlisted/receivers/other.csv")
    run("unlisted")
    assert contents("unlisted/previous/1") == written and Path("unlisted/receivers/other.csv").exists()


def a_file_in_the_way_is_refused():
    for name in "summary.json", "checkpoint.h5", "receivers", "receivers/air.wav", "volume/000001.h5":
        write(f"taken/{name}")
        assert f"taken/{name}: this is in the way" in run("taken", status=2)
        assert contents("taken") == {Path(name): b"mine"}
        shutil.rmtree("taken")

    run("later", *launching.settings("checkpoint.at_end=true"))
    write("later/as_run/model.h5")
    more = launching.settings("end_time=0.4", "output.model=true")
    assert "model.h5: this is in the way" in run("later", "--restart", *more, status=2)

    shutil.copytree("later/receivers", "own/receivers")
    write("own/report.html")
    command = [os.environ["SEISSOLC"], "report", "own"]
    assert "own/report.html: this is in the way" in launching.finish(launching.launch(command), 2)
    shutil.copy("later/report.html", "own")
    launching.finish(launching.launch(command))


def an_input_may_lie_beside_the_results_but_not_among_them():
    write("mixed/receivers/list.csv", "name,x,y,z\nwell,100,200,-300\n")
    listed = launching.settings(f"receivers.file={os.path.abspath('mixed/receivers/list.csv')}")
    run("mixed", *listed)
    again = launching.settings(
        f"receivers.file={os.path.abspath('mixed/as_run/stations.csv')}", "receivers.points=null"
    )
    assert "lies where results go" in run("mixed", *again, status=2)


a_run_stays_with_its_folder()
a_restart_finds_the_checkpoint_of_the_run_that_it_waits_for()
only_what_a_run_wrote_moves()
another_runs_results_reach_neither_the_sound_nor_the_report()
a_run_that_left_no_list_is_set_aside_too()
a_file_in_the_way_is_refused()
an_input_may_lie_beside_the_results_but_not_among_them()
