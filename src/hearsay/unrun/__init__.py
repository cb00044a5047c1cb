"""The lines that no test runs: examples in the docs, flags and settings of tools, inputs of Actions, model ids."""
