"""The accountant's reports, the general-ledger export and the nightly job."""

from ledger.api.session import Session


class Accounting(Session):
    pass
