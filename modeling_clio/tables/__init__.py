"""Records as rows: data frames, workbooks and other files."""
