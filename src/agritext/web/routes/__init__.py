"""The HTTP interface: each route checks its input, calls the service and replies."""
