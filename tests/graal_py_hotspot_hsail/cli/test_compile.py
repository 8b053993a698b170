import inspect
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import graal_py as api
from graal_py_hotspot_hsail.cli.compile import command
from graal_py_hsail.asm.parser import parse_module
from tests.support import gccbrig
from tests.support.command_line import COMMAND, environment, graal_py
from tests.support.tools import require


def test_standard_output_is_the_kernels_hsail(kernels):
    result = graal_py("compile", kernels)
    assert (result.stdout, result.stderr) == (api.compile(kernels).hsail, "")


def test_a_class_is_found_by_name_on_the_class_path(classes, kernels):
    path = os.pathsep.join(["absent", str(classes)])
    assert graal_py("compile", "Kernels", "-cp", path).stdout == api.compile(kernels).hsail


def test_every_keyword_has_a_flag_of_the_same_name():
    flags = {flag for parameter in command.params for flag in parameter.opts}
    keywords = list(inspect.signature(api.compile).parameters)[1:]
    assert {f"--{keyword.replace('_', '-')}" for keyword in keywords} <= flags


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--no-inline-everything", {"inline_everything": False}),
        ("--compressed-oops off", {"compressed_oops": "off"}),
        ("--math fast", {"math": "fast"}),
        ("--max-registers 16", {"max_registers": 16}),
        ("--disable predication,scheduling", {"disable": ["predication", "scheduling"]}),
        (
            "--substitute Kernels.twice=Library.square",
            {"substitutions": {"Kernels.twice": "Library.square"}},
        ),
    ],
)
def test_a_flag_changes_the_code_as_its_keyword_does(kernels, flags, keywords):
    printed = graal_py("compile", kernels, "-m", "everything", *flags.split()).stdout
    assert printed == api.compile(kernels, "everything", **keywords).hsail
    assert printed != api.compile(kernels, "everything").hsail


@pytest.mark.parametrize(
    ("stage", "sign"),
    [("graph", "Guard"), ("lir", "B0:"), ("llvm", "fmul"), ("ptx", ".entry"), ("asm", ".text")],
)
def test_each_stage_is_emitted(kernels, stage, sign):
    assert sign in graal_py("compile", kernels, "--emit", stage).stdout


def test_an_hsail_file_goes_on_to_later_stages(kernels):
    graal_py("compile", kernels, "-o", "k.hsail")
    ptx = graal_py("compile", kernels, "--emit", "ptx").stdout
    assert graal_py("compile", "k.hsail", "--emit", "ptx").stdout == ptx
    graal_py("compile", "k.hsail", "--emit", "lir", status=2)
    Path("k.hsail").write_text("nonsense")
    assert graal_py("compile", "k.hsail", status=1).stderr.startswith("k.hsail:1:1")


def test_a_folder_is_not_taken_for_a_class(classes):
    assert "is a folder, not a class" in graal_py("compile", classes, status=1).stderr


def test_brig_is_what_hsailasm_makes(kernels):
    require("HSAILasm")
    graal_py("compile", kernels, "--emit", "brig", "-o", "k.brig")
    assert Path("k.brig").read_bytes() == gccbrig.assemble(api.compile(kernels).hsail)


def test_brig_says_what_it_needs(kernels, monkeypatch):
    monkeypatch.setattr(
        shutil,
        "which",
        lambda name, which=shutil.which, **where: (
            None if name == "HSAILasm" else which(name, **where)
        ),
    )
    assert "hsail-tools" in graal_py("compile", kernels, "--emit", "brig", status=1).stderr


def test_a_class_without_run_is_translated_whole(classes):
    result = graal_py("compile", classes / "Library.class")
    functions = parse_module(result.stdout).functions
    assert functions["fill"].is_kernel
    assert not functions["Library.square"].is_kernel
    assert "skipped Library.now(): cannot compile the native method" in result.stderr
    assert "skipped Library.main(java.lang.String[]): Kernels.java:" in result.stderr
    gccbrig.assemble(result.stdout)


