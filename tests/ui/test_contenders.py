"""Building a comparison up in the window."""


def test_a_tab_s_settings_are_added_and_hiding_refits_nothing(app):
    app.type("Sigma", 2).press("Ctrl+4").type("Members", 4).settle()
    app.tick("Add", "Nearest centroid (sigma 2)").settle()
    fits = app.trace.fits
    assert "prune sigma=2.0" in app.trace.single_models
    assert "boosting" in app.caption
    app.tick("Hide", "Boosting").settle()
    assert app.trace.fits is fits
    assert "boosting" not in app.caption
    assert "boost" not in app.stage.job().trace.to_json()["cv"]
    assert "boosting" in app.tick("Hide", "Boosting").settle().caption


def test_every_changed_ensemble_is_offered_and_the_others_are_accounted_for(app):
    app.session.change(method="compare")
    app.session.change(rounds=2, folds=2)
    for method in "boost", "forest":
        app.session.change(method=method)
        app.session.change(depth=2, rounds=2)
    menu = app.press("Ctrl+4").settle().control("Add").menu()
    menu.aboutToShow.emit()
    *offered, remark = menu.actions()
    assert sum("depth 2" in each.text() for each in offered) == 2
    assert remark.text().endswith("settings: bagging")
    assert not remark.isEnabled()
