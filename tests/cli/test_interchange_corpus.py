"""Other tools' real files, against the figures that speedscope and pprof give for them."""

import json
import re
import unittest
from collections import Counter

from harness import ROOT, CliTest

CORPUS = ROOT.parent / "shared" / "corpus" / "interchange"
IN_OUR_UNIT = {"seconds": 1e3, "milliseconds": 1, "microseconds": 1e-3, "nanoseconds": 1e-6, "bytes": 1, "none": 1}


@unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
class Corpus(CliTest):
    def check(self, path, expected):
        is_dotnet = path.name.startswith(("dotnet-", "shop-"))
        metric = ["--metric", "wall"] if path.name.startswith("dotnet-") else []
        top = self.json("top", path, "--raw", "--by", "signature", "--limit", "0", *metric)
        scale = IN_OUR_UNIT[expected["unit"]]
        tolerance = expected["total"] * scale * 1e-6

        self.assertAlmostEqual(top["total"], expected["total"] * scale, delta=tolerance)
        for column in ("self", "total"):
            ours = Counter({row["name"]: row[column] for row in top["rows"]})
            for row in expected[f"top_{column}"]:
                name = re.sub(r"^[\w.]+!", "", row["name"]) if is_dotnet else row["name"]
                self.assertAlmostEqual(ours[name], row["value"] * scale, delta=tolerance, msg=f"{column} of {name}")

    def test_every_profile_has_its_expected_figures(self):
        answers = [path for path in sorted(CORPUS.glob("*.expected.json")) if "heapsnapshot" not in path.name]
        self.assertTrue(answers)
        for answer in answers:
            name = answer.name.removesuffix(".expected.json")
            with self.subTest(name):
                path = CORPUS / name if (CORPUS / name).exists() else CORPUS / f"{name}.zst"
                self.check(path, json.loads(answer.read_text()))

    def test_the_two_conversions_of_one_trace_agree_on_whose_code_is_slow(self):
        speedscope, chrome = (self.rows("top", CORPUS / f"dotnet-shop-after.{kind}.json.zst", "--mine")
                              for kind in ("speedscope", "chromium"))
        self.assertEqual(speedscope[0]["name"], "Contoso.Shop.Orders.Validator.Check")
        self.assertEqual([(row["label"], row["module"], round(row["self"])) for row in speedscope[:8]],
                         [(row["label"], row["module"], round(row["self"])) for row in chrome[:8]])
