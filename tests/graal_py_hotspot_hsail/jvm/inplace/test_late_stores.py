"""Fields that are kept in variables have the JVM's values, after an exception too."""

from tests.support.offloading import checking, offload


def test_an_item_that_updates_its_fields_in_a_loop_never_has_to_be_resumed(classes, tmp_path):
    flags = "--device cpu --require-offload --report"
    done, _ = offload(flags, "-cp", classes, "Accumulating", env=checking(tmp_path))
    assert "on a copy" not in done.stderr
    assert all(word in done.stdout for word in ("null\n", "by zero", "IllegalState"))
    modules = [file.read_text() for file in tmp_path.iterdir()]
    for name, resumes in ("primitives", False), ("aliased", True):
        kernels = [text for text in modules if f"Accumulating.{name}" in text]
        assert {"run.resume" in text for text in kernels} == {resumes}
