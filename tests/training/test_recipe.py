import csv
from contextlib import nullcontext

import pytest

from misheard import Checker, MisheardError
from misheard.tagger.model import FAST
from misheard.training import fitting
from misheard.training.corpora import Pair, Sources, read_rows
from misheard.training.fitting import Budget
from misheard.training.recipe import Recipe, train

SMALL = Recipe(str(FAST), rate=3e-4)


def test_an_interrupted_run_resumes_and_learns_the_fields_errors(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_CHECKPOINT_EVERY_S", 0)
    shares = []

    def interrupt_once(done):
        shares.append(done)
        if len(shares) == 2:
            monkeypatch.undo()
            raise KeyboardInterrupt

    def run(recipe):
        sources = Sources.sort([pairs])
        train(sources, tmp_path, recipe, Budget(steps=20), lambda _: nullcontext(interrupt_once))

    with pytest.raises(KeyboardInterrupt):
        run(SMALL)
    with pytest.raises(MisheardError, match="other settings"):
        run(Recipe(str(FAST), seed=1))
    run(SMALL)
    assert shares[:20] == [step / 20 for step in range(1, 21)]

    text = "The nurse measured the flood pressure after lunch."
    before, after = (Checker(model).check(text).risks for model in (FAST, tmp_path))
    assert after[4] > max(before[4], 0.5) > max(after[:4] + after[5:])
    assert "pairs.jsonl" in (tmp_path / "README.md").read_text()
    with pytest.raises(MisheardError, match="not empty"):
        run(SMALL)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('{"pred_text": "a b", "text": "a c"}\n', "rename `pred_text`"),
        ('{"asr": "a b", "corrected": "a c"}\n', "`hypothesis` and `reference`"),
        ('{"hypothesis": "a b", "reference": "a c"}\n', "too little data"),
        ('{"hypothesis": "a", "reference": "a"}\n{"hypothesis": "a"}\n', "line 2.*reference"),
    ],
)
def test_bad_data_gets_a_clear_error_and_leaves_nothing(tmp_path, rows, message):
    (tmp_path / "rows.jsonl").write_text(rows)
    with pytest.raises(MisheardError, match=message):
        train(Sources.sort([tmp_path / "rows.jsonl"]), tmp_path / "out", SMALL, Budget(steps=1))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_corrections_may_come_from_a_spreadsheet(tmp_path, delimiter):
    table = tmp_path / "corrections.csv"
    rows = [["Hypothesis", "Reference", "split"], ['He said "no"', "Well; yes,\nno", ""], []]
    with table.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert Sources.sort([table]).pairs == [table]
    assert [[row.hypothesis, row.reference] for row in read_rows(table, Pair)] == [rows[1][:2]]
