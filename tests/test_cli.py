"""The `unbend` command, mostly in this process. Signals, pipes and servers need one of their own."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from urllib.request import Request, urlopen

import pandas as pd
import pytest

import unbend
from unbend import cli, launch
from unbend.server import run

LOG = "log(salary) ~ years"
COMMAND = [sys.executable, "-c", "import sys; from unbend.cli import main; sys.exit(main())"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and gunicorn")


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    """Gives the output, or the complaint if `code` is not 0."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run_it(*words, code=0):
        try:
            found = cli.main(words)
        except SystemExit as stop:
            found = stop.code
        out, err = capsys.readouterr()
        assert found == code, err
        return err if code else out

    return run_it


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_each_command_has_help(call, name):
    assert name in call("--help")
    assert call(name, "--help").startswith(f"usage: unbend {name} ")


def test_version(call):
    assert re.fullmatch(r"unbend \d\S+\n", call("--version"))


def test_fit_gives_the_numbers_of_the_api(call):
    found = json.loads(call("fit", "salary", LOG, "--where", "years > 2", "--exclude", "50,60", "--json"))
    expected = unbend.fit(unbend.example("salary"), LOG, "years > 2", [50, 60]).to_dict()
    assert found == json.loads(json.dumps(expected)) | {"notices": []}


def test_the_summary_has_the_verdict_findings_and_notices(call, tmp_path):
    rows = [f"{x},{x * x + x % 3},{2 * x}" for x in range(1, 30)]
    (tmp_path / "salary").write_text("\n".join(["x,y,twice", *rows, "30,n/a,60", "31,960 kg,62"]))
    text = call("fit", "salary", "y ~ x + twice")
    for part in (
        "▲ The residuals bend",
        "Std. error",
        "`twice` has no coefficient",
        "gaps in",
        "How the file was read",
    ):
        assert part in text


def test_the_reader_takes_overrides(call, tmp_path):
    (tmp_path / "t.txt").write_text("g\ty\n1\t1,5\n1\t2,5\n2\t4,5\n2\t5,5\n2\t-99\n")
    options = ("--separator", "tab", "--decimal", ",", "--type", "g=text", "--missing=-99", "--json")
    found = json.loads(call("fit", "t.txt", "y ~ g", *options))["coefficients"]
    assert {row["term"]: row["estimate"] for row in found} == pytest.approx({"(Intercept)": 2, "g2": 3})


@pytest.mark.parametrize(
    "words",
    [
        ("fit", "salary", "log(salry) ~ years"),
        ("fit", "salary", LOG, "--where", "years > 1 & salry > 0"),
        ("compare", "salary", LOG, "sqrt(salry) ~ years"),
    ],
)
def test_a_complaint_points_at_the_place(call, words):
    lines = call(*words, code=1).splitlines()
    place = next(place for place, line in enumerate(lines) if line.strip() == "^^^^^")
    assert lines[place - 1].index("salry") == lines[place].index("^")


@pytest.mark.parametrize(
    ("words", "code", "part"),
    [
        (("fit", "salry", LOG), 1, "the example `salary`?"),
        (("nothing.csv",), 1, "no file `nothing.csv`"),
        (("fti", "salary", LOG), 2, "Did you mean fit?"),
        (("fit", "salary", LOG, "--exclude", "a"), 2, "row numbers"),
        (("fit", "salary", LOG, "--exclude", "999"), 1, "no row 999"),
        (("predict", "salary", LOG), 2, "give one of"),
        (("predict", "salary", LOG, "--at", "year=1"), 1, "`years`"),
        (("predict", "salary", LOG, "--at", "years=old"), 1, "needs a number"),
        (("export", "salary", LOG, "fit.svg", "--colour", "sex"), 1, "Choose from"),
        (("serve", "--quota", "0"), 2, "above 0"),
        (("--lessons", "nowhere"), 2, "no folder"),
    ],
)
def test_refusals(call, words, code, part):
    assert part in call(*words, code=code)


def test_compare_step_and_suggest(call):
    assert "CV RMSE" in call("compare", "salary", "salary ~ years", LOG)
    assert json.loads(call("compare", "salary", "salary ~ years", LOG, "--holdout", "0.2", "--json"))["test_nobs"] == 20
    assert "mpg ~ wt + qsec + am" in call("step", "mtcars", "mpg ~ . - name")
    assert f"1. {LOG}" in call("suggest", "salary", "salary ~ years")


