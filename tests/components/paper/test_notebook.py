import unbend


def test_results_display_in_a_notebook():
    cars = unbend.example("cars")
    assert "<img" in unbend.fit(cars, "dist ~ speed")._repr_html_()
    assert "CV RMSE" in unbend.compare(cars, ["dist ~ speed", "sqrt(dist) ~ speed"])._repr_html_()
    assert "sqrt(dist) ~ speed" in unbend.suggest(cars, "dist ~ speed")._repr_html_()
