"""One module a file format. Each is imported only when a file of its kind is met."""
