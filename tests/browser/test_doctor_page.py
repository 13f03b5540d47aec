"""The page of `doctor`."""

from stack_tools import install


def test_the_verdict_comes_first_and_foreign_text_stays_text(browser, sigtrail, tmp_path):
    site, message = tmp_path / "site-packages", "<b id=x>" + "long" * 30
    install(site, "kit", "2", {"kit.py": "__version__ = '2'"})
    code = f"import kit\nif kit.__version__ > '1': raise ImportError({message!r})"
    install(site, "app", "1", {"app.py": code})
    sigtrail.run("doctor", "site-packages", "--format=html", "-o", "page.html", status=1)
    browser.open(tmp_path / "page.html")
    assert browser.find("#verdict strong").text == "1 problem at import among 2 packages"
    assert browser.texts(".problem h3") == ["app 1 refuses to be imported with kit 2"]
    assert f"ImportError: {message}" in browser.texts(".problem code")
    browser.resize(390)
    assert not browser.scrolls_sideways()
