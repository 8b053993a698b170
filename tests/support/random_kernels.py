"""Random HSAIL kernels with any control flow, which end, and in which no work-items race.

    prog kernel &run(%table, %length, %out, %failures, %salt)

`table` has `length` ints, at least TABLE_MINIMUM. `out` has OUTPUTS ints for each work-item, and
`failures` one long. Registers start out uniform, consecutive or scattered, and mix as they go.
"""

import random

from tests.support.launching import HEADER

TABLE_MINIMUM = 64
OUTPUTS = 12

_VARIABLES = [f"$s{number}" for number in range(8)]
_ID, _LENGTH, _GRID, _SCRATCH, _SITE, _INDEX = (f"$s{number}" for number in range(8, 14))
_FIRST_COUNTER = 14

_PROLOGUE = f"""
function &mix(arg_u32 %r)(arg_u32 %x)
{{
    ld_arg_u32 $s0, [%x]; workitemabsid_u32 $s1, 0; mad_u32 $s0, $s0, 5, $s1;
    st_arg_u32 $s0, [%r]; ret;
}};
prog kernel &run(kernarg_u64 %table, kernarg_u32 %length, kernarg_u64 %out, kernarg_u64 %failures,
    kernarg_u32 %salt)
{{
    workitemabsid_u32 {_ID}, 0; gridsize_u32 {_GRID}, 0; ld_kernarg_u32 {_LENGTH}, [%length];
    ld_kernarg_u64 $d0, [%table]; ld_kernarg_u64 $d1, [%out];
    ld_kernarg_u32 $s0, [%salt]; mov_b32 $s1, 1; mov_b32 $s2, 0; mov_b32 $s3, 7;
    mov_b32 $s4, {_ID}; add_u32 $s5, {_ID}, 3; mul_u32 $s6, {_ID}, 2654435761; mov_b32 $s7, 2;
    mov_b64 $d3, 1; mov_b1 $c1, 0;
"""

_FAILURE = f"""
@fail:
    pragma "graal-py.cold";
    ld_kernarg_u64 $d2, [%failures]; cvt_u64_u32 $d3, {_ID}; mad_u64 $d2, $d3, 8, $d2;
    mad_u32 {_SITE}, {_INDEX}, 64, {_SITE}; cvt_u64_u32 $d3, {_SITE};
    atomicnoret_add_global_rlx_agent_u64 [$d2], $d3;
    ret;
"""


def random_kernel(seed, blocks=10):
    return _Writer(random.Random(seed), blocks).text()


