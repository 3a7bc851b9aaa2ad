"""What scripts rely on: JSON and CSV that are the same everywhere, and null for what is not known."""

import csv
import io
import json
import subprocess

from harness import EXAMPLE, CliTest, fixture


class Output(CliTest):
    def csv(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.run_cli(*arguments, "--csv").stdout)))

    def test_decimal_comma_is_only_for_people(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.assertRegex(self.run_cli("top", EXAMPLE, env=german).stdout, r"(?s)Aktive Zeit.*\d,\d\s%")
        self.assertEqual(self.json("top", EXAMPLE, "--from", "1,5 s", "--filter", "time:0,5s..3,25s", env=german),
                         self.json("top", EXAMPLE, "--from", "1.5s", "--filter", "time:0.5s..3.25s"))

        for command in (["info"], ["top", "--from", "0.5s"], ["tree", "--min-percent", "2.5"], ["counters"],
                        ["events"], ["events", "--group-by", "name"], ["events", "--name", "*/EventCounters"]):
            for form in "--json", "--csv":
                with self.subTest(command=command, form=form):
                    arguments = *command, fixture("library"), form
                    # A cache of its own, so that the import too runs in that locale.
                    theirs = self.run_cli(*arguments, env={**german, "XDG_CACHE_HOME": str(self.folder / "de")})
                    self.assertEqual(theirs.stdout, self.run_cli(*arguments).stdout)

    def test_json_is_utf_8_in_an_ascii_locale(self):
        arguments = "events", fixture("library"), "--name", "Library-Imports/ImportStart"
        self.assertIn("Bücherdiebin 📚", self.json(*arguments, env={"LC_ALL": "C"})["rows"][0]["fields"]["title"])

    def test_csv_is_utf_8_in_an_ascii_locale(self):
        arguments = "events", fixture("library"), "--name", "Library-Imports/ImportStart", "--csv"
        self.assertIn("Bücherdiebin 📚", self.run_cli(*arguments, env={"LC_ALL": "C"}).stdout)

    def test_csv_has_the_figures_of_json(self):
        arguments = "top", EXAMPLE, "--metric", "wall", "--by", "signature"
        self.assertEqual([(row["name"], float(row["self"]), float(row["total"]))
                          for row in self.csv(*arguments, "--limit", "0")],
                         [(row["name"], row["self"], row["total"]) for row in self.rows(*arguments)])

    def test_csv_quotes_commas_and_quotes(self):
        arguments = "events", fixture("library"), "--kind", "query"
        names = [row["name"] for row in self.csv(*arguments)]
        self.assertIn('", "', names[0])
        self.assertEqual(names, [row["name"] for row in self.rows(*arguments)])

    def test_metric_that_was_not_recorded_is_null(self):
        for command, key in ("top", "rows"), ("tree", "roots"):
            result = self.run_cli(command, fixture("net8-mixed"), "--metric", "wait", "--json")
            answer = json.loads(result.stdout)
            self.assertEqual((answer["total"], answer[key]), (None, []))
            self.assertRegex(result.stderr, "not recorded.*dotnet-trace")

    def test_events_that_were_not_recorded_are_null(self):
        self.assertIsNone(self.json("info", EXAMPLE)["queries"]["count"])
        self.assertRegex(self.run_cli("info", EXAMPLE).stdout, "Database commands +not recorded")
        self.assertIn("not recorded", self.run_cli("events", EXAMPLE, "--kind", "query").stderr)

    def test_recorded_metric_is_zero_in_an_empty_range(self):
        self.assertEqual(self.json("top", EXAMPLE, "--metric", "lock", "--from", "1m")["total"], 0)

    def test_limit_cuts_rows_and_not_the_total(self):
        whole, cut = (self.json("top", EXAMPLE, "--limit", limit) for limit in (0, 3))
        self.assertGreater(len(whole["rows"]), 50)
        self.assertEqual(cut, {**whole, "rows": whole["rows"][:3]})

    def test_table_has_units_and_readable_names(self):
        self.assertRegex(self.run_cli("top", EXAMPLE, "--mine").stdout, r"\d ms +[\d.]+% .*Fuzzy\.EditDistance")
        tree = self.run_cli("tree", EXAMPLE, "--mine").stdout
        self.assertIn("SearchAsync (async)", tree)
        self.assertNotIn("MoveNext", tree)

    def test_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertTrue(self.run_cli("top", EXAMPLE, "--json", stdout=full, status=3).stderr)
