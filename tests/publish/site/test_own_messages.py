"""A site rewords our messages, or adds a language, from its own folder."""

import pytest
from click.testing import CliRunner
from mkdocs.exceptions import Abort
from sites import build, make_site, soup
from specs import AND

from perceptron.cli import main
from perceptron.language import language_codes

STEP = 'msgid "Step {step} (epoch {epoch})"\nmsgstr "%s"\n'
CONVERGED = (
    'msgid "Training converged after {count} update: epoch {epoch} was the first with no '
    'mistake."\nmsgid_plural "…"\n'
)


def said(root, files, own=""):
    make_site(root, {"experiments/and.yaml": f"{AND}page: [steps, outcome]\n{own}", **files})
    return soup(build(root) / "experiments/and/index.html").article.text


def test_a_reworded_message_replaces_ours_even_in_a_cached_lesson(tmp_path):
    assert "Step 1 (epoch 1)" in said(tmp_path, {})
    text = said(tmp_path, {"locale/en.po": STEP % "Turn <b>{step}"})
    assert "Turn <b>1" in text and "Step 1 (" not in text and "Training converged" in text


def test_other_messages_keep_their_language_and_the_decimal_mark_can_be_set(tmp_path):
    own = STEP % "Zug {step}" + '\nmsgctxt "in a number"\nmsgid "."\nmsgstr "."\n'
    text = said(tmp_path, {"locale/de_CH.po": own}, "language: de-CH")
    assert "Zug 1" in text and "Epoche" in text and "−0.1" in text


def test_a_new_language_has_its_own_plurals_and_numbers(tmp_path):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural=0;\\n"\n\n'
    forms = "".join(f'msgstr[{n}] "{{count}} forma {n}"\n' for n in range(3))
    text = said(tmp_path, {"locale/pl.po": header + CONVERGED + forms}, "language: pl")
    assert "11 forma 2" in text and "−0,1" in text and "Step 1" in text


@pytest.mark.parametrize(
    ("own", "fault"),
    [
        ("\n" + STEP % "Turn {turn}", "en.po:2: This message has no value `{turn}`"),
        (STEP % "Turn" + "Turn\n", "en.po:3: This line cannot be read"),
        (CONVERGED + 'msgstr[0] "One"\nmsgstr[1] ""\n', "en.po:1: Give this message in all 2"),
    ],
)
def test_a_fault_in_a_catalogue_has_its_line(tmp_path, caplog, own, fault):
    with pytest.raises(Abort):
        said(tmp_path, {"locale/en.po": own})
    assert fault in caplog.text


def test_a_message_that_we_lack_is_noted(tmp_path, caplog):
    caplog.set_level("INFO")
    said(tmp_path, {"locale/en.po": 'msgid "Stpe"\nmsgstr "Turn"\n'})
    assert 'en.po:1: note: There is no message "Stpe"' in caplog.text


@pytest.mark.parametrize("code", ["en", "de", "pl", "zzz"])
def test_a_blank_catalogue_changes_no_word_and_is_never_overwritten(tmp_path, monkeypatch, code):
    before = said(tmp_path, {})
    monkeypatch.chdir(tmp_path / "experiments")
    assert [CliRunner().invoke(main, ["messages", code]).exit_code for _ in "12"] == [0, 2]
    assert STEP % "" in (tmp_path / f"locale/{code}.po").read_text(encoding="utf-8")
    assert said(tmp_path, {}) == before
    assert said(tmp_path, {}, f"language: {code}")


@pytest.mark.parametrize("code", language_codes()[1:])
def test_init_starts_a_site_in_a_language(tmp_path, code):
    assert CliRunner().invoke(main, ["init", str(tmp_path), "--language", code]).exit_code == 0
    site = build(tmp_path)
    for page in ("", "experiments/spam", "experiments/learning"):
        whole = soup(site / page / "index.html")
        assert whole.html["lang"] == code and " the " not in whole.article.text


@pytest.mark.parametrize("code", language_codes()[1:])
def test_a_new_spec_is_in_the_language_of_its_site(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{n},{n // 6}\n" for n in range(12)))
    for call in (f"init . --language {code}", "new a", "new b --data t.csv"):
        assert CliRunner().invoke(main, call).exit_code == 0
    site = build(tmp_path)
    pages = "".join(str(soup(site / f"experiments/{name}/index.html").article) for name in "ab")
    for english in ("Not spam", "Only a link", "money", "clues", "to predict", "Permanent link"):
        assert english not in pages
