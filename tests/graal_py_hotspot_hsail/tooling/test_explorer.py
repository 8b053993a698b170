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
from selenium.webdriver.support.wait import WebDriverWait

from graal_py_hotspot_hsail.tooling.explorer import recording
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
        data[gid] += scaled(step.size);
        data[gid] += depth(gid);
        kept[gid] = new Step();
        try { data[0] = 9 / gid; } catch (ArithmeticException e) { data[0] = 0; }
        String markup = "</script><img src=x onerror=document.title=1> $data";
    }
}
"""
LIBRARY_SOURCE = """\
import java.util.TreeMap;

class Counts {
    static void run(int[] values, int[] out, int gid) {
        TreeMap<Integer, Integer> counts = new TreeMap<>();
        if (values.length == 0) throw new IllegalStateException();
        for (int value : values) {
            counts.put(value * 3, gid);
        }
        int square = gid * gid;
        if (counts.size() > 2) out[gid] = square;
    }
}
"""
_QUIET = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *(
        "--disable-background-networking",
        "--disable-component-update",
    ),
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
        laptop = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", laptop)
        yield driver


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    for name, source in (("Walk", SOURCE), ("Counts", LIBRARY_SOURCE)):
        graal_py("explore", java_classes(source) / f"{name}.class", "-o", folder / f"{name}.html")
    return folder


def visit(browser, file):
    browser.get(file.as_uri())
    yield browser
    assert browser.get_log("browser") == []  # No script failed, and nothing asked for a resource.


@pytest.fixture
def page(browser, files):
    yield from visit(browser, files / "Walk.html")


@pytest.fixture
def library_page(browser, files):
    yield from visit(browser, files / "Counts.html")


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def toggle(page, name):
    page.find_element(By.XPATH, f"//button[.='{name}']").click()


def chosen(page, menu):
    return texts(page, f"#{menu} option:checked")[0]


def choose_phase(page, name):
    number = next(i for i, text in enumerate(texts(page, "#phase option"), 1) if name in text)
    find(page, f"#phase option:nth-child({number})").click()


def findings(page, group=""):
    script = "return [...document.querySelectorAll(arguments[0])].map(row => row.innerText)"
    return [" ".join(row.split()) for row in page.execute_script(script, f".finding{group}")]


def is_in_view(page, element):
    script = """
        const [row, pane] = [arguments[0], arguments[0].closest('.pane')];
        const [inner, outer] = [row.getBoundingClientRect(), pane.getBoundingClientRect()];
        return inner.top >= outer.top && inner.bottom <= outer.top + pane.clientHeight"""
    return page.execute_script(script, element)


def eventually(page, condition):
    WebDriverWait(page, 30, 0.02).until(lambda _: condition())


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return page.execute_script(script, selector)


def click_line(page, number):
    find(page, f'#java [data-line="{number}"]').click()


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
    find(page, "#diff").click()
    phases.select_by_index(next(i for i, name in enumerate(names) if "replace scalars" in name))
    assert sum("NewInstance" in row for row in texts(page, "#graph .row")) == 1
    phases.select_by_index(len(names) - 1)
    assert len(texts(page, "#graph .edge")) > len(texts(page, "#graph .block")) > blocks
    page.find_element(By.ID, "earlier").click()
    assert phases.first_selected_option.text != names[-1]


def test_findings_say_what_remains_and_why(page):
    rows = "\n".join(findings(page))
    for finding in [
        "Walk.java:17 inlined Walk.scaled(float) — it is user code",
        "Walk.java:9 call Walk.depth(int) in Walk.depth — it is recursive",
        "Walk.java:15 check in a loop null check — the parameter “data” may be null",
        "Walk.java:18 removed bounds check \xd72 — removed by “canonicalize”",
        "zero check — a handler catches its exception",
        "Walk.java:13 removed new Walk$Step — removed by “replace scalars”",
        "Walk.java:19 allocation new Walk$Step — it is stored in an array",
    ]:
        assert finding in rows
    find(page, "#kinds [value=allocation]").click()
    assert [row.split()[0] for row in findings(page)] == ["Walk.java:19", "Walk.java:13"]


def test_java_is_readable_on_a_laptop_and_panels_can_be_resized(page):
    java, graph, pane = find(page, "#java"), find(page, "#graph"), find(page, "#java .pane")
    assert pane.get_property("scrollWidth") == pane.get_property("clientWidth")
    assert len(SOURCE.splitlines()[14]) > 50
    assert find(page, '#java [data-line="15"]').size["height"] < 20  # It is not wrapped.
    widths = java.size["width"], graph.size["width"]
    ActionChains(page).drag_and_drop_by_offset(
        find(page, ".splitter:has(+ #graph)"), 100, 0
    ).perform()
    assert java.size["width"] == pytest.approx(widths[0] + 100, abs=3)
    assert graph.size["width"] == pytest.approx(widths[1] - 100, abs=3)
    height = find(page, "#findings").size["height"]
    find(page, ".splitter:has(+ #findings)").send_keys(Keys.ARROW_UP)
    assert find(page, "#findings").size["height"] > height
    assert not find(page, ".splitter:has(+ #lir)").is_displayed()


def test_a_phase_shows_what_it_removed_and_the_rest_keeps_its_names(page):
    first, kept = (row for row in texts(page, "#graph .row") if "NewInstance" in row)
    choose_phase(page, "replace scalars")
    assert first in texts(page, "#graph .row.removed")
    assert kept in texts(page, "#graph .row:not([data-sign])")
    (phi,) = (row.split()[0] for row in texts(page, "#graph .row.added") if "Phi float" in row)
    assert phi in texts(page, "#graph .row.changed ins")
    choose_phase(page, "no change")
    assert texts(page, "#graph [data-sign]") == []
    assert find(page, "#change").text == "no change"


def test_a_sunk_node_is_shown_as_moved(library_page):
    choose_phase(library_page, "schedule")
    assert any(re.search(r"IntegerMul.*from b\d", row) for row in texts(library_page, ".row.moved"))


def test_every_diff_holds_both_states_of_its_graph(library_page):
    script = """
        return data.functions.flatMap(({ phases }, number) => {
          showGraph(number, 0);
          return [...phases.keys()].filter((phase) => phase && phases[phase][1]).map((phase) => {
            const entries = diffOf(phase).flatMap((block) => block.entries);
            const state = (n) => blocksAfter(n).flatMap((b) => b.nodes.map(({ row }) => row[0]));
            const side = (change, text) => entries.filter((e) => e.change !== change).map(text);
            const words = (entry, hidden) => entry.change !== "changed" ? entry.row[0] :
              diffWords(entry.was.row[0], entry.row[0])
                .filter((part) => part.tagName !== hidden).map((p) => p.textContent ?? p).join("");
            return [
              state(phase - 1).sort(), side("added", (entry) => words(entry, "INS")).sort(),
              state(phase), side("removed", (entry) => words(entry, "DEL")),
            ].map((lines) => lines.join("\\n"));
          });
        })"""
    diffs = library_page.execute_script(script)
    assert len(diffs) > 50
    for before, old_side, after, new_side in diffs:
        assert (old_side, new_side) == (before, after)


def test_the_next_change_is_brought_into_view(page):
    choose_phase(page, "lower guards")
    count = int(find(page, "#change").text.removeprefix("change 1 of "))
    assert not is_in_view(page, page.find_elements(By.CSS_SELECTOR, "#graph [data-sign]")[-1])
    for _ in range(count):
        assert "lower guards" in chosen(page, "phase")
        assert is_in_view(page, find(page, "#graph .current"))
        press(page, "n")
    assert "lower guards" not in chosen(page, "phase")
    find(page, "#previous-change").click()
    assert find(page, "#change").text == f"change {count} of {count}"
    click_line(page, 19)
    press(page, "[")
    choose_phase(page, "lower guards")
    assert is_in_view(page, find(page, "#graph .selected[data-sign]"))


def test_findings_lead_with_what_the_jdk_allocates_in_a_loop(library_page):
    rows, cold = findings(library_page), findings(library_page, ".cold")
    assert rows[0].startswith("Counts.java:8 allocation in a loop")
    entry = "Counts.java:8 allocation in a loop new TreeMap$Entry in TreeMap."
    assert any(row.startswith(entry) for row in rows[:6])
    assert any("Counts.java:6 allocation cold new IllegalStateException" in row for row in cold)
    hot = findings(library_page, ".hot")
    assert rows[: len(hot) + len(cold)] == hot + cold
    assert not any("Exception" in row or "Throwable" in row for row in hot)


def test_a_call_links_to_its_function(library_page):
    page = library_page
    assert texts(page, ".finding.call:not(.gone):not(:has(a:first-child))") == []
    page.find_element(By.PARTIAL_LINK_TEXT, "TreeMap.fixAfterInsertion(").click()
    assert chosen(page, "function").startswith("TreeMap.fixAfterInsertion(")
    assert any("TreeMap$Entry.color" in row for row in texts(page, "#graph .row"))
    header = (
        "//*[@id='hsail']//div[starts-with(., 'function &java.util.TreeMap.fixAfterInsertion')]"
    )
    assert is_in_view(page, page.find_element(By.XPATH, header))
    page.back()
    eventually(page, lambda: chosen(page, "function").startswith("Counts.run("))


def test_inlined_jdk_code_is_paler(library_page):
    click_line(library_page, 8)
    for column, inlined in [("graph", "NewInstance Integer"), ("hsail", "Integer.java")]:
        assert inlined in "".join(texts(library_page, f"#{column} .selected.inlined"))
        assert inlined not in "".join(texts(library_page, f"#{column} .selected:not(.inlined)"))
    assert "Counts.java" in "".join(texts(library_page, "#hsail .selected:not(.inlined)"))
    pale, plain = (
        find(library_page, f"#hsail .selected{s}") for s in (".inlined", ":not(.inlined)")
    )
    assert pale.value_of_css_property("background-color") != plain.value_of_css_property(
        "background-color"
    )


def test_the_keyboard_alone_scrolls_a_column_and_selects_a_finding(page):
    def tab_to(selector):
        for _ in range(40):
            press(page, Keys.TAB)
            if texts(page, f"{selector}:focus"):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#hsail .pane")
    press(page, Keys.ARROW_RIGHT)
    eventually(page, lambda: find(page, "#hsail .pane").get_property("scrollLeft") > 0)
    assert chosen(page, "phase").startswith("1.")
    tab_to(".finding")
    lines = [row.split()[0].removeprefix("Walk.java:") for row in findings(page)]
    assert lines[0] != lines[1]
    for key, line in ((Keys.ENTER, lines[0]), (Keys.ARROW_DOWN, lines[1])):
        press(page, key)
        assert find(page, "#java .selected").get_attribute("data-line") == line


def test_the_address_holds_the_phase_and_is_followed(page):
    click_line(page, 15)
    press(page, Keys.ARROW_RIGHT, "]")
    phase = chosen(page, "phase")
    assert not phase.startswith("1.")
    page.refresh()
    assert chosen(page, "phase") == phase
    page.execute_script("location.hash = 'Walk.java:9&function=1&phase=4'")
    eventually(page, lambda: chosen(page, "function") == "Walk.depth(int)")
    assert chosen(page, "phase").startswith("4.")
    assert "depth(n - 1)" in texts(page, "#java .selected")[0]
    page.execute_script("location.hash = '%&function=length&phase=999'")
    eventually(page, lambda: chosen(page, "function").startswith("Walk.run("))
    assert chosen(page, "phase").startswith("1.")


def test_toggling_a_panel_keeps_the_function_and_the_phase(page):
    click_line(page, 15)
    Select(find(page, "#function")).select_by_visible_text("Walk.depth(int)")
    find(page, "#later").click()
    phase, edge = chosen(page, "phase"), find(page, "#graph .edge").get_attribute("d")
    for name in ("LIR", "Graph", "Findings", "Graph"):
        toggle(page, name)
    assert (chosen(page, "function"), chosen(page, "phase")) == ("Walk.depth(int)", phase)
    assert find(page, "#graph .edge").get_attribute("d") == edge


def test_the_legend_has_the_colours_of_the_graph(page):
    choose_phase(page, "replace scalars")
    for change in ("added", "removed", "changed"):
        sample, row = find(page, f"#legend .{change}"), find(page, f"#graph .row.{change}")
        assert change in sample.text
        assert sample.value_of_css_property("background-color") == row.value_of_css_property(
            "background-color"
        )
    press(page, "?")
    assert "next change" in find(page, "#help").text


def test_text_from_a_class_stays_text(page):
    for column in ("java", "bytecode"):
        assert any(
            "</script><img" in row and "$data" in row for row in texts(page, f"#{column} .row")
        )
    assert texts(page, "img") == []
    assert page.title.startswith("Walk.run(")


def test_columns_hide_and_folded_code_unfolds(page):
    while folds := page.find_elements(By.CSS_SELECTOR, "#hsail .fold"):
        folds[0].click()
    hsail = graal_py("compile", java_classes(SOURCE) / "Walk.class").stdout
    assert texts(page, "#hsail .row") == hsail.splitlines()
    toggle(page, "HSAIL")
    assert not find(page, "#hsail").is_displayed()


def test_a_function_whose_graph_is_not_kept_says_so(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "_LIBRARY_NODES", 0)
    graal_py("explore", java_classes(SOURCE) / "Walk.class", "-o", tmp_path / "Walk.html")
    browser.get((tmp_path / "Walk.html").as_uri())
    find(browser, "#function optgroup:last-child option").click()
    press(browser, Keys.TAB, "n", "]")
    assert "too deep in the JDK" in find(browser, "#graph .pane").text
    click_line(browser, 15)
    assert "Intrinsic sqrt" in "".join(texts(browser, "#graph .selected"))
    assert browser.get_log("browser") == []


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
