"""Where rows come from: text files, JSON Lines and workbooks, each turned into cells of text."""
