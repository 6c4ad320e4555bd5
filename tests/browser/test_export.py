"""The Export dialog, as a user meets it."""

import zipfile

import pandas as pd

from unbend.components.paper.files import FILES

LOG = "log(salary) ~ years"


def test_the_dialog_offers_every_file_and_copies_each_text(new_user):
    user = new_user(permissions=["clipboard-read"]).open(data="salary", model=LOG).click("Export")
    offered = set()
    for tab, shown in {"R": "pre", "Spreadsheet": ".formula code", "Methods": "blockquote", "Python": "pre"}.items():
        user.click(tab, "#dialog")
        user.page.locator("#dialog [data-copy]").first.click()
        assert user.page.evaluate("navigator.clipboard.readText()").strip() == user.text(f"#dialog {shown}").strip()
        offered |= {each.get_attribute("data-arg") for each in user.page.locator("#dialog [data-download]").all()}
    assert offered == set(FILES)
    with zipfile.ZipFile(user.download("Download with the data").path()) as bundle:
        assert bundle.read("analysis.py").decode().strip() == user.text("#dialog pre").strip()


def test_downloads_follow_the_page(user):
    user.open(data="salary", model=LOG, out="7", pins=["salary ~ years"], dialog="export")
    report = user.download("Download the report")
    assert report.suggested_filename.endswith("-report.html")
    assert "CV RMSE" in report.path().read_text("utf-8")
    assert pd.read_csv(user.download("Data as CSV").path())["why not used"][6] == "left out"


def test_names_stay_text_and_fit_a_phone(new_user, tmp_path):
    path = tmp_path / "=1+1.csv"
    pd.DataFrame({"<b>x</b>": [i % 7 for i in range(20)], "$y$": [i % 7 + i % 3 for i in range(20)]}).to_csv(path)
    user = new_user(viewport={"width": 390, "height": 800}).open().upload(path).type("Model", "`$y$` ~ `<b>x</b>`")
    user.click("Export").click("Spreadsheet")
    assert "A2 <b>x</b>" in user.text("#dialog .inputs")
    assert user.page.locator("#dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    figure = user.download("Fit as SVG")
    assert figure.suggested_filename.startswith("1-1-")
    assert ">$y$<" in figure.path().read_text("utf-8")
