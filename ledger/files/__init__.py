"""Reading and writing files safely: their text, their permissions, and keys."""
