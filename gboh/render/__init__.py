"""Turning a document into text, HTML, PDF or cells. Users' text stays text in each."""
