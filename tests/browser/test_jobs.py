"""The jobs that Unbend is for, from the first file to what the user leaves with."""

import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import unbend


def test_calibrate(user, program, tmp_path):
    """An engineer drops in a messy export, finds that log-log fits, and leaves with a formula and limits."""
    rng = np.random.default_rng(5)
    pressure = rng.uniform(0.5, 40, 200_000).round(3)
    flow = (12 * pressure**0.55 * rng.lognormal(0, 0.06, 200_000)).round(3)
    clean = pd.DataFrame({"Sample ID": np.arange(200_000), "Druck (bar)": pressure, "Flow (l/min)": flow})
    clean.loc[::5000, "Flow (l/min)"] = np.nan
    body = clean.to_csv(sep=";", decimal=",", na_rep="#N/A", index=False, lineterminator=";\r\n")
    (tmp_path / "export.csv").write_bytes(f"Prüfstand 4, Export\r\n\r\n{body}".encode("cp1252"))

    user.open().upload(tmp_path / "export.csv")
    assert user.model == "`Flow (l/min)` ~ `Druck (bar)`"
    assert "40 rows not used" in user.text("#notices")
    user.click("Suggest").page.locator("#dialog [data-action=model]").first.click()
    assert user.settle().model == "log(`Flow (l/min)`) ~ log(`Druck (bar)`)"
    assert "no clear bend" in user.text("#verdict")

    expected = unbend.fit(clean, user.model).predict({"Druck (bar)": [20.0]}).iloc[0]
    user.click("Predict", "#header").type("Druck (bar)", "20")
    shown = [float(each) for each in re.findall(r"\d+\.\d+", user.text("#tab"))]
    for key in ("median", "pred_low", "pred_high"):
        assert pytest.approx(expected[key], rel=1e-3) in shown

    book = openpyxl.load_workbook(
        user.click("Export").click("Spreadsheet").download("Download a workbook").path().open("rb")
    )
    book.active["A2"] = 20
    book.save(tmp_path / "formula.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "csv", "formula.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    cells = pd.read_csv(tmp_path / "formula.csv", encoding="latin-1", nrows=1).select_dtypes("number").iloc[0].tolist()
    for key in ("median", "mean", "pred_low", "pred_high"):
        assert pytest.approx(expected[key], rel=1e-5) in cells


def test_report(user, tmp_path):
    """A student with zeros compares a log, a Box-Cox and a gamma model, tries without three rows, and exports."""
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"plot": [f"P{i}" for i in range(90)], "rain": rng.uniform(10, 90, 90).round(1)})
    table["biomass"] = (np.exp(0.04 * table["rain"]) * rng.gamma(5, 0.2, 90)).round(2)
    table.loc[[3, 40], "biomass"] = 0
    table.loc[[10, 20, 30], "biomass"] *= 9
    table.to_excel(tmp_path / "plots.xlsx", index=False)

    user.open().upload(tmp_path / "plots.xlsx")
    assert "2 zeros" in user.click("log").trouble
    user.click("log1p(biomass)", "#trouble").click("Pin")
    user.click(re.compile(r"^boxcox\(biomass, shift"), "#response").click("Pin")
    assert "2 zeros" in user.choose("Method", "gamma(log)").trouble
    user.click("Dismiss").type("Row filter", "biomass > 0").choose("Method", "gamma(log)").click("Pin")

    def leaderboard_agrees():
        state = user.click("Compare (3)").state
        ranked = unbend.compare(table, state.pins, state["where"], exclude=state.out).to_dict()["models"]
        assert all(f"{row['aic_original']:,.1f}" in user.text("#tab") for row in ranked)
        return [row["aic_original"] for row in ranked]

    with_all = leaderboard_agrees()
    user.click("Explore")
    for row in (11, 21, 31):
        user.page.mouse.click(*user.point(row, "qq"))
    assert user.click("Leave out", "#selection").state.out == (11, 21, 31)
    assert "3 rows left out" in user.text("#notices")
    assert all(np.less(leaderboard_agrees(), with_all))

    fit = unbend.fit(table, "biomass ~ rain using gamma(log)", "biomass > 0", (11, 21, 31))
    user.click("Export")
    with zipfile.ZipFile(user.download("Coefficients as Word").path()) as document:
        assert "rain" in document.read("word/document.xml").decode()
    assert user.download("All four as PNG").path().read_bytes().startswith(b"\x89PNG")
    zipfile.ZipFile(user.download("Download with the data").path()).extractall(tmp_path)
    printed = subprocess.run([sys.executable, "analysis.py"], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert f"{fit.coefficients[1]['estimate']:.4f}" in printed.stdout
