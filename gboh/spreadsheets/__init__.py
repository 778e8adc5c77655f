"""Reading a list from a spreadsheet, as people really keep one."""
