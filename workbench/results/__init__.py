"""The records of every kept result, apart from the code that computes them. `loading` reads them back."""
