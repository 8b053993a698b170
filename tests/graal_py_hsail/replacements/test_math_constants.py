from scripts.derive_math_constants import sources


def test_the_java_sources_hold_what_the_script_derives():
    derived = sources()
    assert {path.name for path in derived} == {"Constants.java", "Polynomials.java"}
    for path, text in derived.items():
        assert path.read_text() == text
