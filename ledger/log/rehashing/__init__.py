"""Reading the log while working out its hashes again, on several cores if it is long."""
