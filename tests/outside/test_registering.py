"""Things registered from outside the source work with no other edit."""

import subprocess
import sys

import pytest

from domain.entries.actions import Action
from domain.events import PlayerMoney
from ledger import Ledger
from tests.support import EXAMPLE, ROOT


@pytest.mark.parametrize(
    ("new_target", "age"),
    [("sqlite", "new"), ("sqlite", "old"), ("postgresql", "old")],
    indirect=["new_target"],
)
def test_a_toy_game_slip_read_model_and_report(target, tmp_path, age):
    if age == "old":
        with Ledger(target) as ledger:
            ledger.setup(EXAMPLE / "house.toml")
            ledger.import_files(EXAMPLE / "play.csv")
    command = [sys.executable, "-m", "tests.outside.use_toy", target, tmp_path, age]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr


def test_a_slip_with_undeclared_postings_cannot_be_registered():
    with pytest.raises(TypeError, match="must declare its postings"):

        class Forgetful(PlayerMoney, topic="Forgetful/1"):
            pass

    class Unnamed(PlayerMoney):
        pass

    with pytest.raises(TypeError, match="no declared postings"):
        Action("unnamed", Unnamed, "forgets", is_slip=True)
