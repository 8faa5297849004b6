"""Drive an ordinary Firefox by WebDriver BiDi. Playwright wants a build of its own."""

import json
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager

from websockets.sync.client import connect

_ENTER = "\ue006"


@contextmanager
def firefox_tab(program, profile):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.communicate(timeout=60)


class Tab:
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (said := json.loads(self._socket.recv(120)))["type"] == "event":
            if said["params"]["level"] == "error":
                self.errors.append(said["params"]["text"])
        assert said["type"] == "success", said
        return said["result"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, code):
        target = {"context": self._context}
        said = self._call("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert said["type"] == "success", said["exceptionDetails"]["text"]
        return said["result"].get("value")

    def on(self, selector, code):
        return self.evaluate(f"(node => {code})(document.querySelector({json.dumps(selector)}))")

    def click(self, selector):
        self.on(selector, "node.click()")

    def type(self, selector, text):
        """Key by key, over whatever is there."""
        self.on(selector, "(node.focus(), node.select())")
        keys = text.replace("\n", _ENTER)
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._call("input.performActions", context=self._context, actions=[keyboard])

    def expect(self, selector, text=""):
        deadline = time.monotonic() + 90
        while (shown := self.on(selector, "node?.innerText")) is None or text not in shown:
            assert time.monotonic() < deadline, f"{selector} shows {shown!r}; {self.errors}"
            time.sleep(0.1)

    def pdf(self):
        return b64decode(self._call("browsingContext.print", context=self._context)["data"])
