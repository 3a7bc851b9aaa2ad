"""Each way of getting Emberline builds, installs and opens the example. They are made from the last commit."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("window", "cli")]
import accessible  # noqa: E402
from dotnet_tools import TOOLS, build, expect, started, tell  # noqa: E402
from harness import ROOT, WindowTest  # noqa: E402

LEAD = r"Fuzzy\.EditDistance leads your code with .*"
APPLICATION = "io.github.emberline.Emberline"


class Package(WindowTest):
    def call(self, *command, **options):
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
        self.assertEqual(result.returncode, 0, result.stdout[-5000:])
        return result.stdout


class Sources(Package):
    def clone(self):
        self.call("git", "clone", ROOT.as_uri(), self.folder / "clone")
        return self.folder / "clone"

    def check_installation(self, prefix, source):
        shutil.rmtree(source)
        self.assertTrue((prefix / "share/help/C/emberline/index.page").is_file())
        self.program = prefix / "bin" / "emberline"
        self.launch("--example")
        self.see(LEAD)
        self.quit()
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.launch("--example", LOCPATH=str(self.folder), LC_ALL="de_DE.UTF-8")
        self.see(r"Fuzzy\.EditDistance .* \d+,\d\s?%")
        self.see("Aufrufe")

    def install(self, source):
        prefix = self.folder / "any prefix"
        self.call("meson", "setup", "--buildtype=plain", "-Dtests=false", "--prefix", prefix, source / "_build", source)
        self.call("meson", "install", "-C", source / "_build")
        self.check_installation(prefix, source)

    def test_clone(self):
        self.install(self.clone())

    def test_dist(self):
        clone = self.clone()
        self.call("meson", "setup", "_build", cwd=clone)
        self.call("meson", "dist", "-C", "_build", "--no-tests", "--formats", "gztar", cwd=clone)
        shutil.unpack_archive(*clone.glob("_build/meson-dist/*.tar.gz"), self.folder)
        shutil.rmtree(clone)
        self.install(*self.folder.glob("emberline-*"))

    def test_deb(self):
        clone = self.clone()
        self.call(clone / "data" / "make-deb", self.folder)
        package, = self.folder.glob("*.deb")
        self.assertIn("Inst emberline", self.call("apt-get", "install", "--simulate", package))
        self.call("dpkg-deb", "--extract", package, self.folder / "root")
        self.check_installation(self.folder / "root" / "usr", clone)


class Flatpak(Package):
    program = "flatpak"

    def setUp(self):
        super().setUp()
        self.env.update(FLATPAK_USER_DIR=str(TOOLS / "flatpak" / "user"), HOME=str(self.folder))

    def find_application(self):
        """Its connection is that of the sandbox's proxy, so its process id is no guide."""
        return accessible.find_application(None)

    def run_app(self, *options):
        self.launch("run", "--die-with-parent", f"--env=EMBERLINE_PROCESS_TREE={os.getpid()}", *options)

    def test_example_and_the_missing_permission(self):
        self.run_app(APPLICATION, "--example")
        self.see(LEAD)
        self.click(self.see("Record"))
        self.activate("The Sandbox Hides Your Processes…")
        self.see(f".*flatpak override --user --talk-name=org.freedesktop.Flatpak {APPLICATION}")

    def test_recording_through_the_host(self):
        with started("dotnet", build("shop"), "cpu-before", "--seconds", "2", "--requests", "40", "--wait") as app:
            self.run_app("--talk-name=org.freedesktop.Flatpak", APPLICATION)
            self.click(self.see("Record"))
            self.activate(rf"shop \({app.pid}\)")
            self.see(r"Recording \d:\d\d of 0:30 .*")
            tell(app, "go")
            expect(app, "DONE")
            self.press("ctrl+period")
            self.see(LEAD)


if __name__ == "__main__":
    unittest.main()
