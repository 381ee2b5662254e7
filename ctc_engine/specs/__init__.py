"""What callers ask for and what they get back, as pydantic models. Nothing here loads NumPy."""
