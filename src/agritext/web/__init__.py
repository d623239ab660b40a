"""HTTP and its page, over the same functions as the commands."""
