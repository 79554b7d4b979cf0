"""The accounting rules. Each is a pure function from facts to events, figures or a refusal."""
