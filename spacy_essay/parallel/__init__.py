"""Work on several cores, for the command line and for `nlp.pipe(n_process=...)`."""
