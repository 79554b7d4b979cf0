"""The Ledger class, a topic to a module.

Each method imports its machinery when it is called, so that a report starts at once.
"""

from ledger.api.accounting import Accounting
from ledger.api.auditing import Auditing
from ledger.api.bookkeeping import Bookkeeping
from ledger.api.corrections import Corrections
from ledger.api.feeding import Feeding
from ledger.api.history import History
from ledger.api.oversight import Oversight
from ledger.api.reporting import Reporting
from ledger.api.simulating import Simulating


class Ledger(
    Bookkeeping,
    Feeding,
    Corrections,
    Reporting,
    Accounting,
    History,
    Auditing,
    Oversight,
    Simulating,
):
    """A casino's ledger, in a SQLite file or on a PostgreSQL server.

    Each call is one transaction. A call that writes is durable when it returns, stores nothing
    when it raises Refused, and is harmless to repeat.
    """
