"""Each format's reader. It describes and loads maps in the terms of `maps`, and decides nothing."""
