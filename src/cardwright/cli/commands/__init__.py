"""One file for each command. `cardwright.cli` has the table of them."""
