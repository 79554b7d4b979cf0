from pathlib import Path

from tests.releases import freeze, story


def test_the_next_release_can_still_be_frozen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    story.write_inputs(Path())
    told, _ = freeze.tell_story()
    assert len(told) == len(story.lines(story.STORY))
    waiting = [step["line"].split()[0] for step in told if step["code"]]
    assert waiting == ["reverse", "reverse", "close-day"]  # the requests
