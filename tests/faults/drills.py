"""The faults. Each drill checks the books against the model after every one, and counts."""

import random
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from itertools import count, cycle, islice
from pathlib import Path

from ledger import Ledger
from tests.faults.casino import COMMANDS, DAYS, Casino, State, Step
from tests.faults.old_ledger import EARLIER, OldLedger, load_dump
from tests.faults.rehearsal import SCENES, Rehearsal
from tests.faults.reports import Reports
from tests.faults.small_disk import small_disk
from tests.faults.victim import AFTER, BEFORE, DURING, Blow, Victim, run_victim
from tests.faults.warehouse import Warehouse
from tests.faults.wire import cut_at_commit
from tests.releases.frozen import SCHEMA, Stored

WRITERS = 8
UNAVAILABLE = 4
_DISK_MEGABYTES = 16
_AIMS = (*[BEFORE] * 5, *[DURING] * 3, AFTER)


class Drills:
    """`cluster` is None for SQLite. Each drill gives a Counter of what came of its faults."""

    def __init__(self, seed, folder, cluster=None, hands=72, strikes=3):
        self._rng, self._folder, self._cluster = random.Random(seed), folder, cluster
        self._hands, self._strikes = hands, strikes
        self._numbers = count()
        self._disk, self._tablespace, self._target = folder, None, None
        self._seconds = {}  # how long each phase of each command has lately taken

    def kills(self, times):
        return self._kill(self._repeatedly(self._steps(times), times))

    def upgrades(self, times):
        """Kills in the first write to a ledger of each earlier format, the latest first."""
        return self._kill(self._repeatedly(self._old_ledgers(), times))

    def other_writers(self, times):
        """Kills in each of the commands that rehearsal.py sets a scene for."""
        return self._kill(self._repeatedly(self._rehearsals(), times))

    def nights(self, times):
        """Kills in the night's job, as it writes closed days' reports again."""
        return self._kill(self._repeatedly(self._reports(), times), aims=[DURING])

    def exports(self, times):
        """Kills in an export to a warehouse, whose commit is the making of its files."""
        return self._kill(self._repeatedly(self._warehouses(times), times))

    def _kill(self, steps, aims=_AIMS):
        tally = Counter()
        for casino, step in steps:
            ended = self._run(casino, step, blow=self._aim("kill", step, self._rng.choice(aims)))
            assert ended.code == -signal.SIGALRM, ended
            is_done = casino.settle(
                step,
                may_be_undone=ended.phase != AFTER and not ended.out,
                may_be_done=ended.phase != BEFORE,
            )
            tally[f"{ended.phase} the commit"] += 1
            if ended.phase == DURING and step.adds != State():
                tally["during, and stored" if is_done else "during, and not stored"] += 1
        return tally

    def signals(self, times):
        tally = Counter()
        for casino, step in self._repeatedly(self._steps(times), times):
            stop = self._rng.choice([signal.SIGINT, signal.SIGTERM])
            ended = self._run(casino, step, blow=self._aim(stop.name, step))
            assert ended.code == 128 + stop, ended
            assert ended.err.startswith("stopped:"), ended
            assert ended.err.count("\n") == 1, ended
            casino.settle(step, may_be_undone=True, may_be_done=False)
            tally[f"exit {ended.code}"] += 1
        return tally

    def writers(self, times, at_once=WRITERS):
        tally = Counter()
        for _ in range(times):
            casino = self._casino()
            shifts = [self._shift(casino, writer, at_once) for writer in range(at_once)]
            with ThreadPoolExecutor(at_once) as pool, Ledger(casino.target) as reader:
                jobs = [pool.submit(self._work, casino, shift) for shift in shifts]
                while wait(jobs, timeout=0.5).not_done:
                    reader.verify()  # one snapshot, whatever is half done meanwhile
                    tally["verified meanwhile"] += 1
            for job in jobs:
                tally += job.result()
            for shift in shifts:
                for step in shift:
                    casino.state |= step.adds
            casino.check()
        return tally

    def size_limits(self, times):
        """The limit is on whoever writes the database's files: the command, or the server."""

        def run(casino, step):
            if not self._cluster:
                return self._run(casino, step, file_size_limit=self._rng.randint(20_000, 90_000))
            with self._cluster.log_limited_to(self._rng.randint(8_000, 40_000)):
                return self._run(casino, step)

        return self._short_of_room(times, run)

    def full_disks(self, times):
        """The ledger's files, or its database's tablespace, are on a file system with no room."""

        def run(casino, step):
            with disk.full(spare_bytes=0 if self._cluster else self._rng.randint(0, 90_000)):
                return self._run(casino, step)

        with small_disk(_DISK_MEGABYTES) as disk, self._kept_on(disk.folder):
            return self._short_of_room(times, run)

    def _short_of_room(self, times, run):
        """A small import may fit all the same. It is checked, and is not counted as a fault."""
        tally = Counter()
        for casino, step in self._steps(times * 5, ["import"]):
            ended = run(casino, step)
            if ended.code == 0:
                casino.settle(step, may_be_undone=False, may_be_done=True)
                continue
            tally += self._recover(casino, step, ended, may_be_done=False)
            if tally.total() == times:
                return tally
        raise AssertionError("there was nearly always room")

    def server_crashes(self, times):
        tally = Counter()
        for casino, step in self._steps(times, ["import"]):
            with self._paused(casino, step) as victim:
                self._cluster.stop("immediate")
                ended = victim.finish()
            self._cluster.start()
            tally += self._recover(casino, step, ended, may_be_done=False)
        return tally

    def cut_commits(self, times):
        tally, deliveries = Counter(), cycle([True, False])
        for casino, step in self._steps(times, COMMANDS[:3]):
            delivered = next(deliveries)
            with cut_at_commit(self._cluster, casino.target, delivered=delivered) as relayed:
                ended = run_victim("--db", relayed, *step.arguments)
            tally += self._recover(casino, step, ended, may_be_done=delivered)
        return tally

    def failovers(self, times):
        """A replica serves the books and refuses writes, then takes over from a dead primary."""
        tally = Counter()
        for _ in range(times):
            casino, replica = self._casino(), self._cluster.replica()
            copy = casino.target.replace(f":{self._cluster.port}/", f":{replica.port}/")
            for command in COMMANDS:
                self._retry(casino, casino.step(command))
                self._cluster.wait_for_replicas()
                casino.check(copy)
                tally["checks on the replica"] += 1
            step = casino.step("import")
            refused = run_victim("--db", copy, *step.arguments)
            assert (refused.code, "read-only" in refused.err) == (2, True), refused
            with self._paused(casino, step) as victim:
                self._cluster.stop("immediate")
                ended = victim.finish()
            replica.promote()
            casino.target = copy
            tally += self._recover(casino, step, ended, may_be_done=False)
            replica.close()
            self._cluster.start()
        return tally

    def _casino(self):
        return Casino(self._rng, self._new_target(), self._new_folder(), self._hands)

    def _new_folder(self):
        folder = Path(self._folder, f"casino-{next(self._numbers)}")
        folder.mkdir()
        return folder

    def _new_target(self, **options):
        """An empty place for a ledger. The last one is dropped, to keep a long run small."""
        self._drop_target()
        if self._cluster:
            self._target = self._cluster.new_database(tablespace=self._tablespace, **options)
        else:
            self._target = str(Path(self._disk, f"ledger-{next(self._numbers)}.db"))
        return self._target

    def _drop_target(self):
        target, self._target = self._target, None
        if target and self._cluster:
            self._cluster.drop_database(target)
        elif target:
            Path(target).unlink()

    @contextmanager
    def _kept_on(self, folder):
        with self._cluster.tablespace(folder) if self._cluster else nullcontext() as name:
            self._disk, self._tablespace = folder, name
            try:
                yield
            finally:
                self._drop_target()
                self._disk, self._tablespace = self._folder, None

    def _steps(self, times, commands=COMMANDS):
        """Commands in turn, on a new casino whenever the last has played all of its days."""
        for number, command in enumerate(islice(cycle(commands), times)):
            if number % (len(commands) * DAYS) == 0:
                casino = self._casino()
            yield casino, casino.step(command)

    def _old_ledgers(self):
        template_of = cache(partial(load_dump, self._cluster))
        for release in cycle(reversed(EARLIER)):
            if self._cluster:
                stored = Stored(self._new_target(template=template_of(release)), SCHEMA)
            else:
                stored = Stored(self._new_target())
                Path(stored.target).write_bytes(release.unpacked("ledger.db"))
            old = OldLedger(release, stored, Path(self._folder))
            yield old, old.step

    def _rehearsals(self):
        for scene in cycle(SCENES):
            rehearsal = Rehearsal(scene, self._new_target(), self._new_folder())
            self._note_seconds(rehearsal.step, rehearsal.unhurt, afresh=True)
            yield rehearsal, rehearsal.step

    def _reports(self):
        while True:
            reports = Reports(self._new_target(), self._new_folder())
            self._note_seconds(reports.step, reports.unhurt, afresh=True)
            yield reports, reports.step

    def _warehouses(self, times):
        """Each export follows a command that has changed the ledger."""
        warehouse = None
        for casino, step in self._steps(times, COMMANDS[:3]):
            if warehouse is None or warehouse.options != casino.options:
                warehouse = Warehouse(casino)
            self._retry(casino, step)
            yield warehouse, warehouse.step
            warehouse.check_tidy()

    def _repeatedly(self, steps, times):
        """Each command is struck until it is stored, or some times over, and is then retried."""
        while times:
            casino, step = next(steps)
            before = casino.state
            for _ in range(min(times, self._strikes)):
                times -= 1
                yield casino, step
                if casino.state != before:
                    break
            self._retry(casino, step)

    def _shift(self, casino, writer, at_once):
        """One writer's commands. Each entry is in two writers' files, or more."""
        entries, steps, own = casino.floor.entries, [], State()
        mine = [each for place, each in enumerate(entries) if (place - writer) % at_once < 2]
        self._rng.shuffle(mine)
        for part in (mine[::2], mine[1::2]):
            steps.append(casino.importing({*part, *self._rng.sample(entries, 10)}))
            for command in ("reverse", "close-day"):
                own |= steps[-1].adds
                steps.append(casino.step(command, own))
        if writer % 4 == 0:
            steps.insert(3, casino.step("rebuild"))
        if writer % 4 == 1:
            (_, path), adds, *_ = steps[0]
            steps[0] = Step(("import", "--follow", "-"), adds, stdin=path)
        return steps

    def _work(self, casino, shift):
        tally = Counter()
        for step in shift:
            while "cannot be closed with" in (ended := self._run(casino, step)).err:
                casino.answer(step.arguments[1])
            assert ended.code == 0, ended
            tally.update({"commands": 1, "said they were waiting": "waiting up to" in ended.err})
        return tally

    def _aim(self, kind, step, phase=BEFORE):
        usual_seconds = self._seconds.get((step.arguments[0], phase), 0)
        return Blow(kind, phase, self._rng.random() * usual_seconds)

    def _paused(self, casino, step):
        victim = Victim(*casino.options, *step.arguments, blow=self._aim("pause", step))
        victim.wait_for_pause()
        return victim

    def _run(self, casino, step, **faults):
        return run_victim(
            *casino.options, *step.arguments, stdin=step.stdin, clock=step.clock, **faults
        )

    def _recover(self, casino, step, ended, *, may_be_done):
        assert ended.code == UNAVAILABLE, ended
        assert ended.err.startswith("error:"), ended
        is_done = casino.settle(step, may_be_undone=not may_be_done, may_be_done=may_be_done)
        self._retry(casino, step)
        return Counter(["exit 4, and stored" if is_done else "exit 4, and not stored"])

    def _retry(self, casino, step):
        has_work = casino.state | step.adds != casino.state or step.adds == State()
        ended = self._run(casino, step)
        assert ended.code == step.code, ended
        casino.settle(step, may_be_undone=False, may_be_done=True)
        if has_work:
            self._note_seconds(step, ended)

    def _note_seconds(self, step, ended, *, afresh=False):
        for phase, seconds in ended.seconds.items():
            key = step.arguments[0], phase
            # One slow run on a busy machine must not carry the next blows past their phase.
            most = seconds if afresh else 1.3 * self._seconds.get(key, seconds)
            self._seconds[key] = min(seconds, most)
