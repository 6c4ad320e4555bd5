import re

from unbend.scene.simulated import truth_of


def test_the_estimate_follows_the_truth(user):
    user.open().choose("Table", "simulated").choose("Sample size", "2000").slide(0.625, "#truth-slider")
    assert abs(float(re.search(r"Best (\S+)", user.text("#response"))[1]) - 0.5) < 0.1
    first = user.figure("rmse_original")
    assert user.click("Draw again").figure("rmse_original") != first
    user.choose("Sample size", "50").click("Many draws")
    assert 88 <= int(re.search(r"truth in (\d+)%", user.text("#panel-profile"))[1]) <= 99


def test_a_challenge_hides_lambda_until_the_guess(user):
    user.open(data="simulated").click("Challenge")
    assert user.page.locator("#panel-profile .plot, #lambda-slider .shade, #truth-slider").count() == 0
    assert not re.search("Best|Suggested|AIC", user.text(".explore > .side") + user.text("#verdict"))
    user.slide(0.625).click("This is my guess")
    truth = f"{truth_of(user.state).lambda_:.2f}".replace("-", "−")
    assert f"You guessed 0.50, and the truth is {truth}" in user.text("#simulator")
    assert user.page.locator("#panel-profile .trace").count() == 1
