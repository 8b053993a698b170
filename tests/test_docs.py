"""Runs the examples in README.md and docs/*.md, as tests/support/pages.py explains."""

from pathlib import Path

import pytest

from tests.support.pages import enter_scratch_folder, run_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    enter_scratch_folder(ROOT / "examples", tmp_path, monkeypatch)
    run_page(page.read_text(encoding="utf-8"), str(page))


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ echo one\ntwo",
        "console\n$ true\n$ false",
        "console\n$ true  # exits with 1",
        "python\nassert False",
        "pycon\n>>> 1 + 1\n3",
        "python gup\npass",
    ],
)
def test_a_wrong_example_fails(block):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n", "page.md")


def test_ci_runs_the_readmes_test_command():
    assert f"\n{(ROOT / '.ci/run').read_text().splitlines()[-1]}\n" in PAGES[0].read_text()
