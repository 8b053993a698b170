"""`kernel.new`, instance kernels, lists of objects, and statics."""

import gc
import weakref

import numpy as np
import pytest

from graal_py import CompileError, JavaException, JavaObject
from graal_py_hotspot_hsail.python import array_copies, object_space
from tests.support.java import compile_java

SOURCE = """class World {
    static final int ANSWER = 42;
    static final String NAME = "\\ud83d\\ude00";
    static int launches;
    static Node history;
    static int[] last;

    static class Vec3 {
        double x, y, z;
        String made;

        Vec3(double x, double y, double z) { this.x = x; this.y = y; this.z = z; }
        Vec3(int i) { made = "int"; }
        Vec3(long j) { made = "long"; }
        Vec3(float f) { made = "float"; }
        Vec3(Object o) { made = "Object"; }
        Vec3(String s) { made = "String"; }
        Vec3(Node n) { made = "Node"; }
    }

    record Node(int value, Node next) {
        Node {
            if (value < 0) throw new IllegalArgumentException("negative");
        }
    }

    interface Shape { int area(); }

    static class Square implements Shape { public int area() { return 4; } }

    boolean z; byte b; char c; long j; float f;
    final int fixed = b + 1;
    int[] data;
    Vec3 origin;
    Object any;

    World() {}

    World(int[] data) {
        this.data = data;
        data[0] += 100;
    }

    void scale(int factor, int gid) {
        data[gid] *= factor;
        if (gid == 0) origin = new Vec3(data[0], j, f);
    }

    void mix(int[] other, int gid) {
        data[0] = 7;
        other[1] = other[0];
    }

    static void move(double dt, Vec3 body) {
        body.x += dt * body.y;
    }

    static void fill(Vec3[] out, int gid) {
        if (gid > 0) out[gid] = new Vec3(gid, out[0].x, 0);
    }

    static void remember(int[] out, int gid) {
        history = new Node(++launches, history);
        out[0] = 0;
        for (Node n = history; n != null; n = n.next()) out[0] = 10 * out[0] + n.value();
    }

    static void keep(int[] array, int gid) {
        if (last != null) array[1] = last[0]++;
        last = array;
    }

    static void measure(String text, long[] out, int gid) {
        out[0] = text.length();
    }

    static void hash(Object o, long[] out, int gid) {
        out[0] = o instanceof Shape shape ? shape.area() : -1;
    }
}
"""


def ints(*values):
    return np.array(values, np.int32)


@pytest.fixture(scope="module")
def world():
    return compile_java(SOURCE, "scale")


def test_fields_are_attributes(world):
    o = world.new("World")
    assert isinstance(o, JavaObject) and {"z", "data", "origin"} <= set(dir(o))
    assert (o.z, o.c, o.f, o.data, o.fixed) == (False, 0, 0.0, None, 1)
    o.z, o.b, o.c, o.j, o.f, o.any = True, -5, "A", 2**40, 0.1, "text"
    assert (o.z, o.b, o.c, o.j, o.f, o.any) == (True, -5, 65, 2**40, np.float32(0.1), "text")
    o.origin = origin = world.new("Vec3", 1.0, 2, 3.5)
    assert o.origin is origin and (origin.x, origin.y, origin.z) == (1, 2, 3.5)
    assert (o.ANSWER, o.NAME, o.launches) == (42, "\U0001f600", 0)
    o.any = cycle = [1, origin]
    cycle.append(cycle)
    assert o.any == [1, origin]
    o.any = cycle
    assert (copy := o.any)[2] is copy


def test_wrong_uses_of_fields(world):
    o = world.new("World")
    for name, value, error in [
        ("missing", 1, AttributeError),
        ("fixed", 1, AttributeError),
        ("b", 200, ValueError),
        ("j", 1.5, TypeError),
        ("origin", o, TypeError),
        ("data", np.zeros(1), TypeError),
        ("origin", compile_java(SOURCE, "move").new("Vec3", 1), ValueError),
    ]:
        with pytest.raises(error):
            setattr(o, name, value)
    assert not hasattr(o, "missing")


def test_constructors_are_chosen_as_for_java_s_literals(world):
    values = [1, 2**40, 1.5, np.int64(1), "s", world.new("World.Node", 1, None), ints(1)]
    made = [world.new("World$Vec3", value).made for value in values]
    assert made == ["int", "long", "float", "long", "String", "Node", "Object"]


def test_what_new_refuses(world):
    with pytest.raises(TypeError, match=r"no constructor.*Vec3\(double, double, double\)"):
        world.new("Vec3", 1, 2)
    with pytest.raises(TypeError, match="Shape is not a class"):
        world.new("Shape")
    with pytest.raises(CompileError, match="cannot find the class Absent"):
        world.new("Absent")
    with pytest.raises(JavaException, match="IllegalArgumentException: negative") as caught:
        world.new("Node", -1, None)
    assert caught.value.stack_trace[0].method == "<init>" and caught.value.work_item is None


