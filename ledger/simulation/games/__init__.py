"""The games that can be simulated: each module here is named for one, and names its ROUND."""

from importlib import import_module
from pkgutil import iter_modules

from ledger.simulation.round import Round

ROUNDS: dict[str, type[Round]] = {
    module.name.replace("_", "-"): import_module(f"{__name__}.{module.name}").ROUND
    for module in iter_modules(__path__)
}
