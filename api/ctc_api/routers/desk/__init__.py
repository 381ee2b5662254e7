"""The routes of daily operation: days, runs, and what is made of them."""
