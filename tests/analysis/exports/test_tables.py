import csv
import io
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.exports import augmented_csv, coefficient_table, methods_paragraph, safe_csv


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_no_text_in_a_csv_reads_as_a_formula():
    frame = pd.DataFrame({"=1+1": ["=2", " @a", "-b", "'+c", "'tis", None], "n": [-1.5, 4.4e-11, 1 / 3, 0, 1, np.nan]})
    frame["mixed"] = pd.Series([-1, "=2", None, "a\nb", 2.5, 'say "x"'], dtype=object)
    frame["day"] = pd.to_datetime(["2024-03-01"] * 5 + [None])
    columns = list(zip(*cells(safe_csv(frame)), strict=True))
    assert columns[0] == ("'=1+1", "'=2", "' @a", "'-b", "''+c", "'tis", "")
    assert [float(each) for each in columns[1][1:4]] == [-1.5, 4.4e-11, 1 / 3]
    assert columns[2][1:] == ("-1", "'=2", "", "a\nb", "2.5", 'say "x"')
    assert columns[3][-2:] == ("2024-03-01", "")


def test_the_augmented_data_say_why_a_row_was_not_used():
    frame = pd.DataFrame({"y": [1, 2, 4, 7, 9, 20, 3, 5], "x": [1, 2, 3, None, 5, 6, 99, 4], "fitted": 0})
    fit = unbend.fit(frame, "log(y) ~ sqrt(x)", "y != 3", exclude=[2])
    found = pd.read_csv(io.BytesIO(augmented_csv(fit)))
    assert found["why not used"].fillna("").tolist() == ["", "left out", "", "gap in x", "", "", "filtered out", ""]
    used = found[found["why not used"].isna()]
    assert (found["fitted"] == 0).all()
    np.testing.assert_allclose(used["sqrt(x)"], np.sqrt(used["x"]))
    np.testing.assert_allclose(used["fitted (model)"] + used["residual"], np.log(used["y"]))
    np.testing.assert_allclose(used["fitted in original units"], fit.predict(used)["median"])


def test_every_model_exports(fits, case):
    fit = fits[case]
    for content in (augmented_csv(fit), coefficient_table(fit, "csv")):
        assert not [cell for row in cells(content) for cell in row if re.match(r"\s*[=+@]", cell)]
    assert len(cells(augmented_csv(fit))) == len(fit.selection.table.frame) + 1
    assert len(cells(coefficient_table(fit, "csv"))) == len(fit.coefficients) + 1
    ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(coefficient_table(fit, "word"))).read("word/document.xml"))
    assert not re.search(r"\b(nan|None)\b|–|\n", methods_paragraph(fit))


def test_latex_has_only_its_own_commands(hostile):
    text = coefficient_table(hostile, "latex").decode()
    own = "usepackage begin end centering caption toprule midrule bottomrule times char"
    assert {each for each in re.findall(r"\\([a-z]+)", text) if not each.startswith("text")} <= set(own.split())
    assert r"back\textbackslash{}" in text
    assert text.count(" \\\\\n") == len(hostile.coefficients) + 1


def test_word_opens_as_a_table(hostile, program, tmp_path):
    soffice = program("soffice")
    (tmp_path / "table.docx").write_bytes(coefficient_table(hostile, "word"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "html", "--outdir", tmp_path, tmp_path / "table.docx"]
    subprocess.run(command, capture_output=True, check=True)
    if not (tmp_path / "table.html").exists():
        pytest.skip("LibreOffice Writer is not installed")
    page = (tmp_path / "table.html").read_text()
    assert page.count("<tr") == len(hostile.coefficients) + 1
    assert "&lt;b&gt;x&lt;/b&gt;" in page


def test_the_methods_paragraph_accounts_for_every_row():
    fit = unbend.fit(unbend.example("auto"), "boxcox(mpg) ~ scale(weight) using ols(se=hc3)", "year > 70", [100])
    text = methods_paragraph(fit)
    assert "Of 392 observations, 29 did not meet the condition year > 70 and 1 was excluded" in text
    for part in ("leaving 362", "maximum-likelihood estimate", "HC3", "weight was standardised", "Breusch-Pagan"):
        assert part in text


def test_an_unknown_form_is_refused(fits):
    with pytest.raises(unbend.UnbendError, match="word, latex or csv"):
        coefficient_table(fits[0], "pdf")
