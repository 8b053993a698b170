"""The explorer's page, in Chromium."""

import json
import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from tests.support.command_line import graal_py
from tests.support.java import java_classes
from tests.support.tools import require

SOURCE = """\
class Walk {
    static class Step { float size; }

    static float scaled(float x) {
        return x * 7.5f;
    }

    static int depth(int n) {
        return n <= 0 ? 0 : depth(n - 1) + 1;
    }

    static void run(float[] data, Step[] kept, int gid) {
        Step step = new Step();
        for (int i = 0; i < gid; i++) {
            step.size += (float) Math.sqrt(data[i]);
        }
        data[gid] = scaled(step.size);
        data[gid] += depth(gid);
        kept[gid] = new Step();
        try { data[0] = 9 / gid; } catch (ArithmeticException e) { data[0] = 0; }
        String markup = "</script><img src=x onerror=document.title=1> $data";
    }
}
"""
_QUIET = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1800,1000"),
)


def explore(target, *flags):
    return graal_py("explore", target, "-o", "-", *flags).stdout


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium")
    for flag in (*_QUIET, *["--no-sandbox"] * (os.geteuid() == 0)):  # Or root cannot start it.
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(require("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "walk.html"
    graal_py("explore", java_classes(SOURCE) / "Walk.class", "-o", path)
    return path


@pytest.fixture
def page(browser, file):
    browser.get(file.as_uri())
    yield browser
    assert browser.get_log("browser") == []  # No script failed, and nothing asked for a resource.


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return page.execute_script(script, selector)


def click_line(page, number):
    page.find_element(By.CSS_SELECTOR, f'#java [data-line="{number}"]').click()


def test_a_java_line_is_highlighted_in_every_column(page):
    click_line(page, 15)
    for column, mine, other in [
        ("java", "Math.sqrt", "scaled"),
        ("bytecode", "Math.sqrt", "scaled"),
        ("graph", "Intrinsic sqrt", "FloatMul"),
        ("lir", "sqrt_f", "mul_f32"),
        ("hsail", "sqrt_f", "mul_f32"),
        ("ptx", "sqrt.rn", "mul.rn.f32"),
    ]:
        selected = "\n".join(texts(page, f"#{column} .selected"))
        assert mine in selected
        assert other not in selected
        assert other in "\n".join(texts(page, f"#{column} .row"))


def test_a_call_selects_what_was_inlined_and_code_leads_back_to_its_line(page):
    click_line(page, 17)
    for column in ("graph", "lir", "hsail", "ptx"):
        assert "mul" in "".join(texts(page, f"#{column} .selected.inlined")).lower()
    row = page.find_element(By.CSS_SELECTOR, "#hsail .selected.inlined")
    page.execute_script("arguments[0].click()", row)
    assert texts(page, "#java .selected") == ["        return x * 7.5f;"]
    ActionChains(page).send_keys(Keys.ARROW_DOWN).perform()
    assert "depth(n - 1)" in texts(page, "#java .selected")[0]
    page.refresh()
    assert "depth(n - 1)" in texts(page, "#java .selected")[0]


def test_the_graph_is_drawn_after_each_phase(page):
    phases = Select(page.find_element(By.ID, "phase"))
    assert phases.first_selected_option.text.endswith("parse bytecode")
    assert sum("NewInstance" in row for row in texts(page, "#graph .row")) == 2
    assert len(texts(page, "#graph .edge.back")) == 1
    blocks = len(texts(page, "#graph .block"))
    names = texts(page, "#phase option")
    phases.select_by_index(next(i for i, name in enumerate(names) if "replace scalars" in name))
    assert sum("NewInstance" in row for row in texts(page, "#graph .row")) == 1
    phases.select_by_index(len(names) - 1)
    assert len(texts(page, "#graph .edge")) > len(texts(page, "#graph .block")) > blocks
    page.find_element(By.ID, "earlier").click()
    assert phases.first_selected_option.text != names[-1]


def test_findings_say_what_remains_and_why(page):
    for panel, finding in [
        ("calls", "Walk.java:17inlinedWalk.scaled(float) — it is user code"),
        ("calls", "Walk.java:9calledWalk.depth(int) \xd72 — it is recursive"),
        ("checks", "Walk.java:15keptnull check — the parameter “data” may be null"),
        ("checks", "Walk.java:18removedbounds check \xd72 — removed by “canonicalize”"),
        ("checks", "Walk.java:20keptzero check — a handler catches its exception"),
        ("allocations", "Walk.java:13removednew Walk$Step — removed by “replace scalars”"),
        ("allocations", "Walk.java:19keptnew Walk$Step — it is stored in an array"),
    ]:
        assert finding in "\n".join(texts(page, f"#{panel} tr"))


def test_text_from_a_class_stays_text(page):
    for column in ("java", "bytecode"):
        assert any(
            "</script><img" in row and "$data" in row for row in texts(page, f"#{column} .row")
        )
    assert texts(page, "img") == []
    assert page.title.startswith("Walk.run(")


def test_columns_hide_and_folded_code_unfolds(page, file):
    while folds := page.find_elements(By.CSS_SELECTOR, "#hsail .fold"):
        folds[0].click()
    hsail = graal_py("compile", java_classes(SOURCE) / "Walk.class").stdout
    assert texts(page, "#hsail .row") == hsail.splitlines()
    page.find_element(By.XPATH, "//button[.='PTX']").click()
    assert not page.find_element(By.ID, "ptx").is_displayed()


def test_the_source_is_looked_for_where_the_user_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classes = java_classes(SOURCE)
    shutil.copy(classes / "Walk.class", tmp_path)
    graal_py("explore", "Walk.class", "-m", "scaled")
    assert "--source-path" in data_of((tmp_path / "Walk.html").read_text())["java"][1][0]
    found = data_of(explore("Walk.class", "-m", "scaled", "--source-path", classes))
    assert [text for text, *_ in found["java"][1:]] == SOURCE.splitlines()


def test_a_class_cannot_name_another_file_as_its_source(tmp_path):
    data = (java_classes(SOURCE) / "Walk.class").read_bytes()
    (tmp_path / "Walk.class").write_bytes(data.replace(b"Walk.java", b"notes.txt"))
    (tmp_path / "notes.txt").write_text("not for the page")
    assert "not for the page" not in explore(tmp_path / "Walk.class", "-m", "scaled")


def test_a_class_without_line_numbers_has_a_page():
    found = data_of(explore(java_classes(SOURCE, None, "-g:none") / "Walk.class", "-m", "scaled"))
    assert "javac -g" in found["java"][0][0]
