"""Turning a document into a terminal screen, text, HTML, PDF or cells. Users' text stays text in each."""
