"""python -m benchmarks [PART]..."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from benchmarks.desk import desk
from benchmarks.funds import shared_funds
from benchmarks.group import a_group
from benchmarks.growth import ten_million, tenfold
from benchmarks.history import ten_years
from benchmarks.measure import Bench
from benchmarks.pattern_cost import cost_to_status
from benchmarks.patterns import caught_and_missed
from benchmarks.yardstick import beside_ledger, beside_other_peers
from benchmarks.years import open_year, three_years

_PARTS = {
    "yardstick": beside_ledger,
    "tenfold": tenfold,
    "open-year": open_year,
    "ten-million": ten_million,
    "desk": desk,
    "three-years": three_years,
    "ten-years": ten_years,
    "funds": shared_funds,
    "patterns": caught_and_missed,
    "pattern-cost": cost_to_status,
    "group": a_group,
    "peers": beside_other_peers,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option("--rounds", default=5, show_default=True, help="The median of this many is shown.")
@click.option("--scale", default=1.0, help="A fraction of each size, to see that a part runs.")
@click.option(
    "--keep", type=Path, help="A folder for simulated play and large ledgers, to use again."
)
def main(parts: tuple[str, ...], rounds: int, scale: float, keep: Path | None) -> None:
    """Generate play, measure, and print the tables. The default is every part."""
    if keep:
        keep.mkdir(exist_ok=True)
    if len(parts) != 1:
        # A command's peak memory counts that of its parent, which would grow with each part.
        options = [f"--rounds={rounds}", f"--scale={scale}", *([f"--keep={keep}"] if keep else [])]
        for part in parts or _PARTS:
            if code := subprocess.call([sys.executable, "-m", "benchmarks", part, *options]):
                sys.exit(code)
        return
    started = perf_counter()
    with TemporaryDirectory(prefix="pitledger-bench-") as name:
        _PARTS[parts[0]](Bench(Path(name), keep or Path(name), rounds, scale))
    click.echo(f"\n({parts[0]} took {perf_counter() - started:.0f} s)")


main()
