"""python -m benchmarks [PART]..."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.growth import ten_million, tenfold
from benchmarks.yardstick import beside_peers


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["peers", "tenfold", "ten-million"]))
@click.option("--rounds", default=5, show_default=True, help="The median of this many is shown.")
@click.option("--slow-peers/--no-slow-peers", default=True, help="hledger and Beancount.")
def main(parts: tuple[str, ...], rounds: int, slow_peers: bool) -> None:
    """Generate play, measure, and print the tables. The default part is peers."""
    for part in parts or ("peers",):
        with TemporaryDirectory(prefix="pitledger-bench-") as folder:
            if part == "peers":
                beside_peers(Path(folder), rounds, slow_peers=slow_peers)
            else:
                (tenfold if part == "tenfold" else ten_million)(Path(folder), rounds)


main()
