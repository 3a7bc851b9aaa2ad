"""Wrong usage ends with status 2 and a message that names the mistake."""

from harness import EXAMPLE, CliTest

USAGE = 2
COMMANDS = "info", "top", "tree", "events", "counters", "render"
MISTAKES = {
    "top --frobnicate": "--frobnicate",
    "top --metric heat": "heat",
    "top --sort size": "size",
    "top --by colour": "colour",
    "top --by object-type --metric wall": "object-type",
    "top --limit -1": "--limit",
    "top --limit many": "many",
    "top --json --csv": "--csv",
    "top --from soon": "soon",
    "top --from -1s": "-1s",
    "top --from nan": "nan",
    "top --to 3parsecs": "3parsecs",
    "top --from 2s --to 1s": "--from",
    "top --thread nobody": "nobody",
    "top --metric alloc --object-type No.Such.Type": "No.Such.Type",
    "top second.nettrace": "one trace",
    "tree --min-percent 101": "--min-percent",
    "tree --min-percent -1": "--min-percent",
    "events --kind party": "party",
    "events --group-by colour": "colour",
    "events --kind all --sort duration": "raw events",
    "events --request 100000": "100000",
    "render": "-o",
    "render -o picture.bmp": ".png",
    "render -o picture.png --view pie": "pie",
    "render -o picture.png --size 800x": "--size",
    "render -o picture.png --size 1x1": "--size",
    "render -o picture.png --size 999999x999999": "--size",
    "render -o picture.png --scale 0": "--scale",
}


class Usage(CliTest):
    def test_mistakes(self):
        for line, mention in MISTAKES.items():
            command, *options = line.split()
            with self.subTest(line):
                result = self.run_cli(command, EXAMPLE, *options, status=USAGE, cwd=self.folder)
                self.assertIn(mention, result.stderr)
                self.assertEqual(result.stdout, "")
        self.assertEqual(list(self.folder.glob("picture*")), [])

    def test_no_command(self):
        self.assertIn("Usage", self.run_cli(status=USAGE).stderr)

    def test_unknown_command(self):
        self.assertIn("frobnicate", self.run_cli("frobnicate", EXAMPLE, status=USAGE).stderr)

    def test_no_file(self):
        for command in COMMANDS:
            self.assertIn("trace file", self.run_cli(command, status=USAGE).stderr)

    def test_help(self):
        overview = self.run_cli("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"  {command} ", overview)
            self.assertIn("--no-cache", self.run_cli(command, "--help-all").stdout)

    def test_version(self):
        self.assertRegex(self.run_cli("--version").stdout, r"^emberline-cli \d+\.\d+")
