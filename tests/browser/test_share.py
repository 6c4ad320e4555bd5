"""Links, who may open an upload, and the project file."""

from unbend import launch
from unbend.scene.state import State
from unbend.server import run

DOSES = b"dose,yield\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.3\n6,11.7\n7,14.4\n"


def file(name):
    return {"name": name, "mimeType": "text/csv", "buffer": DOSES}


def link(user):
    return user.page.get_by_role("button", name="Copy link").get_attribute("data-copy")


def follow(user, address):
    return user.open(**State.parse(address.partition("#")[2]).values)


def with_two_uploads(user, **state):
    held_out = user.open(tab="data").upload(file("later.csv")).state["data"]
    return user.open(data=user.upload(file("doses.csv")).state["data"], test=held_out, **state)


def test_the_link_is_this_view_without_the_dialog(new_user):
    user = new_user(permissions=["clipboard-read"]).open(data="auto", model="log(mpg) ~ weight", colour="origin")
    address = user.page.url
    user.click("Share").click("Copy link")
    assert user.page.evaluate("navigator.clipboard.readText()") == address
    assert user.page.get_by_alt_text("QR code").evaluate("picture => picture.decode().then(() => true)")
    assert "only on this machine" in user.text("#dialog")

    user.open(data="ames", tab="data", out=",".join(map(str, range(1, 500))), dialog="share")
    assert "too long for a QR code" in user.text("#dialog")


def test_uploads_are_private_until_shared_and_again_once_withdrawn(user, new_user):
    address = link(with_two_uploads(user, dialog="share"))
    held_out, other = user.state["test"], new_user()
    assert "not available" in follow(other, address).trouble

    user.click("Share the data")
    assert (follow(other, address).trouble, other.model) == ("", "yield ~ dose")
    assert "as long as the owner shares" in other.click("Share").text("#dialog")
    assert "only its owner" in other.open(data=held_out, tab="data", view="reading").text(".view")

    user.click("Stop sharing")
    assert "not available" in follow(other, address).trouble
    assert "not available" in other.open(data=held_out).trouble


def test_a_new_reading_is_private_and_the_shared_one_is_not_forgotten(user):
    user.open(tab="data").upload(file("doses.csv")).click("Share").click("Share the data").click("Close")
    user.click("How it was read").type("Marks for a gap", "7").click("Share")
    assert "until you share" in user.text("#dialog")
    assert "shared earlier" in user.text("#dialog")
    user.click("Close").click("Your uploads").click("Stop sharing")
    assert "Private" in user.text(".upload")


def test_a_project_opens_on_another_installation(user, new_user, tmp_path):
    work = {"model": "log(yield) ~ log(dose)", "pins": ["yield ~ dose"], "out": "3"}
    saved = with_two_uploads(user, dialog="share", **work).download("Save project file")
    assert saved.suggested_filename == "doses.unbend"
    saved.save_as(path := tmp_path / saved.suggested_filename)

    listener = run.listen(0)
    run.serve(launch.build(folder=tmp_path / "store"), listener, background=True)
    other = new_user(run.url(listener)).open().upload(path)
    assert (other.model, other.state.pins, other.state.out) == (work["model"], work["pins"], (3,))
    assert (other.trouble, other.state["dialog"]) == ("", "")
    assert "later.csv" in other.open(data=other.state["test"], tab="data").text(".data h2")
