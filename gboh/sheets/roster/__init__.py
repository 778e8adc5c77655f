"""An army's roster: what it says, and how it is laid out as text, on paper and as a workbook."""
