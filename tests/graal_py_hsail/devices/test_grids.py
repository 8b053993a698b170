"""Grids of one to three dimensions: what work-items learn of their places, and how groups work."""

from itertools import product
from math import prod

import numpy as np
import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import Grid
from graal_py_hsail.devices.simulator.inspection import Inspection
from graal_py_hsail.devices.simulator.races import RaceDetector
from tests.support.launching import HEADER, launch, load

GRIDS = [
    Grid((70,), (16,)),
    Grid((70, 5), (16, 2)),
    Grid((3, 4), (8, 8)),
    Grid((8, 1), (4, 1)),
    Grid((37, 5, 4), (5, 2, 3)),
    Grid((1, 1, 7), (1, 1, 2)),
]
BY_DIMENSION = (
    *("workitemabsid", "workitemid", "workgroupid"),
    *("workgroupsize", "currentworkgroupsize", "gridsize", "gridgroups"),
)
FLAT = ("workitemflatabsid", "workitemflatid", "currentworkitemflatid", "dim")
QUESTIONS = [f"{name}_u32 $s0, {d};" for name in BY_DIMENSION for d in range(3)]
QUESTIONS += [f"{name}_u32 $s0;" for name in FLAT]
DEVICES = ["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


def kernel(body, declarations=""):
    """$d0 starts as the argument, and $d1 as the flattened id."""
    return f"""{HEADER} prog kernel &run(kernarg_u64 %out) {{ {declarations}
        ld_kernarg_u64 $d0, [%out]; workitemflatabsid_u64 $d1; {body} ret; }};"""


def questioning(declarations=""):
    stores = [
        f"{question} st_global_u32 $s0, [$d0 + {4 * i}];" for i, question in enumerate(QUESTIONS)
    ]
    return kernel(f"mad_u64 $d0, $d1, {4 * len(QUESTIONS)}, $d0; {' '.join(stores)}", declarations)


def answers(grid):
    """Work out each work-item's answers to QUESTIONS, by the definitions."""
    size, group = (np.array([*extent, 1, 1][:3]) for extent in (grid.size, grid.group))
    rows = []
    for backwards in product(*map(range, size[::-1])):
        id = np.array(backwards[::-1])
        current = np.minimum(group, size - id // group * group)
        row = [*id, *id % group, *id // group, *group, *current, *size, *-(-size // group)]
        flattened = ((id, size), (id % group, group), (id % group, current))
        row += [np.ravel_multi_index(index, shape, order="F") for index, shape in flattened]
        rows.append([*map(int, row), len(grid.size)])
    return rows


def ask(module, grid, **options):
    out = np.zeros((grid.count, len(QUESTIONS)), np.uint32)
    module.launch(grid, out, **options)
    return out.tolist()


@pytest.mark.parametrize("declarations", ["", "group_u32 %unused;"])
def test_each_work_item_knows_its_place(target, declarations):
    module = load(target, questioning(declarations))
    for grid in GRIDS:
        assert ask(module, grid) == answers(grid), grid


@pytest.mark.parametrize("device", DEVICES)
def test_a_device_chooses_groups_and_keeps_to_them(device):
    module = load(device, questioning())
    for size in [(300, 3), (2, 50, 9), (4, 0)]:
        found, first = ask(module, Grid(size)), QUESTIONS.index("workgroupsize_u32 $s0, 0;")
        group = tuple(found[0][first : first + len(size)]) if found else (1, 1)
        assert found == answers(Grid(size, group))


@pytest.mark.parametrize("device", DEVICES)
def test_a_kernel_may_require_its_groups(device):
    module = load(device, questioning("requiredworkgroupsize 4, 3, 1;"))
    assert ask(module, Grid((9, 7))) == answers(Grid((9, 7), (4, 3)))
    assert ask(module, Grid((9, 7, 2))) == answers(Grid((9, 7, 2), (4, 3, 1)))
    for grid in (Grid((9,)), Grid((9, 7), (3, 4))):
        with pytest.raises(DeviceError, match="requires work-groups of 4x3, "):
            ask(module, grid)


def test_a_recursive_function_knows_its_place(target):
    def call(argument):
        return f"""{{ arg_u32 %b; arg_u32 %a; st_arg_u32 {argument}, [%a]; call &times(%b)(%a);
            ld_arg_u32 $s0, [%b]; }}"""

    times = f"""function &times(arg_u32 %r)(arg_u32 %n) {{
        ld_arg_u32 $s0, [%n]; cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @end;
        sub_u32 $s0, $s0, 1; {call("$s0")} workitemabsid_u32 $s1, 1; add_u32 $s0, $s0, $s1;
        @end: st_arg_u32 $s0, [%r]; ret; }};"""
    text = kernel(
        f"""workitemabsid_u32 $s1, 0; {call("$s1")}
        mad_u64 $d0, $d1, 4, $d0; st_global_u32 $s0, [$d0];"""
    )
    out = np.zeros((5, 37), np.uint32)
    launch(target, text.replace("prog kernel", f"{times} prog kernel"), Grid((37, 5), (8, 2)), out)
    assert np.array_equal(out, np.outer(range(5), range(37)))


def test_a_barrier_joins_whole_and_partial_groups(target):
    """Each work-item takes the id of its opposite in the group."""
    text = kernel(
        """currentworkitemflatid_u32 $s0; cvt_u32_u64 $s1, $d1;
        shl_u32 $s2, $s0, 2; st_group_u32 $s1, [%ids][$s2];
        memfence_screl_wg; barrier; memfence_scacq_wg;
        currentworkgroupsize_u32 $s1, 0; currentworkgroupsize_u32 $s2, 1; mul_u32 $s1, $s1, $s2;
        currentworkgroupsize_u32 $s2, 2; mul_u32 $s1, $s1, $s2; not_b32 $s0, $s0;
        add_u32 $s0, $s0, $s1; shl_u32 $s0, $s0, 2; ld_group_u32 $s1, [%ids][$s0];
        mad_u64 $d0, $d1, 4, $d0; st_global_u32 $s1, [$d0];""",
        "group_u32 %ids[24];",
    )
    module = load(target, text)
    for grid in (Grid((7, 5), (4, 3)), Grid((5, 3, 3), (3, 2, 2))):
        ids = np.arange(grid.count, dtype=np.uint32).reshape(grid.size[::-1])
        out, expected = np.zeros_like(ids), np.zeros_like(ids)
        module.launch(grid, out)
        steps = zip(ids.shape, grid.group[::-1], strict=True)
        for part in product(*([slice(i, i + n) for i in range(0, size, n)] for size, n in steps)):
            expected[part] = np.flip(ids[part])
        assert out.tolist() == expected.tolist()


@pytest.mark.parametrize("declarations", ["", "group_u32 %unused;"])
@pytest.mark.parametrize("device", DEVICES)
def test_a_large_grid_runs_each_work_item_once(device, declarations):
    body = """mad_u64 $d0, $d1, 4, $d0; workitemabsid_u32 $s0, 0; workitemabsid_u32 $s1, 1;
        ld_global_u32 $s2, [$d0]; add_u32 $s2, $s2, $s0; mad_u32 $s2, $s1, 1000, $s2;
        st_global_u32 $s2, [$d0];"""
    out = np.zeros((301, 999), np.uint32)
    launch(device, kernel(body, declarations), Grid((999, 301), (16, 7)), out)
    assert np.array_equal(out, np.arange(301)[:, None] * 1000 + np.arange(999))


@pytest.mark.parametrize("device", DEVICES)
def test_serial_work_items_go_by_their_flattened_ids(device):
    body = """ld_global_u32 $s0, [$d0]; add_u32 $s0, $s0, 1; st_global_u32 $s0, [$d0];
        mad_u64 $d0, $d1, 4, $d0; st_global_u32 $s0, [$d0 + 4];"""
    out = np.zeros(25, np.uint32)
    launch(device, kernel(body), Grid((4, 3, 2)), out, serial=True)
    assert out.tolist() == [24, *range(1, 25)]


@pytest.mark.parametrize("device", DEVICES)
def test_too_large_a_group_is_refused_with_the_limit(device):
    most = open_device(device).capabilities.max_workgroup_size
    with pytest.raises(DeviceError, match=f"1 to {most}, not {most}x2"):
        launch(device, kernel(""), Grid((4, 4), (most, 2)), 0)


def test_the_simulator_names_work_items_by_their_flattened_ids(capsys):
    grid, out = Grid((6, 4), (4, 3)), np.zeros(24, np.uint32)
    store = "mad_u64 $d0, $d1, 4, $d0; st_global_u32 1, [$d0];"
    with pytest.raises(DeviceError, match="work-item 17: "):
        launch(
            "sim",
            kernel(f"cmp_eq_b1_u64 $c0, $d1, 17; cmov_b64 $d0, $c0, 0, $d0; {store}"),
            grid,
            out,
        )
    clash = kernel(f"cmp_eq_b1_u64 $c0, $d1, 17; cmov_b64 $d1, $c0, 7, $d1; {store}")
    with pytest.raises(DeviceError, match=r"work-item 7 writes.*work-item 17 writes"):
        launch("sim", clash, grid, out, inspection=Inspection(RaceDetector()))
    launch("sim", kernel(store), grid, out, inspection=Inspection(traced=17))
    assert "$d1 = 0x11" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("size", "group", "error", "message"),
    [
        ((), None, ValueError, "1 to 3 dimensions, not 0"),
        ((1, 1, 1, 1), None, ValueError, "1 to 3 dimensions, not 4"),
        ((4, 4), (2,), ValueError, "cannot have groups of 1"),
        ((4, 4), (2, 0), DeviceError, "work-group cannot have 2x0"),
        ((-1, -1), None, DeviceError, "grid cannot have -1x-1"),
        ((1 << 16, 1 << 16), None, DeviceError, "grid cannot have 65536x65536"),
        ((1 << 32,), None, DeviceError, "grid cannot have 4294967296"),
    ],
)
def test_a_grid_that_cannot_be_is_refused(size, group, error, message):
    with pytest.raises(error, match=message):
        Grid(size, group)


@pytest.mark.parametrize("size", [(300, 3), (2, 50, 9), (1, 1, 1000)])
def test_a_fitting_group_is_neither_too_large_nor_mostly_empty(size):
    grid = Grid(size)
    group = grid.fitting_group(256)
    assert 128 < prod(group) <= 256
    assert grid.count <= grid.count_places(group) < 2 * grid.count
