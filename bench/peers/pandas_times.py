"""Times the tasks that pandas.mjs sends as JSON, and answers with their results."""

import json
import multiprocessing
import sys
import time
from importlib.metadata import version

import pandas
from pandas_match_recognize import match_recognize

WARM_UP_ROWS = 100


def frame_of(table):
    # Text stays `object`: the engine turns a categorical column back into that before it compares.
    return pandas.DataFrame(
        {name: pandas.Series(**values) if isinstance(values, dict) else values for name, values in table.items()}
    )


def run(task, frame, method, parent):
    """Sends None as each run starts, and then the answer."""
    match_recognize(task["sql"], frame.head(WARM_UP_ROWS))  # fills the caches of parse trees and automata
    times = []
    while len(times) < method["runs"] and sum(times) < method["enough"]:
        parent.send(None)
        start = time.perf_counter()
        result = match_recognize(task["sql"], frame)
        times.append(time.perf_counter() - start)
    parent.send(None)
    with_nulls = result[task["columns"]].astype(object).where(pandas.notna, None)
    parent.send({"ms": min(times) * 1000, "result": with_nulls.to_dict("list")})


def answer(task, frame, method):
    """In a process of its own, which can be stopped at the cap."""
    print(f"pandas: {task['name']}", file=sys.stderr)
    receiver, sender = multiprocessing.Pipe(duplex=False)
    worker = multiprocessing.get_context("fork").Process(target=run, args=(task, frame, method, sender))
    worker.start()
    sender.close()
    try:
        while receiver.poll(method["cap"]):
            if message := receiver.recv():
                return message
        return {"ms": None}
    finally:
        worker.kill()


request = json.load(sys.stdin)
frames = {name: frame_of(table) for name, table in request.pop("tables").items()}
json.dump(
    {
        "name": f"pandas-match-recognize {version('pandas-match-recognize')} on pandas {pandas.__version__}",
        "answers": {task["name"]: answer(task, frames[task["table"]], request["method"]) for task in request["tasks"]},
    },
    sys.stdout,
)
