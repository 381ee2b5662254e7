"""Typing new days and forecasts with a frozen model, and scoring those forecasts."""