def test_an_instance_kernel_shares_its_arrays_with_python(world, device):
    receiver = world.new("World", data := ints(1, 2, 3))
    assert receiver.data is data and data[0] == 101
    data[0], receiver.j = 5, 6
    world.launch(3, receiver, 2, device=device)
    assert data.tolist() == [10, 4, 6]
    assert (receiver.origin.x, receiver.origin.y) == (10, 6)


def test_the_receiver_is_checked(world):
    with pytest.raises(TypeError, match="argument this is a Java World"):
        world.launch(1, world.new("Vec3", 1), 2)
    with pytest.raises(TypeError, match="argument this is the receiver"):
        world.launch(1, None, 2)


def test_an_array_in_a_field_and_as_an_argument_is_one_array(device):
    kernel, data = compile_java(SOURCE, "mix"), ints(0, 0, 0)
    receiver = kernel.new("World", data)
    kernel.launch(1, receiver, data, device=device)
    assert data.tolist() == [7, 7, 0]
    with pytest.raises(ValueError, match="overlap"):
        kernel.launch(1, receiver, data[:2], device=device)


def test_the_arrays_of_objects_that_take_no_part_may_overlap(world):
    data = ints(-99, 2, 3, 4)
    for stop in (3, 2, 4):
        world.launch(2, world.new("World", data[:stop]), 2)
        data[0] = -99
    assert data.tolist() == [-99, 16, 3, 4]


def test_a_new_object_does_not_copy_the_arrays_of_all_the_others(world, monkeypatch):
    objects, copied = [world.new("World", ints(i)) for i in range(200)], []
    elements = array_copies.elements
    monkeypatch.setattr(array_copies, "elements", lambda *a: copied.append(a) or elements(*a))
    assert world.new("World", ints(1)).data[0] == 101
    assert len(copied) < 10 and objects[-1].data[0] == 299


def test_a_list_of_objects_as_work_items(device):
    kernel = compile_java(SOURCE, "move")
    bodies = [kernel.new("Vec3", i, 2 * i, 0) for i in range(70)]
    kernel.launch(bodies[1:], 0.5, device=device)
    kernel.launch([], 0.5, device=device)
    with pytest.raises(JavaException, match="NullPointer") as caught:
        kernel.launch((bodies[1], None, bodies[2]), 1, device=device)
    assert caught.value.work_item == 1
    assert [body.x for body in bodies] == [0, 4, 8, *range(6, 140, 2)]
    with pytest.raises(TypeError, match="n must be a list"):
        kernel.launch(3, 0.5, device=device)


def test_objects_made_on_the_device_come_back(device):
    kernel = compile_java(SOURCE, "fill")
    first = kernel.new("Vec3", 9, 0, 0)
    kernel.launch(50, made := [first] + [None] * 49, device=device)
    kernel.launch(3, [first, None, None], device=device)
    assert made[0] is first
    assert [(v.x, v.y) for v in made[1:]] == [(i, 9) for i in range(1, 50)]


@pytest.mark.parametrize("oops", ["based", "zero-based"])
def test_statics_last_and_follow_the_kernel_between_devices(cuda, oops):
    kernel, out = compile_java(SOURCE, "remember", compressed_oops=oops), ints(0)
    for device in ("sim", cuda, "cpu", cuda, "sim"):
        kernel.launch(1, out, device=device)
    assert out[0] == 54321
    compile_java(SOURCE, "remember").launch(1, out)
    assert out[0] == 1


def test_an_argument_that_is_kept_becomes_a_copy(device):
    kernel, first, second = compile_java(SOURCE, "keep"), ints(5, 0), ints(6, 0)
    kernel.launch(1, first, device=device)
    first[0] = 99
    kernel.launch(1, second, device=device)
    assert (first.tolist(), second.tolist()) == ([99, 0], [6, 5])


def test_a_new_class_recompiles_and_its_arguments_are_not_kept():
    kernel, out = compile_java(SOURCE, "hash"), np.zeros(1, np.int64)
    for _ in range(2):
        kernel.launch(1, np.zeros(1 << 20, np.float32), out, heap_size=6 << 20)
    assert out[0] == -1
    before = kernel.hsail
    kernel.launch(1, kernel.new("Square"), out)
    assert out[0] == 4 and kernel.hsail != before


def test_objects_move_and_garbage_goes(monkeypatch):
    monkeypatch.setattr(object_space, "_SLACK", 0)
    kernel = compile_java(SOURCE, "scale")
    kernel.launch(1, kernel.new("World", ints(0)), 1)
    dropped = weakref.ref(kernel.new("World", np.zeros(1 << 18, np.int32)).data)
    kept = kernel.new("World", ints(1, 2))
    for _ in range(8):
        kernel.new("World", np.zeros(1 << 18, np.int32))
    kernel.launch(2, kept, 3, heap_size=2 << 20)
    gc.collect()
    assert kept.data.tolist() == [303, 6] and dropped() is None


def test_a_heap_that_is_only_read_is_not_copied_back(cuda):
    kernel, out = compile_java(SOURCE, "measure"), np.zeros(1, np.int64)
    report = kernel.launch(1, "x" * (1 << 20), out, device=cuda)
    assert out[0] < report.bytes_copied < 2 * out[0]
