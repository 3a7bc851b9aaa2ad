"""The SQL views agree with the other commands, and only read."""

import re

from harness import FIXTURES, ROOT, CliTest, fixture

MIXED = fixture("net8-mixed")
HEAP = FIXTURES / "heap" / "first.gcdump.zst"
REFERENCE = (ROOT / "help" / "reference" / "sql.md").read_text()


class Sql(CliTest):
    def one(self, query, path=MIXED, *options):
        return self.json("sql", path, query, *options)["rows"][0]

    def test_worked_queries(self):
        queries = re.findall(r"```sql\n(.*?)```", REFERENCE, re.S)
        self.assertEqual(len(queries), 10)
        for query in queries:
            with self.subTest(query):
                path = HEAP if "heap_" in query else fixture("library") if "'query'" in query else MIXED
                self.assertTrue(all(value is not None for value in self.one(query, path)))

    def test_documented_columns_are_those_of_the_views(self):
        views = re.findall(r"^\| `(\w+)` \| .*? \| (`.*) \|$", REFERENCE, re.M)
        self.assertEqual(len(views), 11)
        for view, columns in views:
            self.assertEqual(self.json("sql", MIXED, f"SELECT * FROM {view} LIMIT 0")["columns"],
                             re.findall(r"`(\w+)`", columns))

    def test_views_agree_with_info(self):
        info = self.json("info", MIXED)
        self.assertEqual(self.one("SELECT count(*) FROM events"), [info["events"]])
        self.assertEqual(self.one("SELECT count(*) FROM spans WHERE kind = 'request'"), [info["requests"]["count"]])
        self.assertEqual(self.one("SELECT sum(weight) FROM samples WHERE metric = 'alloc'"),
                         [info["alloc"]["total_bytes"]])
        self.assertEqual(self.one("SELECT sum(bytes) FROM heap_objects", HEAP), [self.json("heap", HEAP)["bytes"]])

    def test_selected_weight_follows_the_selection(self):
        selection = "--from", "1s", "--filter", "ns:Shop"
        self.assertAlmostEqual(self.one("SELECT sum(selected_weight) FROM samples", MIXED, *selection)[0],
                               self.json("top", MIXED, *selection)["total"], places=3)

    def test_nothing_can_be_written(self):
        for query in ("DELETE FROM samples", "CREATE TABLE t (a)", "ATTACH 'new.db' AS other", "VACUUM INTO 'new.db'",
                      "PRAGMA query_only = 0", "SELECT load_extension('new')", "SELECT 1; DROP TABLE spans"):
            with self.subTest(query):
                self.run_cli("sql", MIXED, query, status=2, cwd=self.folder)
        self.assertEqual(list(self.folder.glob("new*")), [])

    def test_mistake_is_explained(self):
        self.assertIn("nonesuch", self.run_cli("sql", MIXED, "SELECT nonesuch FROM spans", status=2).stderr)

    def test_csv_holds_no_formula(self):
        self.assertEqual(self.run_cli("sql", MIXED, "SELECT '=1+1' AS a, -2 AS b", "--csv").stdout.split(),
                         ["a,b", "'=1+1,-2"])
