"""The Share dialog: a link to this view, who may open the uploads in it, and the project file."""

from contextlib import suppress

import segno
from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.words import listing
from unbend.components import widgets as w
from unbend.components.data.uploads import DELETING
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.server.address import is_local, page_address
from unbend.server.upload import Entry, same_upload, split

# A QR code can hold more, but is then too fine for a phone to read from a screen.
LONGEST_CODE = 1_200
_LOCAL = (
    "This address works only on this machine. To let a class in, start Unbend as below, "
    "with this machine's name on the network, and open it by that name."
)
_SERVE = "unbend serve --host 0.0.0.0 --allow-host NAME"


def dialog(scene: Scene) -> w.Children:
    address = page_address()
    link = f"{address}#{view_of(scene.state)}"
    copy = w.button("Copy link", kind="primary", data_local="copy", data_copy=link)
    sending = w.card(
        "A link to this view",
        w.note("It opens this table, model, pins and left-out rows. Others work on their own copy."),
        html.Div([html.Code(link, className="link"), copy], className="row"),
        *_access(scene),
        html.Div([w.note(_LOCAL), html.Code(_SERVE)], className="options") if is_local(address) else None,
    )
    keeping = w.card(
        "A project file",
        w.note("The data and this view in one file, to keep or to send. Upload it to open it."),
        html.Div(w.button("Save project file", data_download="project")),
    )
    return html.Div([sending, _code(link), keeping], className="share")


def view_of(state: State) -> State:
    """Without what is only on its way somewhere."""
    return state.changed(**dict.fromkeys(["dialog", DELETING]))


def uploads_in(state: State) -> dict[str, str]:
    """The keys that name an upload, with its id."""
    return {key: value for key, value in view_of(state).values.items() if split(value)}


def _access(scene: Scene) -> list[w.Children]:
    entries = []
    for id in dict.fromkeys(uploads_in(scene.state).values()):
        with suppress(UnbendError):
            entries.append(scene.workspace.store.entry(id, scene.owner))
    private = [entry for entry in entries if not entry.shared]
    shared = [entry for entry in entries if entry.shared and entry.mine]
    reread = [entry for entry in private if any(e.shared and same_upload(e.id, entry.id) for e in scene.uploads)]
    lent = [entry for entry in entries if not entry.mine]
    return [
        _status(private, "This link will not work for others until you share {}.", "share"),
        _status(shared, "Anyone with the link can see and save all the rows of {}.", "withdraw"),
        _status(reread, "A link that you shared earlier still opens {}, as it was read then.", "withdraw"),
        _status(lent, "The link works for as long as the owner shares {}."),
    ]


def _status(entries: list[Entry], sentence: str, action: str = "") -> html.Div | None:
    if not entries:
        return None
    words = sentence.format(listing([f"“{entry.name}”" for entry in entries]))
    label, kind = ("Share the data", "primary") if action == "share" else ("Stop sharing", "")
    button = w.button(label, action, value=",".join(entry.id for entry in entries), kind=kind) if action else None
    return html.Div([html.P(words), button], className="access" + " private" * (action == "share"))


def _code(link: str) -> html.Section:
    if len(link) > LONGEST_CODE:
        words = "This link is too long for a QR code. Copy it, or shorten it by removing pins or left-out rows."
        return w.card("A QR code", w.note(words), kind="qr")
    picture = segno.make_qr(link, error="L").svg_data_uri(light="#fff", omitsize=True)
    return w.card("A QR code", html.Img(src=picture, alt="The link as a QR code"), kind="qr")
