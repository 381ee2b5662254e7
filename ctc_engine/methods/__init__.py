"""One module for each method, by family. `protocol` says what each holds, and `table` lists them."""
