"""What each paper found, what it is about, and which themes a set of papers holds."""
