"""Running a competition: a folder of plain files, on top of the rest. These formats are our additions."""
