"""Result files to runs, and runs to values. NumPy is loaded only by the modules that read or compute."""
