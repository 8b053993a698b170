import shutil
import zipfile

import networkx as nx
import numpy as np
import pytest

import graal_py
from graal_py.graph.text import parse_graph
from tests.support.java import java_classes

SOURCE = """\
package demo;

public class Shapes implements Comparable<Shapes> {
    static long started = System.getenv("STARTED").length();

    static long age() { return started; }
    static int area(int w, int h) { return w * h + 1; }
    static void fill(int[] out, int gid) { out[gid] = area(gid, gid); }
    public int compareTo(Shapes other) { return 0; }
}

class Base {}

class Orphan extends Base {
    static int one() { return 1; }
}
"""


@pytest.fixture
def by_name():
    return {m.name: m for m in graal_py.methods(java_classes(SOURCE) / "demo" / "Shapes.class")}


def test_a_classs_methods_are_listed_without_bridges_and_initialisers():
    found = graal_py.methods("demo.Shapes", classpath=java_classes(SOURCE))
    assert [(str(m), m.is_static, m.is_kernel) for m in found] == [
        ("demo.Shapes.age()", True, False),
        ("demo.Shapes.area(int, int)", True, False),
        ("demo.Shapes.fill(int[], int)", True, True),
        ("demo.Shapes.compareTo(demo.Shapes)", False, False),
    ]


def test_one_refusal_does_not_colour_the_next_answer(by_name):
    assert "getenv" in str(by_name["age"].check())
    assert by_name["area"].check() is None


def test_a_method_compiles_to_a_kernel(by_name):
    by_name["fill"].compile().launch(3, out := np.zeros(3, np.int32))
    assert out.tolist() == [1, 2, 5]


def test_a_graph_is_text_and_networkx(by_name):
    graph = by_name["area"].graph()
    exported = graph.to_networkx()
    node = {data["op"]: name for name, data in exported.nodes(data=True)}
    data = nx.DiGraph([(a, b) for a, b, role in exported.edges(data="role") if role == "data"])
    path = nx.shortest_path(data, node["IntegerMul"], node["Return"])
    assert path == [node["IntegerMul"], node["IntegerAdd"], node["Return"]]
    assert exported.nodes[node["IntegerMul"]]["line"] == 7
    assert len(parse_graph(str(graph)).entry.nodes()) == len(exported)


def test_options_hold_for_what_is_asked_later():
    found = graal_py.methods(java_classes(SOURCE), inline_everything=False)
    (fill,) = (method for method in found if method.name == "fill")
    assert "Invoke" in str(fill.graph())
    with pytest.raises(ValueError, match="math"):
        graal_py.methods(java_classes(SOURCE), math="quick")


def test_a_jar_lists_a_class_whose_superclass_is_missing(tmp_path):
    classes = java_classes(SOURCE)
    with zipfile.ZipFile(jar := tmp_path / "lib.jar", "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Multi-Release: true\n")
        archive.write(classes / "demo/Orphan.class", "META-INF/versions/11/demo/Orphan.class")
    (one,) = graal_py.methods(jar)
    assert "cannot find the class demo.Base" in str(one.check())
    assert graal_py.methods(jar, classpath=[classes])[0].check() is None
    with pytest.raises(graal_py.CompileError, match="No such file"):
        graal_py.methods(tmp_path / "absent.jar")


@pytest.mark.parametrize("name", ["classes", "lib.JAR", "lib.war"])
def test_a_corrupt_class_is_left_out_with_a_warning(name, tmp_path):
    folder = shutil.copytree(java_classes(SOURCE), tmp_path / "classes")
    (folder / "demo" / "Cut.class").write_bytes(b"\xca\xfe\xba\xbe")
    if name != "classes":
        shutil.move(shutil.make_archive(tmp_path / "lib", "zip", folder), tmp_path / name)
    with pytest.warns(RuntimeWarning, match="demo/Cut.class in .* is not a valid class file"):
        found = graal_py.methods(tmp_path / name)
    assert [method.name for method in found] == ["one", "age", "area", "fill", "compareTo"]


def test_a_corrupt_jar_is_an_error(tmp_path):
    (tmp_path / "lib.jar").write_text("PK")
    with pytest.raises(graal_py.CompileError, match="cannot read the jar"):
        graal_py.methods(tmp_path / "lib.jar")
