"""Getting a table in, and getting rid of it."""

import pytest

DOSES = "dose,yield\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.3\n"


def file(text=DOSES, name="doses.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def listed(user):
    return user.page.locator(".upload b").all_inner_texts()


def test_a_chosen_file_opens_and_survives_a_reload(user):
    user.open().upload(file())
    assert user.model == "yield ~ dose"
    state = user.state
    user.page.reload()
    user.page.wait_for_selector("#header h1")
    assert (user.settle().state, user.model, user.trouble) == (state, "yield ~ dose", "")


@pytest.mark.parametrize(
    ("script", "name"),
    [
        (
            """data.items.add(new File([text], "dropped.csv"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true }));""",
            "dropped.csv",
        ),
        (
            """data.setData("text/plain", text.replaceAll(",", "\\t"));
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData: data, bubbles: true }));""",
            "Pasted cells.txt",
        ),
    ],
    ids=["drop", "paste"],
)
def test_a_table_can_be_dropped_or_pasted(user, script, name):
    user.open(tab="data")
    user.page.evaluate(f"text => {{ const data = new DataTransfer(); {script} }}", DOSES)
    user.page.get_by_role("heading", name=name).wait_for()
    assert "5 rows, 2 columns" in user.text(".data h2")
    assert user.settle().state["model"] == "yield ~ dose"


def test_a_failed_upload_leaves_the_work(user):
    state = user.open(data="auto", model="log(mpg) ~ weight", out="3").state
    user.upload(file("", "empty.csv"))
    assert "empty" in user.trouble
    assert (user.state, user.model) == (state, "log(mpg) ~ weight")


def test_a_file_can_be_sent_twice_and_each_copy_deleted(user):
    first = user.open(tab="data").upload(file()).state["data"]
    assert user.upload(file()).state["data"] != first
    user.click("Your uploads").click("Delete").click("Keep it")
    assert listed(user) == ["doses.csv"] * 2

    assert user.click("Open").state["data"] == first
    user.click("Your uploads").click("Delete").click("Delete for good")
    assert (listed(user), user.state["data"]) == (["doses.csv"], first)

    user.click("Delete").click("Delete for good")
    assert (listed(user), user.state["data"], user.trouble) == ([], "salary", "")
    assert "not available" in user.open(data=first).trouble


def test_a_table_that_no_model_suits_opens_on_the_data_tab_as_text(user):
    user.open().upload(file("<b>name</b>\n<img src=x>\nbeech\ncedar\n", "<i>trees.csv"))
    assert user.state["tab"] == "data"
    assert "<img src=x>" in user.text(".grid")
    for view in ("Columns", "Relations", "How it was read", "Your uploads"):
        assert user.click(view).trouble == ""
    assert listed(user) == ["<i>trees.csv"]
