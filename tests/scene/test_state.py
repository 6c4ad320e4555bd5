import pytest
from hypothesis import given
from hypothesis import strategies as st

from unbend import UnbendError
from unbend.scene.state import State

TEXT = st.text(st.characters(codec="utf-8"), min_size=1)


@given(st.dictionaries(TEXT.filter(lambda key: key != "v"), TEXT))
def test_a_state_comes_back_from_its_text(values):
    assert State.parse(f"#{State(values)}").values == values


def test_a_version_1_link_opens():
    state = State.parse(
        '#v=1&data=auto&model=log%28mpg%29%20~%20weight&where=year%20%3E%2072&out=4,9&pins=["mpg%20~%20weight"]'
    )
    assert (state["data"], state["model"], state["where"]) == ("auto", "log(mpg) ~ weight", "year > 72")
    assert (state.out, state.pins) == ((4, 9), ["mpg ~ weight"])


def test_a_link_from_a_newer_version_is_refused():
    with pytest.raises(UnbendError, match="newer version"):
        State.parse("v=2&data=auto")


def test_nonsense_gives_the_defaults():
    state = State.parse("out=a,-1,3&pins={}&from=nan&scale=up")
    assert (state.out, state.pins, state.number("from", -2), state.choice("scale", "ab")) == ((3,), [], -2, "a")
