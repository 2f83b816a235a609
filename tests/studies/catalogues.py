"""A run for each event of a file: its results, its groups of ranks, its restarts and its refusals."""

import fcntl
import html
import os
import re
import shutil
import signal
from pathlib import Path
from urllib.parse import unquote

from studying import event, index, launching, run, same_files, write_config

NAMES = ["plain", '../up, "and" out', "=1+1", "PLAIN", "Töölö"]
FOLDERS = ["plain", "_._up___and__out", "_1+1", "PLAIN~4", "Töölö"]
EVENTS = [event(name, 500 - 200 * i, 90 * i, 700 + 50 * i, half=1 + i / 10, day=i + 1) for i, name in enumerate(NAMES)]
EVENTS[4] += event(NAMES[4], 100, 100, 900, half=1.4, shift=0.3, day=5)
Path("events.cmt").write_text("".join(EVENTS))
BOX = {"x": [-1500, 1500], "y": [-1500, 1500], "bottom": -1500, "padding": False}
CONFIG = write_config(
    "study.yaml",
    {
        "mesh": {"box": BOX | {"layers": [{"group": 1, "top": 0, "size": 750}]}},
        "materials": [{"group": 1, "rho": 2500, "vp": 4000, "vs": 2300, "qp": 80, "qs": 40}],
        "attenuation": {"band": [0.05, 2]},
        "order": 3,
        "end_time": 2,
        "sources": [{"file": "events.cmt", "event": "each"}],
        "receivers": {"points": {"a": [1000, 800, 0], "b": [-1100, -300, -200]}},
        "output": {"seismograms": {"formats": ["csv", "sac", "hdf5"]}},
    },
)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file()}


def each_event_has_the_results_of_its_own_run():
    run("one", CONFIG)
    rows = index("one")
    assert [row["name"] for row in rows] == [*NAMES[:2], "'=1+1", *NAMES[3:]]
    assert [row["folder"] for row in rows] == [f"events/{name}" for name in FOLDERS]
    assert sorted(path.name for path in Path("one/events").iterdir()) == sorted(FOLDERS)
    assert [(row["status"], row["parts"]) for row in rows] == [("done", "1")] * 4 + [("done", "2")]
    second = rows[1]
    assert (second["x"], second["y"], second["depth"], second["magnitude"]) == ("300", "90", "750", "3.01"), second
    assert second["origin_time"] == "2024-03-02T04:12:30.100000Z"
    for number, choice in ((1, "2"), (4, NAMES[4])):
        run(f"alone{number}", CONFIG, "--set", f"sources.0={{file: events.cmt, event: {choice}, coordinates: metres}}")
        Path(f"alone{number}/finished.json").write_bytes(
            Path("one", rows[number]["folder"], "finished.json").read_bytes()
        )
        assert same_files(Path(f"alone{number}"), Path("one", rows[number]["folder"])) > 20


def the_report_of_the_top_folder_leads_to_each_event():
    shutil.copytree("one", "shown")
    table = Path("shown/events.csv")
    table.write_text(table.read_text().replace("1,plain,", "1,<b>&amp;,").replace("PLAIN~4,done", "PLAIN~4,unfinished"))
    Path("shown/events/plain/report.html").unlink()
    command = [os.environ["SEISSOLC"], "report", "shown"]
    launching.finish(launching.launch(command))
    links = re.findall('<a href="([^"]*)">([^<]*)</a>', Path("shown/report.html").read_text())
    assert [html.unescape(name) for _, name in links] == ["<b>&amp;", NAMES[1], NAMES[2], NAMES[4]]
    for (target, _), folder in zip(links, FOLDERS[:3] + FOLDERS[4:], strict=True):
        assert Path("shown", unquote(target)).read_bytes() == Path("one/events", folder, "report.html").read_bytes()
    shutil.rmtree(Path("shown/events", FOLDERS[1]))
    launching.finish(launching.launch(command))
    assert Path("shown/report.html").read_text().count("<a ") == len(links) - 1
    table.write_text(table.read_text().replace("events/plain", "events/../../one"))
    assert "events.csv:2: names no folder" in launching.finish(launching.launch(command), 2)
    Path("shown/report.html").write_text("mine")
    assert "in the way" in launching.finish(launching.launch(command), 2)


def groups_change_no_bit():
    run("groups", CONFIG, "--groups", "2", ranks=3)
    same_files(Path("groups"), Path("one"))


