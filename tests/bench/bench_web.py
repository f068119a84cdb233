"""The web server and the page on a generated store: time to an answer, and to a usable graph."""

import http.client
import json
import shutil
import statistics
import subprocess
import time
from urllib.parse import quote

from harness import GITMEM, arguments, make_store, measure, needle, scratch_home, verdict
from playwright.sync_api import sync_playwright

ANSWER_BOUND_MS = 100
GRAPH_BOUND_SECONDS = 3
PAINTED = """() => {
    const canvas = document.querySelector("canvas");
    if (!canvas?.width || !document.querySelector(".counts")) return false;
    const middle = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 20);
    return middle.data.some(Boolean);
}"""


def answer_times(serving, path, runs):
    """Milliseconds. The first request only warms up."""
    connection, times = http.client.HTTPConnection("127.0.0.1", serving["port"]), []
    for _ in range(runs + 1):
        started = time.perf_counter()
        connection.request("GET", path, headers={"Authorization": f"Bearer {serving['token']}"})
        answer = connection.getresponse()
        body = answer.read()
        times.append((time.perf_counter() - started) * 1000)
        assert answer.status == 200, body
    return times[1:], json.loads(body)


def report_answers(serving, runs):
    _, page = answer_times(serving, "/api/memories?limit=1", 1)
    title, name = (quote(page["results"][0][key]) for key in ("title", "id"))
    bounded = {
        "list": "/api/memories",
        "list, far page by title": "/api/memories?sort=title&offset=900",
        "search, one rare word": f"/api/search?q={needle(77)}&limit=25",
        "search, a whole title": f"/api/search?q={title}&limit=25",
        "Ormah's search": f"/ui/search?q={title}",
    }
    others = {"floor: the list of stores": "/api/stores", "one memory": f"/api/detail/{name}"}
    for label, path in (bounded | others).items():
        times, _ = answer_times(serving, path, runs)
        median = statistics.median(times)
        bound = f"   (bound {ANSWER_BOUND_MS} ms: {verdict(median < ANSWER_BOUND_MS)})"
        figures = f"{label:28} {median:5.0f} ms   slowest {max(times):4.0f} ms"
        print(figures + (bound if label in bounded else ""))


def report_graph(serving, program):
    """From opening the address, in a new browser context, to painted nodes and a selection."""
    with sync_playwright() as playwright:
        browser, painted, selected = playwright.chromium.launch(executable_path=program), [], []
        for _ in range(3):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            started = time.perf_counter()
            page.goto(serving["url"], wait_until="commit")
            page.wait_for_function(PAINTED, polling=50)
            painted.append(time.perf_counter() - started)
            page.locator(".node-list li button").nth(1).dispatch_event("click")  # Past Self.
            page.wait_for_function("() => document.querySelector('.node-panel .facts')", polling=50)
            selected.append(time.perf_counter() - started)
            said = " ".join(page.locator(".counts").inner_text().split())
            page.close()
    usable = statistics.median(selected)
    bound = f"(bound {GRAPH_BOUND_SECONDS} s: {verdict(usable < GRAPH_BOUND_SECONDS)})"
    print(f"{'graph painted':28} {statistics.median(painted):5.1f} s")
    print(f"{'and a node opened':28} {usable:5.1f} s    {bound}\n  It says: {said}")


def main():
    options = arguments(__doc__)
    with scratch_home() as scratch:
        folder = make_store(scratch / "store", options.count)
        measure(folder, GITMEM, "search", "warm")
        command = [GITMEM, "serve", "--port", "0", "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, **pipes) as server:
            try:
                serving = json.loads(server.stdout.readline())
                report_answers(serving, options.runs)
                if program := shutil.which("chromium"):
                    report_graph(serving, program)
                else:
                    print("The graph is skipped: chromium is not on PATH.")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
