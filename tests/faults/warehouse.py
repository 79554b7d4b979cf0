"""A casino's warehouse, which must show one whole export whenever a run is killed."""

from ledger import Group, Ledger
from ledger.warehouse.manifest import folder_name, read_manifest
from tests.faults.casino import State, Step
from tests.support import as_json

_NAME = "North"


class Warehouse:
    """It stands in for a Casino in a drill. Its state is the positions that have been exported."""

    def __init__(self, casino):
        self.options, self.state = casino.options, State()
        self._target, self._folder = casino.target, casino.folder / "group"
        self._own = self._folder / folder_name(_NAME)
        self._position = 0

    @property
    def step(self):
        with Ledger(self._target) as ledger:
            adds = State(booked=frozenset([ledger.position]))
        return Step(("warehouse", self._folder, "--property", _NAME), adds)

    def settle(self, step, *, may_be_undone, may_be_done):
        """Check that a reader sees all of this run, or none of it. True if all."""
        manifest, [due] = read_manifest(self._own), step.adds.booked
        allowed = [self._position] * may_be_undone + [due] * may_be_done
        assert manifest.position in allowed, f"the export is at {manifest.position}, not {allowed}"
        self._position = manifest.position
        if manifest.position:
            self._check()
        if manifest.position == due:
            self.state |= step.adds
        return manifest.position == due

    def check_tidy(self):
        """After a run that was left to finish, nothing of the killed ones remains."""
        files = read_manifest(self._own).files
        kept = {"manifest.json", ".warehouse.lock", *(file.path for file in files)}
        found = {path for path in self._own.rglob("*") if path.is_file()}
        assert found == {self._own / name for name in kept}

    def _check(self):
        with Ledger(self._target) as ledger, Group(self._folder) as group:
            positions = [row["position"] for row in group.query("SELECT position FROM events")]
            assert sorted(positions) == list(range(1, self._position + 1))
            own = as_json(ledger.report("trial-balance", as_of=self._position))
            ours = as_json(group.report("trial-balance"))
            assert [{field: row[field] for field in own[0]} for row in ours] == own