def interrupt(number, ending):
    """Sends a signal while the study waits for the folder of that event, which is held as another run would hold it."""
    folder = Path("killed/events", FOLDERS[number])
    folder.mkdir()
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    process = launching.start("killed", "--restart", config=CONFIG)
    launching.wait_until(process, Path("killed/events", FOLDERS[number - 1], "finished.json").exists)
    process.send_signal(ending)
    os.close(lock)
    return launching.finish(process, 1 if ending == signal.SIGTERM else -ending)


def a_killed_study_goes_on():
    Path("events.cmt").write_text(EVENTS[0])
    run("killed", CONFIG)
    Path("events.cmt").write_text("".join(EVENTS))
    before = stamps("killed/events/plain")
    interrupt(2, signal.SIGKILL)
    Path("killed/events", FOLDERS[1], "finished.json").unlink()  # As if the kill had come just before it.
    assert "with 3 of 5 finished" in interrupt(3, signal.SIGTERM)
    assert [row["status"] for row in index("killed")] == ["done"] * 3 + ["unfinished"] * 2
    assert Path("killed/events", FOLDERS[1], "previous/1/receivers.h5").exists()
    run("killed", CONFIG, "--restart", ranks=2)
    assert launching.summary(Path("killed/events", FOLDERS[3]))["restarts"] == 1
    assert stamps("killed/events/plain") == before
    same_files(Path("killed"), Path("one"))


def a_restart_takes_new_events_but_no_changed_ones():
    before = stamps("groups/events")
    assert "from another config" in run("groups", CONFIG, "--restart", "--set", "materials.0.vs=2200", status=2)
    Path("events.cmt").write_text("".join([event("plain", 501, 0, 700, half=1), *EVENTS[1:]]))
    assert "events/plain: these results are from" in run("groups", CONFIG, "--restart", status=2)
    Path("events.cmt").write_text("".join([*EVENTS, event("late", 0, 0, 500, half=1)]))
    assert run("groups", CONFIG, "--restart").count("\nfinished") == 1
    assert before.items() <= stamps("groups/events").items()


def a_new_study_keeps_the_old():
    Path("events.cmt").write_text(EVENTS[0])
    run("killed", CONFIG)
    assert len(index("killed")) == 1
    assert len(index("killed/previous/1")) == len(list(Path("killed/previous/1/events").iterdir())) == len(NAMES)
    Path("mine/events").mkdir(parents=True)
    Path("mine/events/notes.txt").write_text("mine")
    assert "in the way" in run("mine", CONFIG, status=2)


def a_failure_spares_the_other_events():
    Path("events.cmt").write_text(EVENTS[0])
    run("failing", CONFIG)
    Path("events.cmt").write_text("".join(EVENTS[:3]))
    Path("failing/events", FOLDERS[1]).write_text("no folder")
    assert "1 of 3 events are unfinished" in run("failing", CONFIG, "--restart", status=1)
    assert [row["status"] for row in index("failing")] == ["done", "unfinished", "done"]


def bad_input_is_refused_before_any_run():
    def refusal(events, *options):
        Path("events.cmt").write_text(events)
        message = run("bad", CONFIG, *options, status=2)
        assert not Path("bad").exists()
        return message

    far, under = event("far", 9000, 0, 500), event("under", 0, 0, 4000)
    message = refusal(EVENTS[0] + far + EVENTS[1] + under + far)
    assert "events.cmt:15: event 'far'" in message and "take it out of the file" in message
    assert "2 more, at lines 41, 54" in message
    assert "parts of one event" in refusal(EVENTS[4])
    assert "events.cmt:28: event 'PLAIN' repeats" in refusal(EVENTS[0] + EVENTS[3] * 2)
    bare = "".join(f'<event publicID="smi:made/{name}"/>\n' for name in "ab")
    message = refusal(f'<?xml version="1.0"?>\n<quakeml><eventParameters>\n{bare}</eventParameters></quakeml>')
    assert "event 'smi:made/a' has no" in message and "1 more, at line 4" in message
    assert "2 groups need" in refusal(EVENTS[0], "--groups", "2")
    assert "--groups is for" in refusal(EVENTS[0], "--groups", "1", "--set", "sources.0.event=1")
    assert "the only item" in refusal(EVENTS[0], "--set", "sources.1={file: events.cmt}")
    assert "would alias" in refusal(EVENTS[0] + event("sharp", 0, 0, 500, half=0.3), "--set", "receivers.interval=1.5")


each_event_has_the_results_of_its_own_run()
the_report_of_the_top_folder_leads_to_each_event()
groups_change_no_bit()
a_killed_study_goes_on()
a_restart_takes_new_events_but_no_changed_ones()
a_new_study_keeps_the_old()
a_failure_spares_the_other_events()
bad_input_is_refused_before_any_run()
