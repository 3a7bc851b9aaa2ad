"""What the tests of live processes share."""

import json
import subprocess

from dotnet_tools import TIMEOUT, build, expect, started, tell
from harness import CLI, CliTest


class RecordingTest(CliTest):
    def shop(self, scenario, *options, **variables):
        return self.enterContext(started("dotnet", build("shop"), scenario, *options, "--wait", **variables))

    def begin(self, app, *options, name="capture.ember", until="Recording", **keywords):
        """Starts `record`, and returns once it says that it has got that far."""
        self.path = self.folder / name
        self.recorder = self.enterContext(subprocess.Popen(
            [CLI, "record", "--pid", str(app.pid), "-o", self.path, "--progress", "--json", *options], env=self.env,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **keywords))
        self.addCleanup(self.recorder.kill)
        said = ""
        while until not in said:
            line = self.recorder.stderr.readline()
            self.assertTrue(line, said)
            said += line

    def finish(self, signal=None, status=0):
        if signal is not None:
            self.recorder.send_signal(signal)
        output, self.said = self.recorder.communicate(timeout=TIMEOUT)
        self.assertEqual(self.recorder.returncode, status, self.said)
        return json.loads(output)

    def serve(self, app):
        """Has the shop serve its requests, and returns its own tallies."""
        tell(app, "go")
        return dict(pair.split("=") for pair in expect(app, "DONE").split())
