"""What holds for the project as a whole: it installs, its strings can be translated, its docs are true."""

import html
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
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE = ROOT / "data" / "example.nettrace.zst"


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emberline-")))

    def output(self, *command):
        env = {**os.environ, "XDG_CACHE_HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder), "LC_ALL": "C.UTF-8",
               "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{ROOT}/tests/unit/lsan.supp'"}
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
        listed = (ROOT / "po" / "POTFILES").read_text().split()
        self.assertEqual({name for name in listed if not name.startswith("data/")}, with_words)

    def test_german_is_complete(self):
        self.output("xgettext", "--from-code=UTF-8", "-k_", "-kN_", "-kC_:1c,2", "-D", ROOT, "-f", ROOT / "po/POTFILES")
        self.output("msgcmp", ROOT / "po" / "de.po", "messages.po")
        self.output("msgfmt", "--check-format", ROOT / "po" / "de.po")

    def test_documented_commands_run(self):
        pages = [ROOT / "README.md", *ROOT.glob("help/reference/*.md"), *ROOT.glob("help/C/*.page")]
        files = {"app.nettrace": EXAMPLE, "before.nettrace": FIXTURES / "cpu-before.nettrace.zst",
                 "heap.gcdump": FIXTURES / "heap" / "third.gcdump.zst",
                 "earlier.gcdump": FIXTURES / "heap" / "first.gcdump.zst"}
        commands = [shlex.split(html.unescape(line), comments=True) for page in pages
                    for line in re.findall(r"(?:^|<screen>)emberline-cli (.*?)(?:</screen>|$)", page.read_text(), re.M)]
        commands = [command for command in commands if files.keys() & command]
        self.assertGreater(len(commands), 30)
        for name, path in files.items():
            (self.folder / name).symlink_to(path)
        for command in commands:
            self.output(CLI, *command)

    def test_desktop_files_are_valid(self):
        self.output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder / "root")
        share = next((self.folder / "root").rglob("share"))
        self.output("desktop-file-validate", *share.glob("applications/*"))
        self.output("appstreamcli", "validate", "--no-net", *share.glob("metainfo/*"))
        self.output("update-mime-database", share / "mime")
        self.assertIn("application/x-nettrace:*.nettrace", (share / "mime" / "globs2").read_text())
        self.assertEqual(self.output("sh", "-c", 'groff -man -ww -z "$@" 2>&1', "-", *share.glob("man/man1/*")), "")

    def test_man_page_and_completion_know_every_command(self):
        def complete(*words):
            script = f'source "$1"; COMP_WORDS=("${{@:2}}"); COMP_CWORD={len(words)}; _emberline_cli "$2"'
            return self.output("bash", "-c", script + '; echo "${COMPREPLY[@]}"', "-",
                               ROOT / "data" / "emberline-cli.bash", CLI, *words).split()

        manual = (ROOT / "data" / "emberline-cli.1").read_text()
        self.assertEqual(complete(""), re.findall(r"^\.TP\n\.B (\w+)", manual, re.M))
        self.assertEqual(complete("diff", "--fa"), ["--fail-above"])

    def test_links_in_the_reference_lead_somewhere(self):
        for page in ROOT / "README.md", *ROOT.glob("help/reference/*.md"):
            for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_each_kind_of_finding_has_its_page(self):
        kinds = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "help/reference/findings.md").read_text(), re.M)
        self.assertEqual({f"finding-{kind}" for kind in kinds}, {path.stem for path in ROOT.glob("help/C/finding-*")})

    def test_links_in_the_manual_lead_somewhere(self):
        pages = {path.stem: ElementTree.parse(path) for path in ROOT.glob("help/C/*.page")}
        listed = (ROOT / "help" / "meson.build").read_text()
        for name, page in pages.items():
            self.assertIn(f"'{name}.page'", listed)
            for element in page.iter():
                self.assertIn(element.get("xref", name).split("#")[0], pages, name)
