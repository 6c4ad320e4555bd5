"""Every step opens, and says what is true. A number in a lesson's text fails until a claim here accounts for it."""

import re

import numpy as np
import pytest

from unbend.analysis.comparing.stepwise import step as stepwise
from unbend.analysis.comparing.sweep import sweep
from unbend.analysis.views.normal_equations import normal_equations
from unbend.callbacks.dispatch import answer
from unbend.components.compare.lineup import lineup
from unbend.scene import lessons
from unbend.scene.scene import Scene
from unbend.scene.simulated import truth_of
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.store import Store

NUMBER = re.compile(r"−?\d+(?:,\d{3})*(?:\.\d+)?%?")
BUILT_IN = lessons.built_in()
CLAIMS = {}


def numbers_in(*texts):
    """Model text, in backticks, makes no claim."""
    return NUMBER.findall(re.sub(r"`[^`]*`", "", " ".join(texts)))


def written_like(quoted, value):
    decimals = len(quoted.rstrip("%").partition(".")[2])
    return f"{value:,.{decimals}{'%' if '%' in quoted else 'f'}}".replace("-", "−")


class View:
    """A step, and the fit that it shows."""

    def __init__(self, scene, step):
        self.scene, self.fit = scene, scene.fit
        self.unchecked = numbers_in(step.title, step.text, step.question, step.answer)
        self.b = [row["estimate"] for row in self.fit.coefficients]
        self.p = [row["p_value"] for row in self.fit.coefficients]
        self.r2, self.rmse, self.aic, self.auc, self.rows = (
            self.fit.summary[key] for key in ("r_squared", "rmse_original", "aic_original", "auc", "nobs")
        )
        self.fails = {check.title for check in self.fit.checks if check.state == "bad"}
        self.shape, self.spread, self.normality, self.influence = (check.short for check in self.fit.checks)

    def quotes(self, *values):
        """All the numbers of the step's text, in order, each to the digits that the text gives."""
        quoted, self.unchecked = self.unchecked, []
        assert len(quoted) == len(values), quoted
        assert quoted == list(map(written_like, quoted, values))

    def but(self, **changes):
        return View(self.scene.at(self.scene.state.changed(**changes)), lessons.Step(State(), ""))

    def at(self, kind="median", **values):
        return self.fit.predict({name: [value] for name, value in values.items()})[kind].iloc[0]

    def degrees(self):
        found = sweep(self.scene.table, self.scene.spec, degree=int(self.scene.state["degrees"]))
        return found.degree, dict(enumerate(found.to_dict()["degrees"], 1))

    @property
    def entries(self):
        return [each.entry for each in lineup(self.scene).contenders]

    @property
    def peak(self):
        return self.scene.twin.peak


def claims(key):
    return lambda function: CLAIMS.setdefault(key, function)


@claims("01-funnel")
def funnel(line, log, slope, both):
    line.quotes(line.b[1])
    log.quotes(log.scene.dial.value, line.scene.dial.value)
    slope.quotes(slope.b[1], slope.b[1], np.exp(slope.b[1]), np.expm1(slope.b[1]))
    both.quotes(*(entry.cv.rmse for entry in both.entries), line.aic - log.aic)
    assert line.spread == "grows" and not log.fails
    assert all(entry.tied for entry in both.entries)


@claims("02-box-cox")
def box_cox(savings, log, gala, root):
    savings.quotes(savings.peak.estimate, *savings.peak.interval, savings.scene.dial.value)
    assert savings.peak.holds(1) and not savings.fails
    assert not log.peak.holds(0) and log.normality == "skewed left"
    gala.quotes(gala.rows, gala.peak.estimate, *gala.peak.interval, 1, 0)
    assert [gala.peak.holds(power) for power in (1, 0, 1 / 2, 1 / 3)] == [False, False, True, True]
    row = root.fit.solution.cooks.argmax() + 1
    without = root.but(out=row).peak
    root.quotes(row, without.estimate)
    assert root.fails == {"Influence"} and root.scene.table.frame.Island[row - 1] == "Isabela" and without.holds(1 / 3)


