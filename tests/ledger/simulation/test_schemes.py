"""Planted schemes must leave every count right, or measuring the patterns would prove nothing."""

from random import Random

from benchmarks.patterns import FIRST_DAY, new_room
from ledger.simulation.schemes.honest import add_honest_business
from ledger.simulation.schemes.papers import Files, Papers
from ledger.simulation.schemes.planting import SCHEMES, Plot


def test_schemes_and_their_look_alikes_put_no_count_out(tmp_path):
    files = Files(*(tmp_path / name for name in ("play.csv", "counts.csv", "counts-cage.csv")))
    with new_room(tmp_path, "room") as ledger:
        ledger.simulate(files.play, hands=72, start=FIRST_DAY, days=8, counts=files.counts)
        with ledger._session.books() as books:
            papers, rng = Papers(books.house, files), Random(1)
        papers.leave_out_small_change()
        add_honest_business(papers, rng)
        for number, scheme in enumerate(SCHEMES):
            if scheme.pattern != "short-streak":  # which is a shortage by design
                scheme.plant(Plot(papers, rng, f"X{number}", number % 9), scheme.figures[0])
        ledger.import_files(papers.save(tmp_path / "slips.csv"))
        assert "variance" not in {row["kind"] for row in ledger.status()}
        seen = {(row["pattern"], row["subject"]) for row in ledger.report("patterns")}
        assert seen >= {("credit-after-loss", "X6"), ("same-signer", "X14")}
