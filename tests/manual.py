#!/usr/bin/env python3
"""The manual's links lead somewhere, and the messages that it explains are the source's."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_links(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors(target), page.name)

    def test_the_design_names_files_that_exist(self):
        names = re.findall(r"`([\w/]+\.[ch]pp)`", (ROOT / "docs/design.md").read_text())
        self.assertGreater(len(names), 40)
        folders = [ROOT, ROOT / "src", ROOT / "src/solvers/multigrid"]
        self.assertEqual([name for name in names
                          if not any((folder / name).exists() for folder in folders)], [])

    def test_messages(self):
        files = [path for folder in ("src", "scripts", "cmake")
                 for path in (ROOT / folder).rglob("*") if path.is_file()]
        # Long literals are broken across lines.
        source = " ".join(re.sub(r'"[\s\\]*\n\s*"', " ", path.read_text()) for path in files)
        source = " ".join(source.split())
        page = (ROOT / "docs/troubleshooting.md").read_text()
        messages = re.findall("`(.*?)`", " ".join(re.findall(r"^\|(.*?)\|", page, re.MULTILINE)))
        self.assertTrue(messages)
        self.assertEqual([message for message in messages if message not in source], [])


if __name__ == "__main__":
    unittest.main()
