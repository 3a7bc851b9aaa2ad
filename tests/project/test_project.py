"""What holds for the project as a whole: it installs, its strings can be translated, its docs are true."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("EMBERLINE_BUILD", str(ROOT / "_build"))
CLI = os.environ.get("EMBERLINE_CLI", f"{BUILD}/src/cli/emberline-cli")
EXAMPLE = ROOT / "data" / "example.nettrace.zst"


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emberline-")))

    def output(self, *command):
        env = {**os.environ, "XDG_CACHE_HOME": str(self.folder), "LC_ALL": "C.UTF-8"}
        result = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}\n{result.stderr}")
        return result.stdout

    def test_installed_command_line_works_and_links_no_gtk(self):
        self.output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder / "root")
        installed = next((self.folder / "root").rglob("bin/emberline-cli"))
        self.assertEqual(json.loads(self.output(installed, "info", EXAMPLE, "--json"))["process"]["name"], "shop")
        self.assertNotRegex(self.output("ldd", installed), "gtk|adwaita")

    def test_command_line_alone_needs_no_gtk(self):
        self.output("meson", "setup", "-Dgtk=false", "build", ROOT)
        programs = [target["name"] for target in json.loads(self.output("meson", "introspect", "--targets", "build"))]
        self.assertIn("emberline-cli", programs)
        self.assertNotIn("emberline", programs)
        self.assertNotRegex(self.output("meson", "introspect", "--dependencies", "build"), "gtk|adwaita")

    def test_every_file_with_words_is_offered_to_translators(self):
        sources = [*ROOT.glob("src/**/*.c"), *ROOT.glob("ui/*.ui")]
        with_words = {str(path.relative_to(ROOT)) for path in sources
                      if re.search(r'\bN?_ ?\("|ngettext|translatable="yes"', path.read_text())}
        self.assertEqual(set((ROOT / "po" / "POTFILES").read_text().split()), with_words)

    def test_documented_commands_run(self):
        pages = [ROOT / "README.md", *ROOT.glob("help/reference/*.md"), *ROOT.glob("help/C/*.page")]
        commands = [line for page in pages
                    for line in re.findall(r"(?:^|<screen>)emberline-cli ([^<#\n]*app\.nettrace[^<#\n]*)",
                                           page.read_text(), re.M)]
        self.assertGreater(len(commands), 10)
        (self.folder / "app.nettrace").symlink_to(EXAMPLE)
        for command in commands:
            self.output(CLI, *shlex.split(command))

    def test_links_in_the_manual_lead_somewhere(self):
        pages = {path.stem: ElementTree.parse(path) for path in ROOT.glob("help/C/*.page")}
        listed = (ROOT / "help" / "meson.build").read_text()
        for name, page in pages.items():
            self.assertIn(f"'{name}.page'", listed)
            for element in page.iter():
                self.assertIn(element.get("xref", name).split("#")[0], pages, name)
