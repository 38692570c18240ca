"""Every link of the manual leads somewhere, and every page can be found. Links to the web are not followed."""
import re
import unittest

from manual import INDEX, PAGES, ROOT, prose_of


def links_of(page):
    """Each as its file and its anchor."""
    text = re.sub(r"`[^`\n]*`", "code", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text)]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        links = [(page, *link) for page in PAGES for link in links_of(page)]
        self.assertGreater(len(links), len(PAGES))
        broken = [f"{page.relative_to(ROOT)}: {target}#{anchor}" for page, target, anchor in links
                  if not target.exists() or (anchor and anchor not in anchors_of(target))]
        self.assertFalse(broken, "\n" + "\n".join(broken))

    def test_the_index_lists_every_page(self):
        listed = {target for target, _ in links_of(INDEX)}
        self.assertEqual([page for page in PAGES if INDEX.parent in page.parents and page not in {INDEX, *listed}], [])

    def test_the_pages_that_the_code_names_exist(self):
        sources = [path for folder in ("cmake", "gvt", "kernel", "lp", "models", "packaging", "scripts", "tests")
                   for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"]
        named = {(path, name.decode()) for path in sources
                 for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes())}
        self.assertTrue(named)
        self.assertEqual([(path, name) for path, name in named if not (ROOT / name).exists()], [])


unittest.main()
