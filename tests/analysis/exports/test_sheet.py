import io
import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import unbend
from unbend.analysis.exports import spreadsheet_formula, workbook
from unbend.analysis.exports.sheet import EPOCH, LONGEST
from unbend.analysis.prediction import predict

ROWS = np.arange(10)
RESULTS = 12
LARGE = {
    model: unbend.fit(unbend.example("ames"), model)
    for model in (
        "boxcox(Sale_Price) ~ poly(Year_Built, 8, raw=TRUE)",
        "sqrt(Sale_Price) ~ ns(Lot_Area, df=6) + poly(Latitude, 10)",
        "log(Sale_Price) ~ Longitude * Latitude",
    )
}


def typed(fit, entry, row):
    value = fit.rows[entry.name][row]
    return None if pd.isna(value) else value + EPOCH if entry.is_date else value


@pytest.fixture(scope="module")
def calculated(fits, program, tmp_path_factory):
    """What LibreOffice makes of each formula, by case and key, and of a few more that are named."""
    folder = tmp_path_factory.mktemp("sheet")
    jobs = {}
    for case, fit in [*enumerate(fits), *LARGE.items()]:
        found = spreadsheet_formula(fit)
        jobs[case] = found, [[typed(fit, entry, row) for entry in found.inputs] for row in ROWS]
    jobs["bad inputs"] = jobs[1][0], [[3.0, "c"], [3.0, "A"], [None, "a"]]
    places, line = {}, 0
    with xlsxwriter.Workbook(folder / "all.xlsx", {"strings_to_formulas": False}) as book:
        page = book.add_worksheet()
        for case, (found, rows) in jobs.items():
            places[case] = slice(line, line + len(rows))
            for values in rows:
                page.write_row(line, 0, values)
                for place, formula in enumerate(found.formulas, RESULTS):
                    filled_down = re.sub(r"(?<![\w.])([A-Z])2\b", rf"\g<1>{line + 1}", formula.text)
                    page.write_formula(line, place, filled_down, None, "")
                line += 1
        page.write_row(line, 0, [0] * (RESULTS + 4))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "csv", "--outdir", folder]
    subprocess.run([*command, folder / "all.xlsx"], check=True, capture_output=True)
    cells = pd.read_csv(folder / "all.csv", header=None, encoding="latin-1", skip_blank_lines=False)
    cells = cells.apply(pd.to_numeric, errors="coerce")
    return {
        case: {each.key: cells[place].iloc[places[case]] for place, each in enumerate(found.formulas, RESULTS)}
        for case, (found, _) in jobs.items()
    }


def check(fit, found, close):
    expected = predict(fit.solution, fit.rows.take(ROWS)).replace([np.inf, -np.inf], np.nan)
    assert "mean" in found
    assert len(found) == 4 or spreadsheet_formula(fit).notes
    for key, values in found.items():
        np.testing.assert_allclose(values, expected[key], rtol=close if key == "mean" else 1e-8, err_msg=key)


def test_the_formulas_predict_as_the_fit_does(calculated, fits, case):
    check(fits[case], calculated[case], 1e-3 if spreadsheet_formula(fits[case]).notes else 1e-6)


@pytest.mark.parametrize("model", LARGE)
def test_they_hold_for_long_tables_and_far_from_zero(calculated, model):
    check(LARGE[model], calculated[model], 1e-4)


def test_a_bad_input_gives_no_number(calculated):
    assert all(values.isna().all() for values in calculated["bad inputs"].values())


def test_a_formula_that_is_too_long_is_left_out_with_a_note():
    found = spreadsheet_formula(unbend.fit(unbend.example("ames"), "log(Sale_Price) ~ Neighborhood + Gr_Liv_Area"))
    assert [each.key for each in found.formulas] == ["median", "mean"]
    assert all(len(each.text) <= LONGEST for each in found.formulas)
    assert "8,192" in found.notes[0]


def test_a_workbook_keeps_names_as_text(hostile):
    book = openpyxl.load_workbook(io.BytesIO(workbook(hostile)))
    found = spreadsheet_formula(hostile)
    formulas = [cell.value for page in book for row in page for cell in row if cell.data_type == "f"]
    assert formulas == [each.text for each in found.formulas]
    assert [cell.value for cell in book["Predict"][1]][: len(found.inputs)] == list(hostile.predictors)
    assert "=1+1" in [cell.value for row in book["About"] for cell in row]


def test_every_model_has_a_workbook(fits, case):
    assert workbook(fits[case]).startswith(b"PK")
