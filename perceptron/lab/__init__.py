"""The engine in a reader's browser, under Pyodide."""
