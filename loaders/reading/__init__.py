"""What all readers share: a file as text, text as a table, and a report of each row."""