@claims("03-three-curves")
def three_curves(log, logs, ranked, crossed, unbent):
    log.quotes(-np.expm1(log.b[1]))
    logs.quotes(logs.b[1], 0.01, 1 - 1.01 ** logs.b[1], 2 ** logs.b[1])
    assert log.fails == logs.fails == {"Shape"} and logs.r2 > log.r2
    *_, log_log, quadratic = ranked.entries
    ranked.quotes(quadratic.cv.rmse, log_log.cv.rmse, quadratic.aic - log_log.aic)
    square = ranked.but(model=quadratic.model)
    assert quadratic.tied and log_log.tied and square.spread == "grows"
    assert square.at(horsepower=230) > square.at(horsepower=200)
    crossed.quotes(-crossed.b[1], -crossed.b[1] - crossed.b[-1])
    assert crossed.scene.table.frame.query("origin != 'American'").horsepower.max() < 135

    def p_value(view):
        additive = view.scene.state["model"].replace("*", "+")
        return lineup(view.but(pins=[additive]).scene).comparison.tests[0].p_value

    unbent.quotes(p_value(unbent))
    assert p_value(crossed) < 0.0001


@claims("04-degree")
def degree(arch, quadratic, wave, quartic):
    assert "Shape" in arch.fails and not quadratic.fails and "Shape" in wave.fails and not quartic.fails
    best, rows = quadratic.degrees()
    quadratic.quotes(rows[2]["statistic"], rows[3]["p_value"], best)
    assert rows[2]["cv_rmse"] == min(row["cv_rmse"] for row in rows.values())
    wave.quotes(wave.r2)
    assert "Shape" in wave.but(model="mpg ~ poly(speed, 3)").fails
    best, rows = quartic.degrees()
    quartic.quotes(rows[3]["p_value"], rows[3]["cv_rmse"], rows[4]["cv_rmse"])
    assert best == 4


@claims("05-perfect-fit")
def perfect_fit(modest, perfect, beyond, unseen):
    y = modest.fit.y
    modest.quotes(modest.rows, modest.r2)
    perfect.quotes(len(perfect.b) - 1, len(perfect.b), perfect.r2, perfect.at(x=0.5), y[0], y[1])
    x = float(beyond.scene.state.json("at", {})["x"])
    beyond.quotes(y[-1], x, beyond.at(x=x), modest.at(x=x))
    assert perfect.fit.solution.perfect and np.isnan(beyond.at("pred_low", x=x))
    best, rows = unseen.degrees()
    unseen.quotes(rows[best]["cv_rmse"], best, rows[max(rows)]["cv_rmse"], max(rows))


@claims("06-matrix")
def matrix(ignored, squared, raw, orthogonal):
    def products(view):
        return normal_equations(view.fit.solution.problem, 3).products

    assert len(ignored.b) == 2 and "Shape" in ignored.fails
    squared.quotes(products(squared)[0, 0])
    raw.quotes(raw.b[1], ignored.b[1])
    orthogonal.quotes(raw.r2, orthogonal.b[1])
    assert raw.b == pytest.approx(squared.b) and orthogonal.r2 == pytest.approx(raw.r2)
    assert np.count_nonzero(products(orthogonal)) == 3
    assert orthogonal.but(model="sales ~ poly(advertising, 3)").b[1] == pytest.approx(orthogonal.b[1])


@claims("07-rescaling")
def rescaling(pounds, kilograms, scaled, logs):
    pounds.quotes(-pounds.b[1], -pounds.b[2], pounds.r2, pounds.rmse)
    kilograms.quotes(kilograms.b[1], pounds.fit.coefficients[1]["statistic"])
    scaled.quotes(scaled.b[1], scaled.b[2], scaled.b[0])
    logs.quotes(logs.r2)
    for same in (kilograms, scaled):
        assert same.fit.fitted_original == pytest.approx(pounds.fit.fitted_original)
        assert same.p[1:] == pytest.approx(pounds.p[1:])
    assert "Shape" in scaled.fails and "Shape" not in logs.fails


@claims("08-milk")
def milk(line, log, link, wood, noisy):
    first, last = line.fit.rows["week"][[0, -1]]
    line.quotes(first, line.r2, line.at(week=last), last)
    log.quotes(-np.expm1(log.b[1]), last, log.at(week=last))
    link.quotes(-np.expm1(link.b[1]), link.rmse, log.rmse)
    wood.quotes(wood.b[1] / wood.b[2])
    assert "Shape" in log.fails and "Shape" not in wood.fails and wood.spread == "grows"
    assert not wood.but(model="log(fat) ~ log(week) + week").fails
    x = float(noisy.scene.state.json("at", {})["x"])
    median, mean = noisy.at(x=x), noisy.at("mean", x=x)
    noisy.quotes(log.at("mean", week=last) / log.at(week=last) - 1, median, mean, 1 - median / mean)