def test_predict(call, tmp_path):
    expected = unbend.fit(unbend.example("salary"), LOG).predict({"years": [5, 99]})
    (tmp_path / "new.csv").write_text("years\n5\n99\n")
    from_file = pd.read_csv(io.StringIO(call("predict", "salary", LOG, "--csv", "new.csv")))
    typed = pd.DataFrame(json.loads(call("predict", "salary", LOG, "--at", "years=5,99", "--json")))
    for found in (from_file, typed):
        pd.testing.assert_frame_equal(found.drop(columns="years"), expected)
    assert call("predict", "salary", LOG, "new.csv").count("extrapolated") == 1
    assert "`years` = 5." in call("predict", "salary", LOG, "--reverse", str(expected["median"][0]))
    assert "American" in call("predict", "auto", "mpg ~ weight + origin", "--at", "weight=3000")


def test_report_and_export_write_files(call, tmp_path):
    name = call("report", "cars", "sqrt(dist) ~ speed", "--against", "dist ~ speed").strip()
    assert "Comparison" in (tmp_path / name).read_text("utf-8")
    names = call("export", "cars", "dist ~ speed", "r.zip", "data.csv", "-o", "out").split()
    assert {tmp_path / name for name in names} == set((tmp_path / "out").iterdir())
    assert "own file" in call("report", names[1], "dist ~ speed", "-o", names[1], code=1)
    assert "cannot be written" in call("export", "cars", "dist ~ speed", "r.zip", "-o", name, code=1)


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", 'a"); quit("', "$x$"])
def test_names_stay_text(call, name):
    levels = ["plain", "\x1b[2Jwiped"] * 10
    pd.DataFrame({name: range(20), "y": [i + i % 3 for i in range(20)], "g": levels}).to_csv("t.csv", index=False)
    text = call("fit", "t.csv", f"y ~ `{name}` + g") + call("predict", "t.csv", f"y ~ `{name}` + g", f"--at={name}=3")
    assert text.count(name) > 3
    assert "\x1b" not in text


def test_an_example_opens_on_its_own_model(call, monkeypatch):
    asked = []
    monkeypatch.setattr(launch, "explore", lambda *args, **options: asked.append((*args, options)))
    call("fuel", "--no-browser", "--port", "9")
    assert asked == [(unbend.example("fuel"), "mpg ~ poly(speed, 2)", {"port": 9, "browser": False, "lessons": None})]


def test_serve_passes_its_options_on(call, monkeypatch):
    asked = {}
    monkeypatch.setattr(launch, "build", lambda *_, **options: asked.update(options))
    monkeypatch.setattr(run, "serve_class", lambda build, _, *limits: (build(), asked.update(limits=limits)))
    call(*["serve", "--port=0", "--quota=3", "--store=s", "--allow-host=a", "--allow-host=b", "--seconds=5"])
    assert asked == {"lessons": None, "hosts": ["a", "b"], "folder": "s", "quota": 3 * 2**20, "limits": (None, 5)}


def test_nothing_heavy_loads_before_the_dashboard_starts(tmp_path):
    (tmp_path / "t.csv").touch()
    check = "launch.explore = lambda *a, **k: print(sorted({'numpy', 'pandas', 'dash'} & set(sys.modules)))"
    code = f"import sys; from unbend import cli, launch; {check}; cli.main(['t.csv'])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "[]\n"


def test_ctrl_c_is_quiet(call, monkeypatch):
    monkeypatch.setattr(launch, "explore", lambda *_, **__: signal.default_int_handler(signal.SIGINT, None))
    assert call(code=130) == ""


@on_posix
def test_a_closed_pipe_is_quiet(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "fit", "salary", LOG], stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@on_posix
def test_serve_answers_until_it_is_stopped(tmp_path):
    words = ["serve", "cars", "--port=0", "--workers=1", "--store=store", "--allow-host=class.example"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, text=True, **pipes) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            with urlopen(Request(url, headers={"Host": "class.example"}), timeout=30) as answer:
                assert b"Unbend" in answer.read()
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate()[1]
    assert server.returncode == 0
    assert (tmp_path / "store" / "keys").is_dir()
