"""Where masked stores are slow, LLVM's vector loops branch round the empty ones."""

import re

from graal_py_hsail.devices.cpu.masked_stores import skip_empty_stores
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.toolchain import optimize_text

ZEN_3 = Processor("x86_64-unknown-linux-gnu", "znver3", "+avx2")
CLAMP = """
define void @clamp(ptr %row, i64 %length) {
entry:
  br label %loop
loop:
  %index = phi i64 [0, %entry], [%next, %latch]
  %at = getelementptr inbounds i32, ptr %row, i64 %index
  %value = load i32, ptr %at
  %is_low = icmp slt i32 %value, 0
  br i1 %is_low, label %store, label %latch
store:
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add nuw nsw i64 %index, 1
  %more = icmp slt i64 %next, %length
  br i1 %more, label %loop, label %end
end:
  ret void
}
"""


def test_each_masked_store_gets_a_test_of_its_own():
    machine = ZEN_3.machine()
    plain = optimize_text(CLAMP, machine, 2, vectorizes=True)
    guarded = machine.emit_assembly(skip_empty_stores(plain, machine))
    steps = re.findall(r"vpmaskmov|\bj[a-z]+|call", guarded)
    assert steps.count("vpmaskmov") > 1 and "call" not in steps
    assert "vpmaskmov vpmaskmov" not in " ".join(steps)
    assert len(re.findall("vtest|movmsk", guarded)) == steps.count("vpmaskmov")
    assert not re.search("vtest|movmsk", machine.emit_assembly(plain))
