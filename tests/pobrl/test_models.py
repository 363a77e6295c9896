import json
import shutil
import subprocess
import sys

import pytest

import pobrl
from pobrl.models import PRETRAINED
from summ_env import InputError, load_encoded, rollout

PICKS = """
import sys, pobrl, summ_env
print(summ_env.rollout(pobrl.load_model(sys.argv[1]), summ_env.load_encoded("sample", "test")))
print([name for name in ("stable_baselines3", "gensim", "nltk") if name in sys.modules])
"""


def test_the_shipped_model_is_at_most_ten_megabytes():
    assert 0 < sum(file.stat().st_size for file in PRETRAINED.iterdir()) <= 10_000_000


def test_a_saved_model_picks_the_same_in_another_process_and_folder(tmp_path):
    agent = pobrl.load_model().with_settings(lam=0.6)
    agent.redundancy.correction[-1].weight.data.fill_(0.123456789)
    pobrl.save_model(agent, tmp_path / "saved")
    (tmp_path / "saved").rename(tmp_path / "moved")
    command = [sys.executable, "-c", PICKS, "moved"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    assert printed == [str(rollout(agent, load_encoded("sample", "test"))), "[]"]


def test_a_model_is_not_replaced_unasked(tmp_path):
    pobrl.save_model(pobrl.load_model().with_settings(lam=0.25), tmp_path)
    with pytest.raises(InputError, match="already holds a model"):
        pobrl.save_model(pobrl.load_model(), tmp_path)
    assert pobrl.load_model(tmp_path).lam == 0.25


def edit(**changes):
    def change(folder):
        path = folder / "model.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "expected a PoBRL model folder.*found no such folder"),
        (lambda f: (f / "model.json").unlink(), "found .*weights.safetensors"),
        (lambda f: (f / "model.json").write_text('{"format": "Po'), "damaged"),
        (lambda f: (f / "weights.safetensors").unlink(), "expected weights.safetensors"),
        (lambda f: (f / "weights.safetensors").write_bytes(b"x"), "cut short.*found 1 bytes"),
        (edit(format="keras"), "found keras"),
        (edit(version=2), "version 1 or earlier, found 2"),
        (edit(vocabulary="abc"), "expected vocabulary .*found abc"),
        (edit(agents={}), "does not describe"),
    ],
)
def test_a_bad_folder_gets_one_readable_error(tmp_path, damage, message):
    damage(shutil.copytree(PRETRAINED, tmp_path / "model"))
    with pytest.raises(InputError, match=message):
        pobrl.load_model(tmp_path / "model")


def test_a_save_that_fails_leaves_the_old_model_whole(tmp_path):
    pobrl.save_model(pobrl.load_model(), tmp_path)
    with pytest.raises(TypeError):
        other = pobrl.load_model(stage="warm-start")
        pobrl.save_model(other, tmp_path, training={"score": object()}, overwrite=True)
    assert pobrl.load_model(tmp_path).lam == 0.5
