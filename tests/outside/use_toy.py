"""Run as a process of its own, since nothing can be unregistered: TARGET FOLDER old|new."""

import sys
from importlib import import_module
from pathlib import Path

from ledger import Ledger
from tests.support import EXAMPLE, as_json, figures, run_cli

TABLE = '\n[tables.C1]\ngame = "coin"\nstake = 5\n'
PLAY = """time,table,hand,action,player,amount,ref
2026-03-05 20:00,,,comp,Zed,20,K1
2026-03-05 20:01,C1,1,call,Zed,5,
2026-03-05 20:01,C1,1,call,Yan,7,
2026-03-05 20:02,C1,1,end,,,
2026-03-05 20:03,,,comp,Zed,10,K2
2026-03-05 20:03,,,comp,Yan,1,K3
"""


def use_toy(target, folder, *, is_old):
    def cli(*arguments):
        ran = run_cli("--db", target, *arguments, "--format", "json")
        assert ran.code in (0, 1), ran.err
        return ran.json

    (folder / "house.toml").write_text((EXAMPLE / "house.toml").read_text() + TABLE)
    (folder / "play.csv").write_text(PLAY)
    ledger = Ledger(target)
    if is_old:  # what is remembered of the registries must be forgotten
        cli("findings", "--kind", "wrong-payout")
        assert ledger.import_files(EXAMPLE / "play.csv").hands == 0
    import_module("tests.outside.toy")
    if is_old:
        assert len(ledger.report("comps")) == 0
        ledger.verify()
    ledger.setup(folder / "house.toml")
    imported = cli("import", folder / "play.csv")
    assert (imported["hands"], imported["slips"], imported["findings"]) == (1, 3, 1)

    day = "2026-03-05"
    assert figures(ledger.balances("players", day=day), "wagered", "won", "balance") == {
        "Yan": "7.00 0.00 -6.00",
        "Zed": "5.00 10.00 35.00",
    }
    changes = figures(ledger.report("trial-balance", day=day), "change")
    assert (changes["Expenses:Comps"], changes["Revenue:Win:C1"]) == ("31.00", "-2.00")
    assert [row["player"] for row in cli("findings", "--kind", "wrong-stake")] == ["Yan"]
    comps = [{"player": "Yan", "given": "1.00"}, {"player": "Zed", "given": "30.00"}]
    assert as_json(ledger.report("comps")) == cli("report", "comps") == comps
    before_second = ledger.show("comp/k2").chapters[0].position - 1
    then = cli("report", "comps", "--who", "Zed", "--as-of", before_second)
    assert then == [{"player": "Zed", "given": "20.00"}]
    assert [row["line"] for row in cli("trace", "Expenses:Comps")] == [2, 6, 7]
    assert len(cli("sample", "--kind", "comp", "--size", 9, "--seed", 1)) == 3
    for command in ("journal", "exceptions", "master", "revenue", "dealers"):
        ledger.report(command)
    ledger.audit_page()
    assert cli("verify", "--rerule")["differences"] == []
    ledger.rebuild()
    assert as_json(ledger.report("comps")) == comps
    ledger.close()


if __name__ == "__main__":
    use_toy(sys.argv[1], Path(sys.argv[2]), is_old=sys.argv[3] == "old")
