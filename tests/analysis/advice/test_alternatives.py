import unbend


def test_house_prices_get_a_plain_log_log_and_nothing_that_misses_by_more():
    advice = unbend.suggest(unbend.example("ames"), "Sale_Price ~ Gr_Liv_Area + Year_Built")
    assert "log(Sale_Price) ~ log(Gr_Liv_Area) + Year_Built" in [each.model for each in advice.suggestions]
    assert all(each.fit.rmse_original < advice.given.rmse_original for each in advice.suggestions)
