"""Random histories of interfaces: `model` edits them, and `native` and `python` write them."""