def test_a_class_of_which_nothing_compiles_is_refused(classes):
    result = graal_py("compile", classes / "Hopeless.class", status=1)
    assert result.stdout == ""
    assert "native method" in result.stderr


def test_json_has_the_verdicts_and_the_code(classes):
    report = json.loads(graal_py("compile", classes / "Library.class", "--json").stdout)
    assert report["hsail"] == graal_py("compile", classes / "Library.class").stdout
    facts = {m["name"]: (m["is_kernel"], m["compiles"]) for m in report["methods"]}
    assert facts == {
        "square": (False, True),
        "fill": (True, True),
        "now": (False, False),
        "main": (False, False),
    }


def test_json_of_a_refused_method_has_its_line(kernels):
    result = graal_py("compile", kernels, "-m", "clock", "--json", status=1)
    (method,) = (report := json.loads(result.stdout))["methods"]
    with pytest.raises(api.CompileError) as refusal:
        api.compile(kernels, "clock")
    error = refusal.value
    assert report["hsail"] is None
    assert (method["error"]["reason"], method["error"]["hint"]) == (error.reason, error.hint)
    assert method["error"]["stack_trace"][0]["line"] == error.stack_trace[0].line


def test_json_surveys_a_jar(classes):
    with zipfile.ZipFile("lib.jar", "w") as jar:
        for name in ("Library.class", "Hopeless.class"):
            jar.write(classes / name, name)
    report = json.loads(graal_py("compile", "lib.jar", "--json", "-m", "now").stdout)
    verdicts = [(m["class_name"], m["compiles"]) for m in report["methods"]]
    assert verdicts == [("Hopeless", False), ("Library", False)]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-m clock", 1, "Kernels.java:48: cannot compile the native method"),
        ("-m absent", 1, "run(F[F[FI)V"),
        ("-m twice --emit ptx", 1, "there is none"),
        ("--jdk absent", 1, "is not the home of a JDK"),
        ("--disable absent", 2, "predication"),
        ("--substitute Kernels.twice", 2, "Class.method"),
        ("--max-registers 1", 2, "--max-registers"),
        ("--emit brig --json", 2, "binary"),
    ],
)
def test_a_failure_leaves_the_old_output_whole(kernels, words, status, message):
    Path("old").write_text("old")
    result = graal_py("compile", kernels, "-o", "old", *words.split(), status=status)
    assert message in result.stderr
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old", "old")]


def test_output_goes_through_a_link_and_keeps_the_files_mode(kernels):
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    assert graal_py("compile", kernels, "-o", "link").stdout == ""
    assert Path("real").read_text() == api.compile(kernels).hsail
    assert Path("real").stat().st_mode & 0o777 == 0o600


def test_an_input_is_not_overwritten(kernels):
    shutil.copy(kernels, "Kernels.class")
    os.link("Kernels.class", "alias")
    for output in ("Kernels.class", "alias"):
        assert "is an input" in graal_py("compile", "Kernels.class", "-o", output, status=2).stderr
    assert Path("Kernels.class").read_bytes() == kernels.read_bytes()


def test_an_output_that_cannot_be_written_is_named(kernels):
    result = graal_py("compile", kernels, "-o", "absent/k.hsail", status=1)
    assert "cannot write absent/k.hsail: No such file" in result.stderr


def test_compiling_imports_no_heavy_package(kernels):
    done = subprocess.run(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], "compile", kernels],
        env=environment(),
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "jawa" in imported
    assert not imported & {"numpy", "llvmlite", "networkx", "jpype", "pytest"}


def test_json_goes_on_past_a_corrupt_class(classes):
    Path("lib").mkdir()
    shutil.copy(classes / "Hopeless.class", "lib")
    Path("lib/Cut.class").touch()
    result = graal_py("compile", "lib", "--json")
    assert [method["name"] for method in json.loads(result.stdout)["methods"]] == ["now"]
    assert result.stderr.startswith("skipped a class: Cut.class in lib is not a valid class file")
