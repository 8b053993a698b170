"""A loop's copy leaves an iteration to the original, and no effect happens twice."""

import pytest

from tests.support.offloading import checking, offload


@pytest.mark.parametrize("disabled", [False, pytest.param(True, marks=pytest.mark.sweep)])
def test_a_row_goes_on_after_a_pixel_that_meets_a_new_class(classes, tmp_path, disabled):
    flags = "--device cpu --report --disable peeling" + " --disable loop-versioning" * disabled
    done, _ = offload(flags, "-cp", classes, "Pixels", env=checking(tmp_path))
    assert "on a copy" not in done.stderr
    assert "Arithmetic" in done.stdout and "NullPointer" in done.stdout
    texts = (file.read_text() for file in tmp_path.iterdir())
    kernels = [text.partition("kernel &")[2] for text in texts if "Pixels.adding" in text]
    copies = min(kernel.count("rem_s32") for kernel in kernels)  # There is one in Shape.hit.
    assert copies == 1 if disabled else copies > 1
