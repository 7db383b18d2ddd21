"""The runner in the page's sandbox, on Pyodide."""
