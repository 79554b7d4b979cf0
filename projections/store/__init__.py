"""How read models are stored: their tables, their earlier versions, and the projector."""
