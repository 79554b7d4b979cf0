"""Read models: folds from events to tables, and the queries over them."""
