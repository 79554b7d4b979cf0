import shutil
from pathlib import Path

import pytest

from ledger import Ledger
from tests.ledger.nightly.nights import CLOSING, night


@pytest.mark.parametrize("lost", [None, "checkpoints", ".nightly.json"])
def test_a_key_never_signs_a_fork_of_what_it_has_signed(ledger, three_days, lost):
    ledger.archive("before.gz")
    key, _ = Ledger.keygen("night")
    first = night(ledger, key=key).checkpoint
    if lost:
        shutil.move(Path("reports", lost), "elsewhere")
    with Ledger("restored.db", by="Ana") as forked:
        forked.restore("before.gz")
        for _ in range(2):  # the second run has no other memory of the old log
            result = night(forked, key=key, **CLOSING)
            assert (result.exit_code, result.checkpoint) == (1, None)
            assert f"signed this ledger at position {ledger.position}" in result.problems[-1].cause
            assert not any(day.closed for day in result.days)
        assert {*Path("reports").glob("checkpoints/*")} <= {Path(first)}

        new_key, public = Ledger.keygen("after-the-restore")
        result = night(forked, key=new_key, **CLOSING)
        assert result.exit_code == 0
        assert forked.verify(checkpoint=result.checkpoint, key=public).checkpoints


def test_a_log_that_is_reported_as_forked_is_not_signed_even_by_a_new_key(ledger, three_days):
    ledger.archive("before.gz")
    night(ledger)
    with Ledger("restored.db", by="Ana") as forked:
        forked.restore("before.gz")
        result = night(forked, key=Ledger.keygen("night")[0])
    assert (result.exit_code, result.checkpoint) == (1, None)
    assert not Path("reports/checkpoints").exists()
