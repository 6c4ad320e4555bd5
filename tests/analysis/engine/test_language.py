import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unbend import UnbendError
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import BINARY, UNARY, Call, Constant, Dot, Name

COLUMNS = ("y", "a", "b", "c")


def terms(spec):
    return " ".join(["1"] * spec.intercept + [":".join(map(str, term)) for term in spec.terms])


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("y~a+b", "y ~ a + b"),
        ("y ~ I(a**2)", "y ~ I(a^2)"),
        ("y ~ I((a + b) * -c)", "y ~ I((a + b) * -c)"),
        ("y ~ I(((a)) − (b × c))", "y ~ I(a - b * c)"),
        ("y ~ I(a - (b - c))", "y ~ I(a - (b - c))"),
        ("y ~ I((-a)^2 + -a^2)", "y ~ I((-a)^2 - a^2)"),
        ("`y` ~ `a b` + `1` + größe", "y ~ `a b` + `1` + größe"),
        ("y ~ poly( a,3,raw = True )", "y ~ poly(a, 3, raw=TRUE)"),
        ("y ~ I(a == 'u' && !b)", 'y ~ I(a == "u" & !b)'),
        ("y ~ a using robust()", "y ~ a using robust"),
        ("1/y ~ a using ols(weights = 1 / a)", "1/y ~ a using ols(weights=1/a)"),
    ],
)
def test_a_model_prints_in_one_spelling(text, printed):
    assert str(Spec.parse(text)) == printed


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("a + a^2 + a * a + a:a", "1 a"),
        ("a * b", "1 a b a:b"),
        ("b:a + a", "1 a b:a"),
        ("(a + b + c)^2", "1 a b c a:b a:c b:c"),
        ("a * b * c - a:b:c - b", "1 a c a:b a:c b:c"),
        ("(a + b):c", "1 a:c b:c"),
        ("a/b", "1 a a:b"),
        (". - b", "1 a c"),
        ("a - 1", "a"),
        ("0 + a", "a"),
        ("a - 1 + 1", "1 a"),
        ("1", "1"),
    ],
)
def test_terms_expand_as_in_r(right, expected):
    assert terms(Spec.parse(f"y ~ {right}").resolve(COLUMNS)) == expected


@pytest.mark.parametrize(
    ("right", "gone", "left"),
    [("a + b", "b", "a"), ("a", "a", "1"), ("a + b - 1", "a", "b - 1"), ("a * b", "b:a", "a * b - a:b")],
)
def test_terms_can_be_removed(right, gone, left):
    assert str(Spec.parse(f"y ~ {right}").without(Spec.parse(f"y ~ {gone}").terms)) == f"y ~ {left}"


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("y = a", "y = a", "`~`"),
        ("y ~ a +", "", "a column or a number at the end"),
        ("y ~ log(a", "", "Add `)`"),
        ("y ~ a b", "b", "backticks"),
        ("y ~ a)", ")", "brackets"),
        ("y ~ `a", "`", "never closed"),
        ("y ~ a$b", "$", "no meaning"),
        ("y ~ I(1 < a < 3)", "<", "do not chain"),
        ("y ~ I(a and b)", "and", "`&`"),
        ("y ~ 2 * a", "2 * a", "`I(2 * a)`"),
        ("y ~ a + B", "B", "Did you mean `b`?"),
        ("y ~ I(1e999)", "1e999", "too large"),
    ],
)
def test_a_fault_is_pointed_at(text, place, advice):
    with pytest.raises(UnbendError) as caught:
        terms(Spec.parse(text).resolve(COLUMNS))
    assert text[slice(*caught.value.span)] == place
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("right", "limit"),
    [
        ("a + " * 20_000 + "a", "characters"),
        ("(" * 5_000 + "a", "levels deep"),
        ("-" * 5_000 + "a", "levels deep"),
        ("a * " * 5_000 + "a", "levels deep"),
        (".^9", "terms"),
        (". + " * 50 + ".", "times at most"),
        (" + ".join(["(" + "+".join(f"v{i}" for i in range(11)) + ")^11"] * 500), "terms"),
    ],
    ids=["length", "brackets", "signs", "products", "terms", "dots", "work"],
)
def test_limits(right, limit):
    with pytest.raises(UnbendError, match=limit):
        terms(Spec.parse(f"y ~ {right}").resolve([*COLUMNS, *(f"v{i}" for i in range(40))]))


def _calls(inner):
    keywords = st.lists(st.tuples(st.sampled_from(["df", "a b"]), inner), max_size=1).map(tuple)
    return st.one_of(
        st.builds(Call, st.sampled_from(sorted(BINARY)), st.tuples(inner, inner)),
        st.builds(Call, st.just("+"), st.tuples(inner, inner, inner)),
        st.builds(Call, st.sampled_from(sorted(UNARY)), st.tuples(inner)),
        st.builds(Call, st.sampled_from(["log", "I"]), st.lists(inner, max_size=2).map(tuple), keywords),
    )


WORDS = st.text("ab1.é `\\\"'\n", max_size=3) | st.sampled_from(["using", "TRUE", "and"])
LEAVES = st.builds(Name, WORDS) | st.builds(Constant, WORDS | st.floats(0, 1e300) | st.booleans()) | st.just(Dot())
TREES = st.recursive(LEAVES, _calls, max_leaves=10)


@given(TREES, TREES)
@settings(max_examples=200)
def test_any_tree_parses_back_from_its_text(left, right):
    assert parse_expression(str(left)) == left
    spec = Spec(left, right, Call("robust"))
    assert Spec.parse(str(spec)) == spec
