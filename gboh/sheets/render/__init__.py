"""Turning a sheet into text, HTML, PDF or cells. Users' text stays text in each."""
