"""Results as web pages: the class report, handouts and the notebook view."""
