import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import unbend
from unbend.analysis.exports import script_bundle
from unbend.analysis.methods import METHODS
from unbend.analysis.prediction import predict
from unbend.analysis.steps import STEPS

RUN_R = """
for (folder in commandArgs(TRUE)) {
  found <- tryCatch({
    run <- new.env()
    setwd(folder)
    sys.source("analysis.R", run)
    list(rows = as.integer(rownames(run$data)), coefficients = as.numeric(coef(run$model)),
         predictions = lapply(run$predictions, as.numeric))
  }, error = function(problem) list(error = conditionMessage(problem)))
  jsonlite::write_json(found, "result.json", digits = NA, na = "null")
}
"""
RUN_PYTHON = """
import json, os, runpy, sys, traceback
for folder in sys.argv[1:]:
    os.chdir(folder)
    try:
        run = runpy.run_path("analysis.py")
        found = {"rows": list(run["rows"].index), "coefficients": list(run["coefficients"])}
        found["predictions"] = run["predictions"].to_dict("list")
    except Exception:
        found = {"error": traceback.format_exc(-2)}
    with open("result.json", "w") as out:
        json.dump(found, out)
assert "unbend" not in sys.modules
"""


@pytest.fixture(scope="module", params=["python", "r"])
def results(request, fits, program, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    interpreter, driver = (program("Rscript"), RUN_R) if request.param == "r" else (sys.executable, RUN_PYTHON)
    folders = [root / str(place) for place in range(len(fits))]
    for fit, folder in zip(fits, folders, strict=True):
        zipfile.ZipFile(io.BytesIO(script_bundle(fit, request.param))).extractall(folder)
    (root / "driver").write_text(driver)
    subprocess.run([interpreter, root / "driver", *folders], check=True, capture_output=True)
    return [json.loads((folder / "result.json").read_text()) for folder in folders]


def test_a_script_repeats_the_fit(results, fits, case):
    fit, found = fits[case], results[case]
    assert "error" not in found, found["error"]
    assert found["rows"] == fit.rows.numbers.tolist()
    close = {"rtol": 1e-7 if fit.spec.method_name == "ols" else 2e-4, "atol": 1e-8}
    ours, theirs = fit.solution.estimates, np.array(found["coefficients"], float)
    # glmnet also lists an absent intercept, and the column that pads a single predictor.
    ours, theirs = (each[np.nan_to_num(each) != 0] for each in (ours, theirs))
    np.testing.assert_allclose(theirs, ours, **close)
    expected = predict(fit.solution, fit.rows.take(np.arange(6)))
    assert "mean" in found["predictions"]
    for name, values in found["predictions"].items():
        theirs, ours = (np.nan_to_num(np.array(each, float), posinf=0) for each in (values, expected[name]))
        np.testing.assert_allclose(theirs, ours, err_msg=name, **close)


def test_the_cases_cover_every_step_and_method(fits):
    assert {fit.spec.method_name for fit in fits} == set(METHODS)
    text = " ".join(str(fit.spec) for fit in fits)
    assert [name for name in STEPS if f"{name}(" not in text] == []


def test_an_unknown_language_is_refused(fits):
    with pytest.raises(unbend.UnbendError, match="Choose python or r"):
        script_bundle(fits[0], "sas")
