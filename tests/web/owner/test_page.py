"""The owner's page in a browser, on a small phone, in a language with longer words."""

from tenzi_pi.runtime import admin
from tests.helpers import only_in_ci
from tests.web.owner.owned import CONFIG
from tests.web.owner.tour import NAME, tour
from tests.web.pseudo import CODE, english_in, installed
from tests.web.tour import CUT

# Those of doctor, of a config's errors, and of Babel's countries are not ours to translate.
OUR_WORDS = """() => {
  const apart = [...document.querySelectorAll("[lang=en], #countries, #language, .address, #made")];
  const labels = [...document.querySelectorAll("*")]
    .flatMap((one) => ["aria-label", "placeholder"].map((name) => one.getAttribute(name)));
  const shown = apart.filter((one) => !one.hidden);
  for (const one of shown) one.hidden = true;
  const words = [document.title, document.body.innerText, ...labels].join(" ");
  for (const one of shown) one.hidden = false;
  return words;
}"""
QUOTES_ENGLISH = ("editor", "restore")  # a config's error, and a file's name


@only_in_ci
def test_an_owner_does_everything_with_no_english_and_nothing_cut(owned, open_box, visit, tmp_path):
    small = {"viewport": {"width": 360, "height": 640}, "locale": CODE}
    with installed(tmp_path / "locales"):
        faults = {}
        for name, page in tour(owned, open_box(), lambda url: visit(url, **small)):
            english = () if name in QUOTES_ENGLISH else english_in(page.evaluate(OUR_WORDS))
            faults[name] = [*english, *page.evaluate(CUT)]
    assert {name: found for name, found in faults.items() if found} == {}
    changes = [one for one in owned.root.asked if type(one) not in (admin.ShowWifi, admin.Examine)]
    seats, *others, restored, last_good = changes
    assert f'name = "{NAME}"\ncolour = "pink"\n' in seats.files["config.toml"]
    joined = admin.JoinNetwork("Ättïc", "not the one")
    assert others == [admin.FindParts(), admin.SetCountry("DE"), joined]
    assert (restored, last_good) == (seats, admin.SaveConfig({"config.toml": CONFIG}))
