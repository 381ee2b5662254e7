"""Methods whose types are the days that most others resemble."""
