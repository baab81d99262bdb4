"""Drives a stock Firefox through Marionette, its own protocol of JSON messages on a local socket."""

import json
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.helpers import eventually, need, write

PREFERENCES = {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    # No name is resolved and no proxy is used, so that nothing leaves the machine.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("WebDriver:NewSession", timeouts={"implicit": 60_000}, unhandledPromptBehavior="accept")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, fault, result = self._receive()
        assert not fault, fault
        return result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))

    def find(self, selector):
        """Waits until the element exists."""
        [element] = self.send("WebDriver:FindElement", using="css selector", value=selector)["value"].values()
        return element

    def click(self, selector):
        self.send("WebDriver:ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("WebDriver:ElementSendKeys", id=self.find(selector), text=text)


@contextmanager
def firefox(downloads):
    profile = Path("firefox-profile").resolve()
    preferences = {**PREFERENCES, "browser.download.dir": str(Path(downloads).resolve())}
    write(
        profile / "user.js", "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    )
    command = [need("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env={"HOME": str(profile), "PATH": "/usr/bin:/bin"}) as process:
        try:
            port = profile / "MarionetteActivePort"
            eventually(lambda: port.exists() and port.read_text(), 120)
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
