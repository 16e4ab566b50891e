"""`tune` on the built-in backbone."""

import itertools

import numpy as np
import pytest
from PIL import Image

from veduta.promotion.tuning import stages
from veduta.promotion.tuning.backbones import BuiltIn
from veduta.promotion.tuning.job import tune


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(BuiltIn, "batch", 1)


def test_the_command_reports_held_out_rewards_and_plots_them(veduta, library):
    result = veduta("tune", "--minutes", 0.001, "--json").json

    assert set(result["before"]) == set(result["after"]) == {"realism", "geography", "total"}
    assert result["photos"] + result["held_out"] == 6
    assert Image.open(result["plot"]).width > 600


def test_the_reward_on_held_out_photos_rises_towards_a_style(library):
    library.add_style("warm", text="warm and vivid")

    tuned = tune(library.store, "warm", minutes=20 / 60, clock=itertools.count().__next__)  # twenty steps

    assert tuned.after["preference"] > tuned.before["preference"] + 0.002
    assert tuned.kept


@pytest.mark.parametrize("rise", [0.1, -0.1])
def test_generate_uses_the_result_only_if_the_reward_rose(rise, library, photos, tmp_path, monkeypatch):
    totals = iter([0.5, 0.5 + rise])
    monkeypatch.setattr(stages.Stages, "evaluate", lambda *_: {"realism": 1, "total": next(totals)})
    monkeypatch.setattr(BuiltIn, "rate", 0.5)

    def picture(prompt):
        made = library.generate(pictures=photos / "c.jpg", prompt=prompt, out=tmp_path)
        return np.asarray(Image.open(made.results[0].output))

    before = {prompt: picture(prompt) for prompt in (None, "sunset")}
    assert library.tune(minutes=0.001).kept == (rise > 0)
    assert [np.array_equal(picture(prompt), was) for prompt, was in before.items()] == [rise < 0] * 2


def test_an_interrupted_run_goes_on_where_it_stopped(library):
    def interrupt(task, done, total):
        if task.startswith("Tuning") and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(library.store, minutes=3 / 60, progress=interrupt, clock=itertools.count().__next__)
    seen = []
    tuned = tune(
        library.store,
        minutes=3 / 60,
        progress=lambda *step: seen.append(step),
        clock=itertools.count().__next__,
    )

    assert tuned.resumed
    assert sum(tuned.steps) == 3
    assert [step for step in seen if step[0].startswith("Tuning")] == [("Tuning, stage 2", 3, 3)]


@pytest.mark.parametrize("loss", ["geographic_loss", "policy_loss"])
def test_both_equations_are_trained_on(loss, library, monkeypatch):
    real, reached = getattr(stages, loss), []

    def watched(*arguments):
        value = real(*arguments)
        value.register_hook(reached.append)
        return value

    monkeypatch.setattr(stages, loss, watched)
    monkeypatch.setattr(stages.Stages, "evaluate", lambda *_: {"realism": 1, "total": 1})
    library.tune(minutes=0.001)

    assert reached[0].all()


def test_without_a_library_nothing_is_created(veduta, tmp_path):
    run = veduta("tune")

    assert (run.code, list(tmp_path.iterdir())) == (2, [])
    assert "veduta add" in run.err
