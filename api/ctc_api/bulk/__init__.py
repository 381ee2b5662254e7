"""Answers that a request or the stored data can make large, kept out of the way of light reads."""
