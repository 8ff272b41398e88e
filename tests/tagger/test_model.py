import json
import shutil

import pytest

from misheard import Checker
from misheard.errors import ModelError
from misheard.tagger.model import DEFAULT, FAST, FORMAT


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FAST, tmp_path / "model")


def test_all_weights_fit_in_85_mb():
    assert sum(path.stat().st_size for path in DEFAULT.parent.rglob("*.*")) < 85e6


@pytest.mark.parametrize(
    "name",
    ["encoder.onnx", "embeddings.npy", "tokenizer.json", "manifest.json", "calibration.json"],
)
def test_a_truncated_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"{name}: .*damaged"):
        Checker(copy)


@pytest.mark.parametrize(("step", "remedy"), [(1, "newer release"), (-1, "trained again")])
def test_another_format_is_refused(copy, step, remedy):
    (copy / "manifest.json").write_text(json.dumps({"format": FORMAT + step}))
    with pytest.raises(ModelError, match=remedy):
        Checker(copy)


def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(ModelError, match="not a misheard model"):
        Checker(tmp_path)
