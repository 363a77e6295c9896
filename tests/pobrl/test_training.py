import shutil

import pytest

import pobrl
from agents import checkpoint
from pobrl.cli import main
from summ_env import Cluster, InputError, load_encoded, read_corpus, rollout

TINY = {
    "network": {"embedding": 8, "width": 16, "layers": 1, "phrases": 64},
    "word2vec_epochs": 1,
    "epochs": 0.5,
    "skim_epochs": 4,
    "steps": 64,
    "round_steps": 32,
    "n_envs": 4,
    "n_steps": 8,
}


def train(out, **changes):
    clusters = list(read_corpus("sample", "train"))
    long = Cluster("long", sum((c.documents for c in clusters[:3]), ()), clusters[0].summaries)
    return pobrl.train("sample", out, long_data=[long] * 2, **TINY | changes)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    train(folder)
    return folder


def test_a_run_leaves_a_model_and_logs(unbroken):
    assert pobrl.summarize("Rain fell on the town. Roads closed.", model=unbroken).sentences
    assert pobrl.load_model(unbroken, stage="warm-start").lam == 0.5
    assert list((unbroken / "tensorboard" / "actor-critic").glob("events*"))


def test_a_run_stopped_after_every_checkpoint_ends_with_the_same_model(
    unbroken, tmp_path, monkeypatch
):
    save, stopped_in = checkpoint.Checkpoint.save, set()

    def save_and_stop(self, step):
        save(self, step)
        stopped_in.add(self.path.name)
        raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(checkpoint.Checkpoint, "save", save_and_stop)
    for _ in range(40):
        try:
            train(tmp_path, resume=True)
            break
        except KeyboardInterrupt:
            pass
    for name in "warm-start-1", "skim", "actor-critic":
        assert f"{name}.unfinished.pt" in stopped_in
    assert weights(tmp_path) == weights(unbroken)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "not empty"),
        ({"resume": True, "seed": 1}, "started with seed=0, not 1"),
        ({"resume": True, "validation": [Cluster("a", ("Rain.",), ("Rain.",))]}, "other data"),
        ({"overwrite": True, "epoch": 1}, "no setting 'epoch'"),
        ({"overwrite": True, "batch_size": 0}, "batch_size must be a whole number above 0"),
        ({"overwrite": True, "network": {"width": 30}}, "multiple of 4"),
        ({"overwrite": True, "network": {"depth": 3}}, "depth"),
    ],
)
def test_mistakes_lose_nothing(unbroken, changes, message):
    before = {path: path.read_bytes() for path in unbroken.rglob("[!.]*.*")}
    with pytest.raises(InputError, match=message):
        train(unbroken, **changes)
    assert {path: path.read_bytes() for path in unbroken.rglob("[!.]*.*")} == before


def test_overwriting_never_deletes_logs_that_are_not_a_run_s(tmp_path):
    (tmp_path / "tensorboard").mkdir()
    (tmp_path / "tensorboard" / "mine").write_text("kept")
    with pytest.raises(InputError, match="expected a PoBRL training run"):
        train(tmp_path, overwrite=True)
    assert (tmp_path / "tensorboard" / "mine").read_text() == "kept"


def test_overwriting_starts_again(unbroken, tmp_path):
    train(shutil.copytree(unbroken, tmp_path / "run"), overwrite=True, seed=1)
    assert weights(tmp_path / "run") != weights(unbroken)


def test_a_corpus_with_no_references_is_refused(tmp_path):
    with pytest.raises(InputError, match="reference summary"):
        pobrl.train([Cluster("a", ("Rain fell.",))], tmp_path)


def test_another_language_is_learned_with_a_part_held_out(tmp_path):
    places = ["мост", "порт", "завод", "музей", "рынок", "театр"]
    news = [f"Сегодня {a} закрыт, а {b} работает." for a in places for b in places]
    rest = "Погода была тёплой. Ветер стих к вечеру."
    clusters = [Cluster(str(i), (f"{rest} {line}",), (line,)) for i, line in enumerate(news)]
    agent = pobrl.train(clusters, tmp_path, **TINY | {"epochs": 3, "steps": 0})
    assert {picks[0] for picks in rollout(agent, load_encoded(clusters))} == {2}


def test_the_command_fine_tunes_the_shipped_model(tmp_path):
    options = ["--init", "pretrained", "--epochs", "0.25", "--set", "steps=0"]
    assert not main(["train", "--data", "sample", "--out", str(tmp_path), *options])
    tuned, shipped = (
        m.importance.encoder.close.embedding.weight for m in map(pobrl.load_model, (tmp_path, None))
    )
    assert 0 < (tuned - shipped).abs().max() < 0.05
    assert "briefer" not in pobrl.load_model(tmp_path).importance.settings


def test_a_model_of_the_wrong_preset_is_refused_before_the_old_run_is_touched(unbroken, tmp_path):
    folder = shutil.copytree(unbroken, tmp_path / "run")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match="not trained by the paper preset"):
        pobrl.train("sample", folder, "paper", init="pretrained", overwrite=True)
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"network": {"layers": 0}}, "layers must be"),
        ({"gamma": 5}, "gamma must be"),
        ({"learning_rate": 1e9, "epochs": 3}, "diverged"),
    ],
)
def test_a_setting_that_cannot_work_is_named(tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path / "run", **setting)