@claims("09-r-squared")
def r_squared(sound, quartet, high, low):
    sound.quotes(sound.r2, *sound.b)
    quartet.quotes(sound.r2)
    curve, outlier, lever = others = [sound.but(where=f'set == "{name}"') for name in ("II", "III", "IV")]
    for other in others:
        assert [other.r2, *other.b] == pytest.approx([sound.r2, *sound.b], abs=0.003)
    assert "Shape" in curve.fails and "Influence" in outlier.fails and lever.influence == "fitted exactly"
    high.quotes(high.r2, high.fit.fitted_original[0])
    low.quotes(low.r2)
    assert "Shape" in high.fails and not (sound.fails or quartet.fails or low.fails)
    assert (truth_of(low.scene.state).form, truth_of(low.scene.state).lambda_) == ("line", 1)


@claims("10-too-many")
def too_many(full, overlap, steps, lasso):
    full.quotes(len(full.b) - 1, full.rows, full.r2, min(full.p))
    assert full.fit.coefficients[np.argmin(full.p)]["term"] == "wt"
    vif = next(row["gvif"] for row in overlap.fit.vif if row["term"] == "disp")
    overlap.quotes(vif, vif**0.5)
    chosen = stepwise(steps.scene.table, steps.scene.spec)
    steps.quotes(len(chosen.predictors), steps.aic, chosen.aic_original)
    assert chosen.predictors == ("wt", "qsec", "am") and all(row["p_value"] < 0.05 for row in chosen.coefficients[1:])
    kept = [row["term"] for row in lasso.fit.coefficients[1:] if row["estimate"]]
    lasso.quotes(len(kept))
    assert kept == ["cyl", "hp", "wt"]
    assert all(entry.tied for entry in lasso.but(pins=[str(chosen.spec)]).entries)


@claims("11-house-prices")
def house_prices(plain, logs, pooled, splines, judged):
    plain.quotes(plain.rows, plain.rmse)
    logs.quotes(0.1, 1.1 ** logs.b[1] - 1, logs.rmse)
    assert len(plain.fails) == 4 and plain.spread == "grows"
    assert logs.spread != "grows" and logs.normality == "skewed left"
    shares = pooled.scene.table.frame.Neighborhood.value_counts(normalize=True)
    pooled.quotes(0.01, (shares < 0.01).sum(), len(shares), pooled.rmse)
    splines.quotes(pooled.r2, splines.r2)
    errors = [entry.test.rmse for entry in judged.entries]
    judged.quotes(len(lineup(judged.scene).comparison.test_rows), errors[0], errors[2], errors[3])
    assert errors == sorted(errors, reverse=True)


@claims("12-cells")
def cells(skewed, powered, turned, first):
    skewed.quotes(skewed.auc, 0.5, 1)
    assert skewed.scene.table.frame[["area", "perimeter"]].skew().min() > 1 and "Influence" in skewed.fails
    correlation = np.corrcoef(powered.fit.solution.problem.design.matrix(powered.fit.rows)[:, 1:].T)[0, 1]
    powered.quotes(*(row["lambda"] for row in powered.fit.steps), powered.auc, skewed.aic - powered.aic, correlation)
    pca = turned.fit.steps[-1]
    turned.quotes(pca["variance_explained"][0], turned.auc)
    assert np.sign(pca["loadings"]).tolist() == [[1, 1], [1, -1]]
    first.quotes(first.auc)
    assert first.fit.fitted_original.max() < 0.5


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return Scene(State(), Workspace(Store(folder=tmp_path_factory.mktemp("store"))), "")


def act(blank, action, arg="", value="", **state):
    event = {"id": "", "action": action, "arg": arg, "value": value, "have": {}, "state": str(State().changed(**state))}
    return answer(blank, event)


def test_all_twelve_load():
    assert [(lesson.key, lesson.fault) for lesson in BUILT_IN] == [(key, "") for key in CLAIMS]
    assert len(BUILT_IN) == 12


