"""The Data tab: the grid, the columns, the relations, and reading a file again."""

import pandas as pd

from unbend import launch
from unbend.server import run

PRICES = 'dose,price,age\n1,"1,250",30\n2,"2,500",-99\n3,"3,125",41\n4,"4,750",\n5,"6,500",52\n6,"7,250",47\n'
FILE = {"name": "prices.csv", "mimeType": "text/csv", "buffer": PRICES.encode()}


def column(user, place):
    """0 is the rows' numbers."""
    return user.page.locator(f".grid tbody tr > :nth-child({place + 1})").all_inner_texts()


def pick(user, label, option):
    user.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    return user.settle()


def served(new_user, data, folder):
    listener = run.listen(0)
    run.serve(launch.build(data, folder=folder), listener, background=True)
    return new_user(run.url(listener))


def test_the_grid_pages_sorts_and_finds_a_row(user):
    user.open(data="auto", tab="data", out="2")
    assert user.text(".grid tr.out th") == "2"
    assert user.click("Put back row 2").state.out == ()
    assert column(user.click("Last rows"), 0)[-1] == "392"
    assert column(user.click("mpg").click("mpg"), 2)[:2] == ["46.6", "44.6"]
    assert user.type("Go to row", "7").text(".grid tr.found th") == "7"
    assert "from 1 to 392" in user.type("Go to row", "393").trouble


def test_a_wide_table_is_paged_across_and_a_dataframe_is_not_read_again(new_user, tmp_path):
    frame = pd.DataFrame({f"x{i}": [1.0, 3, 2, i] for i in range(100)})
    user = served(new_user, frame, tmp_path).open(tab="data", grid_page="nonsense", rows_page="99")
    assert column(user, 0) == ["1", "2", "3", "4"]
    assert user.choose("Go to column…", "x77").text(".grid th.found") == "x77"
    assert "did not come from a file" in user.click("How it was read").text(".view")


def test_an_ambiguous_column_is_settled_in_one_click(user):
    user.open(tab="data").upload(FILE).click("Leave out row 2")
    assert column(user, 2)[0] == "1250"
    assert column(user, 3)[3] == "gap"
    user.page.locator(".notice", has_text="price").get_by_role("button").last.click()
    assert column(user.settle(), 2)[0] == "1.250"
    assert user.page.locator(".notice", has_text="price").count() == 0
    assert user.state.out == (2,)


def test_guesses_are_overridden_and_the_model_follows(user):
    first = user.open(tab="data").upload(FILE).click("Leave out row 2").state
    user.click("How it was read").type("Marks for a gap", "-99, NA")
    assert (column(user, 3)[1], user.state.out, user.state["model"]) == ("gap", (2,), first["model"])
    assert "separator" in user.type("Separator, typed", "semicolon").trouble

    pick(user, "Column names", "no header")
    assert user.state.out == ()
    assert "column_" in user.state["model"]
    assert user.click("Undo my changes").state["data"] == first["data"]

    pick(user.click("Columns"), "Type of dose", "text")
    assert "6 levels" in user.text(".overview tbody tr")


def test_the_file_that_the_command_opened_is_read_again_through_the_state(new_user, tmp_path):
    (path := tmp_path / "prices.csv").write_text(PRICES)
    user = served(new_user, path, tmp_path / "store").open(tab="data", view="reading", out="1,6")
    user.type("Totals or notes, typed", "1")
    assert (user.state.json("read", {}), user.state.out, len(column(user, 0))) == ({"footer": 1}, (1,), 5)
    assert user.click("Undo my changes").state["read"] == ""


def test_relations_lead_to_a_model(user):
    assert "GPL" in user.open(data="cars", tab="data", view="reading").text(".guesses")
    user.open(data="trees", tab="data", view="relations", relations="pairs").click("Remove Height")
    assert user.page.locator(".correlation").all_inner_texts() == ["0.97"]
    assert user.choose("Add a column", "Height").page.locator(".correlation").count() == 3

    words = user.click("One by one").text(".relation")
    assert "R² 0.94" in words
    assert "Volume = −36.9435 + 5.06586 × Girth" in words
    assert user.click("Volume ~ Height").model == "Volume ~ Height"
