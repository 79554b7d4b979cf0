"""The night's job: import the inbox, verify, reconcile, close, write reports and sign."""