@pytest.mark.parametrize("lesson", BUILT_IN, ids=lambda lesson: lesson.key)
def test_every_step_opens(blank, lesson):
    for place, step in enumerate(lesson.steps, 1):
        reply = act(blank, "open_step", lesson.key, str(place))
        assert "failed" not in reply, reply["regions"]["message"]
        assert State.parse(reply["state"]) == step.state
        assert step.title in reply["regions"]["lesson"][1]
        assert any(
            f'"children":"{step.show}' in text for name, (_, text) in reply["regions"].items() if name != "lesson"
        )
        # A tab that does not suit the model would silently give way to the first.
        assert not step.state["details"] or f"cards on-{step.state['details']}" in reply["regions"]["details"][1]


@pytest.mark.parametrize("lesson", BUILT_IN, ids=lambda lesson: lesson.key)
def test_what_it_says_is_true(blank, lesson):
    views = [View(blank.at(step.state), step) for step in lesson.steps]
    CLAIMS[lesson.key](*views)
    assert numbers_in(lesson.title, lesson.summary) + [number for view in views for number in view.unchecked] == []


def test_a_step_forgets_the_last_view_but_not_the_projector(blank):
    reply = act(blank, "open_step", "01-funnel", "99", data="auto", out="3", answer=1, projector=1)
    assert State.parse(reply["state"]) == BUILT_IN[0].steps[-1].state.changed(projector=1)


def test_a_link_to_a_lesson_that_is_gone_opens_without_it(blank):
    assert act(blank, "open", lesson="own:gone", step="x")["regions"]["lesson"][1] == "null"
    assert act(blank, "open_step", "own:gone", "1")["failed"]


SOUND = 'format = 1\ntitle = "Sound"\n[[step]]\ntext = "Look."\nstate.data = "cars"\n'


@pytest.fixture
def classroom(tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    (folder / "sound.toml").write_text(SOUND)
    for path in (folder / "doses.csv", folder / "marks.csv", tmp_path / "outside.csv"):
        path.write_text("dose,effect\n1,2\n2,3\n3,5\n4,9\n5,16\n")
    return Scene(State(), Workspace(Store(folder=tmp_path / "store"), lessons=folder), "")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Look."', "Look.", "line 4"),
        ("format = 1", "format = 2", "Upgrade Unbend"),
        ("format = 1", "", "has no"),
        ("text =", "txet =", "Did you mean"),
        ("state.data", "data", "state.data"),
        ('"Look."', "3", "text in quotes"),
        ("[[step]]", "[step]", "[[step]] tables"),
        ('"Look."', '"Look."\nanswer = "Yes."', "question"),
        ('state.data = "cars"', "", "Step 1 has no table"),
        ('"cars"', '"gone.csv"', "neither an example nor a file"),
        ('"cars"', '"../outside.csv"', "neither an example nor a file"),
        ('"cars"', '"cars"\nstate.model = "dist ~ sped"', "sped"),
        ('"cars"', '"cars"\nstate.at.day = 2024-03-31', "dates in quotes"),
        ("Look.", "Voilà.", "UTF-8"),
    ],
)
def test_a_broken_file_is_named_and_hides_no_other(classroom, old, new, cause):
    (classroom.workspace.lessons / "broken.toml").write_text(SOUND.replace(old, new), "latin-1")
    tab = act(classroom, "open", tab="lessons")["regions"]["tab"][1]
    assert "broken.toml" in tab and cause in tab and "own:broken" not in tab
    assert tab.index("own:sound") < tab.index("01-funnel")


def test_only_a_table_that_a_lesson_names_is_served(classroom):
    assert act(classroom, "open", data="own:doses.csv")["failed"]
    (classroom.workspace.lessons / "sound.toml").write_text(SOUND.replace("cars", "doses.csv"))
    assert act(classroom, "open_step", "own:sound", "1")["title"] == "doses"
    for key in ("own:marks.csv", "own:../outside.csv"):
        assert act(classroom, "open", data=key)["failed"]


def test_the_manuals_example_opens(classroom):
    manual = (lessons.BUILT_IN.parent / "docs" / "teaching.md").read_text("utf-8")
    (classroom.workspace.lessons / "manual.toml").write_text(manual.split("```toml")[1].split("```")[0])
    assert not any("failed" in act(classroom, "open_step", "own:manual", place) for place in "12")