class _Writer:
    def __init__(self, rng, blocks):
        self.rng = rng
        self.blocks = blocks
        self.counters = []
        self.stubs = []
        self.divergence = rng.choice([0.15, 0.4, 0.8])

    def text(self):
        body = []
        for number in range(self.blocks):
            body.append(f"@B{number}:")
            body += [self.statement() for _ in range(self.rng.randrange(4))]
            body.append(self.branch(number))
        results = [*_VARIABLES, _SITE, _INDEX]
        body.append(f"@B{self.blocks}: cvt_u32_b1 {_SITE}, $c1; cvt_u32_u64 {_INDEX}, $d3;")
        body += [self.store(r, i) for i, r in enumerate(results) if self.rng.random() < 0.7]
        counters = [f"mov_b32 {counter}, 0;" for counter in self.counters]
        return "\n".join([HEADER, _PROLOGUE, *counters, *body, "ret;", *self.stubs, _FAILURE, "};"])

    def variable(self):
        """The low registers tend to stay uniform."""
        return self.rng.choice(_VARIABLES[: 8 if self.rng.random() < self.divergence else 4])

    def statement(self):
        rng, x, y = self.rng, self.variable(), self.variable()
        to = rng.choice(_VARIABLES[4:] if max(x, y) >= "$s4" else _VARIABLES)
        small = rng.randrange(1, 6)
        match rng.randrange(14):
            case 0 | 1:
                return f"add_u32 {to}, {x}, {small};"
            case 2:
                return f"{rng.choice(['add_u32', 'sub_u32', 'xor_b32', 'min_s32'])} {to}, {x}, {y};"
            case 3:
                return f"{rng.choice(['mul_u32', 'shl_u32', 'shr_s32'])} {to}, {x}, {small};"
            case 4:
                return f"mov_b32 {_SCRATCH}, {x}; mov_b32 {x}, {y}; mov_b32 {y}, {_SCRATCH};"
            case 5:
                return f"cmov_b32 {to}, $c1, {x}, {y}; cmp_lt_b1_s32 $c1, {x}, {y};"
            case 6:
                return f"cvt_s64_s32 $d2, {x}; mad_s64 $d3, $d3, 3, $d2;"
            case 7:
                return f"and_b32 {_SCRATCH}, {x}, {TABLE_MINIMUM - 1}; {self.load(to, _SCRATCH)}"
            case 8:
                check = self.guard(f"cmp_ge_b1_u32 $c0, {_SCRATCH}, {_LENGTH};", _SCRATCH)
                return f"and_b32 {_SCRATCH}, {x}, 255; {check} {self.load(to, _SCRATCH)}"
            case 9:
                check = self.guard(f"cmp_ge_b1_u32 $c0, {_SCRATCH}, {_LENGTH};", _SCRATCH)
                return f"add_u32 {_SCRATCH}, {_ID}, {small - 2}; {check} {self.load(to, _SCRATCH)}"
            case 10:
                check = self.guard(f"cmp_eq_b1_u32 $c0, {y}, 0;", x)
                return f"{check} {rng.choice(['div_u32', 'rem_u32', 'rem_s32'])} {to}, {x}, {y};"
            case 11:
                return (
                    f"{{ arg_u32 %r; arg_u32 %x; st_arg_u32 {x}, [%x]; call &mix(%r)(%x);"
                    f" ld_arg_u32 {rng.choice(_VARIABLES[4:])}, [%r]; }}"
                )
            case 12:
                return f"mov_b32 {rng.choice(_VARIABLES)}, {small};"
        return self.store(x, rng.randrange(OUTPUTS))

    def load(self, to, index):
        return f"cvt_u64_u32 $d2, {index}; mad_u64 $d2, $d2, 4, $d0; ld_global_u32 {to}, [$d2];"

    def store(self, value, row):
        return (
            f"mad_u32 {_SCRATCH}, {_GRID}, {row}, {_ID}; cvt_u64_u32 $d2, {_SCRATCH};"
            f" mad_u64 $d2, $d2, 4, $d1; st_global_u32 {value}, [$d2];"
        )

    def guard(self, comparison, detail):
        site = len(self.stubs) + 1
        self.stubs.append(
            f"@F{site}: mov_b32 {_SITE}, {site}; mov_b32 {_INDEX}, {detail}; br @fail;"
        )
        return f"{comparison} cbr_b1 $c0, @F{site};"

    def condition(self):
        bit = 1 << self.rng.choice([0, 0, 1, 2, 5])
        return f"and_b32 {_SCRATCH}, {self.variable()}, {bit}; cmp_eq_b1_u32 $c0, {_SCRATCH}, 0;"

    def branch(self, number):
        """A branch backwards counts its own uses, and so is taken only a few times."""
        rng = self.rng

        def later():
            return f"@B{min(number + rng.choice([1, 2, 2, 3, 5]), self.blocks)}"

        match rng.randrange(10):
            case 0 | 1 | 2:
                counter = f"$s{_FIRST_COUNTER + len(self.counters)}"
                self.counters.append(counter)
                test = self.condition() if rng.random() < 0.5 else "mov_b1 $c0, 1;"
                return (
                    f"{test} add_u32 {counter}, {counter}, 1; cmp_lt_b1_u32 $c2, {counter}, 5;"
                    f" and_b1 $c0, $c0, $c2; cbr_b1 $c0, @B{max(number - rng.randrange(5), 0)};"
                )
            case 3 | 4 | 5 | 6:
                return f"{self.condition()} cbr_b1 $c0, {later()};"
            case 7:
                labels = ", ".join([f"@B{number + 1}", later(), later(), later()])
                return f"and_b32 {_SCRATCH}, {self.variable()}, 3; sbr_u32 {_SCRATCH} [{labels}];"
            case 8:
                return f"{self.condition()} cbr_b1 $c0, @B{number + 1}; br {later()};"
        return ""
