"""Types that come from a file: a catalogue, or published patterns."""
